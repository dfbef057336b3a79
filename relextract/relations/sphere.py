"""The von Mises-Fisher distribution of unit vectors: density exp(η . x) / Z(|η|) against the uniform."""

import numpy as np
from scipy.special import gammaln, ive

from relextract.constraints.layout import Floats

_SMALL = 1e-2
"""Below this concentration the Bessel function nears underflow, and the first term of its series is exact."""


def log_normaliser(concentration: Floats | float, dimensions: int) -> Floats:
    """log Z(κ) = log E exp(κ x[0]), for x uniform on the sphere."""
    order, safe = dimensions / 2 - 1, np.maximum(concentration, _SMALL)
    exact = np.log(ive(order, safe)) + safe + gammaln(order + 1) - order * np.log(safe / 2)
    return np.where(concentration < safe, np.square(concentration) / (2 * dimensions), exact)


def mean_length(concentration: Floats, dimensions: int) -> Floats:
    """|E x|, which is the derivative of log Z(κ)."""
    safe = np.maximum(concentration, _SMALL)
    exact = ive(dimensions / 2, safe) / ive(dimensions / 2 - 1, safe)
    return np.where(concentration < safe, concentration / dimensions, exact)


def mean(natural: Floats) -> Floats:
    """E x [..., H], given η [..., H]."""
    length = mean_length(np.linalg.norm(natural, axis=-1, keepdims=True), natural.shape[-1])
    return length * unit(natural)


def divergence(natural: Floats) -> float:
    """The summed KL from the uniform distribution, given η [..., H]."""
    normalisers = log_normaliser(np.linalg.norm(natural, axis=-1), natural.shape[-1])
    return float(np.vdot(natural, mean(natural)) - normalisers.sum())


def unit(vectors: Floats) -> Floats:
    """The vectors [..., H] at length one. A zero vector stays zero."""
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return result
