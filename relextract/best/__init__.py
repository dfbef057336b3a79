"""Our own two systems. `best-unsupervised` is `RelationModel(preset="best")`, and `best` is below."""

from relextract.best.supervised import PhraseSelector

__all__ = ["PhraseSelector"]
