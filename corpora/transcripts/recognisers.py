"""Reads the JSON of speech recognisers: Whisper and its relatives, Amazon, AssemblyAI, Deepgram and others.

All come down to segments, each with text and perhaps with timed words.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from relextract.corpora.transcripts.alignment import align_words
from relextract.corpora.transcripts.decoding import composed
from relextract.corpora.transcripts.fields import with_times
from relextract.corpora.transcripts.json_turns import Record, fields_of, search_turns, speaker_names
from relextract.corpora.transcripts.pieces import Piece
from relextract.resources.errors import InputError, notice

_SEGMENT_KEYS = (
    *("utterances", "segments", "transcription", "chunks", "sentences", "entries", "paragraphs", "turns"),
    *("transcript", "Transcript", "words", "word_segments"),
)
_WRAPPERS = ("results", "result", "data", "output", "transcript", "transcription")
_SAMPLE = 50
_MOST_CHANNELS = 8
_SENTENCE_END = re.compile(r"[.?!]\W{0,2}$")


def read_recogniser_json(data: object, name: str) -> list[Piece]:
    """The speech of a recogniser's output, a word at a time where the words have times."""
    entries = _entries(data, name)
    segments = [fields_of(entry) for entry in entries]
    if (textless := sum("text" not in row for row, _ in segments)) and textless < len(segments):
        notice(f"{name}: skipped {textless} of {len(segments)} segments, which have no text")
    rows = []
    names: dict[str, str] = {}
    _name_by_channel(entries, [row for row, _ in segments])
    for entry, (row, keys) in zip(entries, segments, strict=True):
        if row.get("text", "").strip():
            rows += _word_rows(entry, row) or [row]
            names = keys | names
    people = speaker_names(data)
    plain, speaker = [], None
    for row in rows:
        # A word with no speaker belongs to its sentence, but a segment may say that its speaker is unknown.
        if _speaker(row) or ("speaker" in row and " " in row["text"].strip()):
            speaker = _speaker(row)
        said = composed(row["text"]).replace("\0", "")
        plain.append(Piece(composed(people.get(speaker or "", "")) or speaker, None, None, said))
    pieces, unreadable = with_times(plain, rows, names)
    if unreadable:
        notice(f"{name}: {len(unreadable)} of the times cannot be read; the text is kept")
    return _in_order(pieces)


def running_text(data: object) -> str | None:
    """The transcript, if the JSON holds it as one string or as a list of lines, with no times of its own."""
    if isinstance(data, list):
        return "\n".join(data) if data and all(isinstance(line, str) for line in data) else None
    if not isinstance(data, dict):
        return None
    entries = _find_segments(data)
    if entries is None:
        for key, value in data.items():
            if key in (*_SEGMENT_KEYS, *_WRAPPERS, "lines") and (text := running_text(value)):
                return text
        row, keys = fields_of(data)
        entries = [data] if re.search("transcri|content", keys.get("text", "").lower()) else []
    row, keys = fields_of(entries[0] if len(entries) == 1 else None)
    has_speaker = keys.get("speaker", "name").lower() != "name"
    timed = "start" in row and "end" in row
    if "text" not in row or has_speaker or timed or "words" in entries[0] or search_turns(entries[0])[0]:
        return None
    return row["text"]


def _entries(data: object, name: str) -> list[Any]:
    """The segments where recognisers keep them; or else whatever looks most like turns."""
    entries = _find_segments(data)
    rows = [fields_of(entry)[0] for entry in (entries or [])[:_SAMPLE]]
    if not any("text" in row and row.keys() & {"speaker", "start"} for row in rows):
        turns, lists = search_turns(data)
        if lists > 1:
            notice(f"{name}: joined {lists} lists of turns as one meeting")
        entries = turns or entries
    if entries is None:
        raise InputError(f'{name}: no speech found: this JSON has no list of turns, each with a "text"')
    return entries


