"""Names, and when two may belong to one bearer."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.phrases import TITLES
from crosscoref.syntax.spans import Span

# How two names stand to each other. UNNAMED: one of the two is no name.
UNNAMED, SAME, ACRONYM, SHORT, DIFFERENT = range(5)

_LEGAL = frozenset("inc corp corporation co company ltd limited plc llc ag sa nv gmbh".split())
# Words that say what something is, and that writers drop once they have said it.
_TRADES = frozenset(  # written with or without an "s"
    "holding system motor airline airway computer electronic communication food lab "
    "pharmaceutical".split()
)
_GENERIC = _TRADES.union(
    (f"{trade}s" for trade in _TRADES),
    "group industries international technologies technology aviation aerospace bank financial "
    "energy laboratories party club fc city state province republic peoples kingdom of".split(),
)
_LINKING = frozenset("of and for the on in de".split())
_USUAL = {
    **dict.fromkeys(("us", "usa", "america", "united states of america"), "united states"),
    **dict.fromkeys(("uk", "britain", "great britain"), "united kingdom"),
    "un": "united nations",
    "eu": "european union",
    "uae": "united arab emirates",
}
_FORMAT_1_AFFIX = re.compile(r"^the |('s|,? (inc|corp|co|ltd|plc|llc)\.?)$")


class Name(NamedTuple):
    words: tuple[str, ...]  # empty for no name
    type: str
    initials: frozenset[str]  # the acronyms that it may have
    acronym: str  # if it is one

    @property
    def keys(self) -> set[str]:
        """Two names that share none of these are different."""
        return {*self.words[:1], *self.words[-1:], *self.initials}


@lru_cache(maxsize=2**16)
def read_name(text: str, type_: str) -> Name:
    """Without case, accents, dots, titles and legal forms."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    written = re.findall(r"\w+", re.sub(r"'s$|[.']", "", plain).replace("&", " and "))
    words = [word.casefold() for word in written]
    while len(words) > 1 and (words[0] == "the" or (type_ == "person" and words[0] in TITLES)):
        words.pop(0)
    whole = list(words)
    while len(words) > 1 and (words[-1] in _LEGAL or words[-1] == "and"):
        words.pop()
    words = _USUAL.get(" ".join(words), " ".join(words)).split()
    if len(words) > 1 and words[-1].removesuffix("s") in _TRADES:
        words[-1] = words[-1].removesuffix("s")
    forms = [f for own in (words, whole) for f in (own, [w for w in own if w not in _LINKING])]
    initials = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    short = len(words) == 1 and any(w.isupper() and w.casefold() == words[0] for w in written)
    initials = set() if type_ == "person" and len(words) < 3 else initials
    return Name(tuple(words), type_, frozenset(initials), words[0] if short else "")


def relation(a: Name, b: Name) -> int:
    if not (a.words and b.words):
        return UNNAMED
    if a.words == b.words:
        return SAME
    a, b = sorted((a, b), key=lambda name: (len(name.words), not name.acronym))
    return ACRONYM if a.acronym in b.initials else SHORT if _shortens(a.words, b) else DIFFERENT


def drops_generic_words(short: Name, full: Name) -> bool:
    """ "Ford" for "Ford Motor", which needs no context to be read so."""
    return set(full.words) - set(short.words) <= _GENERIC and relation(short, full) == SHORT


def stands_for(short: Name, full: Name) -> bool:
    """An acronym, a person's short name, or a name without its generic words."""
    found, people = relation(short, full), short.type == full.type == "person"
    shortens = found == ACRONYM or (found == SHORT and people) or drops_generic_words(short, full)
    return shortens and len(short.words) < len(full.words)


def _shortens(words: tuple[str, ...], full: Name) -> bool:
    rest = iter(full.words)
    if len(words) == len(full.words) or not all(word in rest for word in words):
        return False
    dropped = set(full.words) - set(words)
    starts, ends = words[0] == full.words[0], words[-1] == full.words[-1]
    if any(map(_has_digit, dropped)) and (not ends or any(map(_has_digit, words))):
        return False
    if dropped <= _GENERIC:
        return not set(words) <= _GENERIC
    # Virginia is not West Virginia, nor Michigan the University of Michigan.
    if full.type == "location" or (ends and not starts and "of" in dropped):
        return False
    return ends or (starts and (len(words) == 1 or _has_digit(words[-1])))


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def relations(names: Sequence[Name]) -> tuple[np.ndarray, np.ndarray]:
    """Of the distinct names, [n_distinct, n_distinct], and each name's row there, [n_names]."""
    row = {name: number for number, name in enumerate(dict.fromkeys(names))}
    named = np.array([bool(name.words) for name in row])
    matrix = np.where(named[:, None] & named, DIFFERENT, UNNAMED).astype(np.int8)
    np.fill_diagonal(matrix, SAME * named)
    sharing = defaultdict(list)
    for name in row:
        for key in name.keys:
            sharing[key].append(name)
    for a, b in (pair for alike in sharing.values() for pair in combinations(alike, 2)):
        matrix[row[a], row[b]] = matrix[row[b], row[a]] = relation(a, b)
    return matrix, np.array([row[name] for name in names], dtype=np.int64)


def fullest(names: Sequence[str], type_: str) -> str:
    """Of one bearer's names, with repeats: the commonest spelling of the longest."""

    def fullness(text: str) -> tuple[int, int, int, str]:
        return len(read_name(text, type_).words), names.count(text), len(text), text

    return max(set(names), key=fullness, default="")


def exact_name(parsed: Parsed, span: Span) -> str:
    """The key by which a model without a linker joins stories. A lone surname is too ambiguous."""
    if span.type not in ("person", "organisation", "location") or parsed.pos[span.head] != "PROPN":
        return ""
    first, stop = span.head, span.head + 1
    while first > span.first and parsed.entity[first - 1] == parsed.entity[span.head]:
        first -= 1
    while stop < span.stop and parsed.entity[stop] == parsed.entity[span.head]:
        stop += 1
    name = _FORMAT_1_AFFIX.sub("", parsed.join(list(range(first, stop)))[0].casefold())
    return "" if span.type == "person" and " " not in name else name.replace(".", "")
