"""Developments, as the shipped ranker finds them in invented articles."""

import json
import random
from dataclasses import replace
from datetime import date, timedelta

import pytest
from marked import marked

from crosscoref import CrosscorefError, Document
from crosscoref.chronology.developments import findings_of, new_ids, with_developments
from crosscoref.chronology.finding import find_developments, vectors_ahead
from crosscoref.chronology.matching import earlier_ids
from crosscoref.chronology.ranker import Ranker, shipped_ranker
from crosscoref.documents.records import from_record, to_line

FIRE = "A fire destroyed the Acme mill in Leeds on Tuesday."
TEXTS = {
    ("a", "2019-04-02"): "Fire destroys Acme mill\n\nLEEDS (Wire) - A [fire|v1] [destroyed|v2] the "
    "Acme mill in Leeds on Tuesday. Acme [built|v3] the mill in 1987.",
    ("b", "2019-04-02"): "Acme mill burns\n\nThe Acme mill in Leeds was [destroyed|v2] by "
    "[fire|v1] on Tuesday.",
    ("c", "2019-04-03"): "Acme shares fall\n\nAcme shares [fell|v4] after the [fire|v1], "
    "and analysts [expect|v5] [losses|v6 status=possible].",
    ("d", "2019-04-10"): "Guard arrested\n\nPolice [arrested|v7] a night guard on Monday. "
    "A [fire|v1] [destroyed|v2] the Acme mill in Leeds on April 2.",
    ("e", "2019-05-20"): "Jury convicts guard\n\nA jury [convicted|v10] Tom Bell of [arson|v11]. "
    "Police [arrested|v7] the night guard on April 8.",
}
STORY = [marked(id_, text, document_date=day) for (id_, day), text in TEXTS.items()]


def article(id_, day, text, **fields):
    return Document(id_, text, "story-1", None, {"document_date": day, **fields})


def find(documents, *, encoded=True):
    return find_developments(documents, shipped_ranker(encoded=encoded), new_ids())


def about(word, documents=STORY, **options):
    [found] = [d for d, _ in find(documents, **options) if word in d.sentence]
    return found


@pytest.mark.parametrize("encoded", [True, False])
def test_a_development_appears_once_with_all_who_report_or_recall_it(encoded):
    fire = about("destroyed", encoded=encoded)
    assert (fire.date, fire.dated_by, fire.reported) == ("2019-04-02", "text", "2019-04-02")
    assert fire.documents == ["a", "b", "d"] and set(fire.events) == {"v1", "v2"}
    assert fire.score > about("shares", encoded=encoded).score


def test_mentions_change_no_row():
    bare = [replace(document, mentions=None) for document in STORY]
    assert [d for d, _ in find(bare)] == [replace(d, events=[]) for d, _ in find(STORY)]


def test_the_quotation_is_a_body_sentence_without_its_dateline():
    alone = about("destroyed", STORY[:1])
    assert alone.sentence == FIRE == STORY[0].text[alone.start : alone.end]


def test_a_stated_day_beats_the_day_of_the_report():
    arrest = about("arrested")
    assert (arrest.date, arrest.dated_by, arrest.reported) == ("2019-04-08", "text", "2019-04-10")
    assert (about("convicted").date, about("convicted").dated_by) == ("2019-05-20", "report")


@pytest.mark.parametrize(
    "lead",
    [
        "The board of the Acme mill urged its shareholders to reject the hostile bid made April 2.",
        "Acme shares fell sharply after a fire destroyed its mill on April 2.",
        "Acme admitted to lying on April 2.",
        "Hoteliers fear for Acme's summer season. The dockers walked out on Friday.",
    ],
)
def test_a_day_that_is_only_recalled_does_not_date_a_lead(lead):
    found = about("Acme", [article("a", "2019-04-15", lead)])
    assert (found.date, found.dated_by) == ("2019-04-15", "report")


