"""Stores developments in documents, reads them back, and selects those to show."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from typing import Any

from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.documents.fields import field_names, originals, text_field
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, checked_top

FIELDS = field_names("developments")
_QUOTED = ("date", "dated_by", "reported", "events", "score")  # stored with the quotation alone
_OPTIONAL = ("display", "background", "edited")  # the same, but earlier releases wrote none
_WORTH_SHOWING = 0.15  # the least score of a row that is shown without `top`


def new_ids(first: int = 1) -> Iterator[str]:
    return (f"d{number}" for number in count(first))


def with_developments(documents: Iterable[Document], findings: Iterable[Finding]) -> list[Document]:
    """Stores in each document its sentence for each development, in place of any earlier list."""
    entries = defaultdict(list)
    for development, quotes in findings:
        for id_, start, end in quotes:
            entry = {"id": development.id, "start": start, "end": end}
            if id_ == development.document:
                entry |= {name: getattr(development, name) for name in _QUOTED + _OPTIONAL}
            entries[id_].append(entry)

    def stored(document: Document) -> Document:
        extra = {k: v for k, v in document.extra.items() if not (k in FIELDS and _are_entries(v))}
        free = [name for name in FIELDS if name not in extra] if document.id in entries else []
        return replace(document, extra=extra | dict.fromkeys(free[:1], entries.get(document.id)))

    return [*map(stored, documents)]


def findings_of(documents: Iterable[Document]) -> list[Finding]:
    """Reads the stored developments, by date. If none are stored, finds them from words alone."""
    documents = documents if isinstance(documents, Sequence) else list(documents)
    quotes, quoted, copied = defaultdict(list), {}, {}
    for document in documents:
        copied[document.id] = text_field(document, "duplicate_of")
        for entry in _entries(document):
            key, quote = (document.group, entry["id"]), Quote(document.id, *_span(entry))
            quotes[key].append(quote)
            if "score" in entry:
                fields = {name: entry[name] for name in ("id", *_QUOTED)} | quote._asdict()
                fields |= {name: entry[name] for name in _OPTIONAL if name in entry}
                quoted[key] = fields | {"sentence": document.text[slice(*_span(entry))]}
    findings, original = [], originals(copied)
    for key, fields in quoted.items():
        telling = [quote.document for quote in quotes[key]]
        sources = list(dict.fromkeys(original[id_] for id_ in telling))
        development = Development(story=key[0], documents=telling, sources=sources, **fields)
        findings.append(Finding(development, quotes[key]))
    if not quotes and not any(d.extra.get(name) == [] for d in documents for name in FIELDS):
        findings = _found_anew(documents)
    return sorted(findings, key=lambda finding: _order(finding.development))


def _found_anew(documents: Sequence[Document]) -> list[Finding]:
    from crosscoref.chronology.finding import find_developments  # loads NumPy and SciPy

    stories, ids = defaultdict(list), new_ids()
    for document in documents:
        stories[document.group].append(document)
    return [found for story in stories.values() for found in find_developments(story, None, ids)]


def developments_of(documents: Iterable[Document]) -> list[Development]:
    return [finding.development for finding in findings_of(documents)]


def weights(developments: Iterable[Development], documents: Iterable[Document]) -> dict[str, float]:
    """Each development's score, scaled by its story's size so that stories compare; by id."""
    sizes = Counter(d.group for d in documents if not text_field(d, "duplicate_of"))
    return {d.id: d.score * math.log2(2 + sizes[d.story]) for d in developments}


def select(
    developments: Iterable[Development],
    documents: Sequence[Document],
    *,
    top: int | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
) -> list[Development]:
    """Chooses the developments to show, of those first reported from `since` to `until`.

    They are the `top` weightiest in all, or else as many as suit each story, sorted by date. Those
    that the user edited are chosen first.
    Of `documents`, only groups, dates and copies are read.
    """
    top = checked_top(top)
    since, until = checked_date(since, "since"), checked_date(until, "until")
    found = [d for d in developments if within(d.reported, since, until)]
    weight = weights(found, documents)
    found.sort(key=lambda d: (not d.edited, -weight[d.id], _order(d)))
    if top is not None:
        return sorted(_first(found, top), key=_order)
    sizes = Counter(
        d.group
        for d in documents
        if not text_field(d, "duplicate_of")
        and within(text_field(d, "document_date"), since, until)
    )
    stories, chosen = defaultdict(list), []
    for development in found:
        stories[development.story].append(development)
    for story, ranked in stories.items():
        worthy = [d for d in ranked if d.edited or d.score >= _WORTH_SHOWING] or ranked[:1]
        room = max(int(2.5 * math.sqrt(sizes[story])) - 1, 1, sum(d.edited for d in ranked))
        chosen += _first(worthy, room)
    return sorted(chosen, key=_order)


def _first(ranked: list[Development], count: int) -> list[Development]:
    """The first `count`, of which at most a fifth are background, unless there is nothing else."""
    background = [d.id for d in ranked if d.background and not d.edited]
    n_news = len(ranked) - len(background)
    left_out = set(background[min(count // 5, n_news // 4) :] if n_news else ())
    return [d for d in ranked if d.id not in left_out][:count]


def checked_date(value: str | date | None, name: str) -> str | None:
    """A year, month or day, in ISO 8601."""
    if value is None:
        return None
    text = value.isoformat()[:10] if isinstance(value, date) else str(value)
    try:
        if re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text):
            return date.fromisoformat(f"{text}-01-01"[:10]).isoformat()[: len(text)]
    except ValueError:
        pass
    raise CrosscorefError(f"{name}: {text!r} is not a date; write 2024-03-01, 2024-03 or 2024")


def within(day: str | None, since: str | None, until: str | None) -> bool:
    """Whether a day is in a period. Both ends count, and either may be a whole month or year."""
    if not day:
        return not (since or until)
    return (not since or day >= since) and (not until or day[: len(until)] <= until)


def date_order(when: str | None, reported: str | None) -> tuple[bool, str]:
    """A key for sorting, with the undated last. A year or month sorts at its end, or at its first
    report if that falls within it."""
    if when and len(when) < 10:
        when = reported if reported and reported.startswith(when) else f"{when}~"
    return not (when or reported), when or reported or ""


def _order(d: Development) -> tuple[Any, ...]:
    return date_order(d.date, d.reported), d.reported or "", len(d.id), d.id


def _span(entry: dict[str, Any]) -> tuple[int, int]:
    return entry["start"], entry["end"]


def _entries(document: Document) -> list[dict[str, Any]]:
    return next(filter(_are_entries, map(document.extra.get, FIELDS)), None) or []


def _are_entries(value: Any) -> bool:
    """Whether a field has just the form that we give it, and so is not a user's."""
    forms = ({"id", "start", "end"}, {"id", "start", "end", *_QUOTED})
    return (isinstance(value, list) and len(value) > 0) and all(
        isinstance(entry, dict)
        and entry.keys() - set(_OPTIONAL) in forms
        and isinstance(entry.get("display", ""), str)
        and re.fullmatch(r"d[0-9]+", str(entry["id"]))
        and all(isinstance(offset, int) for offset in _span(entry))
        and isinstance(entry.get("score", 0), int | float)
        and isinstance(entry.get("events", []), list)
        and all(isinstance(entry.get(name), str | None) for name in _QUOTED[:3])
        for entry in value
    )
