"""Token classification, cross-validated: no document is summarized by a model that saw its series."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from relextract.baselines.classifiers import Classifier, Word, content
from relextract.baselines.experiment import Experiment
from relextract.corpora.folds import series_folds
from relextract.corpora.meeting import Meeting
from relextract.features import AnalysedDocument, FeatureSet, Phrase
from relextract.metrics.rouge import Score
from relextract.records.documents import DecisionDocument, Summary, true_documents
from relextract.resources.progress import progress
from relextract.text.stems import content_stems

FOLDS = 3
_THRESHOLDS_TRIED = 40


@dataclass(frozen=True)
class Example:
    """A decision document as words, utterance by utterance."""

    document: DecisionDocument
    utterances: Sequence[Sequence[Word]]


def token_examples(experiment: Experiment) -> tuple[list[Example], list[Example]]:
    """The corpus's true clusters, to train on, and the documents to summarize."""
    model = experiment.relation_model()
    labelled = true_documents(experiment.corpus.meetings, experiment.focus)
    examples = {
        cues.analysed.document: _describe(cues.analysed, model.features, model.preset.cues(cues))
        for cues in model.posteriors(list(dict.fromkeys([*labelled, *experiment.scored])), stage="cue")
    }
    return [examples[document] for document in labelled], [examples[d] for d in experiment.scored]


def _describe(analysed: AnalysedDocument, features: FeatureSet, cues: Sequence[Phrase]) -> Example:
    """Give each token the relation model's features and, on a true cluster, its label."""
    gold = analysed.document.gold
    wanted = set(content_stems(gold.text if gold else ""))
    utterances: list[list[Word]] = [[] for _ in analysed.parses]
    for phrase, values in zip(analysed.words, features.describe(analysed, analysed.words, cues), strict=True):
        token = analysed.headword(phrase)
        # The parser's "ca" of "can't" and "'ll" are no words of their own.
        stems = () if token.pos in ("AUX", "PART") else tuple(content_stems(token.text))
        utterances[phrase.utterance].append(Word(token.text, stems, values, not wanted.isdisjoint(stems)))
    return Example(analysed.document, utterances)


def cross_validate(
    classifier: Classifier,
    labelled: Sequence[Example],
    examples: Sequence[Example],
    *,
    seed: int,
    threshold: float | None = None,
) -> list[Summary]:
    """Summarize `examples`. The folds divide the meetings of `labelled`, which are true clusters.

    Words that score at least `threshold` are kept; by default it is chosen within each training part.
    """
    summaries: dict[int, Summary] = {}
    for fold in progress(series_folds(_meetings(labelled), FOLDS, seed), "cross-validating"):
        training, held_out = _outside(labelled, fold), _inside(examples, fold)
        if held_out:
            least = choose_threshold(classifier, training, seed) if threshold is None else threshold
            for example, scores in zip(held_out, _scores(classifier, training, held_out), strict=True):
                text = " ".join(word.text for word in _kept(example, scores, least))
                summaries[id(example)] = Summary(example.document, text)
    return [summaries[id(example)] for example in examples]


def choose_threshold(classifier: Classifier, training: Sequence[Example], seed: int) -> float:
    """The score above which to keep words, for the best ROUGE-1 F in an inner cross-validation."""
    scored: list[tuple[Example, list[float]]] = []
    for fold in series_folds(_meetings(training), FOLDS, seed):
        held_out = _inside(training, fold)
        scored += zip(held_out, _scores(classifier, _outside(training, fold), held_out), strict=True)
    values = sorted(score for _, scores in scored for score in scores)
    wanted = [Counter(content_stems(e.document.gold.text if e.document.gold else "")) for e, _ in scored]

    def rouge_1(threshold: float) -> float:
        precision = recall = 0.0
        for (example, scores), gold in zip(scored, wanted, strict=True):
            written = Counter(stem for word in _kept(example, scores, threshold) for stem in word.stems)
            hits = (written & gold).total()
            precision += hits / max(written.total(), 1)
            recall += hits / max(gold.total(), 1)
        return Score.of(precision, recall).f

    return max([-math.inf, *values[:: len(values) // _THRESHOLDS_TRIED + 1]], key=rouge_1)


def _scores(
    classifier: Classifier, training: Sequence[Example], held_out: Sequence[Example]
) -> list[list[float]]:
    """For each held-out example, a score for each content word."""
    known = [words for example in training for words in example.utterances]
    unknown = [words for example in held_out for words in example.utterances]
    if len({word.in_abstract for word in content(known)}) == 2 and content(unknown):
        scores = iter(classifier(known, unknown))
    else:
        # With one class there is nothing to learn, and equal scores keep every word.
        scores = iter([math.inf] * len(content(unknown)))
    return [list(islice(scores, len(content(example.utterances)))) for example in held_out]


def _kept(example: Example, scores: Sequence[float], threshold: float) -> list[Word]:
    return [
        word for word, score in zip(content(example.utterances), scores, strict=True) if score >= threshold
    ]


def _meetings(examples: Sequence[Example]) -> list[Meeting]:
    return list({example.document.meeting.id: example.document.meeting for example in examples}.values())


def _inside(examples: Sequence[Example], fold: Collection[str]) -> list[Example]:
    return [example for example in examples if example.document.meeting.id in fold]


def _outside(examples: Sequence[Example], fold: Collection[str]) -> list[Example]:
    return [example for example in examples if example.document.meeting.id not in fold]
