"""Sorts a response's wrong and missed links by their likely cause."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

WRONG, MISSED = "wrong merge", "missed link"


@dataclass(frozen=True)
class Judged:
    """A mention of the key, of the response, or of both."""

    document: str
    start: int
    end: int
    group: str
    lemma: str
    pronoun: bool
    gold: str | None
    found: str | None


@dataclass(frozen=True)
class LinkError:
    error: str  # WRONG or MISSED
    cause: str
    scope: str
    a: Judged  # the mention of `largest`, and
    b: Judged  # the mention of `piece`, that show the error best
    largest: list[Judged]  # the largest piece of the cluster or chain
    piece: list[Judged]  # the piece that was wrongly joined to it, or split from it

    @property
    def links(self) -> int:
        """The error's size: the pairs of mentions that it gets wrong."""
        return len(self.largest) * len(self.piece)


def link_errors(mentions: list[Judged]) -> Iterator[LinkError]:
    """One error for each piece that a cluster wrongly took in, or that split from its chain.

    Counting pieces, not mention pairs, keeps one slip in a long chain from counting hundreds.
    """
    for error, cluster_field, piece_field in ((WRONG, "found", "gold"), (MISSED, "gold", "found")):
        clusters: dict[str, dict[object, list[Judged]]] = defaultdict(lambda: defaultdict(list))
        for mention in mentions:
            if (cluster := getattr(mention, cluster_field)) is not None:
                clusters[cluster][getattr(mention, piece_field) or mention].append(mention)
        for pieces in clusters.values():
            largest, *others = sorted(
                pieces.values(), key=lambda p: (-len(p), not getattr(p[0], piece_field))
            )
            for other in others:
                a, b = max(((a, b) for a in largest for b in other), key=_closeness)
                yield LinkError(error, _cause(a, b), _scope(a, b), a, b, largest, other)


def tally(errors: list[LinkError]) -> Mapping[str, Mapping[str, Mapping[str, int]]]:
    """Counts by error, cause and scope."""
    counts: dict[str, dict[str, dict[str, int]]] = {WRONG: {}, MISSED: {}}
    for e in sorted(errors, key=lambda e: (e.cause, e.scope)):
        scopes = counts[e.error].setdefault(e.cause, {})
        scopes[e.scope] = scopes.get(e.scope, 0) + 1
    return counts


def _closeness(pair: tuple[Judged, Judged]) -> tuple[int, ...]:
    """Pronouns come late: "he" beside "he" says nothing of whom two pieces are about."""
    a, b = pair
    pronouns = a.pronoun + b.pronoun
    return a.group == b.group, -pronouns, a.lemma == b.lemma, a.document == b.document


def _cause(a: Judged, b: Judged) -> str:
    causes = {
        "missed mention": None in (a.found, b.found),
        "false mention": None in (a.gold, b.gold),
        "pronoun": a.pronoun or b.pronoun,
        "same lemma": a.lemma == b.lemma,
    }
    return next((cause for cause, holds in causes.items() if holds), "different lemma")


def _scope(a: Judged, b: Judged) -> str:
    if a.document == b.document:
        return "within a document"
    return "across documents" if a.group == b.group else "across groups"
