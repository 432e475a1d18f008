"""The story model, copies and titles."""

import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json, write_json
from crosscoref.research.corpora.corpora import CORPORA
from crosscoref.research.corpora.running import running_stories
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.stories import count_terms, rare_names, train_stories
from crosscoref.resolve import grouping
from crosscoref.stories import copies
from crosscoref.stories.copies import originals, signature
from crosscoref.stories.features import FEATURES, Overlaps
from crosscoref.stories.model import StoryModel, scores_of
from crosscoref.stories.titles import story_title

from helpers import NEWS, SAMPLE, made_up

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "model-2"
DAY = date(2021, 3, 4)
TEXTS = [document.text for document in SAMPLE]
BRIEF = "Harlan Paper shed 120 jobs at its Tarn mill on Friday, blaming the price of pulp."
BODY = (
    "Harlan Paper will close its mill at Tarn in June, with the loss of 120 jobs. The company "
    "blamed the price of pulp, which has doubled in two years. Union leaders said that they would "
    "ask the regional council for help. The mill opened in 1921 and once employed half of the "
    "town. Its last order, for a maker of maps, leaves by rail next week. A spokeswoman said that "
    "some staff could move to the coast, where a larger plant is hiring. Shopkeepers fear that "
    "the high street will not survive another winter. The mayor has called a public meeting."
)


