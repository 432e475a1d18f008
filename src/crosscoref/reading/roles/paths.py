"""Pairs each predicate with its sentence's tokens, and describes the parse between them."""

from dataclasses import dataclass

import numpy as np

from crosscoref.reading.codes import mix, numbered
from crosscoref.reading.syntax.parsed import Parsed

TOKEN_BUCKETS, PAIR_BUCKETS = 509, 4093
_STEPS = 4  # up from either end of a path
_NEVER_HEADS = ("punct", "det", "cc", "aux", "auxpass", "case", "mark", "prep", "agent", "neg")
_DISTANCES = (-20, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 11, 21)
_FRAME = ("nsubj", "nsubjpass", "auxpass", "dobj", "agent")


@dataclass(frozen=True, eq=False)
class Pairs:
    predicates: np.ndarray  # [n_predicates], tokens
    row: np.ndarray  # [n_pairs], the predicate's number
    column: np.ndarray  # [n_pairs], the candidate's place in its sentence
    token: np.ndarray  # [n_pairs], the candidate
    features: np.ndarray  # [n_pairs, n_features], buckets
    tags: np.ndarray  # [n_tokens, n_tags], buckets
    neighbours: np.ndarray  # [n_tokens, 3]: previous, next and governing token, or itself


def pairs_of(parsed: Parsed, predicates: list[int]) -> Pairs:
    heads = np.array(predicates, dtype=np.int64)
    bounds = np.array(parsed.sentences)[parsed.sentence]  # [n_tokens, 2]
    first, stop = bounds[heads].T
    row, column = np.nonzero(np.arange((stop - first).max()) < (stop - first)[:, None])
    # The parser's slips make a few of these tokens heads, but too few to pay for the rest.
    keep = ~np.isin(parsed.dep, _NEVER_HEADS)[first[row] + column]
    row, column = row[keep], column[keep]
    token, tokens = first[row] + column, np.arange(len(parsed))
    tag, dep, entity = (numbered(column) for column in (parsed.tag, parsed.dep, parsed.entity))
    marker = numbered([_marker(parsed, token) for token in range(len(parsed))])
    before, after = np.maximum(tokens - 1, bounds[:, 0]), np.minimum(tokens + 1, bounds[:, 1] - 1)
    return Pairs(
        heads,
        row,
        column,
        token,
        _path_features(parsed, heads[row], token, tag, dep, marker),
        _buckets(TOKEN_BUCKETS, (tag,), (dep,), (entity,), (marker,)),
        np.stack([before, after, parsed.head], 1),
    )


def _path_features(
    parsed: Parsed,
    predicate: np.ndarray,
    token: np.ndarray,
    tag: np.ndarray,
    dep: np.ndarray,
    marker: np.ndarray,
) -> np.ndarray:
    """predicate, token: [n_pairs]. tag, dep, marker: [n_tokens]. Returns [n_pairs, n_features]."""
    ancestors, climbs = [np.arange(len(parsed))], [np.zeros(len(parsed), np.int64)]
    for _ in range(_STEPS):
        climbs.append(mix(climbs[-1], dep[ancestors[-1]]))
        ancestors.append(parsed.head[ancestors[-1]])
    above, climb = np.stack(ancestors, 1), np.stack(climbs, 1)  # [n_tokens, _STEPS + 1]
    meet = (above[predicate, :, None] == above[token, None]).reshape(len(token), (_STEPS + 1) ** 2)
    steps = np.where(meet.any(1), meet.argmax(1), -1)  # -1: too far apart
    up, down = np.divmod(steps.clip(min=0), _STEPS + 1)
    rise, fall = climb[predicate, up], climb[token, down]
    path, side = mix(steps, rise, fall), np.sign(token - predicate)
    frame = np.zeros(len(parsed), np.int64)  # which kinds of dependent a word has
    for bit, label in enumerate(_FRAME):
        frame[parsed.head[np.array(parsed.dep) == label]] |= 1 << bit
    return _buckets(
        PAIR_BUCKETS,
        (steps, side),
        (np.searchsorted(_DISTANCES, token - predicate),),
        (rise, side),
        (fall, up > 0),
        (np.where(up + down <= 4, path, 0),),
        (np.where(up + down <= 2, path, 0), tag[predicate], side),
        (np.where(up + down <= 2, path, 0), frame[predicate]),
        (np.where(up + down <= 2, marker[token], 0), up),
    )


def _marker(parsed: Parsed, token: int) -> str:
    """The preposition or conjunction that brings a word in."""
    if parsed.dep[token] in ("pobj", "pcomp"):
        return parsed.lemma[parsed.head[token]]
    return next((parsed.lemma[mark] for mark in parsed.dependents(token, "mark")), "")


def _buckets(size: int, *features: tuple[np.ndarray, ...]) -> np.ndarray:
    mixed = [mix(*parts, np.full(len(parts[0]), n)) for n, parts in enumerate(features)]
    return np.stack(mixed, 1) % size
