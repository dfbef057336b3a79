"""The documents that someone's own system is run on, and the file of outputs that it gives back."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from relextract.baselines import Experiment, find_system
from relextract.corpora.rows import Row, is_json, json_rows, read_file, table_rows
from relextract.records.documents import DecisionDocument, Summary
from relextract.resources.errors import InputError, notice

DOCUMENTS = "documents"
_COLUMNS = ("id", "meeting", "decision", "summary")
_FORM = "each row needs a `summary`, and the `id` or the `meeting` and `decision` of documents.jsonl"
_NAMED = 20


def document_ids(documents: Sequence[DecisionDocument]) -> list[str]:
    """Names that are distinct across meetings. A system's clusters are numbered within their meeting."""
    ids, numbers = [], Counter[str]()
    for document in documents:
        meeting = document.meeting.id
        numbers[meeting] += 1
        own = document.gold.id if document.gold else None
        names_meeting = own is not None and f"{own}.".startswith(f"{meeting}.")
        ids.append(str(own) if names_meeting else f"{meeting}/{own or numbers[meeting]}")
    return ids


def document_records(documents: Sequence[DecisionDocument]) -> list[dict[str, Any]]:
    """The lines of `documents.jsonl`. With a `summary` added, each is a line of a system's output."""
    return [
        {
            "schema": 1,
            "id": id,
            "meeting": document.meeting.id,
            "decision": document.gold.id if document.gold else None,
            "utterances": [utterance.id for utterance in document.utterances],
            "speakers": [utterance.speaker for utterance in document.utterances],
            "text": "\n".join(" ".join(utterance.text.split()) for utterance in document.utterances),
        }
        for id, document in zip(document_ids(documents), documents, strict=True)
    ]


def is_path(entry: object) -> bool:
    """Whether an entry of `systems` is a file. No built-in name has a dot or a slash."""
    return isinstance(entry, Path) or (isinstance(entry, str) and re.search(r"[./\\]", entry) is not None)


def name_of(path: Path, taken: Collection[str]) -> str:
    """The file's stem, or also its folder's name where the stem is taken or is one of our systems'."""
    stem, folder = (re.sub(r"[^\w.-]+", "-", n).strip(".-") for n in (path.stem, path.absolute().parent.name))
    stem = stem or "own"
    names = chain([stem, f"{folder or 'own'}-{stem}"], (f"{stem}-file{n}" for n in count(2)))
    used = {DOCUMENTS, *map(str.casefold, taken)}
    return next(name for name in names if name.casefold() not in used and not _is_built_in(name.casefold()))


def read_outputs(path: Path) -> list[Row]:
    """The rows of JSON Lines, a JSON array or a table, each of which has a summary."""
    text = read_file(path)
    rows = json_rows(text, str(path)) if is_json(text, str(path)) else table_rows(text, str(path), _COLUMNS)
    if not rows:
        raise InputError(f"{path}: the file has no rows; {_FORM}")
    rows = [
        row for row in rows if not isinstance(row.value, dict) or set(map(str, row.value.values())) != {""}
    ]
    for row in rows:
        if not isinstance(_fields(row).get("summary", 0), str | None):
            raise InputError(f"{row.place}: this has no `summary` that is a string; {_FORM}")
    return rows


def match_outputs(
    path: Path, rows: Sequence[Row], experiment: Experiment
) -> tuple[list[Summary], dict[str, str]]:
    """Each scored document's summary, empty where the file lacks it; and the meeting of each such id."""
    ids = dict(zip(experiment.documents, document_ids(experiment.documents), strict=True))
    known = {
        key: document
        for document, record in zip(experiment.documents, document_records(experiment.documents), strict=True)
        for key in _keys(record)
    }
    texts: dict[DecisionDocument, str] = {}
    unknown = []
    for row in rows:
        keys = _keys(_fields(row))
        if not keys:
            raise InputError(f"{row.place}: this names no document; {_FORM}")
        document = known.get(keys[0])
        if document is None:
            unknown.append(row.place.removeprefix(f"{path}, "))
        elif document in texts:
            raise InputError(f"{row.place}: a second summary of the document {ids[document]}")
        else:
            texts[document] = _fields(row)["summary"] or ""
    missing = {ids[d]: d.meeting.id for d in experiment.scored if d not in texts}
    advice = "give the corpus, --clusters, --focus and --split that it was made for"
    if len(missing) == len(experiment.scored):
        raise InputError(f"{path}: it has none of the documents scored ({_listed(missing, 3)}); {advice}")
    if unknown:
        notice(
            f"{path}: {len(unknown)} rows match no document and are ignored ({_listed(unknown, 5)}); {advice}"
        )
    if missing:
        notice(
            f"{path} lacks {len(missing)} of {len(experiment.scored)} documents, which score 0: "
            + _listed(missing, _NAMED)
            + " (the JSON results name them all)" * (len(missing) > _NAMED)
        )
    return [Summary(document, texts.get(document, "")) for document in experiment.scored], missing


def _fields(row: Row) -> dict[str, Any]:
    if not isinstance(row.value, dict):
        raise InputError(f"{row.place}: this is not an object; {_FORM}")
    return row.value


def _keys(fields: dict[str, Any]) -> list[tuple[str, ...]]:
    """The ways in which a row names its document, the surest first."""
    id, meeting, decision = (
        None if fields.get(key) in (None, "") else str(fields[key]) for key in _COLUMNS[:3]
    )
    keys: list[tuple[str, ...]] = []
    if meeting and decision:
        keys.append(("decision", meeting, decision))
    if id and (meeting is None or id.startswith(meeting)):
        keys.append(("id", id))
    if meeting and isinstance(fields.get("utterances"), list):
        keys.append(("utterances", meeting, *sorted(map(str, fields["utterances"]))))
    return keys


def _is_built_in(name: str) -> bool:
    with suppress(InputError):
        return bool(find_system(name))
    return False


def _listed(names: Collection[str], most: int) -> str:
    return ", ".join(list(names)[:most]) + ", ..." * (len(names) > most)
