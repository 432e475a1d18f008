"""What the linker sees of a document: its mentions, and a bounded set of antecedents for each."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from crosscoref.reading.names import ACRONYM, DIFFERENT, SAME, SHORT, VARIANT, drops_generic_words
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.quotes import NARRATOR
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article
from crosscoref.research.systems.rules.linker.grammar import Grammar
from crosscoref.research.systems.rules.linker.stated import Link

NEAR, ALIKE, NAMED = 56, 12, 12  # antecedents: the last, and before those the alike and the names
N_SYMBOLS = 2048
_MODIFIERS = ("compound", "amod", "nmod", "nummod", "poss")


@dataclass(frozen=True, eq=False)
class Inputs:
    vectors: Tensor  # [n_mentions, n_layers + 2, dim], float16: head, phrase and governor
    symbols: Tensor  # [n_mentions, n_symbols]
    antecedents: Tensor  # [n_mentions, n_antecedents], -1 where there are fewer
    features: Tensor  # [n_mentions, n_antecedents, n_features], float16


def is_nominal(parsed: Parsed, span: Span) -> bool:
    return span.kind == "entity" or parsed.pos[span.head] in ("NOUN", "PROPN", "PRON")


def inputs_of(article: Article, grammar: Grammar) -> Inputs:
    p, spans = article.parsed, grammar.spans
    heads = [(span.head, span.head + 1) for span in spans]
    phrases = [(min([s.first, *_left(p, s)]), s.stop) for s in spans]
    governors = [(t, t + 1) for t in (_governor(p, span) for span in spans)]
    head, phrase, governor = np.split(article.encodings[0].mean(heads + phrases + governors), 3)
    vectors = np.concatenate([head, phrase[:, -1:], governor[:, -2:][:, :1]], 1)
    symbols = [
        [zlib.crc32(f"{n} {s}".encode()) % N_SYMBOLS for n, s in enumerate(_symbols(grammar, m))]
        for m in range(len(spans))
    ]
    antecedents = _antecedents(grammar)
    features = np.stack(_features(article, grammar, antecedents), 2, dtype=np.float16)
    arrays = vectors.astype(np.float16), np.array(symbols), antecedents, features
    return Inputs(*map(torch.from_numpy, arrays))


def _left(p: Parsed, span: Span) -> list[int]:
    return [child for child in p.children[span.head] if span.first - 6 < child < span.first]


def _governor(p: Parsed, span: Span) -> int:
    token = int(p.head[span.head])
    return int(p.head[token]) if p.pos[token] == "ADP" else token


def _determiner(p: Parsed, span: Span) -> str:
    found = (c for c in p.children[span.head] if p.dep[c] in ("det", "poss", "nummod"))
    return next((p.lemma[c] if p.dep[c] == "det" else p.dep[c] for c in found), "")


def _symbols(g: Grammar, number: int) -> tuple[object, ...]:
    p, span = g.parsed, g.spans[number]
    after = sorted({p.dep[child] for child in p.children[span.head] if child >= span.stop})
    return (
        p.tag[span.head],
        p.dep[span.head],
        (p.entity[span.head], min(len(g.names[number].words), 3)),
        _determiner(p, span),
        g.pronouns[number],
        min(g.speaker[number], 0),
        min(p.sentence[span.head], 3),
        [relation for relation in after if relation in ("prep", "relcl", "appos", "conj")],
        any(p.dep[child] in ("amod", "compound") for child in _left(p, span)),
    )


def _antecedents(g: Grammar) -> np.ndarray:
    found = np.full((len(g.spans), NEAR + ALIKE + NAMED), -1)
    last: dict[str, list[int]] = defaultdict(list)  # by key, of those no longer near
    names: dict[int, int] = {}  # the last use of each, oldest first

    def keys(number: int) -> set[str]:
        return g.names[number].keys or {g.pronouns[number] or g.spans[number].lemma}

    for number in range(len(g.spans)):
        if (left := number - NEAR - 1) >= 0:
            for key in keys(left):
                last[key].append(left)
            if g.names[left].words:
                names.pop(g.name_row[left], None)
                names[g.name_row[left]] = left
                if len(names) > NAMED:
                    del names[next(iter(names))]
        alike = sorted({n for key in keys(number) for n in last[key][-ALIKE:]})[-ALIKE:]
        chosen = [*range(max(number - NEAR, 0), number), *sorted({*alike, *names.values()})]
        found[number, : len(chosen)] = chosen
    return found


def _features(article: Article, g: Grammar, antecedents: np.ndarray) -> list[np.ndarray]:
    """Each [n_mentions, n_antecedents]."""
    p, spans, n = g.parsed, g.spans, len(g.spans)
    own = np.arange(n)[:, None]
    heads = np.array([span.head for span in spans])

    def same(values: Iterable[Hashable]) -> np.ndarray:
        numbers: dict[Hashable, int] = {}
        ids = np.array([numbers.setdefault(v, len(numbers)) if v else -1 for v in values])
        return (ids[own] == ids[antecedents]) & (ids[own] >= 0)

    def both(values: Iterable[object]) -> np.ndarray:
        present = np.array([bool(value) for value in values])
        return present[own] & present[antecedents]

    def linked(links: list[Link]) -> np.ndarray:
        return np.isin(own * n + antecedents, [max(link) * n + min(link) for link in links])

    modifiers = [
        frozenset(
            p.lemma[c]
            for c in p.children[s.head]
            if p.dep[c] in _MODIFIERS and not s.first <= c < s.stop
        )
        for s in spans
    ]
    objects = [
        frozenset(
            p.lemma[t] for c in p.children[s.head] if p.dep[c] == "prep" for t in p.children[c]
        )
        for s in spans
    ]
    lemma, names = (
        same(s.lemma for s in spans),
        g.relations[g.name_row[own], g.name_row[antecedents]],
    )
    names[names == VARIANT] = SAME
    fewer, generic = np.zeros((2, *antecedents.shape), dtype=bool)
    for a, k in np.argwhere((lemma | (names == SHORT)) & (antecedents >= 0)).tolist():
        b = antecedents[a, k]
        fewer[a, k] = modifiers[a] <= modifiers[b] and objects[a] <= objects[b]
        generic[a, k] = names[a, k] == SHORT and drops_generic_words(g.names[a], g.names[b])
    figures = [own.quantity and own.quantity.figures for own in g.facts]
    plural = [
        p.tag[s.head] in ("NNS", "NNPS") or r in ("they", "we")
        for s, r in zip(spans, g.pronouns, strict=True)
    ]
    sentences = p.sentence[heads[own]] - p.sentence[heads[antecedents]]
    static = np.array(
        [article.word_vector([s.head]) if article.words else [0] for s in spans], "f4"
    )
    static /= np.linalg.norm(static, axis=1, keepdims=True).clip(min=1e-6)
    lemmas = np.unique([s.lemma for s in spans], return_inverse=True)[1]
    latest = antecedents == np.where(lemma, antecedents, -1).max(1, keepdims=True)
    return [
        np.log1p(np.abs(own - antecedents)) / 3,
        np.log1p(np.abs(heads[own] - heads[antecedents])) / 4,
        np.log1p(np.abs(sentences)) / 2,
        *(sentences == distance for distance in range(3)),
        lemma,
        lemma & latest,
        np.log(np.bincount(lemmas)[lemmas][antecedents]) / 2,
        np.stack([np.einsum("nd,nd->n", static, static[rows]) for rows in antecedents.T], 1),
        *(names == kind for kind in (SAME, ACRONYM, SHORT, DIFFERENT)),
        generic,
        fewer,
        *(
            check(values)
            for values in (modifiers, objects, figures, g.pronouns)
            for check in (same, both)
        ),
        same(int(value) + 1 for value in plural),
        same(span.type for span in spans),
        same(p.dep[span.head] for span in spans),
        same(p.lemma[_governor(p, span)] for span in spans),
        *map(linked, (g.bound, g.predicated, g.apart)),
        p.head[heads[own]] == heads[antecedents],
        p.head[p.head[heads[own]]] == heads[antecedents],
        p.head[heads[antecedents]] == heads[own],
        p.head[p.head[heads[own]]] == p.head[heads[antecedents]],
        g.speaker[own] == antecedents,
        same(max(speaker + 1, 0) for speaker in g.speaker),
        (g.speaker[own] == NARRATOR) == (g.speaker[antecedents] == NARRATOR),
        np.isin(antecedents, g.speaker),
    ]
