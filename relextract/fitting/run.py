"""`relextract fit` as a function: from a corpus to a fitted relation model and its scored summaries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from relextract.corpora.documents import corpus_of_texts, read_documents
from relextract.corpora.loading import corpus_paths, load_corpus
from relextract.corpora.meeting import Corpus, Meeting
from relextract.detection.clusters import CLUSTERINGS, build_documents, clusters_trained_on, default_clusters
from relextract.fitting.result import COMMUNITY_SUMMARIES, INSTANCES, RECORD, SUMMARIES, FitResult, Scored
from relextract.metrics.matching import has_abstracts, score_summaries
from relextract.records.documents import FOCUSES, DecisionDocument, Summary, whole
from relextract.relations import RelationModel
from relextract.resources.errors import InputError, ResourceError, check_choice, notice
from relextract.resources.outputs import check_output


def fit(
    corpus: Corpus | str | Path | None = None,
    *,
    relations: int = 10,
    clusters: str | None = None,
    focus: str = "decisions",
    split: str | None = None,
    compare: bool = True,
    output: str | Path | None = None,
    documents: str | Path | Iterable[str] | None = None,
    held_out: bool = False,
    **options: Any,
) -> FitResult:
    """Fit the relation model to a corpus, or to one `split` or series of it, and score its summaries.

    `options` are those of `RelationModel`. On true clusters, `compare` also applies the model to the
    community encoder's documents. The result is saved in the folder `output`, if one is given.

    In place of a corpus, `documents` is a CSV or JSON Lines file with one in each row, or a list of strings.
    `held_out` adds a score that can compare numbers of types, at the cost of a second fit.
    """
    model = RelationModel(relations, **options)
    if documents is not None and (
        corpus is not None or clusters not in (None, "true") or focus != "decisions"
    ):
        raise InputError("documents are used as they are given: leave out the corpus, clusters and focus")
    check_choice("clustering", clusters or "true", CLUSTERINGS)
    check_choice("focus", focus, FOCUSES)
    if output is not None:
        files = (SUMMARIES, COMMUNITY_SUMMARIES, INSTANCES, RECORD, "relation-model.json")
        inputs = [documents] if isinstance(documents, str | Path) else corpus_paths(corpus)
        check_output(output, inputs, files=files)
    if documents is not None:
        corpus = (
            read_documents(documents) if isinstance(documents, str | Path) else corpus_of_texts(documents)
        )
    elif corpus is None:
        notice("no corpus named: using the bundled example corpus of model-written meetings")
    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    part, split = corpus.subset(split), split or "all"
    clusters = clusters or default_clusters(part)
    built = _documents(corpus, part, clusters, focus, model.seed)
    score = _held_out_score(model, built) if held_out else None
    summaries = model.fit(built).summarize(built)
    meetings = [meeting for meeting in part.meetings if has_abstracts(meeting, focus)]
    if meetings and (blank := sum(bool(meeting.linked(focus)) for meeting in part.meetings) - len(meetings)):
        notice(f"{corpus.name}: {blank} of {len(part.meetings)} documents have no summary and are not scored")
    scopes = _scopes(meetings, split, clusters_trained_on(clusters)) if meetings else []
    scored = _score(summaries, clusters, focus, scopes)
    result = FitResult(corpus.name, split, clusters, focus, model, summaries, (), scored, score)
    if compare and clusters == "true" and documents is None:
        result = _with_community(result, part, meetings)
    if output is not None:
        result.save(output)
    return result


_Scope = tuple[str, list[Meeting], int]
"""A name, its meetings, and how many of them the clustering trained on."""


def _documents(corpus: Corpus, part: Corpus, clusters: str, focus: str, seed: int) -> list[DecisionDocument]:
    if default_clusters(part) == "true" and (
        unlabelled := sum(not (m.labelled or m.summary) for m in part.meetings)
    ):
        notice(f"{part.name}: {unlabelled} of {len(part.meetings)} meetings have no labels and are left out")
    # LDA clusters take their threshold from the validation meetings, wherever those are.
    built = build_documents(corpus if clusters == "lda" else part, clusters, focus, seed)
    ids = {meeting.id for meeting in part.meetings}
    documents = [document for document in built if document.meeting.id in ids]
    if not documents:
        raise InputError(f"{part.name}: no {focus} were found in these meetings, so there is nothing to fit")
    return documents


def _held_out_score(model: RelationModel, documents: Sequence[DecisionDocument]) -> float:
    """Holds out every fifth meeting, or series of meetings, whatever the seed and the number of types."""
    groups = [document.meeting.series or document.meeting.id for document in documents]
    if len(names := sorted(set(groups))) < 2:
        raise InputError("a held-out score needs documents from at least two meetings of different series")
    held = set(names[::5])
    model.fit([document for document, group in zip(documents, groups, strict=True) if group not in held])
    return model.score([document for document, group in zip(documents, groups, strict=True) if group in held])


def _scopes(meetings: list[Meeting], split: str, trained_on: frozenset[str]) -> list[_Scope]:
    """All the meetings, after the unseen test meetings (or else all unseen ones) if only some were seen."""
    unseen = [meeting for meeting in meetings if meeting.id not in trained_on]
    everything = (split, meetings, len(meetings) - len(unseen))
    if len(unseen) in (0, len(meetings)):
        return [everything]
    test = [meeting for meeting in unseen if meeting.split == "test"]
    return [("test", test, 0) if test else ("unseen", unseen, 0), everything]


def _score(summaries: Sequence[Summary], clusters: str, focus: str, scopes: Sequence[_Scope]) -> list[Scored]:
    wholes = whole([summary.document for summary in summaries])
    return [
        Scored(
            clusters,
            name,
            score_summaries(summaries, meetings, focus),
            score_summaries(wholes, meetings, focus),
            seen,
        )
        for name, meetings, seen in scopes
    ]


def _with_community(result: FitResult, part: Corpus, meetings: list[Meeting]) -> FitResult:
    try:
        documents = build_documents(part, "community", result.focus)
        scopes = _scopes(meetings, result.split, clusters_trained_on("community"))
    except ResourceError as error:
        notice(f"the result on the community encoder's documents is left out: {error}")
        return result
    summaries = result.model.summarize(documents)
    scored = [
        *result.scored,
        *_score(result.summaries, "true", result.focus, scopes[:-1]),
        *_score(summaries, "community", result.focus, scopes),
    ]
    return replace(result, community_summaries=summaries, scored=scored)
