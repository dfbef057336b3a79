"""The default back end: spaCy's dependencies, with constituents read off their subtrees."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from relextract.resources.spacy_model import MODEL, load_spacy
from relextract.syntax.parse import Constituent, Parse, Token

if TYPE_CHECKING:
    import spacy.tokens

_SHARED_LABELS = {"ROOT": "root", "dobj": "obj", "nsubjpass": "nsubj"}
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_INSIDE_A_PHRASE = frozenset(
    {"compound", "nmod", "nummod", "poss", "det", "predet", "amod", "quantmod", "expl"}
)


class SpacyParser:
    """Parses with `en_core_web_md`, which is fetched on first use."""

    name = f"spacy:{MODEL}"

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return [from_spacy(doc) for doc in load_spacy().pipe(texts, batch_size=64)]


def from_spacy(doc: "spacy.tokens.Doc") -> Parse:
    """Convert a tagged and parsed spaCy document."""
    tokens = tuple(
        Token(
            t.text,
            t.lemma_,
            t.tag_,
            t.pos_,
            _SHARED_LABELS.get(t.dep_, t.dep_),
            t.head.i,
            t.idx,
            t.idx + len(t),
        )
        for t in doc
    )
    return Parse(doc.text, tokens, tuple(dict.fromkeys(c for token in doc for c in _headed_by(token))))


def _headed_by(token: "spacy.tokens.Token") -> Iterator[Constituent]:
    start, end = token.left_edge.i, token.right_edge.i + 1
    while start < token.i and token.doc[start].pos_ in ("PUNCT", "INTJ", "CCONJ"):
        start += 1
    while end > token.i + 1 and token.doc[end - 1].pos_ in ("PUNCT", "INTJ", "CCONJ"):
        end -= 1
    governor = token.head.i if token.head.i != token.i and token.head.tag_.startswith(("VB", "NN")) else None

    if token.pos_ in _NOMINAL and token.dep_ not in _INSIDE_A_PHRASE:
        yield Constituent("NP", start, end, token.i, None)
        if any(child.dep_ in ("prep", "relcl", "acl", "conj", "appos") for child in token.rights):
            # The treebank's inner phrase: (NP (NP an option) (PP for a station)).
            yield Constituent("NP", start, token.i + 1, token.i, None)
    elif token.pos_ == "ADP" and any(child.dep_ in ("pobj", "pcomp") for child in token.rights):
        yield Constituent("PP", token.i, end, token.i, governor)
    elif marker := next((child for child in token.lefts if child.tag_ == "TO"), None):
        yield Constituent("S", marker.i, end, token.i, governor)
