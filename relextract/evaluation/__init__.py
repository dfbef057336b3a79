"""ROUGE, and the comparison of summarization systems."""

from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.evaluation.clustering import score_clusters
    from relextract.evaluation.comparing import evaluate
    from relextract.evaluation.comparison import Comparison
    from relextract.evaluation.matching import score_summaries
    from relextract.evaluation.rouge import METRICS, Rouge, Score
    from relextract.evaluation.rouge_files import RougeReport, score_files
    from relextract.evaluation.scores import Scores
    from relextract.evaluation.stems import content_stems

__all__ = [
    "METRICS",
    "Comparison",
    "Rouge",
    "RougeReport",
    "Score",
    "Scores",
    "content_stems",
    "evaluate",
    "score_clusters",
    "score_files",
    "score_summaries",
]

# Exports are lazy because `evaluate` imports the baselines, which import this package's measures.
__getattr__ = lazy_exports(
    __name__,
    clustering=["score_clusters"],
    comparing=["evaluate"],
    comparison=["Comparison"],
    matching=["score_summaries"],
    rouge=["METRICS", "Rouge", "Score"],
    rouge_files=["RougeReport", "score_files"],
    scores=["Scores"],
    stems=["content_stems"],
)
