"""ROUGE, and the comparison of summarization systems."""

from relextract.evaluation.matching import score_summaries
from relextract.evaluation.rouge import METRICS, Rouge, Score
from relextract.evaluation.scores import Scores
from relextract.evaluation.stems import content_stems

__all__ = ["METRICS", "Rouge", "Score", "Scores", "content_stems", "score_summaries"]
