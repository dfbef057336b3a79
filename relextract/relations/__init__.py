"""Unsupervised relation extraction under posterior constraints (Wang and Cardie 2012)."""

from typing import TYPE_CHECKING

from relextract.relations.candidates import Candidate, Candidates
from relextract.relations.model import SHIPPED, RelationModel
from relextract.relations.posterior import Instance, Posterior, RelationType, relation_types
from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram
    from relextract.relations.semantic_program import SemanticProgram

__all__ = [
    "SHIPPED",
    "Candidate",
    "Candidates",
    "Instance",
    "Posterior",
    "RelationModel",
    "RelationProgram",
    "RelationType",
    "SemanticProgram",
    "relation_types",
]

# Applying a fitted model must not pay for importing Pyro.
__getattr__ = lazy_exports(
    __name__, {"relations.program": ["RelationProgram"], "relations.semantic_program": ["SemanticProgram"]}
)
