"""One `add` of a pile to an empty collection gives what `resolve` gives."""

import json
import random
import shutil
from collections import defaultdict
from copy import copy
from dataclasses import replace
from itertools import combinations

import pytest
from collecting import (
    ARTICLES,
    CALDER,
    FIXTURES,
    NORTHWIND,
    apart,
    articles,
    days,
    open_model,
    placed,
    query,
    run,
    sentence,
    told,
)
from collecting import encoded as encoded
from collecting import news as news

from crosscoref import Collection
from crosscoref.collection import collection

KNOWN = [
    {"id": "N-1", "name": NORTHWIND, "aliases": "Northwind"},
    {"id": "T/2", "name": "Tarn Ferries"},
]
FOOTER = "\n\nSign up for our newsletter. Copyright 2024 The Courier. All rights reserved."


def random_pile(seed):
    """Articles of three stories, some with fields, a footer or a group, and two copies."""
    chance = random.Random(seed)
    pool = [*ARTICLES.values(), *({"id": d["id"], "text": d["text"]} for d in days("0"))]
    pile = [dict(article) for article in chance.sample(pool, 7)]
    pile += [pile[0] | {"id": "same"}, {"id": "reprint", "text": pile[1]["text"] + FOOTER}]
    for document in chance.sample(pile, 4):
        document["outlet"] = chance.choice(["Courier", "Islander"])
        document["url"] = f"https://example.com/{chance.choice(['news', 'opinion'])}/1"
        document["text"] += FOOTER * chance.randint(0, 1)
    pile[2]["title"], pile[3]["group"] = "A turn for the worse", "given"
    chance.shuffle(pile)
    return pile


def without_ids(result):
    """All that a result says, with each cluster and story named by its members."""
    members = defaultdict(list)
    for document in result.documents:
        members[document.group].append(document.id)
        for mention in document.mentions:
            members[mention.cluster].append((document.id, mention.start, mention.end))
    clusters = sorted(
        repr(
            (members[c.id], c.label, c.type, c.known_id, c.date, [p.label for p in c.participants])
        )
        for c in result.events + result.entities
    )
    developments = sorted(
        repr(replace(d, id="", story="", events=sorted(members[id_] for id_ in d.events)))
        for d in told(result).values()
    )
    documents = [
        (members[d.group], {k: value for k, value in d.extra.items() if k != "developments"})
        for d in result.documents
    ]
    return documents, clusters, developments


@pytest.mark.parametrize(
    ("seed", "options"),
    [(0, {}), (1, {"known": KNOWN}), (2, {"groups": "one"}), (3, {"threshold": 1})],
)
def test_one_add_equals_resolve(fast, tmp_path, seed, options):
    pile = random_pile(seed)
    (news := Collection(tmp_path / "news.db", "fast")).add(pile, **options)
    expected = without_ids(fast.resolve(pile, **options))
    for found, wanted in zip(without_ids(news.result()), expected, strict=True):
        assert found == wanted != []


def test_namesakes_of_two_adds_stay_apart_at_threshold_1(tmp_path):
    news = Collection(tmp_path / "news.db", "fast")
    for group in ("court", "sport"):
        news.add([sentence(group, f"[{CALDER}] went to {group}.", group=group)], threshold=1)
    assert [entity.documents for entity in news.result().entities] == [["court"], ["sport"]]


def test_a_known_id_finds_its_entity(news):
    news.add([], known=KNOWN)
    [found] = json.loads(run("find", news.path, "N-1", "--json"))
    assert (found["label"], found["documents"]) == (NORTHWIND, ["merger-1", "merger-2"])
    assert run("timeline", news.path, "N-1") == run("timeline", news.path, found["id"])


def test_opinion_follows_a_changed_field_and_is_never_taken_for_the_users(news, encoded):
    def opinion():
        return news.result().documents[2].extra.get("opinion")

    column = ARTICLES["flood-1"] | {"section": "Opinion"}
    assert news.add([column]).updated and opinion() is True and news.add([column]).unchanged
    assert news.add([column | {"section": "Local"}]).updated and opinion() is None
    assert not encoded


def test_the_reader_gives_the_same_in_one_add_and_nearly_in_three(accurate, tmp_path):
    def links(result):
        clusters = (sorted(m[:3] for m in c.mentions) for c in result.events + result.entities)
        return {pair for mentions in clusters for pair in combinations(mentions, 2)}

    pile = [{"id": d["id"], "text": d["text"]} for d in days("0")][:6]
    expected = accurate.resolve(pile, groups="one")
    (at_once := Collection(tmp_path / "once.db")).add(pile, groups="one")
    assert without_ids(at_once.result()) == without_ids(expected)
    for start in (0, 2, 4):
        Collection(tmp_path / "daily.db").add(pile[start : start + 2], groups="one")
    daily = links(Collection(tmp_path / "daily.db").result())
    assert len(daily & links(expected)) > 0.85 * len(daily | links(expected))


@pytest.mark.parametrize(
    ("format", "later", "parted", "undoable", "continued"),
    [
        (1, articles("merger-2", "merger-3"), (NORTHWIND, "Northwind"), [], {"entity"}),
        (
            2,
            [d | {"group": "story-1"} for d in days("03-18")],
            ("company", "union"),
            ["rename", "split"],
            {"entity", "event"},
        ),
    ],
)
def test_a_collection_of_the_rules_goes_on_once_its_models_name_means_a_reader(
    tmp_path, monkeypatch, format, later, parted, undoable, continued
):
    reader = copy(open_model("accurate"))
    reader.name = "fast"
    monkeypatch.setattr(collection, "Model", {"fast": reader}.get)
    news = Collection(shutil.copy(FIXTURES / f"collection-{format}.db", tmp_path))
    query(news, "UPDATE settings SET value = 'fast' WHERE name = 'model'")
    before, developments = placed(news), told(news)
    news.add(later)
    now, result = placed(news), news.result()
    assert all(result.find(id_)[0].id == now[mention] for mention, id_ in before.items())
    assert developments.keys() & told(news).keys() and apart(news, *parted)
    old_documents = {document for document, *_ in before}
    spans_both = [
        cluster
        for cluster in result.events + result.entities
        if old_documents & {*cluster.documents} and {*cluster.documents} - old_documents
    ]
    assert len(spans_both) >= 3 and continued <= {cluster.kind for cluster in spans_both}
    assert [news.undo().action for _ in news.corrections()] == undoable
