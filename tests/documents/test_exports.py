"""Exports of news databases, feeds and APIs' replies."""

import json
import logging
import os
from pathlib import Path

import pytest

from crosscoref import CrosscorefError
from crosscoref.documents.columns import Columns
from crosscoref.documents.dates import document_dates
from crosscoref.documents.readers import as_documents, read_documents

import exports
from exports import STORIES, as_docx, as_html, as_pdf, as_rtf, as_text

CONTAINERS = (as_text, as_html, as_rtf, as_docx, as_pdf)
LAYOUTS = ("nexis_uni", "lexisnexis", "old_lexisnexis", "factiva", "coded_factiva")
WRITERS = {
    f"{layout} {container.__name__}": lambda s, a=layout, b=container: b(getattr(exports, a)(s))
    for layout in LAYOUTS
    for container in CONTAINERS
} | {
    name: getattr(exports, name)
    for name in ("proquest", "factiva_xml", "rss", "atom", "newsapi", "nested_reply")
}
BODY = STORIES[0].paragraphs[0]


@pytest.fixture
def read(tmp_path):
    def read(content, name="export", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents([tmp_path / name], **options))

    return read


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_is_known_by_its_content_and_gives_its_articles(read, name):
    documents = read(WRITERS[name](STORIES))
    assert document_dates(documents) == [story.day for story in STORIES]
    for document, story in zip(documents, STORIES, strict=True):
        assert document.text.startswith(f"{story.title}\n\n")
        assert document.text.split() == " ".join([story.title, *story.paragraphs]).split()
        found = [document.extra[field] for field in ("title", "outlet", "section")]
        assert found == [story.title, story.outlet, story.section]
        if name in ("proquest", "rss", "atom", "newsapi", "nested_reply"):
            assert document.extra["url"] == story.url
        elif name in ("nexis_uni as_docx", "nexis_uni as_rtf"):
            assert f"contentItem:{story.number}&" in document.extra["url"]
    [tomorrow] = read(WRITERS[name](STORIES[1:]), "tomorrow")
    assert tomorrow.id == documents[1].id != documents[0].id


def test_overlapping_exports_give_each_article_once(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    revised = STORIES[1]._replace(paragraphs=["The walls will stand."])
    for name, stories in {"1.rss": STORIES, "2.xml": STORIES[:1], "3.rss": [revised]}.items():
        (tmp_path / name).write_bytes(exports.rss(stories))
    documents = list(as_documents(tmp_path))
    assert [d.text.split()[-1] for d in documents] == ["cause.", "down.", "stand."]
    assert "Skipped 1 article that an earlier file had" in caplog.text


def test_two_editions_in_one_export_are_both_kept(read):
    assert len({d.id for d in read(as_text(exports.lexisnexis(STORIES[:1] * 3)))}) == 3


def test_the_columns_of_a_table_beside_an_export_do_not_apply_to_it(read):
    documents = read(exports.rss(STORIES), columns=Columns("body", "key", date="filed"))
    assert document_dates(documents, "filed") == [story.day for story in STORIES]


@pytest.mark.parametrize("container", [as_docx, as_rtf, as_pdf])
def test_a_plain_file_is_one_document(tmp_path, container):
    paragraphs = ["Mill burns", BODY, ("See the map.", "https://maps.example/")]
    (tmp_path / "a.doc").write_bytes(container(paragraphs))
    [document] = read_documents([tmp_path])
    found = [" ".join(paragraph.split()) for paragraph in document.text.split("\n\n")]
    assert (document.id, " ".join(found[1:])) == ("a.doc", f"{BODY} See the map.")
    assert found[0] == "Mill burns"


def test_a_wire_s_wrapped_lines_are_one_paragraph_again(read):
    lines = as_text([BODY] * 3).decode("utf-8-sig").split("\r\n")
    story = STORIES[0]._replace(paragraphs=[*filter(None, lines)] * 2)
    [document] = read(as_rtf(exports.factiva([story])))
    assert "\n\nZoë" not in document.text and "\n\nsaid" not in document.text
    assert document.text.count(BODY[:20]) == 6


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("It burned on Monday. It wa… [+1234 chars]", "It burned on Monday. It …"),
        (
            "<ul><li>Nobody was hurt.</li><l… [+9 chars]",
            "It burned on Monday.\n\nNobody was hurt.\n\n…",
        ),
        (None, "It burned on Monday."),
    ],
)
def test_a_text_that_an_api_cut_short_gets_its_summary(read, content, expected):
    article = {"title": "Mill burns", "description": "It burned on Monday.", "content": content}
    [document] = read(json.dumps({"articles": [article]}))
    assert document.text == f"Mill burns\n\n{expected}"


def test_replies_of_several_pages_and_bare_lists_are_read(read):
    pages = [exports.newsapi([story]) for story in STORIES] + [b'{"articles": []}']
    expected = read(exports.newsapi(STORIES))
    assert read(b"\n".join(pages), "a.jsonl") == expected
    assert read(json.dumps(json.loads(exports.newsapi(STORIES))["articles"]), "a.json") == expected


