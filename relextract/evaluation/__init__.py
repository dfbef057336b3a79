"""ROUGE, and the comparison of summarization systems."""

from relextract.evaluation.matching import score_summaries
from relextract.evaluation.rouge import METRICS, Rouge, Score
from relextract.evaluation.rouge_files import RougeReport, score_files
from relextract.evaluation.scores import Scores
from relextract.evaluation.stems import content_stems

__all__ = [
    "METRICS",
    "Rouge",
    "RougeReport",
    "Score",
    "Scores",
    "content_stems",
    "score_files",
    "score_summaries",
]
