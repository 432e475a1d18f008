"""Lists the dates that a text states, each with every day that it could mean."""

from bisect import bisect_left
from datetime import date
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from crosscoref.reading.codes import numbered
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import find_head
from crosscoref.reading.times import EXPRESSION, FUTURE, PAST, read_time

_DAYS_AHEAD = (-366, -93, -31, -7, -6, -5, -2, -1, 0, 1, 2, 6, 7, 31, 93)  # bounds of buckets


class DateOptions(NamedTuple):
    """The dates that events may get, each [n_options]. "Monday" gives the last and the next."""

    dates: list[str]  # ISO years, months or days
    token: np.ndarray  # the head of the words that state it
    wording: np.ndarray  # a code for the parts that the words name
    lag: np.ndarray  # a bucket of days from the day of publication
    is_name: list[bool]  # as in "the March 3 attacks", which may be of any year


def date_options(parsed: Parsed, published: date | None) -> DateOptions:
    dates, tokens, wordings, is_name = [], [], [], []
    for first, stop in parsed.sentences:
        words = parsed.word[first:stop]
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        for found in EXPRESSION.finditer(" ".join(words)):
            if not (time := read_time(found)):
                continue
            head = find_head(parsed, *(first + bisect_left(starts, at) for at in found.span()))
            modifies = parsed.dep[head] in ("compound", "nmod", "nummod", "amod")
            parts = [bool(part) for part in (time.year, time.month, time.day, time.weekday)]
            meanings = dict.fromkeys(time.iso(published, tense) for tense in (PAST, FUTURE))
            for meaning in filter(None, meanings):
                dates.append(meaning)
                tokens.append(head)
                is_name.append(bool(time.day and not time.year) and modifies)
                wordings.append(f"{parts} {time.unit} {time.shift}")
    lags = [days_of(meaning)[0] - published.toordinal() if published else 0 for meaning in dates]
    buckets = np.searchsorted(_DAYS_AHEAD, lags, side="right")
    heads = np.array(tokens, dtype=np.int64)
    return DateOptions(dates, heads, numbered(wordings), buckets, is_name)


def is_safe(iso: str, status: str, options: DateOptions, published: date | None) -> bool:
    """Whether an event may be given this date.

    It may not if the date only occurs as a name ("the March 3 attacks"), or if an event that has
    happened would lie more than a day after publication.
    """
    stated = zip(options.dates, options.is_name, strict=True)
    if not any(day == iso and not is_name for day, is_name in stated):
        return False
    return status != "stated" or not published or days_of(iso)[0] <= published.toordinal() + 1


def days_of(iso: str) -> tuple[int, int]:
    """About the first and last day of a year, month or day, as ordinals. Zeros for ""."""
    if not iso:
        return 0, 0
    first = date.fromisoformat(f"{iso}-01-01"[:10]).toordinal()
    return first, first + {4: 364, 7: 29, 10: 0}[len(iso)]
