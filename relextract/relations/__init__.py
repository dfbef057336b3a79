"""Unsupervised relation extraction under posterior constraints (Wang and Cardie 2012)."""

from relextract.relations.candidates import Candidate, Candidates
from relextract.relations.model import RelationModel
from relextract.relations.posterior import Instance, Posterior, RelationType, relation_types

__all__ = [
    "Candidate",
    "Candidates",
    "Instance",
    "Posterior",
    "RelationModel",
    "RelationType",
    "relation_types",
]
