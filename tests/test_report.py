import shutil
from dataclasses import replace

import pytest
from marked import BID, FLOOD, QUIT, RECALLED, RESULT, RUNNING, SALE, marked
from playwright.sync_api import expect, sync_playwright

from crosscoref import Document, Mention, Result
from crosscoref.documents.search import words
from crosscoref.evaluation.error_analysis import Judged, link_errors
from crosscoref.report.errors import write_errors

_ARGUMENTS = "--disable-gpu --disable-background-networking".split()
_WORDY = f"{'Seventeen words. ' * 3}[Acme|e1] [rose|v7 arg0=e1] {'again ' * 80}at last."
LONG = Result([marked(f"d{n:03}", _WORDY) for n in range(130)])
PHONE = 390


@pytest.fixture(scope="module")
def browser_page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_ARGUMENTS)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def show(browser_page, tmp_path):
    page, errors, path = browser_page, [], tmp_path / "report.html"

    def open_page(result=RESULT, width=1400, address="#page=articles"):
        if isinstance(result, Result):
            result.save_html(path)
        else:
            write_errors(*result, path)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")
        page.goto(path.as_uri() + address)
        return page

    def failed(error):
        errors.append(error)

    page.on("pageerror", failed)
    yield open_page
    page.remove_listener("pageerror", failed)
    assert not errors


