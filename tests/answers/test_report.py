"""The report and the page of errors, in a real browser."""

import io
from dataclasses import replace

import pytest
from browsing import DESK, IN_FIREFOX, PHONE, back, browser_page, click, press, reload, visit
from marked import BID, FLOOD, QUIT, RECALLED, RESULT, RUNNING, SALE, developed, marked
from playwright.sync_api import expect
from pypdf import PdfReader

from crosscoref import Document, Mention, Result
from crosscoref.answers.brief import write_brief
from crosscoref.chronology.developments import findings_of, with_developments
from crosscoref.documents.search import words
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.error_analysis import Judged, link_errors
from crosscoref.research.evaluation.error_page import write_errors

_SOURCES = {
    "early": {"outlet": "Courier", "title": "Acme bids", "url": "https://www.courier.example/1"},
    "again": {"outlet": "Reprint"},
    "late": {"outlet": "Wire", "url": "javascript:alert(1)", "opinion": True},
    "wet": {"outlet": "Herald"},
}
SOURCED = Result([replace(d, extra=d.extra | _SOURCES[d.id]) for d in RUNNING.documents])
_WORDY = f"{'Seventeen words. ' * 200}[Acme|e1] [rose|v7 arg0=e1] {'again ' * 40}at last. "
LONG = Result([marked(f"d{n:03}", _WORDY * 2) for n in range(60)])
ARTICLE = "#page=article&story=story-1&article="


def busy(n_stories, n_rows):
    """Stories of 40 articles, each with `n_rows` developments of which most fall on one day."""
    documents, rows = [], []
    for story in range(n_stories):
        for n in range(40):
            id_, text = f"s{story}-{n}", f"Thing {n} happened in town {story}."
            date = "2019-03-02" if n else "2019-05-01"
            documents.append(marked(id_, text, f"story-{story:02}", document_date=date))
            if n < n_rows:
                rows.append((f"d{len(rows) + 1}", date, 0.9 - n / 100, [], {id_: text}))
    return developed(documents, *rows)


BUSY = busy(12, 20)


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        yield page


@pytest.fixture
def show(page, tmp_path):
    """Opens a report, or a file. No script may fail."""
    errors = []

    def show(shown=RESULT, address="", width=DESK):
        if isinstance(shown, Result):
            shown.save_html(tmp_path / "report.html")
            shown = tmp_path / "report.html"
        page.set_viewport_size({"width": width, "height": 800})
        visit(page, shown.as_uri() + address)
        return page

    def failed(error):
        errors.append(error)

    page.on("pageerror", failed)
    yield show
    page.remove_listener("pageerror", failed)
    assert not errors


def search(page, query):
    page.fill("#search", query)
    press(page, "Enter")


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def link(page, text):
    return page.locator("a", has_text=text).first


def is_uncovered(locator):
    """Whether its first and last lines are on the screen, with nothing over them."""
    return locator.evaluate("""element => {
        const lines = [...element.getClientRects()];
        const spots = [[lines[0], lines[0].top + 2], [lines.at(-1), lines.at(-1).bottom - 2]];
        return spots.every(([line, y]) =>
            element.contains(document.elementFromPoint(line.left + line.width / 2, y)));
    }""")


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_it_opens_on_the_chronology_one_step_from_every_source(show, width):
    page = show(SOURCED, width=width)
    assert texts(page, ".outline h2") == ["Acme buys Bolt", "Heavy rain in the north"]
    assert texts(page, ".what") == [BID, SALE, FLOOD]
    assert texts(page, ".when") == ["2019-03-01", "2019-04-03reported", "2019-02"]
    assert texts(page, ".dated p.quiet")[0] == (
        "2 sources · Courier, “Acme bids”, 2019-03-02 · courier.example ↗"
    )
    click(page.locator(".when").first)
    assert texts(page, "#sources .quote:visible") == [BID, RECALLED, BID]
    assert texts(page, ".source")[-1].endswith("Reprint · 2019-03-03 · copy of Courier")
    click(page.locator("#sources .quote").nth(1))
    assert texts(page, ".target:focus") == [RECALLED] and is_uncovered(page.locator(".target"))
    click(link(page, "Chronology"))
    assert texts(page, "h1") == ["What happened"] and page.locator(".outline").count() == 2


