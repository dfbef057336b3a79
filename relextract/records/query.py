"""What a search matches. `report/templates/query.js` does the same on the page.

Texts and terms are both reduced to keys: words in lower case, between single spaces. A match is then a
substring, which is fast in Python and in a browser.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from relextract.corpora.meeting import Utterance
from relextract.records.decisions import Decision

_TERM = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
_SCALES = ((3, ("thousand", "k")), (6, ("million", "m")), (9, ("billion", "bn")))
_STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u0300-\u036f]", ""),
        (r",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))", ""),
        (r"\.(?<=[0-9]\.)00(?![0-9])", ""),
        (r"[0-9]+(?:\.[0-9]+)?", r" \g<0> "),
        (r"[^\w\n .]|_|\.(?![0-9])", " "),
        (r"  +", " "),
    )
]


def search_keys(texts: Iterable[str]) -> str:
    """The key of each text, one a line."""
    keys = unicodedata.normalize("NFKD", "\n".join(" " + t.replace("\n", " ") + " " for t in texts)).lower()
    for pattern, replacement in _STEPS:
        keys = pattern.sub(replacement, keys)
    return keys


def search_key(text: str) -> str:
    """`Inés: $68,000!` becomes ` ines 68000 `."""
    return search_keys([text])


def line_text(utterance: Utterance) -> str:
    return f"{utterance.speaker or ''} {utterance.text}"


def item_key(item: Decision) -> str:
    """An item is found by its own words and by those of its evidence."""
    return search_keys([item.text, item.owner or "", item.due or "", *map(line_text, item.evidence)])


@dataclass(frozen=True)
class Query:
    """Terms that must all be there, each in any of its forms."""

    terms: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, words: str, spellings: Sequence[tuple[str, str]] = (), *, whole: bool = False) -> "Query":
        """A word matches the start of a word, unless `whole`. Numbers and "quoted phrases" match whole."""
        pairs = [(search_key(heard), search_key(right)) for heard, right in spellings]
        terms = []
        for phrase, word in _TERM.findall(words):
            if (key := search_key(phrase or word)).strip():
                term = key if whole or phrase or key[-2] in "0123456789" else key.rstrip()
                terms.append(tuple(dict.fromkeys([term, *_amounts(key), *_spelt(term, key, pairs)])))
        return cls(tuple(terms))

    def matches(self, key: str) -> bool:
        return all(any(form in key for form in forms) for forms in self.terms)


def _amounts(key: str) -> list[str]:
    """68000 may have been written `68 thousand` or `68k`, and 1500000 `1.5 million`."""
    number, _, scale = key.strip().partition(" ")
    whole, _, fraction = number.partition(".")
    places = next((zeros for zeros, names in _SCALES if scale in names), 0)
    if not re.fullmatch("[0-9]+", whole) or len(fraction) > places or (scale and not places):
        return []
    digits = whole + fraction.ljust(places, "0")
    return [search_key(digits)] + [
        search_key(f"{digits[:-zeros]}.{digits[-zeros:].rstrip('0')} {name}")
        for zeros, names in _SCALES
        if zeros < len(digits) <= zeros + 3
        for name in names
    ]


def _spelt(term: str, key: str, pairs: Sequence[tuple[str, str]]) -> list[str]:
    """The term spelt rightly, and in each way that the transcripts misspell it."""
    rights = [key.replace(heard, right) for heard, right in pairs if heard in key]
    forms = list(rights)
    for heard, right in pairs:
        if term in right:
            forms.append(heard)
        forms += [whole.replace(right, heard) for whole in (key, *rights) if right in whole]
    return forms
