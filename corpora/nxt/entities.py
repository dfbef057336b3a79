"""AMI's named entities. They are for measuring relation types only: no model reads them."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from relextract.corpora.nxt.ami import ACTS_SUFFIX
from relextract.corpora.nxt.release import ID, Release, pointer
from relextract.corpora.nxt.words import WordLayer
from relextract.resources.errors import InputError

_ONTOLOGY = "ne-types.xml"
_MERGED = {"PERSON": "person", "TIMEX": "time"}


@dataclass(frozen=True, slots=True)
class Entity:
    """Characters `start` to `end` of an utterance as spoken, and their class, such as "colour"."""

    start: int
    end: int
    kind: str


def read_entities(path: str | Path, meetings: Iterable[str]) -> dict[str, list[Entity]]:
    """The entities of these meetings, by utterance id. Persons are one class, and so are times."""
    entities: dict[str, list[Entity]] = {}
    with closing(Release(Path(path))) as release:
        if _ONTOLOGY not in release:
            raise InputError(f"{path}: has no named entities ({_ONTOLOGY} is missing)")
        types = list(release.xml(_ONTOLOGY).iter("ne-type"))
        kinds = {entry.get(ID): entry.get("name", "").lower() for entry in types}
        for entry in types:
            if merged := _MERGED.get(entry.get("name", "")):
                kinds |= {part.get(ID): merged for part in entry.iter("ne-type")}
        for meeting in meetings:
            for utterance, entity in _of_meeting(release, meeting, kinds):
                entities.setdefault(utterance, []).append(entity)
    return entities


def _of_meeting(release: Release, meeting: str, kinds: dict[str | None, str]) -> Iterator[tuple[str, Entity]]:
    layers = release.names(".ne.xml", f"{meeting}.")
    if not layers:
        return
    words = WordLayer(release, meeting)
    acts = (act for name in release.names(ACTS_SUFFIX, f"{meeting}.") for act in release.xml(name))
    act_words = {act.attrib[ID]: words.under(act) for act in acts}
    act_of = {position: act for act, positions in act_words.items() for position in positions}
    for element in (element for name in layers for element in release.xml(name).iter("named-entity")):
        kind, covered = kinds.get(pointer(element, "type")), words.under(element)
        for act in dict.fromkeys(act_of[position] for position in covered if position in act_of):
            own = words.text([position for position in act_words[act] if position in covered])
            if kind and own:
                end = len(words.text([position for position in act_words[act] if position <= max(covered)]))
                yield act, Entity(end - len(own), end, kind)
