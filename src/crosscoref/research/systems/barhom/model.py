"""The joint model of Barhom et al. (2019), as Nelissen (2022) and Meged et al. extend it."""

from dataclasses import asdict, dataclass
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.documents.types import ENTITY, EVENT, KINDS, ROLES
from crosscoref.research.corpora.types import OTHER_KIND
from crosscoref.research.features.article import Story, keys_of, mentions_of, role_links
from crosscoref.research.features.blocks import (
    CHARACTER_SIZE,
    CharacterLstm,
    Standardizer,
    spellings,
    static_blocks,
)
from crosscoref.research.features.paraphrases import (
    N_FEATURES,
    Rules,
    pair_features,
    read_rules,
    write_rules,
)
from crosscoref.research.systems.joint import Clusters, Task, by_average_linkage
from crosscoref.research.systems.pair_network import ProductNetwork, drop_dimensions
from crosscoref.research.systems.rules.linker.sieve import sieve
from crosscoref.weights import load_weights, save_weights

FEATURE_SIZE = 50
ROLE_SCALE = 0.5  # so that the four role vectors together vary no more than the mention itself


@dataclass(frozen=True)
class Layout:
    """What a mention vector is made of."""

    blocks: dict[str, int]  # the frozen blocks' sizes
    in_roles: list[str]  # those that role vectors have as well
    characters: bool  # false if a reducer has already read them
    hidden: int
    dropout: float
    entities_from: str
    paraphrases: bool = False  # whether pairs of events have Meged et al.'s features

    @property
    def role_size(self) -> int:
        return sum(self.blocks[name] for name in self.in_roles) + CHARACTER_SIZE * self.characters

    @property
    def mention_size(self) -> int:
        without_roles = sum(self.blocks.values()) + CHARACTER_SIZE * self.characters
        return without_roles + len(ROLES) * self.role_size

    @property
    def pair_size(self) -> int:
        return 3 * self.mention_size + len(ROLES) * FEATURE_SIZE


def frozen_blocks(story: Story, kind: str) -> dict[str, Tensor]:
    """The fixed parts of the mention vectors, by name, each [n_mentions, dim]."""
    if not (codes := [article.reduced for article in story if article.reduced is not None]):
        return static_blocks(mentions_of(story, kind))
    wanted = [span.kind == kind for _, span in mentions_of(story)]
    return {"reduced": torch.tensor(np.array([*compress(chain(*codes), wanted)]))}


@dataclass(frozen=True, eq=False)
class Mentions:
    """One kind's mentions in a story."""

    blocks: dict[str, Tensor]  # standardised, [n_mentions, dim]
    words: list[bytes]
    links: np.ndarray  # (role, this kind's mention, the other kind's mention), [n_links, 3]
    paraphrases: Tensor | None  # [n_mentions, n_mentions, N_FEATURES]


@dataclass(frozen=True, eq=False)
class Phase:
    """What stays the same while one kind is trained on, or merged."""

    vectors: Tensor  # all but the mention's own characters, [n_mentions, dim]
    words: list[bytes]
    shared: Tensor  # [n_mentions, n_mentions]: a bit for each role whose fillers share a cluster
    paraphrases: Tensor | None = None


class KindScorer(nn.Module):
    bias: Tensor

    def __init__(self, layout: Layout, paraphrases: bool = False) -> None:
        super().__init__()
        self.standardize = nn.ModuleDict({n: Standardizer(d) for n, d in layout.blocks.items()})
        self.characters = CharacterLstm() if layout.characters else None
        self.pairs = ProductNetwork(layout.mention_size, layout.hidden, layout.dropout)
        self.binary = nn.Embedding(2, FEATURE_SIZE)
        self.features = nn.Linear(len(ROLES) * FEATURE_SIZE, layout.hidden, bias=False)
        if paraphrases:
            layers = nn.Linear(N_FEATURES, FEATURE_SIZE), nn.ReLU()
            self.paraphrases = nn.Sequential(*layers, nn.Linear(FEATURE_SIZE, layout.hidden))
        self.dropout = layout.dropout
        self.register_buffer("bias", torch.zeros(()))  # tuned on dev

    def forward(self, phase: Phase, left: Tensor, right: Tensor) -> Tensor:
        """Logits, [n_pairs], before the tuned bias."""
        device = phase.vectors.device
        bits = torch.arange(2 ** len(ROLES))[:, None] >> torch.arange(len(ROLES)) & 1
        combinations = self.features(self.binary(bits.to(device)).flatten(1))  # [16, hidden]
        extra = combinations.index_select(0, phase.shared[left, right].to(device))
        if phase.paraphrases is not None:
            extra = extra + self.paraphrases(phase.paraphrases[left, right].to(device))
        used, numbers = torch.cat([left, right]).unique(return_inverse=True)
        frozen = drop_dimensions(phase.vectors[used.to(device)], self.dropout, self.training)
        spelled = frozen[:, :0]
        if self.characters:
            spelled = self.characters([phase.words[number] for number in used.tolist()])
        left, right = numbers.to(device).chunk(2)
        return self.pairs(frozen, spelled, left, right, extra)