def test_an_article_is_headed_by_its_source_and_only_web_links_are_live(show):
    page = show(SOURCED, ARTICLE + "early")
    assert texts(page, "h1, .about") == ["Acme bids", "Courier · 2019-03-02 · courier.example ↗"]
    assert page.locator(".web").get_attribute("href") == "https://www.courier.example/1"
    click(link(page, "next"))
    assert texts(page, "h1, .about") == ["A sale", "Wire · 2019-04-03 · opinion"]
    assert page.locator("a:not([href^='#'])").count() == 0


def test_sources_are_counted_by_outlet(show):
    page = show(Result([replace(d, extra=d.extra | {"outlet": "Wire"}) for d in RUNNING.documents]))
    assert texts(page, ".dated .open")[0] == "1 source"
    assert texts(page, ".outline p")[0].endswith("3 articles · 1 source")


def test_furniture_is_greyed_and_the_text_is_whole(show):
    text = "😀 Photo: [Acme|e1]\n[Acme|e1] rose."
    document = marked("d", text, furniture=[[0, 13]])
    page = show(Result([document]), ARTICLE + "d")
    assert texts(page, ".furniture") == ["😀 Photo: Acme"]
    assert page.locator(".text").text_content() == document.text
    colours = "all => all.map(element => getComputedStyle(element).color)"
    assert len(set(page.locator(".text, .furniture").evaluate_all(colours))) == 2


def test_a_row_shows_its_display_and_says_if_it_is_edited_or_background(show):
    changes = {"d4": {"background": True}, "d2": {"edited": True, "display": "[Acme Corp] won."}}
    findings = [
        finding._replace(development=replace(d, **changes.get(d.id, {})))
        for finding in findings_of(RUNNING.documents)
        for d in [finding.development]
    ]
    page = show(Result(with_developments(RUNNING.documents, findings)))
    assert texts(page, ".what") == [BID, "[Acme Corp] won.", FLOOD]
    assert texts(page, ".when")[1:] == ["2019-04-03reportededited", "2019-02background"]


def test_the_sources_name_the_development_and_lead_with_the_quoted_one(show):
    result = developed(
        SOURCED.documents[:3], ("d1", None, 0.8, [], {"late": RECALLED, "again": BID, "early": BID})
    )
    page = show(result)
    click(page.locator(".when"))
    assert texts(page, "#sources h3") == [RECALLED]
    assert texts(page, "#sources .quote") == [RECALLED, BID, BID]
    assert texts(page, ".source")[0].startswith("A salequoted · Wire")


def test_choosing_a_lesser_development_keeps_the_list(show):
    page = show(RUNNING, "#page=story&story=story-1")
    click(link(page, "Add 1 lesser development"))
    click(page.locator(".when").last)
    assert texts(page, ".what") == [BID, SALE, QUIT]
    click(link(page, "Hide 1 lesser development"))
    assert texts(page, "[aria-current] .what, #sources h3") == [QUIT, QUIT]


def test_every_view_and_choice_survives_a_reload_back_and_a_copied_link(show):
    page = show(BUSY)

    def view():
        shown = texts(page, "main, #sources, [aria-current]")
        return page.url.partition("#")[2], shown, page.input_value("#search")

    steps = [
        lambda: click(link(page, "Show more")),
        lambda: click(page.locator(".outline").last.locator(".when").last),  # the twelfth story
        lambda: click(page.locator(".outline h2 a").last),
        lambda: click(link(page, "lesser developments")),
        lambda: click(page.locator(".when").nth(17)),
        lambda: click(page.locator("#sources .quote")),
        lambda: click(link(page, "Singletons")),
        lambda: click(link(page, "Events")),
        lambda: search(page, "town 11"),
        lambda: click(link(page, "Show more")),
    ]
    views, urls = [view()], []
    for step in steps:
        step()
        assert view() not in views
        views.append(view())
        urls.append(page.url)
    reload(page)
    for earlier in reversed(views[1:]):
        assert view() == earlier
        back(page)
    assert view() == views[0]
    for url, expected in zip(urls, views[1:], strict=True):
        visit(page, url)
        assert view() == expected
        assert all(map(is_uncovered, page.locator("main .dated[aria-current]").all()))


