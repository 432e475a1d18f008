"""The shipped models on whole articles, and the protocol that scores them."""

import csv
import json
import random
import re
import runpy
from itertools import combinations, pairwise

import pytest
from collecting import open_model

from crosscoref import Resolver
from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.corefud import read_corefud
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.heads import score_heads

from helpers import NEWS, ROOT, crosscoref

MARK = re.compile(r"\[([^|\]]+)\|(\w)\]")
CONLLU = """\
# newdoc id = d
# global.Entity = eid-etype-head
1	Ann	Ann	_	_	_	3	_	_	Entity=(e2-object(e1-person)|SpaceAfter=No
2	's	's	_	_	_	1	_	_	_
3	car	car	_	_	_	0	_	_	Entity=e2)

# newpar
1-2	She's	_	_	_	_	_	_	_	_
1	She	she	_	_	_	3	_	_	Entity=(e1-person)
2	's	be	_	_	_	3	_	_	_
2.1	_	_	_	_	_	_	_	_	Entity=(e2-object)
3	home	home	_	_	_	0	_	_	_
"""


def cases(kind):
    """Model-labelled. Words marked with one letter must share a cluster, and others must not."""
    for case in re.split(r"(?m)^# ", (ROOT / f"tests/cases/{kind}.txt").read_text())[1:]:
        name, *lines = filter(None, case.splitlines())
        documents, marks = [], []
        for number, line in enumerate(lines):
            date, _, text = line.rpartition(" | ")
            while mark := MARK.search(text):
                marks.append((len(documents), mark.end(1) - 2, mark[2]))
                text = text[: mark.start()] + mark[1] + text[mark.end() :]
            story = str(lines[:number].count("---"))
            documents += [{"text": text, "group": story, "date": date}] * (line != "---")
        yield name, documents, marks


KNOWN_FAILURES = {
    "fast": {
        *("two institutions of one name", "a ship and the person she is named for"),
        *("a person and a town of one name", "a town with a surname's name", "a bare noun"),
    },
    "accurate": {
        *("two institutions of one name", "names that differ in a number", "a ticker"),
        *("speakers in a dialogue", "one day, two towns", "two firms fail"),
        "a ship and the person she is named for",
    },
}
CASES = {
    name: rest
    for kind in ("entities", "events", "identities", "happenings", "reports")
    for name, *rest in cases(kind)
}


@pytest.mark.parametrize(
    ("model", "name"),
    [
        pytest.param(
            model, name, marks=pytest.mark.xfail(name in failures, reason="known", strict=True)
        )
        for model, failures in KNOWN_FAILURES.items()
        for name in CASES
    ],
)
def test_the_links_that_a_reader_expects(model, name):
    documents, marks = CASES[name]
    resolved = Resolver(open_model(model)).resolve(documents).documents
    # A word that is no mention stands alone.
    found = [
        (letter, next((m.cluster for m in resolved[n].mentions if m.start <= at < m.end), (n, at)))
        for n, at, letter in marks
    ]
    assert all((a[0] == b[0]) == (a[1] == b[1]) for a, b in combinations(found, 2))


def mutated(text, rng):
    """With a headline of its own words, and words recased, dropped, repeated or glued together."""
    words = text.split(" ")[:150]
    changes = [
        str.upper,
        str.title,
        lambda w: "",
        lambda w: f"{w} {w}",
        lambda w: f"{w}\n\n",
        "U.S. {}".format,
    ]
    words = [rng.choice(changes)(word) if rng.random() < 0.08 else word for word in words]
    headline = " ".join(rng.sample(words, rng.choice([2, 6])))
    return rng.choice([str.upper, str.title, str])(headline) + "\n\n" + " ".join(words)


def test_every_output_keeps_its_own_rules(shipped, beside_mirror):
    rng, lines = random.Random(0), (beside_mirror("corpora/articles") / "gvc-dev.jsonl").read_text()
    articles = [json.loads(line)["text"] for line in lines.splitlines()[:4]] + [*NEWS.values()][:2]
    texts = [mutated(text, rng) for text in articles for _ in range(3)]
    records = [{"text": text, "group": str(n % 3)} for n, text in enumerate(texts)]
    # One story takes this name for an event, and the other for an entity.
    for body in ("The response was slow. " * 8, "Critics mocked the U.S. Response to a fire."):
        texts.append(f"U.S. Response\n\n{body}")
        records.append({"text": texts[-1], "group": body})
    documents = shipped.resolve(records).documents
    kinds = {m.cluster: m.kind for d in documents for m in d.mentions}
    for d, text in zip(documents, texts, strict=True):
        assert d.text == text and d.mentions
        assert all(a.end <= b.start for a, b in pairwise(d.mentions))
        for m in d.mentions:
            assert (
                0 <= m.start < m.end <= len(text)
                and text[m.start : m.end].strip() == text[m.start : m.end]
            )
            assert m.kind == kinds[m.cluster] and re.fullmatch(r"[ev][1-9]\d*", m.cluster)
            assert (m.cluster[0] == "v") == (m.kind == "event") == ("roles" in m.extra)
            more = (id_ for ids in m.extra.get("more_roles", {}).values() for id_ in ids)
            assert all(
                kinds[id_] == "entity" for id_ in (*m.extra.get("roles", {}).values(), *more)
            )


