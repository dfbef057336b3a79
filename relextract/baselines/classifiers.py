"""The two supervised token scorers: an RBF support vector machine and a first-order CRF."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Word:
    """A token with its features. `stems` are what ROUGE counts in it: none for a stop word."""

    text: str
    stems: tuple[str, ...]
    features: dict[str, str]
    in_abstract: bool


Sequences = Sequence[Sequence[Word]]
Classifier = Callable[[Sequences, Sequences], list[float]]
"""Trains on the first utterances, which hold both classes, and scores the content words of the second."""


def svm(training: Sequences, held_out: Sequences) -> list[float]:
    """Signed distances from the margin. Stop words are never output, so they are not trained on."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import SVC

    known, unknown = content(training), content(held_out)
    encoder = DictVectorizer().fit([word.features for word in known])
    inputs = [encoder.transform([word.features for word in words]) for words in (known, unknown)]
    for matrix in inputs:
        # libsvm takes only 32-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    # A random_state is given only so that scikit-learn leaves NumPy's global generator alone.
    model = SVC(kernel="rbf", random_state=0).fit(inputs[0], [word.in_abstract for word in known])
    return [float(distance) for distance in model.decision_function(inputs[1])]


def crf(training: Sequences, held_out: Sequences) -> list[float]:
    """Marginal probabilities of being in the abstract, with each utterance as one chain."""
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 1.0, "max_iterations": 100}, verbose=False)
    for words in filter(None, training):
        trainer.append([word.features for word in words], [str(word.in_abstract) for word in words])
    scores: list[float] = []
    with TemporaryDirectory() as folder:
        path, tagger = str(Path(folder) / "tokens.crfsuite"), pycrfsuite.Tagger()
        trainer.train(path)
        with tagger.open(path):
            for words in filter(None, held_out):
                tagger.set([word.features for word in words])
                scores.extend(tagger.marginal("True", n) for n, word in enumerate(words) if word.stems)
    return scores


def content(utterances: Sequences) -> list[Word]:
    """The words that ROUGE counts, in order."""
    return [word for words in utterances for word in words if word.stems]