def test_a_broken_address_opens_something_sensible(show):
    page = show(address="#%E0%A4%A")
    for broken, heading in {
        "page=constructor&story=story-1&__proto__=1&outlines=-5": "What happened",
        "page=story&story=gone&in=gone&cluster=e1": "What happened",
        "page=timeline&story=story-1&entity=v1&in=story-1&development=length": "Acme buys Bolt",
        "page=article&story=story-1&article=gone": "Acme buys Bolt",
        "page=article&story=story-1&article=a&at=5-9999&type=x": "a",
        "q=%24&results=1": "Search: $",
    }.items():
        page.evaluate("hash => location.hash = hash", broken)
        expect(page.locator("main[aria-busy=false] h1")).to_have_text(heading)


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_dots_of_a_busy_day_lie_apart_and_open_their_own_rows(show, width):
    page = show(busy(1, 14), width=width)
    hits = page.locator(".dot").evaluate_all("""dots => dots.map(dot => {
        const { left, top, width, height } = dot.getBoundingClientRect();
        return [0.2, 0.8].every(at =>
            document.elementFromPoint(left + at * width, top + at * height) === dot);
    })""")
    assert hits == [True] * 14
    dot = page.locator(".dot[title*='Thing 9 ']")
    click(dot)
    assert texts(page, "[aria-current] .what") == ["Thing 9 happened in town 0."]
    assert is_uncovered(page.locator(".dated[aria-current]"))


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_a_jump_shows_the_whole_sentence_and_back_and_reload_keep_the_place(show, width):
    def place():
        return page.evaluate("[scrollY, document.querySelector('aside').scrollTop].map(Math.round)")

    page = show(LONG, "#page=clusters&story=story-1", width)
    click(page.locator(".cluster .open").first)
    click(page.locator("#sources .button a"))
    expect(page.locator("#sources .quote :focus")).to_have_count(1)
    for row in (70, 71):  # two sentences of one article
        click(page.locator("#sources .quote").nth(row))
        assert texts(page, "h1, .target") == ["d035", f"Acme rose {'again ' * 40}at last."]
        assert is_uncovered(page.locator(".target"))
    page.evaluate("scrollBy(0, -300)")
    left = place()
    page.wait_for_function(f"() => Math.round(history.state?.top) === {left[0]}")
    reload(page)
    assert place() == left
    click(link(page, "Chronology"))
    back(page)
    assert place() == left and min(left) > 0


def test_a_name_leads_to_its_timeline_with_developments_first_and_sayings_folded(show):
    page = show(RUNNING)
    assert texts(page, ".name") == ["Acme", "Bolt", "Bolt", "Acme", "Leeds"]
    click(page.locator(".name").first)
    assert texts(page, "main :is(h1, h2)") == ["Acme Corp: timeline", "Developments", "Events"]
    assert texts(page, ".what") == [BID, SALE]
    click(link(page, "Add 1 verb of saying"))
    assert texts(page, ".dated b") == ["offer", "bought", "said"]
    click(page.locator(".when").nth(1))
    assert texts(page, "h1, #sources .quote") == ["Acme Corp: timeline", SALE]


