"""The tf-idf and w2v utterance vectors (appendix B.2)."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from relextract.community.gold import LinkedMeeting
from relextract.community.paper.inputs import Featurizer
from relextract.community.paper.networks import EMBEDDING_DIMENSIONS
from relextract.community.paper.words import WORD_DIMENSIONS, Vectors, principal_axes, tokenize
from relextract.corpora.meeting import Meeting
from relextract.resources.errors import check_choice


class UtteranceVectors:
    """21 numbers for the text beside 21 discourse features, reduced to 32 on the training meetings' axes."""

    def __init__(self, text: str, featurizer: Featurizer, training: Sequence[LinkedMeeting]) -> None:
        check_choice("text vectors", text, ("tfidf", "w2v"))
        self._text, self._featurizer = text, featurizer
        self._known: dict[Meeting, Vectors] = {}
        rows = np.concatenate([self._features(linked.meeting) for linked in training])
        self._mean, self._axes = principal_axes(rows, EMBEDDING_DIMENSIONS)

    def embed(self, linked: LinkedMeeting, context: tuple[int, int]) -> Vectors:
        """[linked utterance, 32]: each utterance's vector averaged with those of its context."""
        vectors = (self._features(linked.meeting) - self._mean) @ self._axes
        pre, post = context
        return np.stack([vectors[max(t - pre, 0) : t + post + 1].mean(axis=0) for t in linked.positions])

    def _features(self, meeting: Meeting) -> Vectors:
        if meeting not in self._known:
            tokens = [tokenize(utterance.text) for utterance in meeting.utterances]
            if self._text == "tfidf":
                text = _reduced_tfidf(tokens)
            else:
                text = np.stack([self._featurizer.words.lookup(words).mean(axis=0) for words in tokens])
            self._known[meeting] = np.hstack([text, self._featurizer.discourse(meeting)])
        return self._known[meeting]


def _reduced_tfidf(tokens: list[list[str]]) -> Vectors:
    """The vocabulary, the document frequencies and the PCA are all the one conversation's."""
    vectorizer = TfidfVectorizer(analyzer=lambda words: [word.lower() for word in words], dtype=np.float32)
    weights = vectorizer.fit_transform(tokens).toarray()
    left, scales, _ = randomized_svd(
        weights - weights.mean(axis=0), WORD_DIMENSIONS, n_iter=4, random_state=0
    )
    reduced: Vectors = np.pad(left * scales, ((0, 0), (0, WORD_DIMENSIONS - len(scales))))
    return reduced
