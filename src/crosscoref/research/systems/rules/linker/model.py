"""The linker: ranks each mention's antecedents, coarse to fine (Lee et al. 2018), and types it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.model_formats import upgraded
from crosscoref.reading.syntax.phrases import MEASURES
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article
from crosscoref.research.features.blocks import Standardizer
from crosscoref.research.systems.rules.facts.reading import with_names
from crosscoref.research.systems.rules.linker.decoding import decode
from crosscoref.research.systems.rules.linker.grammar import Grammar
from crosscoref.research.systems.rules.linker.inputs import N_SYMBOLS, Inputs, inputs_of, is_nominal
from crosscoref.weights import load_weights, save_weights

TYPES = ("", "person", ORGANIZATION, "location", "time")
BEST = 14  # antecedents that get the fine score
NEVER = -1e4  # as a logit
_COARSE = 64


class Linker(nn.Module):
    def __init__(
        self,
        dim: int,
        n_features: int,
        hidden: int,
        n_corpora: int,
        vetoes: Sequence[str],
        eagerness: float,
    ) -> None:
        """Corpora disagree on what corefers, so each has an embedding. In use it is their mean."""
        super().__init__()
        self.vetoes, self.eagerness = vetoes, eagerness
        self.config = {
            "dim": dim,
            "n_features": n_features,
            "hidden": hidden,
            "n_corpora": n_corpora,
            "vetoes": vetoes,
            "eagerness": eagerness,
        }
        self.standardize = Standardizer(dim)
        self.project = nn.Sequential(nn.Dropout(0.3), nn.Linear(dim, 2 * hidden))
        self.symbols = nn.EmbeddingBag(N_SYMBOLS, 2 * hidden, mode="sum")
        self.corpora = nn.Embedding(n_corpora, 2 * hidden)
        self.sizes = [_COARSE, _COARSE, hidden, hidden, hidden, hidden, n_features, 1, len(TYPES)]
        self.views = nn.Sequential(
            nn.LayerNorm(2 * hidden),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(2 * hidden, sum(self.sizes)),
        )
        self.pair = nn.Linear(hidden + n_features, hidden)
        self.fine = nn.Sequential(
            nn.GELU(), nn.Linear(hidden, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, 1)
        )
        self.rough = nn.Linear(n_features, 1)
        for embedding in (self.symbols, self.corpora):
            nn.init.normal_(embedding.weight, std=0.1)

    def forward(self, x: Inputs, corpus: Tensor | None = None) -> tuple[Tensor, ...]:
        """Scores antecedents, against a logit of 0 for none. Returns the coarse logits,
        [n_mentions, n_antecedents]; the best columns and their full logits, each [n_mentions,
        BEST]; and the logits of the types, [n_mentions, 5]."""
        style = self.corpora.weight.mean(0) if corpus is None else self.corpora(corpus)
        hidden = self.project(self.standardize(x.vectors.flatten(1).float()))
        views = self.views(hidden + self.symbols(x.symbols) + style).split(self.sizes, 1)
        query, key, later, earlier, left, right, weights, anaphoric, types = views
        rows, features = x.antecedents.clamp(min=0), x.features.float()
        coarse = (_gather(key, rows) @ query[..., None])[..., 0] / _COARSE**0.5 + anaphoric
        coarse = coarse + (features @ (weights + 3 * self.rough.weight)[..., None])[..., 0]
        coarse = coarse.masked_fill(x.antecedents < 0, NEVER)
        logits, best = coarse.topk(BEST, 1)
        rows, features = rows.gather(1, best), features.take_along_dim(best[..., None], 1)
        pair = self.pair(torch.cat([left[:, None] * _gather(right, rows), 2 * features], 2))
        fine = self.fine(pair + later[:, None] + _gather(earlier, rows))[..., 0]
        return coarse, best, logits + 2 * fine, types

    @torch.inference_mode()
    def link(self, article: Article) -> list[Span]:
        """The article's spans, each with its name, chain and the chain's type."""
        spans = with_names(article.parsed, article.spans)
        spans = [replace(span, chain=number) for number, span in enumerate(spans)]
        nominal = [span for span in spans if is_nominal(article.parsed, span)]
        if not nominal:
            return spans
        grammar = Grammar(article.parsed, nominal)
        x = inputs_of(article, grammar)
        device = hardware.device_of(self)
        _, best, logits, types = self(Inputs(*(part.to(device) for part in vars(x).values())))
        antecedents = x.antecedents.gather(1, best.cpu()).numpy()
        chains, scores = decode(
            grammar, antecedents, hardware.to_numpy(logits) + self.eagerness, self.vetoes
        )
        votes = np.zeros((len(nominal), len(TYPES)))
        np.add.at(votes, chains, hardware.to_numpy(types.softmax(1)))
        measures = {c: s.type for c, s in zip(chains, nominal, strict=True) if s.type in MEASURES}
        named = {chain for chain, span in zip(chains, nominal, strict=True) if span.name}
        for chain, name in zip(chains, grammar.names, strict=True):
            votes[chain, TYPES.index(ORGANIZATION)] += len(nominal) * name.whole
            votes[chain, TYPES.index("location")] += name.place
        for span, chain, score in zip(nominal, chains, scores.tolist(), strict=True):
            voted = TYPES[votes[chain, : len(TYPES) - (chain in named)].argmax()]
            type_ = voted if chain in named else measures.get(chain, voted)
            spans[span.chain] = replace(span, chain=nominal[chain].chain, link=score, type=type_)
        return spans

    def save(self, folder: Path) -> None:
        save_weights(
            folder / "linker", {"format": 3, "model": self.config}, self.state_dict(), half=True
        )

    @classmethod
    def load(cls, folder: Path) -> "Linker":
        config, state = load_weights(folder / "linker")
        linker = cls(**upgraded("linker", config["model"]))
        linker.load_state_dict(state)
        return linker.to(hardware.device()).eval()


def _gather(vectors: Tensor, rows: Tensor) -> Tensor:
    """[n, dim] and [n, k] to [n, k, dim]"""
    return vectors.index_select(0, rows.flatten()).view(*rows.shape, -1)
