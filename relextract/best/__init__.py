"""The released import path of the phrase selector."""

from relextract.baselines.selector.model import PhraseSelector

__all__ = ["PhraseSelector"]
