"""What is new in a collection, its further roles, and events that are recalled much later."""

import json
import re
import shutil

from collecting import (
    ARTICLES,
    CALDER,
    FIXTURES,
    NORTHWIND,
    articles,
    cluster_of,
    days,
    on_disk,
    query,
    retouch,
    run,
    sentence,
    stories,
    told,
    traces,
)
from collecting import encoded as encoded
from collecting import news as news
from collecting import stored as stored

from crosscoref import Collection, CrosscorefError
from crosscoref.chronology import ranker
from crosscoref.collection import adding, collection, developments, results
from crosscoref.documents.fields import fillers_of
from crosscoref.linking import candidates


def test_developments_keep_their_ids_and_each_add_tells_its_own(news, monkeypatch):
    others, seen, read = told(news), {}, []
    find = developments.find_developments
    monkeypatch.setattr(developments, "find_developments", lambda *a: read.extend(a[0]) or find(*a))
    for day, word in {"03-04": "cut", "03-11": "voted", "03-18": "walked out"}.items():
        added = news.add(days(day))
        assert added.new_stories == ["strike"] * (not seen) and len(added) == 4
        assert {d.reported for d in added.developments} == {f"2024-{day}"}
        assert all(told(news)[d.id] == d and d.id not in seen | others for d in added.developments)
        best = max(added.developments, key=lambda d: d.score)
        seen[best.id] = word
        assert all(word in told(news)[id_].sentence for id_, word in seen.items())
    assert others.items() <= told(news).items() and {d.group for d in read} == {"strike"}
    [old] = days("03-04")
    assert not news.add([old | {"text": "Update: " + old["text"]}]).developments
    assert all(word in told(news)[id_].sentence for id_, word in seen.items())


def test_the_digest_tells_new_stories_developments_and_repeats(news, tmp_path):
    def add(*documents):
        (tmp_path / "day.json").write_text(json.dumps(documents))
        return " ".join(run("add", news.path, tmp_path / "day.json").split())

    assert "New story: Tarn Ferries to cut 240 jobs (strike)" in add(*days("03-04"))
    digest, later = add(*days("03-11")), run("chronology", news.path, "--since", "2024-03-11")
    assert "New in " in digest and "voted on Monday" in digest and "New story" not in digest
    assert re.findall(r"\[d\d+", digest) == re.findall(r"\[d\d+", later)
    assert "Nothing new" in add(days("03-11")[0] | {"id": "reprint"})
    assert any("reprint" in d.documents for d in told(news).values())


def test_remove_needs_no_model_and_frees_no_id(news, monkeypatch):
    before, story = told(news), stories(news)["flood-1"]
    with monkeypatch.context() as patch:
        patch.setattr(collection, "Model", None)
        Collection(news.path).remove("flood-1", "merger-1")
    assert {id_ for d in told(news).values() for id_ in d.documents} == {"merger-2"}
    assert story not in {d.story for d in told(news).values()} and b"eskby" not in on_disk(news)
    again = {d.id for d in news.add(articles("flood-1")).developments}
    assert again and again.isdisjoint(before)


def test_format_1_keeps_its_plain_developments_where_no_story_grows(stored):
    news = Collection(stored, FIXTURES / "model-1")
    before = told(news)
    added = news.add([{"text": "A judge fined Vantry Foods on Monday.", "group": "court"}])
    assert before and before.items() <= told(news).items()
    assert all(d.story == "court" for d in added.developments)


def test_questions_read_a_part_and_answer_as_the_whole_does(news, tmp_path, monkeypatch):
    news.add([ARTICLES["merger-1"] | {"id": "reprint"}])
    run("export", news.path, "-o", tmp_path / "all.jsonl")
    story, firm, first = stories(news)["merger-1"], cluster_of(news, CALDER), min(told(news))
    monkeypatch.setattr(results, "everything", None)
    for command, *about in [
        *(["chronology", *about] for about in ([], [story], ["Calder"], ["--top=1"])),
        *(["show", id_] for id_ in (story, firm, first)),
    ]:
        answer, expected = (
            json.loads(run(command, source, *about, "--json"))
            for source in (news.path, tmp_path / "all.jsonl")
        )
        assert answer == expected != []


