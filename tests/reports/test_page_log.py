"""The log of many meetings, plain and packed, in headless Chromium."""

import json
from dataclasses import replace

import pytest

from relextract.records.query import Query, search_key
from relextract.report import page_data, render

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
pytestmark = pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")


@pytest.fixture(params=["plain", "packed"])
def log(request, summarize, transcript, reviewed, open_page, tmp_path, monkeypatch):
    if request.param == "packed":
        monkeypatch.setattr(page_data, "MOST_PLAIN_LINES", 0)
    transcript("calls/b 2025-01-09.json", "We will lease a plough for 68 thousand.")
    transcript("calls/a.json", "The plow cost $68,000 last time.")
    reviewed("calls/c.json")
    (tmp_path / "names.txt").write_text("plow -> plough", encoding="utf-8")
    summarize(tmp_path / "calls", "--spellings", tmp_path / "names.txt", "-o", tmp_path / "log.html")
    assert ('id="packed-0"' in (tmp_path / "log.html").read_text(encoding="utf-8")) == (
        request.param == "packed"
    )
    return open_page(tmp_path / "log.html")


def test_the_page_and_the_command_match_alike(open_page, decide, matching, hostile):
    page = open_page(decide())
    texts = [utterance.text for utterance in hostile.meeting.utterances] + ["Ǆ ﬁn İ ²_x 🎉𝟚 会议 1,2345"]
    assert page.evaluate("texts => texts.map(searchKey)", texts) == list(map(search_key, texts))
    queries = page.evaluate(
        "cases => cases.map(([words, , spelt]) => queryOf(words, spelt))", json.loads(json.dumps(matching))
    )
    assert [list(map(set, query)) for query in queries] == [
        list(map(set, Query.of(words, spellings).terms)) for words, _, spellings, _ in matching
    ]


def test_the_log_shows_the_commands_hits_with_their_text(log, search, tmp_path):
    for words, status in (
        ("68000", "2 decisions and 3 matching lines in 3 meetings"),
        ("plou", "2 decisions and 1 action and 4 matching lines in 3 meetings"),
    ):
        found = search(words, tmp_path / "calls", "--spellings", tmp_path / "names.txt", "--format", "json")
        hits = json.loads(found.stdout)["hits"]
        log.get_by_role("searchbox").fill(words)
        expect(log.locator("#log-status")).to_have_text(status)
        expect(log.locator(".statement")).to_have_text([hit["text"] for hit in hits if hit["kind"] != "line"])
        expect(log.locator(".mentions bdi")).to_have_text(
            [hit["text"] for hit in hits if hit["kind"] == "line"]
        )
    expect(log.locator(".entry time")).to_have_text(["2025-01-09", "2026-03-17"])
    log.get_by_label("Since").fill("2026-01-01")
    expect(log.locator("#log-status")).to_contain_text("in 1 meeting · 1 meeting without a date left out")
    log.locator(".mentions a").last.click()
    expect(log.locator(".current")).to_contain_text("And I'll sell the old plough.")


def test_open_actions_by_owner_and_a_corrected_copy(log, download, open_page):
    log.get_by_role("link", name="Hire").first.click()
    log.locator(".selected").get_by_role("button", name="Edit").click()
    log.get_by_label("Kind").select_option("action")
    log.locator(".editor").get_by_label("Owner").fill("Ana")
    log.keyboard.press("Enter")
    log.go_back()
    log.get_by_label("Open actions").check()
    expect(log.locator(".entry h2, .entry .statement")).to_have_text(
        ["Ana", "Hire 𝟚 testers.", "Kofi", "Sell the old plough."]
    )
    log.get_by_role("button", name="Mark done").last.click()
    log.once("dialog", lambda dialog: dialog.accept())
    log.reload()
    expect(log.get_by_role("button", name="Save changes as JSON")).to_have_count(2)

    log.locator("summary").click()
    copy = open_page(download(log, "Save a corrected page"))
    copy.locator("#owner").fill("kofi")
    expect(copy.locator(".standing")).to_have_text(["✓ Done", "✓ Done"])
    copy.locator(".logged").first.click()
    copy.locator("summary").click()
    alone = download(copy, "Save a corrected page").read_text(encoding="utf-8")
    assert "library roof" in alone and "Lunch is late" not in alone and 'id="packed-' not in alone


def test_a_long_log_shows_more_on_request_and_exports_all(open_page, council, copied):
    results = [replace(council, meeting=replace(council.meeting, id=f"m{n}")) for n in range(40)]
    page = open_page(results)
    expect(page.locator(".entry")).to_have_count(34)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".entry")).to_have_count(40)
    page.get_by_role("searchbox").fill("zebra")
    expect(page.locator("#log-status")).to_have_text("Nothing matches.")
    assert copied(page) == render(results, "markdown")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".statement")).to_have_count(320)
