"""Every variant through the real stage scripts, on the sample corpus with a tiny encoder."""

import json
import random
from contextlib import chdir
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from crosscoref import Resolver
from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.corpora.conll import read_pair
from crosscoref.research.evaluation import metrics
from crosscoref.research.evaluation.protocol import key_chains
from crosscoref.research.experiments import results
from crosscoref.research.experiments.compare import compare
from crosscoref.research.experiments.plan import plan
from crosscoref.research.experiments.variants import differences, nest
from crosscoref.research.features.article import Article
from crosscoref.research.features.windows import Encoding
from crosscoref.research.settings import validate
from crosscoref.research.systems.barhom.trainer import new_scorer
from crosscoref.research.systems.detector.store import read_mentions
from crosscoref.research.systems.similarity.trainer import lenient_labels
from crosscoref.research.training import epochs

from helpers import BRIEF, DEFAULTS, SAMPLE, VARIANTS, partition, small


def weights(pipeline, part="model"):
    files = sorted((pipeline.folder / "data" / part).glob("*.safetensors"))
    return b"".join(path.read_bytes() for path in files)


def clusters(pipeline, ids):
    """Clusters of the documents in `ids`, a mapping to their original names."""
    found = read_mentions(pipeline.folder / "data/clusters.parquet")
    return partition(SimpleNamespace(id=name, mentions=found[id_]) for id_, name in ids.items())


