"""The meetings of some files, read only when they are needed."""

from collections.abc import Sequence
from dataclasses import replace

from relextract.archive.catalogue import Card, catalogue
from relextract.archive.index import Index, file_keys
from relextract.archive.inputs import Failure, failure, read_source
from relextract.corpora.meeting import Meeting
from relextract.resources.progress import progress


class Shelf:
    """`cards` has each meeting once, oldest first, and `failures` the files that cannot be read.

    With `trusting`, a file that the index knows is not read until its meeting is asked for.
    """

    def __init__(
        self, sources: Sequence[str], layout: str | None, encoding: str | None, *, trusting: bool = False
    ) -> None:
        self._options = layout, encoding
        self._meetings: dict[str, Meeting] = {}
        self.failures: list[Failure] = []
        index, keys = Index(), file_keys(sources)
        known = index.cards(keys) if trusting and not (layout or encoding) else {}
        read = {}
        for source in progress([source for source in sources if source not in known], "Reading"):
            if meetings := self._read(source):
                read[source] = [Card.of(name, meeting) for name, meeting in meetings.items()]
        index.put_cards(keys, read)
        cards = known | read
        self._files = {card.source: source for source, held in cards.items() for card in held}
        self.cards = catalogue([card for source in sources for card in cards.get(source, ())])

    def meetings(self, cards: Sequence[Card]) -> list[tuple[Card, Meeting]]:
        """The meetings of these cards, under the ids and headings that the catalogue gave them."""
        unread = dict.fromkeys(
            self._files[card.source] for card in cards if card.source not in self._meetings
        )
        for source in progress(unread, "Reading"):
            self._read(source)
        return [
            (
                card,
                replace(
                    self._meetings[card.source],
                    id=card.id,
                    date=card.date,
                    title=card.title,
                    attendees=tuple(card.attendees),
                ),
            )
            for card in cards
            if card.source in self._meetings
        ]

    def _read(self, source: str) -> dict[str, Meeting]:
        try:
            meetings = read_source(source, *self._options)
        except Exception as error:  # Whatever one file sets off, the others go through.
            self.failures.append(failure(source, error))
            return {}
        self._meetings |= meetings
        return meetings
