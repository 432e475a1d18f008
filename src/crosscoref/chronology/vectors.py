"""Sparse vectors of terms. No result depends on the order of a set."""

import math

Vector = dict[str, float]


def unit(vector: Vector) -> Vector:
    length = math.sqrt(math.fsum([weight * weight for weight in vector.values()]))
    return {term: weight / length for term, weight in vector.items()}


def dot(a: Vector, b: Vector) -> float:
    return math.fsum([a[term] * b[term] for term in a.keys() & b.keys()])


def strongest(vector: Vector, n: int) -> Vector:
    # Ties go to stems, and then by spelling; the ids of clusters begin with "#".
    terms = sorted(sorted(vector, reverse=True), key=vector.__getitem__, reverse=True)
    return {term: vector[term] for term in terms[:n]}
