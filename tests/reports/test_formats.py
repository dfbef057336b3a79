import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from relextract.records.decisions import MeetingDecisions
from relextract.report import FORMATS, json_schema, render, write_report
from relextract.report.formats import is_report
from relextract.report.markdown import escaped
from relextract.report.phrases import clock, one_line
from relextract.report.quotes import highlighted, quotes
from relextract.report.terminal import to_text
from relextract.resources.errors import InputError

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def rows_of(report, **dialect):
    return list(csv.reader(io.StringIO(report.removeprefix("\ufeff"), newline=""), **dialect))


def test_text_gives_each_decision_with_time_speaker_and_quote(decide):
    assert render(decide()).splitlines()[:4] == [
        "Decisions: planning",
        "",
        "1. Ship on March 17. (91% confident)",
        '   0:10 Inés: "Then we will ship on March 17."',
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_carries_all_four_lists_and_their_particulars(council, format):
    report = render(council, format).replace("\\$", "$")
    expected = ["by Friday", "some-model", "procedure", "2026-03-17", "rejected", "deferred", "action"]
    assert all(item.text in report for item in council.items)
    assert [word for word in expected if word.lower() not in report.lower()] == []


def test_colour_and_wrapping_change_no_word(decide):
    result = decide()
    coloured = to_text([result], colour=True, width=30)
    plain = re.sub("\x1b\\[[0-9;]*m", "", coloured)
    assert "\x1b[1;33mship\x1b[0m" in coloured
    assert max(map(len, plain.splitlines())) <= 30
    assert plain.split() == render(result).split()


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_passes_control_codes_on(hostile, format):
    report = render(hostile, format).replace("\r\n", "\n")
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202e]", report)


@pytest.mark.parametrize("format", ["text", "markdown", "csv"])
def test_missing_times_and_speakers_leave_no_trace(decide, format):
    report = render(decide("notes", [(None, "We will meet on Friday.")], timed=False), format)
    assert "We will meet on Friday." in report
    assert not re.search("None|null|0:00|—", report)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_meeting_without_decisions_says_so(decide, format):
    assert "No decisions found." in render([decide(), decide("chat", [("Ana", "Hello.")])], format)


def test_markdown_shows_markup_as_text(hostile):
    shown = Parsed(MARKDOWN.render(render(hostile, "markdown")))
    assert shown.tags == {"h1", "ol", "li", "p", "strong", "blockquote", "em"}
    for decision in hostile.decisions:
        assert one_line(decision.text) in shown.text
        assert one_line(decision.anchor.text) in shown.text


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("\\`*_[]()<>&#!|~:/.-+=;1aw \n", min_size=1).filter(str.strip))
def test_any_text_survives_markdown(text):
    shown = Parsed(MARKDOWN.render(f"1. **{escaped(text)}**"))
    assert (shown.tags, shown.text.strip()) == ({"ol", "li", "strong"}, one_line(text))


def test_markdown_keeps_quotes_inside_a_long_list(decide):
    html = MARKDOWN.render(render(decide("long", [("Ana", "We will do it.")] * 12), "markdown"))
    assert (html.count("<ol"), html.count("</blockquote>\n</li>")) == (1, 12)


