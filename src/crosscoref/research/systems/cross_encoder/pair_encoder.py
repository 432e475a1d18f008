"""The cross-encoder's network. Each mention is tokenised once, and pairs are joined as ids."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from crosscoref import hardware
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article, Found
from crosscoref.research.features.pretrained import cached_revision, load_tokenizer, pretrained
from crosscoref.weights import State

# Of the mention and of its participants, each with the sign whose embedding it borrows.
_MARKERS = {"<m>": "[", "</m>": "]", "<p>": "{", "</p>": "}"}
_MENTION, _PARTICIPANT = 1, 2  # what a subword is part of
_LONGEST = 16  # tokens of a mention
_SUBWORDS = 256  # of a pair
# Not cuDNN's, which compiles a plan for every new length.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
Text = np.ndarray  # [2, n_subwords]: ids and parts


def marked(article: Article, span: Span, context: int, sentences: bool) -> str:
    """The mention's text between markers, with `context` tokens on each side. `sentences` adds the
    rest of its sentence, and marks an event's fillers, or an entity's events."""
    parsed, first, stop = article.parsed, max(span.first - context, 0), span.stop + context
    before, after = defaultdict(str, {span.first: "<m>"}), defaultdict(str)
    last = min(span.stop, span.first + _LONGEST) - 1
    after[last] = "</m>"
    if sentences:
        begin, end = parsed.sentences[parsed.sentence[span.head]]
        first, stop = min(first, begin), max(stop, end)
        spans, taken = article.spans, {*range(span.first, span.stop)}
        related = [spans[n] for n in span.roles if n >= 0]
        related += [s for s in spans if any(n >= 0 and spans[n] is span for n in s.roles)]
        for other in related:
            if (
                first <= other.first
                and other.stop <= stop
                and taken.isdisjoint(other_tokens := range(other.first, other.stop))
            ):
                before[other.first], after[other.stop - 1] = "<p>", "</p>"
                taken.update(other_tokens)
    tokens = [*range(first, last + 1), *range(span.stop, min(stop, len(parsed)))]
    if not sentences:
        return " ".join(
            filter(None, (w for t in tokens for w in (before[t], parsed.word[t], after[t])))
        )
    # As written, and with no space before a marker, which would be a subword of its own.
    return "".join(
        before[t] + " " * (parsed.end[t - 1] != parsed.start[t]).item() + parsed.word[t] + after[t]
        for t in tokens
    )


class PairEncoder(nn.Module):
    def __init__(
        self,
        name: str,
        revision: str | None = None,
        context: int = 16,
        sentences: bool = False,
        frozen: float = 0,
    ) -> None:
        super().__init__()
        self.context, self.sentences = context, sentences
        self.tokenizer = tokenizer = load_tokenizer(name, revision)
        markers = [*_MARKERS][: 4 if sentences else 2]
        tokenizer.add_tokens(markers, special_tokens=True)
        self.markers = tokenizer.convert_tokens_to_ids(markers)
        load = transformers.AutoModel.from_pretrained
        self.encoder = pretrained(load, name, revision=revision, dtype=torch.float32)
        self.encoder.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        words = self.encoder.get_input_embeddings().requires_grad_(False)  # most of a small model
        signs = tokenizer([f" {_MARKERS[m]}" for m in markers], add_special_tokens=False)
        words.weight[self.markers] = words.weight[[ids[-1] for ids in signs["input_ids"]]]
        config = self.encoder.config
        if n_frozen := round(frozen * config.num_hidden_layers):
            layers = next(m for m in self.encoder.modules() if isinstance(m, nn.ModuleList))
            self.encoder.requires_grad_(False)
            layers[n_frozen:].requires_grad_(True)
        self.about: dict[str, object] = {"name": name, "revision": cached_revision(name, revision)}
        self.about |= {"context": context, "sentences": sentences}
        inputs = (4 if sentences else 3) * config.hidden_size
        self.head = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 1))
        # The special tokens before, between and after two texts.
        template = tokenizer(*markers[:2])
        ids, self.typed = template["input_ids"], any(template.get("token_type_ids", ()))
        first, second = (ids.index(marker) for marker in self.markers[:2])
        self.frame = [
            np.array([p, [0] * len(p)], int)
            for p in (ids[:first], ids[first + 1 : second], ids[second + 1 :])
        ]
        self.limit = min(_SUBWORDS, getattr(config, "max_position_embeddings", 514) - 2)
        # Outputs by digest of their pair. Stored with the model, so dev is read once in a run.
        self.known: dict[int, float] = {}

    def texts(self, mentions: list[Found]) -> list[Text]:
        strings = [marked(*mention, self.context, self.sentences) for mention in mentions]
        room = (self.limit - sum(part.shape[1] for part in self.frame)) // 2
        texts = []
        for ids in map(np.array, self.tokenizer(strings, add_special_tokens=False)["input_ids"]):
            seen = [np.cumsum(ids == marker) for marker in self.markers]
            parts = np.where(seen[0] > seen[1], _MENTION, 0)
            if self.sentences:
                parts[(seen[2] > seen[3]) & (parts == 0)] = _PARTICIPANT
            start = max(min(int(np.argmax(parts == _MENTION)) - room // 2, len(ids) - room), 0)
            texts.append(np.stack([ids, parts])[:, start : start + room])
        return texts

    def forward(self, pairs: Sequence[tuple[Text, Text]]) -> Tensor:
        """A correction to each pair's logit, [n_pairs]."""
        (opening, between, closing), device = self.frame, hardware.device_of(self)
        rows = [np.hstack([opening, a, between, b, closing]) for a, b in pairs]
        width = min(-(-max(row.shape[1] for row in rows) // 8) * 8, self.limit)
        batch = np.zeros((4, len(rows), width), np.int64)  # ids, parts, segments, attention
        batch[0] = self.tokenizer.pad_token_id or 0
        for number, (row, (a, _)) in enumerate(zip(rows, pairs, strict=True)):
            second, end = opening.shape[1] + a.shape[1] + between.shape[1], row.shape[1]
            batch[:2, number, :end], batch[2, number, second:end], batch[3, number, :end] = (
                row,
                1,
                1,
            )
        ids, parts, segments, attention = torch.from_numpy(batch).to(device)
        types = {"token_type_ids": segments} if self.typed else {}
        with hardware.mixed_precision(device), sdpa_kernel(_ATTENTION):
            output = self.encoder(input_ids=ids, attention_mask=attention, **types)
        states = output.last_hidden_state.float()  # [n_pairs, n_subwords, dim]
        wanted = [(parts == p) & (segments == s) for p in (_MENTION, _PARTICIPANT) for s in (0, 1)]
        masks = torch.stack(wanted, 1).float()  # [n_pairs, 4, n_subwords]
        a, b, with_a, with_b = (masks @ states / masks.sum(2, keepdim=True).clamp(min=1)).unbind(1)
        features = [states[:, 0], a + b, a * b] + [with_a * with_b] * self.sentences
        return self.head(torch.cat(features, 1))[:, 0]

    @torch.no_grad()
    def read(self, mentions: list[Found], pairs: np.ndarray) -> np.ndarray:
        """The cached correction for each of `pairs`, [n_pairs, 2], which index `mentions`."""
        if not len(pairs):
            return np.zeros(0, "f4")
        texts = self.texts(mentions)
        digests = [hashlib.sha256(text.tobytes()).digest()[:8] for text in texts]
        keys = [
            int.from_bytes(hashlib.sha256(digests[i] + digests[j]).digest()[:7])
            for i, j in pairs.tolist()
        ]
        unscored = {
            k: (texts[i], texts[j])
            for k, (i, j) in zip(keys, pairs.tolist(), strict=True)
            if k not in self.known
        }
        order = sorted(unscored, key=lambda key: unscored[key][0].size + unscored[key][1].size)
        size = 512 if hardware.device_of(self).type == "cuda" else 64
        for batch in (order[start : start + size] for start in range(0, len(order), size)):
            self.known.update(
                zip(batch, self([unscored[key] for key in batch]).tolist(), strict=True)
            )
        return np.array([self.known[key] for key in keys], "f4")

    def learned(self) -> State:
        """The state to save: the trained parameters, and the cached outputs."""
        state = {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}
        keys, values = torch.tensor([*self.known], dtype=torch.int64), [*self.known.values()]
        return state | {"known keys": keys, "known values": torch.tensor(values)}

    def restore(self, state: State) -> None:
        keys, values = (state.pop(f"known {part}", torch.zeros(0)) for part in ("keys", "values"))
        self.known = dict(zip(keys.tolist(), values.tolist(), strict=True))
        self.load_state_dict(self.state_dict() | state)
