"""Turns a file's bytes into text, or says what kind of file it is instead."""

import codecs
import re
import unicodedata

from relextract.resources.errors import InputError, notice

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TRANSCRIBE = "audio or video, not a transcript; transcribe it first (with Whisper, for example)"
_OTHER_FILES = (
    (
        rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....(?:WAVE|AVI )|FORM....AIF|\0...ftyp|\x1aE\xdf\xa3"
        rb"|\xff[\xfb\xfa\xf3\xf2\xf1\xf9\xe3]|#!AMR|0&\xb2u|caff\0",
        _TRANSCRIBE,
    ),
    (rb"%PDF-", "a PDF; export the transcript as Word or text, or copy its text into a .txt file"),
    (rb"\{\\rtf", "rich text (RTF); save it as .docx or plain text"),
    (
        rb"\xd0\xcf\x11\xe0",
        "an old or password-protected Office file; save it as .docx or CSV, with no password",
    ),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "an image, not a transcript"),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "a compressed file; unpack it first",
    ),
)
_MEDIA_SUFFIXES = (
    *(".mp3", ".wav", ".m4a", ".flac", ".ogg", ".opus", ".aac", ".wma", ".aiff"),
    *(".mp4", ".mov", ".mkv", ".webm", ".avi", ".wmv"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")
# Bounded, because normalising a long run of accents takes quadratic time.
_NOT_ASCII = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,200}")
_SAMPLE = 8192


def refuse_other_files(head: bytes, name: str) -> None:
    """Raise an error that says what to do instead, if a file that starts so cannot be a transcript."""
    for signature, description in _OTHER_FILES:
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"{name}: this is {description}")
    if name.lower().endswith(_MEDIA_SUFFIXES):
        raise InputError(f"{name}: this is {_TRANSCRIBE}")


def check_encoding(encoding: str) -> None:
    """Raise an error unless Python knows this text encoding."""
    try:
        b"    ".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or shift_jis") from None


def decode(data: bytes, name: str, encoding: str | None) -> str:
    """Decode by byte-order mark, then UTF-8, then Windows-1252. Lines end in a line feed."""
    stated = encoding or next((codec for mark, codec in _MARKS if data.startswith(mark)), None) or _wide(data)
    guessed = False
    try:
        text = data.decode(stated or "utf-8")
    except UnicodeDecodeError as error:
        read = data[: error.start].decode(stated or "utf-8", "replace")
        line = read.count("\n") + 1
        if error.end == len(data) and read and (stated or not read.isascii()):
            notice(f"{name}: line {line}: the file seems cut off in the middle of a character")
            text = read
        elif stated:
            raise InputError(
                f"{name}: line {line}: not valid {stated} text; give the right encoding"
            ) from None
        else:
            text, guessed = _windows_text(data), True
    except ValueError as error:
        raise InputError(f"{name}: not valid {stated} text ({error})") from None
    text = text.rstrip("\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) // 50) or (guessed and "\0" in sample):
        raise InputError(f"{name}: this is a binary file, not a transcript")
    if guessed:
        notice(f"{name}: not UTF-8, so read as Windows-1252; if letters look wrong, give the encoding")
    text, controls = _CONTROLS.subn("", _COLOURS.sub("", text))
    if controls:
        notice(f"{name}: skipped {controls} control character{'s' * (controls > 1)}")
    for line_end in ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c"):
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "")


def composed(text: str) -> str:
    """The text with each accent joined to its letter, so that one name has one spelling."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def _wide(data: bytes) -> str | None:
    """UTF-16 with no mark shows as a zero in every other byte."""
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for zeros, others, codec in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > 0.6 * len(zeros) and others.count(0) < 0.05 * len(others):
            return codec
    return None


def _windows_text(data: bytes) -> str:
    """Windows-1252, but for lines that are valid UTF-8: files edited in two programs mix them."""
    lines = []
    for line in data.splitlines(keepends=True):
        try:
            lines.append(line.decode("utf-8"))
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252", "replace"))
    return "".join(lines)
