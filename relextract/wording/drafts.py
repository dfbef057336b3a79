"""The sentences that a decision could be given, each with the features that rank it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from relextract.corpora.speech import clean_speech
from relextract.relations.posterior import Posterior
from relextract.syntax.parse import Parse, Token
from relextract.syntax.parsing import parse_texts
from relextract.wording.clauses import Clause, clauses

Features = dict[str, float]

_CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})
_EMPTY_LEMMAS = frozenset(
    "be have do go get let think say mean know thing stuff lot way kind sort sound".split()
)
_POINTING = frozenset({"it", "that", "this", "them", "those", "these", "there", "they", "one"})
_SUBJECTS = frozenset({"we", "i", "it", "that", "they", "there", "you", "so"})
_CHATTY = frozenset(
    {"i", "me", "my", "you", "your", "like", "yeah", "okay", "maybe", "think", "guess", "something"}
)
# Verbs that any meeting uses to run itself, whatever its subject.
_PROCEDURAL_VERBS = frozenset(
    "ask tell say see talk discuss let try think hear sound agree decide carry second know".split()
)
_PROCEDURE = frozenset(
    "agree agreement objection consensus motion favour favor abstain decide decision unanimous".split()
)
_EARLIER_UTTERANCES = 5
_PROPOSING = frozenset({"asking", "proposing", "question"})
_CUE_WORDS = 5
_LEAST_SHARE = 0.35


@dataclass(frozen=True)
class Draft:
    """A sentence from a clause of the document's utterance number `utterance`."""

    text: str
    utterance: int
    clause: Clause
    features: Features


def drafts(posterior: Posterior) -> list[Draft]:
    """Every draft for one decision document, given the relation model's posterior on it."""
    analysed = posterior.analysed
    meeting = analysed.document.meeting
    said = Counter(lemma for parse in analysed.parses for lemma in _content(parse.tokens))
    found = []
    for index, (utterance, parse) in enumerate(
        zip(analysed.document.utterances, analysed.parses, strict=True)
    ):
        position = meeting.positions[utterance.id]
        before = meeting.utterances[max(position - _EARLIER_UTTERANCES, 0) : position]
        earlier = parse_texts([clean_speech(u.text).text for u in before])
        topical = Counter(lemma for other in earlier for lemma in _content(other.tokens))
        for clause in _worth_drafting(parse):
            features = _form(clause) | _coverage(clause, said, topical) | _relations(clause, index, posterior)
            features["last utterance"] = index == len(analysed.parses) - 1
            found.append(Draft(clause.sentence(), index, clause, features))
    return found


def _worth_drafting(parse: Parse) -> Iterator[Clause]:
    """A clause without a cue must be a fair part of the utterance, and not the lead-in to a proposal."""
    found = [clause for clause in clauses(parse) if _content(clause.tokens)]
    proposals = [c.start for c in found if _PROPOSING & set(c.cue.frames) and len(_content(c.tokens)) > 1]
    for clause in found:
        share = len(_content(clause.tokens)) / len(_content(parse.tokens))
        leads_in = clause.start + _CUE_WORDS < max(proposals, default=0)
        if set(clause.cue.frames) - {"marker"} or (share >= _LEAST_SHARE and not leads_in):
            yield clause


def _content(tokens: Iterable[Token]) -> set[str]:
    return {token.lemma.lower() for token in tokens if token.pos in _CONTENT_POS} - _EMPTY_LEMMAS - _PROCEDURE


def _named(names: Iterable[str]) -> Features:
    return dict.fromkeys(names, 1.0)


