"""Correcting a meeting on the page, as a clerk would, in headless Chromium."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from relextract import read_transcript
from relextract.corpora.labelled import format_meeting
from relextract.records.review import as_reviewed
from relextract.report import render, write_report

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
pytestmark = pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")

PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
RELEASED = Path(__file__).parents[1] / "releases/1.0.0/meeting.json"


def card(page, words):
    return page.locator(".card", has=page.locator(".statement", has_text=words))


def click(within, name):
    within.get_by_role("button", name=name).click()


def from_menu(page, name):
    page.locator("summary").click()
    click(page, name)


def edit(page, words, **fields):
    click(card(page, words), "Edit")
    for name, value in fields.items():
        field = page.locator(".editor").get_by_label(name, exact=False)
        (field.select_option if name in ("kind", "outcome", "status") else field.fill)(value)
    click(page.locator(".editor"), "Done")


def open_file(page, path):
    with page.expect_file_chooser() as chooser:
        from_menu(page, "Open a saved file")
    chooser.value.set_files(path)


def reload(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()


def numbered(markdown):
    return [(n, text.replace("\\", "")) for n, text in re.findall(r"(\d+)\. \*\*(.*)\*\*", markdown)]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_correct_save_summarize_and_reopen(
    open_page, summarize, summarizer, transcript, download, copied, tmp_path, device
):
    folder = transcript("calls/planning 2026-03-02.json").parent
    summarize(folder, "-o", tmp_path / "first.html")
    page = open_page(tmp_path / "first.html", **device)
    click(card(page, "Ship on"), "Reject")
    edit(page, "Drop the old", wording="Replace the laptops.", outcome="deferred")
    edit(page, "Hire", kind="action", owner="Inés", deadline="Friday", status="done")
    click(page, "Add a decision")
    page.keyboard.type("Keep the budget.")
    if device:
        page.locator("#show-transcript").click()
    page.get_by_text("The budget stays as it is.").click()
    click(page.locator(".editor"), "Done")
    click(page, "Title, date")
    page.locator("#heading-title").fill("Release planning")
    page.locator("#heading-date").fill("2026-03-03")
    click(page, "Add the speakers")
    click(page.locator("#heading"), "Done")
    minutes = copied(page)
    assert minutes.split("\n\n") == [
        "# Decisions: Release planning",
        "Date: 2026-03-03",
        "Attendees: Ana, Inés, Kofi",
        "## Adopted",
        "1. **Keep the budget.**\n   > “The budget stays as it is.” — 1:10 Kofi",
        "## Deferred",
        "2. **Replace the laptops.**\n   > “So let's drop the old laptops.” — 0:40 Kofi",
        "## Actions",
        "### Inés",
        "3. **Hire 𝟚 testers.** (due: Friday; done)\n   > “🎉🎉 We will hire 𝟚 testers.” — 1:00 Inés",
        "*Listed by relextract, as its reviewer left it.*\n",
    ]
    reload(page)
    assert copied(page) == minutes
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    first = download(page, folder="calls")

    assert summarize(folder, "--format", "markdown", "--no-cache").stdout == minutes
    summarize(folder, "-o", tmp_path / "second.html")
    assert len(summarizer.calls()) == 1
    for name in ("second.html", "first.html"):
        page = open_page(tmp_path / name, **device)
        if name == "first.html":
            open_file(page, first)
        expect(card(page, "Ship on").get_by_role("button", name="Restore")).to_be_visible()
        expect(page.locator("#decisions-status")).not_to_contain_text("not saved")
        again = json.loads(download(page).read_bytes())
        assert again | {"saved": None} == json.loads(first.read_bytes()) | {"saved": None}


def test_exports_ignore_the_search_and_the_slider_and_number_alike(open_page, council, copied, saved):
    page = open_page(council)
    assert copied(page) == render(council, "markdown")
    click(card(page, "Approve the agenda"), "Reject")
    page.get_by_role("slider").fill("82")
    page.get_by_role("searchbox").fill("motion carries")
    expect(page.locator("#hits")).to_have_text("3 matching lines")
    # Of the motions that carried, the one without a number is the one to add.
    expect(page.locator(".line", has=page.locator(".hit")).locator(".number")).to_have_text(["1"])
    expect(page.locator(".line", has_text="close the pool").locator(".number")).to_be_visible()
    expect(page.locator(".marker")).to_have_count(2)
    page.get_by_text("On the library roof").click()
    click(page, "New decision here")
    page.keyboard.type("Mend the roof.\n")

    minutes = copied(page)
    assert len(numbered(minutes)) == 8 and minutes == render(as_reviewed(saved(page)), "markdown")
    page.emulate_media(media="print")
    printed = page.locator(".card:visible")
    columns = (printed.locator(part).all_text_contents() for part in (".number", ".statement"))
    assert list(zip(*columns, strict=True)) == numbered(minutes)


def test_quotes_can_be_left_out_and_what_the_slider_hides_too(open_page, council, copied):
    page = open_page(council)
    page.locator("summary").click()
    page.get_by_label("Quotes in Markdown").uncheck()
    assert copied(page) == render(council, "markdown", quotes=False)
    page.get_by_role("slider").fill("50")
    click(page, "Leave those out")
    assert "Rezone" not in copied(page)
    page.emulate_media(media="print")
    expect(page.locator(".quote:visible, .line:visible")).to_have_count(0)


def test_typing_goes_on_after_a_click_on_the_transcript(open_page, council):
    page = open_page(council)
    click(card(page, "Close the pool"), "Edit")
    page.keyboard.press("Backspace")
    page.get_by_text("Someone should post").last.click()
    page.keyboard.type(" next ")
    page.locator("h1").click()
    page.keyboard.type("autumn.\n")
    expect(card(page, "Close the pool next autumn.")).to_be_visible()
    assert (page.locator(".card").count(), page.locator(".rejected").count()) == (8, 0)


def test_changes_are_not_saved_until_the_file_is_known_to_be_there(open_page, council):
    page = open_page(council, accept_downloads=False)
    click(card(page, "Close the pool"), "Confirm")
    for answer, status in (("No", "not saved"), ("Yes, it is there", "")):
        click(page, "Save JSON")
        expect(page.locator("#decisions-status")).to_have_text("not saved")
        click(page.get_by_role("alert"), answer)
        reload(page)
        expect(card(page, "Close the pool")).to_contain_text("Confirmed")
        expect(page.locator("#decisions-status")).to_have_text(status)


def test_a_line_out_of_view_is_no_evidence_and_links_last(open_page, decide):
    page = open_page(
        decide("long", [("Ana", f"Remark {n}.") for n in range(200)] + [("Bo", "We will go home.")])
    )
    page.locator(".statement").click()
    address = page.url
    page.get_by_text("Remark 3.").click()
    page.locator("#transcript").evaluate("pane => pane.scrollTop = 3000")
    click(page, "Add a decision")
    expect(page.locator(".selected.card")).to_contain_text("No evidence yet")
    page.keyboard.type("Start early.")
    page.get_by_text("Remark 0.").click()
    page.keyboard.press("Enter")
    expect(page.locator(".statement")).to_have_text(["Start early.", "Go home."])
    page.goto(address)
    expect(page.locator(".selected .statement")).to_have_text("Go home.")


def test_only_what_is_shown_is_confirmed(open_page, council, copied):
    page = open_page(council)
    page.locator("#confidence").fill("70")
    from_menu(page, "Confirm all shown")
    assert "doubtful" in copied(page)


def test_escape_keeps_what_was_typed(open_page, council, copied):
    page = open_page(council)
    click(card(page, "Close the pool"), "Edit")
    page.keyboard.type(" For now.")
    page.keyboard.press("Escape")
    assert "For now." in copied(page)


def test_a_page_made_with_other_items_tells_of_unsaved_changes(open_page, council, tmp_path):
    page = open_page(council)
    edit(page, "Close the pool", outcome="adopted")
    write_report(replace(council, actions=()), tmp_path / "page.html")
    reload(page)
    expect(page.locator("#notice")).to_contain_text("unsaved changes on an earlier page")


def test_undo_redo_and_discard(open_page, council, copied):
    page = open_page(council)
    edit(page, "Close the pool", outcome="adopted")
    from_menu(page, "Confirm all shown")
    confirmed = copied(page)
    assert "doubtful" not in confirmed and "## Rejected" not in confirmed
    click(page, "Undo")
    page.keyboard.press("ControlOrMeta+z")
    assert copied(page) == render(council, "markdown")
    expect(page.locator("#decisions-status")).to_have_text("")
    click(page, "Redo")
    click(page, "Redo")
    from_menu(page, "Discard my changes")
    assert page.evaluate("localStorage.length") == 0
    click(page, "Undo")
    assert copied(page) == confirmed


def test_the_browser_keeps_a_draft_and_no_transcript_and_tabs_agree(open_page, council):
    page = open_page(council)
    other = page.context.new_page()
    other.goto(page.url)
    click(card(page, "Close the pool"), "Edit")
    page.keyboard.type(" For good.")
    expect(card(other, "Close the pool. For good.")).to_be_visible()
    kept = page.evaluate("JSON.stringify(localStorage)")
    assert "For good" in kept and "plough" not in kept and "I move" not in kept


def test_without_storage_the_page_says_so_and_works(open_page, council):
    page = open_page(council)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    click(card(page, "Buy a plough"), "Edit")  # An editor that is left open takes no click away.
    click(card(page, "Close the pool"), "Reject")
    expect(page.get_by_role("alert")).to_contain_text("will not keep your changes")
    expect(page.locator(".rejected")).to_have_count(1)


def test_a_corrected_copy_stands_alone(open_page, council, hostile, download, copied):
    for result in (council, hostile):
        page = open_page(result)
        click(page.locator(".card").first, "Reject")
        minutes = copied(page)
        page.locator("summary").click()
        copy = download(page, "Save a corrected page")
        page = open_page(copy)
        assert copied(page) == minutes and page.evaluate("window.taken") is None
        expect(page.locator(".rejected")).to_have_count(1)
    shown = open_page(copy.with_name("council.corrected.html"), java_script_enabled=False).inner_text("body")
    assert "Close the pool." in shown and "Approve the agenda." not in shown


def test_a_file_of_the_first_release_opens_and_loses_no_label(open_page, summarizer, saved):
    meeting = read_transcript(RELEASED)
    page = open_page(as_reviewed(meeting))
    again = saved(page)
    assert (set(again.summary), again.utterances, again.split) == (
        set(meeting.summary),
        meeting.utterances,
        "train",
    )

    # The same words, cut into other lines.
    first, second, *rest = meeting.utterances
    page = open_page(
        summarizer(
            replace(
                meeting, summary=(), utterances=(replace(first, text=f"{first.text} {second.text}"), *rest)
            )
        )
    )
    open_file(page, RELEASED)
    expect(card(page, "Ines will redo the price board.")).to_contain_text(meeting.select(["u45"])[0].text)


def test_a_file_that_does_not_belong_is_refused(open_page, council, decide, reviewed, tmp_path):
    page = open_page(council)
    (tmp_path / "other.json").write_text(
        format_meeting(replace(decide().meeting, labelled=True)), encoding="utf-8"
    )
    (tmp_path / "cut.json").write_text('{"utter', encoding="utf-8")
    faults = {
        tmp_path / "other.json": "its transcript is not on this page",
        tmp_path / "cut.json": "not a file that Save JSON wrote",
        reviewed(summary=[{"text": "x", "status": "fine"}]): "an unknown status",
    }
    for path, cause in faults.items():
        open_file(page, path)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"{path.name}: .*{cause}"))
    expect(page.locator(".card")).to_have_count(8)


def test_a_relation_shows_the_name_of_its_type(open_page, decide, saved):
    result = decide()
    first = result.decisions[0]
    page = open_page(
        replace(result, decisions=(replace(first, relations=(replace(first.relations[0], label="date"),)),))
    )
    page.locator(".statement").click()
    expect(page.locator(".relations")).to_have_text("date: on March 17")
    assert as_reviewed(saved(page)).decisions[0].relations[0].label == "date"


def test_a_language_model_is_named_until_its_words_are_changed(open_page, council, saved):
    page = open_page(council)
    edit(page, "Rezone", outcome="rejected")
    expect(card(page, "Rezone")).to_contain_text("written by some-model")
    assert as_reviewed(saved(page)).rejected[-1].written_by == "some-model"
    edit(page, "Rezone", wording="Rezone the lane.")
    expect(card(page, "Rezone")).not_to_contain_text("written by")


def test_on_a_small_phone(open_page, council):
    page = open_page(replace(council, meeting=replace(council.meeting, title="Town council " * 9)), **PHONE)
    assert page.locator("#decisions-pane").bounding_box()["height"] > PHONE["viewport"]["height"] / 2
    for button in page.locator(".tools > button").all():
        assert button.evaluate("button => button.scrollWidth <= button.clientWidth")
    assert page.get_by_role("searchbox").bounding_box()["width"] > 250
    page.get_by_role("searchbox").fill("library")
    expect(page.locator("#show-transcript")).to_have_text("Transcript (1)")
    click(page, "1 matching line in the transcript")
    expect(page.locator("#transcript .hit")).to_be_in_viewport()
    page.go_back()
    page.get_by_role("searchbox").fill("")

    card(page, "Close the pool").locator(".statement").tap()
    expect(page.locator(".evidence").first).to_be_in_viewport()
    page.go_back()
    click(card(page, "Close the pool"), "Edit")
    field = page.get_by_label("Wording")
    field.fill("Close the pool for as long as it takes to mend it. " * 5)
    assert field.evaluate("field => field.scrollHeight <= field.clientHeight && field.clientHeight > 150")
