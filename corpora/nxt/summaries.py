"""The summary layers that AMI and ICSI share, and the meeting that they make with the dialogue acts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from relextract.corpora.meeting import AdjacencyPair, Meeting, SummarySentence, Utterance
from relextract.corpora.nxt.release import ID, Release, child_ranges, pointer
from relextract.resources.errors import InputError


def summarised_meeting(
    release: Release,
    meeting: str,
    acts: Sequence[Utterance],
    pairs: Iterable[AdjacencyPair],
    *,
    split: str | None,
    series: str,
) -> Meeting:
    """Join the dialogue acts, given in file order, to the meeting's summaries.

    An act with no words (a laugh, a cough) is an utterance only if a summary sentence links to it.
    """
    in_file_order = {act.id: index for index, act in enumerate(acts)}
    links: defaultdict[str | None, set[str]] = defaultdict(set)
    for link in release.xml(f"{meeting}.summlink.xml"):
        act = pointer(link, "extractive")
        if act is None or act not in in_file_order:
            raise InputError(f"{link.get(ID)} links to the dialogue act {act}, which does not exist")
        links[pointer(link, "abstractive")].add(act)

    linked = set().union(*links.values())
    utterances = sorted(
        (act for act in acts if act.text or act.id in linked), key=lambda act: act.start or 0.0
    )
    order = {utterance.id: index for index, utterance in enumerate(utterances)}
    summary = tuple(
        SummarySentence(
            id=sentence.attrib[ID],
            section=section.tag,
            text=" ".join("".join(sentence.itertext()).split()),
            utterances=tuple(sorted(links[sentence.attrib[ID]], key=order.__getitem__)),
        )
        for section in release.xml(f"{meeting}.abssumm.xml")
        for sentence in section.iter("sentence")
    )
    extracted = {
        acts[index].id
        for extract in release.optional_xml(f"{meeting}.extsumm.xml")
        for run in child_ranges(extract, in_file_order)
        for index in run
    }
    spoken_pairs = (
        AdjacencyPair(
            p.source if p.source in order else None, p.target if p.target in order else None, p.type
        )
        for p in pairs
    )
    return Meeting(
        id=meeting,
        utterances=tuple(utterances),
        summary=summary,
        adjacency_pairs=tuple(pair for pair in spoken_pairs if pair.source or pair.target),
        extractive=tuple(id for id in order if id in extracted),
        labelled=True,
        split=split,
        series=series,
    )
