"""The word lists of wording: negations, conditions, contractions, and words that say nothing."""

import re

from relextract.syntax.parse import Parse

VAGUE_WORDS = frozenset(
    "thing things stuff kind sort type way bit lot idea point question issue fact moment people guy guys "
    "good great nice fine cool alright yeah yep yes okay guess mean suppose think thinking thought feel "
    "decide decided decision agree agreed talk talking talked discuss discussed make making made put "
    "putting basically pretty".split()
)
"""Not on ROUGE's stop list, yet as likely in a meeting on any subject."""

NEGATIONS = frozenset("not n't n’t never no neither nor without instead rather against".split())
CONDITIONS = frozenset("if unless whether when whenever once until till after before while".split())
STRICT_NEGATIONS = frozenset("not never no neither nor cannot".split())
PROVISOS = frozenset(
    {
        ("if",),
        ("unless",),
        ("until",),
        ("provided",),
        ("providing",),
        ("assuming",),
        ("except",),
        ("pending",),
    }
    | {
        ("subject", "to"),
        ("as", "long", "as"),
        ("so", "long", "as"),
        ("on", "condition"),
        ("failing", "that"),
    }
    | {("in", "the", "worst", "case"), ("worst", "case"), ("contingent",), ("only", "when")}
)
"""What opens a clause without which a decision would promise too much."""
WANTING_MORE = frozenset("a an the of to for in on at with by from and or but that because if so no".split())
WRITTEN_OUT = {
    "'ll": "will",
    "'ve": "have",
    "'re": "are",
    "'m": "am",
    "n't": "not",
    "wo": "will",
    "ca": "can",
}
_HEDGES = frozenset(
    "actually alright anyway anyways basically certainly definitely essentially honestly maybe obviously "
    "ok okay perhaps possibly probably really yeah yep yes yup".split()
)
_OPENERS = frozenset("and but so or then well now also right plus because anyway oh like".split())
_ASIDE = re.compile(
    r"(?<!\S)(?:"
    r"(?<!do )(?<!if )you know(?= ,| \.|$)|i mean|i (?:guess|suppose|reckon)(?: that)?"
    r"|(?:i|we) (?:do |also |just |still |really |personally )?(?:think|believe)(?! about| of)"
    r"(?: that(?= we| the| it| you| i ))?"
    r"|i (?:would|'d) say|i was thinking(?! about| of)|i do n't know(?= ,| \.|$)|let 's (?:say|see)(?= ,)"
    r"|(?:like|as) (?:i|you|we|he|she) (?:said|say|mentioned)"
    r"|why do n't we|why not(?= \w)|(?:shall|should) we(?: just)?(?= \w)"
    r"|(?:or|and) (?:something|anything|whatever|stuff|things|everything)"
    r"(?: like (?:that|this)|(?= ,| \.| \?|$))"
    r"|and (?:that|this) (?:kind|sort|type) of (?:thing|stuff)|and so (?:on|forth)|et cetera"
    r"|of course|in fact|all right|pretty much|more or less|for (?:example|instance)|at this point"
    r"|(?<!what )(?<!which )(?<!this )(?<!that )(?<!the )(?<!same )(?<!any )(?<!one )(?<!different )"
    r"(?:some )?(?:kind|sort) of(?: things?(?= ,| \.|$))?"
    r")(?!\S)"
)


def padding(parse: Parse) -> set[int]:
    """The indices of the tokens that can go without any change of meaning."""
    words = [token.text.lower().replace("’", "'") for token in parse.tokens]
    text = " ".join(words)
    found: set[int] = set()
    for match in _ASIDE.finditer(text):
        first = text.count(" ", 0, match.start())
        found.update(range(first, first + match[0].count(" ") + 1))
    for index, (word, token) in enumerate(zip(words, parse.tokens, strict=True)):
        answers = word == "no" and words[index + 1 : index + 2] in ([], [","], ["."], ["no"], ["i"], ["we"])
        softens = word in ("like", "well", "so", "right") and token.pos == "INTJ"
        softens &= not (word == "like" and words[index - 1 : index] in (["i"], ["we"], ["would"], ["'d"]))
        hedges = word in _HEDGES and token.dependency not in ("acomp", "attr", "obj")
        opens = word in _OPENERS and all(i in found or not words[i].isalnum() for i in range(index))
        opens &= word != "right" or words[index + 1 : index + 2] in ([], [","], ["."], ["so"])
        if hedges or answers or softens or (opens and token.dependency not in ("amod", "compound")):
            found.add(index)
    return found