def test_a_timeline_has_the_events_that_python_gives(show):
    page = show(address="#page=timeline&story=story-2&entity=e1")
    events = RESULT.timeline("e1")
    assert texts(page, ".dated b") == [event.label for event in events]
    assert texts(page, ".sentence") == [event.sentence for event in events]
    dates = texts(page, ".dated:has(b) .when")
    assert dates == ["1987", "2019-04-02", "2019-05-01reported", "undated"]
    assert texts(page, ".dated:has(b) .open")[1] == "2 sources"
    assert texts(page, "b + .tag") == ["possible"]


def test_an_opinion_puts_no_event_on_a_timeline(show):
    column = marked("column", "[Acme|e1] [cheated|v8 arg0=e1].", opinion=True)
    page = show(Result([*RESULT.documents, column]), "#page=timeline&story=story-1&entity=e1")
    assert texts(page, ".dated b") == [event.label for event in RESULT.timeline("e1")]


def test_a_mention_shows_its_coreferents_in_every_story_and_an_event_its_roles(show):
    page = show(address=ARTICLE + "a")
    click(page.locator(".mention", has_text="bought"))
    assert texts(page, ".role") == ["whoAcme Corp", "what, or whomBolt", "whereLeeds"]
    click(page.locator(".role a").first)
    assert texts(page, "#sources mark") == ["Acme", "Acme", "Acme Corp", "the firm", "Acme"]
    click(page.locator("#sources .quote", has_text="lent"))
    assert texts(page, "h1, .coreferent, nav [aria-current] a") == ["Flood in Leeds", "c", "Acme"]


def test_tapping_a_dashed_word_on_a_phone_shows_its_row(show):
    last = marked("last", "All praised [the firm|e1 link_score=0.55].")
    page = show(Result([*LONG.documents, last]), ARTICLE + "last", PHONE)
    click(page.locator(".text .weak"))
    row = page.locator("#sources [aria-current]")
    assert "All praised the firm." in row.inner_text() and "unsure link" in row.inner_text()
    assert is_uncovered(row) and is_uncovered(page.locator(".text .weak"))


def test_filters_count_what_they_hide_and_mark_the_article_alike(show):
    text = "[Acme|e1] hired [Zoë|e4] and [Al|e9 type=person]. [Acme|e1] paid [Zoë|e4] [$5|e8]."
    page = show(Result([marked("d", text)]), "#page=clusters&story=story-1")
    click(link(page, "People"))
    assert texts(page, ".cluster .open") == ["Zoë O’Hara"]
    expect(page.locator("main")).to_contain_text("1 singleton hidden")
    click(link(page, "Singletons"))
    click(page.locator(".cluster .open").last)
    click(page.locator("#sources .quote"))
    assert texts(page, ".mention") == ["Zoë", "Al", "Zoë"]


def test_the_chosen_mention_is_marked_even_if_another_covers_it(show):
    mentions = [Mention(0, 8, "event", "v1"), Mention(0, 8, "entity", "e1")]
    result = Result([Document("d", "Takeover", "story-1", mentions)])
    page = show(result, ARTICLE + "d&in=story-1&cluster=v1&singletons=1")
    assert texts(page, ".text .event") == ["Takeover"]


def test_focus_stays_with_the_choice_and_each_pane_takes_one_press_of_tab(show):
    page = show(BUSY, "#page=story&story=story-00")
    click(page.locator(".when").first)
    press(page, "ArrowDown ArrowDown Enter")
    assert texts(page, ".dated[aria-current]:has(:focus) .what") == texts(page, ".what")[2:3]
    press(page, "Tab ArrowDown ArrowDown ArrowDown Enter")
    expect(page.locator(".target")).to_be_focused()
    back(page)
    expect(page.locator("#sources .quote a")).to_be_focused()
    press(page, "Escape")
    assert not texts(page, "#sources .quote")
    assert texts(page, ".dated:has(:focus) .what") == texts(page, ".what")[2:3]
    press(page, "/ Tab")
    expect(page.locator("nav :focus")).to_have_count(1)
    press(page, "Tab")
    expect(page.locator("main :focus")).to_have_count(1)


