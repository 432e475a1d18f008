"""Defines the reader's network above the encoder: mention vectors, types, status and dates."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from crosscoref.documents.fields import STATUSES
from crosscoref.documents.types import ORGANIZATION
from crosscoref.reading.clues import NEIGHBOURS, Clues
from crosscoref.reading.codes import N_CODES, codes_of
from crosscoref.reading.encoder import N_LAYERS
from crosscoref.reading.scorer import N_OWN_VIEWS, VIEW, PairScorer
from crosscoref.reading.table import BUCKETS

TYPES = ("person", ORGANIZATION, "location", "", "event")  # "" is any other entity
_WIDTH, _DATE_WIDTH, _CODE_WIDTH = 256, 48, 32
_DROPOUT = 0.1


class Described(NamedTuple):
    """What the network computes for one text's candidates."""

    states: Tensor  # [n_candidates, _WIDTH]
    sentences: Tensor  # [n_candidates, VIEW], of the sentence that each is in
    date_words: Tensor  # [n_date_options, _DATE_WIDTH]
    types: Tensor  # [n_candidates, len(TYPES)], logits
    statuses: Tensor  # [n_candidates, len(STATUSES)], logits


class Network(nn.Module):
    mean: Tensor  # [N_LAYERS, dim], of the encoder's vectors
    deviation: Tensor
    rarity: Tensor  # [BUCKETS], of each term

    def __init__(self, dim: int, n_conventions: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(N_LAYERS, dim))
        self.register_buffer("deviation", torch.ones(N_LAYERS, dim))
        self.register_buffer("rarity", torch.ones(BUCKETS))
        self.dropout = nn.Dropout(_DROPOUT)
        self.words = nn.Linear((N_LAYERS + 1) * dim, _WIDTH)
        self.codes = nn.EmbeddingBag(N_CODES, _CODE_WIDTH, mode="sum")
        self.tags = nn.Linear(_CODE_WIDTH, _WIDTH)
        self.first_norm, self.last_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.context = nn.Sequential(
            nn.Linear((1 + len(NEIGHBOURS)) * _WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH)
        )
        self.sentence = nn.Linear(2 * dim, VIEW)
        self.type_of, self.status_of = (
            nn.Linear(_WIDTH, len(TYPES)),
            nn.Linear(_WIDTH, len(STATUSES)),
        )
        self.date_word = nn.Linear(dim, _DATE_WIDTH)
        self.dated_event = nn.Linear(_WIDTH, _DATE_WIDTH + 1)
        self.date_score = nn.Sequential(
            nn.Linear(3 * _DATE_WIDTH + _CODE_WIDTH, 64), nn.GELU(), nn.Linear(64, 1)
        )
        self.importance = nn.Linear(_WIDTH, 1)
        self.own_views = nn.Linear(_WIDTH, N_OWN_VIEWS * VIEW)
        self.neighbour_view = nn.Linear(_WIDTH, VIEW)
        self.scorer = PairScorer(n_conventions)
        nn.init.normal_(self.codes.weight, std=0.1)

    def describe(self, clues: Clues, token_vectors: Tensor) -> Described:
        """Computes candidates' states and logits. token_vectors: [n_tokens, N_LAYERS, dim]."""
        vectors = (token_vectors - self.mean) / self.deviation
        top = vectors[:, -1]
        sizes = [candidate.stop - candidate.first for candidate in clues.candidates]
        inside = [token for c in clues.candidates for token in range(c.first, c.stop)]
        spans = self._means(top[inside], np.repeat(np.arange(len(sizes)), sizes))
        words = torch.cat([vectors[self.tensor(clues.head)].flatten(1), spans], 1)
        tags = self.tags(self.codes(self.tensor(clues.tags)))
        states = self.first_norm(self.words(self.dropout(words)) + tags)
        around = [self.mix(clues.neighbours[sort], states) for sort in NEIGHBOURS]
        told = self.context(self.dropout(torch.cat([states, *around], 1)))
        states = self.dropout(self.last_norm(states + told))
        sentences = self._means(vectors[:, ::2].flatten(1), clues.parsed.sentence)
        return Described(
            states,
            self.sentence(sentences)[self.tensor(clues.parsed.sentence[clues.head])],
            self.date_word(top[self.tensor(clues.dates.token)]),
            self.type_of(states),
            self.status_of(states),
        )

    def date_logits(self, clues: Clues, described: Described, events: np.ndarray) -> Tensor:
        """These events' logits for "no date" and each date option: [n_events, 1 + n_options]."""
        options, sentence = clues.dates, clues.parsed.sentence
        row, option = np.indices((len(events), len(options.dates))).reshape(2, -1)
        head, word = clues.head[events[row]], options.token[option]
        apart = (sentence[head] - sentence[word]).clip(-2, 3)
        codes = codes_of(
            *clues.paths.between(head, word),
            (apart, sentence[word].clip(max=4)),
            (apart == 0, np.searchsorted([-12, -6, -3, -1, 0, 2, 4, 7, 13], head - word)),
            (options.wording[option], options.lag[option]),
            (options.wording[option], apart == 0),
            (options.lag[option], clues.tags[events[row], 0]),
            salt=100,
        )
        projected = self.dated_event(described.states[self.tensor(events)])
        none, event = projected[:, :1], projected[self.tensor(row), 1:]
        date = described.date_words[self.tensor(option)]
        pairs = torch.cat([event, date, event * date, self.codes(self.tensor(codes))], 1)
        return torch.cat([none, self.date_score(pairs).view(len(events), len(options.dates))], 1)

    @torch.no_grad()
    def dates(self, clues: Clues, described: Described, sure: float) -> list[str]:
        """Each candidate's date, if it is an event and that date's chance exceeds `sure`."""
        found = [""] * len(clues.head)
        is_event = described.types.softmax(1)[:, TYPES.index("event")] > 0.3
        events = np.flatnonzero(is_event.cpu().numpy())
        if len(events) and clues.dates.dates:
            chances = self.date_logits(clues, described, events).softmax(1)[:, 1:]
            distinct, column = np.unique(clues.dates.dates, return_inverse=True)
            summed = chances.new_zeros(len(events), len(distinct))
            best, choices = summed.index_add(1, self.tensor(column), chances).max(1)
            for event, chance, choice in zip(events, best.tolist(), choices.tolist(), strict=True):
                found[event] = str(distinct[choice]) if chance > sure else ""
        return found

    def chain_vectors(self, clues: Clues, described: Described, chain: np.ndarray) -> Tensor:
        """From each candidate's chain, the chains' vectors: [n_chains, N_VIEWS, VIEW].

        The views are of the chain itself, of its neighbours' chains, and of its sentences. So
        "he resigned" knows the name that "he" stands for.
        """
        weights = self.importance(described.states).clamp(-8, 8).exp()  # [n_candidates, 1]
        states = self._means(described.states, chain, weights)
        seen = self.neighbour_view(states)[self.tensor(chain)]
        around = [self.mix(clues.neighbours[sort], seen) for sort in NEIGHBOURS]
        others = self._means(torch.cat([*around, described.sentences], 1), chain, weights)
        return torch.cat([self.own_views(states), others], 1).unflatten(1, (-1, VIEW))

    def mix(self, neighbours: sparse.csr_matrix, states: Tensor) -> Tensor:
        """The mean state of each row's neighbours, or zeros: [n, width]."""
        indices, offsets = (self.tensor(part) for part in (neighbours.indices, neighbours.indptr))
        return nn.functional.embedding_bag(indices, states, offsets[:-1], mode="mean")

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.mean.device)

    def _means(self, rows: Tensor, group: np.ndarray, weights: Tensor | None = None) -> Tensor:
        """Each group's weighted mean, [n_groups, width]. rows: [n, width]. weights: [n, 1]."""
        weights = rows.new_ones(len(rows), 1) if weights is None else weights
        weighted = torch.cat([rows * weights, weights], 1)
        sums = weighted.new_zeros(group.max() + 1, weighted.shape[1])
        sums = sums.index_add(0, self.tensor(group), weighted)
        return sums[:, :-1] / sums[:, -1:]
