"""Drives the HTML pages in a real browser. Set CROSSCOREF_BROWSER=firefox for Firefox."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

DESK, PHONE = 1400, 390
IN_FIREFOX = os.environ.get("CROSSCOREF_BROWSER") == "firefox"


@contextmanager
def browser_page():
    names = ["firefox-esr", "firefox"] if IN_FIREFOX else ["chromium", "chromium-browser"]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"needs {names[0]} on the PATH")
    with sync_playwright() as playwright:
        if IN_FIREFOX:  # this channel drives an ordinary Firefox, and not Playwright's own build
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            arguments = ["--disable-gpu", "--disable-background-networking"]
            browser = playwright.chromium.launch(executable_path=program, args=arguments)
        yield browser.new_page()
        browser.close()


def visit(page, url):
    """As if the link were pasted into a new tab."""
    page.goto("about:blank")
    page.goto(url)
    settle(page)


def settle(page):
    page.wait_for_selector("body:not(:has([aria-busy=true]))")


def click(locator):
    locator.click()
    settle(locator.page)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
        settle(page)


def back(page):
    page.evaluate(
        "new Promise(done => { addEventListener('popstate', () => done()); history.back() })"
    )
    settle(page)


def reload(page):
    page.reload()
    settle(page)