def search(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def labels(page):
    return page.locator("#clusters .row > :first-child")


def top(page, pane="main"):
    return page.locator(pane).evaluate("pane => Math.round(pane.scrollTop)")


@pytest.mark.parametrize("width", [1400, PHONE])
def test_it_opens_on_the_chronology_one_step_from_every_source(show, width):
    page = show(RUNNING, width, address="")
    expect(page.locator(".outline h3")).to_contain_text(["Acme buys Bolt", "Heavy rain"])
    expect(page.locator(".dated .quote")).to_have_text([BID, SALE, FLOOD])
    expect(page.locator(".dated > :first-child")).to_have_text(
        ["2019-03-01", "reported 2019-04-03", "2019-02"]
    )
    places = page.locator(".axis i").evaluate_all("dots => dots.map(dot => dot.style.left)")
    assert places == ["0%", "100%"] and page.locator(".second:visible").count() == 0
    page.locator(".dated").first.click()
    expect(page.locator("#detail .quote:visible")).to_have_text([BID, RECALLED, BID])
    expect(page.locator("#detail .source").nth(1)).to_contain_text("A sale2019-04-03")
    page.locator("#detail .row").nth(1).click()
    expect(page.locator(".target:focus")).to_have_text(RECALLED)
    expect(page.locator(".target")).to_be_in_viewport()
    page.click("#views [value=story]")
    page.get_by_text("Add 1 lesser development").click()
    expect(page.locator(".dated .quote")).to_have_text([BID, SALE, QUIT])
    page.get_by_text("All stories").click()
    expect(page.locator(".outline")).to_have_count(2)


def test_an_entitys_page_has_its_developments_first_and_folds_sayings(show):
    page = show(RUNNING, address="#story=story-1&cluster=e1&page=timeline")
    expect(page.locator("#documents h4")).to_have_text(["Developments", "Events"])
    expect(page.locator(".dated .quote")).to_have_text([BID, SALE])
    expect(page.locator(".what:has(b) .fact:last-child")).to_have_text(
        ["Acme bids for Bolt", "A sale"]
    )
    page.get_by_text("Add 1 verb of saying").click()
    expect(page.locator(".dated b")).to_have_text(["offer", "bought", "said"])
    page.locator(".dated").nth(1).click()
    expect(page.locator("#detail .quote")).to_have_text([SALE])
    expect(page.locator("#title")).to_have_text("Acme Corp: timeline")


def test_a_click_shows_every_coreferent_and_says_its_story(show):
    page = show()
    page.locator("#documents [data-cluster=e1]").first.click()
    expect(page.locator("#detail mark")).to_have_text(
        ["Acme", "Acme Corp", "the firm", "Acme", "Acme"]
    )
    page.locator("#detail .row", has_text="Flood in Leeds").click()
    expect(page.locator("#documents h3")).to_have_text(["c"])
    expect(page.locator("#documents .target:focus")).to_have_text("Acme")
    press(page, "Escape")
    expect(page.locator("#title")).to_have_text("Acme buys Bolt")
    expect(page.locator("#detail :focus")).to_contain_text("Flood in Leeds")


def test_another_story_empties_the_coreferents(show):
    page = show()
    page.click("#clusters [data-cluster=v1]")
    expect(page.locator("#detail .row:not(:has(mark))")).to_have_text(
        ["Acme Corpwho", "Boltwhat, or whom", "Leedswhere"]
    )
    page.locator("#stories .row").last.click()
    expect(page.locator("#detail .row")).to_have_count(0)


def test_reload_back_and_a_copied_link_keep_the_choices_and_the_form(show):
    page = show()
    page.locator("#stories .row").last.click()
    page.check("#singletons")
    page.select_option("#type", "event")
    search(page, "flood")
    page.click("#clusters .row")
    link = page.url

    def as_chosen():
        expect(page.locator("#documents .quote")).to_have_text(["A flood hit Leeds."])
        expect(page.locator("#detail h3")).to_have_text("flood")
        expect(page.locator("#search")).to_have_value("flood")
        expect(labels(page)).to_have_text(["flood"])

    for leave_and_return in (
        page.reload,
        lambda: (page.goto("about:blank"), page.go_back()),
        lambda: (page.locator("#stories .row").click(), page.go_back()),
    ):
        leave_and_return()
        as_chosen()
    page.go_back()
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(labels(page)).to_have_text(["flood", "lent"])
    page.go_back()
    page.go_back()
    expect(page.locator("#singletons")).not_to_be_checked()
    expect(page.locator("#type")).to_have_value("")
    expect(labels(page)).to_have_text(["Acme Corp", "Leeds"])
    page.goto("about:blank")
    page.goto(link)
    as_chosen()
    press(page, "Escape")
    expect(page.locator("#detail h3")).to_have_count(0)


def test_a_broken_address_opens_the_front_page_and_esc_stays_there(show):
    page = show(address="#%E0%A4%A")
    here = page.url.partition("#")[0]
    for broken in (
        "story=gone&cluster=e1&doc=a&mention=1&page=timeline",
        "page=constructor&type=x&pane=__proto__",
        "development=length&pane=clusters&page=results",
    ):
        page.goto(f"{here}#{broken}")
        expect(page.locator(".outline:visible")).to_have_count(2)
    for position in ("length", "constructor", "-1", "99"):
        page.goto(f"{here}#story=story-1&doc=a&mention={position}&sentence={position}")
        expect(page.locator("#documents h3")).to_have_text(["a", "b", "a-copy"])
    page = show(address="")
    for _ in range(2):
        page.locator(".dated").first.click()
        expect(page.locator("#detail .row")).not_to_have_count(0)
        press(page, "Escape")
        expect(page.locator("#detail .row")).to_have_count(0)
        press(page, "Escape Escape")
    assert page.url.startswith(here)


def test_a_far_jump_keeps_the_order_and_back_and_reload_keep_the_place(show):
    page = show(LONG)
    page.click("#clusters [data-cluster=e1]")
    page.get_by_text("Show more (30 left)").click()
    page.locator("main").evaluate("pane => pane.scrollTo(0, 900)")
    row = page.locator("#detail .row", has_text="d125")
    expect(row.locator(".quote")).to_have_text(f"Acme rose {'again ' * 80}at last.")
    row.click()
    expect(page.locator("article", has_text="d125").locator(".target")).to_be_in_viewport()
    assert page.locator("article h3").all_inner_texts() == [d.id for d in LONG.documents[:126]]
    page.locator("main").evaluate("pane => pane.scrollBy(0, -3000)")
    places = top(page), top(page, "aside")
    page.reload()
    assert (top(page), top(page, "aside")) == places
    page.go_back()
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()
    assert top(page) == 900
    page.get_by_text("Timeline: ").click()
    expect(page.locator("article")).to_have_count(0)
    page.go_back()
    expect(page.locator("article").first).to_contain_text("d000")
    assert top(page) == 900


@pytest.mark.parametrize("width", [1400, PHONE])
def test_search_gives_sentences_best_first(show, width):
    page = show(width=width, address="")
    bought, resigned = "Acme bought Bolt in Leeds.", "Ms. Zoë O’Hara did not resign."
    for query, sentences in {
        "leeds BOLT": [bought, "The takeover pleased O’Hara."],  # as words, then as participants
        "o'hara ZOE": [resigned, "The takeover pleased O’Hara."],  # as a name behind a mention
        "hit leeds": ["A flood hit Leeds."],
        "pumps flood": ["A flood hit Leeds.", "Acme lent pumps."],
        "v6": ["Acme lent pumps."],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#documents .quote:visible")).to_have_text(sentences)
    search(page, "pump")
    expect(labels(page)).to_have_text(["pumps"])
    press(page, "Enter")
    expect(page.locator("#documents .target:focus")).to_have_text("Acme lent pumps.")


def test_a_mistyped_query_leaves_the_cluster_open(show):
    page = show()
    page.click("#clusters [data-cluster=e1]")
    search(page, "zeppelin")
    expect(page.locator("#count")).to_have_text("0 stories")
    expect(page.locator("#documents")).to_have_text("No sentence has these words.")
    expect(page.locator("#detail h3")).to_have_text("Acme Corp")
    page.fill("#search", "")
    expect(page.locator("article")).to_have_count(3)
    expect(page.locator("#detail h3")).to_have_text("Acme Corp")


def test_a_filter_counts_what_it_hides_and_leaves_no_old_highlight(show):
    text = "[Acme|e1] hired [Zoë|e4] and [Al|e9 type=person]. [Acme|e1] paid [Zoë|e4] [$5|e8]."
    page = show(Result([marked("d", text)]), address="#cluster=e8")
    expect(page.locator("#documents mark").last).to_have_text("$5")
    page.click("#clusters [data-cluster=e1]")
    expect(page.locator("#documents mark")).to_have_text(["Acme", "Zoë"] * 2)
    page.select_option("#type", "person")
    expect(labels(page)).to_have_text(["Zoë O’Hara"])
    expect(page.locator("#clusters p")).to_contain_text("1 singleton hidden")
    expect(page.locator("#documents mark")).to_have_text(["Zoë"] * 2)
    page.check("#singletons")
    expect(labels(page)).to_have_text(["Zoë O’Hara", "Al"])


def test_a_dashed_mention_is_explained_on_a_phone(show):
    page = show(width=PHONE)
    page.click("#documents .weak")
    expect(page.get_by_text("is an unsure link")).to_be_in_viewport()


def test_a_hidden_or_covered_mention_can_be_jumped_to(show):
    mentions = [Mention(0, 8, "event", "v1"), Mention(0, 8, "entity", "e1")]
    result = Result([Document("d", "Takeover", "g", mentions)])
    page = show(result, address="#doc=d&mention=0&cluster=v1&singletons=1")
    expect(page.locator("#documents .target.event")).to_have_text("Takeover")


def test_the_page_and_find_fold_words_alike(show):
    texts = ["Zoë O’Hara's U.S.-led ﬁrm", "Straße_9 a.m. 'so' Amazon.com", "İzmir 東京 3.5", "$"]
    texts += ["Łódź Ørsted Đà Ðór Ħamrun Diyarbakır Æon Œuvre Þór", "McDonald's"]
    page = show()
    for ending in (False, True):
        folded = page.evaluate("([texts, s]) => texts.map(t => words(t, s))", [texts, ending])
        assert folded == [list(words(text, ending)) for text in texts]
    assert page.evaluate("""hasAll(searchable("At McDonald's"), ["mcdonalds", "mcdonald"])""")


def test_each_pane_takes_one_press_of_tab(show):
    page = show(LONG)
    page.click("#clusters [data-cluster=e1]")
    page.keyboard.press("/")
    stops = []
    for _ in range(6):
        press(page, "Tab")
        stops.append(page.evaluate("document.activeElement.closest('[id]').id"))
    assert stops == ["type", "singletons", "stories", "clusters", "documents", "detail"]
    assert page.locator(".list :is(button, [tabindex]):not([tabindex='-1'])").count() == 4
    press(page, "Shift+Tab ArrowDown ArrowRight ArrowRight Enter")
    expect(page.locator("article", has=page.locator(".target"))).to_contain_text("d002")


def test_titles_dates_types_and_weak_links(show):
    page = show()
    expect(page.locator("#stories .row").first).to_contain_text("2019-04-03 to 2019-05-01")
    expect(page.locator("article").last).to_contain_text("copy of a")
    expect(page.locator("#clusters [data-cluster=v1]")).to_contain_text("Acme Corp, Bolt · 2019")
    expect(page.locator("#documents .weak")).to_have_text(["the firm"])

    def colours(selector):
        script = "all => all.map(e => getComputedStyle(e).backgroundColor)"
        return page.locator(selector).evaluate_all(script)

    legend = colours("#legend > *")
    assert len(set(legend)) == len(legend) and set(colours("#documents mark")) <= set(legend)


def test_an_entitys_page_has_the_timeline_that_python_gives(show):
    page = show()
    page.click("#clusters [data-cluster=e1]")
    page.get_by_text(", 4 events").click()
    page.reload()
    events = RESULT.timeline("e1")
    expect(page.locator(".dated b")).to_have_text([event.label for event in events])
    expect(page.locator(".dated .sentence")).to_have_text([event.sentence for event in events])
    expect(page.locator(".dated:has(b) > :first-child")).to_have_text(
        ["1987", "2019-04-02", "reported 2019-05-01", "undated"]
    )
    expect(page.locator(".dated:has(b)").nth(1)).to_contain_text("2 sources")
    expect(page.locator(".dated .status")).to_have_text(["possible"])
    page.locator(".dated").last.click()
    expect(page.locator("#documents .target")).to_have_text("lent")


@pytest.mark.parametrize(("width", "panes"), [(1400, 4), (1024, 4), (768, 4), (390, 1)])
def test_the_layout_fits(show, width, panes):
    page = show(LONG, width)
    assert page.locator(".pane:visible").count() == panes
    assert page.locator("main").bounding_box()["width"] >= max(350, 0.4 * width)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [width, 800]
    page.locator("#documents mark").first.click()
    page.locator("#detail .row", has_text="d007").click()
    expect(page.locator(".target:visible")).to_be_in_viewport()
    page.click("#views [value=story]")
    assert page.locator(".pane:visible").count() == min(panes, 3)
    assert page.evaluate(size) == [width, 800]


def test_markup_stays_text_and_offsets_count_code_points(show):
    markup = '</script><img src=x onerror="window.ran=1">&story=%'
    mentions = [Mention(3, 3 + len(markup), "entity", markup, extra={"name": markup})] * 2
    document = Document(markup, f"😀😀 {markup} end", markup, mentions, {"story_title": markup})
    page = show(Result([document]))
    page.locator("#documents mark").click()
    page.reload()
    expect(page.locator("#documents .target, #detail h3, #title")).to_have_text([markup] * 3)
    search(page, "img")
    expect(page.locator("#documents .quote")).to_have_text([document.text])
    assert page.locator("img").count() == 0 and not page.evaluate("window.ran")


def test_only_some_stories_are_drawn(show):
    page = show(
        Result([replace(RESULT.documents[3], id=f"d{n}", group=f"g{n}") for n in range(1000)])
    )
    assert page.locator("#count").inner_text() == "1,000 stories"
    assert page.locator("article").count() == 1 and page.locator("#stories .row").count() == 101
    page.click("#views [value=story]")
    page.get_by_text("All stories").click()
    expect(page.locator(".outline")).to_have_count(10)


def test_errors_have_headings_and_filters(show):
    def judged(document, gold, found):
        return Judged(document, 0, 4, "g", "word", False, gold, found)

    merged = list(link_errors([judged("a", "1", "x"), judged("b", "2", "x")]))
    missed = list(link_errors([judged("a", "1", "x"), judged("c", "1", "y")]))
    texts = {"a": "Acme rose", "b": "Bolt <img>", "c": "Acme fell"}
    page = show(
        ({"event": merged + missed, "entity": missed}, texts, {"a": "1", "b": "2", "c": "1"})
    )
    expect(page.locator("h2")).to_have_text(["Event errors: 2", "Entity errors: 1"])
    page.select_option("[name=error]", "wrong merge")
    expect(page.locator("h2:visible")).to_have_text(["Event errors: 1"])
    page.select_option("[name=error]", "")
    page.select_option("[name=topic]", "2")
    expect(page.locator("output")).to_have_text("1 of 3 errors")
    page.select_option("[name=topic]", "")
    page.fill("[name=words]", "FELL")
    expect(page.locator("output")).to_have_text("2 of 3 errors")
    expect(page.locator("th:visible").last).to_have_text("A mention that it lost")
    assert page.locator("img").count() == 0
