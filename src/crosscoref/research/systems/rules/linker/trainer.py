"""Trains the linker on the mentions that it will meet, labelled by the gold ones at their heads."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article
from crosscoref.research.systems.rules.facts.blocks import between
from crosscoref.research.systems.rules.facts.reading import facts_of, with_names
from crosscoref.research.systems.rules.facts.record import CONFLICT, verdict
from crosscoref.research.systems.rules.linker.grammar import Grammar
from crosscoref.research.systems.rules.linker.inputs import Inputs, inputs_of, is_nominal
from crosscoref.research.systems.rules.linker.model import NEVER, TYPES, Linker
from crosscoref.research.systems.rules.settings import LinkerSettings
from crosscoref.research.training.data import UNLABELLED, Labelled, by_head, head_labels
from crosscoref.research.training.epochs import Run, adam, anneal, batches, descend, fit

_TYPE_OF = {  # by how GUM's and ECB+'s types begin
    "person": ("person", "HUMAN_PART_PER"),
    "organization": ("organization", "HUMAN_PART_ORG"),
    "location": ("place", "LOC"),
    "time": ("time", "TIME"),
    "": ("abstract", "object", "event", "substance", "animal", "plant", "NON_HUMAN", "ACTION"),
}


@dataclass(frozen=True, eq=False)
class Example:
    inputs: Inputs
    labels: Tensor  # [n_mentions]
    types: Tensor
    corpus: Tensor


def train_linkers(
    train: Labelled, settings: LinkerSettings, n_folds: int, run: Run
) -> dict[int | None, Linker]:
    """A linker for each fold, trained without it, and under None one trained on all documents."""
    corpora = sorted({document.corpus for document in train.documents.values()})
    reading = tqdm(train.articles, "Describing mentions", unit="doc", mininterval=2, delay=2)
    folds = train.folds(n_folds)
    examples = [(folds[a.id], e) for a in reading if (e := _example(a, train, corpora))]
    names = {None: "linker"} | {fold: f"fold {fold + 1} linker" for fold in range(n_folds)}
    return {
        unseen: _fit(training, len(corpora), settings, run, name)
        for unseen, name in names.items()
        if (training := [example for fold, example in examples if fold != unseen])
    }


def _fit(
    examples: list[Example], n_corpora: int, settings: LinkerSettings, run: Run, name: str
) -> Linker:
    rng, device = run.reseed(), hardware.device()
    first = examples[0].inputs
    sizes = first.vectors[0].numel(), first.features.shape[2]
    linker = Linker(*sizes, settings.hidden, n_corpora, settings.vetoes, settings.eagerness)
    sample = (examples[n].inputs.vectors[:50] for n in rng.permutation(len(examples))[:400])
    linker.standardize.fit(torch.cat(list(sample)).flatten(1).float())
    linker.standardize.scale.clamp_(min=0.1 * float(linker.standardize.scale.median()))
    optimizer = adam(linker.to(device).parameters(), settings.learning_rate, 0.1)
    steps = -(-len(examples) // settings.batch_size)
    epochs = max(settings.epochs, settings.min_steps // steps)
    typical = np.mean([len(example.labels) for example in examples]) * settings.batch_size

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        total = 0.0
        for rows in batches(rng.permutation(len(examples)), settings.batch_size):
            anneal(optimizer, epochs * steps, settings.learning_rate)
            batch = _together([examples[row] for row in rows], device)
            total += descend(optimizer, _loss(linker, batch) / typical) / steps
        return {"linker": {"loss": total}}

    fit({"linker": linker}, optimizer, run_epoch, run, name=name, epochs=epochs)
    return linker.half().float().eval()  # as it will be saved


def _nominals(article: Article) -> list[Span]:
    p = article.parsed
    return [span for span in with_names(p, article.spans) if is_nominal(p, span)]


def _example(article: Article, train: Labelled, corpora: list[str]) -> Example | None:
    parsed, document = article.parsed, train.documents[article.id]
    if not (spans := _nominals(article)):
        return None
    gold = by_head(parsed, spans, document)
    tags = [(mention and mention.extra.get("type")) or "" for mention in gold]
    types = [
        next((TYPES.index(t) for t, s in _TYPE_OF.items() if tag.startswith(s)), -1) for tag in tags
    ]
    labels = head_labels(article, spans, document, {})
    corpus = torch.full((len(spans),), corpora.index(document.corpus))
    return Example(
        inputs_of(article, Grammar(parsed, spans)),
        torch.tensor(labels),
        torch.tensor(types),
        corpus,
    )


def _together(examples: list[Example], device: torch.device) -> Example:
    def joined(parts: list[Tensor]) -> Tensor:
        return torch.cat(parts).to(device)

    inputs, bases = [e.inputs for e in examples], np.cumsum([0, *(len(e.labels) for e in examples)])
    shifted = [
        x.antecedents + int(base) * (x.antecedents >= 0)
        for x, base in zip(inputs, bases, strict=False)
    ]
    return Example(
        Inputs(
            joined([x.vectors for x in inputs]),
            joined([x.symbols for x in inputs]),
            joined(shifted),
            joined([x.features for x in inputs]),
        ),
        joined([e.labels for e in examples]),
        joined([e.types for e in examples]),
        joined([e.corpus for e in examples]),
    )


def _loss(linker: Linker, batch: Example) -> Tensor:
    """The ranking and typing losses. Unlabelled mentions count neither as anaphor nor
    antecedent."""
    coarse, best, logits, types = linker(batch.inputs, batch.corpus)
    antecedent_labels = batch.labels[batch.inputs.antecedents]  # [n_mentions, n_antecedents]
    known = (antecedent_labels != UNLABELLED) & (batch.inputs.antecedents >= 0)
    correct = known & (antecedent_labels == batch.labels[:, None])

    def ranking(logits: Tensor, known: Tensor, correct: Tensor) -> Tensor:
        logits = pad(logits.masked_fill(~known, NEVER), (1, 0))
        wanted = torch.cat([~correct.any(1, keepdim=True), correct], 1)
        losses = logits.logsumexp(1) - logits.masked_fill(~wanted, NEVER).logsumexp(1)
        return losses[batch.labels != UNLABELLED].sum()

    fine = ranking(logits, known.gather(1, best), correct.gather(1, best))
    typed = cross_entropy(types, batch.types, ignore_index=-1, reduction="sum")
    return fine + 0.5 * ranking(coarse, known, correct) + 0.3 * typed


def count_conflicts(train: Labelled) -> dict[str, dict[str, int]]:
    """For each fact, the pairs of mentions in one document that conflict in it, and the gold links
    among them. Under "all", every pair."""
    fields = "all", "names", "type", "gender", "number", "quantity"
    counts = {field: {"pairs": 0, "links": 0} for field in fields}
    for article in train.articles:
        spans = _nominals(article)
        labels = np.array(head_labels(article, spans, train.documents[article.id], {}))
        known = np.flatnonzero(labels != UNLABELLED)
        facts = [facts_of(article.parsed, spans[n]) for n in known]
        same = labels[known, None] == labels[known]
        for field, total in counts.items():
            verdicts = between([getattr(f, field, None) for f in facts], partial(verdict, field))
            parted = np.triu((verdicts == CONFLICT) | (field == "all"), 1)
            total["pairs"] += int(parted.sum())
            total["links"] += int((parted & same).sum())
    return counts