def custom(folder, documents, fields=("split", "topic", "group")):
    path = folder / "corpus.jsonl"
    records = (
        {name: getattr(d, name) for name in ("id", "text", *fields)}
        | {"mentions": [vars(m) for m in d.mentions]}
        for d in documents
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return {"corpus__name": "custom", "corpus__path": str(path)}


@pytest.fixture(scope="module")
def trained():
    return {}


# The variants that start as a shipped reader are in test_article_reader.py.
@pytest.mark.parametrize("variant", [v for v in VARIANTS["variants"] if "openings" not in v])
def test_each_variant_trains_saves_loads_and_scores(pipeline, encoder, variant, trained):
    values = small(variant, encoder)
    scores = pipeline.run(values).json("metrics/scores.json")
    predicted = values["mentions.source"] == "predicted"
    # Cattan's spans can cross within a cluster, which CoNLL's brackets cannot say.
    tolerance = 1 if variant == "cattan-predicted" else 0.01
    for kind in ("event", "entity"):
        files = (
            pipeline.folder / f"data/output/test.{kind}.{side}.conll"
            for side in ("key", "response")
        )
        key, response = read_pair(*files)
        assert scores["test"][kind] == pytest.approx(
            metrics.score(key, response)["conll_f1"], abs=tolerance
        )
        if not predicted:
            assert key.keys() == response.keys()
            # Better than linking nothing, and than linking everything.
            for trivial in ({mention: mention for mention in key}, dict.fromkeys(key, 0)):
                assert scores["test"][kind] > metrics.score(key, trivial)["conll_f1"] + 2
        curve = (pipeline.folder / f"metrics/plots/f1/{kind}.csv").read_text().split()
        assert f"0.5,{scores['dev'][kind + '_no_singletons' * predicted]}" in curve
    # With one seed, weights differ only if the variant's setting changes what the scorer sees.
    replaced = differences(VARIANTS, variant).get("features.context")  # by the tiny encoder
    learned = weights(pipeline), weights(pipeline, "reader/tuned"), replaced
    assert trained.setdefault(learned, variant) == variant


@pytest.mark.parametrize(
    ("variant", "document", "mention", "pair"),
    [
        ("original", 0, 2774, 8522),
        ("doc-glove", 300, 3074, 9422),
        ("doc-doc2vec", 150, 2924, 8972),
        ("doc-sbert", 768, 3542, 10826),
        ("roles-context", 0, 6870, 20810),
        ("roles-sbert", 768, 6614, 20042),
    ],
)
def test_vector_sizes_are_those_of_tables_a2_to_a4(variant, document, mention, pair):
    parsed = parse_text("Ann won")
    spans = [
        place(parsed, Mention(0, 3, "entity")),
        replace(place(parsed, Mention(4, 7, "event")), roles=(0, -1, -1, -1)),
    ]
    encoding = Encoding(np.arange(2), np.ones((2, 3, 1024), np.float16))
    words = dict.fromkeys(parsed.word, np.ones(300, "f4"))
    story = [
        Article("a", parsed, spans, (encoding,), words, np.ones(document) if document else None)
    ]
    scorer = new_scorer(story, validate(nest(DEFAULTS | differences(VARIANTS, variant)), "").barhom)
    phase = scorer.phase(scorer.read(story, {}), "event", {"entity": np.zeros(1, int)})
    assert (phase.vectors.shape[1] + 50, scorer.layout.pair_size) == (mention, pair)


def test_cattans_ablations_each_change_training(pipeline, encoder):
    base = small("cattan-predicted", encoder, cattan__kinds=["event"], cattan__epochs=1)
    changes = [
        {},
        *(
            {f"cattan.{name}": False}
            for name in ("pretrain", "dynamic_pruning", "negative_sampling")
        ),
    ]
    assert len({weights(pipeline.run(base | change, "train")) for change in changes}) == 4


@pytest.mark.parametrize("variant", ["cattan", "cattan-predicted"])
def test_cattan_on_both_kinds_together(pipeline, encoder, variant):
    pipeline.run(small(variant, encoder, cattan__together=True))
    assert pipeline.json("metrics/report.json")["test"]["all"]["mentions"]["recall"] > 0


@pytest.mark.parametrize(
    ("variant", "stage", "part"),
    [
        ("original", "train", "model"),
        ("cattan", "train", "model"),
        ("best", "train", "model"),
        ("news-fast", "link", "linker"),
        ("reader", "train_reader", "reader/trained"),
    ],
)
def test_a_killed_training_resumes_to_the_same_weights(
    pipeline, encoder, variant, stage, part, monkeypatch, caplog
):
    expected, save = weights(pipeline.run(small(variant, encoder), stage), part), epochs._save

    def save_and_die(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(epochs, "_save", save_and_die)
        pipeline.stage(stage)
    pipeline.stage(stage)
    assert "after epoch 1" in caplog.text and expected and weights(pipeline, part) == expected


@pytest.mark.parametrize("variant", ["fast", "best"])
def test_test_labels_and_document_names_change_no_prediction(pipeline, encoder, tmp_path, variant):
    rng, held_out = random.Random(0), [d for d in SAMPLE if d.split != "train"]
    pipeline.run(small(variant, encoder, **BRIEF, **custom(tmp_path, SAMPLE)), "score")
    expected = clusters(pipeline, {d.id: d.id for d in held_out})
    scores = pipeline.json("metrics/scores.json")
    labels = [m.cluster for d in SAMPLE if d.split == "test" for m in d.mentions]
    rng.shuffle(labels)
    names = {d.id: f"{rng.random()}" for d in SAMPLE}
    changed = [
        replace(
            d,
            topic="t",
            group=rng.choice("ab"),
            mentions=[replace(m, cluster=labels.pop()) for m in d.mentions],
        )
        if d.split == "test"
        else d
        for d in rng.sample(SAMPLE, len(SAMPLE))
    ]
    renamed = [replace(d, id=names[d.id]) for d in changed]
    pipeline.run(small(variant, encoder, **BRIEF, **custom(tmp_path, renamed)), "score")
    assert max(map(len, expected)) > 1
    assert clusters(pipeline, {names[d.id]: d.id for d in held_out}) == expected
    assert pipeline.json("metrics/scores.json")["test"] != scores["test"]


@pytest.mark.parametrize("variant", ["news-fast", "default", "fast-predicted", "reader"])
def test_an_exported_model_gives_the_pipelines_clusters(pipeline, encoder, variant):
    pipeline.run(small(variant, encoder, groups__method="subtopics"))
    test = [d for d in SAMPLE if d.split == "test"]
    records = [
        {"id": d.id, "text": d.text, "group": d.group}
        | ({"mentions": [vars(m) for m in d.mentions]} if variant in ("default", "reader") else {})
        for d in test
    ]
    with chdir(pipeline.folder):
        result = Resolver.load("data/export").resolve(records, link_names=False)
    assert partition(result.documents) == clusters(pipeline, {d.id: d.id for d in test})
    assert max(map(len, result.entities)) > 1


def test_unsupported_mentions_are_dropped_from_blocks_and_roles(pipeline, encoder, monkeypatch):
    pipeline.run(small("fast-predicted", encoder, groups__method="subtopics"))
    records = [{"id": d.id, "text": d.text, "group": "g"} for d in SAMPLE if d.split == "test"]
    monkeypatch.setattr("crosscoref.linking.link.BLOCK_CHAINS", 18)
    resolver = Resolver.load(pipeline.folder / "data/export")

    def resolve():
        return [m for d in resolver.resolve(records).documents for m in d.mentions]

    resolver.model.system.scorer.least_support = {}
    offered = resolve()
    least = float(np.median([m.score for m in offered]))
    resolver.model.system.scorer.least_support = {"event": 0, "entity": least}
    kept = resolve()
    assert sum(m.kind == "event" for m in kept) == sum(m.kind == "event" for m in offered)
    assert 0 < len(kept) < len(offered)
    resolver.model.system.scorer.least_support = {"event": 1, "entity": 1}
    given = [{"text": d.text, "mentions": [vars(m) for m in d.mentions]} for d in SAMPLE[:3]]
    assert not resolve()
    found = resolver.resolve(given).documents
    assert [len(d.mentions) for d in found] == [len(d.mentions) for d in SAMPLE[:3]]
    fillers = {filler for m in kept for filler in m.extra.get("roles", {}).values()}
    assert fillers and fillers <= {m.cluster for m in kept}


@pytest.mark.parametrize("kind", ["cross-encoder", "reader"])
def test_scorers_on_similarity_drop_unsupported_mentions_too(pipeline, encoder, monkeypatch, kind):
    def found():
        return sum(map(len, read_mentions(pipeline.folder / "data/clusters.parquet").values()))

    pipeline.run(small("fast-predicted", encoder, scorer__kind=kind) | BRIEF, last="cluster")
    assert found()
    monkeypatch.setattr(
        "crosscoref.research.systems.similarity.model.support", lambda sure, *_: sure - 1
    )
    pipeline.stage("cluster")
    assert not found()


@pytest.mark.parametrize(
    ("variant", "kinds", "within"),
    [
        ("fast-predicted", {"event"}, False),
        ("original", {"entity"}, False),
        ("fast", {"event", "entity"}, True),
    ],
)
def test_partial_corpora_without_topics(pipeline, encoder, tmp_path, variant, kinds, within):
    documents = [
        replace(
            d,
            mentions=[
                replace(m, cluster=m.cluster + d.id * within) for m in d.mentions if m.kind in kinds
            ],
        )
        for d in SAMPLE
    ]
    pipeline.run(small(variant, encoder, **BRIEF, **custom(tmp_path, documents, fields=())))
    assert pipeline.json("metrics/report.json")["test"].keys() == kinds


def test_other_corpora_are_scored_and_change_nothing_else(pipeline, encoder, tmp_path, monkeypatch):
    values = small("fast", encoder, **BRIEF)
    before, expected = pipeline.run(values).json("metrics/scores.json"), weights(pipeline)
    path = custom(tmp_path, SAMPLE)["corpus__path"]  # whose test split is the sample's
    pipeline.run(values | {"corpus.score_on": [path, "gvc-dev"]})
    scores = pipeline.json("metrics/scores.json")
    assert weights(pipeline) == expected
    assert scores == before | {path: before["test"], "gvc-dev": before["dev"]}  # made up from it
    monkeypatch.setattr(results, "json_at", lambda commit, name: pipeline.json(name))
    assert [row["split"] for row in results.rows_of("", {})][::2] == [
        "dev",
        "test",
        path,
        "gvc-dev",
    ]
    output = str(pipeline.folder / "data/output")
    found = compare(output, output, "gvc-dev", None, singletons=True)
    assert found["event"].a == found["event"].b > 0
    with pytest.raises(CrosscorefError, match="no split 'gvc'; choose from dev, test, /"):
        compare(output, output, "gvc", None, singletons=True)
    for name, message in {"gum-train": "also in train", "gvc": "no path, nor one of"}.items():
        with pytest.raises(SystemExit, match=message):
            pipeline.run(values | {"corpus.score_on": [name]})


def test_a_corpus_of_one_story_is_cross_validated_by_document(pipeline, encoder, tmp_path):
    documents = [replace(d, topic="t", group="t") if d.split == "train" else d for d in SAMPLE]
    pipeline.run(small("fast", encoder, **custom(tmp_path, documents)), "train")
    key = key_chains([d for d in documents if d.split == "train"], "entity")
    held_out = pipeline.json("data/reports/train.json")["held_out_train_entity"]
    for trivial in ({mention: mention for mention in key}, dict.fromkeys(key, 0)):
        assert held_out > metrics.score(key, trivial)["conll_f1"] + 10


@pytest.mark.parametrize(
    ("method", "n"), [("predicted", 4), ("kmeans", 4), ("topics", 2), ("table", 2), ("none", 1)]
)
def test_ways_of_grouping(pipeline, encoder, method, n):
    pipeline.run(small("lemma", encoder, groups__method=method), "group")
    assert pipeline.json("data/reports/groups.json")["test"]["groups"] == n


@pytest.mark.parametrize(
    ("variant", "change", "stages"),
    [
        ("default", {"threshold.start": 0.9}, {"cluster", "thresholds", "export"}),
        ("original", {"threshold.start": 0.9}, {"train", "cluster", "thresholds", "export"}),
        ("default", {"groups.method": "topics"}, {"group", "score"}),
        ("default", {"seed": 2}, {"train"}),
        ("reader", {"seed": 2}, {"train_reader"}),
        ("reader", {"article_reader.rank": 4, "reader.epochs": 9}, {"train_reader"}),
        ("reader-openings", {"article_reader.depth": 4, "article_reader.rank": 4}, set()),
        (
            "best",
            {"scorer.ensemble": True},
            {"embed_reader", "train_reader", "tune_reader", "export"},
        ),
        ("default", {"article_reader.epochs": 9}, set()),
        ("default", {"barhom.hidden": 9, "doc2vec.window": 2}, set()),
    ],
)
def test_a_parameter_reaches_only_the_stages_that_use_it(variant, change, stages):
    values = DEFAULTS | differences(VARIANTS, variant)
    before, after = (plan(validate(nest(v), "")) for v in (values, values | change))
    assert {stage for stage in before if before[stage] != after[stage]} == stages


def test_a_predicted_mention_trains_with_the_cluster_that_it_overlaps():
    gold = [Mention(0, 9, "event", "a"), Mention(2, 5, "event", "b"), Mention(20, 25, "event", "a")]
    spans = [
        (0, 9, "event"),
        (2, 5, "event"),
        (18, 22, "event"),
        (9, 20, "event"),
        (0, 9, "entity"),
    ]
    labels = lenient_labels([("d", *span) for span in spans], {"d": SimpleNamespace(mentions=gold)})
    assert labels.tolist() == [0, 1, 0, 2, 3]
