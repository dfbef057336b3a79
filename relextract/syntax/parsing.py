"""Chooses a back end by name, and keeps its parses in the cache."""

import json
from collections.abc import Sequence
from dataclasses import astuple

from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.errors import check_choice
from relextract.resources.progress import progress
from relextract.syntax.parse import Constituent, Parse, Parser, Token
from relextract.syntax.passages import join_parses, passages
from relextract.syntax.spacy_parser import SpacyParser
from relextract.syntax.stanza_parser import StanzaParser

PARSERS = ("spacy", "stanza")
_PARSE_VERSION = "1"
"""Raise it when a back end's conversion changes, so that cached parses are made again."""
_TEXTS_PER_SAVE = 256


def get_parser(parser: str | Parser) -> Parser:
    """The back end of that name, or the given one."""
    if not isinstance(parser, str):
        return parser
    check_choice("parser", parser, PARSERS)
    return SpacyParser() if parser == "spacy" else StanzaParser()


def parse_texts(texts: Sequence[str], parser: str | Parser = "spacy") -> list[Parse]:
    """One parse for each text. No model is loaded if all are in the cache.

    A text of hundreds of words is parsed in passages of a sentence or two, so no phrase is longer than that.
    """
    spans = [passages(text) for text in texts]
    parts = [text[start:end] for text, own in zip(texts, spans, strict=True) for start, end in own]
    parses = iter(_parse_whole(parts, get_parser(parser)))
    return [
        join_parses(text, [(start, next(parses)) for start, _ in own])
        for text, own in zip(texts, spans, strict=True)
    ]


def _parse_whole(texts: Sequence[str], backend: Parser) -> list[Parse]:
    store = DerivedStore("parses")
    keys = {text: content_key(_PARSE_VERSION, backend.name, text)[:32] for text in texts}
    stored = store.get(keys.values())
    parses = {text: _decode(text, stored[key]) for text, key in keys.items() if key in stored}
    missing = [text for text in keys if text not in parses]
    for start in progress(range(0, len(missing), _TEXTS_PER_SAVE), "Parsing"):
        chunk = missing[start : start + _TEXTS_PER_SAVE]
        parses.update(zip(chunk, backend.parse(chunk), strict=True))
        store.put({keys[text]: _encode(parses[text]) for text in chunk})
    return [parses[text] for text in texts]


def _encode(parse: Parse) -> bytes:
    return json.dumps([list(map(astuple, parse.tokens)), list(map(astuple, parse.constituents))]).encode()


def _decode(text: str, data: bytes) -> Parse:
    tokens, constituents = json.loads(data)
    return Parse(text, tuple(Token(*row) for row in tokens), tuple(Constituent(*row) for row in constituents))