def _name_by_channel(entries: list[Any], rows: list[dict[str, str]]) -> None:
    """Where nobody is named, tell the speakers apart by their channels."""
    if any(row.get("speaker") for row in rows):
        return
    for key in ("channel", "channel_tag", "channelTag", "source"):
        channels = [str(_record(entry).get(key, "")) for entry in entries]
        if 1 < len(set(channels)) <= _MOST_CHANNELS and all(channels):
            for row, channel in zip(rows, channels, strict=True):
                row["speaker"] = f"channel {channel}" if channel.isdigit() else channel
            return


def _speaker(row: dict[str, str]) -> str | None:
    label = composed(row.get("speaker", "")).strip()
    return (label.removesuffix(".0") if label[:-2].isdigit() else label) or None


def check_status(data: object, name: str) -> None:
    """Raise an error if this is the report of a job that failed or is still running."""
    if not isinstance(data, dict):
        return
    status = str(data.get("status")).lower()
    if status in ("error", "failed", "queued", "processing", "in_progress") or "err_msg" in data:
        cause = data.get("error") or data.get("err_msg") or f"its status is {status}"
        raise InputError(f"{name}: no speech found: the transcription did not finish: {str(cause)[:200]}")


def _records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def _find_segments(data: object) -> list[Any] | None:
    if isinstance(data, list):
        return data
    if not isinstance(data, dict):
        return None
    if data.keys() & {"transcripts", "items", "channel_labels"} and (words := _amazon(data)):
        return words
    if _records(data.get("channels")):
        return _deepgram(data)
    if _records(data.get("transcription")):
        return _whisper_cpp(_records(data["transcription"]))
    key = next((key for key in _SEGMENT_KEYS if _records(data.get(key))), None)
    if key is not None:
        # AssemblyAI's numbers are milliseconds, though their keys do not say so.
        if data.keys() & {"audio_url", "audio_duration"} and key != "segments":
            return [_renamed(entry, start="start_ms") for entry in data[key]]
        return _words_of(data) if key == "words" else list(data[key])
    wrapped = (_find_segments(data[key]) for key in _WRAPPERS if isinstance(data.get(key), dict))
    text = next((data[key] for key in ("text", "transcript") if isinstance(data.get(key), str)), None)
    return next(filter(None, wrapped), None if text is None else [data | {"text": text}])


def _renamed(entry: object, **keys: str) -> object:
    return {keys.get(key, key): value for key, value in entry.items()} if isinstance(entry, dict) else entry


def _words_of(data: Record) -> list[Any]:
    """Words alone, with the punctuation and capitals that only the running text has."""
    text, words = data.get("text", data.get("transcript")), _records(data["words"])
    if not isinstance(text, str) or not text.strip():
        return list(data["words"])
    rows, keys = zip(*map(fields_of, words), strict=True)
    # A unit may be stated in the keys, so they are kept.
    names = {field: key for row in keys for field, key in row.items()} | {"text": "text"}
    aligned = align_words(list(rows), text.split())
    return [{names[field]: value for field, value in row.items()} for row in aligned] or words


def _amazon(results: Record) -> list[Record]:
    channels = _records(_record(results.get("channel_labels")).get("channels"))
    turns = [
        (start, turn.get("speaker_label"))
        for turn in _records(_record(results.get("speaker_labels")).get("segments"))
        if (start := _number(turn.get("start_time"))) is not None
    ]
    turns.sort(key=lambda turn: turn[0])
    words: list[Record] = []
    for channel in channels or [results]:
        for item in _records(channel.get("items")):
            if "alternatives" not in item:
                continue
            text = str(next(iter(_records(item.get("alternatives"))), {}).get("content", ""))
            if item.get("type") == "punctuation" and words:
                words[-1]["text"].append(text)
                continue
            # Older files name speakers only in a list of turns.
            turn = bisect_right(turns, _number(item.get("start_time")) or 0, key=lambda turn: turn[0]) - 1
            speaker = item.get("speaker_label") or (turns[turn][1] if turn >= 0 else None)
            speaker = speaker or (channel.get("channel_label") if len(channels) > 1 else None)
            start, end = item.get("start_time"), item.get("end_time")
            words.append({"text": [text], "speaker": speaker, "start_s": start, "end": end})
    joined = [word | {"text": "".join(word["text"])} for word in words]
    return joined or _records(results.get("audio_segments")) or _records(results.get("transcripts"))


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _deepgram(results: Record) -> list[Record]:
    channels = _records(results["channels"])
    segments = []
    for number, channel in enumerate(channels):
        best = next(iter(_records(channel.get("alternatives"))), {})
        for word in _records(best.get("words")) or [{"text": best.get("transcript")}]:
            # Each channel numbers its speakers from 0.
            speaker = f"channel {number}" + (f", speaker {word['speaker']}" if "speaker" in word else "")
            segments.append(word | {"speaker": speaker} if len(channels) > 1 else word)
    return (
        segments
        if any(segment.get("word") for segment in segments)
        else _records(results.get("utterances")) or segments
    )


