"""How params.yaml, a variant and the user's values become each stage's plan."""

import pytest

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_text
from crosscoref.research.experiments.plan import ignored, plan, typed
from crosscoref.research.experiments.variants import (
    ENCODER_KEYS,
    differences,
    in_effect,
    is_open,
    nest,
    parse_overrides,
    pinned,
)
from crosscoref.research.sections import split_revision
from crosscoref.research.settings import validate

from helpers import DEFAULTS, PARAMS, VARIANTS, Pipeline


def settings(*assignments):
    return validate(nest(in_effect(PARAMS | parse_overrides(assignments), VARIANTS)), "")


@pytest.mark.parametrize("variant", VARIANTS["variants"])
def test_params_yaml_leaves_open_all_that_a_variant_sets(variant):
    own = differences(VARIANTS, variant)
    assert [key for key in own if not is_open(PARAMS[key])] == []
    expected = validate(nest(DEFAULTS | own | {"variant": variant}), "")
    assert settings(f"variant={variant}") == expected


def test_the_users_value_wins_even_if_it_is_the_default():
    assert settings().threshold.start == 0.5
    assert settings("variant=thresholds").threshold.start == 0.9
    assert settings("variant=thresholds", "threshold.start=0.7").threshold.start == 0.7
    assert settings("variant=thresholds", "threshold.start=0.5").threshold.start == 0.5


@pytest.mark.parametrize(
    ("assignment", "ends"),
    [("threshold.start=0.3", (0.3, 0.3)), ("threshold.stop=0.7", (0.7, 0.7))],
)
def test_one_end_of_the_thresholds_makes_way_for_the_other(assignment, ends):
    threshold = settings(assignment).threshold
    assert (threshold.start, threshold.stop) == ends
    with pytest.raises(CrosscorefError, match="must not be below"):
        settings("threshold.start=0.3", "threshold.stop=0.7")


@pytest.mark.parametrize("variant", VARIANTS["variants"])
def test_every_encoder_of_a_variant_is_pinned(variant):
    values = in_effect(PARAMS | {"variant": variant, "stand_ins": True}, VARIANTS)
    for key, value in pinned(values, VARIANTS).items():
        if key in ENCODER_KEYS and value != "none":
            name, revision = split_revision(value)
            assert name == values[key] and len(revision) == 40


def test_the_users_revision_or_folder_is_kept(tmp_path):
    (folder := tmp_path / "run@3").mkdir()
    values = {"features.context": "FacebookAI/roberta-base@main", "reader.name": str(folder)}
    found = [split_revision(value) for value in pinned(values, VARIANTS).values()]
    assert found == [("FacebookAI/roberta-base", "main"), (str(folder), None)]


def test_precision_reaches_every_stage_that_runs_a_network():
    before, after = plan(settings()), plan(settings("precision=int8"))
    assert before["embed_context"]["precision"] == "float32"
    assert {stage for stage in before if before[stage] != after[stage]} == {
        "embed_context", "embed_sentence", "train", "cluster", "thresholds",
    }  # fmt: skip


def test_stand_ins_replace_only_when_asked():
    assert settings("variant=original").features.word == "glove"
    assert settings("variant=original", "stand_ins=true").features.word == "spacy"


def test_overrides_are_read_as_people_write_them():
    found = parse_overrides(["a=1e-5", "b=yes", "c=[words, joint]", "d=elmo:my/folder"])
    assert found == {"a": 0.00001, "b": True, "c": ["words", "joint"], "d": "elmo:my/folder"}
    for bad, message in {
        "seed.x=1": "seed: ",
        "seed=[1": "not valid YAML",
        "variant=x": "unknown variant",
    }.items():
        with pytest.raises(CrosscorefError, match=message):
            settings(bad)


def test_which_parameters_a_variant_ignores():
    default, original = (set(ignored(settings(f"variant={v}"))) for v in ("default", "original"))
    assert {"barhom.hidden", "tagger.epochs", "corpus.path", "groups.k"} <= default
    assert not {"similarity.hidden", "seed", "features.window", "variant"} & default
    assert "similarity.hidden" in original and "barhom.hidden" not in original


@pytest.mark.parametrize(
    ("assignment", "file", "stages"),
    [
        ("features.word=FOLDER/glove.txt", "glove.txt", {"embed_word", "export"}),
        ("features.context=elmo:FOLDER/mine", "mine/weights.hdf5", {"embed_context"}),
        ("features.context=elmo", "elmo/weights.hdf5", {"embed_context"}),
        ("features.sentence=FOLDER/encoder", "encoder/config.json", {"embed_sentence"}),
        ("barhom.paraphrases=FOLDER/rules.tsv", "rules.tsv", {"train"}),
        ("barhom.paraphrases=chirps", "chirps/rules.tsv", {"train"}),
        ("groups.method=published", "barhom-document-clusters.tsv", {"group", "score"}),
        ("corpus.name=custom;corpus.path=FOLDER/mine", "mine/train.jsonl", {"parse"}),
        ("groups.method=table;groups.table=FOLDER/groups.tsv", "groups.tsv", {"group"}),
        ("corpus.score_on=[gvc-dev, FOLDER/other]", "other/test.jsonl", {"parse"}),
    ],
)
def test_a_files_content_reaches_the_stages_that_name_it(
    tmp_path, monkeypatch, assignment, file, stages
):
    pipeline = Pipeline(tmp_path / "repo")
    monkeypatch.setenv("CROSSCOREF_MIRROR", str(tmp_path))
    values = PARAMS | parse_overrides(
        ["variant=original", *assignment.replace("FOLDER", str(tmp_path)).split(";")]
    )

    def plans(content):
        write_text(tmp_path / file, content)
        pipeline.run(values, "plan")
        return {name: pipeline.json(f"data/plan/{name}.json") for name in plan(settings())}

    before, after = plans("one"), plans("two")
    assert {name for name in before if before[name] != after[name]} == stages
    assert plans("one") == before


def test_a_stage_can_read_only_what_it_depends_on():
    given = typed(plan(settings())["embed_context"])
    assert given.features.window == 100
    for read in (lambda: given.seed, lambda: given.features.word):
        with pytest.raises(AttributeError):
            read()
