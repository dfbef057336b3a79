"""What every parser back end gives: tokens, tags, dependencies and constituents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

DEPENDENCIES = frozenset(
    "acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj csubjpass "
    "dative dep det expl intj mark meta neg nmod npadvmod nsubj nummod obj oprd parataxis pcomp pobj poss "
    "preconj predet prep prt punct quantmod relcl root xcomp".split()
)
"""The labels of every back end: spaCy's English ones, with "obj" for dobj and "nsubj" also for nsubjpass."""

_NEGATED_WITH_ITS_HEAD = frozenset({"xcomp", "obj", "attr", "aux", "auxpass", "cop", "pobj", "pcomp", "prep"})
_NEGATIONS = frozenset({"not", "n't", "n’t", "nt", "never", "no", "neither", "without"})


@dataclass(frozen=True, slots=True)
class Token:
    """A token of the cleaned text.

    `tag` is a Penn Treebank tag and `pos` a universal one. `head` is the index of the governing
    token, or the token's own index at a root, whose `dependency` is "root". `start` and `end`
    are character offsets into the cleaned text. Every back end gives spaCy's scheme of dependencies,
    in which a preposition governs its object and a copula its predicate: see `DEPENDENCIES`.
    """

    text: str
    lemma: str
    tag: str
    pos: str
    dependency: str
    head: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Constituent:
    """Tokens `start` to `end` (exclusive), labelled NP, PP, or S for a clause introduced by "to".

    `head` is its headword (the preposition of a PP, the verb of an S). `sibling` is the verb, or
    the head of the noun phrase, that has the same parent in the constituency tree, if any.
    """

    label: str
    start: int
    end: int
    head: int
    sibling: int | None


@dataclass(frozen=True)
class Parse:
    """One utterance's cleaned `text`, analysed."""

    text: str
    tokens: tuple[Token, ...]
    constituents: tuple[Constituent, ...]

    def span_text(self, start: int, end: int) -> str:
        """The cleaned text of tokens `start` to `end` (exclusive)."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def children(self, head: int) -> list[int]:
        """The indices of the tokens that `head` governs."""
        return [index for index, token in enumerate(self.tokens) if token.head == head and index != head]

    def negation(self, index: int) -> int | None:
        """The token that negates this one: directly, through a verb ("don't want to"), or "without"."""
        for _ in self.tokens:
            token = self.tokens[index]
            for child in self.children(index):
                if self.tokens[child].text.lower() in _NEGATIONS and self.tokens[child].pos != "INTJ":
                    return child
            if token.text.lower() == "without":
                return index
            if token.dependency not in _NEGATED_WITH_ITS_HEAD:
                return None
            index = token.head
        return None


class Parser(Protocol):
    """A parser back end."""

    @property
    def name(self) -> str:
        """Names the back end and its model. Cached parses are kept under it."""

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """One parse for each cleaned text."""