def _whisper_cpp(entries: list[Record]) -> list[Record]:
    # Asked for very short segments, it writes parts of words, and only a leading space starts a new one.
    spaced = 2 * sum(str(entry.get("text")).startswith(" ") for entry in entries) > len(entries)
    segments: list[Record] = []
    for entry in entries:
        offsets, clocks = _record(entry.get("offsets")), _record(entry.get("timestamps"))
        segment = {key: value for key, value in entry.items() if key not in ("offsets", "timestamps")}
        if times := offsets or clocks:
            segment |= {"start_ms": times.get("from"), "end": times.get("to")}
        if segment.get("speaker") == "?":
            del segment["speaker"]
        text, last = entry.get("text"), segments[-1].get("text") if segments else None
        if spaced and isinstance(text, str) and isinstance(last, str) and " " not in text and len(last) < 100:
            segments[-1] |= {"text": last + text, "end": segment.get("end")}
        else:
            segments.append(segment)
    return segments


def _word_rows(entry: Record, segment: dict[str, str]) -> list[dict[str, str]]:
    """The segment's text with the times of its words; nothing if the two do not line up."""
    tokens = segment["text"].split()
    rows = align_words([fields_of(word)[0] for word in _records(entry.get("words"))], tokens)
    if not rows:
        return []
    # Aligners leave numerals without times.
    rows[0] = {key: segment[key] for key in ("start",) if key in segment} | rows[0]
    if "end" not in rows[-1] and "end" in segment:
        known = [row["end"] for row in rows if "end" in row] or [rows[0].get("start", segment["end"])]
        rows[-1] = {"start": known[-1], "end": segment["end"]} | rows[-1]
    sentences = list(_sentences(rows))
    for sentence in sentences:
        # Diarisation is noisy word by word, so a sentence goes to whoever said most of it.
        votes = Counter(row["speaker"] for row in sentence if row.get("speaker"))
        if votes and (len(sentences) > 1 or "speaker" not in segment):
            speaker = votes.most_common(1)[0][0]
        else:
            speaker = segment.get("speaker", "")
        for row in sentence:
            row["speaker"] = speaker
    return rows


def _sentences(rows: list[dict[str, str]]) -> Iterator[list[dict[str, str]]]:
    first = 0
    for after, row in enumerate(rows, 1):
        if after == len(rows) or _SENTENCE_END.search(row["text"][-3:]):
            yield rows[first:after]
            first = after


def _in_order(pieces: list[Piece]) -> list[Piece]:
    """Merge the channels by time, never letting a slip in the times reorder one speaker's words."""
    latest: dict[str | None, float] = {}
    keyed, key = [], 0.0
    for piece in pieces:
        if piece.start is not None:
            if latest.get(piece.speaker, 0) - 60 < piece.start < latest.get(piece.speaker, 0):
                piece = replace(piece, start=latest[piece.speaker])
            key = latest[piece.speaker] = piece.start or 0
        keyed.append((key, piece))
    return [piece for _, piece in sorted(keyed, key=lambda item: item[0])]
