"""A minibatch of documents as tensors."""

import numpy as np
import torch
from scipy import sparse

from relextract.relations.observations import Observations


class Batch:
    """The observations of B documents, whose outcomes are padded to the longest, C."""

    def __init__(self, observations: Observations) -> None:
        self.observations, layout = observations, observations.layout
        self.values, self.selects = _sparse(observations.values), _sparse(observations.selects)
        mentions = len(observations.mention_document)
        of_document = (np.ones(mentions), (observations.mention_document, np.arange(mentions)))
        self.counts = _sparse(sparse.csr_array(of_document, (layout.items, mentions)) @ observations.values)
        """[B, V]: how often each document shows each value."""
        slots = np.arange(layout.sizes.max())
        self.exists = torch.from_numpy(slots < layout.sizes[:, None])
        """[B, C]"""
        self._outcome = torch.from_numpy(np.minimum(layout.starts[:, None] + slots, layout.outcomes - 1))

    def pad(self, scores: torch.Tensor) -> torch.Tensor:
        """[..., 1, N] to [..., B, C]. What stands outside `exists` means nothing."""
        return scores[..., 0, self._outcome]


def times(matrix: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
    """A sparse matrix [I, J] times vectors [..., J]: [..., I]."""
    product: torch.Tensor = torch.sparse.mm(matrix, vectors.flatten(0, -2).T)
    return product.T.reshape(*vectors.shape[:-1], len(matrix))


def _sparse(matrix: sparse.csr_array) -> torch.Tensor:
    entries = matrix.tocoo()
    indices = torch.from_numpy(np.stack([entries.row, entries.col]).astype(np.int64))
    values = torch.from_numpy(entries.data)
    return torch.sparse_coo_tensor(indices, values, entries.shape, check_invariants=False).coalesce()