@pytest.mark.parametrize(
    "rival",
    [
        f"Photos: {FIRE}",
        f"CLOSE {FIRE}",
        "Two men are suspects in the Acme mill fire on April 2.",
        "It destroyed the mill in Leeds on Tuesday.",
        "Why did a fire destroy the Acme mill in Leeds on Tuesday?",
    ],
)
def test_the_plain_report_is_quoted(rival):
    documents = [article("a", "2019-04-03", rival), article("b", "2019-04-03", FIRE)]
    assert find(documents)[0].development.sentence == FIRE


def test_a_forecast_is_no_source():
    documents = [
        article("a", "2019-04-01", "The Leeds council will vote on Friday to close the Acme mill."),
        article("b", "2019-04-05", "The Leeds council voted on Friday to close the Acme mill."),
        article("c", "2019-04-06", "On Friday, Leeds council voted to close Acme's mill."),
    ]
    assert about("voted", documents).sources == ["b", "c"]


def test_what_follows_an_event_does_not_take_its_day():
    assert (about("shares").date, about("shares").dated_by) == ("2019-04-03", "report")


def test_sources_outvote_one_that_is_a_day_off():
    texts = [
        "A storm sank the ferry Petrel off Port Alder on {}, killing nine people.",
        "The ferry Petrel sank in a storm off Port Alder on {}, and nine people were killed.",
        "Nine people were killed when the ferry Petrel sank off Port Alder in a storm on {}.",
        "The Petrel, a ferry, sank off Port Alder on {} in a storm that killed nine people.",
        "Nine people died on {} as a storm sank the ferry Petrel near Port Alder.",
    ]
    for wrong in range(len(texts)):
        story = [
            article(str(n), "2019-04-03", text.format("Tuesday" if n == wrong else "Monday"))
            for n, text in enumerate(texts)
        ]
        assert {d.date for d, _ in find(story)} == {"2019-04-01"}


def test_background_is_marked():
    built = about("built", [*STORY, article("f", "2019-04-04", "Acme built the mill in 1987.")])
    assert (built.date, built.background) == ("1987", True)
    assert not about("destroyed").background


def test_the_same_words_on_far_days_are_two_developments():
    days = ["2019-01-07", "2019-06-03"]
    found = [d for d, _ in find([article(d, d, "Acme raised its prices today.") for d in days])]
    assert sorted((d.date, d.sources) for d in found) == [(day, [day]) for day in days]


def test_the_end_of_a_long_article_is_read():
    filler = "The mill made cloth for many of the shops in the north.\n\n" * 500
    late = article("f", "2019-06-05", filler + "A judge jailed Tom Bell for six years on Tuesday.")
    assert len(late.text) > 25_000 and about("jailed", [*STORY, late]).date == "2019-06-04"


def test_furniture_and_opinion_are_neither_quoted_nor_sources():
    caption = "A fire destroyed the Acme mill in Leeds on Tuesday, April 2."
    extra = [
        article("f", "2019-04-02", f"{caption}\n\nRoads shut.", furniture=[[0, len(caption)]]),
        article("g", "2019-04-02", f"{FIRE} The owners resigned on Tuesday.", opinion=True),
    ]
    assert not {"f", "g"} & {id_ for d, _ in find([*STORY, *extra]) for id_ in d.documents}


def test_a_title_outside_the_text_is_evidence_but_no_quotation():
    text = "The council met on Monday. Police arrested the mayor on Monday."
    stories = [
        [article("a", "2019-04-01", text, title=title)]
        for title in ("Police arrest the mayor", "Council meets")
    ]
    assert about("arrested", stories[0]).score > about("arrested", stories[1]).score
    assert all(d.sentence in text for story in stories for d, _ in find(story))


def test_a_copy_adds_a_document_but_no_source_and_no_weight():
    text = f"By Ann Lee\n\n{STORY[4].text.replace('A jury', 'The jury')}"
    copy = Document("copy", text, "story-1", [], {"duplicate_of": "e"})
    before, after = about("convicted"), about("convicted", [*STORY, copy])
    assert after == replace(before, documents=["e", "copy"])
    [quotes] = [own for found, own in find([*STORY, copy]) if found == after]
    _, start, end = quotes[-1]
    assert text[start:end] == "The jury convicted Tom Bell of arson."


