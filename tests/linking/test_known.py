"""The user's list of names: its reader, its matching, and what it does to clusters."""

import json

import pandas as pd
import pytest
from collecting import (
    CALDER,
    NORTHWIND,
    apart,
    articles,
    cluster_of,
    placed,
    query,
    retouch,
    run,
    sentence,
)
from collecting import encoded as encoded
from collecting import news as news

from crosscoref import Collection, CrosscorefError
from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.lists import packaged
from crosscoref.linking import namesakes
from crosscoref.linking.entries import Entry, read_entries
from crosscoref.linking.known import UNSETTLED, Known
from crosscoref.linking.separating import divide
from crosscoref.reading.found import Found

from helpers import partition

LIST = [
    Entry("air", "Delta Air Lines Inc.", "Delta", "organization"),
    Entry("tap", "Delta Faucet", "Delta", "organization"),
    Entry("sg", "Société Générale", "SocGen|S.G.", ""),
    Entry("hv", "Helen Varga", "Varga", "person"),
    Entry("us", "Acme Inc", "", "organization"),
    Entry("uk", "Acme Ltd", "", "organization"),
    Entry("mm", "The Marks & Moss Company", "", "bank"),
    Entry("oh", "O’Hara’s", "The Limited", ""),
]
FIRMS = [
    {"id": "N", "name": "Northwind Robotics plc", "aliases": "Northwind|Boreas"},
    {"id": "C", "name": CALDER, "aliases": None},
]


def mentions(*names, document=0):
    """Each is "name/cluster/type", and a name in lower case is none."""
    parts = ([*text.split("/"), ORGANIZATION][:3] for text in names)
    blank = Found(0, 0, 0, "entity", 1, "", "", False, "", "", "", "", "", 0, None, document)
    return [
        blank._replace(start=n, end=n, name=text * text[0].isupper(), cluster=int(c), type=type_)
        for n, (text, c, type_) in enumerate(parts)
    ]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["SOCIETE GENERALE/1", "SG/2", "Societe/3", "it/1"], ["sg", "sg", None, None]),
        (["Marks and Moss Co/1", "Delta Air Lines/2/location"], ["mm", "air"]),
        (["O'Hara's/1", "Limited/2"], ["oh", "oh"]),
        (["Delta/1"], [UNSETTLED]),
        (["Delta/1", "Delta Faucet Co./2"], ["tap", "tap"]),
        (["Delta/1", "Delta Faucet/2", "Delta Air Lines/3"], [UNSETTLED, "tap", "air"]),
        (["Acme Ltd./1", "Acme/1"], ["uk", "uk"]),
        (["Ms Varga/1/person", "Varga/2/location"], ["hv", UNSETTLED]),
        (["Tom Varga/1/person", "Varga/1/person"], [None, UNSETTLED]),
    ],
)
def test_a_documents_names_find_their_entries(names, ids):
    assert Known(LIST, packaged()).entries_of(mentions(*names)) == ids


def test_a_name_that_was_cut_at_its_possessive_is_found():
    listed = Known([Entry("1", "Miners' Bank", "Ann's Pies", "")], packaged())
    for owner, head, gap in [("Miners", "Bank", 2), ("Ann", "Pies", 3)]:
        first, second = mentions(f"{owner}/1", f"{head}/2")
        assert listed.entries_of([first, second._replace(start=gap)]) == [None, "1"]
        assert listed.entries_of([first, second._replace(start=9)]) == [None, None]


def test_only_candidates_of_a_long_list_are_read(monkeypatch):
    read, read_name = [], namesakes.read_name
    monkeypatch.setattr(namesakes, "read_name", lambda *a: read.append(a[0]) or read_name(*a))
    entries = [Entry(str(n), f"First Bank {n} Inc", f"FB{n}", "") for n in range(2000)]
    assert Known(entries, packaged()).entries_of(mentions("First Bank 77/1")) == ["77"]
    assert {text for text in read if "77" not in text} == set()


def test_two_entries_part_a_cluster_and_a_stray_does_not_name_one():
    def parted(*documents):
        own = [mentions(*(f"{t}/1" for t in d), document=n) for n, d in enumerate(documents)]
        ids = [id_ for one in own for id_ in Known(LIST, packaged()).entries_of(one)]
        found = zip((m for one in own for m in one), ids, strict=True)
        return divide([m._replace(entry=id_) for m, id_ in found], packaged())[1:]

    assert parted(["it", "Marks & Moss", "SocGen", "it", "Marks", "SG"], ["the bank"]) == (
        "sg",
        ["mm", "mm", "sg", "sg", "mm", "sg", "sg"],
    )
    assert parted(["Delta Faucet"], ["Delta Air Lines"], ["Delta"])[1] == ["tap", "air", UNSETTLED]
    assert parted(["Skerry"] * 4, ["SocGen"]) == (UNSETTLED, [UNSETTLED] * 4 + ["sg"])


def test_every_kind_of_table_gives_the_same_entries(tmp_path):
    frame = pd.DataFrame({"ID": [7.0, 8.0], "Name": ["Ann", "Bo, Inc"], "aliases": ["A|An", None]})
    records = [{"id": 7, "name": "Ann", "aliases": ["A", "An"]}, {"id": "8", "name": "Bo, Inc"}]
    frame.to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv").write_text("Mine\n\nID;Name;Aliases\n7;Ann;A|An\n;;\n8;Bo,\xa0Inc;\n")
    (tmp_path / "a.tsv").write_text("id\tname\taliases\n7\tAnn\tA|An\n8\tBo, Inc\t\n")
    (tmp_path / "a.json").write_text(json.dumps(records))
    for source in (frame, frame.set_index("ID"), records, *map(str, tmp_path.iterdir())):
        assert read_entries(source) == [("7", "Ann", "A|An", ""), ("8", "Bo, Inc", "", "")]


