"""A collection as it grows: documents, ids, corrections, the file, and other weights."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from collecting import (
    ARTICLES,
    CALDER,
    FIXTURES,
    NORTHWIND,
    apart,
    articles,
    cluster_of,
    clusters_by_text,
    on_disk,
    placed,
    query,
    run,
    stories,
    traces,
)
from collecting import encoded as encoded
from collecting import news as news
from collecting import stored as stored

from crosscoref import Collection, CrosscorefError
from crosscoref.collection import collection, store

from helpers import ROOT

LAWSUIT = {
    "id": "lawsuit",
    "group": "court",
    "text": "A judge in Ohio fined Calder Labs over unpaid taxes, court papers show. "
    "Lawyers for Northwind Robotics will appeal against the ruling.",
}
MATCH = {"id": "match", "text": "Ines Moura scored twice as Porto won the cup final in Lisbon."}


def test_new_documents_join_old_stories_and_clusters_and_alone_are_encoded(news, encoded):
    before, told, later = placed(news), stories(news), articles("merger-3", "flood-2")
    later += [LAWSUIT, MATCH]
    assert news.add(later).added == ["merger-3", "flood-2", "lawsuit", "match"]
    assert sorted(encoded) == sorted(document["text"] for document in later)
    now = stories(news)
    assert (now["merger-3"], now["flood-2"]) == (told["merger-1"], told["flood-1"])
    assert now["lawsuit"] == "court" and now["match"] not in told.values()
    assert len(before.items() & placed(news).items()) > 0.9 * len(before)
    result = news.result()
    assert {"merger-1", "merger-3", "flood-2", "lawsuit"} < {*result.entity(NORTHWIND).documents}
    assert any({"merger-1", "merger-3"} <= set(event.documents) for event in result.events)


def test_the_same_files_twice_change_nothing(tmp_path):
    command = "add", tmp_path / "news.db", ROOT / "examples/news"
    assert run(*command, "--model", "fast").startswith("Added: 6 ")
    before = command[1].read_bytes()
    assert run(*command).split() == "Added: 0 Replaced: 0 Updated: 0 Unchanged: 6".split()
    assert command[1].read_bytes() == before and list(tmp_path.iterdir()) == [command[1]]


def test_rows_and_texts_without_ids_never_replace_each_other(news, tmp_path):
    for rows in (["Ann sang."], ["Bob ran.", "Ann sang."]):
        (tmp_path / "today.csv").write_text("\n".join(["text", *rows]))
        assert run("add", news.path, tmp_path / "today.csv").startswith("Added: 1   Replaced: 0")
    assert [len(ids) for ids in news.add(["Cy fell.", "Bob ran."])] == [1, 0, 0, 1]
    assert len(news.result().documents) == 6


def test_another_text_replaces_a_document_and_says_so(news, caplog):
    old, story = ARTICLES["flood-1"], stories(news)["flood-1"]
    town, text = cluster_of(news, "Eskby"), "Update: " + old["text"].replace("400", "450")
    assert news.add([old | {"text": text}]).replaced == ["flood-1"]
    assert "replaced the earlier version of 'flood-1'" in caplog.text
    assert query(news, "SELECT text FROM documents WHERE id = 'flood-1'") == [(text,)]
    assert (cluster_of(news, "Eskby"), stories(news)["flood-1"]) == (town, story)
    assert not news.result().find("400")


def test_a_changed_field_is_stored_without_reading_the_text_again(news, encoded):
    assert news.add([ARTICLES["flood-1"] | {"desk": "local"}]).updated == ["flood-1"]
    assert news.result().documents[2].extra["desk"] == "local" and not encoded


def test_remove_leaves_no_trace_and_frees_no_id(news):
    before, words = placed(news), ["eskby", "flood", "promised", "takeover"]
    assert traces(news, *words) == words
    with pytest.raises(CrosscorefError, match="no document has the id 'nope'"):
        news.remove("flood-1", "nope")
    assert placed(news) == before
    assert run("remove", news.path, "flood-1", "merger-2") == "Removed: 2\n"
    assert not traces(news, *words)
    assert placed(news) == {m: id_ for m, id_ in before.items() if m[0] == "merger-1"}
    news.add(articles("flood-1"))
    assert cluster_of(news, "Eskby") not in before.values()


def test_the_next_change_erases_what_a_killed_remove_left(news, monkeypatch):
    with closing(sqlite3.connect(news.path)) as reader:  # while it is open, the log stays
        reader.execute("SELECT * FROM settings").fetchall()
        with monkeypatch.context() as patch:
            patch.setattr(store, "_scrub", lambda *_: None)
            news.remove("flood-1")
        assert b"eskby" in on_disk(news)
        news.add(articles("merger-1"))
        assert b"eskby" not in on_disk(news)


def test_a_copy_outlives_its_original(news, caplog):
    town = cluster_of(news, "Eskby")
    news.add([ARTICLES["flood-1"] | {"id": "reprint"}])
    assert news.result().entity("Eskby").sources == ["flood-1"]
    news.remove("flood-1")
    assert "stay in the collection: 'reprint'" in caplog.text
    news.add(articles("flood-3"))
    found = news.result().entity("Eskby")
    assert (found.id, found.sources) == (town, ["reprint", "flood-3"])


def test_odd_documents_come_back_as_they_went(news):
    hostile = "x'); DROP TABLE documents; --"
    ran = {"start": 4, "end": 7, "kind": "event", "x": 1}
    given = [
        {"id": hostile, "text": f"{hostile}\0 😀 Ann Lee sold boats.", "group": hostile, "n": [1]},
        {"id": "empty", "text": ""},
        {"id": "marked", "text": "Ann ran.", "mentions": [ran]},
    ]
    news.add(given)
    odd, empty, marked = news.result().documents[3:]
    assert (odd.id, odd.text, odd.group, odd.extra["n"]) == tuple(given[0].values())
    assert not empty.mentions and [(m.start, m.extra["x"]) for m in marked.mentions] == [(4, 1)]
    assert json.loads(run("find", news.path, "Ann Lee", "--json"))[0]["documents"] == [hostile]
    assert len(news.add(given).unchanged) == 3


def test_a_merge_keeps_the_older_id_and_holds_in_a_new_story(news):
    older, newer = sorted(
        (cluster_of(news, n) for n in (NORTHWIND, CALDER)), key=lambda i: int(i[1:])
    )
    assert run("merge", news.path, newer, older) == f"Merged into {older}\n"
    news.add([LAWSUIT])
    assert cluster_of(news, NORTHWIND) == cluster_of(news, CALDER) == older
    assert json.loads(run("find", news.path, newer, "--json"))[0]["id"] == older
    assert run("timeline", news.path, newer) == run("timeline", news.path, older)
    assert news.result().find(newer)[0].id == older


def test_a_split_holds_until_a_merge_undoes_it(news):
    firm = cluster_of(news, NORTHWIND)
    assert cluster_of(news, "Northwind") == firm
    short = run("split", news.path, firm, "northwind").split()[-1]
    again = ARTICLES["merger-1"]["text"].replace("Tuesday", "Friday").replace("300", "310")
    news.add([again, *articles("merger-3")])
    assert (cluster_of(news, NORTHWIND), cluster_of(news, "Northwind")) == (firm, short)
    news.merge(short, firm)
    news.add([again.replace("Leeds", "York")])
    assert cluster_of(news, NORTHWIND) == cluster_of(news, "Northwind") == firm


def test_a_split_holds_where_both_wordings_meet_in_another_cluster(news):
    news.split(cluster_of(news, NORTHWIND), "Northwind")
    news.add([ARTICLES["merger-1"] | {"id": "apart", "group": "apart"}], link_names=False)
    assert apart(news, NORTHWIND, "Northwind")


def test_corrections_outlast_all_of_their_documents(news):
    news.split(cluster_of(news, NORTHWIND), "Northwind")
    news.merge(cluster_of(news, CALDER), cluster_of(news, "Eskby"))
    news.remove("merger-1", "merger-2", "flood-1")
    assert b"northwind" not in on_disk(news)
    news.add(articles("merger-1", "merger-2", "flood-1"))
    assert apart(news, NORTHWIND, "Northwind")
    assert cluster_of(news, CALDER) == cluster_of(news, "Eskby")


def test_bad_corrections_change_nothing(news):
    town, bought, before = cluster_of(news, "Eskby"), cluster_of(news, "bought"), placed(news)
    wordings = [text for text, ids in clusters_by_text(news).items() if town in ids]
    for cause, change in {
        "an event and an entity": lambda: news.merge(town, bought),
        "two clusters or more": lambda: news.merge(town, town),
        "no cluster has the id 'e999'": lambda: news.merge(town, "e999"),
        "no mention 'Paris'; it has .*'Eskby'": lambda: news.split(town, "Paris"),
        "nothing would stay": lambda: news.split(town, wordings),
    }.items():
        with pytest.raises(CrosscorefError, match=cause):
            change()
    assert placed(news) == before


@pytest.mark.parametrize(
    "question", ["find north", "find million $240", "timeline Calder", "timeline c"]
)
def test_a_collection_answers_as_its_export_does(news, tmp_path, question):
    run("export", news.path, "-o", tmp_path / "all.jsonl")
    command, words = question.split(" ", 1)
    answer, expected = (
        json.loads(run(command, source, words, "--json"))
        for source in (news.path, tmp_path / "all.jsonl")
    )
    assert answer == expected != []


def test_questions_load_no_heavy_library(news):
    commands = [[command, str(news.path), "Calder"] for command in ("find", "timeline")]
    code = f"""import sys; from crosscoref.cli import app
