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

NEAR, ALIKE, NAMED = 56, 12, 12  # antecedents: the nearest, then earlier similar ones and names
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
    parsed, spans = article.parsed, grammar.spans
    heads = [(span.head, span.head + 1) for span in spans]
    phrases = [(min([s.first, *_left(parsed, s)]), s.stop) for s in spans]
    governors = [(t, t + 1) for t in (_governor(parsed, span) for span in spans)]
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


def _left(parsed: Parsed, span: Span) -> list[int]:
    return [child for child in parsed.children[span.head] if span.first - 6 < child < span.first]


def _governor(parsed: Parsed, span: Span) -> int:
    token = int(parsed.head[span.head])
    return int(parsed.head[token]) if parsed.pos[token] == "ADP" else token


def _determiner(parsed: Parsed, span: Span) -> str:
    found = (c for c in parsed.children[span.head] if parsed.dep[c] in ("det", "poss", "nummod"))
    return next((parsed.lemma[c] if parsed.dep[c] == "det" else parsed.dep[c] for c in found), "")


def _symbols(grammar: Grammar, number: int) -> tuple[object, ...]:
    parsed, span = grammar.parsed, grammar.spans[number]
    after = sorted(
        {parsed.dep[child] for child in parsed.children[span.head] if child >= span.stop}
    )
    return (
        parsed.tag[span.head],
        parsed.dep[span.head],
        (parsed.entity[span.head], min(len(grammar.names[number].words), 3)),
        _determiner(parsed, span),
        grammar.pronouns[number],
        min(grammar.speaker[number], 0),
        min(parsed.sentence[span.head], 3),
        [relation for relation in after if relation in ("prep", "relcl", "appos", "conj")],
        any(parsed.dep[child] in ("amod", "compound") for child in _left(parsed, span)),
    )


def _antecedents(grammar: Grammar) -> np.ndarray:
    found = np.full((len(grammar.spans), NEAR + ALIKE + NAMED), -1)
    last: dict[str, list[int]] = defaultdict(list)  # by key, of those no longer near
    names: dict[int, int] = {}  # the last use of each, oldest first

    def keys(number: int) -> set[str]:
        return grammar.names[number].keys or {
            grammar.pronouns[number] or grammar.spans[number].lemma
        }

    for number in range(len(grammar.spans)):
        if (left := number - NEAR - 1) >= 0:
            for key in keys(left):
                last[key].append(left)
            if grammar.names[left].words:
                names.pop(grammar.name_row[left], None)
                names[grammar.name_row[left]] = left
                if len(names) > NAMED:
                    del names[next(iter(names))]
        alike = sorted({n for key in keys(number) for n in last[key][-ALIKE:]})[-ALIKE:]
        chosen = [*range(max(number - NEAR, 0), number), *sorted({*alike, *names.values()})]
        found[number, : len(chosen)] = chosen
    return found


def _features(article: Article, grammar: Grammar, antecedents: np.ndarray) -> list[np.ndarray]:
    """The features of each mention with its antecedents, each [n_mentions, n_antecedents]."""
    parsed, spans, n = grammar.parsed, grammar.spans, len(grammar.spans)
    anaphor = np.arange(n)[:, None]
    heads = np.array([span.head for span in spans])

    def same(values: Iterable[Hashable]) -> np.ndarray:
        numbers: dict[Hashable, int] = {}
        ids = np.array([numbers.setdefault(v, len(numbers)) if v else -1 for v in values])
        return (ids[anaphor] == ids[antecedents]) & (ids[anaphor] >= 0)

    def both(values: Iterable[object]) -> np.ndarray:
        present = np.array([bool(value) for value in values])
        return present[anaphor] & present[antecedents]

    def linked(links: list[Link]) -> np.ndarray:
        return np.isin(anaphor * n + antecedents, [max(link) * n + min(link) for link in links])

    modifiers = [
        frozenset(
            parsed.lemma[c]
            for c in parsed.children[s.head]
            if parsed.dep[c] in _MODIFIERS and not s.first <= c < s.stop
        )
        for s in spans
    ]
    objects = [
        frozenset(
            parsed.lemma[t]
            for c in parsed.children[s.head]
            if parsed.dep[c] == "prep"
            for t in parsed.children[c]
        )
        for s in spans
    ]
    lemma, names = (
        same(s.lemma for s in spans),
        grammar.relations[grammar.name_row[anaphor], grammar.name_row[antecedents]],
    )
    names[names == VARIANT] = SAME
    fewer, generic = np.zeros((2, *antecedents.shape), dtype=bool)
    for a, k in np.argwhere((lemma | (names == SHORT)) & (antecedents >= 0)).tolist():
        b = antecedents[a, k]
        fewer[a, k] = modifiers[a] <= modifiers[b] and objects[a] <= objects[b]
        generic[a, k] = names[a, k] == SHORT and drops_generic_words(
            grammar.names[a], grammar.names[b]
        )
    figures = [facts.quantity and facts.quantity.figures for facts in grammar.facts]
    plural = [
        parsed.tag[s.head] in ("NNS", "NNPS") or r in ("they", "we")
        for s, r in zip(spans, grammar.pronouns, strict=True)
    ]
    sentences = parsed.sentence[heads[anaphor]] - parsed.sentence[heads[antecedents]]
    static = np.array(
        [article.word_vector([s.head]) if article.words else [0] for s in spans], "f4"
    )
    static /= np.linalg.norm(static, axis=1, keepdims=True).clip(min=1e-6)
    lemmas = np.unique([s.lemma for s in spans], return_inverse=True)[1]
    latest = antecedents == np.where(lemma, antecedents, -1).max(1, keepdims=True)
    return [
        np.log1p(np.abs(anaphor - antecedents)) / 3,
        np.log1p(np.abs(heads[anaphor] - heads[antecedents])) / 4,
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
            for values in (modifiers, objects, figures, grammar.pronouns)
            for check in (same, both)
        ),
        same(int(value) + 1 for value in plural),
        same(span.type for span in spans),
        same(parsed.dep[span.head] for span in spans),
        same(parsed.lemma[_governor(parsed, span)] for span in spans),
        *map(linked, (grammar.bound, grammar.predicated, grammar.apart)),
        parsed.head[heads[anaphor]] == heads[antecedents],
        parsed.head[parsed.head[heads[anaphor]]] == heads[antecedents],
        parsed.head[heads[antecedents]] == heads[anaphor],
        parsed.head[parsed.head[heads[anaphor]]] == parsed.head[heads[antecedents]],
        grammar.speaker[anaphor] == antecedents,
        same(max(speaker + 1, 0) for speaker in grammar.speaker),
        (grammar.speaker[anaphor] == NARRATOR) == (grammar.speaker[antecedents] == NARRATOR),
        np.isin(antecedents, grammar.speaker),
    ]
