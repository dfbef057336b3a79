"""The clauses that can be cut from an utterance, and how each reads as a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from relextract.syntax.parse import Parse, Token
from relextract.wording import boundaries
from relextract.wording.boundaries import CONDITIONS, PAUSES, STOPS
from relextract.wording.frames import Cue, plain_words, read_cues

_STATES = frozenset(
    "be have need want think know like see guess mean say agree get feel hope seem do".split()
)
_NO_ACTIONS = frozenset("can will should like love prefer want favor favour hope think".split())
_HESITATIONS = frozenset("… ... basically actually essentially honestly".split())
_NEVER_BEFORE_A_COMMA = frozenset("the an of our their your and or".split())
_VAGUE = frozenset({("kind", "of"), ("sort", "of")})
_ASIDES = frozenset({("i", "mean"), ("you", "know"), ("i", "think"), ("i", "guess")})


@dataclass(frozen=True)
class Clause:
    """Tokens `start` to `end` of a parse, after `cue`, perhaps with a `setting` ("if it rains") before them.

    `opening` and `closing` name the kinds of boundary at which it was cut.
    """

    parse: Parse
    cue: Cue
    end: int
    setting: range
    opening: str
    closing: str

    @property
    def start(self) -> int:
        return self.cue.end

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.parse.tokens[self.start : self.end]

    def sentence(self) -> str:
        """The clause as a sentence. An action is put as an imperative, negated if its cue was."""
        tokens, written = self.parse.tokens, dict[int, str]()
        if self.cue.leads_to_action and tokens[self.start].text.lower().endswith("ing"):
            for index in range(self.start, self.end):
                joined = tokens[index].dependency == "conj" and tokens[index].head in written
                if tokens[index].tag == "VBG" and (index == self.start or joined):
                    written[index] = tokens[index].lemma
        elif "proposing" in self.cue.frames and not self.cue.leads_to_action:
            # A motion's subjunctive: "that the fee be raised".
            for index in range(self.start + 1, self.end):
                if tokens[index].text == "be" and tokens[index - 1].pos in ("NOUN", "PROPN", "NUM"):
                    written[index] = "will be"
        words = plain_words([token.text for token in tokens])
        if self.cue.leads_to_action and not CONDITIONS.intersection(words[self.start : self.end]):
            spliced = (
                i
                for i in range(self.start, self.end - 2)
                if words[i] == ","
                and boundaries.opens_clause(tokens, words, i + 1)
                and words[i + 1 : i + 4] != ["let", "us", "say"]
            )
            written |= dict.fromkeys(spliced, ";")
        text = "do not " * self.cue.negations + _spell(self.parse, range(self.start, self.end), written)
        if self.setting:
            text = f"{_spell(self.parse, self.setting, {})}, {text}"
        return as_sentence(text)


def as_sentence(text: str) -> str:
    """With a capital and a full stop. A name with capitals or digits of its own ("iOS", "v2") is kept."""
    text = text.strip(" ,;:…-–—")
    first = text.partition(" ")[0].rstrip(",.")
    if first.islower() and first.replace("'", "").replace("’", "").replace("-", "").isalpha():
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def clauses(parse: Parse) -> list[Clause]:
    """Every clause that may be read out of the utterance without changing what it says."""
    words = plain_words([token.text for token in parse.tokens])
    found: dict[tuple[int, int], Clause] = {}
    previous = 0
    for start, opening in boundaries.starts(parse.tokens, words):
        before = [word for word in words[previous:start] if word not in PAUSES]
        setting = boundaries.setting(words, previous, start)
        if before and start > read_cues(words, previous)[0].end:
            previous = start
        if opening != "sentence" and not setting and boundaries.is_denied(before, opening):
            continue
        for cue in reversed(read_cues(words, start)):
            if _is_usable(parse.tokens, words, cue):
                for end, closing in boundaries.ends(parse.tokens, words, cue.end):
                    found.setdefault((cue.end, end), Clause(parse, cue, end, setting, opening, closing))
    return list(found.values())


def _is_usable(tokens: Sequence[Token], words: Sequence[str], cue: Cue) -> bool:
    if cue.end >= len(tokens) or not words[cue.end][0].isalnum():
        return False
    if not cue.leads_to_action:
        is_question = next((word for word in words[cue.end :] if word in STOPS), None) == "?"
        inverted = tokens[cue.end].pos == "AUX" or tokens[cue.end].tag.startswith("W")
        # "To be safe" gives a purpose, or is what is left of "I plan, I guess, to ...".
        dependent = tokens[cue.end].tag == "TO" or words[cue.end] == "because"
        return not (cue.negations or dependent or (is_question and inverted))
    first = tokens[cue.end]
    if cue.negations > 1 or first.lemma.lower() == "be" or words[cue.end] in _NO_ACTIONS:
        return False
    if cue.frames[-1] == "we":
        is_state = first.lemma.lower() in _STATES and "proposing" not in cue.frames
        is_going_to = words[cue.end : cue.end + 2] == ["going", "to"]
        is_present = first.tag in ("VB", "VBP", "VBG") or (
            words[cue.end] == first.lemma and first.pos == "VERB"
        )
        return is_present and not (is_state or is_going_to)
    # After a modal comes a verb, whatever the tagger made of it.
    if words[cue.end].endswith("ing") and first.tag != "VB":
        return first.tag == "VBG"
    return first.pos in ("VERB", "AUX", "NOUN", "ADJ", "ADV") and first.tag not in ("VBD", "VBZ", "NNS")


def _spell(parse: Parse, indices: range, written: dict[int, str]) -> str:
    """The tokens with their own spacing, without hedges and hesitations."""
    tokens, text, end = parse.tokens, "", None
    skipped = _hedges(tokens, indices)
    for index in indices:
        if index not in skipped:
            token = tokens[index]
            attached = end == token.start or (
                not token.text[0].isalnum() and token.start == tokens[index - 1].end
            )
            text += ("" if attached or not text else " ") + written.get(index, token.text)
            end = token.end
    return text


def _hedges(tokens: Sequence[Token], indices: range) -> set[int]:
    """The tokens that only hesitate, with the commas that set them off."""
    skipped: set[int] = set()
    words = {index: tokens[index].text.lower() for index in indices}
    for index, word in words.items():
        before, after = words.get(index - 1), words.get(index + 1)
        softens_verb = word == "just" and after and tokens[index + 1].pos == "VERB" and before != "not"
        # "a kind of glue" is meant.
        is_vague = (word, after) in _VAGUE and before and tokens[index - 1].pos not in ("DET", "ADJ", "PRON")
        is_aside = (word, after) in _ASIDES and before == "," and words.get(index + 2) == ","
        length = 1 if word in _HESITATIONS or softens_verb else 2 if is_vague or is_aside else 0
        skipped.update(range(index, index + length))
        if length and before == "," and words.get(index + length) == ",":
            skipped.update((index - 1, index + length))
        # Speech recognisers write a comma wherever the speaker pauses.
        if word == "," and after and before in _NEVER_BEFORE_A_COMMA:
            skipped.add(index)
    return skipped
