"""`chronology`, `find`, `timeline`, `show` and `export`, as commands and in Python."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest
from marked import BID, FLOOD, QUIT, RECALLED, RESULT, RUNNING, SALE, marked
from typer.testing import CliRunner

from crosscoref import CrosscorefError, Development, Document, Mention, Result
from crosscoref.cli import app
from crosscoref.cli.printing import citation_lines
from crosscoref.cli.questions import open_source
from crosscoref.documents.tabulate import TABLES

from helpers import ROOT


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def source(tmp_path):
    RESULT.save(tmp_path / "out.jsonl")
    return tmp_path / "out.jsonl"


@pytest.fixture
def running(tmp_path):
    RUNNING.save(tmp_path / "running.jsonl")
    return tmp_path / "running.jsonl"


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


def test_a_year_or_month_does_not_sort_as_its_first_day():
    dates = ["2019", "2019-04", "2019-04-02", "2019-12-31", "2020", "2020-01-01", "2020-03-01"]
    events = (f"[won|v{n} arg0=e1 date={date}]" for n, date in enumerate(dates))
    result = Result([marked("d", f"[Acme|e1] {' '.join(events)}", document_date="2020-02-01")])
    assert ids(result.timeline("e1")) == "v2 v1 v3 v0 v5 v4 v6"


@pytest.mark.parametrize(
    ("options", "events"),
    [
        ({"top": 1}, "v1"),
        ({"top": 2}, "v3 v1"),
        ({"since": "2019-05-01"}, "v3 v4"),
        ({"until": "2019-04"}, "v1"),
        ({"since": "2019-04-03", "until": "2019-04-03"}, "v1"),
    ],
)
def test_a_timeline_can_be_cut_short(source, options, events):
    assert ids(RESULT.timeline("Acme", **options)) == events
    flags = [f"--{name}={value}" for name, value in options.items()]
    printed = json.loads(run("timeline", source, "Acme", "--json", *flags))
    assert [event["id"] for event in printed] == events.split()


def test_the_quoted_source_leads_as_many_as_fit():
    def line(quoted, sources):
        documents = [Document(id_, "") for id_ in sources]
        return "".join(citation_lines(Document(quoted, ""), documents, indent=0))

    assert line("c", "abcdd") == "[4 sources: c, a, b and 1 more]"
    assert line("b" * 50, ["a", "b" * 50]) == f"[2 sources: {'b' * 50} and 1 more]"


def test_verbs_of_saying_are_folded_into_a_count(running):
    printed = run("timeline", running, "Acme")
    assert printed.startswith("Acme Corp (e1): 2 events, and 1 verb of saying (see --all)\n")
    assert "v9" not in printed and "amount: $5 million" in printed
    assert "1 of 2 events" in run("timeline", running, "Acme", "--top", 1)
    for flag in ("--all", "--json"):
        assert "v9" in run("timeline", running, "Acme", flag)


@pytest.mark.parametrize(
    ("query", "options", "found"),
    [
        (None, {}, "d4 d1 d2"),
        (None, {"top": 9}, "d4 d1 d2 d3"),
        (None, {"top": 1}, "d2"),
        (None, {"top": 9, "since": "2019-03-20"}, "d4 d2 d3"),
        (None, {"until": "2019-03-02"}, "d1"),
        ("story-2", {}, "d4"),
        ("acme", {"top": 9}, "d1 d2"),
        ("e4", {}, "d3"),
        ("north RAIN", {}, "d4"),
        ("acme buys", {"top": 9}, "d1 d2 d3"),
        ("million", {}, "d2"),
    ],
)
def test_developments_of_a_story_an_entity_or_everything(running, query, options, found):
    developments = RUNNING.developments(query, **options)
    assert ids(developments) == found
    flags = [f"--{name}={value}" for name, value in options.items()]
    printed = json.loads(run("chronology", running, *filter(None, [query]), "--json", *flags))
    assert [Development(**record) for record in printed] == developments


def test_a_chronology_reads_story_by_story_or_as_one_list(running):
    assert run("chronology", running).splitlines() == [
        "Acme buys Bolt (story-1): 2 developments",
        "",
        f"2019-03-01  {BID}",
        "            [d1; 2 sources: early, late]",
        "",
        f"2019-04-03  {SALE}",
        "(reported)  [d2; 1 source: late]",
        "",
        "",
        "Heavy rain in the north (story-2): 1 development",
        "",
        f"2019-02     {FLOOD}",
        "            [d4; first reported 2019-03-20; 1 source: wet]",
    ]
    mixed = run("chronology", running, "--top", 3)
    assert mixed.index(FLOOD) < mixed.index("in Heavy rain in the north") < mixed.index(BID)
    assert run("chronology", running, "Bolt").startswith("Bolt (e2): 2 developments")
    assert run("chronology", running, "--since", "2020") == ""


def test_show_gives_sentences_by_date_with_their_documents(running):
    assert run("show", running, "d1").splitlines() == [
        "d1: 3 sentences in 3 documents",
        "",
        "2019-03-02  early: Acme bids for Bolt",
        f"            - {BID}",
        "",
        "2019-03-03  again",
        "            a copy of early",
        "",
        "2019-04-03  late: A sale",
        f"            - {RECALLED}",
    ]
    texts, last = {d.id: d.text for d in RUNNING.documents}, "It said no more."
    for id_, sentences in {
        "v7": [BID, BID, RECALLED],
        "e1": [BID, BID, SALE, RECALLED, last],
        "story-1": [*["Acme bids for Bolt", BID] * 2, "A sale", SALE, RECALLED, QUIT, last],
    }.items():
        found = json.loads(run("show", running, id_, "--json"))
        assert [s["sentence"] for s in found] == sentences
        assert [texts[s["document"]][s["start"] : s["end"]] for s in found] == sentences


def test_resolve_ends_with_the_weightiest_developments(running, monkeypatch):
    monkeypatch.setattr("crosscoref.Resolver.resolve", lambda *arguments, **options: RUNNING)
    printed = run("resolve", running, "--model", "fast")
    assert printed.index(BID) < printed.index(SALE) < printed.index("Documents: 4   Stories: 2")


def test_an_ambiguous_name_is_warned_of(caplog):
    result = Result([marked("d", "[Al Poe|e7] and [Jo Poe|e8] [won|v1 arg0=e8]. [Jo Poe|e8] left")])
    assert ids(result.timeline("Poe")) == "v1" and "e7 'Al Poe'" in caplog.text


def test_the_commands_print_text_or_json(source):
    lines = [" ".join(line.split()) for line in run("timeline", source, "Acme").splitlines()]
    assert lines[0] == "Acme Corp (e1): 4 events"
    assert lines[6:9] == [
        "2019-04-02 bought (Acme Corp, Bolt; place: Leeds; 2 sources; v1)",
        "Acme bought Bolt in Leeds.",
        "[2 sources: a, b]",
    ]
    assert lines[10] == "reported 2019-05-01 close [possible] (Acme Corp; 1 source; v4)"
    assert lines[14].startswith("undated lent")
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


@pytest.mark.parametrize("result", [RESULT, RUNNING])
def test_a_large_file_is_read_in_part_and_answers_the_same(tmp_path, monkeypatch, result):
    result.save(path := tmp_path / "out.jsonl")
    asked = ["find sold", "find acme", "find v1", "find ohara", "timeline bolt", "timeline e3"]
    asked += ["chronology", "chronology leeds", "chronology buys", "show d1", "show e1"]

    def answers():
        return [run(command, path, *rest, "--json") for command, *rest in map(str.split, asked)]

    expected = answers()
    monkeypatch.setattr("crosscoref.cli.questions._LARGE", 0)
    assert answers() == expected
    assert [c.id for c in open_source(path, "leeds").entities] == ["e3"]
    path.write_text(path.read_text(encoding="utf-8") * 2, encoding="utf-8")
    with pytest.raises(CrosscorefError, match=r"out.jsonl:5: the id '\w+' is also at"):
        run("find", path, "acme")


def test_an_output_of_the_first_release_answers_too():
    stored = ROOT / "tests/fixtures/output-1.jsonl"
    event = next(event for event in Result.load(stored).events if event.participants)
    answer = json.loads(run("timeline", stored, event.participants[0].id, "--json"))
    assert event.id in [cluster["id"] for cluster in answer]
    first = json.loads(run("chronology", stored, "--json"))[0]
    assert " ".join(first["sentence"].split()) in " ".join(run("show", stored, first["id"]).split())


@pytest.mark.parametrize("result", [RESULT, RUNNING])
def test_the_commands_load_no_heavy_library(source, result):
    result.save(source)
    out = source.with_name("out")
    commands = [["find", source, "acme"], ["timeline", source, "acme"]]
    commands += [["chronology", source], ["show", source, "v1"]]
    commands += [["export", source, "-o", f"{out}.csv", "--html", f"{out}.html"]]
    code = "import sys; from crosscoref.cli import app\n"
    code += "".join(f"app({list(map(str, c))}, standalone_mode=False)\n" for c in commands)
    printed = subprocess.check_output([sys.executable, "-c", f"{code}print(*sys.modules)"])
    assert not {b"torch", b"spacy", b"pandas", b"pyarrow"} & set(printed.split())
    assert (b"numpy" in printed.split()) == (result is RESULT)  # it stores no developments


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


def test_the_tables_of_facts_and_developments(running):
    assert run("export", running, "--table", "facts").splitlines()[:4] == [
        "event,date,status,label,arg0,arg1,arg2,amount,place,sentence,document,sources,story,"
        "outlet,title,document_date,url",
        f"v7,2019-03-01,stated,bid,Acme Corp,Bolt,,,,{BID},early,2,story-1,,,2019-03-02,",
        f"v5,,stated,flood,,,,,Leeds,{FLOOD},wet,1,story-2,,,2019-03-20,",
        f"v1,,stated,sold,,Bolt,Acme Corp,$5 million,,{SALE},late,1,story-1,,,2019-04-03,",
    ]
    assert run("export", running, "--table", "developments").splitlines()[:3:2] == [
        "id,story,date,dated_by,reported,document,start,end,sentence,documents,sources,events,score,"
        "display,background,edited,outlet,title,document_date,url",
        f"d1,story-1,2019-03-01,text,2019-03-02,early,20,38,{BID},"
        f"late; early; again,late; early,v7,0.8,{BID},False,False,,,2019-03-02,",
    ]


def test_further_fillers_and_known_ids_reach_every_table():
    text = (
        "[Acme|e1 known_id=K1] and [Bolt|e2] [paid|v7 arg0=e1,e2 arg2=e4 amount=e8] [Zoë|e4] "
        "[$5|e8]. [Acme|e1] [met|v8 arg0=e1 arg1=e2] [Bolt|e2]. "
        "[Bolt|e2] [met|v8 arg0=e2 arg1=e1] [Acme|e1]."
    )
    result = Result([marked("d", text)])
    acme, _, paid = result.to_frame().iloc[:3, 21:25].fillna("").values.tolist()
    assert (acme, paid) == (["", "", "", "K1"], ["e4", "e8", '{"arg0": ["e2"]}', ""])
    clusters = result.to_frame("clusters").set_index("id")
    assert (
        clusters.known_id.dropna().to_dict()
        == {"e1": result.entity("Acme").known_id}
        == {"e1": "K1"}
    )
    assert (clusters.participants.v7, clusters.amount.v7) == ("Acme Corp; Bolt; Zoë O’Hara", "$5")
    edges = result.to_frame("edges").query("event == 'v7'")
    assert list(edges.role + edges.entity) == ["arg0e1", "arg0e2", "arg2e4", "amounte8"]
    facts = result.to_frame("facts")
    assert (list(facts.arg0), facts.arg1[1]) == (["Acme Corp; Bolt", "Acme Corp"], "Bolt")


@pytest.mark.parametrize("table", TABLES)
def test_every_format_holds_the_same_table(running, table):
    frame, source = RUNNING.to_frame(table), running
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
    assert len(graph) == 10 and not list(nx.isolates(graph))
    assert graph.nodes["e4"]["label"] == "Zoë O’Hara" and graph.nodes["v1"]["sources"] == 2


def test_an_edge_quotes_a_sentence_that_has_both_its_ends(tmp_path):
    first = marked("a", "[Acme|e1] [bought|v1 arg0=e1] more.")
    second = marked("b", "It ended. [Bolt|e2] was [sold|v1 arg1=e2].")
    Result([first, second]).save(tmp_path / "t.graphml")
    assert dict(nx.read_graphml(tmp_path / "t.graphml")["v1"]) == {
        "e1": {"role": "arg0", "sentence": "Acme bought more.", "document": "a"},
        "e2": {"role": "arg1", "sentence": "Bolt was sold.", "document": "b"},
    }


def test_users_text_stays_text(tmp_path):
    text = '=1+1 <b a="&amp;">\x1b[2J\ud83d'
    mention = Mention(0, len(text), "entity", '"<e1>', extra={"name": text})
    event = replace(mention, kind="event", cluster="v1", extra={"roles": {"arg0": '"<e1>'}})
    result = Result([Document(text, text, text, [mention, event], {"story_title": text})])
    for table in TABLES.keys() - {"facts"}:  # which leaves out so odd an event
        result.save(tmp_path / "t.csv", table)
        rows = csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines())
        assert {cell[:5] for row in rows for cell in row if "1+1" in cell} == {"'=1+1"}
    result.save(tmp_path / "t.graphml")
    assert nx.read_graphml(tmp_path / "t.graphml").nodes['"<e1>']["label"][:18] == text[:18]
    assert "<b " not in result._repr_html_() and "&lt;b " in result._repr_html_()
    result.save(tmp_path / "t.jsonl")
    for command in ("find", "timeline", "chronology", "show"):
        printed = run(command, tmp_path / "t.jsonl", "v1" if command == "show" else "amp")
        assert "=1+1" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("find raw.jsonl x", "raw.jsonl: 'a' has no clusters"),
        ("find none.jsonl x", "none.jsonl: No such file"),
        ("find out.csv x", "out.csv: expected the JSON Lines"),
        ("show out.jsonl d99", "no cluster, story or development has the id 'd99'"),
        ("chronology out.jsonl zeppelin", "no story or entity matches 'zeppelin'"),
        ("chronology out.jsonl --since 2019-13", "'2019-13' is not a date"),
        ("timeline out.jsonl acme --until soon", "'soon' is not a date"),
        ("timeline out.jsonl acme --top 0", "at least 1"),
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


def test_a_legal_form_may_be_spelled_otherwise_or_left_out():
    names = "[Acme Credit Corp|e7] and [Acme Credit Corp|e7] lent to [Acme Corp|e1]."
    result = Result([marked("a", names)])
    assert {result.entity(name).id for name in ("Acme Corporation", "Acme", "acme inc.")} == {"e1"}
