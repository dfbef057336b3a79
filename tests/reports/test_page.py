"""The page, used as a reader would use it, in headless Chromium."""

import re

import pytest

from relextract.records.documents import true_documents
from relextract.report import render

sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = sync_api.expect

PHONE = {"width": 360, "height": 680}
FOUND = ["Ship on March 17.", "Drop the old laptops.", "Hire 𝟚 testers."]


def statements(page):
    return page.locator(".statement:visible")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def long_meeting(decide, lines, id="long"):
    def line(n):
        return f"We will order {n} chairs." if n % 900 == 899 else f"Remark {n}, " + "and so on " * (n % 23)

    return decide(id, [(f"Speaker {n // 3 % 9}", line(n)) for n in range(lines)])


def test_the_policy_allows_only_the_pages_own_script_and_styles(decide):
    policy = re.search('Content-Security-Policy" content="([^"]*)"', render(decide(), "html"))[1]
    sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
    assert policy.startswith("default-src 'none';")
    assert {source for source in sources if not source.startswith("'sha256-")} == {"'none'", "data:"}


def test_a_click_highlights_the_evidence_even_after_emoji(open_page, decide):
    page = open_page(decide())
    expect(statements(page)).to_have_text(FOUND)
    statements(page).nth(2).click()
    expect(page.locator(".evidence .words")).to_have_text(
        ["Lunch is late today.", "🎉🎉 We will hire 𝟚 testers."]
    )
    assert page.locator("#transcript mark.indicator").all_text_contents() == ["hire"]
    assert page.locator("#transcript mark.argument").all_text_contents() == ["𝟚 testers"]


def test_jumps_land_on_the_evidence_in_ten_thousand_lines(open_page, decide):
    page = open_page(long_meeting(decide, 10_000))
    expect(page.locator(".line")).to_have_count(10_000)
    for control, index in ((".statement", 10), (".marker", 2), (".marker", 6)):
        page.locator(control).nth(index).click()
        expect(page.locator("#transcript mark.argument")).to_have_text(f"{900 * index + 899} chairs")
        expect(page.locator("#transcript mark.argument")).to_be_in_viewport()


def test_search_and_slider_filter(open_page, decide):
    page = open_page(decide())
    page.get_by_role("searchbox").fill("LAPTOPS old")
    expect(statements(page)).to_have_text([FOUND[1]])
    expect(page.locator("#hits")).to_have_text("2 matching lines")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".current .hit")).to_have_text(["Old", "laptops"])
    page.get_by_role("searchbox").fill("ines")
    expect(statements(page)).to_have_text([FOUND[0], FOUND[2]])
    page.get_by_role("slider").fill("80")
    expect(statements(page)).to_have_text([FOUND[0]])
    expect(page.locator(".marker")).to_have_count(1)


def test_corrections_are_saved_as_a_labelled_meeting(open_page, decide, saved):
    result = decide()
    page = open_page(result)
    page.get_by_role("button", name="Reject").nth(0).click()
    page.get_by_role("button", name="Reword").nth(0).click()
    page.get_by_role("textbox").fill("Stop supporting old laptops.")
    page.get_by_role("button", name="Add a decision").click()
    page.get_by_role("textbox").fill("Keep the budget.")
    page.get_by_text("The budget stays as it is.").click()
    page.get_by_role("button", name="Done").click()
    page.locator(".words").nth(0).click()
    page.get_by_role("button", name="Add to the evidence for 3").click()
    page.get_by_role("slider").fill("80")
    page.get_by_role("searchbox").fill("budget")
    expect(statements(page)).to_have_text(["Keep the budget."])

    meeting = saved(page)
    assert (meeting.id, meeting.utterances, meeting.labelled) == ("planning", result.meeting.utterances, True)
    assert [(d.gold.text, d.gold.utterances) for d in true_documents([meeting])] == [
        ("Stop supporting old laptops.", ("u3", "u4")),
        ("Hire 𝟚 testers.", ("u5", "u6")),  # The slider hides it, and drops nothing.
        ("Keep the budget.", ("u1", "u7")),
    ]


def test_the_keyboard_does_everything(open_page, decide, copied):
    page = open_page(decide())
    press(page, "j", "x", "ArrowDown", "x", "x", "e", "Escape", "j", "e", "ControlOrMeta+a")
    page.keyboard.type("Hire two.\n")
    press(page, "t", "ArrowDown", "a")
    page.keyboard.type("Keep the budget.\n")
    press(page, "a", "Escape", "/", "Tab", "Tab")
    expect(page.get_by_role("button", name="Copy as Markdown")).to_be_focused()
    markdown = copied(page)
    assert re.findall(r"\*\*(.*)\*\*", markdown) == [FOUND[1], "Hire two.", "Keep the budget."]
    assert "“The budget stays as it is.” — 1:00 Kofi" in markdown


