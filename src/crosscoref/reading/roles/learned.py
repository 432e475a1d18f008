"""Labels semantic roles with a small network over an encoder's vectors and the parse."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import dropout, gelu

from crosscoref import hardware
from crosscoref.documents.types import EVENT, LEARNED_ROLES
from crosscoref.lexicon.model_formats import upgraded
from crosscoref.reading.roles.paths import PAIR_BUCKETS, TOKEN_BUCKETS, Pairs, pairs_of
from crosscoref.reading.roles.rules import Entities, Fillers, Labeller
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.weights import load_weights, save_weights

_STEM = "roles"
_EMBEDDING = 32
_DROPOUT = 0.15
_UNFIT = {"location": ("person", "time")}


class RoleModel(nn.Module):
    """For each predicate and role, a softmax over the sentence's tokens and "none"."""

    mean: torch.Tensor  # [n_layers, dim], of the encoder's vectors
    deviation: torch.Tensor

    def __init__(
        self,
        n_layers: int,
        dim: int,
        hidden: int,
        threshold: float = 0.5,
        n_roles: int = len(LEARNED_ROLES),
    ) -> None:
        super().__init__()
        self.shape = {"n_layers": n_layers, "dim": dim, "hidden": hidden, "n_roles": n_roles}
        self.roles = LEARNED_ROLES[:n_roles]
        self.threshold = threshold  # the probability below which a role stays empty
        self.register_buffer("mean", torch.zeros(n_layers, dim))
        self.register_buffer("deviation", torch.ones(n_layers, dim))
        self.mix = nn.Parameter(torch.full((n_layers, dim), 1 / n_layers))
        self.tags = nn.EmbeddingBag(TOKEN_BUCKETS, _EMBEDDING)
        self.paths = nn.EmbeddingBag(PAIR_BUCKETS, _EMBEDDING)
        self.read = nn.Linear(dim + _EMBEDDING, hidden)
        self.context = nn.ModuleList(nn.Linear(5 * hidden, hidden) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(hidden) for _ in range(3))
        self.predicate = nn.Linear(hidden, 2 * hidden + n_roles)
        self.argument = nn.Linear(hidden, 2 * hidden)
        self.path = nn.Linear(_EMBEDDING, hidden)
        self.score = nn.Sequential(
            nn.GELU(), nn.Linear(hidden, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, n_roles)
        )
        nn.init.normal_(self.paths.weight, std=0.3)

    def forward(self, vectors: np.ndarray, pairs: Pairs) -> torch.Tensor:
        """vectors: [n_tokens, n_layers, dim]. Logits: [n_predicates, 1 + longest, n_roles].

        Column 0 is "none"; the others are the tokens of the predicate's sentence.
        """
        index = {k: torch.as_tensor(v, device=self.mix.device) for k, v in vars(pairs).items()}
        states = self._states(torch.as_tensor(vectors, device=self.mix.device), index)
        predicates = self.predicate(states[index["predicates"]])
        n_roles = len(self.roles)
        none, predicates = predicates[:, :n_roles], predicates[:, n_roles:]
        added, gate = predicates.index_select(0, index["row"]).chunk(2, 1)  # [n_pairs, hidden]
        argument, gated = self.argument(states).index_select(0, index["token"]).chunk(2, 1)
        path = self.path(self.paths(index["features"]))
        scores = self.score(added + argument + gate * gated + path)
        logits = none.new_full((len(none), 2 + pairs.column.max(initial=0), n_roles), -torch.inf)
        logits[:, 0] = none
        logits[index["row"], 1 + index["column"]] = scores
        return logits

    def _states(self, vectors: torch.Tensor, index: dict[str, torch.Tensor]) -> torch.Tensor:
        """Token states, mixed with those of neighbours in text and parse: [n_tokens, hidden]."""
        scale = self.mix / self.deviation
        mixed = (vectors.float() * scale).sum(1) - (self.mean * scale).sum(0)
        inputs = torch.cat([dropout(mixed, _DROPOUT, self.training), self.tags(index["tags"])], 1)
        states = self.norms[0](self.read(inputs))
        for layer, norm in zip(self.context, list(self.norms)[1:], strict=True):
            seen = dropout(states, _DROPOUT, self.training)
            around = seen.index_select(0, index["neighbours"].flatten()).view(len(seen), -1)
            below = torch.zeros_like(seen).index_add(0, index["neighbours"][:, 2], seen) / 2
            states = norm(states + gelu(layer(torch.cat([seen, around, below], 1))))
        return dropout(states, _DROPOUT, self.training)

    @torch.inference_mode()
    def arguments(
        self, parsed: Parsed, vectors: np.ndarray, predicates: list[int]
    ) -> list[dict[str, int]]:
        """For each predicate token, the head token of each likely role, likeliest first."""
        if not predicates:
            return []
        logits = self(vectors, pairs_of(parsed, predicates))
        chances, columns = logits.softmax(1)[:, 1:].max(1)  # [n_predicates, n_roles]
        found = []
        for predicate, chance, column in zip(
            predicates, chances.tolist(), columns.tolist(), strict=True
        ):
            first = parsed.sentences[parsed.sentence[predicate]][0]
            roles: dict[int, str] = {}
            for p, place, role in sorted(
                zip(chance, column, self.roles, strict=True), reverse=True
            ):
                if p > self.threshold:
                    roles.setdefault(first + place, role)  # a token fills one role
            found.append({role: token for token, role in roles.items()})
        return found

    def labeller(self, parsed: Parsed, vectors: np.ndarray, spans: list[Span]) -> Labeller:
        """A `Labeller` for these spans' events, which are all scored at once."""
        heads = sorted({span.head for span in spans if span.kind == EVENT})
        frames = dict(zip(heads, self.arguments(parsed, vectors, heads), strict=True))

        def label(parsed: Parsed, event: Span, entities: Entities) -> Fillers:
            fillers: Fillers = {}
            for role, token in frames[event.head].items():
                covering = [
                    (entity.stop - entity.first, number)
                    for number, entity in entities.items()
                    if entity.first <= token < entity.stop
                    and _fits(role, entity)
                    and number not in fillers.values()
                ]
                if covering:
                    fillers[role] = min(covering)[1]
            return fillers

        return label

    def save(self, folder: Path) -> None:
        config = self.shape | {"threshold": self.threshold}
        save_weights(folder / _STEM, config, self.state_dict(), half=True)

    @classmethod
    def load(cls, folder: Path) -> "RoleModel":
        config, state = load_weights(folder / _STEM)
        model = cls(**upgraded("roles", config))
        model.load_state_dict(state)
        return model.to(hardware.device()).eval()


def _fits(role: str, entity: Span) -> bool:
    return (
        entity.type == "time" if role == "time" else entity.type not in _UNFIT.get(role, ("time",))
    )
