import json
import sqlite3
from contextlib import closing

import pytest

from relextract.archive import clear_cache, search_archive, shelf
from relextract.records.query import Query, search_key

pytestmark = pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")


@pytest.fixture
def folder(transcript, reviewed):
    transcript("calls/b 2025-01-09.json", "We will lease a plough for 68 thousand.")
    transcript("calls/a.json", "The plough cost $168,000, or 680,001.")
    return reviewed("calls/0.json").parent


def test_what_matches(matching):
    for words, text, spellings, expected in matching:
        assert Query.of(words, spellings).matches(search_key(text)) == expected, (words, text)


def test_dated_items_and_lines_come_oldest_first(search, folder):
    assert search("68000", folder).stdout.splitlines() == [
        "2025-01-09  b 2025-01-09  0:00  ADOPTED: Lease a plough for 68 thousand.",
        '2025-01-09  b 2025-01-09  0:00  Ana: "We will lease a plough for 68 thousand."',
        "2026-03-17  council  0:20  ADOPTED: Buy a plough for $68,000.",
        '2026-03-17  council  0:20  Kofi: "I move to buy a plough for $68,000."',
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            ["plough", "--since", "2026", "--only", "items"],
            ["Buy a plough for $68,000.", "Sell the old plough."],
        ),
        (["--owner", "kofi"], ["Call the dealer.", "Sell the old plough."]),
        (["", "--open"], ["Sell the old plough."]),
        (["dealer", "--open"], []),
        (["--owner", "Ana"], []),
        (["--owner", "Kof"], []),
        (["band"], ["Thank the band."]),
        (["moon"], []),
        (["--since", "18 March 2026"], []),
    ],
)
def test_filters(search, folder, arguments, expected):
    for _ in ("read", "indexed"):
        result = search(*arguments, folder, "--format", "json")
        assert [hit["text"] for hit in json.loads(result.stdout)["hits"]] == expected
        assert (result.exit_code, "nothing matches" in result.stderr) == (0, not expected)
        assert ("1 meeting without a date" in result.stderr) == ("--since" in arguments)


def test_with_a_filter_every_argument_may_be_a_file(search, folder):
    assert "Sell the old plough." in search("--open", *sorted(folder.iterdir())).stdout


def test_a_summarized_archive_is_neither_read_nor_summarized_again(
    summarize, summarizer, folder, monkeypatch
):
    fresh = search_archive("plough", folder, summarizer=summarizer, cache=False)
    summarize(folder, "--min-confidence", 0.1)
    monkeypatch.setattr(shelf, "read_source", None)
    assert (
        search_archive("plough", folder.rename(folder.with_name("moved"))).hits[0].item == fresh.hits[0].item
    )
    assert search_archive("plough", folder.with_name("moved").rename(folder)) == fresh
    assert len(summarizer.calls()) == 4


def test_a_changed_file_is_searched_as_it_is_now(search, folder, reviewed, transcript):
    assert "Buy a plough" in search("plough", folder).stdout
    reviewed("calls/0.json", summary=[])
    transcript("calls/a.json", "We will paint the plough.")
    now = search("plough", folder).stdout
    assert "Buy a plough" not in now and "Paint the plough." in now and "168" not in now


def test_a_fresh_look_does_not_replace_the_review(search, summarize, folder):
    summarize(folder, "--detect")
    assert "Buy a plough" in search("plough", folder).stdout


def test_a_damaged_or_cleared_index_costs_no_hit(search, folder, empty_cache):
    expected = search("plough", folder).stdout
    with closing(sqlite3.connect(empty_cache / "derived/search.sqlite")) as database, database:
        database.execute("UPDATE entries SET value = substr(value, 1, 20)")
    assert search("plough", folder).stdout == expected
    clear_cache()
    assert not (empty_cache / "derived/search.sqlite").exists()


def test_lines_need_no_model(search, summarizer, folder):
    assert search("plough", folder, "--only", "lines").stdout.count('"\n') == 4
    assert not summarizer.calls()


def test_spellings_find_what_was_misheard(search, folder, tmp_path):
    (tmp_path / "names.txt").write_text("plough -> snowplow\nKofi -> Kofi Mensah", encoding="utf-8")
    found = search("snowplow", folder, "--spellings", tmp_path / "names.txt").stdout
    assert "Buy a snowplow for" in found and '"I move to buy a plough for' in found
    assert "dealer" in search("--owner", "mensah", folder, "--spellings", tmp_path / "names.txt").stdout


def test_spellings_that_would_correct_each_other_are_refused(search, folder, tmp_path):
    (tmp_path / "names.txt").write_text("Jon -> John\nJohn -> Joan", encoding="utf-8")
    result = search("x", folder, "--spellings", tmp_path / "names.txt")
    assert result.exit_code == 1 and "names.txt: 'Jon' becomes 'John', which itself" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["$"], "no word or number"),
        (["x", "--since", "03/04/2026"], "cannot tell which day"),
        (["x", "--open", "--only", "lines"], "no owner"),
        (["x", "--spellings", "absent.txt"], "absent.txt: cannot read"),
        (["x", "absent.vtt"], "absent.vtt: cannot read"),
    ],
)
def test_bad_input_is_named(search, folder, arguments, cause):
    result = search(*arguments, folder)
    assert result.exit_code == 1 and cause in result.stderr


def test_hits_cannot_drive_a_terminal(search, transcript):
    found = search("red", transcript("a\x1b.json", "We will go \x1b[31m red.")).stdout
    assert "red" in found and "\x1b" not in found
