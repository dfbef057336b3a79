"""Experiments and their tables. The released names of the metrics are exported here too."""

from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.evaluation.ablation import ablate
    from relextract.evaluation.ablation_results import Ablation
    from relextract.evaluation.comparison import Comparison
    from relextract.evaluation.end_to_end import end_to_end_results
    from relextract.evaluation.summaries import evaluate
    from relextract.metrics.clustering import score_clusters
    from relextract.metrics.matching import score_summaries
    from relextract.metrics.rouge import METRICS, Rouge, Score
    from relextract.metrics.rouge_comparison import RougeComparison, compare_files
    from relextract.metrics.rouge_files import RougeReport, score_files
    from relextract.metrics.scores import Scores
    from relextract.text.stems import content_stems

__all__ = [
    "METRICS",
    "Ablation",
    "Comparison",
    "Rouge",
    "RougeComparison",
    "RougeReport",
    "Score",
    "Scores",
    "ablate",
    "compare_files",
    "content_stems",
    "end_to_end_results",
    "evaluate",
    "score_clusters",
    "score_files",
    "score_summaries",
]

# Lazy, so that `rouge` does not pay for importing the systems.
__getattr__ = lazy_exports(
    __name__,
    {
        "evaluation.ablation": ["ablate"],
        "evaluation.ablation_results": ["Ablation"],
        "evaluation.comparison": ["Comparison"],
        "evaluation.end_to_end": ["end_to_end_results"],
        "evaluation.summaries": ["evaluate"],
        "metrics.clustering": ["score_clusters"],
        "metrics.matching": ["score_summaries"],
        "metrics.rouge": ["METRICS", "Rouge", "Score"],
        "metrics.rouge_comparison": ["RougeComparison", "compare_files"],
        "metrics.rouge_files": ["RougeReport", "score_files"],
        "metrics.scores": ["Scores"],
        "text.stems": ["content_stems"],
    },
)
