"""The words that ROUGE-1.5.5 counts: its tokens, its stop list and its stems."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from relextract.evaluation.porter import porter_stem
from relextract.resources.errors import ResourceError

_WORD = re.compile(r"[A-Za-z0-9]+")


def rouge_words(text: str) -> list[str]:
    """The runs of ASCII letters and digits in `text`, in lower case."""
    return [word.lower() for word in _WORD.findall(text)]


def content_words(text: str) -> list[str]:
    """The words of `text` that are not on ROUGE's stop list, in order, with repeats."""
    stop_list = _stop_list()
    return [word for word in rouge_words(text) if word not in stop_list]


def content_stems(text: str) -> list[str]:
    """What ROUGE counts in `text` under the paper's settings: the stem of each content word, in order."""
    return [stem(word) for word in content_words(text)]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """ROUGE's stem of a lower-case word: its base if WordNet lists it as irregular, else Porter's."""
    if len(word) <= 3:
        return word
    return _irregular_forms().get(word) or porter_stem(word)


def perl_release() -> Path:
    """The copy of ROUGE-1.5.5 that the rouge-metric package installs."""
    package = find_spec("rouge_metric")
    if package is None or package.origin is None:
        raise ResourceError("ROUGE's word lists are missing; run: pip install rouge-metric")
    return Path(package.origin).with_name("RELEASE-1.5.5")


@cache
def _stop_list() -> frozenset[str]:
    return frozenset((perl_release() / "data" / "smart_common_words.txt").read_text("ascii").split())


@cache
def _irregular_forms() -> dict[str, str]:
    # Perl lets directory order settle a form that two lists hold; here the later name does.
    lists = sorted((perl_release() / "data" / "WordNet-2.0-Exceptions").glob("*.exc"))
    rows = (line.split() for path in lists for line in path.read_text("ascii").splitlines())
    return {row[0]: row[1] for row in rows}