@pytest.fixture(scope="module")
def model():
    train = [document for document in SAMPLE if document.split == "train"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(CORPORA, "tne", made_up("tne"))  # as in the pipeline's tests
        return train_stories(train, running_stories(), Run(0))


def group(model, texts, **options):
    return model.group(texts, [None] * len(texts), **options)


def test_stories_of_unseen_articles(model):
    unseen = [document for document in SAMPLE if document.split != "train"]
    found = group(model, [document.text for document in unseen])
    assert adjusted_rand_score([document.group for document in unseen], found) > 0.8
    assert list(group(model, ["", "the", "?"])) == [0, 1, 2]
    assert list(group(model, [])) == []


def test_labelled_articles_share_a_story_and_doubtful_ones_have_none(monkeypatch):
    ids = ("r72", "r117", "r4998", "unknown")
    documents = [replace(SAMPLE[0], id=id_, group=id_) for id_ in ids]
    monkeypatch.setitem(CORPORA, "tne", replace(CORPORA["tne"], read=lambda split: documents))
    assert [d.group for d in running_stories()] == [ids[0], ids[0], "", "unknown"]


def score(model, *documents, level="pairs"):
    return scores_of(model.levels, Overlaps.of(documents), level)[0, 1]


@pytest.mark.parametrize("level", ["pairs", "groups"])
def test_a_score_depends_on_its_two_documents_alone(model, level):
    described = model.describe(TEXTS, [DAY + timedelta(9 * n) for n in range(len(TEXTS))])
    scores = scores_of(model.levels, Overlaps.of(described), level)
    for a, b in np.random.default_rng(0).integers(len(TEXTS), size=(10, 2)):
        alone = score(model, described[b], described[a], level=level)
        assert alone == pytest.approx(scores[a, b], abs=1e-3)


def test_merged_groups_are_what_their_documents_would_give_alone(model):
    days = [DAY + timedelta(20 * n) if n % 3 else None for n in range(12)]
    described, labels = model.describe(TEXTS[:12], days), np.arange(12) // 3
    merged = Overlaps.of(described).merged(labels)
    alone = Overlaps.of(described[:3] + described[9:], labels[:6])
    for name, feature in FEATURES.items():
        assert feature(merged)[0, 3] == pytest.approx(feature(alone)[1, 0], abs=1e-4), name
    assert FEATURES["gap"](merged)[0, 3] == pytest.approx(np.log((200 - 40) / 7))


def results(firm, shares=17):
    return (
        f"{firm.upper()} CORP <{firm[:3].upper()}> SETS PAYOUT\n\n"
        f"Qtly div {shares} cents against 12 cents\nAvg shares 520,000\nPayable April 15"
    )


def test_headlines_and_tables_make_no_names(model):
    assert rare_names(results("Morley"), model.vocabulary) == ["MORLEY", "MOR"]
    text = "BIG BUYBACK CHEERS ESKE HOLDERS\n\nThe big buyback at Eske Inc ends on Friday."
    assert rare_names(text, model.vocabulary) == ["CHEERS", "ESKE", "Eske"]
    assert rare_names("Tarn floods", count_terms([])) == ["Tarn"]


def test_one_form_with_other_subjects_is_other_stories(model):
    texts = [results(firm) for firm in ("Morley", "Eskdale", "Quillon")] + [results("Morley", 18)]
    by_words = {"pairs": {"bias": -10, "words": 20}}
    assert list(group(replace(model, levels=by_words), texts)) == [0, 0, 0, 0]
    assert list(group(replace(model, levels=model.levels | by_words), texts)) == [0, 1, 2, 0]


def test_tight_groups_join_by_what_they_have_in_common():
    levels = {"pairs": {"bias": -40, "words": 50}, "groups": {"bias": -10, "names": 20}}
    model = StoryModel(count_terms([]), levels)
    texts = ["Harlan shuts its mill", "Harlan shuts mill", "Judge fines Harlan", "Floods hit Eske"]
    assert list(group(model, texts)) == [0, 0, 0, 1]
    assert list(group(replace(model, levels={"pairs": levels["pairs"]}), texts)) == [0, 0, 1, 2]


def test_only_a_story_of_three_documents_can_be_major():
    apart = {"pairs": {"bias": -40, "words": 50}, "groups": {"bias": -10}}
    model = StoryModel(count_terms([]), apart | {"major": {"bias": -10, "names": 20}})
    texts = ["Judge fines Harlan", "Floods hit Eske", *["Harlan shuts mill"] * 3]
    assert list(group(model, texts)) == [0, 1, 0, 0, 0]
    assert list(group(model, texts[:4])) == [0, 1, 2, 2]


def pile_of(model, documents, so_far=()):
    folder = SimpleNamespace(stories=model)
    return grouping.group(documents, [None] * len(documents), folder, so_far, one=False)


def test_copies_with_given_mentions_change_no_story():
    # The middle text is like both others, and goes to the likelier. Copies would tip the mean.
    levels = {"pairs": {"bias": -11, "words": 16}}
    model = StoryModel(count_terms([]), levels)
    texts = ["mill pulp jobs union", "mill pulp jobs flood rain", "jobs flood rain dam", "quake"]
    documents = [Document(str(n), text, None, []) for n, text in enumerate(texts)]
    copies = [replace(documents[n], id=f"copy-{n}-{k}") for n in (1, 3) for k in range(9)]
    before, after = pile_of(model, documents), pile_of(model, documents + copies)
    assert {
        name: [n for n in own if n < 4] for name, own in after.stories.items()
    } == before.stories
    assert sorted(map(len, after.stories.values())) == [1, 10, 11]


def test_a_batch_continues_the_stories_of_one_pile(model):
    whole = group(model, TEXTS)
    firsts = np.unique(whole, return_index=True)[1]
    order = [*(n for n in range(len(TEXTS)) if n not in firsts), *firsts]
    documents = [Document(str(n), TEXTS[n]) for n in order]
    pile = pile_of(model, documents, whole[order][: -len(firsts)].tolist())
    stories = [{whole[order[member]] for member in members} for members in pile.stories.values()]
    assert len(firsts) > 3 and sorted(map(list, stories)) == [[n] for n in range(len(firsts))]


def test_the_order_of_input_changes_nothing(model):
    order = np.random.default_rng(0).permutation(len(TEXTS))
    shuffled = group(model, [TEXTS[n] for n in order], block=8)
    assert adjusted_rand_score(group(model, TEXTS, block=8)[order], shuffled) == 1


def test_nearest_neighbours_find_the_exact_stories(model):
    assert adjusted_rand_score(group(model, TEXTS), group(model, TEXTS, block=8)) > 0.9


def test_far_dates_count_against_a_story_without_forbidding_it(model):
    dated = replace(model, levels={"pairs": {"words": 1.0, "gap": -0.5}})
    days = [DAY, DAY + timedelta(2), None, DAY + timedelta(60), DAY + timedelta(900)]
    first, *others = dated.describe([NEWS["flood-1.txt"], *[NEWS["flood-3.txt"]] * 4], days)
    near, unknown, later, far = (score(dated, first, other) for other in others)
    assert near == unknown > later > far > 0


def test_a_story_shares_its_strongest_terms(model):
    texts = [NEWS[name] for name in ("flood-1.txt", "flood-3.txt", "merger-2.txt")]
    a, b, c = (set(d.strongest(12)) for d in model.describe(texts, [None] * 3))
    assert len(a) == 12 and a & b and not a & c


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path)
    loaded = StoryModel.load(tmp_path)
    before, after = (m.describe(TEXTS, [None] * len(TEXTS)) for m in (model, loaded))
    assert loaded.levels == model.levels
    assert np.array_equal(
        scores_of(model.levels, Overlaps.of(before)), scores_of(loaded.levels, Overlaps.of(after))
    )


def test_a_model_of_format_2_still_finds_the_stories():
    found = group(StoryModel.load(FORMAT_2), TEXTS)
    assert adjusted_rand_score([document.group for document in SAMPLE], found) > 0.8


@pytest.mark.parametrize(
    ("features", "cause"),
    [(["bias"], "not a story model"), (["mood"] * 12, "'mood' needs a newer")],
)
def test_a_model_that_cannot_be_read_says_why(tmp_path, features, cause):
    shutil.copy(FORMAT_2 / "stories.safetensors", tmp_path)
    levels = {"levels": [{"name": "pairs", "features": features}]}
    write_json(tmp_path / "stories.json", read_json(FORMAT_2 / "stories.json") | levels)
    with pytest.raises(CrosscorefError, match=cause):
        StoryModel.load(tmp_path)


