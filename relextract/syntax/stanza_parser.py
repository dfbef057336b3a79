"""The Stanza back end: true constituency trees beside converted Universal Dependencies."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from relextract.resources.cache import cache_folder
from relextract.resources.errors import ResourceError, notice, root_cause
from relextract.syntax.parse import Constituent, Parse, Token
from relextract.syntax.universal import from_universal

PROCESSORS = "tokenize,mwt,pos,lemma,depparse,constituency"
_CONVERSION = 2
"""Raise it when `from_stanza` changes, so that cached parses are made again."""


class StanzaParser:
    """Parses with Stanza's English models. Keyword arguments go to `stanza.Pipeline`."""

    def __init__(self, **options: Any) -> None:
        self._options = options
        self.name = f"stanza:{version('stanza')}:{_CONVERSION}"
        self.name += repr(sorted(options.items())) if options else ""

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        spoken = [text for text in texts if text.strip()]
        documents = iter(self._pipeline.bulk_process(spoken) if spoken else ())
        return [from_stanza(next(documents)) if text.strip() else Parse(text, (), ()) for text in texts]

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        # Stanza's default asks its server for a fresh index on every start.
        defaults = {"processors": PROCESSORS, "download_method": "reuse_resources", "logging_level": "ERROR"}
        options = defaults | self._options
        folder = options.pop("model_dir", None) or options.get("dir") or _model_folder()
        if options["download_method"] and not Path(folder, "en").is_dir():
            notice("downloading Stanza's English models (hundreds of MB, once)")
        try:
            return stanza.Pipeline("en", **(options | {"dir": str(folder)}))
        except Exception as error:  # Stanza passes on the errors of its HTTP clients, which share no base.
            raise ResourceError(
                f"Stanza's English models in {folder} cannot be loaded ({root_cause(error)}). "
                "With a network, run this again to fetch them; or use the spacy parser"
            ) from error


def _model_folder() -> Path:
    """Stanza's own folder if the user chose it or has the models there, else one in our cache."""
    from stanza.resources.common import DEFAULT_MODEL_DIR, DEFAULT_RESOURCES_VERSION

    if "STANZA_RESOURCES_DIR" in os.environ or Path(DEFAULT_MODEL_DIR, "en").is_dir():
        return Path(DEFAULT_MODEL_DIR)
    # Each release of Stanza has its own index of files, whose checksums it verifies.
    return cache_folder("models") / "stanza" / str(DEFAULT_RESOURCES_VERSION)


def from_stanza(document: Any) -> Parse:
    """Convert a `stanza.Document` whose sentences have dependencies and a constituency tree."""
    tokens: list[Token] = []
    trees = []
    for sentence in document.sentences:
        first = len(tokens)
        for word in sentence.words:
            # The parts of a multi-word token have offsets of their own only if they spell it exactly.
            located = word if word.start_char is not None else word.parent
            tokens.append(
                Token(
                    text=word.text,
                    lemma=word.lemma or word.text,
                    tag=word.xpos or "",
                    pos=word.upos or "",
                    dependency=word.deprel,
                    head=first + word.head - 1 if word.head else len(tokens),
                    start=located.start_char,
                    end=located.end_char,
                )
            )
        trees.append((sentence.constituency, first))
    tokens = from_universal(tokens)
    constituents = (constituent for tree, first in trees for constituent in _below(tree, first, tokens))
    return Parse(document.text, tuple(tokens), tuple(dict.fromkeys(constituents)))


def _below(parent: Any, start: int, tokens: Sequence[Token]) -> Iterator[Constituent]:
    """The constituents under a tree node whose first token is `start`."""
    children = []
    for child in parent.children:
        end = start + len(child.leaf_labels())
        children.append((child, child.label.split("-")[0], start, end))
        start = end
    verb = next((first for _, label, first, _ in children if label.startswith("VB")), None)
    noun = None
    for child, label, first, end in children:
        if child.is_leaf() or child.is_preterminal():
            continue
        sibling = noun if verb is None else verb
        head = _headword(tokens, first, end)
        if label == "NP":
            yield Constituent("NP", first, end, head, None)
            noun = head
        elif label == "PP":
            preposition = next((i for i in range(first, end) if tokens[i].tag in ("IN", "TO")), first)
            yield Constituent("PP", first, end, preposition, sibling)
        elif label in ("S", "SBAR") and tokens[first].tag == "TO":
            yield Constituent("S", first, end, head, sibling)
        yield from _below(child, first, tokens)


def _headword(tokens: Sequence[Token], start: int, end: int) -> int:
    """The span's token that is governed from outside it; of several, the one with most dependents inside."""
    inside = range(start, end)
    tops = [i for i in inside if tokens[i].head not in inside or tokens[i].head == i]
    return max(
        tops, key=lambda top: (sum(tokens[i].head == top for i in inside), tokens[top].pos != "PUNCT", top)
    )
