"""Reads the fields that `resolve` adds to documents and mentions.

Any of them may be absent, or hold a user's own value, so each is used only if it has our form.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from crosscoref.documents.types import ALL_ROLES, Document, Mention, Range

TYPES = ("person", "organization", "place", "time", "amount", "other")
STATUSES = ("stated", "negated", "possible")
WEAK = 0.6  # a link whose score is below this is unsure
_DATE = r"[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?"
_FORMS = {
    "type": re.compile("|".join(TYPES)),
    "status": re.compile("|".join(STATUSES)),
    "date": re.compile(_DATE),
    "document_date": re.compile(_DATE),
}


def text_field(item: Document | Mention, name: str) -> str | None:
    """The field's value, if it has the form that `resolve` gives it."""
    value = item.extra.get(name)
    if not isinstance(value, str) or not value.strip():
        return None
    return value if name not in _FORMS or _FORMS[name].fullmatch(value) else None


def field_names(name: str) -> tuple[str, str]:
    """The two names that our field may have. The second is used if the user has the first."""
    return name, f"crosscoref_{name}"


def furniture_of(document: Document) -> list[Range]:
    """The ranges of the text that are not news, in order."""
    values = map(document.extra.get, field_names("furniture"))
    ranges: Any = next((value for value in values if is_mark("furniture", value, document)), [])
    return sorted((start, end) for start, end in ranges)


def is_opinion(document: Document) -> bool:
    return any(document.extra.get(name) is True for name in field_names("opinion"))


def is_mark(name: str, value: object, document: Document) -> bool:
    """Whether a value has the form of our `furniture` or `opinion`."""
    if name == "opinion":
        return isinstance(value, bool)
    return isinstance(value, list) and all(_is_range(item, document.text) for item in value)


def with_marks(document: Document, marks: Mapping[str, Any]) -> Document:
    """Adds the `furniture` and `opinion` that we found. A user's value of the same form overrules
    ours, and one of another form, such as "oak", stays beside it."""
    extra = dict(document.extra)
    for name, mark in marks.items():
        if mark and not is_mark(name, extra.get(name), document):
            usual, spare = field_names(name)
            extra.setdefault(spare if usual in extra else usual, mark)
    return replace(document, extra=extra)


def _is_range(value: object, text: str) -> bool:
    match value:
        case [int(start), int(end)]:
            return 0 <= start < end <= len(text)
    return False


def news_text(document: Document) -> str:
    """The text with spaces in place of its furniture, so that offsets hold."""
    return blanked(document.text, furniture_of(document))


def blanked(text: str, ranges: Iterable[Range]) -> str:
    """The text with spaces in place of the ranges, which are in order and may overlap."""
    parts, done = [], 0
    for start, end in ranges:
        if end > done:
            parts += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join([*parts, text[done:]])


def link_score(mention: Mention) -> float | None:
    value = mention.extra.get("link_score")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value <= 1 else None


def is_weak(mention: Mention) -> bool:
    return (score := link_score(mention)) is not None and score < WEAK


def roles_of(mention: Mention) -> dict[str, str]:
    """The id of the first entity in each role."""
    roles = mention.extra.get("roles")
    if not isinstance(roles, dict):
        return {}
    return {role: roles[role] for role in ALL_ROLES if isinstance(roles.get(role), str)}


def fillers_of(mention: Mention) -> dict[str, list[str]]:
    """The ids of the entities in each role: both of "Ann and Bob"."""
    more_roles, fillers = mention.extra.get("more_roles"), {}
    for role, first in roles_of(mention).items():
        more = more_roles.get(role) if isinstance(more_roles, dict) else None
        ids = [first, *more] if isinstance(more, list) else [first]
        fillers[role] = list(dict.fromkeys(id_ for id_ in ids if isinstance(id_, str)))
    return fillers


def fills(mention: Mention, entity: str) -> bool:
    """Whether the entity of this id has a role in an event's mention."""
    return any(entity in ids for ids in fillers_of(mention).values())


def cluster_id(document: Document, mention: Mention) -> str:
    """A mention without a cluster is a cluster of its own."""
    return mention.cluster or f"{document.id}:{mention.start}"


def originals(copied: Mapping[str, str | None]) -> dict[str, str]:
    """Maps each id to its original's, or to itself. `copied` holds each one's `duplicate_of`."""
    return {id_: other if other and other in copied else id_ for id_, other in copied.items()}


def originals_of(documents: Iterable[Document]) -> dict[str, str]:
    return originals({document.id: text_field(document, "duplicate_of") for document in documents})


def in_story(
    document: Document, story: str, title: str, original: str | None, day: str | None
) -> Document:
    """Adds the output's fields about a story. They never displace the user's own."""
    fields = {"story_title": title, "duplicate_of": original, "document_date": day}
    new = {name: value for name, value in fields.items() if value and name not in document.extra}
    return replace(document, group=document.group or story, extra=document.extra | new)
