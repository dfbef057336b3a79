"""What NLTK knows of a word: its Porter stem, and Table 1's semantic features from WordNet."""

import threading
from functools import cache
from typing import Any

from relextract.resources.wordnet import load_wordnet

WORDNET_FEATURES = ("synset", "hypernym_path")
_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_reading_wordnet = threading.Lock()
"""NLTK's reader seeks in files that it keeps open, also when it follows a synset's hypernyms."""


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer

    return PorterStemmer()


@cache
def stem(word: str) -> str:
    return str(_stemmer().stem(word))


@cache
def wordnet_features(lemma: str, pos: str) -> dict[str, str]:
    """The word's first synset with this part of speech, and that synset's first path of hypernyms."""
    with _reading_wordnet:
        synsets = load_wordnet().synsets(lemma, _WORDNET_POS[pos]) if pos in _WORDNET_POS else []
        if not synsets:
            return dict.fromkeys(WORDNET_FEATURES, "none")
        # NLTK holds hypernyms in a set, so "first" is by name to be the same in every process.
        path = min([synset.name() for synset in path[:-1]] for path in synsets[0].hypernym_paths())
    return {"synset": synsets[0].name(), "hypernym_path": ">".join(path) or synsets[0].name()}
