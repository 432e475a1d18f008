"""Recognises a story's earlier developments among those that it has now."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from crosscoref.chronology.types import Finding, Quote


def earlier_ids(findings: Sequence[Finding], earlier: Iterable[Finding]) -> dict[str, str]:
    """Maps each finding's id to that of the earlier finding that it continues, one to one.

    They are matched by their sentences, which outlast cluster ids. A quotation counts double, and
    one other sentence alone is not enough.
    """
    owners = defaultdict(list)
    for finding in earlier:
        for quote, weight in _weighed(finding):
            owners[quote].append((finding.development.id, weight))
    shared = Counter[tuple[str, str]]()
    for finding in findings:
        for quote, weight in _weighed(finding):
            for id_, other in owners.get(quote, ()):
                shared[finding.development.id, id_] += weight * other
    matched: dict[str, str] = {}
    taken = set()
    for (new, old), weight in shared.most_common():
        if weight > 1 and new not in matched and old not in taken:
            matched[new] = old
            taken.add(old)
    return matched


def _weighed(finding: Finding) -> list[tuple[Quote, int]]:
    return [(q, 1 + (q.document == finding.development.document)) for q in finding.evidence]
