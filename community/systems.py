"""The rows of Shang et al.'s table 2 with the figures that they report, and the two rows added here."""

from typing import NamedTuple

MEASURES = ("p_at_v", "precision", "recall", "f1", "omega_v", "omega_fixed")


class Method(NamedTuple):
    """`family` says how it clusters and `model` what it reads. `paper` follows `MEASURES`, from the right."""

    name: str
    family: str
    model: str = ""
    context: tuple[int, int] = (0, 0)
    row: str = ""
    paper: tuple[float, ...] = ()
    repeated: bool = False
    """Whether it is run with several seeds."""


_NONE, _SHORT, _LONG = (0, 0), (3, 0), (11, 11)
# fmt: off
TABLE_2 = (
    Method("triplet-0-0", "triplet", "paper", _NONE, "a1", (54.59, 46.05, 62.45, 43.18, 49.09, 48.81)),
    Method("triplet-3-0", "triplet", "paper", _SHORT, "a2", (55.17, 46.17, 62.80, 43.25, 49.78, 49.70)),
    Method("triplet", "triplet", "paper", _LONG, "a3", (58.58, 46.73, 63.82, 43.83, 49.90, 49.28), True),
    Method("triplet-ca-s", "triplet", "ca-s", _LONG, "b", (59.52, 46.98, 64.01, 44.06, 50.11, 49.73)),
    Method("triplet-s-s", "triplet", "s-s", _LONG, "c", (58.96, 46.81, 63.65, 43.87, 49.59, 49.88)),
    Method("triplet-ld", "triplet", "ld", _SHORT, "d", (52.04, 44.82, 60.41, 41.82, 48.70, 48.14)),
    Method("triplet-han", "triplet", "han", _LONG, "e", (58.72, 45.76, 62.60, 42.89, 49.32, 48.88)),
    Method("siamese-0-0", "siamese", "paper", _NONE, "f1", (53.01, 45.10, 60.97, 42.12, 50.56, 49.65)),
    Method("siamese-3-0", "siamese", "paper", _SHORT, "f2", (53.78, 45.54, 61.33, 42.48, 51.01, 50.00)),
    Method("siamese", "siamese", "paper", _LONG, "f3", (56.64, 46.47, 62.54, 43.40, 52.44, 51.88), True),
    Method("siamese-ca-s", "siamese", "ca-s", _LONG, "g", (56.46, 46.08, 61.92, 43.02, 51.60, 50.98)),
    Method("siamese-s-s", "siamese", "s-s", _LONG, "h", (55.68, 45.64, 61.17, 42.53, 52.26, 51.11)),
    Method("siamese-ld", "siamese", "ld", _SHORT, "i", (52.13, 44.83, 60.85, 41.86, 51.18, 50.70)),
    Method("siamese-han", "siamese", "han", _LONG, "j", (58.54, 45.72, 61.55, 42.74, 50.51, 49.82)),
    Method("tfidf-0-0", "vectors", "tfidf", _NONE, "k1", (29.28, 26.67, 34.69, 24.19, 13.12, 13.66)),
    Method("tfidf-3-0", "vectors", "tfidf", _SHORT, "k2", (34.77, 30.27, 40.83, 27.79, 10.22, 10.17)),
    Method("tfidf", "vectors", "tfidf", _LONG, "k3", (58.94, 43.94, 61.36, 41.45, 38.09, 39.47)),
    Method("w2v-0-0", "vectors", "w2v", _NONE, "l1", (29.02, 27.46, 37.39, 25.11, 13.89, 13.50)),
    Method("w2v-3-0", "vectors", "w2v", _SHORT, "l2", (34.11, 29.92, 39.55, 27.32, 10.61, 10.77)),
    Method("w2v", "vectors", "w2v", _LONG, "l3", (58.30, 44.08, 61.59, 41.59, 37.75, 38.28)),
    Method("lcseg", "lcseg", row="m", paper=(38.98, 41.57)),
    Method("mlp-tfidf-0-0", "mlp", "tfidf", _NONE, "n1", (25.04, 25.14)),
    Method("mlp-tfidf-3-0", "mlp", "tfidf", _SHORT, "n2", (27.33, 26.95)),
    Method("mlp-tfidf", "mlp", "tfidf", _LONG, "n3", (45.26, 44.91)),
    Method("mlp-w2v-0-0", "mlp", "w2v", _NONE, "o1", (25.32, 25.25)),
    Method("mlp-w2v-3-0", "mlp", "w2v", _SHORT, "o2", (29.14, 29.02)),
    Method("mlp-w2v", "mlp", "w2v", _LONG, "o3", (43.31, 43.08)),
    Method("position", "position"),
    Method("shipped", "shipped"),
)
# fmt: on
SYSTEMS = {system.name: system for system in TABLE_2}


class Task(NamedTuple):
    """Which summary section gives the communities (None for all), the fixed k, and the fixed |Q|."""

    section: str | None
    k: int
    communities: int


TASKS = {"all": Task(None, 10, 11), "abstract": Task("abstract", 15, 8)}
ABSTRACT_ONLY = (
    SYSTEMS["triplet"]._replace(paper=(72.09, 55.07, 74.37, 54.00, 55.67, 54.30), row="", repeated=False),
    SYSTEMS["position"],
    SYSTEMS["shipped"],
)
"""The paper's simplified task (section 7)."""
