"""Documents as the model sees them: sparse counts and indices, with no strings.

Dimension names in this package: K relation types; D documents; N outcomes of all documents, each
a candidate pair or a document's "no instance"; M mentions (indicator words and argument
constituents); F features; V values of all features; L locations (the segments, then "no instance");
H dimensions of an embedding. A document's variables are its K types' choices, draw after draw.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relextract.constraints.families import SEGMENTS
from relextract.constraints.layout import Floats, Integers, Layout
from relextract.resources.errors import InputError

NOWHERE = SEGMENTS
"""The location of "no instance"."""
LOCATIONS = SEGMENTS + 1


@dataclass(frozen=True)
class Observations:
    """What is observed of D documents.

    Indicators and arguments have features of their own, so one table of values serves both.
    """

    layout: Layout
    selects: sparse.csr_array
    """[N, M]: ones at an outcome's indicator and its argument."""
    values: sparse.csr_array
    """[M, V]: a one at each mention's value of each feature that it has."""
    mention_document: Integers
    """[M]"""
    features: Layout
    """The F features as items, and their V values as outcomes."""
    indicator_values: int
    """How many of the values, at the front, belong to the features of indicators."""
    location: Integers
    """[N]"""
    log_within: Floats
    """[N]: log p(utterance, indicator, argument | location)."""

    def subset(self, documents: Integers) -> "Observations":
        """The observations of the documents with these ascending indices."""
        if (np.diff(documents) <= 0).any():
            raise InputError("a minibatch must list its documents' indices in ascending order, each once")
        outcomes = np.flatnonzero(np.isin(self.layout.item, documents))
        mentions = np.flatnonzero(np.isin(self.mention_document, documents))
        return Observations(
            Layout(self.layout.sizes[documents]),
            self.selects[outcomes][:, mentions],
            self.values[mentions],
            np.searchsorted(documents, self.mention_document[mentions]),
            self.features,
            self.indicator_values,
            self.location[outcomes],
            self.log_within[outcomes],
        )


def uniform_within_locations(layout: Layout, location: Integers, utterance: Integers) -> Floats:
    """Appendix A, 2(b): an utterance uniformly from the segment, then a pair uniformly from the utterance.

    An utterance that crosses a segment boundary counts in each segment, with the pairs it has there.
    """
    segment = layout.item * LOCATIONS + location
    stride = utterance.max() + 2
    keys, piece, pairs = np.unique(segment * stride + utterance + 1, return_inverse=True, return_counts=True)
    log_within: Floats = -np.log(np.bincount(keys // stride)[segment] * pairs[piece])
    return log_within
