"""What `summarize` leaves in the cache so that `search` need not read or summarize a file again."""

import hashlib
import json
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from relextract.archive.catalogue import Card
from relextract.archive.finished import from_entries, to_entries
from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import MeetingDecisions
from relextract.records.query import Query, item_key, line_text, search_keys
from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.version import __version__

_FORMAT = "2"
_LARGEST_FILE = 1 << 28
_BATCH = 50


class Index:
    """The cards of each file, by its name and bytes, and each meeting's lines and latest items."""

    def __init__(self) -> None:
        self._store = DerivedStore("search")

    def cards(self, files: Mapping[str, str]) -> dict[str, list[Card]]:
        """The cards of the known files among `files`, which gives each source's `file_key`."""
        stored = self._store.get(files.values())
        return {
            source: [Card(**card | {"source": source + card["source"]}) for card in json.loads(stored[key])]
            for source, key in files.items()
            if key in stored
        }

    def put_cards(self, files: Mapping[str, str], cards: Mapping[str, Sequence[Card]]) -> None:
        # What follows the file in a source is the meeting's place in a zip.
        entries = {
            files[source]: [asdict(card) | {"source": card.source.removeprefix(source)} for card in held]
            for source, held in cards.items()
            if source in files
        }
        self._store.put({key: json.dumps(entry).encode() for key, entry in entries.items()})

    def put(self, results: Sequence[tuple[Card, MeetingDecisions]]) -> None:
        for start in range(0, len(results), _BATCH):
            entries = {}
            for card, result in results[start : start + _BATCH]:
                meeting = result.meeting
                lines = [(u.id, u.speaker, u.start, u.end, u.text) for u in meeting.utterances]
                record = json.dumps([lines, to_entries(result)], default=float)
                item_keys = "".join(map(item_key, result.items))
                entries[_key("words", card)] = f"{line_keys(meeting)}\0{item_keys}".encode()
                entries[_key("record", card)] = zlib.compress(record.encode(), 1)
            self._store.put(entries)

    def look_up(
        self, cards: Sequence[Card], query: Query
    ) -> Iterator[tuple[Card, tuple[MeetingDecisions, str] | None]]:
        """Each meeting that may match, with its result and `line_keys`; or with None, if it is not here."""
        for start in range(0, len(cards), _BATCH):
            batch = cards[start : start + _BATCH]
            stored = self._store.get(_key("words", card) for card in batch)
            words = [(card, stored.get(_key("words", card), b"").decode()) for card in batch]
            wanted = [(card, keys) for card, keys in words if not keys or query.matches(keys)]
            records = self._store.get(_key("record", card) for card, _ in wanted)
            for card, keys in wanted:
                record = records.get(_key("record", card))
                yield card, (_result(card, record), keys.partition("\0")[0]) if keys and record else None


def file_keys(sources: Collection[str]) -> dict[str, str]:
    """A key for each plain file that can be opened. Reading tells what is wrong with the others."""
    keys = {}
    for source in sources:
        path = Path(source)
        try:
            if source != "-" and path.is_file() and path.stat().st_size < _LARGEST_FILE:
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").digest()
                keys[source] = content_key(_FORMAT, __version__, path.name, digest)
        except OSError:
            continue
    return keys


def line_keys(meeting: Meeting) -> str:
    return search_keys(map(line_text, meeting.utterances))


def _key(kind: str, card: Card) -> str:
    return f"{kind} {_FORMAT} {__version__} {card.content}"


def _result(card: Card, record: bytes) -> MeetingDecisions:
    lines, entries = json.loads(zlib.decompress(record))
    meeting = Meeting(card.id, tuple(Utterance(*line) for line in lines), title=card.title, date=card.date)
    return from_entries(entries, meeting)
