"""Finds items and spoken lines across an archive."""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from relextract.archive.catalogue import Card
from relextract.archive.dates import date_in
from relextract.archive.index import Index, line_keys
from relextract.archive.inputs import Failure, find_sources
from relextract.archive.run import MeetingSummarizer, check_jobs, summarize_meetings
from relextract.archive.shelf import Shelf
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.records.hits import Hit
from relextract.records.query import Query, item_key, search_key
from relextract.records.spellings import Spellings, read_spellings, respelt
from relextract.report.hits import hits_to_text
from relextract.report.phrases import counted
from relextract.resources.cache import without_cache
from relextract.resources.errors import InputError, check_choice, notice


@dataclass(frozen=True)
class Found:
    """The hits, oldest meeting first, and the files that could not be searched."""

    hits: tuple[Hit, ...] = field(repr=False)
    failures: tuple[Failure, ...] = ()

    def __str__(self) -> str:
        return hits_to_text(self.hits)


@dataclass(frozen=True)
class _Wanted:
    words: Query
    owner: Query | None
    open_only: bool
    items: bool
    lines: bool
    spellings: Spellings

    def hits(self, card: Card, result: MeetingDecisions, keys: str) -> Iterator[Hit]:
        """A meeting's items, then its lines. `keys` are its `line_keys`."""
        result = respelt(result, self.spellings)
        meeting = result.meeting
        for item in filter(self._takes, result.items if self.items else ()):
            position = meeting.positions.get(item.anchor.id)
            line = None if position is None else position + 1
            yield Hit(card.source, meeting.id, meeting.title, meeting.date, line, item.anchor, item)
        for line, key in enumerate(keys.split("\n") if self.lines else (), 1):
            if self.words.matches(key):
                yield Hit(
                    card.source, meeting.id, meeting.title, meeting.date, line, meeting.utterances[line - 1]
                )

    def _takes(self, item: Decision) -> bool:
        if self.open_only and (item.kind != "action" or item.status == "done"):
            return False
        if self.owner and not self.owner.matches(search_key(item.owner or "")):
            return False
        return self.words.matches(item_key(item))


def search_archive(
    words: str,
    paths: str | Path | Iterable[str | Path],
    *,
    since: str | datetime.date | None = None,
    owner: str | None = None,
    open_only: bool = False,
    only: str | None = None,
    spellings: str | Path | None = None,
    summarizer: MeetingSummarizer | None = None,
    jobs: int = 1,
    cache: bool = True,
    layout: str | None = None,
    encoding: str | None = None,
) -> Found:
    """The items and spoken lines that hold all of `words`, in transcripts and reviewed files.

    `since` is a day, a month or a year, as 2026-03-17. `owner` and `open_only` leave only actions. `only`
    may be "items" or "lines". Without words, every item matches.

    A transcript's items are those that `summarize_archive` last found in it. One that it has not seen is
    summarized first, unless only lines are wanted. The other options are as for `summarize_archive`.
    """
    check_jobs(jobs, None)
    wanted = _wanted(words, owner, open_only, only, () if spellings is None else read_spellings(spellings))
    first_day = None if since is None else _first_day(str(since))
    sources, empty = find_sources([paths] if isinstance(paths, str | Path) else paths, besides=spellings)
    with nullcontext() if cache else without_cache():
        shelf = Shelf(sources, layout, encoding, trusting=True)
        cards = shelf.cards
        if first_day:
            if undated := [card.source for card in cards if not card.date]:
                notice(f"left out {counted(len(undated), 'meeting')} without a date, such as {undated[0]}")
            cards = [card for card in cards if card.date and card.date >= first_day]
        hits, unknown = {}, []
        for card, known in Index().look_up(cards, wanted.words):
            if known:
                hits[card.source] = list(wanted.hits(card, *known))
            else:
                unknown.append(card)
        meetings = shelf.meetings(unknown)
        failed: list[Failure] = []
        if wanted.items:
            if new := sum(not meeting.review for _, meeting in meetings):
                notice(f"summarizing {counted(new, 'new meeting')} first; --only lines would skip that")
            done, failed, _ = summarize_meetings(meetings, summarizer, jobs, None, cache, detect=False)
        else:
            done = [(card, MeetingDecisions(meeting, ())) for card, meeting in meetings]
    for card, result in done:
        hits[card.source] = list(wanted.hits(card, result, line_keys(result.meeting)))
    found = tuple(hit for card in cards for hit in hits.get(card.source, ()))
    return Found(found, (*empty, *shelf.failures, *failed))


def _wanted(words: str, owner: str | None, open_only: bool, only: str | None, spelt: Spellings) -> _Wanted:
    if only is not None:
        check_choice("kind of hit", only, ("items", "lines"))
    query, owned = Query.of(words, spelt), None if owner is None else Query.of(owner, spelt, whole=True)
    if (words.strip() or only == "lines") and not query.terms:
        raise InputError(f"there is no word or number to search for in {words!r}")
    if owned and not owned.terms:
        raise InputError(f"there is no name in the owner {owner!r}")
    actions = open_only or owned is not None
    if actions and only == "lines":
        raise InputError("a spoken line has no owner and is never open; search the items for those")
    lines = bool(query.terms) and not actions and only != "items"
    return _Wanted(query, owned, open_only, only != "lines", lines, spelt)


def _first_day(since: str) -> str:
    if parts := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[ T].*)?)?)?", since.strip()):
        with suppress(ValueError):
            return datetime.date(*(int(part or 1) for part in parts.groups())).isoformat()
    if day := date_in(since):
        return day
    raise InputError(f"cannot tell which day {since!r} is; write it as 2026-03-17, 2026-03 or 2026")
