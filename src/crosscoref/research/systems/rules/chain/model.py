"""Scores pairs of chains: rules first, and a small network for what they leave open."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.clustering.linkage import growing_linkage
from crosscoref.documents.types import ENTITY, EVENT, KINDS
from crosscoref.lexicon.lists import Lexicon
from crosscoref.lexicon.model_formats import upgraded
from crosscoref.linking.clusters import AT_ONCE, Joined, join_chains
from crosscoref.linking.pairs import likeliest_pairs
from crosscoref.reading.table import BUCKETS, Table, weighted
from crosscoref.research.features.article import Story
from crosscoref.research.systems.joint import Clusters, Task
from crosscoref.research.systems.networks import PairNetwork
from crosscoref.research.systems.pairs import Columns, gram, stack
from crosscoref.research.systems.rules.chain.describe import Chain, chains_of, describe
from crosscoref.research.systems.rules.chain.features import FEATURES, ChainPairs
from crosscoref.research.systems.rules.chain.joining import with_cluster_facts
from crosscoref.research.systems.rules.chain.rules import CONFLICTS, Block
from crosscoref.research.systems.votes import Votes
from crosscoref.weights import load_weights, save_weights

SIZE = 96  # of each vector that is kept of a chain
SURE, NEVER = 0.97, -1e9  # scores; no mean that includes NEVER passes a threshold
OUTVOTED = -1.0  # between events, whose facts are often misread: many links outweigh one veto
ALIKE = 0.3  # the cosine, of heads or of sentences, from which a pair is worth scoring
_ROWS = 8192  # pairs whose features are stacked at once; they fit the CPU's cache


class ChainScorer(nn.Module):
    idf: Tensor

    def __init__(
        self,
        dims: dict[str, int],
        lexicon: Lexicon,
        vetoes: list[str],
        growth: float,
        features: dict[str, list[str]] | None = None,
    ) -> None:
        """`dims` gives the size of each raw vector."""
        super().__init__()
        self.dims, self.features = (
            dims,
            features
            or {
                kind: [name for name in named if name.removeprefix("conflict of ") not in vetoes]
                for kind, named in FEATURES.items()
            },
        )
        self.lexicon, self.vetoes, self.growth = lexicon, vetoes, growth
        self.register_buffer("idf", torch.ones(BUCKETS))
        self.shorten = nn.ModuleDict({name: nn.Linear(dim, SIZE) for name, dim in dims.items()})
        self.networks: Any = nn.ModuleDict()  # by kind, if training had links of it
        self.lexicons: Any = nn.ModuleDict()

    @torch.no_grad()
    def table(self, chains: list[list[Chain]]) -> Table:
        """The feature table of chains of one kind, which are given article by article."""
        raw, idf = (
            describe([of_article for of_article in chains if of_article]),
            hardware.to_numpy(self.idf),
        )
        views = [
            layer(torch.from_numpy(raw.pop(f"raw/{name}")).float().to(self.idf.device))
            for name, layer in self.shorten.items()
        ]
        vectors = nn.functional.normalize(torch.stack(views, 1), dim=2)  # [n_chains, n_views, SIZE]
        table = {k: weighted(v, idf) if k.startswith("bag/") else v for k, v in raw.items()}
        rarity = idf[raw["id/lemma"] % BUCKETS]
        return table | {"vector/chain": vectors.half().cpu().numpy(), "number/rarity": rarity}

    def open_pairs(
        self, kind: str, table: Table, *, every: bool = False
    ) -> tuple[np.ndarray, ChainPairs]:
        """The scores that rules give, [n_chains, n_chains], and the pairs left to the network.

        Those are only the likeliest, unless training asks for `every` one that is at all alike.
        """
        block = Block(table, self.lexicon)
        sure = block.same("id/chain")  # one chain that a block's edge cut in two
        never = np.zeros_like(sure)
        for name in CONFLICTS[kind].keys() & self.vetoes:
            never |= block.conflict(name)
        if kind == ENTITY:
            sure |= block.by_name[0]
        vectors, worded = table["vector/chain"], table["number/pronoun"] == 0
        words = block.overlap("words")
        alike, likeness = words > 0, words / 2
        for view in vectors.swapaxes(0, 1):
            cosines = gram(view, view)
            alike |= cosines > ALIKE
            likeness += cosines / vectors.shape[1]
        undecided = alike & ~sure & ~never & worded & worded[:, None]
        left, right = np.nonzero(np.triu(undecided, 1))
        if not every:
            left, right = likeliest_pairs(likeness, left, right)
        scores = np.where(never, OUTVOTED if kind == EVENT else NEVER, SURE * sure).astype("f4")
        return scores, ChainPairs(table, left, right, block)

    def pair_features(self, kind: str, pairs: ChainPairs, votes: Votes) -> np.ndarray:
        return stack(self._columns(kind, pairs, votes))

    def _columns(self, kind: str, pairs: ChainPairs, votes: Votes) -> Columns:
        columns = (column for name in self.features[kind] for column in FEATURES[kind][name](pairs))
        return [*columns, *votes.features(pairs)]

    def scores(self, kind: str, table: Table) -> np.ndarray:
        """The rules' scores, with the network's for the pairs left open: [n_chains, n_chains]."""
        scores, pairs = self.open_pairs(kind, table)
        if len(pairs) and kind in self.networks:
            columns = self._columns(kind, pairs, self.lexicons[kind])
            parts = (stack(c[n : n + _ROWS] for c in columns) for n in range(0, len(pairs), _ROWS))
            learned = expit(np.concatenate([*map(self.networks[kind].logits, parts)]))
            # Capped below SURE, so that equal names merge before a learned link can block them.
            scores += pairs.matrix(np.minimum(learned, SURE - 0.01))
        return scores

    def prepare(self, story: Story) -> Task:
        by_article = [chains_of(article) for article in story]
        by_kind = {
            k: [[c for c in of_article if c.first.kind == k] for of_article in by_article]
            for k in KINDS
        }
        tables = {kind: self.table(chains) for kind, chains in by_kind.items() if any(chains)}
        scores = {kind: self.scores(kind, table) for kind, table in tables.items()}
        keys, rows, links = {}, {}, {}
        for kind, chains in by_kind.items():
            flat = (chain for of_article in chains for chain in of_article)
            mentions = [(n, c.article, span) for n, c in enumerate(flat) for span in c.spans]
            keys[kind] = [article.key(span) for _, article, span in mentions]
            rows[kind] = np.array([row for row, _, _ in mentions], dtype=np.int64)
            links[kind] = np.array([span.link for _, _, span in mentions])

        @cache  # no round changes a score
        def linked(kind: str, threshold: float) -> np.ndarray:
            return growing_linkage(scores[kind], threshold, self.growth)

        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            labels, weak = linked(kind, threshold), links[kind] <= threshold
            return np.where(weak, len(labels) + np.arange(len(weak)), labels[rows[kind]])

        return Task(keys, merge)

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        scores = partial(self.scores, kind)
        # Every pair of a part is scored, so smaller parts make a long story much quicker.
        limit = AT_ONCE if len(blocks) == 1 else AT_ONCE // 2
        return join_chains(
            blocks, scores, threshold, self.growth, limit, with_cluster_facts, heads="bag/heads"
        )

    def save(self, folder: Path) -> None:
        networks = {kind: network.sizes for kind, network in self.networks.items()}
        config: dict[str, Any] = {
            "dims": self.dims,
            "features": self.features,
            "vetoes": self.vetoes,
            "growth": self.growth,
            "networks": networks,
        }
        config["lexicons"] = {kind: len(votes.keys) for kind, votes in self.lexicons.items()}
        self.lexicon.save(folder)
        save_weights(
            folder / "scorer",
            {"format": 3, "kind": "chain", **config},
            self.state_dict(),
            half=True,
        )

    @classmethod
    def load(cls, folder: Path) -> "ChainScorer":
        config, state = load_weights(folder / "scorer")
        config, lexicon = upgraded("chain", config), Lexicon.load(folder)
        scorer = cls(
            config["dims"], lexicon, config["vetoes"], config["growth"], config["features"]
        )
        scorer.networks.update({k: PairNetwork(*sizes) for k, sizes in config["networks"].items()})
        scorer.lexicons.update({kind: Votes(n) for kind, n in config["lexicons"].items()})
        scorer.load_state_dict(state)
        return scorer.to(hardware.device()).eval()
