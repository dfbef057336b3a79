import importlib
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from relextract.corpora import load_corpus
from relextract.corpora.labelled import meeting_to_json
from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.decisions import Decision, MeetingDecisions
from relextract.report import write_report

FLAGS = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)
PATIENCE_MILLISECONDS = 60_000
DESKTOP = {"width": 1280, "height": 800}

PLANNING = (
    ("Ana", "The build is not ready."),
    ("Inés", "Then we will ship on March 17."),
    ("Ana", "Old laptops keep crashing."),
    ("Kofi", "So let's drop the old laptops."),
    ("Ana", "Lunch is late today."),
    ("Inés", "🎉🎉 We will hire 𝟚 testers."),
    ("Kofi", "The budget stays as it is."),
)
COUNCIL = (
    ("Ana", "I move to approve the agenda."),
    ("Inés", "Motion carries."),
    ("Kofi", "I move to buy a plough for $68,000."),
    ("Inés", "All in favour, the motion carries."),
    ("Kofi", "I'll call the dealer by Friday."),
    ("Ana", "I move to close the pool."),
    ("Inés", "That fails."),
    ("Inés", "Someone should post the notice."),
    ("Ana", "Rezoning Mill Lane waits until May."),
    ("Inés", "I'll draft the lease."),
    ("Kofi", "And I'll sell the old plough."),
    ("Ana", "On the library roof, the motion carries too."),
)
HOSTILE = (
    "</script><script>window.taken=1</script><img src=x onerror='window.taken=1'><!--",
    "![a](missing.png) [b](c) **d** _e_ `f` ~~g~~ | &amp; \\ # $x$ $script www.example.invalid",
    "=1+1;=2+2",
    "\x1b[2J\x1b]0;title\x07\x9b31m\u202eevil\r\nnext\u2028line",
)


def build_meeting(id="planning", lines=PLANNING, timed=True):
    utterances = (
        Utterance(f"u{n + 1}", speaker, *((10.0 * n, 10.0 * n + 8) if timed else (None, None)), text)
        for n, (speaker, text) in enumerate(lines)
    )
    return Meeting(id, tuple(utterances))