def test_undated_and_empty_documents():
    assert find([]) == find([Document("a", "", mentions=[]), Document("b", "Hello there.")]) == []
    [(found, _)] = find([article("a", "2019-02-30x", FIRE)])
    assert (found.date, found.reported) == (None, None)
    [(found, _)] = find([article("a", "0001-01-01", "It was so, and is.")])
    assert (found.date, found.background) == ("0001-01-01", False)


def random_story(seed, n_documents):
    draw, story = random.Random(seed), []
    words = [a + b + "n" for a in "ba ke di".split() for b in "la me ni".split()]
    for n in range(n_documents):
        day, sentences = date(2019, 1, 1) + timedelta(draw.randrange(n_documents)), []
        for _ in range(draw.randint(1, 4)):
            when = day + timedelta(draw.randint(-3, 3))
            said = draw.choice(["", f" on {when:%A}", f" on {when:%B %d}", f" in {when:%B}"])
            sentences.append(
                f"Acme {draw.choice(words)}ed {' '.join(draw.sample(words, 3))}{said}."
            )
        story.append(article(f"n{n}", str(day) if draw.random() < 0.9 else "", " ".join(sentences)))
    return story


@pytest.mark.parametrize("seed", range(20))
def test_what_holds_of_any_story(seed):
    story = random_story(seed, 12)
    by_id, findings = {d.id: d for d in story}, find(story, encoded=False)
    assert findings
    for found, quotes in findings:
        assert by_id[found.document].text[found.start : found.end] == found.sentence
        days = [day for id_ in found.documents if (day := by_id[id_].extra["document_date"])]
        assert found.reported == min(days, default=None)
        if found.dated_by == "report":
            assert found.date == found.reported
        elif len(found.date) == 10 and found.reported:
            assert date.fromisoformat(found.date) - date.fromisoformat(found.reported) <= timedelta(
                1
            )
        assert [quote.document for quote in quotes] == found.documents
        assert (found.document, found.start, found.end) in quotes

    def unordered(own):
        return [(d.sentence, d.date, d.score, set(d.documents)) for d, _ in own]

    assert unordered(find(story[::-1], encoded=False)) == unordered(findings)
    lines = map(to_line, with_developments(story, findings))
    stored = findings_of([from_record(json.loads(line), "", "") for line in lines])
    assert sorted(stored, key=lambda f: int(f.development.id[1:])) == findings


def test_ids_are_kept_as_a_story_grows():
    earlier = find_developments(STORY[1:4], shipped_ranker(), new_ids(50))
    matched = earlier_ids(find(STORY), earlier)
    for word in ("destroyed", "arrested"):
        assert matched[about(word).id] == next(d.id for d, _ in earlier if word in d.sentence)
    assert about("convicted").id not in matched


def test_remembered_sentences_are_not_encoded_again(monkeypatch):
    ranker = shipped_ranker().remembering({})
    first = find_developments(STORY, ranker, new_ids())
    monkeypatch.setattr("crosscoref.chronology.ranker.encode", None)
    assert find_developments(STORY, ranker, new_ids()) == first


def test_what_could_never_be_quoted_is_not_encoded():
    comment = "That may not be the end of it."
    report = article("a", "2019-04-02", f"{FIRE} {comment} Who could have known?")
    opinion = article("b", "2019-04-02", "Acme sacked its guards on Monday.", opinion=True)
    find_developments([report, opinion], shipped_ranker().remembering(used := {}), new_ids())
    assert list(used) == [FIRE] and vectors_ahead(report) == used and not vectors_ahead(opinion)


def test_a_ranker_is_saved_and_loaded(tmp_path):
    shipped_ranker(encoded=False).save(tmp_path)
    loaded = Ranker.load(tmp_path, encoded=False)
    assert find_developments(STORY, loaded, new_ids()) == find(STORY, encoded=False)
    (tmp_path / "words.safetensors").write_bytes(b"cut")
    with pytest.raises(CrosscorefError, match=r"words\.safetensors: damaged"):
        Ranker.load(tmp_path, encoded=False)
