"""The candidate indicators and arguments of a parsed decision document (Wang and Cardie, section 4)."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

from relextract.corpora.speech import CleanText, clean_speech
from relextract.records.documents import DecisionDocument, Relation
from relextract.syntax.parse import Parse, Parser, Token
from relextract.syntax.parsing import parse_texts
from relextract.syntax.passages import LONGEST_WHOLE

SEGMENTS = 4
REACH = 15
"""In an utterance of hundreds of tokens, the most tokens between an indicator and its argument."""
_VERB_TAGS = ("VB", "MD")
_CLITIC_VERBS = {
    "'s": "is",
    "'ll": "will",
    "'re": "are",
    "'m": "am",
    "'ve": "have",
    "'d": "would",
    "wo": "will",
    "ca": "can",
}


@dataclass(frozen=True, slots=True, order=True)
class Phrase:
    """Tokens `start` to `end` (exclusive) of the document's utterance number `utterance`.

    For an argument, the other fields are its constituent's. A single word is its own `head`,
    and its `label` is the kind of phrase that it heads.
    """

    utterance: int
    start: int
    end: int
    head: int
    label: str
    sibling: int | None = None


@dataclass(frozen=True, eq=False)
class AnalysedDocument:
    """A decision document with the cleaned speech and the parse of each of its utterances."""

    document: DecisionDocument
    speech: tuple[CleanText, ...]
    parses: tuple[Parse, ...]

    @cached_property
    def words(self) -> tuple[Phrase, ...]:
        """Every token, punctuation included, as a phrase of its own."""
        return tuple(
            Phrase(utterance, index, index + 1, index, _phrase_label(token))
            for utterance, parse in enumerate(self.parses)
            for index, token in enumerate(parse.tokens)
        )

    @cached_property
    def indicators(self) -> tuple[Phrase, ...]:
        """The nouns and verbs."""
        return tuple(word for word in self.words if self.headword(word).tag.startswith(("NN", *_VERB_TAGS)))

    @cached_property
    def arguments(self) -> tuple[Phrase, ...]:
        """The noun phrases, prepositional phrases and clauses introduced by "to"; one for each span."""
        by_span = {
            (utterance, c.start, c.end): Phrase(utterance, c.start, c.end, c.head, c.label, c.sibling)
            for utterance, parse in enumerate(self.parses)
            for c in reversed(parse.constituents)
        }
        return tuple(by_span[span] for span in sorted(by_span))

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """The possible relation instances: indices of an indicator and an argument apart in one utterance."""
        return pairs_apart(self.indicators, self.arguments)

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(parse.tokens) for parse in self.parses)]

    def positions(self, phrase: Phrase) -> range:
        """The phrase's tokens, as indices into `words`."""
        offset = self._offsets[phrase.utterance]
        return range(offset + phrase.start, offset + phrase.end)

    def segment(self, phrase: Phrase) -> int:
        """Which quarter of the document's tokens the phrase ends in, from 0."""
        return SEGMENTS * self.positions(phrase)[-1] // len(self.words)

    def tokens(self, phrase: Phrase) -> tuple[Token, ...]:
        return self.parses[phrase.utterance].tokens[phrase.start : phrase.end]

    def headword(self, phrase: Phrase) -> Token:
        return self.parses[phrase.utterance].tokens[phrase.head]

    def text(self, phrase: Phrase) -> str:
        """The phrase's cleaned words."""
        return self.parses[phrase.utterance].span_text(phrase.start, phrase.end)

    def spoken_span(self, phrase: Phrase) -> tuple[int, int]:
        """The phrase's character offsets in its utterance as spoken."""
        tokens = self.tokens(phrase)
        return self.speech[phrase.utterance].spoken_span(tokens[0].start, tokens[-1].end)

    def is_pronoun(self, argument: Phrase) -> bool:
        """Whether the argument is a bare pronoun, which cannot be decision content."""
        return argument.end - argument.start == 1 and self.headword(argument).pos == "PRON"

    def pattern(self, indicator: Phrase, argument: Phrase) -> int | None:
        """Which of the three syntactic patterns of section 5.2 the pair matches (1, 2 or 3), if any."""
        if indicator.utterance != argument.utterance:
            return None
        is_verb, head = self.headword(indicator).tag.startswith(_VERB_TAGS), self.headword(argument)
        if argument.label == "NP":
            return (
                1 if is_verb and head.head == indicator.head and head.dependency in ("obj", "nsubj") else None
            )
        if argument.sibling != indicator.head:
            return None
        return 2 if is_verb else 3 if argument.label == "PP" else None

    def negation(self, indicator: Phrase, argument: Phrase) -> Phrase | None:
        """The word that negates the pair, if any."""
        for phrase in (indicator, argument):
            index = self.parses[phrase.utterance].negation(phrase.head)
            if index is not None:
                return self.words[self._offsets[phrase.utterance] + index]
        return None

    def relation(self, indicator: Phrase, argument: Phrase, type: int, probability: float) -> Relation:
        """The pair as a result, tied to the spoken words."""
        return Relation(
            indicator=self.render([indicator]),
            argument=self.text(argument),
            type=type,
            probability=probability,
            negated=self.negation(indicator, argument) is not None,
            utterance=self.document.utterances[indicator.utterance].id,
            indicator_span=self.spoken_span(indicator),
            argument_span=self.spoken_span(argument),
        )

    def render(self, phrases: Iterable[Phrase]) -> str:
        """The phrases in spoken order with each source token once, and semicolons between utterances."""
        chosen = sorted({(p.utterance, index) for p in phrases for index in range(p.start, p.end)})
        return "; ".join(
            _join_tokens(self.parses[utterance], [index for _, index in group])
            for utterance, group in groupby(chosen, key=lambda position: position[0])
        )

    def render_pairs(self, pairs: Iterable[tuple[Phrase, Phrase]]) -> str:
        """The summary made of these (indicator, argument) pairs, with their negations."""
        return self.render(phrase for pair in pairs for phrase in (*pair, self.negation(*pair)) if phrase)


