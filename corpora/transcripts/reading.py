"""From a file to a meeting: detects the layout and calls its reader."""

import re
import sys
from pathlib import Path, PurePath
from typing import IO, Any

from relextract.corpora.labelled import is_meeting_json, meeting_from_json
from relextract.corpora.meeting import Meeting
from relextract.corpora.transcripts import limits
from relextract.corpora.transcripts.captions import read_captions
from relextract.corpora.transcripts.cues import ARROW_TIMING, SBV_TIMING
from relextract.corpora.transcripts.decoding import check_encoding, composed, decode, refuse_other_files
from relextract.corpora.transcripts.details import Details, details_of_json
from relextract.corpora.transcripts.growing import without_drafts
from relextract.corpora.transcripts.json_text import parse_json
from relextract.corpora.transcripts.json_turns import fields_of, search_turns
from relextract.corpora.transcripts.markers import with_labels_read, without_turn_marks
from relextract.corpora.transcripts.misreading import check_reading
from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.recognisers import check_status, read_recogniser_json, running_text
from relextract.corpora.transcripts.sentences import to_utterances
from relextract.corpora.transcripts.tables import find_header, read_table
from relextract.corpora.transcripts.text import read_text
from relextract.resources.errors import InputError, check_choice, notice

LAYOUTS = ("vtt", "srt", "sbv", "docx", "text", "json", "csv", "tsv")

_CAPTIONS = ("vtt", "srt", "sbv")
_HEAD = 4096
_JSON = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:\{|\[\s*[\[{]|\]\s*$|$)')
_FENCE = re.compile(r"\s*```\w{0,20} *\n")
_COMMENTS = re.compile(r"(?://.*\n){1,20}(?=\s*[{\[]\s*[{\"])")
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html[\s>]|tt[\s>])", re.IGNORECASE)
_NOISE = re.compile(
    r"[\[(] ?(?:\w{1,20} )?(?:music|applause|laughter|silence|noise|blank_audio|no audio)"
    r"(?: playing)? ?[\])]|[♪♫ ]+",
    re.IGNORECASE,
)


def read_transcript(path: str | Path, *, layout: str | None = None, encoding: str | None = None) -> Meeting:
    """Read a transcript as a meeting whose utterances are sentences. The string "-" is standard input.

    The layout (one of `LAYOUTS`) and the encoding are found from the content unless given. What
    cannot be read raises `InputError`; what is skipped or assumed is told in a `RelextractWarning`.
    """
    _check_options(layout, encoding)
    if path == "-":
        return parse_transcript(
            _read_bounded(sys.stdin.buffer, "stdin"), "stdin", layout=layout, encoding=encoding
        )
    return parse_transcript(read_bytes(Path(path)), str(path), layout=layout, encoding=encoding)


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unless it is too large or plainly no transcript."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, not a transcript")
        with path.open("rb") as stream:
            return _read_bounded(stream, str(path), path.stat().st_size)
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror or error}") from None


def parse_transcript(
    data: bytes, name: str, *, layout: str | None = None, encoding: str | None = None
) -> Meeting:
    """As `read_transcript`, for a file's bytes. `name` gives the meeting its id and appears in messages."""
    _check_options(layout, encoding)
    _check_size(len(data), name)
    refuse_other_files(data[:_HEAD], name)
    detected = layout is None
    if not data:
        raise InputError(f"{name}: the file is empty")
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        text, layout = _word_text(data, name, None if layout == "docx" else layout)
    elif layout == "docx":
        raise InputError(f"{name}: this is not a Word (.docx) file")
    else:
        text = _unwrapped(decode(data, name, encoding))
        if not text.strip():
            raise InputError(f"{name}: no speech found: the file is empty but for blank space")
        layout = layout or _detect(text, name)
    if layout == "json":
        parsed = parse_json(text, name)
        if is_meeting_json(parsed) and not _is_foreign(parsed):
            return meeting_from_json(parsed, name)
        check_status(parsed, name)
        details = details_of_json(parsed, name)
        if (inner := running_text(parsed)) is None:
            pieces = with_labels_read(read_recogniser_json(parsed, name))
        else:
            inner = inner.replace("\r\n", "\n").replace("\0", "")
            pieces, _ = _read(inner, name, _caption_layout(inner) or "text")
    else:
        pieces, details = _read(text, name, layout)
    pieces = without_turn_marks(pieces)
    if layout not in _CAPTIONS:
        pieces = without_drafts(pieces)
    meeting = _meeting(pieces, details, name, layout)
    if detected:
        check_reading(pieces, name, layout)
    return meeting


