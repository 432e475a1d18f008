"""Saved web pages: their text, their date and their encoding."""

import json

import pytest

from crosscoref.documents.dates import document_dates
from crosscoref.documents.readers import read_documents

BODY = [
    "The paper mill on the river Tarn burned down on Monday, and nobody was hurt, the police said.",
    "It had stood empty for years, since its owner moved the work to a larger site in the north.",
    "The council will decide next month whether the walls that still stand are to be pulled down.",
]
REMARK = "I walked past that place every day as a child, and it is a disgrace what they did to it."
LOGO = '<meta property="og:image" content="https://a.example/2019/01/02/logo.png">'
MODIFIED = '<meta property="article:modified_time" content="2024-03-09T08:00:00Z">'


def linked(*items):
    return f'<script type="application/ld+json">{json.dumps({"@graph": items})}</script>'


@pytest.fixture
def page(tmp_path):
    def read(head="", above="", top="", end="", below="", encoding="utf-8"):
        paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in BODY)
        html = (
            f"<html><head>{head}<title>Mill burns</title></head><body>{above}<article>"
            f"<h1>Mill burns</h1>{top}{paragraphs}{end}</article>{below}</body></html>"
        )
        (tmp_path / "a.html").write_bytes(html.encode(encoding))
        [document] = read_documents([tmp_path / "a.html"])
        return document

    return read


DISTRACTIONS = [
    {"head": LOGO},
    {"head": '<meta property="article:published_time" content="2024-03">'},
    {"head": linked({"@type": "WebSite", "datePublished": "2019-01-02"})},
    {"head": '<script type="application/ld+json">{broken</script>'},
    {"above": '<header><img src="/2019/01/02/a.png"><p class="date">May 1, 2024</p></header>'},
    {"top": '<aside><time datetime="2019-01-02">January 2, 2019</time></aside>'},
    {"below": '<div class="sidebar"><span class="date">January 2, 2019</span></div>'},
    {"below": '<div><article><time itemprop="datePublished">2019-01-02</time></article></div>'},
    {"below": "<footer>© 2019-01-02 The Post</footer>"},
    {"end": "<p>Its lease was signed on 2019-01-02 and has not been paid since then.</p>"},
    {"end": '<p>It closed on <time datetime="2019-01-02">a cold Wednesday</time> for good.</p>'},
]


@pytest.mark.parametrize("parts", DISTRACTIONS)
def test_other_dates_on_a_page_are_not_its_own(page, parts):
    assert document_dates([page(**parts)]) == [None]
    dated = parts | {"top": parts.get("top", "") + "<p>LEEDS, March 5, 2024 (Wire) - It fell.</p>"}
    assert str(*document_dates([page(**dated)])) == "2024-03-05"


@pytest.mark.parametrize(
    "parts",
    [
        {"head": MODIFIED + '<meta property="article:published_time" content="2024-03-05T23:00Z">'},
        {"head": linked({"@type": ["NewsArticle"], "datePublished": "2024-03-05T08:00:00-05:00"})},
        {"head": '<meta name="DC.date.issued" content="2024-03-05">'},
        {"head": '<meta name="date" content="2024-03-05">'},
        {"head": '<link rel="canonical" href="https://a.example/2024/03/05/mill">'},
        {"top": '<span itemprop="datePublished" content="2024-03-05">Tuesday</span>'},
        {"top": '<div>By <a>Ann Lee</a> <time datetime="2024-03-05">2h</time></div>'},
        {"top": '<div class="meta"><span>Ann Lee</span><span>5 March 2024</span></div>'},
        {"top": "<p>Updated 9 March 2024</p><p>First published 5 March 2024</p>", "head": MODIFIED},
        {
            "top": "<p>9 March 2024</p>",
            "end": "<p>a</p>" * 9 + "<p>First published: 5 Mar 2024</p>",
        },
        {
            "top": '<p>Updated <time datetime="2024-03-09">today</time></p>'
            '<p>Published <time datetime="2024-03-05T10:00">on Tuesday</time></p>'
        },
    ],
)
def test_a_page_is_dated_by_its_first_publication(page, parts):
    assert page(**parts).extra["date"] == "2024-03-05"


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ("iso-8859-2", "iso-8859-2", "Śląsk"),
        ("windows-1251", "cp1251", "Я"),
        ("koi8-r", "koi8-r", "Москва"),
        ("iso-8859-15", "iso-8859-15", "€5"),
        ("iso-8859-1", "cp1252", "“café”"),  # as browsers read it
        ("iso-8859-1", "utf-8", "“café”"),  # saved again since
    ],
)
def test_a_page_names_its_encoding(page, caplog, declared, encoding, words):
    for head in (
        f'<meta charset="{declared}">',
        f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">',
    ):
        text = page(head, end=f"<p>A sign on the gate said {words}.</p>", encoding=encoding).text
        assert text.endswith(f"said {words}.") and "not Unicode" not in caplog.text


@pytest.mark.parametrize("place", ["end", "below"])
@pytest.mark.parametrize(
    "markup",
    [
        '<div id="comments">{}</div>',
        '<div class="box reader-comments">{}</div>',
        '<ol class="list userComments"><li>{}</li></ol>',
        '<article class="media comment">{}</article>',
        '<div itemscope itemtype="https://schema.org/Comment">{}</div>',
        "<section><h2>Comments (3)</h2>{}</section>",
        "<h3>3 responses</h3>{}",
    ],
)
def test_readers_comments_are_left_out(page, place, markup):
    found = page(**{place: markup.format(f"<p>{REMARK}</p>" * 3)})
    assert found.text == "\n\n".join(["Mill burns", *BODY])


@pytest.mark.parametrize("name", ["text has-comments", "text comments-open", "text commentary"])
def test_an_article_that_allows_comments_is_kept(page, name):
    text = page(top="<h3>12 comments</h3>", end=f'<div class="{name}"><p>{REMARK}</p></div>').text
    assert text.endswith("\n\n".join([*BODY, REMARK]))


def test_control_characters_do_no_harm(page):
    found = page(top="<p>5 March 2024</p><p>a\x0b&#11;&#xfffe;<b>\x1b</b><aside>x</aside>&#2;</p>")
    assert found.extra["date"] == "2024-03-05" and BODY[0] in found.text
