"""Fine-tunes the story reader, and then trains the similarity scorer on its held-out logits."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from crosscoref.research.features.article import keys_of
from crosscoref.research.sections import split_revision
from crosscoref.research.systems.similarity.settings import SimilaritySettings
from crosscoref.research.systems.similarity.trainer import Example, SimilarityTrainer
from crosscoref.research.systems.story_reader.model import StoryReaderScorer
from crosscoref.research.systems.story_reader.network import Lower, StoryReader
from crosscoref.research.systems.story_reader.settings import StoryReaderSettings
from crosscoref.research.training.data import Labelled
from crosscoref.research.training.epochs import Run, adam, anneal, fit

_STEP = 1500  # tokens; a longer story takes several steps, which bounds the memory
_SAMPLED = 8  # stories on which the mentions' vectors are standardised


def train_story_reader(
    train: Labelled,
    dev: Labelled,
    similarity: SimilaritySettings,
    settings: StoryReaderSettings,
    run: Run,
) -> StoryReaderScorer:
    trainer = SimilarityTrainer(train, dev, similarity, run)
    name, revision = split_revision(settings.name)
    reader = StoryReader(name, settings.layers, trainer.n_members, revision)
    _fine_tune(reader, [e for e in trainer.held_out["train"] if e.tables], settings, run)
    scorer = StoryReaderScorer(trainer.scorer, reader, settings.readings)
    for example in tqdm([*trainer.training, *trainer.held_out["dev"]], "Reading", mininterval=2):
        scorer.read_into(example.tables, example.story, example.members)
    run.reseed()
    trainer.fit()
    return scorer


def _fine_tune(
    reader: StoryReader, examples: list[Example], settings: StoryReaderSettings, run: Run
) -> None:
    """Member k never sees fold k. All learn side by side, to share the frozen layers' work."""
    members, rates = reader.members, (10 * settings.learning_rate, settings.learning_rate)
    _standardise(reader, examples, run.reseed())
    optimizer = adam((p for member in members for p in member.heads.parameters()), rates[0], 0.05)
    optimizer.add_param_group({"params": [p for m in members for p in m.layers.parameters()]})
    # A corpus of one document has one member, which must see it.
    learners = {e: [m for n, m in enumerate(members) if n != e.fold] or members for e in examples}
    steps_per_epoch = max(
        sum(_n_parts(e) for e in examples if member in learners[e]) for member in members
    )

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        members.train()
        losses = []
        for index in tqdm(rng.permutation(len(examples)), "Fine-tuning", mininterval=2):
            for lower, labels in _parts(reader, examples[index], rng):
                for member in learners[examples[index]]:
                    loss = torch.stack([_loss(x, labels[k]) for k, x in member(lower).items()])
                    loss.sum().backward()
                    torch.nn.utils.clip_grad_norm_(member.parameters(), 1)
                    losses.append(loss.sum().item())
                anneal(optimizer, settings.epochs * steps_per_epoch, *rates)
                optimizer.step()
                optimizer.zero_grad()
        return {"reader": {"loss": float(np.mean(losses))}}

    fit({"reader": members}, optimizer, run_epoch, run, name="reader", epochs=settings.epochs)
    members.half().float()  # as they will be saved


def _n_parts(example: Example) -> int:
    n_tokens = sum(int(article.parsed.annotated.sum()) for article in example.story)
    return min(-(-n_tokens // _STEP), len(example.story))


def _parts(
    reader: StoryReader, example: Example, rng: np.random.Generator
) -> Iterator[tuple[Lower, dict[str, np.ndarray]]]:
    """The story's documents in a new order, with their mentions' cluster numbers."""
    story = example.story
    gold = {
        kind: dict(zip(keys_of(story, kind), labels, strict=True))
        for kind, labels in example.labels.items()
    }
    for numbers in np.array_split(rng.permutation(len(story)), _n_parts(example)):
        if keys_of(part := [story[number] for number in numbers]):
            labels = {kind: np.array([gold[kind][k] for k in keys_of(part, kind)]) for kind in gold}
            yield reader.lower(part, range(len(part))), labels


@torch.no_grad()
def _standardise(reader: StoryReader, examples: list[Example], rng: np.random.Generator) -> None:
    chosen = (examples[index] for index in rng.permutation(len(examples))[:_SAMPLED])
    lowers = (lower for example in chosen for lower, _ in _parts(reader, example, rng))
    by_kind = (reader.members[0].mentions(lower) for lower in lowers)
    x = torch.cat([vectors for found in by_kind for vectors in found.values()])
    deviation = x.std(0, correction=0)
    for member in reader.members:
        member.mean.copy_(x.mean(0))
        # A floor, as fine-tuning moves dimensions that were all but constant.
        member.scale.copy_(deviation.maximum(deviation.quantile(0.5)).clamp(min=1e-3))


def _loss(logits: Tensor, labels: np.ndarray) -> Tensor:
    """Pairs are weighted as for the similarity scorer, and a story by the root of its weight."""
    size = logits.new_tensor(np.bincount(labels)[labels] ** -0.25)
    same, weight = logits.new_tensor(labels[:, None] == labels), (size[:, None] * size).triu(1)
    total = binary_cross_entropy_with_logits(logits, same, weight, reduction="sum")
    return total / (weight.sum() + 1).sqrt() / 40
