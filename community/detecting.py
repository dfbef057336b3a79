"""`relextract community detect`: groups each meeting's summary-linked utterances."""

import json
from collections.abc import Mapping
from pathlib import Path

from relextract.community.encoder import GROUPING_TASKS, CommunityEncoder
from relextract.community.fuzzy import fuzzy_c_means
from relextract.community.gold import LinkedMeeting
from relextract.community.paper import encoder as paper
from relextract.community.splits import as_corpus, require_links
from relextract.community.systems import TASKS
from relextract.corpora.loading import corpus_paths
from relextract.corpora.meeting import Corpus
from relextract.resources.atomic import write_atomically
from relextract.resources.errors import check_choice, notice
from relextract.resources.outputs import check_output
from relextract.resources.progress import progress

Groups = list[tuple[str, ...]]


def detect_communities(
    corpus: Corpus | str | Path | None = None,
    *,
    split: str | None = None,
    task: str = "summary",
    model: str | Path | None = None,
    output: str | Path | None = None,
) -> dict[str, Groups]:
    """Communities by meeting id, also written to `output` as JSON Lines.

    The links say only which utterances to group: all linked ones, or with `task="decisions"` those
    linked to decisions. One of the paper's encoders as `model` cannot choose a count, and uses 11.
    """
    check_choice("task", task, GROUPING_TASKS)
    if output is not None:
        check_output(output, corpus_paths(corpus))
    is_paper = model is not None and (Path(model) / f"{paper.KIND}.json").is_file()
    encoder = paper.PaperEncoder.load(model) if model and is_paper else CommunityEncoder.load(model)
    corpus = as_corpus(corpus).subset(split)
    meetings = require_links(corpus, "decisions" if task == "decisions" else None)
    if skipped := len(corpus.meetings) - len(meetings):
        notice(
            f"{corpus.name}: {skipped} of {len(corpus.meetings)} meetings have no linked utterances to group"
        )
    if seen := len({m.meeting.id for m in meetings} & set(encoder.trained_on)):
        notice(f"the encoder was trained on {seen} of these {len(meetings)} meetings")
    found = {m.meeting.id: _group(encoder, m, task) for m in progress(meetings, "grouping utterances")}
    if output is not None:
        write_atomically(output, json_lines(found))
    return found


def json_lines(communities: Mapping[str, Groups]) -> str:
    """One line a meeting."""
    records = ({"schema": 1, "meeting": id, "communities": groups} for id, groups in communities.items())
    return "".join(json.dumps(record) + "\n" for record in records)


def _group(encoder: CommunityEncoder | paper.PaperEncoder, linked: LinkedMeeting, task: str) -> Groups:
    if isinstance(encoder, CommunityEncoder):
        return encoder.group(linked.meeting, linked.utterances, task=task)
    embeddings = encoder.embed(linked.meeting, linked.utterances)
    partition = fuzzy_c_means(embeddings, TASKS["all"].communities, distance=encoder.settings.distance)
    return sorted(tuple(linked.utterances[n] for n in community) for community in partition.communities())