for command in {commands}: app(command, standalone_mode=False)
print(*sys.modules)"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert CALDER in printed and not {"torch", "spacy", "scipy"} & set(printed.split())


def test_during_an_add_readers_see_the_old_state_and_writers_are_told(news, monkeypatch):
    before, settle, seen = run("export", news.path), collection.settle, []

    def just_before_the_commit(ledger):
        found = settle(ledger)
        seen.append(run("export", news.path))
        with pytest.raises(CrosscorefError, match="another process is writing"):
            Collection(news.path).remove("flood-1")
        return found

    monkeypatch.setattr(store, "WAIT", 0.05)
    monkeypatch.setattr(collection, "settle", just_before_the_commit)
    news.add(articles("flood-2"))
    assert seen == [before] and len(news.result().documents) == 4


def test_an_interrupted_add_changes_nothing_and_goes_on_where_it_was(news, monkeypatch, encoded):
    before, later = placed(news), articles("merger-3", "flood-2")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(collection, "hold_splits", lambda *_: 1 / 0)
        news.add(later)
    assert placed(news) == before and len(encoded) == 2
    assert len(news.add(later).added) == 2 and len(encoded) == 2
    assert list(news.path.parent.iterdir()) == [news.path]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:20480] + b"\xff" * 8192 + data[28672:], "damaged"),
        (lambda data: b"Dear diary, " * 100, "not a crosscoref collection"),
        (lambda data: data[:68] + b"else" + data[72:], "not a crosscoref collection"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "format 99 needs a newer"),
    ],
)
def test_a_damaged_foreign_or_newer_file_gets_one_line_and_no_change(news, spoil, cause):
    news.path.write_bytes(spoiled := spoil(news.path.read_bytes()))
    for command, *rest in (["find", "x"], ["add", ROOT / "examples/news"], ["remove", "flood-1"]):
        with pytest.raises(CrosscorefError, match=rf"^[^\n]*news.db: {cause}[^\n]*$"):
            run(command, news.path, *rest)
    assert news.path.read_bytes() == spoiled