def test_further_roles_are_those_of_resolve_in_copies_and_after_a_split(
    fast, tmp_path, monkeypatch
):
    def with_more(found):
        number = {m.text: m.number for m in reversed(found)}
        fillers = [("arg0", NORTHWIND), ("arg0", CALDER), ("arg2", "Leeds")]
        roles = tuple((role, number[text]) for role, text in fillers)
        return [m._replace(roles=roles) if m.kind == "event" else m for m in found]

    def roles(result):
        label = {entity.id: entity.label for entity in result.entities}
        own = [m for d in result.documents for m in d.mentions if d.text[m.start :][:6] == "bought"]
        return [{r: [label[i] for i in ids] for r, ids in fillers_of(m).items()} for m in own]

    retouch(monkeypatch, with_more)
    original = ARTICLES["merger-1"]
    documents = [original, {"id": "cut", "text": original["text"].partition(" Maren")[0]}]
    (news := Collection(tmp_path / "news.db", "fast")).add(documents)
    expected = {"arg0": [NORTHWIND, CALDER], "arg2": ["Leeds"]}
    assert roles(news.result()) == roles(fast.resolve(documents)) == [expected] * 2
    both = news.merge(cluster_of(news, "Leeds"), cluster_of(news, "Maren Tolvik"))
    assert roles(news.result())[0]["arg2"] == [news.result().entity(both).label]
    news.split(both, "Leeds")
    assert roles(news.result()) == [expected] * 2
    for name in ("Leeds", CALDER):
        events = json.loads(run("timeline", news.path, name, "--json"))
        [bought] = [event for event in events if event["label"] == "bought"]
        assert {p["label"] for p in bought["participants"]} == {NORTHWIND, CALDER, "Leeds"}


def test_an_event_of_a_long_storys_middle_gets_no_second_cluster(tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "FIRST", 1)
    monkeypatch.setattr(candidates, "LATEST", 2)
    blast = "The [Orvane] [refinery] [exploded|event] on March 3"
    texts = [f"[{name}] [spoke|event]." for name in "Ann Bob Cy Di Ed Flo Gus".split()]
    texts[3] = f"{blast}."
    news = Collection(tmp_path / "news.db", "fast")
    news.add([sentence(str(n), text, date="2024-03-04") for n, text in enumerate(texts)])
    compared, load = [], adding.load_chains
    monkeypatch.setattr(adding, "load_chains", lambda db, n: compared.append(n) or load(db, n))
    news.add([sentence("late", f"{blast}, a court heard.", date="2024-03-09")])
    assert news.result().find("exploded")[0].documents == ["3", "late"]
    assert compared == [1, 4, 6, 7]


def test_a_later_story_recalls_an_event_by_its_occasion_and_date(news, monkeypatch):
    def add(id_, day):
        own = {"occasion": "collapse orvane viaduct", "date": day}
        with monkeypatch.context() as patch:
            retouch(patch, lambda found: [m._replace(**own) for m in found])
            added = news.add([sentence(id_, f"The viaduct [collapsed|event], {id_}.", group=id_)])
        [[cluster]] = query(news, "SELECT cluster FROM mentions WHERE document = ?", id_)
        assert all(d.events == [cluster] for d in added.developments)
        return cluster

    first = add("first", "2024-02-11")
    assert (
        add("day", "2024-02-11") == add("month", "2024-02") == first != add("again", "2023-02-11")
    )
    news.remove("first", "day", "month", "again")
    assert b"orvane" not in on_disk(news)


