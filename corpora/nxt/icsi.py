"""The ICSI corpus (`ICSI_plus_NXT`). Utterances are its MRDA dialogue acts; it has no roles or splits."""

import re
from collections.abc import Iterable, Iterator

from relextract.corpora.meeting import AdjacencyPair, Meeting, Utterance
from relextract.corpora.nxt.release import ID, Release
from relextract.corpora.nxt.summaries import summarised_meeting
from relextract.corpora.nxt.words import WordLayer

ACTS_SUFFIX = ".dialogue-acts.xml"
_PAIR_PART = re.compile(r"(\d+_?)([ab])")
# MRDA has no pair types, so the response's own tag (accept, reject, maybe...) stands for AMI's.
_PAIR_TYPES = {
    "aa": "POS",
    "na": "POS",
    "aap": "PART",
    "arp": "PART",
    "ar": "NEG",
    "ng": "NEG",
    "nd": "NEG",
    "am": "UNC",
    "no": "UNC",
}


class IcsiReader:
    """Reads meetings of any series."""

    def __init__(self, release: Release) -> None:
        self._release = release

    def __call__(self, meeting: str) -> Meeting:
        words = WordLayer(self._release, meeting)
        acts, marked = [], []
        for name in self._release.names(ACTS_SUFFIX, f"{meeting}."):
            for act in self._release.xml(name):
                positions = words.under(act)
                # In "fg|s^cs.%--" a floor grabber precedes the act proper, and a disruption mark follows it.
                general, *specific = act.get("type", "").split("|")[-1].split(".")[0].split(":")[0].split("^")
                utterance = Utterance(
                    act.attrib[ID],
                    act.get("participant") or name.split(".")[1],
                    *words.times(act, positions),
                    words.text(positions),
                    dialogue_act=general or None,
                )
                acts.append(utterance)
                if adjacency := act.get("adjacency"):
                    kind = next((_PAIR_TYPES[tag] for tag in specific if tag in _PAIR_TYPES), None)
                    marked.append((utterance, adjacency, kind))
        marked.sort(key=lambda entry: entry[0].start or 0.0)
        return summarised_meeting(
            self._release, meeting, acts, _pairs(marked), split=None, series=meeting[:3]
        )


def _pairs(marked: Iterable[tuple[Utterance, str, str | None]]) -> Iterator[AdjacencyPair]:
    """Part `12b` answers the latest `12a`: the numbers start again within a meeting."""
    sources: dict[str, str] = {}
    for utterance, adjacency, kind in marked:
        for number, part in _PAIR_PART.findall(adjacency):
            if part == "a":
                sources[number] = utterance.id
            else:
                yield AdjacencyPair(sources.get(number), utterance.id, kind)
