"""Takes report.png from an output of `resolve`. Needs Chromium on the PATH.

crosscoref resolve examples/strike examples/news --model fast -o all.jsonl
python docs/scripts/build_screenshot.py all.jsonl
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from crosscoref import Result

result = Result.load(sys.argv[1])
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    result.save_html(path := Path(folder, "report.html"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1400, "height": 720})
    page.goto(path.as_uri())
    page.wait_for_selector(".outline")
    counts = page.locator(".outline").first.locator(".dated .open").all()  # each says "N sources"
    max(counts, key=lambda count: int(count.inner_text().split()[0])).click()
    page.wait_for_selector("#sources .quote")
    page.mouse.move(0, 0)
    page.screenshot(path=Path(__file__).parents[1] / "images/report.png")