@pytest.mark.parametrize("key", ["PageDown", "Space"])
def test_page_down_and_space_scroll(show, key):
    page = show(BUSY)
    press(page, key)
    page.wait_for_function("() => scrollY > 500")
    show(BUSY)
    click(page.locator(".when").first)
    press(page, key)
    page.wait_for_function("() => scrollY > 500")


@pytest.mark.skipif(IN_FIREFOX, reason="only Chromium is asked for a PDF")
def test_the_report_and_the_brief_print_every_row(show, tmp_path):
    write_brief(brief := tmp_path / "b.html", [("All", BUSY.developments())], BUSY.documents)
    for shown in (BUSY, brief):
        page = show(shown)
        pages = PdfReader(io.BytesIO(page.pdf())).pages
        printed = " ".join(" ".join(each.extract_text() for each in pages).split())
        assert len(pages) > 2
        assert printed.count("happened in town") == page.locator(".dated, tr").count() >= 50


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_search_lists_the_sentences_that_have_the_words(show, width):
    page = show(width=width)
    bought, resigned = "Acme bought Bolt in Leeds.", "Ms. Zoë O’Hara did not resign."
    for query, sentences in {
        "leeds BOLT": [bought, bought],  # of two articles
        "o'hara ZOE": [resigned, resigned],
        "in leeds": [bought, bought],
        "pump": ["Acme lent pumps."],
        "zeppelin": [],
    }.items():
        search(page, query)
        assert texts(page, "main .quote:visible") == sentences
    search(page, "pumps flood")
    assert texts(page, "main h2, .listed .open") == ["1 article", "c"]
    search(page, "v6")
    assert texts(page, ".cluster .open") == ["lent"]


def test_search_for_a_person_lists_no_sentence_without_the_name(show):
    text = "[Ann|e4] spoke. [She|e4] announced a [plan|v1 arg0=e4]. The [plan|v1 arg0=e4] failed."
    page = show(Result([marked("d", text, labels={"e4": "Ann"})]))
    search(page, "ann")
    assert texts(page, "main .quote") == ["Ann spoke."]


def test_search_counts_every_story_and_hides_no_article(show):
    page = show()
    search(page, "acme")
    assert "4 sentences in 4 articles of 2 stories" in texts(page, "main h2")
    assert texts(page, ".cluster p") == ["5 mentions in 4 articles of 2 stories"]
    search(page, "takeover")
    click(page.locator("main .quote"))
    click(page.locator(".steps > a"))
    assert texts(page, ".listed .open") == ["a", "b", "a-copy"]


def test_clearing_the_box_gives_back_the_view_and_slash_selects_the_query(show):
    page = show(address="#page=timeline&story=story-1&entity=e1")
    page.fill("#search", "flood")
    expect(page.locator("h1")).to_have_text("Search: flood")
    page.fill("#search", "")
    expect(page.locator("h1")).to_have_text("Acme Corp: timeline")
    search(page, "flood")
    press(page, "/ p u m p Enter")
    click(page.locator("main .quote"))
    assert page.input_value("#search") == "pump"
    press(page, "/ Escape")
    assert texts(page, "h1, .target") == ["c", "Acme lent pumps."] and "q=" not in page.url


def test_the_page_and_find_fold_words_alike(show):
    samples = ["Zoë O’Hara's U.S.-led ﬁrm", "Straße_9 a.m. 'so' Amazon.com", "İzmir 東京 3.5", "$"]
    samples += ["Łódź Ørsted Đà Ðór Ħamrun Diyarbakır Æon Œuvre Þór Βόλος", "McDonald's"]
    page = show(Result([marked("d", "They ate at McDonald's.")]))
    for ending in (False, True):
        folded = page.evaluate("([texts, s]) => texts.map(t => words(t, s))", [samples, ending])
        assert folded == [list(words(text, ending)) for text in samples]
    for query in ("mcdonalds", "mcdonald"):
        search(page, query)
        assert texts(page, "main .quote") == ["They ate at McDonald's."]


