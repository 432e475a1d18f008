"""Tells how closely a query matches a cluster's ids, names and wordings."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from crosscoref.lexicon.lists import packaged

# The report's script, report/text.js, folds text in the same way.
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
# Letters that Unicode does not split into a plain letter and an accent.
_LETTERS = str.maketrans("łøđðħı", "loddhi") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_INSIDE_WORDS = re.compile(r"(?<=\w)['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)")


@lru_cache(maxsize=1 << 16)
def words(text: str, possessive: bool = False) -> tuple[str, ...]:
    """A text's words without case, accents or apostrophes. "U.S." is "us".

    A possessive ending goes too, unless `possessive` keeps it as "s".
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    plain = _INSIDE_WORDS.sub(r"\1" if possessive else "", plain.translate(_LETTERS))
    return tuple(re.findall(r"[^\W_]+", plain))


def sought(query: str) -> tuple[str, ...]:
    """A query's words, without a legal form such as "Inc.", which writers often leave out."""
    return packaged().bare(words(query))


def spellings(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """The words by which texts are found. "McDonald's" is typed with and without its ending."""
    return {words(text, possessive) for text in texts for possessive in (False, True)}


def match(
    query: str, ids: Collection[str], names: Iterable[str], wordings: Iterable[str]
) -> int | None:
    """How closely a cluster matches, from 0, the closest, or None if it does not.

    `names` includes the label. Unless the query is an id, a cluster can match only if each of the
    words `sought` starts a word of its `spellings`, so an index of those finds every candidate.
    """
    if query.strip() in ids:
        return 0
    wanted = sought(query)
    named, worded = spellings(names), spellings(wordings)
    all_words = {word for phrase in named | worded for word in phrase}
    if not wanted or not all(any(w.startswith(start) for w in all_words) for start in wanted):
        return None
    closest_first = (
        words(query) in named,  # a whole name
        wanted in map(packaged().bare, named),  # the same, but for its legal form
        any(set(wanted) <= set(name) for name in named),  # some words of a name
        wanted in worded,  # a whole mention
        set(wanted) <= all_words,  # whole words
        True,  # the beginnings of words
    )
    return 1 + closest_first.index(True)
