"""Reads text whose labels name fields, as in "Speaker: Ana", "Time: 0:02" and "Text: Yes."."""

import re

from relextract.corpora.transcripts.fields import field_of
from relextract.corpora.transcripts.speakers import is_plausible
from relextract.corpora.transcripts.text_lines import Line
from relextract.corpora.transcripts.times import RANGE, SECONDS, STAMP, TO

_KEY = re.compile(r"(?:^\[?|[\t|,;\]] {0,9}\[?| {2}| - )([A-Za-z][A-Za-z _]{1,15}?) ?[:=] {0,9}")
_TIMES = re.compile(rf"[\[(]?({STAMP}|{SECONDS})(?:{TO}({STAMP}|{SECONDS}))?[\])]?")
_THEN_TIMES = re.compile(rf"(.{{1,100}}?)[\s,|–-]{{1,9}}[\[(]?{RANGE}[\])]?:?")
# Other names of a speaker's column, such as "user" and "from", are more often labels or header fields.
_SPEAKER_KEYS = ("speaker", "participant", "name", "who")
_LONGEST_FIELDS = 300


def read_field_lines(lines: list[Line]) -> list[Line]:
    """Rewrite the fields as "Ana:" and a time. Unchanged unless the speaker's field holds names."""
    records = [_fields(line.text) for line in lines]
    values = [record["speaker"] for record in records if "speaker" in record]
    named = sum(map(is_speaker_value, values))
    # In a parliament, "Speaker: Order, please." is speech.
    if named < (1 if records and "speaker" in records[0] else 2) or named < 0.8 * len(values):
        return lines
    timed = sum("start" in record for record in records) >= min(2, named)
    result: list[Line] = []
    for line, record in zip(lines, records, strict=True):
        starts, ends = (_TIMES.fullmatch(record.get(field, "")) for field in ("start", "end"))
        if "speaker" in record or "text" in record or (timed and (starts or ends or "duration" in record)):
            if starts:
                line.start, line.end = starts.groups()
            if ends and (started := next((one for one in [line, *result[:-3:-1]] if one.start), None)):
                started.end = ends[1]
            label = f"{record['speaker']}: " if record.get("speaker") else ""
            line.raw = line.text = (label + record.get("text", "")).strip()
            line.changes = "speaker" in record
        if line.text or line.start or line.changes:
            result.append(line)
    return result


def is_speaker_value(value: str) -> bool:
    """Whether what follows "Speaker:" is a name or a number, and not speech."""
    return is_plausible(value) and value[-1] not in ".?!"


def speaker_field(text: str) -> str | None:
    """The name in a line that is only "Speaker: Ana"."""
    record = _fields(text)
    return record["speaker"] if [*record] == ["speaker"] and is_speaker_value(record["speaker"]) else None


def _fields(text: str) -> dict[str, str]:
    """The fields that open the line. Speech comes last, so nothing in it is taken for one."""
    keys: list[tuple[str, re.Match[str]]] = []
    for match in _KEY.finditer(text, 0, _LONGEST_FIELDS):
        field = (field_of(match[1]) or (0, None))[1]
        if field == "speaker" and not match[1].lower().startswith(_SPEAKER_KEYS):
            field = None
        if not keys and (field is None or match.start()):
            return {}
        if field:
            keys.append((field, match))
        if field == "text":
            break
    record: dict[str, str] = {}
    for index, (field, match) in enumerate(keys):
        value = text[match.end() : keys[index + 1][1].start() if index + 1 < len(keys) else None]
        if field != "text" and text[0] == "[":
            value, _, speech = value.partition("]")
            record |= {"text": speech.lstrip(": ")} if speech else {}
        record[field] = value.strip()
    if match_times := _THEN_TIMES.fullmatch(record.get("speaker", "")[:_LONGEST_FIELDS]):
        record["speaker"] = match_times[1]
        record["start"] = " - ".join(filter(None, match_times.groups()[1:]))
    return record
