"""Latent Dirichlet allocation over bags of strings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Bags = Sequence[Sequence[str]]


def topic_mixtures(training: Bags, queries: Bags, topics: int, seed: int) -> NDArray[np.float64]:
    """Fit LDA to `training` and return p(topic | query), [query, topic]. Uniform where nothing is known."""
    if not queries or not any(training):
        return np.full((len(queries), topics), 1 / topics)

    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=list)
    model = LatentDirichletAllocation(topics, random_state=seed % 2**32).fit(counter.fit_transform(training))
    return np.asarray(model.transform(counter.transform(queries)))
