"""One parser interface, with spaCy and Stanza behind it."""

from relextract.syntax.parse import Constituent, Parse, Parser, Token
from relextract.syntax.parsing import parse_texts
from relextract.syntax.spacy_parser import SpacyParser
from relextract.syntax.stanza_parser import StanzaParser

__all__ = ["Constituent", "Parse", "Parser", "SpacyParser", "StanzaParser", "Token", "parse_texts"]
