"""Trains the role labeller on PropBank as raw text, and scores it beside the rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.documents.types import ENTITY, EVENT, LEARNED_ROLES, Mention
from crosscoref.files import write_json
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.roles.paths import Pairs, pairs_of
from crosscoref.reading.roles.rules import Labeller, from_parse, from_position, label_roles
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import find_head, place
from crosscoref.research.corpora.propbank import PropBankText, fetch_propbank, read_propbank
from crosscoref.research.features.article import Article
from crosscoref.research.features.windows import Encoder, Encoding, encode_documents
from crosscoref.research.training.epochs import Run, adam, anneal, descend, fit

_THRESHOLDS = (0.3, 0.4, 0.5, 0.6)
_RATE, _DECAY = 3e-3, 0.1
Argument = tuple[int, str, int]  # the predicate's number, a role, and a head token


@dataclass(frozen=True, eq=False)
class Example:
    article: Article
    predicates: list[int]
    gold: set[Argument]


def train_on_propbank(
    folder: Path,
    encoder: Encoder,
    window: int,
    run: Run,
    *,
    sentences: int = 20_000,
    epochs: int = 12,
    hidden: int = 160,
) -> None:
    """Write the model and `scores.json`. `sentences` limits training."""
    dev = list(propbank_examples("dev", encoder, window))
    train = propbank_examples("train", encoder, window, sentences)
    model = train_roles(train, dev, run, epochs=epochs, hidden=hidden)
    model.save(folder)
    scores = {"encoder": encoder.about, "window": window, **score_roles(model, dev)}
    write_json(folder / "scores.json", scores)


def propbank_examples(
    split: str, encoder: Encoder, window: int, limit: int | None = None
) -> Iterable[Example]:
    for text in tqdm(read_propbank(fetch_propbank(split), limit), f"PropBank {split}", delay=5):
        parsed = parse_text(text.text)
        yield example(text, parsed, encode_documents(encoder, [parsed], window)[0])


def example(text: PropBankText, parsed: Parsed, encoding: Encoding) -> Example:
    def head(characters: tuple[int, int]) -> int:
        return find_head(parsed, *parsed.tokens_over(*characters))

    gold = {
        (number, role, head(characters))
        for number, proposition in enumerate(text.propositions)
        for role, characters in proposition.arguments
    }
    predicates = [head(proposition.predicate) for proposition in text.propositions]
    return Example(Article("", parsed, encodings=(encoding,)), predicates, gold)


def train_roles(
    train: Iterable[Example], dev: list[Example], run: Run, *, epochs: int, hidden: int
) -> RoleModel:
    rng, device = run.reseed(), hardware.device()
    batches = [_batch(text) for text in train]
    sample = np.concatenate([batches[n][0] for n in rng.permutation(len(batches))[:16]], dtype="f4")
    model = RoleModel(sample.shape[1], sample.shape[2], hidden, n_roles=len(LEARNED_ROLES))
    model.mean.copy_(torch.tensor(sample.mean(0)))
    model.deviation.copy_(torch.tensor(sample.std(0).clip(min=0.05)))  # some dimensions are dead
    optimizer = adam(model.to(device).parameters(), _RATE, _DECAY)
    steps = epochs * len(batches)

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        model.train()
        total = 0.0
        for vectors, pairs, targets in (batches[n] for n in rng.permutation(len(batches))):
            anneal(optimizer, steps, _RATE)
            chances = model(vectors, pairs).log_softmax(1)
            # A role with two fillers, such as two times, is met by either.
            loss = -chances.masked_fill(~targets.to(device), -torch.inf).logsumexp(1).mean()
            total += descend(optimizer, loss) / len(batches)
        return {"roles": {"loss": total, "dev": _score_heads(model.eval(), dev)["f1"]}}

    fit({"roles": model}, optimizer, run_epoch, run, name="roles", epochs=epochs)
    model.half().float()  # as it will be saved

    def f1(threshold: float) -> float:
        model.threshold = threshold
        return _score_heads(model, dev)["f1"]

    model.threshold = max(_THRESHOLDS, key=f1)
    return model


def _batch(text: Example) -> tuple[np.ndarray, Pairs, torch.Tensor]:
    """A text's token vectors, its pairs, and targets shaped as the logits. A filler that is no
    candidate counts as none."""
    pairs = pairs_of(text.article.parsed, text.predicates)
    targets = np.zeros(
        (len(text.predicates), 2 + pairs.column.max(initial=0), len(LEARNED_ROLES)), bool
    )
    for row, role, token in text.gold:
        columns = pairs.column[(pairs.row == row) & (pairs.token == token)]
        targets[row, 1 + columns, LEARNED_ROLES.index(role)] = True
    targets[:, 0] = ~targets.any(1)
    return text.article.token_vectors().astype(np.float16), pairs, torch.tensor(targets)


def score_roles(model: RoleModel, dev: list[Example]) -> dict[str, Any]:
    """Scores the learned labeller and the rules by argument heads, given the predicates.

    The rules choose among entity mentions, so all labellers are also scored as `label_roles`
    runs them, with every noun phrase as a mention. They can then miss no clause or adverb.
    """
    labellers: dict[str, Callable[[Article], tuple[Labeller, ...]]] = {
        "learned": lambda a: (model.labeller(a.parsed, a.token_vectors(), a.spans),),
        "rules": lambda article: (from_parse, from_position),
        "rules_without_position": lambda article: (from_parse,),
    }
    articles = [_with_spans(text) for text in dev]
    nominal = [{span.head for span in a.spans if span.kind == ENTITY} for a in articles]
    gold = [text.gold for text in dev]
    phrases = [
        {a for a in text if a[2] in heads} for text, heads in zip(gold, nominal, strict=True)
    ]
    found = {name: [_filled(a, make(a)) for a in articles] for name, make in labellers.items()}
    return {
        "all_arguments": {name: _figures(gold, arguments) for name, arguments in found.items()}
        | {"learned": _score_heads(model, dev)},
        "noun_phrases": {name: _figures(phrases, arguments) for name, arguments in found.items()},
    }


def _score_heads(model: RoleModel, dev: list[Example]) -> dict[str, float]:
    frames = (
        model.arguments(text.article.parsed, text.article.token_vectors(), text.predicates)
        for text in dev
    )
    found = [
        {(n, *pair) for n, roles in enumerate(text) for pair in roles.items()} for text in frames
    ]
    return _figures([text.gold for text in dev], found)


def _with_spans(text: Example) -> Article:
    """The text's article, with its predicates as events and then its nouns as entities."""
    parsed = text.article.parsed
    nouns = [
        token
        for token, (pos, dep) in enumerate(zip(parsed.pos, parsed.dep, strict=True))
        if pos in ("NOUN", "PROPN", "PRON", "NUM") and dep not in ("compound", "nummod")
    ]
    mentions = [
        Mention(int(parsed.start[token]), int(parsed.end[token]), kind)
        for kind, tokens in ((EVENT, text.predicates), (ENTITY, nouns))
        for token in tokens
    ]
    return replace(text.article, spans=[place(parsed, mention) for mention in mentions])


def _filled(article: Article, labellers: tuple[Labeller, ...]) -> set[Argument]:
    return {
        (number, role, article.spans[filler].head)
        for number, span in enumerate(label_roles(article.parsed, article.spans, labellers))
        for role, filler in span.fillers
        if role in LEARNED_ROLES
    }


def _figures(gold: list[set[Argument]], found: list[set[Argument]]) -> dict[str, float]:
    """Percentages over all roles, and each role's F1."""
    right = [a & b for a, b in zip(gold, found, strict=True)]
    n_right, n_found, n_gold = (
        np.bincount(
            [LEARNED_ROLES.index(a[1]) for text in side for a in text], minlength=len(LEARNED_ROLES)
        )
        for side in (right, found, gold)
    )
    figures = {
        "precision": n_right.sum() / max(n_found.sum(), 1),
        "recall": n_right.sum() / max(n_gold.sum(), 1),
        "f1": 2 * n_right.sum() / max((n_found + n_gold).sum(), 1),
        **dict(zip(LEARNED_ROLES, 2 * n_right / (n_found + n_gold).clip(min=1), strict=True)),
    }
    return {name: round(100 * float(value), 1) for name, value in figures.items()}
