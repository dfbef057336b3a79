"""Where in a meeting each word is spoken. Nothing is parsed, so a whole meeting takes milliseconds."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from relextract.corpora.meeting import Meeting
from relextract.text.stems import content_stems


class Mentions:
    """Places are counted in words, since corpora cut speech into utterances of different lengths."""

    def __init__(self, meeting: Meeting) -> None:
        self.starts: dict[str, int] = {}
        """The place of each utterance, by id."""
        self.length = 0
        self.as_written: set[str] = set()
        """Every word in its own case, which tells names from words that open a sentence."""
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._speakers: defaultdict[str, set[str | None]] = defaultdict(set)
        for utterance in meeting.utterances:
            self.starts[utterance.id] = self.length
            for stem in content_stems(utterance.text.replace("_", "")):
                self._places[stem].append(self.length)
                self._speakers[stem].add(utterance.speaker)
            self.as_written.update(word.strip(",.?!") for word in utterance.text.split())
            self.length += len(utterance.text.split()) or 1

    def places(self, stem: str) -> Sequence[int]:
        """The places of the utterances that hold the stem, once for each time that they do."""
        return self._places.get(stem, ())

    def count(self, stem: str, first: float, last: float) -> int:
        """How often the stem is spoken from place `first` to place `last`."""
        places = self.places(stem)
        return bisect_right(places, last) - bisect_left(places, first)

    def speakers(self, stem: str) -> int:
        return len(self._speakers.get(stem, ()))


@lru_cache(maxsize=4)
def mentions_in(meeting: Meeting) -> Mentions:
    return Mentions(meeting)
