"""The paper's two loss functionals, one value a tuple."""

import torch
from torch import Tensor


def softmax_triplet_loss(positive_energy: Tensor, negative_energy: Tensor) -> Tensor:
    """Eq. 6. The normalised energies sum to one, so its two squared errors are equal."""
    return torch.sigmoid(positive_energy - negative_energy) ** 2


def triplet_losses(embeddings: Tensor, triplets: Tensor) -> Tensor:
    """Euclidean energies of `embeddings` [utterance, dimension] for rows of anchor, positive, negative."""
    anchor, positive, negative = embeddings[triplets].unbind(dim=1)
    return softmax_triplet_loss((anchor - positive).norm(dim=1), (anchor - negative).norm(dim=1))


def siamese_losses(embeddings: Tensor, pairs: Tensor) -> Tensor:
    """Eqs. 4 and 5, for rows of two utterances and a label: 0 for genuine, 1 for impostor."""
    first, second = embeddings[pairs[:, :2]].unbind(dim=1)
    energy = 1 - torch.exp(-(first - second).abs().sum(dim=1))
    return (energy - pairs[:, 2]) ** 2
