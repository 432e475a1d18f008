"""What the reader gets wrong in one step's documents, as sums of negative log-likelihoods."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cosine_similarity,
    cross_entropy,
    pad,
)

from crosscoref.linking.pairs import score_chains
from crosscoref.reading.chains import Antecedents, antecedents_of, chain_table, decode
from crosscoref.reading.network import Described, Network
from crosscoref.reading.table import Table, concatenate
from crosscoref.research.training.lessons import CONVENTIONS, UNKNOWN, Lesson

_UNDATED = 0.3  # the share of steps that hide the days of publication from the scorer


def losses_of(
    network: Network, lessons: Sequence[Lesson], vectors: Sequence[Tensor], convention: Tensor
) -> dict[str, Tensor]:
    """One step's losses by name. `vectors` has each lesson's [n_tokens, N_LAYERS, dim].

    Documents are linked by the chains that the network itself finds, as they will be in use.
    """
    losses: dict[str, Tensor] = defaultdict(lambda: convention.new_zeros(()))
    tables, chain_vectors, chains = [], [], []
    for number, (lesson, token_vectors) in enumerate(zip(lessons, vectors, strict=True)):
        clues = lesson.clues
        described = network.describe(clues, token_vectors)
        dates = network.dates(clues, described, 0.5)
        antecedents = antecedents_of(network, clues, described, dates, convention)
        losses["type"] += _class_loss(described.types, network.tensor(lesson.type))
        losses["status"] += _class_loss(described.statuses, network.tensor(lesson.status))
        losses["date"] += _date_loss(network, lesson, described)
        if lesson.teacher_states is not None:
            wanted = network.tensor(lesson.teacher_states).float()
            losses["imitation"] += (1 - cosine_similarity(described.states, wanted)).sum()
        for name, loss in _antecedent_losses(antecedents, network.tensor(lesson.cluster)).items():
            losses[name] += loss
        chain, _ = decode(antecedents, 0.5)
        table = chain_table(network, clues, described, chain, dates)
        tables.append(table | {"id/passage": np.full(chain.max() + 1, number)})
        chain_vectors.append(network.chain_vectors(clues, described, chain))
        chains.append(chain)
    table = concatenate(tables)
    if torch.rand(()) < _UNDATED:
        table["number/published"] = np.zeros_like(table["number/published"])
    return losses | _story_losses(
        network, lessons, chains, table, torch.cat(chain_vectors), convention
    )


def _class_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="sum")


def _any_of(logits: Tensor, right: Tensor) -> Tensor:
    """The loss when any right choice will do. Both are [n, n_choices], and a row with no right
    choice is left out."""
    rows = right.any(1)
    chances = logits[rows].log_softmax(1)
    return -chances.masked_fill(~right[rows], -torch.inf).logsumexp(1).sum()


def _date_loss(network: Network, lesson: Lesson, described: Described) -> Tensor:
    """An option is right if it is the event's date or, failing that, its month or year."""
    events = np.flatnonzero([day is not None for day in lesson.dates])
    options = lesson.clues.dates.dates
    if not (len(events) and options):
        return described.states.new_zeros(())
    labels = [lesson.dates[event] or "" for event in events]
    fit = np.array([[len(o) * label.startswith(o) for o in options] for label in labels])
    right = np.column_stack([~fit.any(1), (fit > 0) & (fit == fit.max(1, keepdims=True))])
    return _any_of(network.date_logits(lesson.clues, described, events), network.tensor(right))


def _antecedent_losses(antecedents: Antecedents, cluster: Tensor) -> dict[str, Tensor]:
    known = cluster != UNKNOWN
    same = (cluster[:, None] == cluster).tril(-1) & known  # [n, n]
    first = (known & ~same.any(1))[:, None]
    chosen = torch.as_tensor(antecedents.chosen, device=cluster.device)
    rough = pad(antecedents.rough.masked_fill(~known, -torch.inf), (1, 0))
    close = pad(antecedents.logits.masked_fill(~known[chosen], -torch.inf), (1, 0))
    return {
        "rough antecedent": _any_of(rough, torch.cat([first, same], 1)),
        "antecedent": _any_of(close, torch.cat([first, same.gather(1, chosen)], 1)),
    }


def _story_losses(
    network: Network,
    lessons: Sequence[Lesson],
    chains: list[np.ndarray],
    table: Table,
    vectors: Tensor,
    convention: Tensor,
) -> dict[str, Tensor]:
    """The losses on pairs of chains. A pair's target is the share of its labelled mention pairs
    that corefer."""
    bases = np.cumsum([0, *(chain.max() + 1 for chain in chains)])
    row = np.concatenate([chain + base for chain, base in zip(chains, bases, strict=False)])
    cluster = np.concatenate([lesson.cluster for lesson in lessons])
    _, column = np.unique(cluster, return_inverse=True)
    counts = np.zeros((bases[-1], column.max() + 1), "f4")
    np.add.at(counts, (row, column), cluster != UNKNOWN)
    labelled = counts.sum(1) > 0
    shares = network.tensor(counts / counts.sum(1, keepdims=True).clip(min=1))
    truth = shares @ shares.T
    judged = np.triu(labelled[:, None] & labelled, 1)
    if not CONVENTIONS[lessons[0].corpus].across:
        judged &= table["id/passage"][:, None] == table["id/passage"]
    # Large stories have more pairs than a step should weigh.
    weights = network.tensor(judged).float() * min(1, 4 / len(lessons))
    scored = score_chains(
        network.scorer, table, vectors, lessons[0].clues.parsed.lexicon, convention
    )

    def loss(logits: Tensor, *pairs: np.ndarray) -> Tensor:
        target, weight = truth[pairs], weights[pairs]
        return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")

    return {
        "rough pair": loss(scored.rough),
        "first pair": loss(scored.first, scored.pairs.left, scored.pairs.right),
        "pair": loss(scored.second, scored.pairs.left, scored.pairs.right),
    }