@pytest.mark.parametrize("column", ["alias", "Aliases", "AKA", "Also known as", "alias_2"])
def test_aliases_are_read_under_their_usual_names_and_marks(column, tmp_path):
    (tmp_path / "a.csv").write_text(f"ID,NAME,{column},Type\n7,Ann,A; An | Nan;,person\n")
    record = {"Id": 7, "Name": "Ann", column: "A;An;Nan", "TYPE": "person"}
    for source in (tmp_path / "a.csv", [record], pd.DataFrame([record])):
        assert read_entries(source) == [("7", "Ann", "A|An|Nan", "person")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,firm\n1,Acme\n", ":1: no 'name' column among 'id', 'firm'"),
        ("name\nAcme\n", ":2: an entry needs an 'id' and a 'name'"),
        ("id,name\n1,\n", ":2: an entry needs an 'id' and a 'name'"),
        ("id,name\n1,A\n1,B\n", ":3: the id '1' is also at .*:2"),
        ("id,name\n1,Acme, Inc\n", ":2: 3 cells under 2 column names; .*"),
        ("", ": found no entries"),
        (None, ": No such file or directory"),
    ],
)
def test_a_bad_table_gets_one_line(table, cause, tmp_path):
    if table is not None:
        (tmp_path / "firms.csv").write_text(table)
    with pytest.raises(CrosscorefError, match=f"^[^\n]*firms.csv{cause}$"):
        read_entries(tmp_path / "firms.csv")


def entries_of(result):
    return sorted((c.known_id, c.label, c.documents) for c in result.entities if c.known_id)


def test_resolve_and_add_join_an_entry_and_part_two_with_their_roles(fast, tmp_path, monkeypatch):
    def confused(found):
        """All entities are one, which fills the event's first role."""
        [one, *_] = [m for m in found if m.kind == "entity"]
        roles = (("arg0", one.number),)
        return [
            m._replace(chain=one.chain) if m.kind == "entity" else m._replace(roles=roles)
            for m in found
        ]

    retouch(monkeypatch, confused)
    documents = [
        sentence("a", f"[{NORTHWIND}] has [sued|event] its old and bitter rival [{CALDER}]."),
        sentence("b", "A judge [fined|event] [Boreas Inc].", group="court"),
    ]
    (news := Collection(tmp_path / "news.db", "fast")).add(documents, known=FIRMS)
    resolved = fast.resolve(documents, known=FIRMS)
    assert partition(news.result().documents) == partition(resolved.documents)
    for result in (resolved, news.result()):
        assert entries_of(result) == [("C", CALDER, ["a"]), ("N", FIRMS[0]["name"], ["a", "b"])]
        fillers = [entity.known_id for event in result.events for entity in event.participants]
        assert fillers == ["N", "N"]


def test_an_entry_gives_its_cluster_its_type(fast, tmp_path):
    text, listed = "Ann Calder opened a shop.", [{"id": "A", "name": "Ann Calder", "type": "firm"}]
    assert fast.resolve([text]).entity("Ann Calder").type == "person"
    with Collection(tmp_path / "news.db", "fast") as news:
        news.add([text], known=listed)
        for result in (news.result(), fast.resolve([text], known=listed)):
            assert result.entity("Ann Calder").type == "organization"


def test_a_collection_remembers_its_list_and_applies_a_new_one(news, tmp_path, encoded):
    firm, before = cluster_of(news, NORTHWIND), placed(news)
    pd.DataFrame(FIRMS).to_csv(path := tmp_path / "firms.csv", index=False)
    run("add", news.path, "--known", path)
    assert placed(news) == before and not encoded
    data = news.path.read_bytes()
    news.add(articles("merger-1"), known=path)
    assert news.path.read_bytes() == data
    news.add([sentence("b", "A judge [fined|event] [Boreas Inc].", group="court")])
    [found] = json.loads(run("find", news.path, "boreas", "--json"))
    assert (found["id"], found["known_id"], found["label"]) == (firm, "N", FIRMS[0]["name"])
    news.rename(firm, "Mine")
    news.add([], known=[{"id": "X", "name": NORTHWIND}])
    assert entries_of(news.result()) == [("X", "Mine", ["merger-1", "merger-2"])]
    assert cluster_of(news, NORTHWIND) == firm and apart(news, NORTHWIND, "Boreas Inc")
    news.undo()
    assert news.result().entity(firm).label == NORTHWIND
    news.add([], known=[])
    assert entries_of(news.result()) == query(news, "SELECT * FROM known") == []


def test_corrections_and_the_list(news):
    news.merge(cluster_of(news, NORTHWIND), cluster_of(news, CALDER))
    news.add(articles("merger-3"), known=FIRMS)
    firm, before = cluster_of(news, NORTHWIND), entries_of(news.result())
    assert apart(news, NORTHWIND, CALDER) and [id_ for id_, *_ in before] == ["C", "N"]
    with pytest.raises(CrosscorefError, match="your list has these apart, as C and N"):
        news.merge(firm, cluster_of(news, CALDER))
    short = news.split(firm, "Northwind")
    assert [news.result().entity(id_).known_id for id_ in (firm, short)] == ["N", None]
    for _ in range(2):
        news.undo()
        assert entries_of(news.result()) == before
