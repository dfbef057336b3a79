"""Times opening and searching a log in headless Chromium.

python benchmarks/log_page.py FOLDER/log.html

`benchmarks/archive.py` writes such a log. CPU seconds are those of all the browser's processes: a busy
machine changes them less than the seconds that pass. Needs Playwright, and Chromium on PATH.
"""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

SEARCHES = ("68000", "budget", "motion carries", "the")
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MILLISECONDS = 300_000
SETTLING_MILLISECONDS = 5000
"""The browser goes on starting after it has opened a page."""


@contextmanager
def timed(label: str, page: Page, tools: CDPSession) -> Iterator[None]:
    """Prints how long the block took, up to the next frame."""

    def cpu() -> float:
        return sum(process["cpuTime"] for process in tools.send("SystemInfo.getProcessInfo")["processInfo"])

    used, start = cpu(), time.perf_counter()
    yield
    page.evaluate("new Promise(requestAnimationFrame)")
    seconds = time.perf_counter() - start
    print(f"{label:38}{seconds:6.2f} s {cpu() - used:6.2f} CPU-s  {page.text_content('#log-status')}")


def measure(browser: Browser, log: Path) -> None:
    page, tools = browser.new_page(offline=True), browser.new_browser_cdp_session()
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.wait_for_timeout(SETTLING_MILLISECONDS)
    with timed("open, to the first meetings", page, tools):
        page.goto(log.resolve().as_uri(), wait_until="commit")
        page.locator(".entry").first.wait_for()
    with timed("  and the rest of the file", page, tools):
        page.wait_for_load_state()
    status = page.locator("#log-status")
    for words in SEARCHES:
        before = status.text_content() or "nothing yet"
        with timed(f"search {words}, to the items", page, tools):
            page.fill("#search", words)
            page.press("#search", "Enter")
            status.filter(has_not_text=before).filter(has_text=" ").wait_for()
        with timed("  and every line", page, tools):
            status.filter(has_not_text="still searching").wait_for()
    with timed("open a meeting", page, tools):
        page.locator(".logged").first.click()
        page.locator(".selected.card").wait_for()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        measure(browser, Path(sys.argv[1]))
