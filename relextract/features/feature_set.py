"""The features of Wang and Cardie's Tables 1 and 3. Each gives a phrase one categorical value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from relextract.features.adjacency import PAIR_FEATURES, pair_features
from relextract.features.candidates import AnalysedDocument, Phrase
from relextract.features.lexical import WORDNET_FEATURES, stem, wordnet_features
from relextract.resources.errors import ResourceError, check_choice, notice
from relextract.resources.wordnet import load_wordnet
from relextract.syntax.parse import Parse, Token

BASIC_FEATURES = ("unigram", "part_of_speech", "constituent", "dependency")
MEETING_FEATURES = ("dialogue_act", "role", "topic")
ARGUMENT_FEATURES = ("content_words", "capitalised", "proper_noun")
DISCOURSE_FEATURES = ("clause_position", "cue_position")
"""Table 3, for decision content only."""
FEATURES = (
    *BASIC_FEATURES,
    *MEETING_FEATURES,
    *PAIR_FEATURES,
    *WORDNET_FEATURES,
    *ARGUMENT_FEATURES,
    *DISCOURSE_FEATURES,
)

_CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
_MOST_CONTENT_WORDS = 6
_CLAUSE_HEADS = frozenset({"root", "ccomp", "advcl", "conj", "parataxis", "relcl", "acl:relcl", "csubj"})

FeatureValues = dict[str, str]


@dataclass(frozen=True)
class FeatureSet:
    """The features in use, by name. A feature whose annotation is missing has no value in a description."""

    names: tuple[str, ...] = FEATURES

    def __post_init__(self) -> None:
        for name in self.names:
            check_choice("feature", name, FEATURES)

    def available_for(self, documents: Sequence[AnalysedDocument]) -> "FeatureSet":
        """These features without those whose annotation or resource is missing, with one notice."""
        utterances = [utterance for analysed in documents for utterance in analysed.document.utterances]
        missing = {
            name: name for name in MEETING_FEATURES if all(getattr(u, name) is None for u in utterances)
        }
        if not any(analysed.document.meeting.adjacency_pairs for analysed in documents):
            missing |= dict.fromkeys(PAIR_FEATURES, "adjacency pairs")
        if set(self.names) & set(WORDNET_FEATURES) and (cause := _wordnet_failure()):
            missing |= dict.fromkeys(WORDNET_FEATURES, f"WordNet ({cause})")
        if causes := dict.fromkeys(missing[name] for name in self.names if name in missing):
            notice(
                f"features left out for want of: {', '.join(causes).replace('dialogue_act', 'dialogue acts')}"
            )
        return FeatureSet(tuple(name for name in self.names if name not in missing))

    def for_cues(self) -> "FeatureSet":
        """Table 1 alone."""
        return FeatureSet(tuple(name for name in self.names if name not in DISCOURSE_FEATURES))

    @property
    def indicator_names(self) -> tuple[str, ...]:
        """The features that describe indicators. Arguments have all of `names`."""
        return tuple(name for name in self.names if name not in ARGUMENT_FEATURES)

    def describe(
        self, analysed: AnalysedDocument, phrases: Sequence[Phrase], cues: Sequence[Phrase] = ()
    ) -> list[FeatureValues]:
        """The values for indicators, arguments or words. `cues` are the indicators of decision cues."""
        shared = [self._of_utterance(analysed, index) for index in range(len(analysed.parses))]
        clauses = [_clause_numbers(parse) for parse in analysed.parses]
        first_cues = {cue.utterance: cue.head for cue in sorted(cues, key=lambda cue: -cue.head)}
        described = []
        for phrase in phrases:
            cue = first_cues.get(phrase.utterance)
            values = shared[phrase.utterance] | self._of_phrase(analysed, phrase)
            values["clause_position"] = ("first", "second", "other")[
                min(clauses[phrase.utterance][phrase.head], 2)
            ]
            values["cue_position"] = "none" if cue is None else "after" if phrase.head > cue else "before"
            described.append({name: values[name] for name in self.names if name in values})
        return described

    def _of_utterance(self, analysed: AnalysedDocument, index: int) -> FeatureValues:
        document = analysed.document
        utterance = document.utterances[index]
        values = {name: value for name in MEETING_FEATURES if (value := getattr(utterance, name)) is not None}
        return values | pair_features(document, utterance) if document.meeting.adjacency_pairs else values

    def _of_phrase(self, analysed: AnalysedDocument, phrase: Phrase) -> FeatureValues:
        tokens, word = analysed.tokens(phrase), _content_head(analysed.parses[phrase.utterance], phrase)
        # The capital that opens an utterance says nothing about its word.
        later = tokens[1:] if phrase.start == 0 else tokens
        values = {
            "part_of_speech": word.tag,
            "constituent": phrase.label,
            "dependency": analysed.headword(phrase).dependency,
            "content_words": str(
                min(sum(token.pos in _CONTENT_POS for token in tokens), _MOST_CONTENT_WORDS)
            ),
            "capitalised": str(any(token.text[0].isupper() and token.text != "I" for token in later)),
            "proper_noun": str(any(token.pos == "PROPN" for token in tokens)),
        }
        if "unigram" in self.names:
            values["unigram"] = stem(word.text)
        if any(name in self.names for name in WORDNET_FEATURES) and not _wordnet_failure():
            values |= wordnet_features(word.lemma.lower(), word.pos)
        return values


@cache
def _wordnet_failure() -> str | None:
    try:
        load_wordnet()
    except ResourceError as error:
        return str(error).removeprefix("WordNet is missing: ")
    return None


def _content_head(parse: Parse, phrase: Phrase) -> Token:
    """The headword, or for a prepositional phrase the headword of its object."""
    if phrase.label == "PP":
        objects = [
            c for c in parse.constituents if c.label == "NP" and phrase.head < c.start and c.end <= phrase.end
        ]
        if objects:
            return parse.tokens[min(objects, key=lambda c: (c.start, -c.end)).head]
    return parse.tokens[phrase.head]


def _clause_numbers(parse: Parse) -> list[int]:
    """For each token, the number of its clause in the utterance, counted by the clauses' heads."""
    heads = [
        index
        for index, token in enumerate(parse.tokens)
        if token.head == index or (token.dependency in _CLAUSE_HEADS and token.tag.startswith("VB"))
    ]
    numbers = []
    for index in range(len(parse.tokens)):
        while index not in heads:
            index = parse.tokens[index].head
        numbers.append(heads.index(index))
    return numbers
