"""Posterior regularization for the categorical sites of a Pyro guide."""

from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports

if TYPE_CHECKING:
    from relextract.constraints.constraint import Constraint
    from relextract.constraints.families import FAMILIES, Thresholds, paper_constraints
    from relextract.constraints.projection import Projection, project
    from relextract.constraints.regularizer import Regularizer, SiteOutcomes
    from relextract.constraints.reports import ConstraintReport, format_reports, report
    from relextract.constraints.system import System

__all__ = [
    "FAMILIES",
    "Constraint",
    "ConstraintReport",
    "Projection",
    "Regularizer",
    "SiteOutcomes",
    "System",
    "Thresholds",
    "format_reports",
    "paper_constraints",
    "project",
    "report",
]

# Only the regularizer needs Pyro, which takes seconds to import.
__getattr__ = lazy_exports(
    __name__,
    {
        "constraints.constraint": ["Constraint"],
        "constraints.families": ["FAMILIES", "Thresholds", "paper_constraints"],
        "constraints.projection": ["Projection", "project"],
        "constraints.regularizer": ["Regularizer", "SiteOutcomes"],
        "constraints.reports": ["ConstraintReport", "format_reports", "report"],
        "constraints.system": ["System"],
    },
)
