"""`relextract evaluate` as a function: runs the systems and scores them."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from relextract.baselines import SYSTEMS, Experiment, System, find_system
from relextract.baselines.language_model import llm_system
from relextract.corpora import load_corpus
from relextract.corpora.meeting import Corpus, Meeting
from relextract.detection.clusters import CLUSTERINGS, build_documents, clusters_trained_on
from relextract.evaluation.comparison import Comparison, Row, Section, Settings
from relextract.evaluation.own_outputs import is_path, match_outputs, name_of, read_outputs
from relextract.evaluation.paper import paper_row
from relextract.llm import LanguageModel
from relextract.metrics.clustering import score_clusters
from relextract.metrics.faithfulness import measure
from relextract.metrics.matching import has_abstracts, score_summaries
from relextract.metrics.rouge import METRICS
from relextract.records.documents import FOCUSES, Summary
from relextract.resources.errors import InputError, check_choice, notice
from relextract.resources.progress import progress
from relextract.syntax.parsing import PARSERS

ALWAYS_COMPARED = ("whole", "bag")


def evaluate(
    corpus: Corpus | str | Path | None = None,
    *,
    systems: str | Path | Iterable[str | Path | System] | None = None,
    clusters: str = "true",
    focus: str = "decisions",
    split: str | None = None,
    against: str = "whole",
    parser: str = "spacy",
    restarts: int = 10,
    gre_words: int = 0,
    seed: int = 0,
    llm: LanguageModel | None = None,
) -> Comparison:
    """Compare summarization systems on a corpus whose summaries are linked to its utterances.

    `systems` are names, `System`s of your own, or paths of outputs in the form of `summaries.jsonl`.
    `whole`, `bag` and `against`, the other side of the paired test, are always added. For a table of
    your own documents, pass `read_documents(path)` as the corpus.

    `split` (a split or a series) restricts what is scored, not what is learned from. `restarts` are
    the relation model's, and `gre_words` lets GRE add utterances until it has that many words.
    `llm` adds that model as a system, which `systems` and `against` may call "llm".
    """
    check_choice("clustering", clusters, CLUSTERINGS)
    check_choice("focus", focus, FOCUSES)
    check_choice("parser", parser, PARSERS)
    for name, value, least in (("restarts", restarts, 1), ("gre_words", gre_words, 0), ("seed", seed, 0)):
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
    chosen, against = _choose_systems(SYSTEMS if systems is None else systems, against, llm)
    sources = {name: path for name, path in chosen.items() if isinstance(path, Path)}
    outputs = {name: read_outputs(path) for name, path in sources.items()}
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
    read = {name: match_outputs(sources[name], rows, experiment) for name, rows in outputs.items()}
    runnable = [
        s
        for s in chosen.values()
        if isinstance(s, System)
        and _can_run(s, experiment, required=systems is not None or s.name == against)
    ]
    written = {system.name: _run(system, experiment) for system in progress(runnable, "Running systems")}
    written |= {name: tuple(found) for name, (found, _) in read.items()}
    summaries = {name: written[name] for name in chosen if name in written}

    settings = Settings(
        corpus.name, split or "all", clusters, focus, against, parser, restarts, gre_words, seed
    )
    grouped_seen = clusters_trained_on(clusters) & ids
    seen = dict.fromkeys(sources, grouped_seen)
    seen |= {system.name: grouped_seen | ids.intersection(system.trained_on()) for system in runnable}
    missing = {name: lacked for name, (_, lacked) in read.items()}
    scopes = [(settings.split, meetings), *_unseen_scope(meetings, frozenset().union(*seen.values()))]
    if grouped_seen:
        # Every row is then marked, so the headline is the part that the encoder never saw.
        scopes.reverse()
    sections = tuple(_section(*scope, summaries, seen, missing, experiment, settings) for scope in scopes)
    return Comparison(settings, sections, summaries, sources)


def _choose_systems(
    systems: str | Path | Iterable[str | Path | System], against: str, llm: LanguageModel | None
) -> tuple[dict[str, System | Path], str]:
    """By name, each system or its file of outputs; and the name of the other side of the paired test."""
    if isinstance(systems, str):
        systems = [name.strip() for name in systems.split(",")]
    entries = list(systems) if isinstance(systems, Iterable) else [systems]
    if llm is not None:
        asking = llm_system(llm)
        entries = [asking, *(entry for entry in entries if entry != "llm")]
        against = asking.name if against == "llm" else against
    elif "llm" in (*entries, against):
        raise InputError("the system llm needs a model: give --llm MODEL")
    own = [entry.name for entry in entries if isinstance(entry, System)]
    chosen: dict[str, System | Path] = {}

    def add(entry: str | Path | System) -> str:
        if isinstance(entry, str | Path) and is_path(entry):
            path = Path(entry).expanduser()
            listed = (name for name, source in chosen.items() if source == path)
            name = next(listed, None) or name_of(path, [*own, *chosen])
            chosen[name] = path
            return name
        if not isinstance(entry, str | System):
            raise InputError(f"a system is a name, a path or a `System`, not {type(entry).__name__}")
        system = find_system(entry) if isinstance(entry, str) else entry
        if not re.fullmatch(r"\w[\w.-]*", system.name):
            raise InputError(f"the system name {system.name!r} names a file: use letters, digits and hyphens")
        if chosen.setdefault(system.name, system) is not system and not isinstance(entry, str):
            raise InputError(f"two systems are named {system.name!r}")
        return system.name

    for entry in entries:
        add(entry)
    for name in ALWAYS_COMPARED:
        add(name)
    return chosen, against if against in chosen else add(against)


def _scored_meetings(corpus: Corpus, split: str | None, focus: str) -> list[Meeting]:
    if not any(meeting.linked() for meeting in corpus.meetings):
        timed = any(s.time is not None for meeting in corpus.meetings for s in meeting.summary)
        advice = "; its decisions have times, so try --end-to-end" if timed else ", so nothing can be scored"
        raise InputError(f"{corpus.name}: no summary sentence is linked to utterances{advice}")
    part = corpus.subset(split).meetings
    meetings = [meeting for meeting in part if has_abstracts(meeting, focus)]
    if blank := sum(bool(meeting.linked(focus)) for meeting in part) - len(meetings):
        if not meetings:
            raise InputError(f"{corpus.name}: no document has a `summary`, so nothing can be scored")
        notice(f"{corpus.name}: {blank} of {len(part)} documents have no summary and are not scored")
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
    missing: dict[str, dict[str, str]],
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
            missing=tuple(id for id, meeting in missing.get(name, {}).items() if meeting in ids),
        )
        for name, ours in scores.items()
    )
    clustering = None if settings.clusters == "true" else score_clusters(experiment.scored, meetings, focus)
    return Section(scope, rows, clustering)
