"""What the supervised scorer knows of a content word. No feature names a word of any domain."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from relextract.text.stems import content_stems
from relextract.wording.grammar import Grammar
from relextract.wording.lexicon import VAGUE_WORDS
from relextract.wording.reading import NEARBY, Reading, Term

Features = dict[str, float]

_PARTS_OF_SPEECH = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
_DEPENDENCIES = ("nsubj", "obj", "pobj", "compound", "amod", "conj", "attr", "acomp", "root", "xcomp")
_SUBJECT_PRONOUNS = {"we": {"we"}, "i": {"i"}, "you": {"you"}, "it": {"it", "that", "this"}}
_MODALS = {
    "will": {"will", "'ll", "going", "let"},
    "should": {"should", "need", "must", "want"},
    "could": {"could", "might", "can", "would"},
}
_CLOSE = 60


def describe(reading: Reading) -> list[Features]:
    """The features of each of `reading.terms`. A name starts with its family, up to the colon."""
    utterances = [_of_utterance(reading, number) for number in range(len(reading.grammars))]
    counts = Counter(term.stem for term in reading.terms)
    return [
        _family("document", utterances[term.utterance] | _in_document(reading, term, counts))
        | _family("meeting", _in_meeting(reading, term))
        | _family("syntax", _of_word(reading.grammars[term.utterance], term.index))
        | _family("syntax", _of_clause(reading.grammars[term.utterance], term.index))
        for term in reading.terms
    ]


def as_matrix(features: list[Features], names: Sequence[str]) -> NDArray[np.float32]:
    """[T, F], in the precision at which scikit-learn compares with its thresholds."""
    return np.array([[row[name] for name in names] for row in features], np.float32).reshape(-1, len(names))


def _family(family: str, features: Features) -> Features:
    return {f"{family}:{name}": value for name, value in features.items()}


def _of_utterance(reading: Reading, number: int) -> Features:
    grammar = reading.grammars[number]
    stems = {stem for stems in grammar.stems for stem in stems}
    return {
        "terms": len(reading.terms),
        "utterances": len(reading.grammars),
        "stems": len(stems),
        "shared_stems": sum(reading.support[stem] > 1 for stem in stems) / max(len(stems), 1),
        "position": (number + 0.5) / len(reading.grammars),
        "question": grammar.words[-1:] == ["?"],
    }


def _beside(grammar: Grammar, index: int) -> list[str]:
    return [
        stem
        for stems in (*grammar.stems[max(index - 1, 0) : index], *grammar.stems[index + 1 : index + 2])
        for stem in stems
    ]


def _in_document(reading: Reading, term: Term, counts: Counter[str]) -> Features:
    beside = _beside(reading.grammars[term.utterance], term.index)
    return {
        "count": counts[term.stem],
        "support": reading.support[term.stem],
        "support_share": reading.support[term.stem] / len(reading.grammars),
        "count_beside": max((counts[stem] for stem in beside), default=0),
    }


def _in_meeting(reading: Reading, term: Term) -> Features:
    mentions, place, stem = reading.mentions, reading.places[term.utterance], term.stem
    total, nearby = len(mentions.places(stem)), mentions.count(stem, place - NEARBY, place + NEARBY)
    subject = content_stems(reading.subject or "")[:1]
    beside = _beside(reading.grammars[term.utterance], term.index)
    return {
        "place": place / mentions.length,
        "total": total,
        "nearby": nearby,
        "close": mentions.count(stem, place - _CLOSE, place + _CLOSE),
        "before": mentions.count(stem, place - NEARBY, place - 1),
        "after": mentions.count(stem, place + 1, place + NEARBY),
        "later": mentions.count(stem, place + NEARBY + 1, mentions.length),
        "burst": nearby / (1 + total),
        "speakers": mentions.speakers(stem),
        "nearby_beside": max((mentions.count(s, place - NEARBY, place + NEARBY) for s in beside), default=0),
        "is_subject": stem in subject,
        "beside_subject": any(s in subject for s in beside),
    }


def _of_word(grammar: Grammar, index: int) -> Features:
    token = grammar.tokens[index]
    noun = token.head if token.dependency in ("amod", "compound") else index
    return {
        "vague": grammar.words[index] in VAGUE_WORDS,
        "vague_head": grammar.words[token.head] in VAGUE_WORDS,
        "letters": len(token.text),
        "capital": index > 0 and token.text[0].isupper(),
        "plural": token.tag == "NNS",
        "position": index / len(grammar.tokens),
        "depth": len(grammar.ancestors(index)),
        "content_follows": any(grammar.stems[index + 1 : index + 2]),
        "near_number": any(t.pos == "NUM" for t in grammar.tokens[max(index - 2, 0) : index + 3]),
        "indefinite": any(grammar.words[child] in ("a", "an") for child in grammar.children[noun]),
        **{f"pos_{pos}": token.pos == pos for pos in _PARTS_OF_SPEECH},
        **{f"dependency_{name}": token.dependency == name for name in _DEPENDENCIES},
    }


def _of_clause(grammar: Grammar, index: int) -> Features:
    clause, path = grammar.clause(index), [index, *grammar.ancestors(index)]
    words = {grammar.words[i] for i in grammar.subtrees[clause]}
    subjects = {grammar.words[i] for i in grammar.children[clause] if grammar.tokens[i].dependency == "nsubj"}
    return {
        "negated": grammar.negated[index],
        "conditional": any(map(grammar.is_conditional, path)),
        "relative": any(grammar.tokens[i].dependency in ("relcl", "acl") for i in path),
        "adverbial": any(grammar.tokens[i].dependency == "advcl" for i in path),
        "reason": not {"because", "since"}.isdisjoint(grammar.words[:index]),
        "fragment": not grammar.tokens[clause].tag.startswith("VB"),
        "past": grammar.tokens[clause].tag == "VBD",
        "copula": grammar.tokens[clause].lemma == "be",
        "clause_stems": sum(len(grammar.stems[i]) for i in grammar.subtrees[clause]),
        **{f"subject_{name}": bool(subjects & forms) for name, forms in _SUBJECT_PRONOUNS.items()},
        **{f"modal_{name}": bool(words & forms) for name, forms in _MODALS.items()},
    }
