"""Takes an earlier output as input: clears it for a new run, or checks that it is of one run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crosscoref.documents.fields import field_names, is_mark, link_score, text_field
from crosscoref.documents.types import ENTITY, Document, Mention
from crosscoref.errors import CrosscorefError

_DEVELOPMENTS = field_names("developments")


def is_resolved(document: Document) -> bool:
    """Whether a Document that was given in Python comes from a `Result`."""
    if document.group is None or document.mentions is None:
        return False
    if not document.mentions:
        return "story_title" in document.extra
    return all(m.cluster and "cluster_label" in m.extra for m in document.mentions)


def without_results(document: Document, *, keep_group: bool, keep_date: bool) -> Document:
    """Keeps a document's mentions and the user's fields, and drops all that crosscoref added.

    A field with one of our names is the user's if it lacks the form that we give it.
    """
    is_ours = {
        "story_title": text_field(document, "story_title"),
        "duplicate_of": text_field(document, "duplicate_of"),
        "document_date": text_field(document, "document_date") and not keep_date,
        **{name: _is_ours(document, name, "furniture") for name in field_names("furniture")},
        **{name: _is_ours(document, name, "opinion") for name in field_names("opinion")},
        **{name: _developments(document.extra.get(name)) for name in _DEVELOPMENTS},
    }
    story_is_ours = not keep_group and re.fullmatch(r"story-\d+", document.group or "")
    return replace(
        document,
        group=None if story_is_ours else document.group,
        mentions=document.mentions and [_bare(m, document.text) for m in document.mentions],
        extra={name: value for name, value in document.extra.items() if not is_ours.get(name)},
    )


def _is_ours(document: Document, name: str, mark: str) -> bool:
    """Whether crosscoref wrote this field. It never writes an empty or false one."""
    value = document.extra.get(name)
    return bool(value) and is_mark(mark, value, document)


def _bare(mention: Mention, text: str) -> Mention:
    """The mention without the fields that crosscoref added."""
    name = text_field(mention, "name")
    is_ours = {
        **dict.fromkeys(("cluster_label", "roles", "more_roles"), True),
        **{field: text_field(mention, field) for field in ("type", "known_id", "date", "status")},
        "link_score": link_score(mention) is not None,
        "name": name and name.lower() in text[mention.start : mention.end].lower(),
    }
    extra = {field: value for field, value in mention.extra.items() if not is_ours.get(field)}
    return replace(mention, extra=extra)


def _developments(value: Any) -> list[dict[str, Any]]:
    """A field's value if it is a list of developments, as we write them, and otherwise empty."""
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        return []
    are_ours = ("start" in entry and re.fullmatch(r"d\d+", str(entry.get("id"))) for entry in value)
    return value if all(are_ours) else []


class OneRun:
    """Refuses a file that joins two outputs. Each run numbers from e1, so their ids clash."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str]] = {}  # by id: its meaning, and the place

    def check(self, document: Document, place: str) -> None:
        for id_, meaning in _meanings(document):
            first, first_place = self._first.setdefault(id_, (meaning, place))
            if first != meaning:
                raise CrosscorefError(
                    f"{place}: {id_} is {meaning[:40]!r} here but {first[:40]!r} at {first_place}, "
                    "as if two outputs were joined; run `crosscoref resolve` on them together"
                )


def _meanings(document: Document) -> Iterator[tuple[str, str]]:
    """Yields each id with what it stands for: an entity's label, or a development's document."""
    for mention in document.mentions or ():
        label = mention.extra.get("cluster_label")
        if mention.kind == ENTITY and mention.cluster and label:
            yield mention.cluster, label
    for name in _DEVELOPMENTS:
        for entry in _developments(document.extra.get(name)):
            if "score" in entry:  # only the quoted document has it
                yield entry["id"], f"from {document.id}"
