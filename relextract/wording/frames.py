"""Decision cues: the words before the content ("so I think maybe we should just"), and what they do to it.

Only frames that are known to pass their content on are removed. "I doubt we should" is no frame, so
nothing inside it is ever lifted out as a decision.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

HEDGES = (
    "just|maybe|perhaps|probably|basically|actually|really|definitely|simply|certainly|essentially|honestly"
)
_WE = r"(?:we|i|you)(?: all| both)?"
_NOT = r"(?: not| never)?"
_ADVERB = rf"(?:{HEDGES}|also|now|then|all|kind of|sort of|like ,|rather|better|therefore|hereby|,|…)"
_ADVERBS = rf"(?: {_ADVERB})*"
_MODAL = r"(?:will|shall|should|must|can|could|would|might)"


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_SEMI_MODAL = _any(
    rf"(?:are|am){_ADVERBS}{_NOT} going to",
    r"(?:have )?got to|have to|need to|ought to|had better|might as well",
    r"(?:do not )?(?:want|plan|intend) to",
    r"(?:would )?(?:like|prefer|love) to",
    r"(?:are|am|be) (?:happy|inclined|tempted|planning|proposing|good|okay|fine) to",
    rf"(?:have )?(?:decided|agreed?|resolved?|chosen){_NOT} to",
)
_TO_PROPOSE = _any(
    "suggest|propose|recommend|move|vote|say|make a motion|entertain a motion|agreed?|decided?|resolved?",
    "suggesting|proposing|thinking|saying|agreeing|favou?r|prefer",
)
_A_PROPOSAL = _any(
    "motion|proposal|plan|decision|idea|consensus|conclusion|suggestion|goal|recommendation|preference|vote",
    "answer|outcome|option|ruling|resolution|agreement|amendment|thing|instinct|feeling|view|sense|advice",
)
_PROPOSER = (
    rf"(?:{_WE}|let us|(?:can|could|shall|may) (?:we|i))"
    rf"(?: (?:would|will|have|are|am|was|do|like to|want to|going to|so|{_ADVERB}))*"
)
_PROPOSING = _any(
    rf"{_PROPOSER} {_TO_PROPOSE}(?= (?:that|we|not|\w+ing|,|:) )",
    # "I move to adjourn" is a motion, and "we move to Leeds" is not.
    rf"(?!(?:we|let us)(?: \w+)? move ){_PROPOSER} {_TO_PROPOSE}(?= to )",
    rf"{_PROPOSER} (?:suggest|propose)(?= (?:the|an?|from) )",
    r"(?:staff|the \w+) recommends?(?= (?:that|we|\w+ing) )",
    rf"(?:the|my|our|a|one|another)(?: \w+)? {_A_PROPOSAL}"
    r"(?: here| now| then| of the room| on the (?:floor|table)| before (?:you|us))?"
    r" (?:is|was|would be|will be)",
    rf"what {_PROPOSER} (?:{_TO_PROPOSE}|want|like)(?: to do)? (?:is|would be)",
    r"(?:i|we) (?:would like|want) us(?= to )",
    r"(?:it|that) is (?:agreed|decided|settled|resolved|moved)",
    r"(?:we|i) (?:are|am|would be) (?:all )?(?:agreed|in agreement|in favou?r of|leaning towards?)",
    r"(?:we have|there is) (?:rough )?(?:consensus|agreement)(?= (?:that|to|,) )",
    r"(?:motion|moved?|resolved|agreed)(?= (?:that|:) )",
    r"(?:motion|moved and seconded)(?= to )|move(?= to (?:approve|accept|adopt|table|amend) )",
    r"it (?:would be|is|might be|makes|would make) (?:better|best|good|sense|fine|easier|worth)"
    r"(?= (?:to|if|\w+ing) )",
    r"what we (?:will|can|could|should|are going to) do is",
    r"how about|what about|what if|(?:i am wondering|i was wondering|i wonder) (?:if|whether)",
)
_MARKER = _any(
    rf"so|okay|ok|well|yeah|yep|yes|and|but|or|then|anyway|alright|all right|{HEDGES}|also|please|therefore",
    r"instead(?! of)|i mean|you know|in that case|that said|to be clear|to recap|to sum up|for the record",
    r"(?:shall we|let us)(?: just)? say(?! (?:no|yes|that|so|nothing|sorry|thanks?|goodbye|hello)\b)",
    r"for the minutes|that(?= (?:we|the|there|if) )",
    _any(
        "right|now|good|great|fine|no|nope|nah|none|sure|cool|look|personally|like|finally|again|sorry|thanks",
        "agreed|done|perfect|change of plan|on second thoughts?|in the end|for example|carried|that carries",
        "(?:hearing |seeing )?no objections?|hearing none|(?:the )?motion (?:carries|passes|is carried)",
    )
    + "(?= [,.:…] )",
    r"[,.:;…!?\-–—]|\.\.\.|--",
)

# Tried in this order at each step. A frame named in LEADS_TO_ACTION is followed by the decided action.
_FRAMES = {
    "asking": r"why (?:do|can|would) not we|why not|(?:should|could|can|would) not we",
    "doubting": r"i do not (?:really )?(?:think|believe)(?: that)?(?= (?:we|i|you) )",
    "proposing": rf"{_PROPOSING}(?: (?:that|if)(?= (?!is |was |will |would )))?",
    "question": _any(
        rf"(?!shall we say )(?:{_MODAL}|may) (?:we|i)(?: please)?|(?:can|could|would) you(?: please)?",
        r"do we (?:want|need) to|are we (?:all )?(?:happy|okay|agreed) to",
    ),
    "let's": r"let us(?! (?:just )?say )",
    "modal": rf"{_WE}{_ADVERBS}(?: {_MODAL}{_ADVERBS}(?: {_SEMI_MODAL})?| {_SEMI_MODAL})",
    "marker": _MARKER,
    "opinion": _any(
        r"i (?:(?:do|would|just|really|personally|also|still) )*(?:think|guess|suppose|believe|reckon)",
        r"i (?:was|am) thinking(?! (?:about|of|that|we|\w+ing) )",
        r"i feel like|i would say|i am hearing|(?:it )?(?:kind of )?(?:seems|sounds|looks) like|it seems",
    ),
}
_COMPILED = {name: re.compile(rf"(?:{pattern}) ") for name, pattern in _FRAMES.items()}
LEADS_TO_ACTION = frozenset({"asking", "question", "let's", "modal", "to", "we"})
_BEFORE_THE_VERB = re.compile(rf"(?:{_ADVERB}|not|never|go ahead and|be(?= \w+ing )) ")
_BARE_SUBJECT = re.compile(rf"(?:we|i){_ADVERBS}(?: are| am| do(?= not ))? ")
_PRESENT_TENSE = re.compile(rf"(?:we{_ADVERBS}(?: are| do(?= not ))?|do(?= not (?!we |you |i ))) ")
_WRITTEN_OUT = {
    "n't": "not", "'ll": "will", "wo": "will", "ca": "can", "sha": "shall", "'re": "are", "'m": "am",
    "'ve": "have", "'d": "would", "'s": "is",
}  # fmt: skip


@dataclass
class Cue:
    """The frames that were passed, the index of the first word after them, and how often they negate."""

    end: int
    frames: list[str] = field(default_factory=list)
    negations: int = 0

    @property
    def leads_to_action(self) -> bool:
        return bool(self.frames) and self.frames[-1] in LEADS_TO_ACTION


def plain_words(texts: Sequence[str]) -> list[str]:
    """Tokens in lower case with clitics written out, one word for each."""
    words = [text.lower().replace("’", "'") for text in texts]
    return [
        "us" if word == "'s" and words[index - 1] == "let" else _WRITTEN_OUT.get(word, word)
        for index, word in enumerate(words)
    ]


def read_cues(words: Sequence[str], start: int) -> list[Cue]:
    """The ways to read the cue that begins at `start`: up to a whole clause, and up to its verb."""
    cue = Cue(start)
    while match := _next_frame(words, cue.end):
        name, length = match
        if name in LEADS_TO_ACTION:
            return [cue, _up_to_the_verb(words, cue, name, length)]
        cue = Cue(cue.end + length, [*cue.frames, name], cue.negations + (name == "doubting"))
    if "proposing" in cue.frames:
        if list(words[cue.end : cue.end + 2]) == ["not", "to"]:
            return [_up_to_the_verb(words, cue, "to", 2)]
        if cue.end < len(words) and (words[cue.end] in ("to", "not") or words[cue.end].endswith("ing")):
            return [cue, _up_to_the_verb(words, cue, "to", int(words[cue.end] == "to"))]
    subject = (_BARE_SUBJECT if "proposing" in cue.frames else _PRESENT_TENSE).match(_ahead(words, cue.end))
    return [cue, _up_to_the_verb(words, cue, "we", subject[0].count(" "))] if subject else [cue]


def _ahead(words: Sequence[str], start: int) -> str:
    return " ".join(words[start : start + 16]) + " "


def _next_frame(words: Sequence[str], start: int) -> tuple[str, int] | None:
    ahead = _ahead(words, start)
    return next(
        ((name, m[0].count(" ")) for name, frame in _COMPILED.items() if (m := frame.match(ahead))), None
    )


def _up_to_the_verb(words: Sequence[str], cue: Cue, name: str, length: int) -> Cue:
    end = cue.end + length
    while match := _BEFORE_THE_VERB.match(_ahead(words, end)):
        end += match[0].count(" ")
    # The "not" of "why don't we" proposes; it does not deny.
    negations = sum(word in ("not", "never") for word in words[cue.end : end]) - (name == "asking")
    return Cue(end, [*cue.frames, name], cue.negations + negations)
