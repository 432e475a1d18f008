"""The facts of a mention, a chain or a cluster, and whether two sets of them conflict."""

from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from math import isclose
from typing import Any, NamedTuple

from crosscoref.reading.names import DIFFERENT, UNNAMED, Name, distinct_names, relation

CONFLICT, UNKNOWN, AGREE = -1, 0, 1
ONE, SEVERAL = "one", "several"
_ROUGHLY = 0.2  # the share by which a rough number may be off


class Quantity(NamedTuple):
    figures: frozenset[str]  # the numbers, weekdays and months by which it is known
    value: float | None = None  # of a single number, with its "million"
    unit: str = ""
    rough: bool = False

    def __str__(self) -> str:
        figures = " ".join(sorted(self.figures))[:60]
        return f"{figures}|{self.value or ''}|{self.unit}|{'~' * self.rough}"

    @classmethod
    def of(cls, text: str) -> "Quantity":
        figures, value, unit, rough = text.split("|")
        return cls(frozenset(figures.split()), float(value) if value else None, unit, bool(rough))


class Interval(NamedTuple):
    """Days by their ordinals, half open."""

    first: int
    stop: int

    @classmethod
    def of(cls, iso: str) -> "Interval":
        """The days of an ISO year, month or day."""
        year, month, day = [*map(int, iso.split("-")), 0, 0][:3]
        last = date(year, month or 12, day or monthrange(year, month or 12)[1])
        return cls(date(year, month or 1, day or 1).toordinal(), last.toordinal() + 1)


@dataclass(frozen=True)
class Facts:
    """What is not known is empty or None."""

    names: tuple[Name, ...] = ()  # the fullest, and the aliases that a text has given it
    type: str = ""
    gender: str = ""  # he, she or it
    number: str = ""
    quantity: Quantity | None = None
    date: Interval | None = None
    status: str = ""

    def __or__(self, other: "Facts") -> "Facts":
        names, a, b = distinct_names(self.names + other.names), self.quantity, other.quantity
        dates = filter(None, (self.date, other.date))
        return Facts(
            tuple(names),
            self.type or other.type,
            self.gender or other.gender,
            SEVERAL if SEVERAL in (self.number, other.number) else number_of(*names),
            a._replace(figures=a.figures | b.figures) if a and b else a or b,
            min(dates, key=lambda days: days.stop - days.first, default=None),
            self.status or other.status,
        )


def number_of(*names: Name) -> str:
    """ONE for a singular name, and else "": a plural name, as of a team, may take either number."""
    return ONE if names and not names[0].words[-1].endswith("s") else ""


def _names(a: tuple[Name, ...], b: tuple[Name, ...]) -> bool:
    return min((relation(x, y) for x in a for y in b), default=UNNAMED) < DIFFERENT


def _quantities(a: Quantity, b: Quantity) -> bool | None:
    if a.value is None or b.value is None:
        return a.figures <= b.figures or b.figures <= a.figures
    if a.unit and b.unit and a.unit != b.unit:
        return None
    return isclose(a.value, b.value, rel_tol=_ROUGHLY if a.rough or b.rough else 1e-6)


_AGREES: dict[str, Callable[[Any, Any], Any]] = {
    "names": _names,
    **dict.fromkeys(("type", "gender", "number"), str.__eq__),
    "quantity": _quantities,
    "date": lambda a, b: a.first < b.stop and b.first < a.stop,
    "status": lambda a, b: (a == "negated") == (b == "negated"),  # a plan may come true
}


def verdict(field: str, a: Any, b: Any) -> int:
    """Whether two values of a field AGREE or CONFLICT. UNKNOWN if they cannot be compared."""
    agrees = _AGREES[field](a, b) if a and b else None
    return UNKNOWN if agrees is None else AGREE if agrees else CONFLICT


def conflict(a: Facts, b: Facts, *fields: str) -> bool:
    """Whether the two conflict in any of these fields."""
    return any(verdict(f, getattr(a, f), getattr(b, f)) == CONFLICT for f in fields)
