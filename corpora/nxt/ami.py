"""The AMI manual annotation release 1.6.2. Utterances are its dialogue acts; splits are `meetings.xml`'s."""

from collections import Counter
from xml.etree.ElementTree import Element

from relextract.corpora.meeting import AdjacencyPair, Meeting, Utterance
from relextract.corpora.nxt.release import ID, Release, pointer
from relextract.corpora.nxt.summaries import summarised_meeting
from relextract.corpora.nxt.words import WordLayer

ACTS_SUFFIX = ".dialog-act.xml"
_SPLITS = {"training": "train", "development": "validation", "unseen": "test"}


class AmiReader:
    """Reads meetings with the ontologies and the meeting list that they all refer to."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._names: dict[str | None, str | None] = {
            entry.get(ID): entry.get("name")
            for ontology in ("da-types.xml", "ap-types.xml", "default-topics.xml")
            for entry in release.optional_xml(ontology).iter()
        }
        self._listings = {entry.get("observation"): entry for entry in release.optional_xml("meetings.xml")}

    def __call__(self, meeting: str) -> Meeting:
        listing = self._listings.get(meeting, Element("meeting"))
        roles = {speaker.get("nxt_agent"): speaker.get("role") for speaker in listing}
        words = WordLayer(self._release, meeting)
        topics = self._topics(meeting, words)
        acts = []
        for name in self._release.names(ACTS_SUFFIX, f"{meeting}."):
            speaker = name.split(".")[1]
            for act in self._release.xml(name):
                positions = words.under(act)
                topic = Counter(topics[index] for index in positions if index in topics).most_common(1)
                acts.append(
                    Utterance(
                        act.attrib[ID],
                        speaker,
                        *words.times(act, positions),
                        words.text(positions),
                        role=roles.get(speaker),
                        dialogue_act=self._names.get(pointer(act, "da-aspect")),
                        topic=topic[0][0] if topic else None,
                    )
                )
        pairs = [
            AdjacencyPair(
                pointer(pair, "source"), pointer(pair, "target"), self._names.get(pointer(pair, "type"))
            )
            for pair in self._release.optional_xml(f"{meeting}.adjacency-pairs.xml")
        ]
        split = _SPLITS.get(listing.get("seen_type") or listing.get("visibility", ""))
        return summarised_meeting(
            self._release, meeting, acts, pairs, split=split, series=meeting.rstrip("abcde")
        )

    def _topics(self, meeting: str, words: WordLayer) -> dict[int, str]:
        """Each word's innermost topic: a subtopic follows its parent in document order, and overrides it."""
        topics: dict[int, str] = {}
        for topic in self._release.optional_xml(f"{meeting}.topic.xml").iter("topic"):
            name = self._names.get(pointer(topic, "scenario_topic_type")) or "other"
            topics.update(dict.fromkeys(words.under(topic), name))
        return topics
