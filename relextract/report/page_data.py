"""What the page's script is given. Items refer to lines by their positions in the meeting."""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from relextract.corpora import labelled
from relextract.corpora.meeting import KINDS, Meeting
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.records.query import line_text, search_keys
from relextract.records.review import with_ids
from relextract.records.spellings import Spellings
from relextract.report import phrases
from relextract.report.outline import HEADINGS, NO_OWNER
from relextract.report.quotes import quotes
from relextract.resources.cache import content_key
from relextract.resources.progress import progress

MOST_PLAIN_LINES = 20_000
"""A log with more lines than this packs its transcripts, and unpacks one only when it is needed."""

_COLUMNS = ("id", "speaker", "start", "end", "text")
_WRITTEN_BY_THE_PAGE = {"schema", "id", "title", "date", "attendees", "utterances", "dismissed", "saved"}


def page_data(
    results: Sequence[MeetingDecisions], quoting: bool, spellings: Spellings
) -> tuple[dict[str, Any], dict[str, str]]:
    """The data to read at once, and the packed parts by name: each transcript, and the vocabulary."""
    packing = len(results) > 1 and sum(len(r.meeting.utterances) for r in results) > MOST_PLAIN_LINES
    meetings, packed = [], {}
    for number, result in enumerate(progress(results, "Writing")):
        data, transcript = _meeting(result)
        if packing:
            cited = sorted({position for item in data["items"] for position in item["evidence"]})
            data["cited"] = {n: [transcript[column][n] for column in _COLUMNS] for n in cited}
            packed[str(number)] = _packed(json.dumps(transcript, separators=(",", ":")))
        else:
            data["transcript"] = transcript
        meetings.append(data)
    if packing:
        packed["vocabulary"] = _packed(_vocabulary([result.meeting for result in results]))
    wording = {
        "caution": phrases.CAUTION,
        "reviewed": phrases.REVIEWED,
        "noDecisions": phrases.NO_DECISIONS,
        "doubtful": phrases.DOUBTFUL,
        "doubtfulBelow": phrases.DOUBTFUL_BELOW,
        "headings": HEADINGS,
        "noOwner": NO_OWNER,
    }
    settings = {"labelledSchema": labelled.SCHEMA, "quoting": quoting, "spellings": list(spellings)}
    return {**wording, **settings, "meetings": meetings}, packed


def _meeting(result: MeetingDecisions) -> tuple[dict[str, Any], dict[str, Any]]:
    meeting = result.meeting
    stored = labelled.meeting_to_json(meeting)
    lines = stored["utterances"]
    # Columns pack better than rows. Labels that the page does not show are saved again as they came.
    transcript: dict[str, Any] = {column: [line[column] for line in lines] for column in _COLUMNS}
    transcript["labels"] = {
        n: {key: line[key] for key in line if key not in _COLUMNS}
        for n, line in enumerate(lines)
        if len(line) > len(_COLUMNS)
    }
    transcript["rest"] = {key: value for key, value in stored.items() if key not in _WRITTEN_BY_THE_PAGE} | {
        "summary": [sentence for sentence in stored.get("summary", ()) if sentence["section"] not in KINDS]
    }
    times = [t for u in meeting.utterances if u.start is not None for t in (u.start, u.end) if t is not None]
    data = {
        "id": meeting.id,
        "title": meeting.title,
        "date": meeting.date,
        "attendees": meeting.attendees,
        "items": [_item(item, meeting) for item in with_ids((*result.items, *result.dismissed))],
        "lineCount": len(lines),
        "speakerCount": len({u.speaker for u in meeting.utterances} - {None}),
        "range": [min(times), max(times)] if len(set(times)) > 1 else None,
    }
    # The browser keeps changes under this key, so they meet only the page that they were made on.
    key = ".".join(content_key(json.dumps(part))[:12] for part in (transcript["text"], data))
    return data | {"key": key}, transcript


def _item(item: Decision, meeting: Meeting) -> dict[str, Any]:
    position = meeting.positions
    names = ("id", "kind", "text", "outcome", "owner", "due", "status", "procedure", "written_by")
    return {name: getattr(item, name) for name in names} | {
        "confidence": round(float(item.confidence), 4),
        "anchor": position.get(item.anchor.id),
        "time": None if item.anchor.id else item.anchor.start,
        "evidence": [position[u.id] for u in item.evidence if u.id],
        "quotes": [position[u.id] for u in quotes(item)],
        "relations": [relation.to_json() for relation in item.relations],
    }


def _vocabulary(meetings: Sequence[Meeting]) -> str:
    """A line for each word: the word, and the steps between the numbers of the meetings that have it."""
    holders = defaultdict(list)
    for number, meeting in enumerate(progress(meetings, "Indexing")):
        for word in set(search_keys(map(line_text, meeting.utterances)).split()):
            holders[word].append(number)
    steps = {word: (str(b - a) for a, b in pairwise([0, *numbers])) for word, numbers in holders.items()}
    return "".join(f"\n{word} {','.join(steps[word])}" for word in sorted(steps)) + "\n"


def _packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode())).decode()
