"""`relextract evaluate` as a function: runs the systems and scores them."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from relextract.baselines import SYSTEMS, Experiment, System, find_system
from relextract.corpora import load_corpus
from relextract.corpora.meeting import Corpus, Meeting
from relextract.detection.clusters import CLUSTERINGS, build_documents, clusters_trained_on
from relextract.evaluation.comparison import Comparison, Row, Section, Settings
from relextract.evaluation.paper import paper_row
from relextract.metrics.clustering import score_clusters
from relextract.metrics.faithfulness import measure
from relextract.metrics.matching import score_summaries
from relextract.metrics.rouge import METRICS
from relextract.records.documents import FOCUSES, Summary
from relextract.resources.errors import InputError, check_choice, notice
from relextract.resources.progress import progress
from relextract.syntax.parsing import PARSERS

ALWAYS_COMPARED = ("whole", "bag")


def evaluate(
    corpus: Corpus | str | Path | None = None,
    *,
    systems: str | Iterable[str | System] | None = None,
    clusters: str = "true",
    focus: str = "decisions",
    split: str | None = None,
    against: str = "whole",
    parser: str = "spacy",
    restarts: int = 10,
    gre_words: int = 0,
    seed: int = 0,
) -> Comparison:
    """Compare summarization systems on a corpus whose summaries are linked to its utterances.

    `systems` are names, or `System`s of your own; `whole`, `bag` and `against`, the other side of
    the paired test, are always added. `split` (a split or a series) restricts what is scored, not
    what is learned from. `restarts` are the relation model's, and `gre_words` lets GRE add
    utterances until it has that many words.
    """
    check_choice("clustering", clusters, CLUSTERINGS)
    check_choice("focus", focus, FOCUSES)
    check_choice("parser", parser, PARSERS)
    for name, value, least in (("restarts", restarts, 1), ("gre_words", gre_words, 0), ("seed", seed, 0)):
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
    chosen = _choose_systems(SYSTEMS if systems is None else systems, against)
    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    meetings = _scored_meetings(corpus, split, focus)
    documents = build_documents(corpus, clusters, focus, seed)
    ids = {meeting.id for meeting in meetings}
    experiment = Experiment(
        corpus=corpus,
        documents=documents,
        scored=[document for document in documents if document.meeting.id in ids],
        focus=focus,
        seed=seed,
        parser=parser,
        restarts=restarts,
        gre_words=gre_words,
    )
    chosen = [s for s in chosen if _can_run(s, experiment, required=systems is not None or s.name == against)]
    summaries = {system.name: _run(system, experiment) for system in progress(chosen, "Running systems")}

    settings = Settings(
        corpus.name, split or "all", clusters, focus, against, parser, restarts, gre_words, seed
    )
    grouped_seen = clusters_trained_on(clusters) & ids
    seen = {system.name: grouped_seen | ids.intersection(system.trained_on()) for system in chosen}
    scopes = [(settings.split, meetings), *_unseen_scope(meetings, frozenset().union(*seen.values()))]
    if grouped_seen:
        # Every row is then marked, so the headline is the part that the encoder never saw.
        scopes.reverse()
    sections = tuple(_section(*scope, summaries, seen, experiment, settings) for scope in scopes)
    return Comparison(settings, sections, summaries)


def _choose_systems(systems: str | Iterable[str | System], against: str) -> list[System]:
    named = [name.strip() for name in systems.split(",")] if isinstance(systems, str) else systems
    chosen: dict[str, System] = {}
    for entry in named:
        system = find_system(entry) if isinstance(entry, str) else entry
        if not re.fullmatch(r"\w[\w.-]*", system.name):
            raise InputError(f"the system name {system.name!r} names a file: use letters, digits and hyphens")
        if chosen.setdefault(system.name, system) is not system and not isinstance(entry, str):
            raise InputError(f"two systems are named {system.name!r}")
    added = [find_system(name) for name in dict.fromkeys((*ALWAYS_COMPARED, against)) if name not in chosen]
    return [*chosen.values(), *added]


def _scored_meetings(corpus: Corpus, split: str | None, focus: str) -> list[Meeting]:
    if not any(meeting.linked() for meeting in corpus.meetings):
        timed = any(s.time is not None for meeting in corpus.meetings for s in meeting.summary)
        advice = "; its decisions have times, so try --end-to-end" if timed else ", so nothing can be scored"
        raise InputError(f"{corpus.name}: no summary sentence is linked to utterances{advice}")
    part = corpus.subset(split).meetings
    meetings = [meeting for meeting in part if meeting.linked(focus)]
    if not meetings:
        place = corpus.name if split in (None, "all") else f"{corpus.name}, {split}"
        raise InputError(f"{place}: no {focus} are linked to utterances")
    if unlabelled := sum(not (meeting.labelled or meeting.summary) for meeting in part):
        notice(f"{corpus.name}: {unlabelled} of {len(part)} meetings have no labels and are not scored")
    return meetings


def _can_run(system: System, experiment: Experiment, *, required: bool) -> bool:
    obstacle = system.obstacle(experiment)
    if obstacle and required:
        raise InputError(f"{experiment.corpus.name}: {system.name} cannot run: {obstacle}")
    if obstacle:
        notice(f"{system.name} is left out: {obstacle}")
    return not obstacle


def _run(system: System, experiment: Experiment) -> tuple[Summary, ...]:
    written = {summary.document: summary for summary in system.summarize(experiment)}
    if missing := sum(document not in written for document in experiment.scored):
        raise InputError(
            f"{system.name} wrote no summary for {missing} of {len(experiment.scored)} documents"
        )
    return tuple(written[document] for document in experiment.scored)


def _unseen_scope(meetings: Sequence[Meeting], seen: Collection[str]) -> list[tuple[str, list[Meeting]]]:
    """Where some of the meetings were trained on and others not: the test split, or else the others."""
    unseen = [meeting for meeting in meetings if meeting.id not in seen]
    if not seen or not unseen:
        return []
    test = [meeting for meeting in unseen if meeting.split == "test"]
    return [("test", test) if test else ("unseen", unseen)]


def _section(
    scope: str,
    meetings: Sequence[Meeting],
    summaries: dict[str, tuple[Summary, ...]],
    seen: dict[str, frozenset[str]],
    experiment: Experiment,
    settings: Settings,
) -> Section:
    focus, ids = settings.focus, {meeting.id for meeting in meetings}
    scores = {name: score_summaries(written, meetings, focus) for name, written in summaries.items()}
    other = scores[settings.against]
    rows = tuple(
        Row(
            system=name,
            scores=ours,
            p_values={m: ours.p_value(other, m, seed=settings.seed) for m in METRICS if ours is not other},
            measures=measure(summaries[name], meetings, focus),
            paper=paper_row(name, settings.corpus, focus, settings.clusters),
            meetings_trained_on=len(seen[name] & ids),
        )
        for name, ours in scores.items()
    )
    clustering = None if settings.clusters == "true" else score_clusters(experiment.scored, meetings, focus)
    return Section(scope, rows, clustering)
