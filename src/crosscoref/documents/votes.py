"""Settles an event's date, status and roles by a vote among its mentions."""

from collections import Counter
from collections.abc import Container, Iterable

from crosscoref.documents.fields import fillers_of, is_weak, text_field
from crosscoref.documents.types import ALL_ROLES, ARGUMENTS, Mention


def field_values(mentions: Iterable[Mention], name: str) -> list[str]:
    return [value for mention in mentions if (value := text_field(mention, name))]


def voted_date(mentions: list[Mention]) -> str | None:
    """The date on which the mentions agree. Weakly linked ones vote only if there are no others."""
    firm = [mention for mention in mentions if not is_weak(mention)]
    return agreed_date(field_values(firm or mentions, "date"))


def agreed_date(dates: Iterable[str]) -> str | None:
    """The most exact date that none of these contradicts."""
    dates, agreed = set(dates), None
    for length in (4, 7, 10):  # year, month, day
        stated = {date[:length] for date in dates if len(date) >= length}
        if len(stated) != 1:
            break
        [agreed] = stated
    return agreed


def voted_status(mentions: list[Mention]) -> str | None:
    """The commonest status, except that a denied event needs a majority to count as stated.

    Reporting as fact what was denied is the worst mistake.
    """
    statuses = field_values(mentions, "status")
    is_disputed = "negated" in statuses and 2 * statuses.count("stated") <= len(statuses)
    allowed = ("negated", "possible") if is_disputed else ("stated", "possible")
    return max(allowed, key=statuses.count) if statuses else None


def voted_roles(
    mentions: list[Mention], status: str | None, entities: Container[str]
) -> list[tuple[str, str]]:
    """Each role with the id of an entity that more than half of the role's voters name."""
    voters = [mention for mention in mentions if fillers_of(mention)]
    # Someone who only plans it, or denies it, did not do it.
    voters = [voter for voter in voters if text_field(voter, "status") == status] or voters
    ballots = [fillers_of(voter) for voter in voters]

    def winners(*roles: str) -> list[str]:
        choices = ([id_ for role in roles for id_ in ballot.get(role, ())] for ballot in ballots)
        cast = [dict.fromkeys(ids) for ids in choices if ids]
        votes = Counter(id_ for ids in cast for id_ in ids)
        return [id_ for id_, count in votes.items() if 2 * count > len(cast) and id_ in entities]

    won = [(role, id_) for role in ALL_ROLES for id_ in winners(role)] if ballots else []
    # "A met B" and "B met A" disagree on the roles, but not on who took part.
    placed = {id_ for role, id_ in won if role in ARGUMENTS}
    return won + [("participant", id_) for id_ in winners(*ARGUMENTS) if id_ not in placed]
