"""Porter's stemmer as ROUGE-1.5.5 runs it.

NLTK's, which rouge-score uses, stops after one suffix in step 4. ROUGE's takes up to three, so
"environmental" and "environment" meet in one and not in the other.
"""

from collections.abc import Mapping

_STEP_2 = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble",
    "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate",
    "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al",
    "iviti": "ive", "biliti": "ble", "logi": "log",
}  # fmt: skip
_STEP_3 = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
_STEP_4_ROUNDS = (
    dict.fromkeys(
        ("al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ou", "ism", "ate", "iti", "ous",
         "ive", "ize"), "",
    ),
    {"ment": ""},
)  # fmt: skip


def porter_stem(word: str) -> str:
    """The stem of a lower-case word of more than three letters."""
    word = _without_inflection(word)
    word = _replace_longest(word, _STEP_2, least_measure=1)
    word = _replace_longest(word, _STEP_3, least_measure=1)
    for suffixes in _STEP_4_ROUNDS:
        word = _replace_longest(word, suffixes, least_measure=2)
    if word.endswith(("ent", "sion", "tion")) and _measure(word[:-3]) > 1:
        word = word[:-3]
    if word.endswith("e") and _measure(word[:-1]) > 0 and not _is_short_syllable(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]

    base = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if word.endswith("eed"):
        word = word[:-1] if _measure(word[:-3]) > 0 else word
    elif base != word and "v" in _shape(base):
        if base.endswith(("at", "bl", "iz")) or _is_short_syllable(base):
            word = base + "e"
        elif base.endswith(2 * base[-1]) and base[-1] not in "aeiouylsz":
            word = base[:-1]
        else:
            word = base
    return word[:-1] + "i" if word.endswith("y") and "v" in _shape(word[:-1]) else word


def _replace_longest(word: str, suffixes: Mapping[str, str], least_measure: int) -> str:
    suffix = max((s for s in suffixes if word.endswith(s)), key=len, default=None)
    if suffix is None or _measure(word[: -len(suffix)]) < least_measure:
        return word
    return word[: -len(suffix)] + suffixes[suffix]


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for each consonant. A "y" is a vowel after a consonant."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short_syllable(word: str) -> bool:
    shape = _shape(word)
    return shape.endswith("cvc") and shape.count("v") == 1 and word[-1] not in "wxy"