def _is_foreign(data: Any) -> bool:
    """Whether JSON with a "schema" or "utterances" is another tool's, though relextract's has those keys."""
    schema, utterances = data.get("schema"), data.get("utterances")
    if not isinstance(utterances, list):
        is_result = type(schema) is int and "meetings" in data
        return not is_result and bool(search_turns(data)[0] or running_text(data))
    summary = data.get("summary")
    if isinstance(summary, list) and any(isinstance(item, dict) and "section" in item for item in summary):
        return False  # Read as another tool's, it would lose its review without a word.
    if schema is not None:
        return type(schema) is not int and re.fullmatch(r"\d+|relextract.*", str(schema)) is None
    first = utterances[0] if utterances and isinstance(utterances[0], dict) else {}
    others = set(fields_of(first)[1].values()) - {"text", "speaker", "start", "end", "role"}
    return not isinstance(summary, list) and (bool(others) or isinstance(first.get("speaker"), dict))


def _read(text: str, name: str, layout: str) -> tuple[list[Piece], Details]:
    _check_limit(len(text), limits.MAX_TEXT_CHARACTERS, "characters", name)
    text = composed(text).replace("\xa0", " ").replace("\u2028", "\n").replace("\u2029", "\n")
    _check_limit(text.count("\n"), limits.MAX_LINES, "lines", name)
    if layout == "text":
        return read_text(text, name)
    if layout in _CAPTIONS:
        return read_captions(text, name), Details()
    return with_labels_read(read_table(text, name)), Details()


def _check_options(layout: str | None, encoding: str | None) -> None:
    if layout is not None:
        check_choice("layout", layout, LAYOUTS)
    if encoding is not None:
        check_encoding(encoding)


def _check_size(size: int, name: str) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(f"{name}: too large: the limit is {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB")


def _check_limit(count: int, limit: int, unit: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name}: too large for one meeting: the limit is {limit:,} {unit}")


def _read_bounded(stream: IO[bytes], name: str, size: int = 0) -> bytes:
    chunks = [stream.read(_HEAD)]
    # A long recording should be told that it is one, not that it is too large.
    refuse_other_files(chunks[0], name)
    _check_size(size, name)
    total = len(chunks[0])
    while chunk := stream.read(limits.MEGABYTE):
        chunks.append(chunk)
        _check_size(total := total + len(chunk), name)
    return b"".join(chunks)


def _unwrapped(text: str) -> str:
    """Blank out a code fence around pasted text, or comments above JSON. Line numbers stay true."""
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text.rstrip()[fence.end() : -3]
    if comments := _COMMENTS.match(text):
        return "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _word_text(data: bytes, name: str, layout: str | None) -> tuple[str, str]:
    from relextract.corpora.transcripts.word import word_paragraphs

    paragraphs = word_paragraphs(data, name)
    text = "\n".join(paragraphs)
    layout = layout or (
        "vtt" if _caption_layout(text) else "tsv" if find_header(text, alone=False) else "text"
    )
    return "\n\n".join(paragraphs) if layout == "text" else text, layout


def _caption_layout(text: str) -> str | None:
    lines = [line for line in map(str.strip, text[: 16 * _HEAD].split("\n")) if line][:50]
    if lines and lines[0].upper().startswith("WEBVTT"):
        return "vtt"
    for layout, timing in (("srt", ARROW_TIMING), ("sbv", SBV_TIMING)):
        matches = [timing.match(line) is not None for line in lines]
        if any(matches[:3]) or sum(matches) > 1:
            return layout
    return None


def _detect(text: str, name: str) -> str:
    """The content decides. The name only settles which complaint a damaged file gets."""
    head, suffix = text.lstrip()[:_HEAD], PurePath(name).suffix.lower()
    if _JSON.match(head):
        return "json"
    if _MARKUP.match(head):
        raise InputError(f"{name}: this is HTML or XML; export the transcript as WebVTT, Word or plain text")
    if layout := _caption_layout(text):
        return layout
    if find_header(text, alone=False):
        return "csv"
    rows = head.split("\n")[:5]
    if suffix in (".csv", ".tsv") and (
        find_header(text, alone=True) or any(all(mark in row for row in rows if row) for mark in ",;\t")
    ):
        return "csv"
    if suffix in (".json", ".jsonl") and re.match(
        r"[{\"]|\[(?![^\]]*:)|(?:null|true|false|[-\d.]+)\s*$", head
    ):
        return "json"
    if suffix[1:] in _CAPTIONS and ("-->" in head or re.fullmatch(r"[\d\s:.,>-]+|WEBV?T?\s*", head)):
        return suffix[1:]
    if suffix == ".docx":
        raise InputError(f"{name}: not a Word file, or one that is damaged; if it is text, give the layout")
    return "text"


def _meeting(pieces: list[Piece], details: Details, name: str, layout: str) -> Meeting:
    size = sum(len(piece.text) for piece in pieces)
    _check_limit(size, limits.MAX_SPEECH_CHARACTERS, "characters of speech", name)
    spoken = [piece for piece in pieces if not _NOISE.fullmatch(piece.text.strip())]
    if not any(character.isalnum() for piece in spoken for character in piece.text):
        raise InputError(f"{name}: no speech found (read as {layout})")
    if noises := len(pieces) - len(spoken):
        notice(f"{name}: skipped {noises} caption{'s' * (noises > 1)} of music or noise")
    return Meeting(PurePath(name).stem, to_utterances(spoken, name), **details._asdict())
