"""Gives each document its day of publication: from its date field, or else from its dateline."""

import logging
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from crosscoref.documents.datelines import dateline
from crosscoref.documents.days import LONGEST_VALUE, ORDERS, days_by_order, is_future
from crosscoref.documents.sources import plain_name
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, and_more, listed

log = logging.getLogger(__name__)
_USUAL_NAMES = (
    "date published publishedat publisheddate publishdate publicationdate pubdate datepublished "
    "webpublicationdate"
).split()
_MISSING = ("", "none", "null", "nan", "nat", "<na>", "na", "n/a")


def document_dates(
    documents: Iterable[Document], column: str = "date", usual: frozenset[str] = ORDERS
) -> list[date | None]:
    """Each document's day of publication, or None.

    A value that is not plainly one day is ignored, with one warning for all such values.
    "03/04/2021" is read in the order that fits the rest of its column. `usual` is the
    `date_orders` of earlier documents, which settle it if this column does not.
    """
    rows, field_names = [], dict[str, str]()
    for document in documents:
        rows.append((document.id, date_value(document.extra, column), dateline(document.text)))
        field_names |= {name.lower(): name for name in document.extra}
    if rows and column.lower() not in ("date", *field_names):
        raise CrosscorefError(
            f"no document has the date column {column!r}; other fields: "
            f"{listed(field_names.values())}; name one of those with --date-column"
        )
    fitting = _fitting_orders(value for _, value, _ in rows)
    orders = fitting & usual or fitting or ORDERS
    dates, faults = [], []
    for id_, value, printed in rows:
        days = {day for order, day in days_by_order(value).items() if order in orders}
        if len(days) != 1 and value and printed not in days:
            cause = "is in the future" if is_future(value) else "is not one whole date"
            cause = "can be read in more than one order" if days else cause
            faults.append(f"{id_}: the {column} {value[:LONGEST_VALUE]!r} {cause}")
        dates.append(days.pop() if len(days) == 1 else printed)
    if faults:
        others = and_more(len(faults) - 1)
        log.warning("%s; going without it%s. Write dates as 2021-03-24", faults[0], others)
    return dates


def date_orders(documents: Iterable[Document], column: str = "date") -> frozenset[str]:
    """The orders of day, month and year in which every date of a column can be read."""
    return _fitting_orders(date_value(document.extra, column) for document in documents)


def _fitting_orders(values: Iterable[str]) -> frozenset[str]:
    return ORDERS.intersection(*filter(None, map(days_by_order, values)))


def date_value(fields: Mapping[str, Any], column: str = "date") -> str:
    """The column's value as text, or "". The column `date` may go by another of its usual names."""
    values = {plain_name(name): value for name, value in fields.items()}
    names = _USUAL_NAMES if column == "date" else [plain_name(column)]
    texts = (str(value).strip() for value in (fields.get(column), *map(values.get, names)))
    return next((text for text in texts if text.lower() not in _MISSING), "")
