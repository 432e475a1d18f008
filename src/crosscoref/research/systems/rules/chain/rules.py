"""Rules that find conflicts between chains, each as a matrix [n_chains, n_chains].

A model names the conflicts that are vetoes. Any of them can be a feature.
"""

import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.names import (
    ACRONYM,
    DIFFERENT,
    SAME,
    SHORT,
    VARIANT,
    Name,
    read_name,
    stands_for,
)
from crosscoref.reading.table import Table
from crosscoref.reading.times import WEEKDAYS
from crosscoref.research.systems import word_lists
from crosscoref.research.systems.pairs import products
from crosscoref.research.systems.rules.facts.blocks import between, closest_relations
from crosscoref.research.systems.rules.facts.record import CONFLICT, Quantity, verdict

SAME_CONTENT = 0.3  # the TF-IDF cosine from which two statements agree


class Block:
    """Chains of one kind, compared all with all. Comparisons are made on demand, and cached."""

    def __init__(self, table: Table, lexicon: Lexicon) -> None:
        self.table, self.lexicon, self._known = table, lexicon, dict[str, np.ndarray]()

    def conflict(self, name: str) -> np.ndarray:
        if name not in self._known:
            found = (ENTITY_CONFLICTS | EVENT_CONFLICTS)[name](self)
            self._known[name] = found | found.T
        return self._known[name]

    def verdicts(self, field: str, column: str) -> np.ndarray:
        if f"text/{column}" not in self._known:
            values = self.table[f"text/{column}"].tolist()
            values = [v and Quantity.of(v) for v in values] if field == "quantity" else values
            self._known[f"text/{column}"] = between(values, partial(verdict, field))
        return self._known[f"text/{column}"]

    def names(self, column: str = "name") -> list[list[Name]]:
        texts = self.table[f"text/{column}"].tolist()
        typed = "text/type" if column == "name" else f"text/{column} type"
        types = self.table[typed].tolist() if typed in self.table else [""] * len(texts)
        return [
            [read_name(text, type_, self.lexicon) for text in joined.split("|")]
            for joined, type_ in zip(texts, types, strict=True)
        ]

    def related(self, column: str = "name") -> np.ndarray:
        if f"text/{column}" not in self._known:
            self._known[f"text/{column}"] = closest_relations(self.names(column))
        return self._known[f"text/{column}"]

    def has(self, *traits: str) -> np.ndarray:
        """Whether each chain has any of these traits: [n_chains]."""
        return np.sum([self.table[f"number/{trait}"] for trait in traits], axis=0) > 0

    def same(self, column: str) -> np.ndarray:
        ids = np.unique(self.table[column], return_inverse=True)[1]
        return ids[:, None] == ids

    def overlap(self, bag: str, other: str = "") -> np.ndarray:
        return products(self.table[f"bag/{bag}"], self.table[f"bag/{other or bag}"])

    @cached_property
    def by_name(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that names show to be one, and those whose names differ."""
        names, related = [aliases[0] for aliases in self.names()], self.related()
        person, length = self.has("person"), np.array([len(name.words) for name in names])
        alike = person[:, None] == person
        # Whether the row's name stands for the column's.
        has_legal_form = np.array(
            [name.whole for name in names]
        )  # a legal form outweighs a guessed type
        stands = (related == SHORT) & (alike | has_legal_form) | (related == ACRONYM)
        for a, b in np.argwhere(stands).tolist():
            stands[a, b] = stands_for(names[a], names[b])
        for row in np.flatnonzero(stands.sum(1) > 1):
            if (related[np.ix_(stands[row], stands[row])] == DIFFERENT).any():  # it is ambiguous
                stands[row] = False
        stands |= _first_words(names, related) & ~stands.any(1, keepdims=True)
        equal = (related <= VARIANT) & (alike | (length > 1))
        # A ticker and a short name differ, but may have one bearer.
        bearers = sparse.csr_matrix(stands | (related == SAME))
        differ = (related == DIFFERENT) & ~(bearers @ bearers.T).toarray()
        return equal | stands | stands.T, differ


def _first_words(names: list[Name], related: np.ndarray) -> np.ndarray:
    """Whether the row is a firm's first word, and the column the only firm that it can be.
    The full name must be the usual one, or "Apple" would be the Apple Store."""
    typed = {name.words for name in names if name.type == ORGANIZATION}
    firms = [name.words if name.words in typed else () for name in names]
    counts, found = Counter(firms), np.zeros(related.shape, bool)
    for row in (row for row, words in enumerate(firms) if len(words) == 1):
        longer = np.flatnonzero(related[row] == SHORT)
        if len(bearers := {firms[column] for column in longer}) == 1:
            full, short = bearers.pop(), firms[row]
            found[row, longer] = full[:-1] == short and counts[full] >= counts[short]
    return found


def _differ(values: np.ndarray) -> np.ndarray:
    return values[:, None] != values


def _generic(block: Block) -> np.ndarray:
    """A name against a generic noun: the "steel" of "steel prices" is not Altamont Steel."""
    return block.has("named")[:, None] & ~block.has("named") & block.has("modifier", "plural")


def _other_day(block: Block) -> np.ndarray:
    """The same word, such as "today", in articles published on different days."""
    day, deictic = (
        block.table["number/published"],
        np.isin(block.table["text/lemma"], [*word_lists.DEICTIC]),
    )
    return deictic[:, None] & block.same("id/lemma") & (abs(day[:, None] - day) > 0)


def _figures(block: Block, measured: bool) -> np.ndarray:
    return (block.verdicts("quantity", "quantity") == CONFLICT) & (block.has("measure") == measured)


def _participants(block: Block) -> np.ndarray:
    """The same lemma with different named participants of one type. The type must be the same,
    since a firm and its spokesman may stand for each other."""
    differ = [
        (block.related(role) == DIFFERENT)
        & block.same(f"text/{role} type")
        & (between(block.table[f"text/{role}"].tolist(), _spelt_apart) > 0)
        for role in ("actor", "target")
    ]
    return block.same("id/lemma") & (differ[0] | differ[1])


def _firms(block: Block) -> np.ndarray:
    """Related events of different firms: one firm's bankruptcy is not another's."""
    return (block.overlap("family") > 0) & (block.related("firms") == DIFFERENT)


def _places(block: Block) -> np.ndarray:
    """Events in different places. A town lies in a county, so two places differ only if neither
    article names the other's."""
    placed, unknown = block.table["text/place"] != "", block.overlap("place", "names") == 0
    return placed[:, None] & placed & unknown & unknown.T


def _spelt_apart(a: str, b: str) -> bool:
    """Whether two names differ by more than a misspelling or shortening, as "Dan" of "Daniel"."""
    digits = re.findall(r"\d+", a) != re.findall(r"\d+", b)
    return digits or SequenceMatcher(None, a.lower(), b.lower()).quick_ratio() < 0.8


def _weekdays(block: Block) -> np.ndarray:
    """Conflicting weekdays: Monday is not Thursday, nor "in 1987", but may be "yesterday"."""
    time = block.table["text/time"]
    weekday, undated = np.isin(time, WEEKDAYS), block.table["number/earliest"] == 0
    years = np.char.endswith(time, "day")[:, None] & np.char.isdigit(time)
    return undated[:, None] & (weekday[:, None] & weekday & ~block.same("text/time") | years)


def _speech(block: Block) -> np.ndarray:
    """Two reports of speech that differ in their speaker or their content."""
    saying = block.has("saying", "reports")
    agree = (block.overlap("arg0") > 0) & (block.overlap("content") > SAME_CONTENT)
    return saying[:, None] & saying & ~agree


Conflicts = dict[str, Callable[[Block], np.ndarray]]
ENTITY_CONFLICTS: Conflicts = {
    "names": lambda b: b.by_name[1],
    "quantity": partial(_figures, measured=True),
    "count": partial(_figures, measured=False),
    "gender": lambda b: b.verdicts("gender", "gender") == CONFLICT,
    "type": lambda b: (b.verdicts("type", "type") == CONFLICT) & b.has("named", "measure"),
    "measure": lambda b: _differ(b.has("measure")),
    "generic": _generic,
    "day": _other_day,
}
EVENT_CONFLICTS: Conflicts = {
    "date": lambda b: b.table["number/latest"][:, None] < b.table["number/earliest"],
    "weekday": _weekdays,
    "amount": lambda b: b.verdicts("quantity", "amount") == CONFLICT,
    "status": lambda b: _differ(b.has("negated")),
    "speech": _speech,
    "participants": _participants,
    "firms": _firms,
    "places": _places,
    "opposites": lambda b: (b.overlap("opposites", "family") > 0) & (b.overlap("family") == 0),
}
CONFLICTS = {"entity": ENTITY_CONFLICTS, "event": EVENT_CONFLICTS}
