"""The systems that the relation model is compared with, behind one interface."""

from relextract.baselines.experiment import Experiment, System
from relextract.baselines.registry import SYSTEMS, find_system

__all__ = ["SYSTEMS", "Experiment", "System", "find_system"]
