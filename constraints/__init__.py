"""Posterior regularization for the categorical sites of a Pyro guide."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

_MODULES = {
    "constraint": ("Constraint",),
    "families": ("FAMILIES", "Thresholds", "paper_constraints"),
    "projection": ("Projection", "project"),
    "regularizer": ("Regularizer", "SiteOutcomes"),
    "reports": ("ConstraintReport", "format_reports", "report"),
    "system": ("System",),
}


def __getattr__(name: str) -> Any:
    # Only the regularizer needs Pyro, which takes seconds to import.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