def test_a_stored_collection_of_format_2_opens_whole_and_grows(tmp_path):
    """Never write it again. `fast` made it of the strike's first two days, with `firms.csv`, a
    split of "company" from the union, and a title."""
    news = Collection(shutil.copy(FIXTURES / "collection-2.db", tmp_path))
    assert [(c.action, c.wordings) for c in news.corrections()] == [
        ("split", ["company"]),
        ("rename", []),
    ]
    assert {id_: d.date for id_, d in told(news).items()} == {
        "d1": "2024-03-04",
        "d2": "2019",
        "d3": "2024-03-11",
    }
    assert told(news)["d1"].sources == ["03-04-courier", "03-11-courier"]
    known = [(c.id, c.known_id) for c in news.result().entities if c.known_id]
    assert sorted(known) == [("e1", "F1"), ("e16", "F2"), ("e2", "U1")]
    news.add([days("03-21")[0] | {"group": "story-1"}])
    result = news.result()
    assert result.entity("Westline").known_id == "F3" and "voted" in told(news)["d3"].sentence
    assert "03-21-wire" in result.entity("e16").documents
    assert result.story_titles == {"story-1": "The ferry strike"}
    assert [news.undo().action for _ in range(2)] == ["rename", "split"]


def test_a_stored_collection_of_format_3_opens_whole_and_grows(tmp_path):
    """Never write it again. `fast` made it of the strike's first three days, the second of them as
    a column under the id of the first, and then it got a merge and two edits."""
    news = Collection(shutil.copy(FIXTURES / "collection-3.db", tmp_path))
    _, column, *_ = news.result().documents
    assert (column.id, column.extra["input_id"], column.extra["opinion"]) == ("1-2", "1", True)
    assert column.extra["furniture"] and column.extra["document_date"] == "2024-03-11"
    merge, reworded, hidden = news.corrections()
    news.add([days("03-21")[0] | {"date": "04/05/2024"}])
    assert news.result().documents[-1].extra["document_date"] == "2024-05-04"
    row = told(news)[reworded.id]
    assert (row.display, row.date, row.edited) == ("The walkout", "2024-03-17", True)
    assert told(news)[merge.id].edited and told(news).keys().isdisjoint([hidden.id, merge.ids[1]])
    assert [news.undo().action for _ in range(3)] == ["edit", "edit", "merge"]


def test_format_2_is_read_without_a_write_and_takes_edits_once_converted(tmp_path):
    news = Collection(shutil.copy(FIXTURES / "collection-2.db", tmp_path))
    data, before = news.path.read_bytes(), run("export", news.path)
    assert news.path.read_bytes() == data
    news.edit("d3", text="The vote")
    assert query(news, "PRAGMA user_version") == [(3,)] and told(news)["d3"].display == "The vote"
    news.undo()
    news.merge("e34", "e2")  # needs the word lists, of which format 2 stored fewer
    news.undo()
    assert run("export", news.path) == before
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert query(news, schema) == query(Collection(tmp_path / "new.db"), schema)


def test_no_sentence_is_encoded_twice_and_its_vector_goes_with_it(news, monkeypatch):
    def stored():
        return {vector for [vector] in query(news, "SELECT vector FROM sentences")}

    monkeypatch.setattr("collecting._readings", {})  # another test may have read this article
    before, sentences, encode = stored(), [], ranker.encode
    monkeypatch.setattr(ranker, "encode", lambda new: sentences.extend(new) or encode(new))
    news.add(articles("merger-3"))
    assert sentences and stored() - before == set(encode(sentences)) and before <= stored()
    news.remove("merger-3")
    assert stored() == before


def test_remove_erases_though_the_sentence_encoder_is_not_at_hand(news, monkeypatch, caplog):
    def offline(sentences):
        raise CrosscorefError("no network")

    query(news, "DELETE FROM sentences")
    monkeypatch.setattr(ranker, "encode", offline)
    news.remove("merger-2")
    assert not traces(news, "takeover")
    assert "by words alone" in caplog.text and "merger-1" in {
        d.document for d in told(news).values()
    }