def test_only_add_makes_a_file(tmp_path):
    for command in (
        "find x",
        "remove x",
        "merge e1 e2",
        "split e1 x",
        "rename e1 x",
        "edit d1 --pin",
        "undo",
        "corrections",
        "upgrade",
        "export",
    ):
        with pytest.raises(CrosscorefError, match="no such collection"):
            run(command.split()[0], tmp_path / "typo.db", *command.split()[1:])
    assert not list(tmp_path.iterdir())


def test_readings_of_another_release_are_made_again(news, encoded):
    town = cluster_of(news, "Eskby")
    query(news, "UPDATE settings SET value = 0 WHERE name = 'readings'")
    query(news, "UPDATE chains SET tables = x'00'")
    news.add(articles("flood-3"))
    assert cluster_of(news, "Eskby") == town and len(encoded) == 2


def check_stored(news):
    found = dict(query(news, "SELECT text, cluster FROM mentions WHERE document = 'merger-1'"))
    assert (found["Northwind"], found["Leeds"]) == ("e26", "e3")
    assert (cluster_of(news, NORTHWIND), cluster_of(news, CALDER)) == ("e2", "e3")
    assert apart(news, NORTHWIND, "Northwind") and news.result().find("e6")[0].id == "e3"


def test_a_stored_collection_opens_and_grows_with_its_own_format_1_model(stored, encoded):
    check_stored(news := Collection(stored, FIXTURES / "model-1"))
    news.add(articles("merger-2"))
    check_stored(news)
    assert any(len(event.documents) == 2 for event in news.result().events)
    # What the earlier release read is read again, but only once.
    encoded.clear()
    news.add(articles("merger-3"))
    assert len(encoded) == 1


def test_a_stored_collection_moves_to_todays_weights_with_its_ids_and_corrections(stored):
    news = Collection(stored, "fast")
    before, data = placed(news), news.path.read_bytes()
    with pytest.raises(CrosscorefError, match="made with model-1, not fast"):
        news.add(articles("merger-2"))
    assert news.path.read_bytes() == data
    run("upgrade", stored, "--model", "fast")
    assert placed(news) == before
    Collection(stored).add([*articles("merger-2"), LAWSUIT])
    check_stored(news)
    assert any({"merger-1", "merger-2"} <= set(event.documents) for event in news.result().events)


def test_new_weights_of_a_shipped_model_read_only_the_stories_that_grow(stored, encoded):
    news = Collection(stored)
    query(news, "UPDATE settings SET value = 'fast' WHERE name = 'model'")
    for id_ in ("merger-2", "merger-3"):
        news.add(articles(id_))
    assert encoded == [a["text"] for a in articles("merger-2", "merger-1", "merger-3")]
    check_stored(news)
    assert any({"merger-1", "merger-2"} <= set(event.documents) for event in news.result().events)


def test_other_weights_in_a_folder_of_ones_own_ask_for_an_upgrade(stored):
    (news := Collection(stored, FIXTURES / "model-1")).upgrade()
    query(news, "UPDATE settings SET value = 'last year' WHERE name = 'fingerprint'")
    with pytest.raises(CrosscorefError, match=r"other weights of .*; `crosscoref upgrade`"):
        news.add([LAWSUIT])
    run("upgrade", stored)
    assert Collection(stored).add([LAWSUIT]).added
