"""The reader's labels and its trainer, on a tiny encoder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.network import Network
from crosscoref.reading.reader import Reader, ReaderConfig
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.research.corpora.labelled import untokenised
from crosscoref.research.corpora.labelled_texts import labelled_text
from crosscoref.research.corpora.openings import labelled_stories, reserved_ids
from crosscoref.research.training import reader as trainer
from crosscoref.research.training.adapters import adapt
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.lessons import N_CONVENTIONS, UNKNOWN, lesson_of

from helpers import NEWS, SAMPLE


@pytest.mark.parametrize(("corpus", "unlabelled_noun_is_known"), [("tne", False), ("gum", True)])
def test_what_a_corpus_does_not_label_is_masked(corpus, unlabelled_noun_is_known):
    text = "Ann Lee sold a cart. She left."
    mentions = [Mention(0, 7, "entity", "ann"), Mention(21, 24, "entity", "ann")]
    document = replace(untokenised("d", text, mentions), corpus=corpus)
    ann, sold, cart, she, left = lesson_of(document, parse_text(text)).cluster
    assert ann == she != UNKNOWN and sold == left == UNKNOWN
    assert cart != ann and (cart != UNKNOWN) == unlabelled_noun_is_known


def test_no_labelled_article_is_reserved_and_no_dev_article_is_trained_on():
    stories = labelled_stories("openings") + labelled_stories("articles")
    train, dev = (
        {article["id"] for s in stories if s["split"] == split for article in s["articles"]}
        for split in ("train", "dev")
    )
    assert train and dev and not train & dev and not (train | dev) & reserved_ids()


def test_labels_fit_the_texts_that_are_fetched(beside_mirror):
    beside_mirror("corpora")
    for story in labelled_stories("openings")[:5] + labelled_stories("articles")[:20]:
        for article in story["articles"]:
            text = labelled_text(article)
            assert all(len(text[start:end].split()) == 1 for start, end, _ in article["heads"])
    with pytest.raises(CrosscorefError, match="not the text that was labelled"):
        labelled_text(article | {"length": 10})


def adapted(encoder, in_8_bits):
    torch.manual_seed(0)
    own = Encoder(str(encoder), None, 2, 1)
    adapters = adapt(own, 4, in_8_bits=in_8_bits)
    generator = torch.Generator().manual_seed(0)
    for weight in adapters.parameters():
        torch.nn.init.normal_(weight, std=0.2, generator=generator)
    return own, adapters


def test_merged_adapters_give_what_they_gave_in_training(encoder):
    (training, adapters), parsed = adapted(encoder, False), parse_text(NEWS["flood-1.txt"])
    parts = {"adapters": adapters, "network": Network(training.dim, N_CONVENTIONS)}
    config = ReaderConfig(str(encoder), None, 2, 1, [0.0] * N_CONVENTIONS, [0] * 5, [0] * 5, 0)
    merged = Reader(config, torch.nn.ModuleDict(parts).state_dict()).encoder(parsed)
    assert torch.allclose(merged, training(parsed), atol=1e-3)
    assert not torch.allclose(merged, Encoder(str(encoder), None, 2, 1)(parsed), atol=0.1)


def test_gradients_in_8_bits_point_where_exact_ones_do(encoder):
    def gradient(in_8_bits):
        own, adapters = adapted(encoder, in_8_bits)
        own(parse_text(NEWS["flood-1.txt"]))[:, -1, :4].square().sum().backward()
        return torch.cat([weight.grad.flatten() for weight in adapters.parameters()])

    assert torch.cosine_similarity(gradient(False), gradient(True), 0) > 0.98


def test_training_learns_and_a_killed_run_resumes(encoder, tmp_path, monkeypatch):
    documents = [replace(d, corpus="openings", topic=d.group) for d in SAMPLE if d.split == "train"]
    documents = [d for d in documents if d.topic == documents[0].topic][:3]
    lessons = [lesson_of(document, parse_text(document.text)) for document in documents]
    monkeypatch.setattr(trainer, "_STEPS_A_ROUND", 4)

    def train(run):
        own = Encoder(str(encoder), None, 2, 1)
        trained = trainer.train_reader(own, lessons, run, tmp_path, epochs=16, rank=2, rate=2e-3)
        return trained.state_dict()

    whole = train(run := Run(0))
    for name in ("antecedent", "pair", "type"):
        losses = [loss for _, loss in run.curves["reader", name]]
        assert losses[-1] < losses[0] / 2

    losses_of, calls = trainer.losses_of, []

    def killed_once(*arguments):
        calls.append(1)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return losses_of(*arguments)

    monkeypatch.setattr(trainer, "losses_of", killed_once)
    with pytest.raises(KeyboardInterrupt):
        train(Run(0, tmp_path))
    resumed = train(Run(0, tmp_path))
    assert len(calls) == 10 + 8
    assert all(np.allclose(resumed[name], whole[name], atol=1e-4) for name in whole)
