"""Compares every pair of many values: each distinct value is compared once, and then indexed."""

from collections.abc import Callable, Hashable, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from crosscoref.reading.names import DIFFERENT, SAME, UNNAMED, Name, related

Coded = tuple[np.ndarray, np.ndarray]  # [n_distinct, n_distinct], and each value's row, [n]


def _rows(values: Sequence[Hashable]) -> tuple[dict[Any, int], np.ndarray]:
    row = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return row, np.array([row[value] for value in values], dtype=np.int64)


def coded(values: Sequence[Hashable], test: Callable[[Any, Any], int]) -> Coded:
    """The matrix of a symmetric `test` over distinct values, 0 for empty ones, and each one's
    row."""
    row, rows = _rows(values)
    matrix = np.zeros((len(row), len(row)), np.int8)
    for a, b in combinations_with_replacement(filter(None, row), 2):
        matrix[row[a], row[b]] = matrix[row[b], row[a]] = test(a, b)
    return matrix, rows


def between(values: Sequence[Hashable], test: Callable[[Any, Any], int]) -> np.ndarray:
    """The result of `test` for every pair of the values: [n, n]."""
    matrix, rows = coded(values, test)
    return matrix[rows][:, rows]


def relations(names: Sequence[Name]) -> Coded:
    row, rows = _rows(names)
    named = np.array([bool(name.words) for name in row])
    matrix = np.where(named[:, None] & named, DIFFERENT, UNNAMED).astype(np.int8)
    np.fill_diagonal(matrix, np.where(named, SAME, UNNAMED))
    for a, b, found in related(row):
        matrix[row[a], row[b]] = found
    return matrix, rows


def closest_relations(names: Sequence[Sequence[Name]]) -> np.ndarray:
    """The closest relation between any two names of each two bearers: [n, n]. Every bearer must
    have a name, if only the empty one."""
    matrix, rows = relations([name for aliases in names for name in aliases])
    starts = np.cumsum([0, *map(len, names)])[:-1]
    if len(rows) == len(names):
        return matrix[rows][:, rows]
    return np.minimum.reduceat(np.minimum.reduceat(matrix[rows], starts)[:, rows], starts, axis=1)
