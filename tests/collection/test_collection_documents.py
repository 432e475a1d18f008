"""Which document is which, what becomes of copies, and the file under awkward conditions."""

import hashlib
import json
import os
import resource
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from collecting import ARTICLES, FIXTURES, articles, cluster_of, on_disk, placed, query, run
from collecting import encoded as encoded
from collecting import news as news
from collecting import stored as stored

from crosscoref import Collection, CrosscorefError
from crosscoref.collection import hashes, store

FLOOD = ARTICLES["flood-1"]["text"]
BODY = FLOOD.partition("\n\n")[2]
REPRINT = {"id": "reprint", "text": "Zorbury watches in fear\n\n" + BODY}


def texts(news):
    return dict(query(news, "SELECT id, text FROM documents"))


def mentioned(news, id_):
    return {text for [text] in query(news, "SELECT text FROM mentions WHERE document = ?", id_)}


def originals(news):
    return {d.id: o for d in news.result().documents if (o := d.extra.get("duplicate_of"))}


@pytest.mark.parametrize(("text", "title"), [(None, None), (" \n", None), ("", "title")])
def test_a_known_id_without_a_text_erases_nothing(news, caplog, text, title):
    rows = [{"id": "flood-1", "text": text, "title": "Flood"}, ARTICLES["merger-1"] | {"title": ""}]
    assert news.add(rows, title_column=title).unchanged == ["flood-1"]
    assert texts(news)["flood-1"] == FLOOD and "skipped 'flood-1'" in caplog.text


def test_files_of_one_name_in_two_folders(news, tmp_path, monkeypatch):
    def add(*folders):
        return [int(count) for count in run("add", news.path, *folders).split()[1:8:2]]

    monkeypatch.chdir(tmp_path)
    monday, tuesday = ARTICLES["flood-2"]["text"], ARTICLES["merger-3"]["text"]
    revised = monday.replace("400", "450")
    for day, text in {"monday": monday, "tuesday": tuesday, "revised": revised}.items():
        Path(day).mkdir()
        Path(day, "1.txt").write_text(text)
    assert add("monday") == add("tuesday") == [1, 0, 0, 0]
    assert (texts(news)["1.txt"], texts(news)["tuesday/1.txt"]) == (monday, tuesday)
    assert add("tuesday", "monday") == add(tmp_path / "monday", "tuesday/1.txt") == [0, 0, 0, 2]
    assert news.add([Path("monday"), Path("tuesday")]).unchanged == ["1.txt", "tuesday/1.txt"]
    Path("monday").rename("archived")
    assert add("archived", "tuesday") == [0, 0, 0, 2]
    assert add("revised") == [0, 1, 0, 0] and texts(news)["1.txt"] == revised


def test_a_row_without_an_id_is_known_by_its_text_and_date(news):
    row = {"text": "Ann sang.", "date": "2024-03-04", "views": 1}
    [id_] = news.add([row]).added
    assert news.add([row | {"views": 2}]).updated == [id_]
    assert news.result().documents[-1].extra["views"] == 2
    rows = [row | {"views": 2}, row | {"outlet": "Post"}, row | {"date": "2024-04-04"}]
    assert [len(ids) for ids in news.add(rows)] == [2, 0, 0, 1]
    assert len(news.add(rows[::-1]).unchanged) == 3


def test_a_replaced_original_is_read_and_keeps_its_copy(news):
    river = cluster_of(news, "River Wend")
    news.add([REPRINT])
    news.add([{"id": "flood-1", "text": "Quarland waits for the water to fall\n\n" + BODY}])
    assert "Quarland" in mentioned(news, "flood-1") and originals(news) == {"reprint": "flood-1"}
    assert cluster_of(news, "River Wend") == river and "Eskby" in mentioned(news, "reprint")


def test_the_copy_of_a_corrected_text_stands_alone(news):
    river = cluster_of(news, "River Wend")
    news.add([REPRINT])
    news.add([{"id": "flood-1", "text": FLOOD.replace("destroyed", "spared")}])
    assert "Zorbury" in mentioned(news, "reprint") and not originals(news)
    assert cluster_of(news, "River Wend") == river


def test_a_copy_that_becomes_the_original_is_read_and_keeps_its_clusters(news):
    news.add([REPRINT, REPRINT | {"id": "third"}])
    before = {m: id_ for m, id_ in placed(news).items() if m[0] == "reprint"}
    assert originals(news)["reprint"] == "flood-1" and "Zorbury" not in mentioned(news, "reprint")
    news.remove("flood-1")
    assert "Zorbury" in mentioned(news, "reprint") & mentioned(news, "third")
    now = placed(news)
    assert {now[m] == before[m] for m in before.keys() & now.keys()} == {True}


