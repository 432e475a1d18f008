"""Developments, from documents marked by hand."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta

import pytest
from marked import marked

from crosscoref import CrosscorefError, Document
from crosscoref.chronology import candidates
from crosscoref.chronology.developments import (
    date_order,
    developments_of,
    findings_of,
    new_ids,
    select,
    with_developments,
)
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.matching import earlier_ids
from crosscoref.chronology.ranker import PLAIN, Ranker
from crosscoref.chronology.reading import span
from crosscoref.documents.records import from_record, to_line
from crosscoref.documents.sentences import sentence_ranges

FIRE = "A [fire|v1] [destroyed|v2] the Acme mill in Leeds."
TEXTS = {
    ("a", "2019-04-02"): f"Fire destroys Acme mill\n\nLEEDS (Wire) - {FIRE} "
    "Acme [built|v3 date=1987] the mill in 1987.",
    (
        "b",
        "2019-04-02",
    ): "Acme mill burns\n\nThe Acme mill in Leeds was [destroyed|v2] by [fire|v1].",
    ("c", "2019-04-03"): "Acme shares fall\n\nAcme shares [fell|v4] after the [fire|v1], "
    "and analysts [expect|v5] [losses|v6 status=possible].",
    ("d", "2019-04-10"): "Guard arrested\n\nPolice [arrested|v7 date=2019-04-08] a night guard on "
    "Monday. A [fire|v1 date=2019-04-02] [destroyed|v2 date=2019-04-02] the Acme mill on April 2. "
    "The guard did not [confess|v8 status=negated date=2019-04-09] on Tuesday. "
    "He might have [fled|v9 status=possible date=2019-04-07] on Sunday.",
    ("e", "2019-05-20"): "Jury convicts guard\n\nA jury [convicted|v10] Tom Bell of [arson|v11]. "
    "Police [arrested|v7 date=2019-04-08] the night guard on April 8.",
}
STORY = [marked(id_, text, document_date=day) for (id_, day), text in TEXTS.items()]


def find(documents, ranker=None):
    return find_developments(documents, ranker, new_ids())


def about(word, documents=STORY):
    [found] = [d for d, _ in find(documents) if word in d.sentence]
    return found


def test_a_development_appears_once_with_all_who_report_or_recall_it():
    fire = about("destroyed")
    assert (fire.date, fire.dated_by, fire.reported) == ("2019-04-02", "report", "2019-04-02")
    assert {"a", "b", "d"} <= set(fire.documents) and "e" not in fire.documents
    assert {"v1", "v2"} <= set(fire.events)
    assert fire.score == max(d.score for d in developments_of(STORY))


def test_the_quotation_is_a_body_sentence_without_its_dateline():
    alone = about("destroyed", STORY[:1])
    assert alone.sentence == "A fire destroyed the Acme mill in Leeds."
    assert STORY[0].text[alone.start : alone.end] == alone.sentence


def test_a_stated_day_beats_the_day_of_the_report():
    arrest = about("arrested")
    assert (arrest.date, arrest.dated_by, arrest.reported) == ("2019-04-08", "text", "2019-04-10")
    assert (arrest.document, arrest.documents) == ("d", ["d", "e"])


def test_a_later_source_that_gives_the_day_is_quoted_for_it():
    first = marked("a", "Police [arrested|v7] a night guard.", document_date="2019-04-10")
    arrest = about("arrested", [first, STORY[4]])
    assert (arrest.date, arrest.document, arrest.reported) == ("2019-04-08", "e", "2019-04-10")


def test_background_has_its_own_date():
    assert about("built").date == "1987"


def test_a_reaction_ranks_below_all_that_happened():
    assert about("shares").score < min(about(word).score for word in ("arrested", "convicted"))


def test_what_is_denied_or_possible_is_no_development():
    for development in developments_of(STORY):
        assert not {"v6", "v8", "v9"} & set(development.events)
        assert development.date not in ("2019-04-07", "2019-04-09")


def test_the_same_words_on_far_days_are_two_developments():
    text = "Acme [raised|v1 date={0}] its prices today."
    days = ["2019-01-07", "2019-06-03"]
    story = [marked(day, text.format(day), document_date=day) for day in days]
    assert [d.date for d in developments_of(story)] == days


def test_a_copy_adds_a_document_but_no_source_and_no_weight():
    text = f"By Ann Lee\n\n{STORY[4].text.replace('A jury', 'The jury')}"
    copy = Document("copy", text, "story-1", [], {"duplicate_of": "e"})
    before, after = about("convicted"), about("convicted", [*STORY, copy])
    assert after == replace(before, documents=["e", "copy"])
    [quotes] = [own for found, own in findings_of([*STORY, copy]) if found == after]
    _, start, end = quotes[-1]
    assert text[start:end] == "The jury convicted Tom Bell of arson."


def test_undated_and_empty_documents():
    assert find([]) == find([Document("a", "", mentions=[]), Document("b", "Hello there.")]) == []
    [found] = developments_of([marked("a", FIRE, document_date="2019-02-30x")])
    assert (found.date, found.reported) == (None, None)
    assert select([found], [], since="2019") == []


def random_story(seed, n_documents):
    draw, story = random.Random(seed), []
    words = [a + b + "n" for a in "ba ke di fo gu".split() for b in "la me ni po ru".split()]
    for n in range(n_documents):
        day, sentences = date(2019, 1, 1) + timedelta(draw.randrange(n_documents)), []
        for _ in range(draw.randint(1, 4)):
            when = str(day + timedelta(draw.randint(-3, 1)))[: draw.choice([4, 7, 10, 10])]
            notes = draw.choice(["", f" date={when}"]) + draw.choice(["", "", " status=negated"])
            verb, rest = draw.randrange(8), " ".join(draw.sample(words, 4))
            sentences.append(f"Acme [{words[verb]}ed|v{verb}{notes}] {rest}.")
        dated = {"document_date": str(day)} if draw.random() < 0.9 else {}
        story.append(marked(f"n{n}", " ".join(sentences), **dated))
    return story


@pytest.mark.parametrize("seed", range(20))
def test_what_holds_of_any_story(seed):
    story = random_story(seed, 12)
    by_id, findings = {d.id: d for d in story}, find(story)
    assert findings
    for found, quotes in findings:
        quoted = by_id[found.document]
        inside = [m.extra for m in quoted.mentions if found.start <= m.start < found.end]
        if found.dated_by == "text":
            assert any((m.get("date"), m["status"]) == (found.date, "stated") for m in inside)
        else:
            assert found.date == found.reported == quoted.extra.get("document_date", found.date)
        days = [day for id_ in found.documents if (day := by_id[id_].extra.get("document_date"))]
        assert found.reported == min(days, default=None)
        assert not (found.date and found.reported) or found.date <= found.reported
        assert [quote.document for quote in quotes] == found.documents
        assert (found.document, found.start, found.end) in quotes

    def unordered(own):
        return [(d.sentence, d.date, d.score, set(d.documents)) for d, _ in own]

    assert unordered(find(story[::-1])) == unordered(findings)
    lines = map(to_line, with_developments(story, findings))
    stored = findings_of([from_record(json.loads(line), "", "") for line in lines])
    assert sorted(stored, key=lambda f: int(f.development.id[1:])) == findings


def test_the_work_is_linear(monkeypatch):
    calls, features = [], candidates.Candidate.mention_features

    def counted(self, sentence):
        calls.append(sentence)
        return features(self, sentence)

    monkeypatch.setattr(candidates.Candidate, "mention_features", counted)
    find(random_story(0, 300))
    assert 300 < len(calls) < 300 * 30


@pytest.mark.parametrize("own", ["mine", [], [{"id": "d1"}], None])
def test_a_users_field_stays(own):
    story = [replace(d, extra=d.extra | {"developments": own}) for d in STORY]
    findings = find_developments(story, None, new_ids(7))
    stored = with_developments(story, findings)
    assert all(d.extra["developments"] == own for d in stored)
    assert {d.id for d in developments_of(stored)} == {d.id for d, _ in findings}


def test_storing_again_replaces_what_was_stored():
    assert with_developments(with_developments(STORY, find(STORY)), []) == STORY


def test_ids_are_kept_as_a_story_grows():
    earlier = find_developments(STORY[1:4], None, new_ids(50))
    now = find(STORY)
    matched = earlier_ids(now, earlier)
    for word in ("destroyed", "arrested"):
        assert matched[about(word).id] == next(d.id for d, _ in earlier if word in d.sentence)
    assert about("convicted").id not in matched


def test_a_repeat_brings_nothing_new():
    text = "Tom Bell was [convicted|v10] of [arson|v11] by a jury."
    now = find([*STORY, marked("f", text, document_date="2019-05-22")])
    assert earlier_ids(now, find(STORY)).keys() == {d.id for d, _ in now}


def test_selecting():
    found = developments_of(STORY)

    def dates(**options):
        return [d.date for d in select(found, STORY, **options)]

    assert dates(top=2) == ["2019-04-02", "2019-04-08"]
    assert dates(since="2019-04-10", until="2019-04") == ["2019-04-08"]  # by first report
    assert dates(until=date(2019, 4, 2), top=9) == ["1987", "2019-04-02"]
    assert dates() == ["2019-04-02", "2019-04-08", "2019-05-20"]


def test_a_large_story_outweighs_a_small_one():
    small = replace(about("destroyed"), id="d9", story="small")
    lone = Document("z", "", "small")
    assert select([small, about("destroyed")], [lone, *STORY], top=1) == [about("destroyed")]


@pytest.mark.parametrize("bad", ["yesterday", "2019-13", "2019-02-30", "20190402", "", "0000"])
def test_bad_dates(bad):
    with pytest.raises(CrosscorefError, match=f"since: '{bad}' is not a date"):
        select([], [], since=bad)


def test_a_year_or_month_does_not_sort_as_its_first_day():
    rows = [("2018-12-31", "2019-04-02"), ("2018", "2019-04-02"), ("2019-04-02", "2019-04-02")]
    rows += [("2019", "2019-04-05"), ("2019-04-09", "2019-04-09"), (None, None)]
    assert sorted([*rows[3:], *rows[1::-1], rows[2]], key=lambda row: date_order(*row)) == rows


def test_spans_of_dates():
    days = [date(2019, 12, 1) + timedelta(n) for n in range(800)]
    for when in ("2020", "2021", "2020-02", "2021-02", "2020-12", "2020-02-29"):
        inside = [day.toordinal() for day in days if str(day).startswith(when)]
        assert span(when) == (inside[0], inside[-1])
    assert span(None) == span("2021-02-29") == (0, 0)


def test_sentences():
    own = ["Mr. Lee met U.S. Steel at 9 a.m. Monday.", "“Why?”", "It cost $1.5 million"]
    text = f" {' '.join(own)} "
    assert [text[a:b] for a, b in sentence_ranges(text, 0, len(text))] == own


def test_a_ranker_is_saved_and_loaded(tmp_path):
    ranker = Ranker(PLAIN.mention, {"bias": -1.0, "movement": 4.0}, PLAIN.words)
    ranker.save(tmp_path)
    assert Ranker.load(tmp_path) == ranker
    assert "shares" in max(find(STORY, ranker), key=lambda f: f[0].score)[0].sentence


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "newer crosscoref"),
        ({"weight": {"mood": 1}}, "unknown feature 'mood'"),
        ({"words": []}, "not a ranker"),
    ],
)
def test_a_bad_ranker(tmp_path, change, cause):
    PLAIN.save(tmp_path)
    path = tmp_path / "ranker.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(CrosscorefError, match=cause):
        Ranker.load(tmp_path)


def test_it_is_plain_python():
    code = "import sys, crosscoref.chronology.developments; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "scipy", "sklearn", "spacy", "torch"} & set(loaded)
