"""Turns discrete features into row numbers of an embedding table, by hashing."""

from collections.abc import Iterable

import numpy as np

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.table import digest

N_CODES = 8191
_STEPS = 3  # up the parse from either end of a path


def numbered(strings: Iterable[str]) -> np.ndarray:
    return np.array([*map(digest, strings)], dtype=np.int64)


def codes_of(*features: tuple[np.ndarray, ...], salt: int = 0) -> np.ndarray:
    """Hashes each feature, a tuple of integer columns of [n], to a code: [n, n_features].

    Lists of features that share a table need different salts.
    """
    mixed = [mix(np.int64(salt + n), *columns) for n, columns in enumerate(features)]
    return np.stack(mixed, 1) % N_CODES


def mix(*columns: np.ndarray | np.int64) -> np.ndarray:
    mixed = np.zeros((), np.int64)
    for column in columns:
        mixed = (mixed + column + 1) * 1_000_003 % (2**31 - 1)
    return mixed


class Paths:
    """Describes the dependency paths between tokens."""

    def __init__(self, parsed: Parsed) -> None:
        # A preposition stands for its own relation.
        labels = numbered(
            lemma if relation == "prep" else relation
            for lemma, relation in zip(parsed.lemma, parsed.dep, strict=True)
        )
        ancestors, climbs = [np.arange(len(parsed))], [np.zeros(len(parsed), np.int64)]
        for _ in range(_STEPS):
            climbs.append(mix(climbs[-1], labels[ancestors[-1]]))
            ancestors.append(parsed.head[ancestors[-1]])
        self._ancestors = np.stack(ancestors, 1)  # [n_tokens, _STEPS + 1]
        self._climbs = np.stack(climbs, 1)

    def between(self, one: np.ndarray, other: np.ndarray) -> list[tuple[np.ndarray, ...]]:
        """Features of pairs of tokens: the path's shape, each half, and the whole if short."""
        meet = self._ancestors[one, :, None] == self._ancestors[other, None]
        meet = meet.reshape(len(one), (_STEPS + 1) ** 2)
        shape = np.where(meet.any(1), meet.argmax(1), -1)  # -1: too far apart
        up, down = np.divmod(shape.clip(min=0), _STEPS + 1)
        rise, fall = self._climbs[one, up], self._climbs[other, down]
        whole = np.where(up + down <= 3, mix(rise, fall), 0)
        return [(shape,), (rise, down > 0), (fall, up > 0), (whole,)]