def test_training_needs_a_story_of_two_documents():
    with pytest.raises(CrosscorefError, match="needs two stories"):
        train_stories(SAMPLE[:1], [], Run(0))


@pytest.mark.parametrize(
    "reprint",
    [
        "Mill to close\n\nBy Ann Lee\n\n" + BODY,
        "Town loses its mill\n\nBy Bo Ek and Cy Orr\n\nTARN (Wire) - " + BODY + "\n\nSign up now.",
        BODY[: BODY.index(" said that some") + 10],
        BODY.upper().replace(". ", ".\r\n"),
    ],
)
def test_a_reprint_is_a_copy_of_the_earliest(reprint):
    original = "Mill to close\n\nBy Ann Lee\n\n" + BODY
    assert originals([reprint, BRIEF, original], [DAY + timedelta(40), None, DAY]) == [2, 1, 2]
    assert set(signature(reprint)) & set(signature(original))


@pytest.mark.parametrize("text", [BRIEF, BODY])
@pytest.mark.parametrize(
    "change", [("Harlan", "Morley"), ("120", "210"), ("Tarn", "Eske"), ("Paper ", "Paper never ")]
)
def test_a_changed_fact_makes_another_document(text, change):
    assert originals([text, text.replace(*change)], [DAY, DAY]) == [0, 1]


def test_a_short_text_is_a_copy_only_within_days():
    days = [DAY + timedelta(n) for n in (400, 1, 0, 401)]
    assert originals([BRIEF] * 4, days) == [0, 2, 2, 0]
    assert originals([BRIEF, "By Ann Lee\n" + BRIEF], [DAY, None]) == [0, 0]
    assert originals([BRIEF, BRIEF.replace("Friday", "Monday")], [None, None]) == [0, 1]
    assert originals(["", "?", "!", "?"], [None] * 4) == [0, 1, 2, 1]


def test_without_dates_the_fullest_text_is_the_original():
    texts = [BODY[:400], BODY, BODY[:450]]
    assert originals(texts, [None] * 3) == [1, 1, 1]
    assert originals(texts[1:] + texts[:1], [None] * 3) == [0, 0, 0]


def test_copies_and_look_alikes_are_compared_with_few_others(monkeypatch):
    calls, compare = [], copies.is_copy
    monkeypatch.setattr(copies, "is_copy", lambda *pair: calls.append(1) or compare(*pair))
    assert set(originals([BODY] * 15_000, [None] * 15_000)) == {0}
    forms = [BODY.replace("120", str(number)) for number in range(100)]
    assert originals(forms, [None] * 100) == list(range(100))
    assert len(calls) <= 400


def test_the_title_is_the_most_central_headline():
    texts = [f"{top}\n\n{BODY}" for top in ("A sad day", "Harlan Paper to close Tarn mill", "Why?")]
    assert story_title(texts) == story_title(texts[::-1]) == "Harlan Paper to close Tarn mill"


def test_the_title_names_the_event_that_the_leads_share():
    background = "\n\n" + BODY[BODY.index("The company") :] + " Harlan Paper Mills is in Tarn."
    leads = {
        "Harlan Paper bankrupt": "Harlan Paper Mills declared itself bankrupt.",
        "Staff in shock": "Staff heard that Harlan Paper Mills is bankrupt.",
        "Banks count cost": "Banks lent millions to the bankrupt Harlan Paper Mills.",
        "Harlan Paper leaders blame pulp price": "Bankrupt Harlan Paper Mills explained itself.",
    }
    filler = " Courts, lawyers, clerks, judges, debts, claims, assets, creditors, hearings," * 3
    texts = [f"{title}\n\n{lead}{filler}{background}" for title, lead in leads.items()]
    assert story_title(texts) == story_title(texts + texts[1:2] * 5) == "Harlan Paper bankrupt"


@pytest.mark.parametrize(
    "top",
    [
        "",
        "2021-03-04\n\n",
        "Thursday, March 4, 2021 | Updated 9:28 AM EST\nBy Ann Lee\n\n",
        "Mar. 4 5:59 PM EDT\n\n",
        "TARN, March 4, 2021 (Wire) - ",
        "TARN, England — ",
    ],
)
def test_a_title_is_never_a_dateline(top):
    assert story_title([top + BODY]) == BODY[: BODY.index(".") + 1]


def test_a_title_drops_its_outlet_and_section():
    assert (
        story_title([f"Business | Tarn mill to close | Herald\n\n{BODY}"]) == "Tarn mill to close"
    )


def test_titles_of_odd_texts():
    assert story_title([]) == story_title(["", "2021-03-04"]) == ""
    assert len(story_title(["word " * 999])) <= 140 and len(story_title(["x" * 9999])) <= 140