@pytest.mark.parametrize(("width", "panes"), [(DESK, 3), (1024, 2), (768, 2), (PHONE, 1)])
def test_the_layout_fits(show, width, panes):
    page = show(SOURCED, width=width)
    assert page.locator(".pane:visible").count() == panes
    assert page.locator("main").bounding_box()["width"] >= max(350, 0.4 * width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if width != DESK:
        click(link(page, "Stories"))
    click(page.locator(".story:visible").last)
    assert texts(page, ".what") == [FLOOD]


def test_markup_stays_text_and_offsets_count_code_points(show):
    markup = '</script><img src=x onerror="window.ran=1">&story=%(['
    fields = {"name": markup, "type": "person"}
    mentions = [Mention(3, 3 + len(markup), "entity", markup, extra=fields)] * 2
    source = {"story_title": markup, "title": markup, "document_date": "2019-01-01"}
    document = Document(markup, f"😀😀 {markup} end", markup, mentions, source)
    page = show(developed([document], ("d1", None, 0.9, [], {markup: document.text})))
    assert texts(page, "h1, .name") == [markup] * 2
    search(page, "img")
    click(page.locator("main .quote"))
    click(page.locator(".mention"))
    reload(page)
    assert texts(page, "h1, .target, .bar span") == [markup] * 3
    assert page.locator("img").count() == 0 and not page.evaluate("window.ran")


def test_the_front_page_unpacks_no_article(show):
    page = show(BUSY)
    assert page.evaluate("stories.filter(story => story.articles).length") == 10
    assert page.evaluate("stories.some(story => story.clusters)") is False


@pytest.fixture
def errors_page(show, tmp_path):
    """Ann and Bob are merged, and Cy is split from himself."""
    rows = [
        ("2_1ecb", "Cyrus", "cy", "x"),
        ("2_2ecb", "Cyrus", "cy", "y"),
        *(("12_1ecb", word, "ann", "z") for word in ("he", "Annan", "he")),
        *(("12_2ecb", word, "bob", "z") for word in ("he", "Bobby")),
    ]
    documents, judged = {}, []
    for id_, word, gold, found in rows:
        blank = CorpusDocument(id_, "<img> ", [], [], [], [], topic=id_.partition("_")[0])
        document = documents.get(id_, blank)
        start, end = len(document.text), len(document.text + word)
        mentions = [*document.mentions, Mention(start, end, "entity", gold)]
        documents[id_] = replace(document, text=f"{document.text}{word} ran. ", mentions=mentions)
        judged.append(Judged(id_, start, end, "g", word, word == "he", gold, found))
    errors = list(link_errors(judged))[::-1]
    write_errors({"entity": errors}, [*documents.values()], tmp_path / "errors.html")
    return show(tmp_path / "errors.html")


def test_errors_come_worst_first_with_their_size_names_and_topic(errors_page):
    page = errors_page
    assert texts(page, ".size") == ["6 pairs", "1 pair"]
    assert texts(page, "mark")[:2] == ["Annan", "Bobby"]
    assert texts(page, "h3")[:2] == [
        "A cluster of 3 mentions: Annan, he",
        "took in 2 mentions: Bobby, he",
    ]
    assert texts(page, "[name=topic] option")[1:] == ["2: Cyrus", "12: Annan, Bobby"]
    assert page.locator("img").count() == 0


def test_the_filters_of_errors_are_in_the_address(errors_page):
    page = errors_page
    page.fill("[name=words]", "2_1ecb")
    assert texts(page, ".size:visible") == ["1 pair"]
    page.select_option("[name=topic]", "12")
    expect(page.locator("output")).to_have_text("0 of 2 errors")
    back(page)
    assert page.input_value("[name=topic]") == "" and texts(page, ".size:visible") == ["1 pair"]
    link(page, "1 different lemma").click()
    expect(page.locator(".size:visible")).to_have_text(["6 pairs"])
    visit(page, page.url)
    assert page.input_value("[name=error]") == "wrong merge"
    assert texts(page, ".size:visible") == ["6 pairs"]
