"""Find what a meeting decided, with the words that were spoken as evidence."""

import pkgutil
from typing import TYPE_CHECKING

from relextract.resources.lazy import lazy_exports
from relextract.resources.version import __version__ as __version__

# From a checkout's root this folder shadows the installed package, which holds the mapped subpackages.
__path__ = pkgutil.extend_path(__path__, __name__)

if TYPE_CHECKING:
    from relextract.corpora import Corpus, Meeting, Utterance, load_corpus, read_transcript
    from relextract.evaluation import ablate, evaluate
    from relextract.fitting.run import fit
    from relextract.pipeline import Summarizer, summarize
    from relextract.records.decisions import Decision, MeetingDecisions
    from relextract.records.documents import DecisionDocument, Relation, Summary, true_documents
    from relextract.relations import RelationModel
    from relextract.resources import (
        InputError,
        OutputError,
        RelextractError,
        RelextractWarning,
        ResourceError,
    )

__all__ = [
    "Corpus",
    "Decision",
    "DecisionDocument",
    "InputError",
    "Meeting",
    "MeetingDecisions",
    "OutputError",
    "Relation",
    "RelationModel",
    "RelextractError",
    "RelextractWarning",
    "ResourceError",
    "Summarizer",
    "Summary",
    "Utterance",
    "ablate",
    "evaluate",
    "fit",
    "load_corpus",
    "read_transcript",
    "summarize",
    "true_documents",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "corpora": ["Corpus", "Meeting", "Utterance", "load_corpus", "read_transcript"],
        "evaluation": ["ablate", "evaluate"],
        "fitting": ["fit"],
        "pipeline": ["Decision", "MeetingDecisions", "Summarizer", "summarize"],
        "records.documents": ["DecisionDocument", "Relation", "Summary", "true_documents"],
        "relations": ["RelationModel"],
        "resources": ["InputError", "OutputError", "RelextractError", "RelextractWarning", "ResourceError"],
    },
)
