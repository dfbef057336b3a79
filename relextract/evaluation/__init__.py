"""ROUGE, and the comparison of summarization systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
_MODULES = {
    "METRICS": "rouge",
    "Comparison": "comparison",
    "Rouge": "rouge",
    "RougeReport": "rouge_files",
    "Score": "rouge",
    "Scores": "scores",
    "content_stems": "stems",
    "evaluate": "comparing",
    "score_clusters": "clustering",
    "score_files": "rouge_files",
    "score_summaries": "matching",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