def _form(clause: Clause) -> Features:
    """How the clause was cut, and whether it reads as a sentence of its own."""
    tokens, cue = clause.tokens, clause.cue
    words = [token.text.lower() for token in tokens]
    kind = (
        "action"
        if cue.leads_to_action
        else "clause"
        if any(t.tag.startswith(("VB", "MD")) for t in tokens)
        else "fragment"
    )
    verb = next((token.lemma.lower() for token in tokens if token.pos == "VERB"), None)
    pointing = [t for t in tokens if t.text.lower() in _POINTING and t.pos in ("PRON", "ADV", "NOUN", "NUM")]
    features = _named(
        [
            f"kind={kind}",
            f"opening={clause.opening}",
            f"opening={clause.opening},{kind}",
            f"closing={clause.closing}",
            f"first={tokens[0].tag[:3]},{kind}",
            f"last={tokens[-1].pos}",
            f"length={min(len(tokens) // 3, 9)}",
            f"content={min(len(_content(tokens)), 8)}",
            *(f"frame={frame}" for frame in cue.frames),
        ]
    )
    return features | {
        "log length": math.log(len(tokens)),
        "setting": bool(clause.setting),
        "negated": bool(cue.negations),
        "personal": "i" in (t.text.lower() for t in clause.parse.tokens[max(cue.end - 3, 0) : cue.end]),
        "procedural verb": verb in _PROCEDURAL_VERBS,
        "procedure": any(token.lemma.lower() in _PROCEDURE for token in tokens),
        "spliced": any(a == "," and b in _SUBJECTS for a, b in pairwise(words)),
        "cue inside": "we" in words[1:] or "let" in words[1:],
        "pointing": min(len(pointing), 2),
        "opens pointing": words[0] in _POINTING,
        "opens with we": words[0] in ("we", "let", "i", "you"),
        "opens with a condition": words[0] in ("if", "unless", "because", "when", "which", "since"),
        "chatty": min(sum(word in _CHATTY for word in words), 3),
        "commas": min(sum(word in (",", "…") for word in words), 4),
        "alternatives": "or" in words,
        "modal": any(token.tag == "MD" for token in tokens),
        "past": any(token.tag == "VBD" for token in tokens),
        "question": clause.parse.text.endswith("?"),
    }


def _coverage(clause: Clause, said: Counter[str], topical: Counter[str]) -> Features:
    """How much of what the decision's utterances say is in the clause."""
    kept = [*clause.tokens, *(clause.parse.tokens[index] for index in clause.setting)]
    content, whole = _content(kept), _content(clause.parse.tokens)
    exact = {t.text for t in kept if t.pos in ("NUM", "PROPN")}
    lost = {t.text for t in clause.parse.tokens if t.pos in ("NUM", "PROPN")} - exact
    return {
        "share of utterance": len(content) / max(len(whole), 1),
        "share of document": sum(said[lemma] for lemma in content) / max(said.total(), 1),
        "repeated": math.log1p(sum(said[lemma] > 1 for lemma in content)),
        "topical": math.log1p(sum(lemma in topical for lemma in content)),
        "nouns": math.log1p(sum(token.pos in ("NOUN", "PROPN") for token in kept)),
        "numbers and names": math.log1p(len(exact)),
        "numbers and names lost": math.log1p(len(lost)),
    }


def _relations(clause: Clause, utterance: int, posterior: Posterior) -> Features:
    """The share of the expected relation instances that lie in the clause, and on its first word."""
    expected = posterior.probabilities.sum(axis=0)  # [P]
    inside = pairs_within(clause, utterance, posterior)
    total = max(float(expected.sum()), 1e-9)
    return {
        "relations": float(expected[inside].sum()) / total,
        "relations of first word": sum(
            float(expected[p]) for p in inside if posterior.pairs[p][0].start == clause.start
        )
        / total,
    }


def pairs_within(clause: Clause, utterance: int, posterior: Posterior) -> list[int]:
    """The indices of the posterior's pairs whose indicator and argument are both in the clause."""
    return [
        index
        for index, pair in enumerate(posterior.pairs)
        if all(p.utterance == utterance and clause.start <= p.start and p.end <= clause.end for p in pair)
    ]
