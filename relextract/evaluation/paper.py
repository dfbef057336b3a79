"""The figures that Wang and Cardie (2012) print for AMI's decisions, in percent."""

from typing import NamedTuple


class PaperRow(NamedTuple):
    rouge_1_precision: float
    rouge_1_recall: float
    rouge_1_f: float
    rouge_2_f: float
    rouge_su4_f: float


TABLE_4 = {
    "longest": PaperRow(34.06, 31.28, 32.61, 12.03, 13.58),
    "prototype": PaperRow(40.72, 28.21, 33.32, 12.18, 13.46),
    "gre-5": PaperRow(38.51, 30.66, 34.13, 11.44, 13.54),
    "gre": PaperRow(39.39, 31.01, 34.69, 11.28, 13.42),
    "gre-15": PaperRow(38.00, 29.83, 33.41, 11.40, 12.80),
    "gre-20": PaperRow(37.24, 30.13, 33.30, 10.89, 12.95),
    "crf": PaperRow(53.95, 26.57, 35.61, 11.52, 14.07),
    "svm": PaperRow(42.30, 41.49, 40.87, 12.91, 16.29),
    "relations-5": PaperRow(39.33, 35.12, 37.10, 12.05, 14.29),
    "relations": PaperRow(37.94, 37.03, 37.47, 12.20, 14.59),
    "relations-15": PaperRow(37.36, 37.43, 37.39, 11.47, 14.00),
    "relations-20": PaperRow(37.27, 37.64, 37.45, 11.40, 13.90),
    "upper-bound": PaperRow(100.00, 45.05, 62.12, 33.27, 34.89),
}
TABLE_5 = {
    "longest": PaperRow(17.06, 11.64, 13.84, 2.76, 3.34),
    "prototype": PaperRow(18.14, 10.11, 12.98, 2.84, 3.09),
    "gre-5": PaperRow(17.10, 9.76, 12.40, 3.03, 3.41),
    "gre": PaperRow(16.28, 10.03, 12.35, 3.00, 3.36),
    "gre-15": PaperRow(16.54, 10.90, 13.04, 2.84, 3.28),
    "gre-20": PaperRow(17.25, 8.99, 11.80, 2.90, 3.23),
    "crf": PaperRow(47.36, 15.34, 23.18, 6.12, 9.21),
    "svm": PaperRow(39.50, 18.49, 25.19, 6.15, 9.86),
    "relations-5": PaperRow(16.12, 18.93, 17.41, 3.31, 5.56),
    "relations": PaperRow(16.27, 18.93, 17.50, 3.32, 5.69),
    "relations-15": PaperRow(16.42, 19.14, 17.68, 3.47, 5.75),
    "relations-20": PaperRow(16.75, 18.25, 17.47, 3.33, 5.64),
}


def paper_row(system: str, corpus: str, focus: str, clusters: str) -> PaperRow | None:
    """The system's row of Table 4 (true clusters) or 5 (system clusters), if the paper ran this task."""
    if (corpus, focus) != ("ami", "decisions"):
        return None
    return (TABLE_4 if clusters == "true" else TABLE_5).get(system.removesuffix("-10"))