class BarhomScorer(nn.Module):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.kinds: Any = nn.ModuleDict(
            {kind: KindScorer(layout, layout.paraphrases and kind == EVENT) for kind in KINDS}
        )
        self.rules: Rules = {}

    def read(self, story: Story, rules: Rules) -> dict[str, Mentions]:
        links, mentions = role_links(story), {}
        for kind in (kind for kind in KINDS if keys_of(story, kind)):
            standardize = self.kinds[kind].standardize
            blocks = {
                name: standardize[name](block) for name, block in frozen_blocks(story, kind).items()
            }
            kind_links = links[:, [0, 2, 1]] if kind == ENTITY else links
            found, paraphrases = mentions_of(story, kind), None
            if self.layout.paraphrases and kind == EVENT:
                paraphrases = torch.tensor(pair_features(rules, [span.lemma for _, span in found]))
            mentions[kind] = Mentions(blocks, spellings(found), kind_links, paraphrases)
        return mentions

    def start(self, story: Story) -> Clusters:
        return {ENTITY: sieve(story)} if self.layout.entities_from == "sieve" else {}

    @torch.no_grad()
    def phase(self, mentions: dict[str, Mentions], kind: str, clusters: Clusters) -> Phase:
        """Role vectors and binary features, from the other kind's current clusters."""
        this, labels = mentions[kind], clusters[OTHER_KIND[kind]]
        vectors = torch.cat(list(this.blocks.values()), 1)
        n_mentions, n_clusters = len(vectors), int(labels.max(initial=-1)) + 1
        # The last row is for an empty role.
        means = vectors.new_zeros(n_clusters + 1, self.layout.role_size)
        if other := mentions.get(OTHER_KIND[kind]):
            parts = [other.blocks[name] for name in self.layout.in_roles]
            if characters := self.kinds[OTHER_KIND[kind]].characters:
                parts.append(characters(other.words))
            members = np.arange(n_clusters)[:, None] == labels
            weights = torch.tensor(members / members.sum(1, keepdims=True).clip(min=1)).float()
            means[:-1] = ROLE_SCALE * weights.to(means.device) @ torch.cat(parts, 1)
        role, mention, filler = this.links.T
        fillers = np.full((n_mentions, len(ROLES)), n_clusters)
        fillers[mention, role] = labels[filler]  # of several, the last wins
        touches = torch.zeros(len(ROLES), n_mentions, n_clusters)
        touches[role, mention, labels[filler]] = 1
        shared = ((touches @ touches.mT > 0) * 2 ** torch.arange(len(ROLES))[:, None, None]).sum(0)
        vectors = torch.cat([vectors, means[fillers].flatten(1)], 1)
        return Phase(vectors, this.words, shared, this.paraphrases)

    @torch.no_grad()
    def logits(self, phase: Phase, kind: str, labels: np.ndarray) -> np.ndarray:
        """[n_mentions, n_mentions], filled above the diagonal for pairs not yet in one cluster."""
        left, right = np.nonzero(np.triu(labels[:, None] != labels))
        logits = np.zeros((len(labels), len(labels)), dtype=np.float32)
        if len(left):
            scorer = self.kinds[kind]
            found = scorer(phase, torch.tensor(left), torch.tensor(right)) + scorer.bias
            logits[left, right] = hardware.to_numpy(found)
        return logits

    def prepare(self, story: Story) -> Task:
        mentions = self.read(story, self.rules)

        def scores(kind: str, clusters: Clusters) -> np.ndarray:
            return expit(self.logits(self.phase(mentions, kind, clusters), kind, clusters[kind]))

        keys = {kind: keys_of(story, kind) for kind in KINDS}
        return Task(keys, by_average_linkage(scores), self.start(story))

    def save(self, folder: Path) -> None:
        sizes = {"mention_size": self.layout.mention_size, "pair_size": self.layout.pair_size}
        config = {"kind": "barhom", "layout": asdict(self.layout), **sizes}
        save_weights(folder / "scorer", config, self.state_dict())
        if self.layout.paraphrases:
            write_rules(folder / "paraphrases.parquet", self.rules)

    @classmethod
    def load(cls, folder: Path) -> "BarhomScorer":
        config, state = load_weights(folder / "scorer")
        scorer = cls(Layout(**config["layout"]))
        scorer.load_state_dict(state)
        if scorer.layout.paraphrases:
            scorer.rules = read_rules(folder / "paraphrases.parquet")
        return scorer.to(hardware.device()).eval()
