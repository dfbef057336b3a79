"""Which words must be written with a word, for the result to be grammatical and to mean the same."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from relextract.syntax.parse import Parse
from relextract.text.stems import content_stems
from relextract.wording.lexicon import CONDITIONS, NEGATIONS, padding

_CLAUSES = frozenset({"ccomp", "advcl", "conj", "parataxis", "dep"})
_MODIFIERS = frozenset({"advmod", "conj", "appos", "relcl", "acl", "advcl"})
"""What may be cut. Adjectives and prepositional phrases are too often the decision itself."""
_DOUBTING = frozenset("doubt wonder deny ask hope wish check".split())
_NEGATION_REACH = 4
_LONGEST_CLOSED_GAP = 3
_SUBJECTS = ("nsubj", "expl", "csubj")
_COMPLEMENTS = frozenset({"obj", "attr", "acomp", "xcomp", "ccomp", "oprd", "prep"})


class Grammar:
    """One utterance's dependency tree, read as what each token needs. Tokens are indices into `parse`."""

    def __init__(self, parse: Parse) -> None:
        self.parse, self.tokens = parse, parse.tokens
        self.words = [token.text.lower().replace("’", "'") for token in parse.tokens]
        self.padding = padding(parse)
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for index, token in enumerate(self.tokens):
            if token.head != index:
                self.children[token.head].append(index)
        self.stems = [
            ()
            if index in self.padding or word[0] == "'" or word in ("n't", "ca", "wo")
            else tuple(content_stems(word))
            for index, word in enumerate(self.words)
        ]
        """What ROUGE would count of each token, once contractions are written out."""

    def complete(self, indices: Iterable[int]) -> frozenset[int]:
        """These tokens with all that they need, less padding."""
        found, waiting = set(), list(indices)
        while waiting:
            index = waiting.pop()
            if index not in found:
                found.add(index)
                waiting += self._needs[index]
        # Short cuts in the middle of a phrase save little, and are mostly the parser's mistakes.
        for before, after in pairwise(sorted(found)):
            if after - before - 1 <= _LONGEST_CLOSED_GAP:
                found.update(i for i in range(before, after) if not self.is_link(i))
        return frozenset(found - self.padding)

    def ancestors(self, index: int) -> list[int]:
        """The token's head, that one's head, and so on."""
        found = []
        while self.tokens[index].head != index:
            index = self.tokens[index].head
            found.append(index)
        return found

    def clause(self, index: int) -> int:
        """The head of the smallest clause or fragment around the token that could stand alone."""
        while not self.stands_alone[index]:
            index = self.tokens[index].head
        return index

    def is_link(self, index: int) -> bool:
        """Whether the token only ties two phrases together, and is written when both are."""
        token = self.tokens[index]
        if token.dependency == "mark":
            is_root = self.tokens[token.head].dependency == "root"
            return self.stands_alone[token.head] and not is_root and self.words[index] not in CONDITIONS
        return token.dependency in ("cc", "punct") and self.words[index] not in ("-", "/", "%", "nor")

    @cached_property
    def negated(self) -> list[bool]:
        """For each token, whether a negation within its clause governs it."""
        flags = []
        for index in range(len(self.tokens)):
            path = [index, *self.ancestors(index)]
            flags.append(any(map(self._negates, path[: path.index(self.clause(index)) + 1])))
        return flags

    @cached_property
    def stands_alone(self) -> list[bool]:
        """For each token, whether it heads a phrase that is still true without what governs it."""
        return [self._stands_alone(index) for index in range(len(self.tokens))]

    @cached_property
    def subtrees(self) -> list[list[int]]:
        """For each token, itself and everything under it."""
        found: list[list[int]] = [[] for _ in self.tokens]
        for index in range(len(self.tokens)):
            for head in (index, *self.ancestors(index)):
                found[head].append(index)
        return found

    def has_subject(self, index: int) -> bool:
        return any(self.tokens[child].dependency in _SUBJECTS for child in self.children[index])

    def is_conditional(self, index: int) -> bool:
        """Whether the token heads a clause that is supposed, not asserted."""
        return any(self.words[child] in CONDITIONS and child < index for child in self.children[index])

    def is_question(self, index: int) -> bool:
        """Whether a phrase that opens with this token is worded as a question."""
        token = self.tokens[index]
        later = (word for word in self.words[index:] if word in (".", "?", "!"))
        asks = token.tag in ("WP", "WRB", "WDT") or token.pos == "AUX"
        suggests = self.words[index : index + 2] in (["how", "about"], ["what", "about"], ["what", "if"])
        return suggests or (asks and next(later, "") == "?")

    def _negates(self, index: int) -> bool:
        return any(
            self.words[i] in NEGATIONS and i not in self.padding for i in (index, *self.children[index])
        )

    def _stands_alone(self, index: int) -> bool:
        token = self.tokens[index]
        head = token.head
        if head == index or (head in self.padding and self.tokens[head].head == head):
            return True
        if token.dependency not in _CLAUSES or not self.has_subject(index) or not token.tag.startswith("VB"):
            return False
        if self.is_conditional(index) or self.is_conditional(head):
            return False
        if token.dependency == "ccomp" and head < index and head not in self.padding:
            finite = token.tag in ("VBZ", "VBP", "VBD") or any(
                self.tokens[child].tag in ("MD", "VBZ", "VBP", "VBD")
                and self.tokens[child].dependency.startswith("aux")
                for child in self.children[index]
            )
            asks = any(self.tokens[i].tag.startswith("W") for i in self.subtrees[index][:1])
            doubted = self.tokens[head].lemma in _DOUBTING or any(
                map(self._negates, (head, self.tokens[head].head))
            )
            return finite and not asks and not doubted
        return True

    @cached_property
    def _needs(self) -> list[list[int]]:
        return [
            [child for child in self.children[index] if self._is_obligatory(child)]
            + ([] if self.stands_alone[index] else [token.head])
            + self._needs_nearby(index)
            for index, token in enumerate(self.tokens)
        ]

    def _needs_nearby(self, index: int) -> list[int]:
        """What the parser often attaches wrongly: the rest of a hyphenated word, a negation just ahead."""
        needs = [
            other
            for first, other in ((index - 1, index - 1), (index, index + 1))
            if 0 <= other < len(self.tokens)
            and "-" in self.words[first : first + 2]
            and self.tokens[first].end == self.tokens[first + 1].start
        ]
        for earlier in range(index - 1, max(index - _NEGATION_REACH, 0) - 1, -1):
            if self.tokens[earlier].pos in ("PUNCT", "CCONJ") and self.words[earlier] not in ("or", "-"):
                break
            if self.words[earlier] in NEGATIONS and earlier not in self.padding:
                needs.append(earlier)
        return needs

    def _is_obligatory(self, index: int) -> bool:
        """Whether the token's head cannot be written without it."""
        token = self.tokens[index]
        head = self.tokens[token.head]
        if self.is_link(index) or (",", "so") in pairwise(self.words[index : token.head]):
            return False
        if self.stands_alone[index]:
            return token.dependency == "ccomp" and token.head < index and token.head not in self.padding
        if token.dependency not in _MODIFIERS:
            return True
        if token.dependency == "conj" and token.tag.startswith("VB"):
            # The verbs of "pick up and use it" share their object.
            earlier = (child for child in self.children[token.head] if token.head < child < index)
            return head.tag.startswith("VB") and not any(
                self.tokens[i].dependency in _COMPLEMENTS for i in earlier
            )
        if token.dependency == "advcl":
            return False
        # "No room that leaks" does not mean "no room".
        restricts = self.negated[token.head]
        if token.dependency == "relcl":
            return restricts or head.pos == "PRON"
        below = [i for i in self.subtrees[index] if i not in self.padding]
        return (
            restricts
            or token.dependency == "conj"
            or not any(self.stems[i] for i in below)
            or any(self.tokens[i].pos in ("NUM", "PROPN") or self.words[i] in NEGATIONS for i in below)
            or (token.dependency == "advmod" and token.head < index)
        )