def test_a_reply_with_a_list_for_each_section_gives_them_all(read):
    first, *others = json.loads(exports.newsapi(STORIES))["articles"]
    expected = read(exports.newsapi(STORIES))
    assert read(json.dumps({"world": [first], "trade": others})) == expected
    assert read(json.dumps({"a": {"articles": [first]}, "b": {"articles": others}})) == expected


def test_a_scraped_article_may_lack_its_link(read):
    [document] = read(json.dumps({"title": "Mill burns", "url": None, "content": BODY}))
    assert document.text == f"Mill burns\n\n{BODY}"


def test_an_item_s_number_is_not_its_link(read):
    [document] = read(
        "<rss><channel><item><title>Fire</title><guid>1</guid></item></channel></rss>"
    )
    assert "url" not in document.extra


UNKNOWN = {
    "dates": "".join(f"Mill {n} burns\n{n} March 2024\n\n{BODY}\n\n" for n in (1, 2, 3)),
    "ris": f"TI  - Mill burns\nAB  - {BODY}\nER  - \n\n" * 2,
    "labels": f"Headline: Mill burns\nDate: 5 March 2024\n\n{BODY}\n\n" * 2,
    "numbers": f"Article 1 of 2\n\n{BODY}\n\nArticle 2 of 2\n\n{BODY}",
    "rules": f"Mill burns\n5 March 2024\n\n{BODY}\n\n=====\n" * 2,
    "bylines": f"Mill burns\nBy Ann Lee\n\n{BODY}\n\n" * 3,
    "wires": f"LEEDS, March 5 (Wire) - {BODY}\n\n" * 3,
    "proquest": f"Mill burns\nFULL TEXT\n{BODY}\nDETAILS\nProQuest document ID: 1\n" * 2,
}


@pytest.mark.parametrize("container", [as_text, as_docx])
@pytest.mark.parametrize("name", UNKNOWN)
def test_several_articles_in_an_unknown_layout_are_not_one(read, name, container):
    content = container(UNKNOWN[name].split("\n"))
    with pytest.raises(CrosscorefError, match="export: seems to hold several articles"):
        read(content)
    assert len(read(content, format="text")) == 1


def test_one_article_with_sections_is_one(read):
    text = f"Title: Mill burns\nDate: 5 March 2024\nBy Ann Lee\n\n{BODY}\n\n* * *\n\n{BODY}\n"
    text += "Source: police\n\n* * *\n\nSource: council\nBy Monday, It Was Over\n"
    assert [document.text for document in read(text)] == [text]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<?xml version="1.0"?><nitf><body><p>Hi</p></body></nitf>', "markup that we cannot read"),
        ('<?xml version="1.0"?><article><id>7</id></article>', "markup that we cannot read"),
        ("<DOC><TEXT>a</TEXT></DOC><DOC><TEXT>b</TEXT></DOC>", "markup that we cannot read, <DOC>"),
        (
            f"<html>{f'<article><h2>A</h2><p>{BODY}<p>{BODY}</article>' * 2}</html>",
            "the page holds 2",
        ),
        (exports.rss(STORIES)[:-200], "the feed has no </rss>"),
        (exports.factiva_xml(STORIES)[:-200], "not valid XML"),
        (as_rtf([BODY])[:-9], "the RTF file is cut short"),
        (as_docx([BODY])[:-200], "not a readable Word file"),
        (as_pdf([BODY])[:200], "not a readable PDF file"),
        (as_pdf([]), "the PDF holds no text"),
        (as_text(exports.nexis_uni(STORIES))[:-20], "article 2 has no end"),
        (as_text(exports.factiva(STORIES))[:-99], "article 2 has no end"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old or locked Word"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(CrosscorefError, match=f"export: {message}"):
        read(content)


def test_a_folder_is_read_without_its_files_in_no_format_of_ours(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("Hi")
    (tmp_path / "sitemap.xml").write_text("<urlset><url>a</url></urlset>")
    (tmp_path / "~$a.docx").write_bytes(b"\x03Ann")
    assert [document.id for document in read_documents([tmp_path])] == ["a.txt"]
    assert "sitemap.xml: markup that we cannot read" in caplog.text


SAMPLES = {
    "nexis-uni-10.docx": 10,
    "lexisnexis.txt": 10,
    "lexisnexis.html": 2,
    "factiva.rtf": 7,
    "factiva.html": 2,
    "factiva.xml": 3,
    "proquest.txt": 50,
    "newsapi.json": 100,
    "guardian.rss": 55,
    "feedburner.atom": 25,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_exports(name):
    path = Path(os.environ.get("CROSSCOREF_MIRROR", ""), "../corpora/exports", name)
    if not path.exists():
        pytest.skip("the real exports, which are their publishers', are not beside the mirror")
    documents = list(read_documents([path]))
    assert len(documents) == SAMPLES[name] and all(document_dates(documents))
    for document in documents:
        assert document.extra["outlet"] and document.text.startswith(document.extra["title"])
        for leftover in ("chars]", "</", "&amp;", "Load-Date", "LOAD-DATE", "ProQuest", "\ue000"):
            assert leftover not in document.text or name == "feedburner.atom"  # it quotes code
