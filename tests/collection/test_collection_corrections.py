"""Merges of events and stories, splits by document, renames, and their history."""

import json

import pytest
from collecting import (
    ARTICLES,
    CALDER,
    NORTHWIND,
    apart,
    articles,
    cluster_of,
    clusters_by_text,
    placed,
    query,
    run,
    stories,
    traces,
)
from collecting import encoded as encoded
from collecting import news as news

from crosscoref import CrosscorefError


def in_document(news, text, id_):
    [[cluster]] = {
        *query(news, "SELECT cluster FROM mentions WHERE (text, document) = (?, ?)", text, id_)
    }
    return cluster


def event(id_, text, word, group="deal"):
    start = text.index(word)
    mentions = [{"start": start, "end": start + len(word), "kind": "event"}]
    for name in (NORTHWIND, CALDER, "Vantry Foods", "Ostrel Airways"):
        if (start := text.find(name)) >= 0:
            mentions.append({"start": start, "end": start + len(name), "kind": "entity"})
    return {"id": id_, "text": text, "group": group, "mentions": mentions, "date": "2024-03-06"}


def test_a_merge_of_events_lasts_but_takes_no_other_event(news):
    def add(*events):
        news.add([event(*own) for own in events], threshold=1)  # the scorer itself joins nothing
        return [in_document(news, word, id_) for id_, _, word, *_ in events]

    merged = news.merge(
        add(
            ("a", f"{NORTHWIND} bought {CALDER} on Tuesday.", "bought"),
            ("b", f"{NORTHWIND} swallowed {CALDER}.", "swallowed"),
        )
    )
    same = add(
        ("c", f"Rivals fret as {NORTHWIND} swallows {CALDER}.", "swallows"),
        ("d", "Staff heard that the firm was bought.", "bought"),
        ("e", f"A court heard that {NORTHWIND} bought {CALDER}.", "bought", "court"),
    )
    others = add(
        ("f", f"{NORTHWIND} bought Vantry Foods.", "bought"),
        ("g", f"{NORTHWIND} bought {CALDER} in 2019.", "bought"),
        ("h", "A club bought a striker.", "bought", "sport"),
    )
    assert same == [merged] * 3 and merged not in others
    news.undo()
    assert clusters_by_text(news)["swallows"] == clusters_by_text(news)["swallowed"] != {merged}


def test_merged_stories_draw_the_sequels_of_both_until_that_is_undone(news):
    told = stories(news)
    deal, flood = told["merger-1"], told["flood-1"]
    assert run("merge", news.path, flood, deal) == f"Merged into {min(deal, flood)}\n"
    news.add(articles("merger-3", "flood-2"))
    assert set(stories(news).values()) == {min(deal, flood)}
    assert news.result().evidence(flood) == news.result().evidence(deal)
    assert news.undo().ids == [flood, deal]
    assert stories(news) == told | {"merger-3": deal, "flood-2": flood}


def test_a_given_group_stays_merged(news):
    news.add([ARTICLES["flood-2"] | {"group": "rain"}])
    flood = news.merge("rain", stories(news)["flood-1"])
    news.add([ARTICLES["flood-3"] | {"group": "rain"}])
    assert {stories(news)[f"flood-{n}"] for n in (1, 2, 3)} == {flood}
    news.undo()
    assert [stories(news)[f"flood-{n}"] for n in (1, 2, 3)] == [flood, "rain", "rain"]


def test_namesakes_are_parted_by_their_documents(news):
    pilot = {"id": "a,b", "group": "air", "text": "Maren Tolvik landed the glider. She was unhurt."}
    news.add([pilot, pilot | {"id": "copy"}])
    chief = cluster_of(news, "Maren Tolvik")
    new = run("split", news.path, chief, "--documents", '"a,b"').split()[-1]
    later = {"id": "later", "group": "air", "text": "Maren Tolvik flew the glider again."}
    news.add([later, pilot | {"text": pilot["text"] + " Police came."}])
    news.add([{"id": "jobs", "text": ARTICLES["merger-2"]["text"].replace("no jobs", "ten jobs")}])
    for cluster, ids in {chief: ["merger-1", "jobs"], new: ["a,b", "copy", "later"]}.items():
        assert {in_document(news, "Maren Tolvik", id_) for id_ in ids} == {cluster}
    assert news.corrections()[0].documents == ["a,b"]
    news.undo()
    assert cluster_of(news, "Maren Tolvik") == chief


