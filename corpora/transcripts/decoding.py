"""Turns a file's bytes into text, or says what kind of file it is instead."""

import re
import unicodedata
from pathlib import PurePath

import filetype
from charset_normalizer import from_bytes

from relextract.resources.errors import InputError, notice

# In order of preference, where several fit. The library tries "utf_16" and "utf_32" only after their marks.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
# Offered only for data with zeros, since any other text makes some sense as Chinese in UTF-16.
_UNMARKED = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
# Symbols and accents count as noise, so real text exceeds the default of 0.2. UTF-16 read as bytes scores 4.
_MOST_NOISE = 2.5
_RECORDING = "audio or video, not a transcript; transcribe it first (with Whisper, for example)"
_OFFICE = "an old, damaged or password-protected Office file; save it as .docx or CSV, with no password"
# By extension, or else by the first part of the MIME type.
_ADVICE = {
    **dict.fromkeys(("audio", "video"), _RECORDING),
    **dict.fromkeys(("doc", "docx", "xls", "xlsx", "ppt"), _OFFICE),
    **dict.fromkeys(("gz", "bz2", "xz", "7z", "rar", "zst", "tar"), "a compressed file; unpack it first"),
    "image": "an image, not a transcript",
    "pdf": "a PDF; export the transcript as Word or text, or copy its text into a .txt file",
    "rtf": "rich text (RTF); save it as .docx or plain text",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COLOURS = r"\x1b\[[\d;]{0,20}m"
# Bounded, because normalising a long run of accents takes quadratic time.
_NOT_ASCII = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,200}")
_SAMPLE = 8192


def refuse_other_files(head: bytes, name: str) -> None:
    """Raise an error that says what to do instead, if a file that starts so cannot be a transcript."""
    by_name = filetype.get_type(ext=PurePath(name).suffix[1:].lower())
    # Signatures are short: "BMW: ..." starts as a bitmap does. So text is believed to be text.
    binary = _CONTROLS.search(head.decode("latin-1")) is not None and not head.startswith(b"PK")
    for kind, certain in ((head and filetype.guess(head), ("pdf", "rtf")), (by_name, ("audio", "video"))):
        for key in (kind.extension, kind.mime.partition("/")[0]) if kind else ():
            if key in _ADVICE and (binary or key in certain):
                raise InputError(f"{name}: this is {_ADVICE[key]}")


def check_encoding(encoding: str) -> None:
    """Raise an error unless Python knows this text encoding."""
    try:
        b"    ".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or shift_jis") from None


def decode(data: bytes, name: str, encoding: str | None) -> str:
    """Decode as `encoding`, or as whichever of the UTFs and Windows-1252 fits. Lines end in a line feed."""
    text, assumed = (_as_stated(data, name, encoding), None) if encoding else _as_detected(data, name)
    text = text.rstrip("\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) // 50):
        raise InputError(f"{name}: this is a binary file, not a transcript")
    if assumed:
        notice(f"{name}: not UTF-8, so read as {assumed}; if letters look wrong, give the encoding")
    text, controls = _CONTROLS.subn("", re.sub(_COLOURS, "", text))
    if controls:
        notice(f"{name}: skipped {controls} control character{'s' * (controls > 1)}")
    for line_end in ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c"):
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "")


def _as_stated(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"{name}: line {line}: not valid {encoding} text; give the right encoding") from None
    except ValueError as error:
        raise InputError(f"{name}: not valid {encoding} text ({error})") from None


def _as_detected(data: bytes, name: str) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that is a guess."""
    encodings = _ENCODINGS + _UNMARKED if b"\0" in data else _ENCODINGS
    matches = from_bytes(re.sub(_COLOURS.encode(), b"", data), cp_isolation=encodings, threshold=_MOST_NOISE)
    match = next(
        (one for encoding in _ENCODINGS for one in matches if one.encoding == encoding), matches.best()
    )
    if match is None:
        raise InputError(
            f"{name}: this is a binary file, or text that is cut off or neither Unicode nor Windows-1252; "
            "if it is text, give the encoding"
        )
    shown = "Windows-1252" if match.encoding == "cp1252" else match.encoding.upper().replace("_", "-")
    return str(match), None if match.bom or match.encoding == "utf_8" else shown


def composed(text: str) -> str:
    """The text with each accent joined to its letter, so that one name has one spelling."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
