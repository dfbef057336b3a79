"""The Stanza back end: true constituency trees beside Universal Dependencies."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

from relextract.resources.errors import ResourceError
from relextract.syntax.parse import Constituent, Parse, Token

PROCESSORS = "tokenize,mwt,pos,lemma,depparse,constituency"
_SHARED_LABELS = {"nsubj:pass": "nsubj", "nsubj:outer": "nsubj"}


class StanzaParser:
    """Parses with Stanza's English models. Keyword arguments go to `stanza.Pipeline`."""

    def __init__(self, **options: Any) -> None:
        self._options = options
        self.name = f"stanza:{version('stanza')}" + (repr(sorted(options.items())) if options else "")

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        spoken = [text for text in texts if text.strip()]
        documents = iter(self._pipeline.bulk_process(spoken) if spoken else ())
        return [from_stanza(next(documents)) if text.strip() else Parse(text, (), ()) for text in texts]

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        # Stanza's default asks its server for a fresh index on every start.
        defaults = {"processors": PROCESSORS, "download_method": "reuse_resources", "logging_level": "ERROR"}
        try:
            return stanza.Pipeline("en", **(defaults | self._options))
        except Exception as error:  # Stanza passes on the errors of its HTTP clients, which share no base.
            raise ResourceError(
                f"Stanza's English models cannot be loaded ({type(error).__name__}). With a network, run "
                "`python -c \"import stanza; stanza.download('en')\"`; or use the spacy parser"
            ) from error


def from_stanza(document: Any) -> Parse:
    """Convert a `stanza.Document` whose sentences have dependencies and a constituency tree."""
    tokens: list[Token] = []
    constituents: list[Constituent] = []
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
                    dependency=_SHARED_LABELS.get(word.deprel, word.deprel),
                    head=first + word.head - 1 if word.head else len(tokens),
                    start=located.start_char,
                    end=located.end_char,
                )
            )
        constituents.extend(_below(sentence.constituency, first, tokens))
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