def test_a_label_and_a_title_last_and_are_found(news):
    town, story = cluster_of(news, "Eskby"), stories(news)["flood-1"]
    assert run("rename", news.path, town, "Eskby upon  Wyre") == f"Renamed {town}\n"
    news.rename(story, "The spring flood")
    news.add(articles("flood-2"))
    [found] = json.loads(run("find", news.path, "wyre", "--json"))
    assert (found["id"], found["label"]) == (town, "Eskby upon Wyre")
    assert news.result().documents[-1].extra["story_title"] == "The spring flood"


def test_undo_takes_back_each_correction_exactly(news):
    firm, told = cluster_of(news, NORTHWIND), stories(news)
    steps = [
        lambda: news.split(firm, "northwind"),
        lambda: news.rename(cluster_of(news, CALDER), "Calder"),
        lambda: news.merge(cluster_of(news, "Northwind"), firm, cluster_of(news, CALDER)),
        lambda: news.split(firm, documents="merger-2"),
        lambda: news.merge(cluster_of(news, "evacuated"), cluster_of(news, "destroyed")),
        lambda: news.merge(told.values()),
        lambda: news.rename(told["flood-1"], "All"),
    ]

    def state():
        return run("export", news.path), query(news, "SELECT * FROM rules")

    states = [(state(), step())[0] for step in steps]
    listed = json.loads(run("corrections", news.path, "--json"))
    assert [c["action"] for c in listed] == "split rename merge split merge merge rename".split()
    assert len(run("corrections", news.path).splitlines()) == len(steps)
    for before in reversed(states):
        assert state() != before and run("undo", news.path).startswith("Undone: ")
        assert state() == before
    with pytest.raises(CrosscorefError, match=r"news.db: there is no correction to undo"):
        news.undo()


def test_undo_parts_what_has_joined_a_merge_since(news):
    before = cluster_of(news, NORTHWIND), cluster_of(news, CALDER)
    news.merge(before)
    news.add(articles("merger-3", "flood-2"))
    news.undo()
    assert (cluster_of(news, NORTHWIND), cluster_of(news, CALDER)) == before
    news.add([{"text": f"A judge fined {CALDER}, but not {NORTHWIND}.", "group": "court"}])
    assert apart(news, NORTHWIND, CALDER)


def test_remove_leaves_no_trace_in_the_history_which_can_still_be_undone(news):
    news.rename(stories(news)["flood-1"], "Eskby under water")
    town = news.merge(cluster_of(news, "Eskby"), cluster_of(news, "Firefighters"))
    news.rename(news.split(town, "firefighters"), "Eskby's firefighters")
    news.merge(cluster_of(news, "evacuated"), cluster_of(news, "destroyed"))
    assert news.corrections()[2].wordings == ["Firefighters"]
    words = ["eskby", "firefight", "evacuat", "flood"]
    assert traces(news, *words) == words
    news.remove("flood-1")
    assert not traces(news, *words)
    left = placed(news)
    assert [news.undo().id for _ in range(5)] == [None] * 5 and placed(news) == left
    news.add(articles("flood-1"))
    assert apart(news, "Eskby", "Firefighters") and apart(news, "evacuated", "destroyed")


def test_bad_corrections_are_not_recorded(news):
    town, story = cluster_of(news, "Eskby"), stories(news)["flood-1"]
    for cause, change in {
        "a cluster and a story": lambda: news.merge(town, story),
        "a story cannot be split": lambda: news.split(story, documents=["flood-1"]),
        "no mention in 'merger-1'; it has 'flood-1'": lambda: news.split(
            town, documents="merger-1"
        ),
        "nothing would stay": lambda: news.split(town, documents="flood-1"),
        "needs a wording, or documents": lambda: news.split(town),
        "needs a label": lambda: news.rename(town, " "),
        "no cluster has the id 'x', nor has a story": lambda: news.rename("x", "y"),
    }.items():
        with pytest.raises(CrosscorefError, match=cause):
            change()
    assert news.corrections() == []