@pytest.fixture
def keywords(monkeypatch, empty_cache):
    """The module of the stand-in summarizer, on a path that worker processes inherit."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("keyword_summarizer")


@pytest.fixture
def summarizer(keywords, tmp_path):
    return keywords.KeywordSummarizer(tmp_path / "journal")


@pytest.fixture
def decide(summarizer):
    """Builds a meeting from (speaker, text) lines and summarizes it. By default it has three decisions."""
    return lambda *arguments, **options: summarizer(build_meeting(*arguments, **options))


@pytest.fixture
def council():
    """A dated meeting with items of every kind and outcome."""
    meeting = replace(
        build_meeting("council", COUNCIL),
        title="Town council",
        date="2026-03-17",
        attendees=("Ana", "Inés", "Kofi"),
    )

    def item(text, confidence, *lines, **more):
        evidence = meeting.select(f"u{line}" for line in lines)
        return Decision(text, confidence, evidence[0], evidence, **more)

    action = {"kind": "action", "outcome": None}
    items = [
        item("Approve the agenda.", 0.95, 1, 2, procedure=True),
        item("Buy a plough for $68,000.", 0.9, 3, 4),
        item("Call the dealer.", 0.8, 5, **action, owner="Kofi", due="by Friday"),
        item("Close the pool.", 0.85, 6, 7, outcome="rejected"),
        item("Post the notice.", 0.75, 8, **action),
        item("Rezone Mill Lane.", 0.4, 9, outcome="deferred", written_by="some-model"),
        item("Draft the lease.", 0.8, 10, **action, owner="Inés"),
        item("Sell the old plough.", 0.8, 11, **action, owner="kofi"),
    ]
    return MeetingDecisions.of(meeting, items)


@pytest.fixture
def hostile(decide):
    """A meeting whose id, speakers, words and decisions all hold markup, formulas and control codes."""
    return decide(HOSTILE[0], [(text, f"{text} We will use {text} now") for text in HOSTILE])


@pytest.fixture
def transcript(tmp_path):
    """Writes a transcript whose first line is `opening`, and returns its path."""

    def write(name, opening=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = meeting_to_json(build_meeting(lines=[("Ana", opening or f"This is {name}."), *PLANNING]))
        path.write_text(json.dumps(data | {"id": None}), encoding="utf-8")
        return path

    return write


@pytest.fixture
def summarize(run_cli, keywords, summarizer, monkeypatch):
    """Runs `relextract summarize` on the stand-in summarizer."""
    monkeypatch.setitem(sys.modules, "relextract.pipeline", keywords.pipeline(summarizer.journal))
    return lambda *arguments, **options: run_cli("summarize", *arguments, **options)


@pytest.fixture
def reviewed(tmp_path):
    """Writes the council meeting as a reviewer might leave it, with any members replaced."""

    def write(name="council.labelled.json", **members):
        action = {"section": "actions", "owner": "Kofi"}
        data = meeting_to_json(build_meeting("council", COUNCIL)) | {
            "date": "2026-03-17",
            "saved": "2026-03-18T09:00:00Z",
            "summary": [
                {"id": "a", "text": "Buy a plough for $68,000.", "utterances": ["u3", "u4"]},
                {"id": "b", "text": "Close the pool.", "utterances": ["u6"], "outcome": "rejected"},
                {"id": "c", "text": "Call the dealer.", "utterances": ["u5"], "status": "done", **action},
                {"id": "d", "text": "Sell the old plough.", "utterances": ["u11"], "due": "May", **action},
                {"id": "e", "text": "Thank the band."},
            ],
            "dismissed": [{"id": "f", "text": "Rezone the moon.", "utterances": ["u9"]}],
        }
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(data | members), encoding="utf-8")
        return path

    return write


@pytest.fixture
def search(run_cli, summarize):
    """Runs `relextract search` on the stand-in summarizer."""
    return lambda *arguments: run_cli("search", *arguments)


@pytest.fixture
def matching():
    """Words, a text, spellings and whether they match: the same for the command and for the page."""
    heard = [("cooper netties", "Kubernetes"), ("cube and eighties", "Kubernetes"), ("anna", "Ana Silva")]
    return [
        ("68000", "It costs $68,000.", [], True),
        ("$68,000", "about 68000 or so", [], True),
        ("68000", "$68K in all", [], True),
        ("1500000", "some $1.5 million", [], True),
        ("68000", "$168,000 or 68,000,000 or 680001", [], False),
        ("5000000", "some $1.5 million", [], False),
        ("68k", "It costs $68,000.00.", [], True),
        ('"1.5 million"', "1,500,000 in all", [], True),
        ("17", "March 17th", [], True),
        ("2.4", "version 2.4.", [], True),
        ("2.4", "4 by 2", [], False),
        ("INES lap", "Laptops, says Inés", [], True),
        ("cat", "education", [], False),
        ("don't", "We don’t", [], True),
        ('"motion carries"', "The motion... carries!", [], True),
        ('"motion carries"', "It carries, that motion", [], False),
        ('"ana"', "analysis", [], False),
        ("kubern", "on Cooper Netties", heard, True),
        ('"to kubernetes"', "move to cube and eighties", heard, True),
        ('"cooper netties"', "on Kubernetes", heard, True),
        ("ana silva", "ask Anna", heard, True),
        ("silva", "the annals", heard, False),
    ]


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    executable = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if executable is None:
        pytest.skip("no Chromium is on PATH")
    sync_api.expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS.split())


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens a page, or that of some results. Any script error or request for another file fails the test."""
    pages, errors, requests, opened = [], [], [], set()

    def open(results, spellings=(), **options):
        path = results if isinstance(results, Path) else tmp_path / "page.html"
        if path is not results:
            write_report(results, path, spellings=spellings)
        page = browser.new_context(**{"viewport": DESKTOP, "offline": True} | options).new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.goto(path.as_uri())
        pages.append(page)
        opened.add(path.as_uri())
        return page

    yield open
    for page in pages:
        page.context.close()
    assert not errors and set(requests) == opened


@pytest.fixture
def download(tmp_path):
    """Presses a button of the page, and returns the file that it downloads."""

    def press(page, label="Save JSON", folder="labelled"):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        started.value.save_as(path := tmp_path / folder / started.value.suggested_filename)
        return path

    return press


@pytest.fixture
def saved(download):
    """The meeting that `fit` and `evaluate` would read from the saved file."""
    return lambda *arguments: load_corpus(download(*arguments).parent).meetings[0]


@pytest.fixture
def copied():
    def copy(page):
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.locator("#toast").evaluate("toast => toast.replaceChildren()")
        page.get_by_role("button", name="Copy as Markdown").click()
        page.locator("#toast", has_text="Copied").wait_for()
        return page.evaluate("navigator.clipboard.readText()")

    return copy
