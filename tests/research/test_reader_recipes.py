"""Twins, distilling, and the chain of recipes that leads to a shipped model."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from crosscoref import Resolver
from crosscoref.documents.types import Mention
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.research.corpora.labelled import untokenised
from crosscoref.research.training import shipped
from crosscoref.research.training.distilling import taught
from crosscoref.research.training.lessons import PERSON, PLACE, UNKNOWN, lesson_of, steps_of
from crosscoref.research.training.recipes import RECIPES
from crosscoref.research.training.states import FrozenStates
from crosscoref.research.training.twins import twin_of, with_twins
from crosscoref.weights import load_weights

from helpers import NEWS, SAMPLE

TEXT = "Helen Varga resigned on Monday. Varga had closed 12 routes. Prices rose in Lisbon."
THINGS = {
    **dict.fromkeys(("Helen Varga", "Varga had"), ("entity", "varga", "person")),
    "resigned": ("event", "resigning", "event"),
    "rose": ("event", "rise", "event"),
    "Lisbon": ("entity", "lisbon", "place"),
}


def labelled(id_="a"):
    mentions = [
        Mention(start, start + len(words.removesuffix(" had")), kind, thing, extra={"type": type_})
        for words, (kind, thing, type_) in THINGS.items()
        for start in [TEXT.index(words)]
    ]
    document = untokenised(id_, TEXT, mentions, topic="story")
    return lesson_of(replace(document, corpus="openings", date="2026-03-04"), parse_text(TEXT))


@pytest.mark.parametrize("seed", range(12))
def test_a_twin_is_about_someone_else_and_claims_nothing_of_what_it_left_alone(seed):
    lesson, donors = labelled(), {PERSON: [["Paul", "Denholm"]], PLACE: [["Bergen"]]}
    twin = twin_of(lesson, donors, np.random.default_rng(seed))
    words = twin.clues.parsed.word
    before, after = (
        dict(zip((lesson.clues.parsed.word[t] for t in own.clues.head), own.cluster, strict=True))
        for own in (lesson, twin)
    )
    assert words[0] == "Paul" and "12" not in words
    assert after["resigned"] not in (before["resigned"], UNKNOWN)
    assert twin.cluster[0] not in (lesson.cluster[0], UNKNOWN)
    if "Lisbon" in words:
        assert after["Lisbon"] == before["Lisbon"] and after["rose"] == UNKNOWN
    else:
        assert after["Lisbon"] not in (before["Lisbon"], twin.cluster[0], UNKNOWN)
    # Its weekday moves with its date, so the event is still two days old.
    assert (twin.clues.published - date.fromisoformat(twin.clues.dates.dates[0])).days == 2


def test_a_twin_never_meets_the_article_whose_wording_it_has():
    rng = np.random.default_rng(0)
    lessons = with_twins([labelled(id_) for id_ in "abc"], rng)
    (twin,) = (lesson.twin for lesson in lessons if lesson.twin)
    steps = [step for _ in range(20) for step in steps_of(lessons, rng)]
    assert all(sorted(lesson.id for lesson in step) == ["a", "b", "c"] for step in steps)
    assert 0 < sum(twin in step for step in steps) < len(steps)


def test_a_teacher_labels_unlabelled_news_and_leaves_true_labels_alone(accurate, tmp_path):
    teacher, texts = accurate.model.system.reader, [TEXT, "Helen Varga has resigned from the firm."]
    documents = [replace(untokenised(text, text, []), corpus="distilled") for text in texts]
    lessons = [
        *(lesson_of(d, parse_text(d.text, accurate.model.lexicon)) for d in documents),
        labelled(),
    ]
    first, second, third = taught(teacher, FrozenStates(teacher.encoder, tmp_path), lessons)
    assert first.cluster[0] == second.cluster[0] != second.cluster[1] != UNKNOWN
    assert first.type[0] == PERSON and len(first.teacher_states) == len(first.cluster)
    assert np.array_equal(third.cluster, lessons[-1].cluster) and third.teacher_states.any()


def test_the_recipes_build_on_each_other_and_give_a_model_that_resolves(
    encoder, tmp_path, monkeypatch
):
    for name, recipe in RECIPES.items():
        tuned = 2 if "roberta" in recipe.config.encoder else 1
        tiny = replace(recipe.config, encoder=str(encoder), revision=None, depth=2, tuned=tuned)
        rate = 1e-9 if name == "distilled" else recipe.rate
        monkeypatch.setitem(RECIPES, name, replace(recipe, config=tiny, rate=rate))
    documents = [replace(d, corpus="openings", topic=d.group) for d in SAMPLE[:3]]
    documents += [replace(untokenised("x", TEXT, []), corpus="distilled", date="2026-03-04")]
    lessons = [lesson_of(document, parse_text(document.text)) for document in documents]
    trained = shipped.fit_reader("distilled", lessons, tmp_path)
    assert (tmp_path / "large/reader.json").exists() and not (tmp_path / "accurate").exists()
    small, student = (
        load_weights(tmp_path / name / "reader")[1] for name in ("small", "distilled")
    )
    assert np.allclose(small["network.words.weight"], student["network.words.weight"], atol=1e-4)

    shipped.pack(tmp_path / "model", RECIPES["distilled"].config, trained)
    assert Resolver.load(tmp_path / "model").resolve([NEWS["flood-1.txt"]]).documents[0].mentions