def test_leaving_with_unsaved_changes_asks_first(open_page, decide):
    page = open_page(decide())
    page.get_by_role("button", name="Reject").first.click()
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    assert dialog.value.type == "beforeunload"
    dialog.value.accept()


def test_markup_stays_text_on_screen_in_the_copy_and_in_the_saved_file(open_page, hostile, saved, copied):
    page = open_page(hostile)
    statements(page).first.click()
    expect(page.locator(".words").first).to_have_text(hostile.meeting.utterances[0].text)
    expect(page.locator("h1")).to_have_text(hostile.meeting.id)
    assert page.evaluate("[window.taken, document.images.length, document.scripts.length]") == [None, 0, 2]
    assert copied(page) == render(hostile, "markdown")
    assert saved(page).utterances == hostile.meeting.utterances


def test_without_a_clipboard_the_markdown_is_shown(open_page, decide):
    page = open_page(decide())
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(render(decide(), "markdown"))


def test_a_meeting_without_times_speakers_or_decisions(open_page, decide, saved):
    page = open_page(decide("notes", [(None, "Hello."), (None, "Goodbye.")], timed=False))
    expect(page.locator("#no-decisions")).to_have_text("No decisions found.")
    assert not re.search("null|undefined|NaN|0:00", page.locator("#app").inner_text())
    meeting = saved(page)
    assert meeting.labelled and not meeting.summary


def test_the_log_searches_every_meeting_and_keeps_changes(open_page, decide, saved, copied):
    results = [decide(f"call {n}", [("Ana", f"Room {n}b is cold."), ("Bo", "Oh.")]) for n in range(147)]
    results += [decide("call 0"), decide("last", [("Ana", "We will heat room 12b.")])]
    page = open_page(results)
    expect(page.locator(".entry")).to_have_count(149)
    assert copied(page) == render(results, "markdown")

    page.get_by_role("link", name="call 100").click()
    page.get_by_role("link", name="All meetings").click()
    expect(page.get_by_role("link", name="call 100")).to_be_in_viewport()

    page.get_by_role("searchbox").fill('"room 12b"')
    expect(page.locator("#log-status")).to_have_text("1 decision and 2 matching lines in 2 meetings")
    expect(page.locator(".entry h2")).to_have_text(["last", "call 12"])
    statements(page).click()
    expect(page.locator(".evidence")).to_contain_text("We will heat room 12b.")
    page.get_by_role("button", name="Reject").click()
    page.go_back()
    expect(page.locator("#log-status")).to_have_text("0 decisions and 2 matching lines in 2 meetings")
    meeting = saved(page, "Save changes as JSON")
    assert (meeting.id, meeting.summary) == ("last", ())


def test_on_a_phone_one_pane_shows_at_a_time(open_page, decide):
    page = open_page(long_meeting(decide, 2000, "x" * 80), viewport=PHONE, is_mobile=True, has_touch=True)
    expect(page.locator("#transcript")).to_be_hidden()
    statements(page).nth(1).tap()
    expect(page.locator("#transcript mark.indicator")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("#show-decisions").tap()
    expect(statements(page)).to_have_count(2)


def test_text_has_enough_contrast_in_light_and_dark(open_page, decide):
    def luminance(name):
        colour = page.evaluate("n => getComputedStyle(document.body).getPropertyValue('--' + n)", name)[1:]
        channels = bytes.fromhex(colour if len(colour) == 6 else "".join(2 * digit for digit in colour))
        linear = [((c / 255 + 0.055) / 1.055) ** 2.4 if c > 10 else c / 255 / 12.92 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page = open_page(decide())
    pairs = [("ink", mark) for mark in ("indicator", "argument", "hit")] + [("on-accent", "accent")]
    pairs += [
        (text, ground) for text in ("muted", "accent", "warning") for ground in ("paper", "card", "wash")
    ]
    pairs += [(f"speaker-{n}", "wash") for n in range(6)]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert (luminance("paper") < luminance("ink")) == (scheme == "dark")
        for pair in pairs:
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (scheme, pair)  # WCAG's level AA


def test_print_has_all_that_stands_on_white_and_no_controls(open_page, decide):
    page = open_page(long_meeting(decide, 1800), color_scheme="dark")
    page.get_by_role("button", name="Reject").first.click()
    page.emulate_media(media="print")
    expect(statements(page)).to_have_text(["Order 1799 chairs."])
    expect(page.locator("input:visible, .quiet:visible, #save:visible")).to_have_count(0)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.locator("#transcript").evaluate("pane => pane.scrollHeight <= pane.clientHeight")


def test_without_scripts_the_decisions_still_show(open_page, decide):
    page = open_page(decide(), java_script_enabled=False)
    assert all(text in page.locator("body").inner_text() for text in FOUND)
