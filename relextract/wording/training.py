"""Rebuilds the shipped relation model and wording ranker, and scores the wording on unseen exchanges.

python -m relextract.wording.training data/exchanges zoom_calls.zip
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from relextract.corpora import Meeting, load_corpus
from relextract.corpora.speech import clean_speech
from relextract.detection.training.exchanges import read_exchanges
from relextract.documents import DecisionDocument, true_documents
from relextract.evaluation.stems import content_stems, rouge_words, stem
from relextract.relations import RelationModel
from relextract.relations.posterior import Posterior
from relextract.wording.drafts import drafts
from relextract.wording.phrasing import SHIPPED, Phraser

TOPIC_FREE_FEATURES = (
    "part_of_speech", "constituent", "dependency", "content_words", "capitalised", "proper_noun",
    "clause_position", "cue_position",
)  # fmt: skip
"""What any transcript has, less the words themselves, which would tie the types to one field."""
LEFT_OUT_SERIES = "acdt"
_TEMPERATURE = 0.07
_WEIGHT_DECAY = 2.0


def overlap(text: str, reference: str) -> float:
    """The mean of two unigram F scores: of content stems, and of all stems, which rewards dropping cues."""

    def f_score(first: Iterable[str], second: Iterable[str]) -> float:
        a, b = Counter(first), Counter(second)
        return 2 * (a & b).total() / max(a.total() + b.total(), 1)

    every_word = f_score(map(stem, rouge_words(text)), map(stem, rouge_words(reference)))
    return (every_word + f_score(content_stems(text), content_stems(reference))) / 2


def timed_documents(meetings: Iterable[Meeting]) -> Iterator[DecisionDocument]:
    """For decisions that have only a time: the three nearby utterances that share most words with each."""
    for meeting in meetings:
        for gold in meeting.summary:
            wanted = set(content_stems(gold.text))
            near = [u for u in meeting.utterances if abs((u.start or 0) - (gold.time or 0)) < 60]
            shared = Counter(
                {u.id: len(wanted.intersection(content_stems(u.text))) for u in near}
            ).most_common(3)
            if shared and shared[0][1] >= max(2, 0.3 * len(wanted)):
                yield DecisionDocument(meeting, meeting.select(id for id, _ in shared), gold)


def fit_phraser(posteriors: Sequence[Posterior]) -> Phraser:
    """Match a softmax over each decision's drafts to one over their overlaps with its gold sentence."""
    groups = [
        (found, gold.text) for p in posteriors if (found := drafts(p)) and (gold := p.analysed.document.gold)
    ]
    every = [draft for found, _ in groups for draft in found]
    names = sorted({name for draft in every for name in draft.features})
    values = np.array(
        [[draft.features.get(name, 0.0) for name in names] for draft in every]
    )  # [drafts, names]
    sizes = [len(found) for found, _ in groups]
    starts = np.cumsum([0, *sizes[:-1]])

    def log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
        totals: NDArray[np.float64] = np.logaddexp.reduceat(scores, starts)
        return scores - np.repeat(totals, sizes)

    overlaps = np.array([overlap(draft.text, gold) for found, gold in groups for draft in found])
    target = np.exp(log_softmax(overlaps / _TEMPERATURE))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        predicted = log_softmax(values @ weights)
        gradient = values.T @ (np.exp(predicted) - target) + 2 * _WEIGHT_DECAY * weights
        return float(_WEIGHT_DECAY * weights @ weights - target @ predicted), gradient

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return Phraser(dict(zip(names, fitted.tolist(), strict=True)))


def report(name: str, posteriors: Sequence[Posterior], phraser: Phraser) -> str:
    """Overlap with the gold sentences: the wording's, and that of the longest cleaned utterance."""
    worded, quoted = [], []
    for posterior in posteriors:
        document = posterior.analysed.document
        longest = max(document.utterances, key=lambda utterance: len(utterance.text))
        gold = document.gold.text if document.gold else ""
        worded.append(overlap(phraser.word(posterior, longest).text, gold))
        quoted.append(overlap(clean_speech(longest.text).text, gold))
    return f"{name}: {len(posteriors)} decisions, worded {fmean(worded):.3f}, quoted {fmean(quoted):.3f}"


@click.command(help=__doc__)
@click.argument("exchanges", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("zoom_calls", type=click.Path(exists=True))
@click.option("-o", "--output", type=click.Path(file_okay=False), default=SHIPPED)
def main(exchanges: Path, zoom_calls: str, output: str) -> None:
    calls = load_corpus(zoom_calls)
    written = {
        part: true_documents(e.to_meeting() for e in read_exchanges(exchanges / part))
        for part in ("train", "test")
    }
    documents = [
        *written["train"],
        *timed_documents(m for m in calls.meetings if m.series != LEFT_OUT_SERIES),
    ]
    model = RelationModel(10, restarts=3, features=TOPIC_FREE_FEATURES).fit(documents)
    phraser = fit_phraser(model.posteriors(documents))
    model.save(output)
    phraser.save(output)
    click.echo(report("test exchanges", model.posteriors(written["test"]), phraser))
    click.echo(
        report(
            LEFT_OUT_SERIES,
            model.posteriors(timed_documents(calls.subset(LEFT_OUT_SERIES).meetings)),
            phraser,
        )
    )


if __name__ == "__main__":
    main()
