"""`find`, `timeline` and `export`, as commands and in Python."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest
from marked import RESULT, marked
from typer.testing import CliRunner

from crosscoref import CrosscorefError, Document, Mention, Result
from crosscoref.cli import app

from helpers import ROOT


@pytest.fixture
def source(tmp_path):
    RESULT.save(tmp_path / "out.jsonl")
    return tmp_path / "out.jsonl"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def ids(clusters):
    return " ".join(cluster.id for cluster in clusters)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("corp ACME", "e1"),
        ("Acme's", "e1"),
        ("firm", "e1"),
        ("o'hara zoe", "e4"),
        ("ohara", "e4"),
        ("US", "e5"),
        ("take", "v1"),
        (" v4 ", "v4"),
        ("cme", ""),
        ("Acme Leeds", ""),
        ("%", ""),
        ("", ""),
    ],
)
def test_find_by_any_name_word_or_id(query, found):
    assert ids(RESULT.find(query)) == found


def test_a_whole_name_comes_before_a_larger_cluster_that_only_starts_alike():
    text = "[Fordham|e7] [Fordham|e7] [Fordham|e7] [Ford Motor|e8] [Ford Motor|e8] [Ford|e9]"
    assert ids(Result([marked("d", text)]).find("ford")) == "e9 e8 e7"


def test_a_timeline_goes_by_date_then_by_first_report():
    assert ids(RESULT.timeline("acme")) == "v3 v1 v4 v6"
    assert ids(RESULT.timeline(RESULT.entity("Leeds"))) == "v1 v5"
    assert RESULT.timeline("pumps") == []
    for query, cause in (("nobody", "no entity matches"), ("v1", "is an event")):
        with pytest.raises(CrosscorefError, match=cause):
            RESULT.timeline(query)


def test_an_ambiguous_name_is_warned_of(caplog):
    result = Result([marked("d", "[Al Poe|e7] and [Jo Poe|e8] [won|v1 arg0=e8]. [Jo Poe|e8] left")])
    assert ids(result.timeline("Poe")) == "v1" and "e7 'Al Poe'" in caplog.text


def test_the_commands_print_text_or_json(source):
    lines = [" ".join(line.split()) for line in run("timeline", source, "Acme").splitlines()]
    assert lines[0] == "Acme Corp (e1): 4 events"
    assert lines[5:7] == [
        "2019-04-02 bought (Acme Corp, Bolt; place: Leeds; 2 sources; v1)",
        "Acme bought Bolt in Leeds.",
    ]
    assert lines[8] == "reported 2019-05-01 close [possible] (Acme Corp; 1 source; v4)"
    assert lines[11].startswith("undated lent")
    events = json.loads(run("timeline", source, "e1", "--json"))
    assert [event["date"] for event in events] == ["1987", "2019-04-02", None, None]
    [acme] = json.loads(run("find", source, "acme", "--json"))
    assert (acme["id"], acme["kind"], acme["label"]) == ("e1", "entity", "Acme Corp")
    assert acme["documents"] == ["a", "a-copy", "b", "c"]
    assert "Acme Corp  (also Acme; 5 mentions in 4 documents)" in run("find", source, "acme")
    assert json.loads(run("find", source, "nothing", "--json")) == []


def test_a_sentence_that_holds_several_events_is_quoted_once(source):
    Result([marked("d", "[Acme|e1] [rose|v7 arg0=e1] and [fell|v8 arg0=e1].")]).save(source)
    printed = run("timeline", source, "Acme")
    assert "v7" in printed and "v8" in printed and printed.count("Acme rose and fell.") == 1


def test_an_output_of_the_first_release_answers_too():
    stored = ROOT / "tests/fixtures/output-1.jsonl"
    event = next(event for event in Result.load(stored).events if event.participants)
    answer = json.loads(run("timeline", stored, event.participants[0].id, "--json"))
    assert event.id in [cluster["id"] for cluster in answer]


def test_the_commands_load_no_heavy_library(source):
    out = source.with_name("out")
    commands = [["find", source, "acme"], ["timeline", source, "acme"]]
    commands += [["export", source, "-o", f"{out}.csv", "--html", f"{out}.html"]]
    code = "import sys; from crosscoref.cli import app\n"
    code += "".join(f"app({list(map(str, c))}, standalone_mode=False)\n" for c in commands)
    printed = subprocess.check_output([sys.executable, "-c", f"{code}print(*sys.modules)"])
    assert not {b"numpy", b"torch", b"spacy", b"pandas", b"pyarrow"} & set(printed.split())


def test_the_tables(source):
    mentions = RESULT.to_frame()
    assert list(mentions.columns[12:15]) == ["time", "link_score", "type"]
    assert mentions.set_index("text").link_score.dropna().to_dict() == {"the firm": 0.55}
    deal = RESULT.to_frame("clusters").set_index("id").loc["v1"]
    assert (deal.participants, deal.documents, deal.sources) == ("Acme Corp; Bolt", 3, 2)
    story = ["story-1", "Acme buys Bolt", 3, 2, "2019-04-03", "2019-05-01", 4, 5]
    assert RESULT.to_frame("stories").iloc[0].tolist() == story
    assert run("export", source, "--table", "edges").splitlines()[:3] == [
        "event,role,entity,event_label,entity_label,date,status",
        "v1,arg0,e1,bought,Acme Corp,2019-04-02,stated",
        "v1,arg1,e2,bought,Bolt,2019-04-02,stated",
    ]
    assert run("export", source) == source.read_text(encoding="utf-8")


@pytest.mark.parametrize("table", ["mentions", "clusters", "stories", "edges"])
def test_every_format_holds_the_same_table(source, table):
    frame = RESULT.to_frame(table)
    for ending, read in {
        "parquet": pd.read_parquet,
        "tsv": lambda path: pd.read_csv(path, sep="\t"),
        "jsonl": lambda path: pd.DataFrame(map(json.loads, path.read_text().splitlines())),
    }.items():
        run("export", source, "--table", table, "-o", path := source.with_name(f"t.{ending}"))
        assert read(path).to_csv() == frame.to_csv()


def test_networkx_reads_the_graph(source):
    run("export", source, "-o", path := source.with_suffix(".graphml"))
    graph, edges = nx.read_graphml(path), RESULT.to_frame("edges")
    assert set(graph.edges(data="role")) == set(
        zip(edges.event, edges.entity, edges.role, strict=True)
    )
    assert len(graph) == 12 and graph.nodes["e4"]["label"] == "Zoë O’Hara"
    assert graph.nodes["v1"]["sources"] == 2


def test_users_text_stays_text(tmp_path):
    text = '=1+1 <b a="&amp;">\x1b[2J\ud83d'
    mention = Mention(0, len(text), "entity", '"<e1>', extra={"name": text})
    event = replace(mention, kind="event", cluster="v1", extra={"roles": {"arg0": '"<e1>'}})
    result = Result([Document(text, text, text, [mention, event], {"story_title": text})])
    for table in ("mentions", "clusters", "stories", "edges"):
        result.save(tmp_path / "t.csv", table)
        rows = csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines())
        assert {cell[:5] for row in rows for cell in row if "1+1" in cell} == {"'=1+1"}
    result.save(tmp_path / "t.graphml")
    assert nx.read_graphml(tmp_path / "t.graphml").nodes['"<e1>']["label"][:18] == text[:18]
    assert "<b " not in result._repr_html_() and "&lt;b " in result._repr_html_()
    result.save(tmp_path / "t.jsonl")
    for command in ("find", "timeline"):
        printed = run(command, tmp_path / "t.jsonl", "amp")
        assert "=1+1" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("find raw.jsonl x", "raw.jsonl: 'a' has no clusters"),
        ("find none.jsonl x", "none.jsonl: No such file"),
        ("find out.csv x", "out.csv: expected the JSON Lines"),
        ("export out.jsonl -o out.jsonl", "also an input"),
        ("export out.jsonl --table nodes", "unknown table 'nodes'"),
        ("export out.jsonl --table stories -o x.conll", "x.conll: the output's name must end"),
    ],
)
def test_bad_requests(source, monkeypatch, arguments, cause):
    monkeypatch.chdir(source.parent)
    source.with_name("raw.jsonl").write_text('{"id": "a", "text": "Not resolved."}')
    with pytest.raises(CrosscorefError, match=cause):
        run(*arguments.split())