def test_csv_suits_a_spreadsheet(decide):
    report = render(decide(), "csv")
    header, first, *others = rows_of(report)
    assert report.startswith("\ufeffmeeting,") and report.endswith("\r\n") and len(others) == 2
    assert {column: cell for column, cell in zip(header, first, strict=True) if cell} == {
        "meeting": "planning",
        "number": "1",
        "decision": "Ship on March 17.",
        "confidence": "0.9123",
        "time": "0:00:10",
        "seconds": "10.0",
        "speaker": "Inés",
        "quote": "Then we will ship on March 17.",
        "evidence": "0:00 Ana: The build is not ready. | 0:10 Inés: Then we will ship on March 17.",
        "kind": "decision",
        "outcome": "adopted",
        "line": "2",
        "status": "unreviewed",
    }


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", " \r=1", "＝1", "a;=1"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_csv_cell_is_a_formula(decide, formula, delimiter):
    result = decide(formula, [(formula, f"{formula} we will do it")], timed=False)
    result = replace(result, decisions=(replace(result.decisions[0], text=formula),))
    cells = [cell for row in rows_of(render(result, "csv"), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r＝"))]


def test_json_follows_the_published_schema_and_keeps_text_exactly(decide, hostile):
    results = [hostile, decide("notes", [(None, "We will meet.  Soon")], timed=False), decide()]
    data = json.loads(render(results, "json"))
    jsonschema.validate(data, json_schema())
    assert data == {"schema": 1, "meetings": [result.to_json() for result in results]}
    del data["meetings"][0]["decisions"][0]["anchor"]["speaker"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, json_schema())


def test_the_schema_describes_every_key(decide, council):
    jsonschema.validate(json.loads(render(council, "json")), json_schema())
    meeting = council.to_json()
    decision = {
        key: value for item in (*council.items, *decide().items) for key, value in item.to_json().items()
    }
    written = {
        "meeting": meeting,
        "decision": decision,
        "utterance": decision["anchor"],
        "relation": decision["relations"][0],
    }
    for name, record in written.items():
        assert set(record) <= set(json_schema()["$defs"][name]["properties"])


def test_notebooks_show_highlights_and_no_markup(decide, hostile):
    assert re.search('<mark class="indicator"[^>]*>ship</mark>', decide()._repr_html_())
    shown = Parsed(hostile._repr_html_())
    assert shown.tags == {"div", "h3", "ol", "li", "strong", "span", "mark"}
    assert hostile.decisions[0].anchor.text in shown.text
    assert str(decide()) == render(decide())


def test_a_bare_agreement_is_quoted_with_its_proposal(decide):
    result = decide("m", [("A", "Maybe paint the hall green?"), ("B", "Hall, yes."), ("A", "Let's do that.")])
    decision = replace(result.decisions[0], text="Paint the hall green.", evidence=result.meeting.utterances)
    assert [utterance.id for utterance in quotes(decision)] == ["u1", "u3"]


def test_a_proposal_is_quoted_with_its_answer(decide):
    result = decide(
        "m", [("A", "Let's paint it green."), ("B", "Hm."), ("C", "Green it is."), ("B", "Right.")]
    )
    decision = replace(result.decisions[0], evidence=result.meeting.utterances)
    assert [utterance.id for utterance in quotes(decision)] == ["u1", "u3"]


def test_an_indicator_shows_inside_another_relations_argument(decide):
    (decision,) = decide("m", [("A", "We will try to sell it.")]).decisions
    inner = replace(decision.relations[0], indicator_span=(15, 19), argument_span=(20, 22))
    assert highlighted(replace(decision, relations=(inner, *decision.relations)), decision.anchor) == [
        ("We will ", None),
        ("try", "indicator"),
        (" ", None),
        ("to ", "argument"),
        ("sell", "indicator"),
        (" it", "argument"),
        (".", None),
    ]


def test_clock_shows_hours_only_when_needed():
    assert [clock(s) for s in (0, 59.9, 247, 3847)] == ["0:00", "0:59", "4:07", "1:04:07"]


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.md", "markdown"), ("a.JSON", "json"), ("a.csv", "csv"), ("a.txt", "text"), ("a", "text")],
)
def test_the_extension_chooses_the_format_and_the_file_is_known_again(decide, tmp_path, name, format):
    for results in (decide(), [decide(), MeetingDecisions(decide().meeting, ())]):
        write_report(results, tmp_path / name)
        assert (tmp_path / name).read_bytes() == render(results, format).encode()
        assert is_report(tmp_path / name)


def test_notes_with_a_report_pasted_in_are_not_a_report(decide, tmp_path):
    (tmp_path / "notes.md").write_text(f"Ana: Hello.\n\n{render(decide(), 'markdown')}", encoding="utf-8")
    assert not is_report(tmp_path / "notes.md")


def test_an_unknown_format_lists_the_known_ones(decide):
    with pytest.raises(InputError, match="text, markdown, json, csv, html"):
        render(decide(), "pdf")
