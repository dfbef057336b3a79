"""Universal Dependencies, converted to the scheme that the rest of relextract reads (`parse.DEPENDENCIES`).

Renaming is not enough. Universal Dependencies hang a preposition under its object and a copula under its
predicate, and every conjunct under the first; in spaCy's scheme the preposition and the copula govern,
and conjuncts form a chain.
"""

from collections.abc import Sequence
from dataclasses import replace

from relextract.syntax.parse import DEPENDENCIES, Token

_RENAMED = {
    "acl:relcl": "relcl",
    "advcl:relcl": "advcl",
    "aux:pass": "auxpass",
    "cc:preconj": "preconj",
    "compound:prt": "prt",
    "csubj:pass": "csubjpass",
    "det:predet": "predet",
    "discourse": "intj",
    "fixed": "advmod",
    "flat": "compound",
    "iobj": "dative",
    "nmod:desc": "compound",
    "nmod:poss": "poss",
    "obl": "npadvmod",
    "vocative": "npadvmod",
    **{f"nmod:{kind}": "npadvmod" for kind in ("npmod", "tmod", "unmarked")},
}
_NEGATIONS = frozenset({"not", "n't", "n’t", "nt", "never"})
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM"})
_OF_THE_CLAUSE = frozenset(
    "nsubj csubj expl aux cop mark advcl discourse vocative parataxis dislocated reparandum cc punct".split()
)
"""What a predicate hands over to its copula, wherever it stands."""


def from_universal(tokens: Sequence[Token]) -> list[Token]:
    """The same tokens with new heads and labels. Each tree stays a tree."""
    tree = _Tree(tokens)
    for index in range(len(tokens)):
        tree.raise_copula(index)
    for index in range(len(tokens)):
        tree.raise_preposition(index)
    for index in range(len(tokens)):
        tree.chain_conjuncts(index)
        tree.end_name_with_its_head(index)
    return [
        replace(token, head=tree.heads[index], dependency=tree.final_label(index))
        for index, token in enumerate(tokens)
    ]


class _Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.heads = [token.head for token in tokens]
        self.labels = [token.dependency for token in tokens]

    def kind(self, index: int) -> str:
        """The label without its subtype."""
        return self.labels[index].partition(":")[0]

    def children(self, head: int, *kinds: str) -> list[int]:
        below = (index for index, other in enumerate(self.heads) if other == head != index)
        return [index for index in below if not kinds or self.kind(index) in kinds]

    def swap(self, head: int, child: int, label: str) -> None:
        """The child takes its head's place and label. The head hangs under it with `label`."""
        self.heads[child] = child if self.heads[head] == head else self.heads[head]
        self.heads[head] = child
        self.labels[child], self.labels[head] = self.labels[head], label

    def raise_copula(self, predicate: int) -> None:
        """From the left, so that in "the point is it is late" each copula takes its own clause."""
        copulas = self.children(predicate, "cop")
        for copula in copulas:
            later = [child for child in self.children(predicate) if child > copula]
            is_outer = copula != copulas[-1] or any(
                self.labels[child].endswith(":outer") for child in self.children(predicate) if child < copula
            )
            if is_outer:
                handed = [child for child in self.children(predicate) if child < copula]
                label = "ccomp" if any(self.kind(child) == "nsubj" for child in later) else "xcomp"
            else:
                handed = [c for c in self.children(predicate) if self._is_of_clause(c, predicate, copula)]
                is_phrase = any(self._is_preposition(child) for child in self.children(predicate, "case"))
                pos = self.tokens[predicate].pos
                kinds = {"ADJ": "acomp", "ADV": "advmod", "VERB": "xcomp"}
                label = "obl" if is_phrase else kinds.get(pos, "attr")
            for child in handed:
                self.heads[child] = copula
            self.swap(predicate, copula, label)

    def _is_of_clause(self, child: int, predicate: int, copula: int) -> bool:
        if self.kind(child) == "conj":
            return bool(self.children(child, "nsubj", "cop")) or self.tokens[child].pos in ("VERB", "AUX")
        if self.kind(child) in ("advmod", "obl"):
            is_beside = copula < child < predicate or predicate < child < copula
            modifies = self.tokens[predicate].pos in ("ADJ", "ADV") and (is_beside or child > predicate)
            return self._is_negation(child) or not modifies
        return self.kind(child) in _OF_THE_CLAUSE

    def raise_preposition(self, head: int) -> None:
        """Over a noun phrase, or over a gerund, whose preposition Universal Dependencies call a mark."""
        is_gerund = self.tokens[head].tag == "VBG" and not self.children(head, "nsubj", "aux")
        markers = self.children(head, "case", *(["mark"] if is_gerund else []))
        for preposition in filter(self._is_preposition, reversed(markers)):
            if self.kind(preposition) == "mark" and self.tokens[preposition].tag != "IN":
                continue
            for child in self.children(head):
                if child < preposition < head or self.kind(child) == "cc":
                    self.heads[child] = preposition
            self.swap(head, preposition, "pcomp" if is_gerund else "pobj")
            if self.labels[preposition] == "obl:agent":
                self.labels[preposition] = "agent"
            elif self.kind(preposition) not in ("root", "conj", "reparandum"):
                self.labels[preposition] = "prep"
            # In "from under the table" the next preposition governs this one.
            head = preposition
            for other in markers:
                if other < preposition:
                    self.heads[other] = preposition

    def chain_conjuncts(self, first: int) -> None:
        previous = first
        for conjunct in self.children(first, "conj"):
            for link in self.children(conjunct, "cc"):
                if link < conjunct and self.labels[link] == "cc":
                    self.heads[link] = previous
            self.heads[conjunct], previous = previous, conjunct

    def end_name_with_its_head(self, first: int) -> None:
        """The head of "Ana Ruiz" is its last word."""
        if (parts := self.children(first, "flat")) and self.tokens[parts[-1]].pos == "PROPN":
            for child in self.children(first):
                self.heads[child] = parts[-1]
            self.swap(first, parts[-1], "compound")

    def final_label(self, index: int) -> str:
        token, kind = self.tokens[index], self.kind(index)
        if kind == "advmod" and self._is_negation(index):
            return "neg"
        if kind == "mark" and token.tag == "TO":
            return "aux"
        if kind == "nsubj" and any(
            e < self.heads[index] < index for e in self.children(self.heads[index], "expl")
        ):
            return "attr"  # "There is no money."
        if kind == "xcomp" and token.pos in (*_NOMINAL, "ADJ"):
            has_object = self.children(self.heads[index], "obj")
            return "oprd" if has_object else "acomp" if token.pos == "ADJ" else "attr"
        if kind in ("obl", "nmod") and token.pos == "ADP":
            return "prep"  # Stranded, as in "what is it for".
        label = _RENAMED.get(self.labels[index], _RENAMED.get(kind, kind))
        return label if label in DEPENDENCIES else "dep"

    def _is_preposition(self, index: int) -> bool:
        return self.tokens[index].tag != "POS"

    def _is_negation(self, index: int) -> bool:
        return self.tokens[index].text.lower() in _NEGATIONS
