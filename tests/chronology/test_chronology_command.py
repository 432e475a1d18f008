"""`crosscoref chronology` on articles, and its Python equivalent."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from collecting import run

from crosscoref import CrosscorefError, chronicle

from helpers import ROOT

STRIKE = ROOT / "examples/strike"
ARTICLES = [
    {
        "date": "2019-04-02",
        "outlet": outlet,
        "title": title,
        "url": f"https://example.org/{number}",
        "text": text,
    }
    for number, (outlet, title, text) in enumerate(
        [
            ("Courier", "Mill burns", "A fire destroyed the Acme mill in Leeds on Tuesday."),
            ("Courier", "Mill lost", "The Acme mill in Leeds was destroyed by fire on Tuesday."),
            ("Herald", "Blaze", "On Tuesday a large fire destroyed Acme's mill in Leeds."),
        ]
    )
]


@pytest.fixture
def feed(tmp_path):
    (path := tmp_path / "feed.jsonl").write_text("\n".join(map(json.dumps, ARTICLES)))
    return path


def test_articles_give_the_rows_that_resolving_them_gives(fast):
    def rows(result):
        return [replace(d, events=[], display="") for d in result.developments(top=99)]

    resolved = rows(fast.resolve(STRIKE))
    assert len(resolved) > 5 and rows(chronicle(STRIKE, model="fast")) == resolved
    printed = json.loads(run("chronology", *sorted(STRIKE.iterdir()), "--top=99", "--json"))
    assert [row["sentence"] for row in printed] == [d.sentence for d in resolved]


def test_sources_are_outlets_and_the_quotation_is_cited(feed):
    printed = run("chronology", feed, "--groups", "one")
    [cited] = [article for article in ARTICLES if article["text"] in printed]
    assert f"{cited['outlet']}, “{cited['title']}”, 2019-04-02" in printed
    assert cited["url"] in printed and "2 sources: " in printed and "feed.jsonl" not in printed


def test_a_name_after_articles_is_sought_in_their_rows():
    rows = json.loads(run("chronology", STRIKE, "Varga", "--json"))
    assert rows and all("Varga" in row["sentence"] for row in rows)
    with pytest.raises(CrosscorefError, match="zeppelin: no such file, and no story"):
        run("chronology", STRIKE, "zeppelin")


def test_a_brief_replaces_only_a_brief(feed):
    for _ in range(2):
        run("chronology", feed, "-o", brief := feed.with_name("brief.md"))
    assert "mill in Leeds" in brief.read_text()
    (notes := feed.with_name("notes.md")).write_text("Mine.")
    for output, cause in ((notes, "is not an output"), (feed.with_name("b.pdf"), "must end in")):
        with pytest.raises(CrosscorefError, match=cause):
            run("chronology", feed, "-o", output)
    assert notes.read_text() == "Mine."


def test_standard_input_may_be_articles_or_an_output(feed):
    def first_row(path):
        command = [sys.executable, "-m", "crosscoref", "chronology", "-", "--json", "--top=1"]
        return json.loads(subprocess.check_output(command, input=path.read_bytes()))[0]

    assert "destroyed" in first_row(feed)["sentence"]
    assert first_row(ROOT / "tests/fixtures/output-3.jsonl")["events"]


def test_an_output_is_known_though_another_program_rewrote_or_piped_it(tmp_path):
    stored = ROOT / "tests/fixtures/output-3.jsonl"
    records = [json.loads(line) | {"checked": True} for line in stored.read_text().splitlines()]
    lines = "".join(json.dumps(record, sort_keys=True) + "\n" for record in records)
    (rewritten := tmp_path / "rewritten.jsonl").write_text(lines)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=(lines,), daemon=True).start()
    expected = run("chronology", stored, "--json")
    assert json.loads(expected)
    assert run("chronology", rewritten, "--json") == run("chronology", pipe, "--json") == expected
