import csv
from dataclasses import replace

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt
from marked import BID, FLOOD, RUNNING, SALE

from crosscoref import Document
from crosscoref.answers.brief import BRIEF_ENDINGS, write_brief
from crosscoref.documents.outputs import BRIEF, output_kind
from crosscoref.errors import CrosscorefError

SOURCES = {
    "early": {"outlet": "Courier", "title": "Acme bids", "url": "https://courier.example/a_(b)"},
    "again": {"outlet": "Reprint", "url": "https://reprint.example/1"},
    "late": {"outlet": "Wire", "title": "A sale", "url": "http://wire.example/?a=1&b=2"},
    "wet": {"outlet": "Herald", "url": "javascript:alert(1)", "opinion": True},
}
DOCUMENTS = [replace(d, extra=d.extra | SOURCES[d.id]) for d in RUNNING.documents]
BY_ID = {d.id: d for d in RUNNING.developments(top=9)}
SECTIONS = [("Acme buys Bolt", [BY_ID["d1"], BY_ID["d2"]]), ("Heavy rain", [BY_ID["d4"]])]


def read(path):
    """The text and the live links that another program finds in a brief."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        links = " ".join(f"{row['link']} {row['other_links']}" for row in rows).split()
        return " ".join(cell for row in rows for cell in row.values()), links
    if path.suffix == ".docx":
        paragraphs = docx.Document(path).paragraphs
        links = [link.url for paragraph in paragraphs for link in paragraph.hyperlinks]
        return "\n".join(paragraph.text for paragraph in paragraphs), links
    html = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        html = MarkdownIt().enable(["strikethrough", "table"]).render(html)
    tree = lxml.html.fromstring(html)
    assert not tree.xpath("//script | //img | //em | //code | //s")
    links = [link.replace("%28", "(").replace("%29", ")") for link in tree.xpath("//@href")]
    return tree.text_content(), links


@pytest.fixture(params=BRIEF_ENDINGS)
def path(request, tmp_path):
    return tmp_path / f"brief{request.param}"


def test_it_has_the_rows_in_order_with_their_outlets_and_web_links(path):
    write_brief(path, SECTIONS, DOCUMENTS)
    text, links = read(path)
    position = 0
    for words in ("Acme buys Bolt", "2019-03-01", BID, "Courier", "Acme bids", "Wire", SALE, FLOOD):
        position = text.index(words, position)
    assert links == [SOURCES[name]["url"] for name in ("early", "late", "late")]
    assert "Reprint" not in text and "said no more" not in text


def test_users_text_stays_text(path):
    markup = "<img src=x> *a* _b_ `c` [d](https://e.example) ~~f~~ &copy; \\ | $1 #"
    edited = replace(BY_ID["d2"], display=f"{markup}\n\n# \x00\ud800end")
    documents = [
        replace(
            d,
            extra=d.extra
            | {"title": markup, "story_title": markup, "url": 'https://a.example/")<img>'},
        )
        for d in DOCUMENTS
    ]
    write_brief(path, [(markup, [edited])], documents)
    text, links = read(path)
    assert text.count(markup) == 3 and f"{markup} # end" in text
    assert len(links) == 1 and links[0].startswith("https://a.example/")


def test_no_cell_starts_a_formula(tmp_path):
    documents = [
        replace(d, extra=d.extra | {"outlet": " @sum", "story_title": "-1"}) for d in DOCUMENTS
    ]
    write_brief(
        path := tmp_path / "b.csv", [("-1", [replace(BY_ID["d2"], display="\t=1")])], documents
    )
    assert {"'-1", "'=1", "'@sum"} <= set(read(path)[0].split())


@pytest.mark.parametrize("ending", [".html", ".md", ".docx"])
def test_it_marks_rows_and_says_its_period(tmp_path, ending):
    rows = [replace(BY_ID["d4"], background=True), replace(BY_ID["d2"], edited=True)]
    write_brief(path := tmp_path / f"b{ending}", [("Both", rows)], DOCUMENTS, since="2019-03")
    text = read(path)[0]
    assert "What happened since 2019-03" in text and "2 developments, from 2 sources" in text
    before, after = text.split(FLOOD)
    assert "background" in before and "edited" not in before
    assert "Herald, 2019-03-20 (opinion)" in after and "reported" in after and "edited" in after


def test_a_row_names_its_story_only_among_those_of_others(tmp_path):
    mixed = ("2 stories", [BY_ID["d2"], BY_ID["d4"]])
    write_brief(path := tmp_path / "b.md", [mixed, ("Bid (story-1)", [BY_ID["d1"]])], DOCUMENTS)
    text = read(path)[0]
    assert "Story: Heavy rain in the north" in text and text.count("Story: ") == 2
    assert "Bid" in text and "story-1" not in text


def test_every_outlet_is_named_once_and_the_other_articles_are_counted(tmp_path):
    others = [Document(f"n{n}", "", extra={"outlet": f"Post {n % 4}"}) for n in range(9)]
    row = replace(BY_ID["d2"], sources=["late", *(d.id for d in others)])
    write_brief(path := tmp_path / "b.md", [("Story", [row])], DOCUMENTS + others)
    assert "Also in Post 0, Post 1, Post 2, Post 3 and 5 more articles" in read(path)[0]


def test_an_empty_brief_replaces_yesterdays(path):
    write_brief(path, SECTIONS, DOCUMENTS)
    write_brief(path, [], DOCUMENTS)
    assert output_kind(path) == BRIEF and BID not in read(path)[0]


def test_a_users_own_file_is_not_replaced(path):
    if path.suffix == ".docx":
        docx.Document().save(path)
    else:
        path.write_text("story,date\n<html># Notes")
    before = path.read_bytes()
    with pytest.raises(CrosscorefError, match=path.name):
        write_brief(path, SECTIONS, DOCUMENTS)
    assert path.read_bytes() == before


def test_a_brief_that_was_edited_in_word_is_not_replaced(tmp_path):
    write_brief(path := tmp_path / "brief.docx", SECTIONS, DOCUMENTS)
    edited = docx.Document(path)
    edited.core_properties.last_modified_by = "Ann Lee"  # as Word does on saving
    edited.save(path)
    with pytest.raises(CrosscorefError, match="someone has edited"):
        write_brief(path, SECTIONS, DOCUMENTS)


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(CrosscorefError, match=r"b\.pdf: .* \.html, \.md, \.docx, \.csv"):
        write_brief(tmp_path / "b.pdf", SECTIONS, DOCUMENTS)


@pytest.mark.parametrize("ending", [".html", ".md", ".csv"])
def test_a_brief_that_was_edited_by_hand_is_not_replaced(tmp_path, ending):
    write_brief(path := tmp_path / f"b{ending}", [("Sale", [BY_ID["d2"]])], DOCUMENTS)
    path.write_bytes(edited := path.read_bytes().replace(b"Wire", b"My own note"))
    with pytest.raises(CrosscorefError, match="someone has edited"):
        write_brief(path, [], DOCUMENTS)
    assert path.read_bytes() == edited
