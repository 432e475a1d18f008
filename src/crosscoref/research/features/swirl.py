"""SwiRL's role labels (Surdeanu et al. 2007) as released by Barhom et al., and ours beside them."""

import re
from collections import Counter
from collections.abc import Iterable

from crosscoref.documents.types import EVENT, ROLES, Range
from crosscoref.reading.roles.rules import Entities, Fillers, Labeller
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import NO_FILLER, Span

_ROLE_OF = dict(zip(("A0", "A1", "AM-LOC", "AM-TMP"), ROLES, strict=True))


def swirl_labeller(content: str, parsed: Parsed) -> Labeller:
    """`parsed` must be on the corpus's own tokens. Sentences that do not line up are skipped."""
    frames: dict[int, dict[str, Range]] = {}  # by predicate token
    blocks = re.split(r"\n\s*\n", content.strip())
    for block, (first, stop) in zip(blocks, parsed.sentences, strict=False):
        rows = [line.split() for line in block.splitlines()]
        predicates = [token for token, row in enumerate(rows, first) if row[0] != "-"]
        if len(rows) == stop - first and all(len(row) == len(predicates) + 1 for row in rows):
            for column, predicate in enumerate(predicates, 1):
                frames[predicate] = _arguments([row[column] for row in rows], first)

    def label(parsed: Parsed, event: Span, entities: Entities) -> Fillers:
        fillers = {}
        for predicate in range(event.first, event.stop):
            for role, (first, stop) in frames.get(predicate, {}).items():
                for number, entity in entities.items():
                    fits = role in ("arg0", "arg1") or entity.type == role
                    if fits and entity.first < stop and first < entity.stop:
                        fillers[role] = number
                        break
        return fillers

    return label


def _arguments(cells: list[str], base: int) -> dict[str, Range]:
    arguments = {}
    label, first = "", base
    for token, cell in enumerate(cells, base):
        if cell.startswith("("):
            label, first = cell.strip("(*)").removeprefix("R-"), token
        if cell.endswith(")") and label in _ROLE_OF:
            arguments[_ROLE_OF[label]] = (first, token + 1)
    return arguments


def coverage(spans: Iterable[Span]) -> dict[str, float]:
    """The percentage of events that have each role filled."""
    events = [span for span in spans if span.kind == EVENT]
    filled = Counter(r for e in events for r, n in zip(ROLES, e.roles, strict=True) if n >= 0)
    return {role: round(100 * filled[role] / max(len(events), 1), 1) for role in ROLES}


def agreement(ours: list[Span], theirs: list[Span]) -> dict[str, float]:
    """The percentage of their fillers that are also ours."""
    shares = {}
    for index, role in enumerate(ROLES):
        pairs = [(a.roles[index], b.roles[index]) for a, b in zip(ours, theirs, strict=True)]
        same = [mine == other for mine, other in pairs if other != NO_FILLER]
        shares[role] = round(100 * sum(same) / max(len(same), 1), 1)
    return shares
