import pytest

from relextract.resources.errors import InputError
from relextract.syntax import SpacyParser, parse_texts


def test_constituents_and_their_siblings():
    (parse,) = parse_texts(["We want to buy a table for the kitchen."])
    found = {
        (
            c.label,
            parse.span_text(c.start, c.end),
            None if c.sibling is None else parse.tokens[c.sibling].text,
        )
        for c in parse.constituents
    }
    assert {
        ("NP", "We", None),
        ("NP", "a table", None),
        ("S", "to buy a table for the kitchen", "want"),
    } <= found
    assert found & {("PP", "for the kitchen", "table"), ("PP", "for the kitchen", "buy")}
    assert {t.text: t.dependency for t in parse.tokens}.items() >= {
        "We": "nsubj",
        "want": "root",
        "table": "obj",
    }.items()


@pytest.mark.parametrize(
    ("text", "word", "negation"),
    [
        ("We don't want to keep the fence.", "fence", "n't"),
        ("There will be no fence.", "fence", "no"),
        ("Build it without a fence.", "fence", "without"),
        ("No, we keep the fence.", "keep", None),
        ("It isn't cheap, but we keep the fence.", "fence", None),
    ],
)
def test_negation(text, word, negation):
    (parse,) = parse_texts([text])
    index = parse.negation([token.text for token in parse.tokens].index(word))
    assert (None if index is None else parse.tokens[index].text) == negation


def test_cached_parses_need_no_parser(tmp_path, monkeypatch):
    texts = ["Paint the door.", "", "Paint the door."]
    expected, asked = SpacyParser().parse(texts), []

    class Counting(SpacyParser):
        def parse(self, texts):
            asked.extend(texts)
            return super().parse(texts)

    monkeypatch.setenv("RELEXTRACT_CACHE", str(tmp_path))
    assert parse_texts(texts, Counting()) == parse_texts(texts, Counting()) == expected
    assert asked == texts[:2]


def test_an_unknown_parser_lists_the_known_ones():
    with pytest.raises(InputError, match="spacy, stanza"):
        parse_texts(["Hello."], "stanford")