def test_a_copy_keeps_no_word_of_its_removed_original_even_without_a_model(news, caplog):
    news.add([REPRINT])
    query(news, "UPDATE spans SET wording = 'Quarland ' || wording WHERE document >= 3")
    query(news, "UPDATE settings SET value = 'elsewhere' WHERE name = 'model'")
    Collection(news.path).remove("flood-1")
    assert b"quarland" not in on_disk(news) and "the next `add` reads" in caplog.text
    Collection(news.path, "fast").add([])
    assert "Zorbury" in mentioned(news, "reprint")


def test_the_first_adds_options_are_remembered(tmp_path, caplog):
    def add(id_, *options):
        (tmp_path / "in.json").write_text(json.dumps(ARTICLES[id_] | {"desk": id_}))
        run("add", tmp_path / "news.db", tmp_path / "in.json", *options)

    add("merger-1", "--model=fast", "--threshold=0.6", "--groups=desk", "--no-link-names")
    add("merger-2")
    (news := Collection(tmp_path / "news.db")).add([ARTICLES["flood-2"] | {"desk": "flood-2"}])
    assert all(d.group == d.id for d in news.result().documents) and "only" not in caplog.text
    assert all(len(entity.documents) == 1 for entity in news.result().entities)
    add("merger-3", "--link-names")
    assert "link_names is True for this add only; the collection's is False" in caplog.text
    assert any(len(entity.documents) > 1 for entity in news.result().entities)
    assert news.options == {"threshold": 0.6, "groups": "desk", "link_names": False}


def test_format_1_is_read_without_a_write_and_migrates_with_its_first_change(stored, caplog):
    news = Collection(stored, FIXTURES / "model-1")
    data, before = news.path.read_bytes(), run("export", stored)
    assert "e3" in run("find", stored, "calder") and run("timeline", stored, "Calder")
    assert news.corrections() == [] and news.add(articles("flood-1")).unchanged
    assert news.path.read_bytes() == data and list(news.path.parent.iterdir()) == [news.path]
    news.rename("e3", "Calder")
    news.undo()
    assert query(news, "PRAGMA user_version") == [(3,)] and run("export", stored) == before
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert query(news, schema) == query(Collection(news.path.with_name("new.db")), schema)
    news.add(articles("flood-2"), link_names=False)
    assert news.options["link_names"] and "only" not in caplog.text


def test_format_1_knows_its_files_and_its_rows_without_ids(stored, tmp_path):
    news, rename = (
        Collection(stored, FIXTURES / "model-1"),
        "UPDATE documents SET id = ? WHERE id = ?",
    )
    id_ = hashes.digest(FLOOD, None, {})
    query(news, rename, id_, "flood-1")
    query(news, rename, "1.txt", "merger-1")
    (file := tmp_path / "1.txt").write_text(ARTICLES["merger-1"]["text"])
    assert news.add([file, {"text": FLOOD, "views": 2}]) == ([], [], [id_], ["1.txt"])


def test_format_1_is_searched_by_todays_spellings_and_keeps_its_hashes(stored):
    news, odd = Collection(stored, FIXTURES / "model-1"), "Łódź McDonald's"
    query(news, "UPDATE spans SET wording = ?1, text = ?1 WHERE text = 'Eskby'", odd)
    query(news, "UPDATE clusters SET label = ? WHERE label = 'Eskby'", odd)
    assert odd in run("find", stored, "lodz mcdonalds")
    news.rename("e3", "Calder")
    assert odd in run("find", stored, "lodz mcdonalds")
    claim = hashlib.sha256("łodz mcdonald".encode()).digest()  # as format 1 stored it
    assert hashes.key(odd) == int.from_bytes(claim[:7])


def test_find_needs_no_room_on_the_disk(news, stored):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        answers = [run("find", path, "Eskby") for path in (news.path, stored)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert all("Eskby" in answer for answer in answers)


def test_who_may_not_write_never_opens_the_file_and_sees_the_last_change(news, monkeypatch):
    opened, connect = [], store._open
    with closing(sqlite3.connect(news.path)) as owner:
        with owner:  # it stays in the log while the file is open
            owner.execute("UPDATE clusters SET label = 'Eskby Town' WHERE label = 'Eskby'")
        monkeypatch.setattr(os, "access", lambda path, mode: (path, mode) != (news.path, os.W_OK))
        monkeypatch.setattr(store, "_open", lambda path: opened.append(path) or connect(path))
        assert "Eskby Town" in run("find", news.path, "Eskby")
    with pytest.raises(CrosscorefError, match=r"no permission to write to .*news.db$"):
        run("remove", news.path, "flood-1")
    assert news.path not in opened and list(news.path.parent.iterdir()) == [news.path]


def test_any_name_is_a_path_and_an_old_sqlite_is_named(tmp_path, monkeypatch):
    path = tmp_path / "file:a?mode=ro#%41.db"
    assert not Collection(path).result().documents
    assert list(tmp_path.iterdir()) == [path]
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(CrosscorefError, match=r"needs SQLite 3.32"):
        Collection(path)
