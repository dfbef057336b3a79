"""Makes images/page.png from what `relextract summarize` finds in the sample meeting.

Run `python docs/screenshot.py`. It needs Playwright, Pillow, and Chromium on PATH.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
TRANSCRIPT = DOCS.parent / "tests" / "samples" / "teams.vtt"
IMAGE = DOCS / "images" / "page.png"
OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("no Chromium on PATH")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "page.html"
        subprocess.run(
            [sys.executable, "-m", "relextract", "summarize", TRANSCRIPT, "-o", report], check=True
        )
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE])
        page = browser.new_page(viewport={"width": 1280, "height": 840}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.locator(".statement").first.click()
        page.mouse.move(0, 0)
        screenshot = Image.open(io.BytesIO(page.screenshot()))
    IMAGE.parent.mkdir(exist_ok=True)
    # A palette keeps the file small.
    screenshot.convert("RGB").quantize(256).save(IMAGE, optimize=True)


if __name__ == "__main__":
    main()
