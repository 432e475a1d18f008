import shutil
from dataclasses import replace

import pytest

from crosscoref import Document, Mention, Result


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_page(result):
            path = tmp_path_factory.mktemp("report") / "report.html"
            result.save_html(path)
            page = browser.new_page(viewport={"width": 1400, "height": 800})
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(path.as_uri())
            return page

        yield open_page
        browser.close()
    assert not errors


def test_a_click_shows_every_coreferent_even_in_other_stories(show, news):
    page = show(news)
    firm = next(cluster for cluster in news.entities if cluster.label == "Northwind Robotics")
    page.locator(f"#documents [data-cluster={firm.id}]").first.click()
    assert sorted(page.locator("#detail mark").all_inner_texts()) == sorted(
        m.text for m in firm.mentions
    )
    page.locator("#detail .row", has_text="merger-3.txt").first.click()
    assert page.locator("#documents h3").first.inner_text() == "merger-3.txt"


def test_search_and_keyboard(show, news):
    page = show(news)
    page.keyboard.press("/")
    page.keyboard.type("calder")
    page.get_by_text("1 story", exact=True).wait_for()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "Calder Labs" in page.locator("#detail h3").inner_text()
    assert page.locator("#detail :focus").count() == 1
    page.keyboard.press("Escape")
    assert page.locator("#clusters :focus").count() == 1


def test_markup_stays_text_and_offsets_count_code_points(show):
    markup = "</script><img src=x onerror=\"document.title='ran'\">"
    mentions = [Mention(3, 3 + len(markup), "entity", "e1")] * 2
    page = show(Result([Document(markup, f"😀😀 {markup} end", markup, mentions)]))
    page.locator("#documents mark").click()
    assert page.locator("#documents mark").inner_text() == markup
    assert page.locator("img").count() == 0 and page.title() != "ran"


def test_only_one_story_is_drawn(show, news):
    documents = [
        replace(d, id=f"{d.id}{n}", group=f"{d.group}-{n}")
        for n in range(500)
        for d in news.documents
    ]
    page = show(Result(documents))
    assert page.locator("#count").inner_text() == "1,000 stories"
    assert page.locator("article").count() == 3 and page.locator("#stories .row").count() == 101