def analyse(documents: Sequence[DecisionDocument], parser: str | Parser = "spacy") -> list[AnalysedDocument]:
    """Clean and parse the documents' utterances."""
    speech = [tuple(clean_speech(u.text) for u in document.utterances) for document in documents]
    parses = iter(parse_texts([clean.text for cleaned in speech for clean in cleaned], parser))
    return [
        AnalysedDocument(document, cleaned, tuple(next(parses) for _ in cleaned))
        for document, cleaned in zip(documents, speech, strict=True)
    ]


def _phrase_label(token: Token) -> str:
    if token.tag.startswith(_VERB_TAGS):
        return "VP"
    return {"NOUN": "NP", "PROPN": "NP", "PRON": "NP", "NUM": "NP", "ADP": "PP"}.get(token.pos, "other")


def _join_tokens(parse: Parse, indices: Sequence[int]) -> str:
    """Neighbours keep their spacing; a clitic parted from its host is written out."""
    chosen, text = set(indices), ""
    for index in indices:
        token = parse.tokens[index]
        word = token.text.lower().replace("’", "'")
        if index - 1 in chosen:
            text += parse.text[parse.tokens[index - 1].end : token.end]
        elif word in ("wo", "ca") and index + 1 in chosen:
            text += f" {token.text}"
        elif token.tag.startswith(_VERB_TAGS):
            text += f" {_CLITIC_VERBS.get(word, token.text)}"
        else:
            text += " not" if word == "n't" else f" {token.text}"
    return text.strip()


def pairs_apart(indicators: Sequence[Phrase], arguments: Sequence[Phrase]) -> tuple[tuple[int, int], ...]:
    """The indices of each indicator with each argument of its utterance that does not contain it.

    Where an utterance runs past `LONGEST_WHOLE` tokens, only those within `REACH`: pairs grow linearly.
    """
    by_utterance = defaultdict(list)
    for i, indicator in sorted(enumerate(indicators), key=lambda entry: entry[1].start):
        by_utterance[indicator.utterance].append((indicator.start, i))
    long = {phrase.utterance for phrase in (*indicators, *arguments) if phrase.end > LONGEST_WHOLE}
    pairs: list[tuple[int, int]] = []
    for a, argument in enumerate(arguments):
        starts = by_utterance[argument.utterance]
        reach = REACH if argument.utterance in long else LONGEST_WHOLE
        for first, end in (
            (argument.start - reach - 1, argument.start),
            (argument.end, argument.end + reach + 1),
        ):
            near = starts[bisect_left(starts, (first,)) : bisect_left(starts, (end,))]
            pairs += ((i, a) for _, i in near)
    return tuple(sorted(pairs))
