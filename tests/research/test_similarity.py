"""The similarity scorer's features of surroundings, against their definitions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from crosscoref.documents.types import EVENT
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.reading.table import bags, pack, unpack
from crosscoref.research.experiments.variants import nest
from crosscoref.research.features.article import Article
from crosscoref.research.features.windows import Encoding
from crosscoref.research.settings import validate
from crosscoref.research.systems.pairs import Pairs, stack
from crosscoref.research.systems.similarity.features import FIRST
from crosscoref.research.systems.similarity.joint_features import SECOND, Side, Surroundings
from crosscoref.research.systems.similarity.model import support
from crosscoref.research.systems.similarity.trainer import SimilarityTrainer
from crosscoref.research.training.data import Labelled
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.selection import Scored

from helpers import DEFAULTS, SAMPLE


@pytest.fixture(scope="module")
def trainer():
    rng = np.random.default_rng(0)

    def article(document):
        parsed = parse_text(document.text)
        vectors = rng.normal(size=(len(parsed), 2, 8)).astype("f2")
        spans = [place(parsed, mention) for mention in document.mentions]
        return Article(document.id, parsed, spans, (Encoding(np.arange(len(parsed)), vectors),))

    splits = ([d for d in SAMPLE if d.split == split] for split in ("train", "dev"))
    train, dev = (Labelled([*map(article, own)], {d.id: d for d in own}) for own in splits)
    return SimilarityTrainer(train, dev, validate(nest(DEFAULTS), "").similarity, Run(1))


@pytest.fixture(scope="module")
def around(trainer):
    table = trainer.held_out["train"][0].tables[EVENT]
    pairs = Pairs.every(table)
    scores = pairs.matrix(np.random.default_rng(0).random(len(pairs)) ** 2, 1)
    sentence, document = (
        np.unique(table[f"id/{unit}"], return_inverse=True)[1] for unit in ("sentence", "document")
    )
    side = Side(scores, sentence, document, sentence.max() + 1)
    assert 1 < side.likely.max() < len(scores) - 2
    return Surroundings(pairs, side, side, np.zeros((0, 3), int))


def test_every_feature_is_the_same_both_ways_round(around):
    pairs = around.pairs
    turned = Pairs(pairs.table, pairs.right, pairs.left)
    for name, feature in FIRST.items():
        assert stack(feature(turned)) == pytest.approx(stack(feature(pairs)), abs=1e-5), name
    for name, feature in SECOND.items():
        found = stack(feature(replace(around, pairs=turned)))
        assert found == pytest.approx(stack(feature(around)), abs=1e-5), name


def test_cluster_features_match_their_definitions(around):
    side = around.own
    members = [np.flatnonzero(side.likely == label) for label in side.likely]

    def mean(a, b):
        return np.mean([side.scores[a, n] for n in members[b] if n != a] or [0])

    def best(a, b):
        same = np.flatnonzero(side.document == side.document[b])
        return max(side.scores[a, n] for n in same if n != a)

    names = "own/membership", "own/side by side", "own/documents"
    found = (stack(SECOND[name](around)) for name in names)
    for a, b, membership, beside, documents in zip(
        around.pairs.left, around.pairs.right, *found, strict=True
    ):
        expected = [*sorted([mean(a, b), mean(b, a)]), *sorted([mean(a, a), mean(b, b)])]
        assert membership[:4] == pytest.approx(expected, abs=1e-5)
        ours, theirs = ({*side.sentence[members[n]]} for n in (a, b))
        shared = len(ours & theirs) * (side.likely[a] != side.likely[b])
        assert beside[0] == pytest.approx(shared / min(len(ours), len(theirs)))
        rivals = sorted(side.scores[a, b] - [best(a, b), best(b, a)])
        assert documents[:2] == pytest.approx(rivals, abs=1e-5)


def test_a_folds_lexicon_knows_nothing_of_its_links(trainer):
    example = trainer.held_out["train"][0]
    before = trainer._lexicons(EVENT)
    labels, example.labels = example.labels, {EVENT: np.zeros_like(example.labels[EVENT])}
    after, example.labels = trainer._lexicons(EVENT), labels
    same = [n for n in before if before[n].votes.tolist() == after[n].votes.tolist()]
    assert same == [example.fold]


def test_a_large_cluster_takes_in_a_mention_that_a_single_one_would_not():
    scores = np.full((7, 7), 0.01)
    scores[:4, :4], scores[:4, 4], scores[5, 6] = 0.9, 0.4, 0.4
    story = Scored([], logit(scores))
    assert story.clusters(0).tolist() == [0, 0, 0, 0, 1, 2, 3]
    # logit(0.4) is -0.41, and 0.4 * log(4) is 0.55.
    assert story._replace(growth=0.4).clusters(0).tolist() == [0, 0, 0, 0, 0, 1, 2]


def test_a_table_comes_back_whole_and_in_order():
    table = {
        "vector/b": np.arange(12, dtype="f2").reshape(3, 2, 2)[:, ::-1],
        "text/name": np.array(["Łódź", "", "a"]),
        "text/none": np.array(["", "", ""]),
        "bag/words": bags([["a", "b"], [], ["b"]]),
        "bag/none": bags([[], [], []]),
        "id/a": np.array([2**60, 0, -1]),
    }
    found = unpack(pack(table))
    assert list(found) == list(table)
    for name, column in table.items():
        assert found[name].dtype == column.dtype and not (found[name] != column).sum()


def test_only_links_in_a_mentions_cluster_support_it():
    sure, links = np.array([1, 0.2, 0.2, 0.2, 0.2]), np.full((5, 5), 0.8)
    found = support(sure, links, np.array([0, 0, 1, 1, 2]))
    assert found == pytest.approx([0.58, 0.5, 0.18, 0.18, 0.2])
