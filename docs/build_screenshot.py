"""Takes report.png from an output of `resolve`. Needs Chromium on the PATH.

crosscoref resolve examples/strike examples/news --model fast -o all.jsonl
python docs/build_screenshot.py all.jsonl
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Locator, sync_playwright

from crosscoref import Result


def sources(row: Locator) -> int:
    return int(row.locator(".what .fact").first.inner_text().split()[0])


result = Result.load(sys.argv[1])
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    result.save_html(path := Path(folder, "report.html"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1400, "height": 700})
    page.goto(path.as_uri())
    max(page.locator(".dated").all()[:5], key=sources).click()
    page.mouse.move(0, 0)
    page.screenshot(path=Path(__file__).with_name("report.png"))