def test_events_have_dates_status_and_named_participants(shipped):
    text = "Ida Marsh runs Nordvik Airlines. She sold the airline on Monday. She did not resign."
    result = shipped.resolve([{"text": text, "Filed": "6 March 2024"}], date_column="filed")
    events = {event.label: event for event in result.events}
    assert (events["sold"].date, events["resign"].status) == ("2024-03-04", "negated")
    assert [(p.label, p.type) for p in events["sold"].participants] == [
        ("Ida Marsh", "person"),
        ("Nordvik Airlines", "organization"),
    ]
    assert result.documents[0].extra["document_date"] == "2024-03-06"
    for cluster in result.entities + result.events:
        own = [m for m in result.documents[0].mentions if m.cluster == cluster.id]
        assert all(("link_score" in m.extra) == (len(own) > 1) for m in own)


def test_copies_take_their_originals_story_and_clusters(fast):
    text = NEWS["merger-1.txt"]
    records = [{"id": name, "text": text, "date": "2024-03-06"} for name, text in NEWS.items()]
    copies = [{"id": f"z{n}", "text": text, "date": "2024-03-06"} for n in range(50)]
    copies.append({"id": "reprint", "text": f"By Ida Marsh\n\n{text}", "date": "2024-03-07"})
    alone = fast.resolve(records).documents
    found = {d.id: d for d in fast.resolve(records + copies).documents}
    assert [found[name].mentions for name in NEWS] == [d.mentions for d in alone]

    def seen(d):
        return d.group, [(d.text[m.start : m.end], m.cluster) for m in d.mentions]

    for copy in (found[record["id"]] for record in copies):
        assert copy.extra["duplicate_of"] == "merger-1.txt" and seen(copy) == seen(
            found["merger-1.txt"]
        )


def test_new_fields_never_displace_the_users(shipped):
    mention = {"start": 0, "end": 9, "kind": "entity", "type": "mine", "link_score": None}
    record = {"text": "Ida Marsh left.", "story_title": 7, "mentions": [mention, mention]}
    [document] = shipped.resolve([record]).documents
    assert document.extra["story_title"] == 7
    assert document.mentions[0].extra.items() >= {"type": "mine", "link_score": None}.items()


def test_corefud(tmp_path):
    (path := tmp_path / "a.conllu").write_text(CONLLU)
    [d] = read_corefud(path)
    assert d.text == "Ann's car\n\nShe's home"
    assert [(d.text[m.start : m.end], m.cluster, m.extra["head"]) for m in d.mentions] == [
        ("Ann", "e1", 0),
        ("Ann's car", "e2", 6),
        ("She", "e1", 11),
    ]
    path.write_text(CONLLU.replace("Entity=e2)", "_"))
    with pytest.raises(CrosscorefError, match=r"a\.conllu:3: opens an entity"):
        read_corefud(path)


def test_heads_agree_with_the_reference_script(beside_mirror):
    reference = runpy.run_path(beside_mirror("tools") / "score_articles.py")["score"]
    path = beside_mirror("corpora/articles") / "meantime-dev.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    gold = [
        CorpusDocument(
            r["id"],
            r["text"],
            [Mention(g["start"], g["end"], g["kind"], g["cluster"], extra=g) for g in r["gold"]],
            *([], [], []),
            group=r["story"],
        )
        for r in records
    ]
    words = {
        d.id: [
            Mention(*w.span(), ("event", "entity")[w[0].istitle()], w[0][:4])
            for pattern in (r"\w{4,}", r"[A-Z]\w+ [A-Z]\w+")
            for w in re.finditer(pattern, d.text)
        ]
        for d in gold
    }
    expected = reference(
        records, [{"id": i, "mentions": [*map(vars, own)]} for i, own in words.items()]
    )
    assert {kind: score_heads(gold, words, kind) for kind in expected} == expected


def test_the_named_corpora_and_the_command_that_scores_on_them(mirror, tmp_path):
    gum = load_corpus("gum", "dev")
    assert (len(gum), sum(len(d.mentions) for d in gum)) == (12, 2993)
    table = tmp_path / "articles.csv"
    done = crosscoref("evaluate", "fast", "--sets", "meantime-dev", "--results", table)
    assert done.returncode == 0, done.stderr
    entities, _ = csv.DictReader(table.read_text().splitlines())
    assert float(entities["conll_f1"]) > float(entities["same_lemma_in_story"]) + 10
    assert float(entities["right_from_0.9"]) > float(entities["right_from_0"])
