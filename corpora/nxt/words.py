"""The word layer: from word elements to the text and times of an utterance."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from relextract.corpora.nxt.release import ID, Release, child_ranges

# ICSI's word classes; AMI marks the same things with attributes.
_JOINS_PREVIOUS = frozenset({".", "CM", "APOSS", "HYPH", "RQUOTE", "SYM"})
_JOINS_NEXT = frozenset({"HYPH", "LQUOTE"})
_CLITICS = frozenset({"'s", "'re", "'ve", "'ll", "'d", "'m", "'t", "n't"})
_UNINTELLIGIBLE = "@"


class WordLayer:
    """All the speakers' words and sounds in one meeting."""

    def __init__(self, release: Release, meeting: str) -> None:
        self.elements = [e for name in release.names(".words.xml", f"{meeting}.") for e in release.xml(name)]
        self._positions = {element.get(ID, ""): index for index, element in enumerate(self.elements)}

    def under(self, element: Element) -> list[int]:
        """The positions of the words that an annotation covers."""
        return [index for run in child_ranges(element, self._positions) for index in run]

    def text(self, positions: Sequence[int]) -> str:
        """The words as spoken. A broken-off word ends in a hyphen; sounds are left out."""
        pieces: list[str] = []
        joined = True
        for word in (self.elements[index] for index in positions):
            if word.tag != "w" or not word.text or word.text == _UNINTELLIGIBLE:
                continue
            kind = word.get("c")
            if not (joined or kind in _JOINS_PREVIOUS or word.get("punc") or word.text in _CLITICS):
                pieces.append(" ")
            pieces.append(word.text.strip())
            if kind == "TRUNCW" or word.get("trunc"):
                pieces.append("-")
            joined = kind in _JOINS_NEXT
        return "".join(pieces)

    def times(self, act: Element, positions: Sequence[int]) -> tuple[float | None, float | None]:
        """A dialogue act's own start and end, or else its words'."""
        covered = [self.elements[index] for index in positions]
        words = [element for element in covered if element.tag == "w"]
        return (
            _first_time([act, *words, *covered], "starttime"),
            _first_time([act, *reversed(words), *reversed(covered)], "endtime"),
        )


def _first_time(elements: Iterable[Element], attribute: str) -> float | None:
    return next((float(value) for element in elements if (value := element.get(attribute))), None)
