"""Pairs of chains that may never merge, and pairs that need no model. Each [n_chains, n_chains]."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from math import isclose

import numpy as np

from crosscoref.chains.names import (
    ACRONYM,
    DIFFERENT,
    SAME,
    SHORT,
    Name,
    read_name,
    relations,
    stands_for,
)
from crosscoref.roles.times import WEEKDAYS
from crosscoref.scorers.table import Table

SAME_CONTENT = 0.3  # the TF-IDF cosine from which two statements agree
_OPPOSITES = [
    [set(side.split()) for side in line.split("/")]
    for line in (
        "open reopen opening reopening / close shut closure closing shutdown",
        "rise increase gain climb grow raise growth / fall drop decrease decline lower cut shrink",
        "win victory gain profit / lose loss",
        "approve accept pass approval / reject refuse veto rejection",
        "start begin resume launch / end stop finish halt suspend cancel",
        "arrest detain capture jail / free escape",
        "convict conviction / acquit acquittal",
        "hire appoint appointment / dismiss sack resign quit resignation",
        "arrive arrival enter / depart departure leave",
        "confirm admit / deny denial",
        "support / oppose",
        "succeed success / fail failure",
        "survive / die",
        "marry marriage / divorce",
        "ban forbid / allow permit",
        "import / export",
        "build rebuild repair / destroy demolish collapse",
    )
]


def _between(values: np.ndarray, test: Callable[[str, str], bool]) -> np.ndarray:
    """`test` of each two values that are not empty."""
    distinct, row = np.unique(values, return_inverse=True)
    texts = distinct.tolist()
    matrix = np.array([[bool(a and b) and test(a, b) for b in texts] for a in texts])
    return matrix[row[:, None], row]


def name_relations(table: Table, column: str = "name") -> np.ndarray:
    types = table["text/type"].tolist() if column == "name" else [""] * len(table["text/type"])
    matrix, row = relations([*map(read_name, table[f"text/{column}"].tolist(), types)])
    return matrix[row[:, None], row]


def entity_rules(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Which are surely one, and which never."""
    names, related = (
        [*map(read_name, table["text/name"].tolist(), table["text/type"].tolist())],
        name_relations(table),
    )
    person, length = table["number/person"] > 0, np.array([len(name.words) for name in names])
    # Whether the row's name stands for the column's.
    stands = np.isin(related, (ACRONYM, SHORT)) & (person[:, None] == person) | (related == ACRONYM)
    for a, b in np.argwhere(stands).tolist():
        stands[a, b] = stands_for(names[a], names[b])
    for row in np.flatnonzero(stands.sum(1) > 1):
        if (related[np.ix_(stands[row], stands[row])] == DIFFERENT).any():
            related[row, stands[row]] = related[stands[row], row] = DIFFERENT  # it is ambiguous
            stands[row] = False
    stands |= _first_words(names, related) & ~stands.any(1, keepdims=True)
    alike = (person[:, None] == person) | (length > 1)
    sure = ((related == SAME) & alike) | stands | stands.T
    measure, day = table["number/measure"], table["number/published"]
    # The "steel" of "steel prices" is not Altamont Steel, nor are "rivals" one firm.
    generic = (length == 0) & (table["number/modifier"] + table["number/plural"] > 0)
    deictic = np.isin(table["text/lemma"], ("today", "yesterday", "tomorrow", "tonight"))
    never = (
        (related == DIFFERENT)
        | _between(table["text/figures"], _figures_clash)
        | _between(table["text/gender"], str.__ne__)
        | (measure[:, None] != measure)
        | ((length > 0)[:, None] & generic)
        | (
            deictic[:, None]
            & (table["id/lemma"][:, None] == table["id/lemma"])
            & (abs(day[:, None] - day) > 0)
        )
    )
    return sure, never | never.T


def _first_words(names: list[Name], related: np.ndarray) -> np.ndarray:
    """Whether the row is a firm's first word, and the column the only firm that it can be.
    The full name must be the usual one, or "Apple" would be the Apple Store."""
    typed = {name.words for name in names if name.type == "organisation"}
    firms = [name.words if name.words in typed else () for name in names]
    counts, found = Counter(firms), np.zeros(related.shape, bool)
    for row in (row for row, words in enumerate(firms) if len(words) == 1):
        longer = np.flatnonzero(related[row] == SHORT)
        if len(bearers := {firms[column] for column in longer}) == 1:
            full, short = bearers.pop(), firms[row]
            found[row, longer] = full[:-1] == short and counts[full] >= counts[short]
    return found


def _figures_clash(a: str, b: str) -> bool:
    return not (set(a.split()) <= set(b.split()) or set(b.split()) <= set(a.split()))


def event_rules(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Which are surely one, and which never."""

    def overlap(bag: str) -> np.ndarray:
        return (table[f"bag/{bag}"] @ table[f"bag/{bag}"].T).toarray()

    negated, saying = table["number/negated"], table["number/saying"] + table["number/reports"] > 0
    lemma, undated = table["id/lemma"], table["number/earliest"] == 0
    same_verb = lemma[:, None] == lemma
    others = np.zeros_like(same_verb)
    for role in ("actor", "target"):
        # A firm and its spokesman, or a town and its resident, may well stand for each other.
        differ = (name_relations(table, role) == DIFFERENT) & (
            table[f"text/{role} type"][:, None] == table[f"text/{role} type"]
        )
        others |= differ & _between(table[f"text/{role}"], _spelt_apart)
    agree = (overlap("arg0") > 0) & (overlap("content") > SAME_CONTENT)
    never = (
        (table["number/latest"][:, None] < table["number/earliest"])
        | (undated[:, None] & _between(table["text/time"], _times_clash))
        | _between(table["text/amount"], _amounts_clash)
        | (negated[:, None] != negated)
        | (saying[:, None] & saying & ~agree)
        | (same_verb & others)
    )
    for these, those in _OPPOSITES:
        never |= np.isin(table["text/lemma"], [*these])[:, None] & np.isin(
            table["text/lemma"], [*those]
        )
    return np.zeros_like(never), never | never.T


def _spelt_apart(a: str, b: str) -> bool:
    """Early reports misspell names, and shorten them: "Dan Marsh" may be "Daniel Marsh"."""
    digits = re.findall(r"\d+", a) != re.findall(r"\d+", b)
    return digits or SequenceMatcher(None, a.lower(), b.lower()).quick_ratio() < 0.8


def _amounts_clash(a: str, b: str) -> bool:
    """By more than rounding, and in one unit."""
    (x, unit), (y, other) = (amount.split(" ", 1) for amount in (a, b))
    return unit == other and not isclose(float(x), float(y), rel_tol=0.2)


def _times_clash(a: str, b: str) -> bool:
    """Monday is not Thursday, nor "in 1987", but may be "yesterday" or "march 3"."""
    return (a in WEEKDAYS and b in WEEKDAYS and a != b) or (a.endswith("day") and b.isdigit())
