"""Abstractive community detection (Shang et al. 2020): which utterances support one summary sentence."""

from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.community.detecting import detect_communities
    from relextract.community.encoder import CommunityEncoder
    from relextract.community.fitting import train_encoder
    from relextract.community.fuzzy import fuzzy_c_means
    from relextract.community.gold import linked_meetings
    from relextract.community.metrics import omega_index, ranking_scores
    from relextract.community.paper.encoder import PaperEncoder
    from relextract.community.table import evaluate_communities

__all__ = [
    "CommunityEncoder",
    "PaperEncoder",
    "detect_communities",
    "evaluate_communities",
    "fuzzy_c_means",
    "linked_meetings",
    "omega_index",
    "ranking_scores",
    "train_encoder",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "community.detecting": ["detect_communities"],
        "community.encoder": ["CommunityEncoder"],
        "community.fitting": ["train_encoder"],
        "community.fuzzy": ["fuzzy_c_means"],
        "community.gold": ["linked_meetings"],
        "community.metrics": ["omega_index", "ranking_scores"],
        "community.table": ["evaluate_communities"],
        "community.paper.encoder": ["PaperEncoder"],
    },
)
