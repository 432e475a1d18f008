"""Our own outputs as input: checks that they are of one run, or clears them for a new one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crosscoref.documents.fields import furniture_of, is_opinion, link_score, text_field
from crosscoref.documents.types import ENTITY, Document, Mention
from crosscoref.errors import CrosscorefError

_DEVELOPMENTS = ("developments", "crosscoref_developments")


def is_resolved(document: Document) -> bool:
    """Whether a Document that was given in Python comes from a `Result`."""
    if document.group is None or document.mentions is None:
        return False
    labelled = [m.cluster and "cluster_label" in m.extra for m in document.mentions]
    return all(labelled) if labelled else "story_title" in document.extra


def without_results(document: Document, *, keep_group: bool, keep_date: bool) -> Document:
    """An output's document with its mentions and the user's fields, but nothing that we inferred.

    A field with one of our names is the user's if it lacks the form that we give it.
    """
    names = ["story_title", "duplicate_of", *["document_date"] * (not keep_date)]
    stale = {name for name in names if text_field(document, name)}
    stale |= {name for name in _DEVELOPMENTS if _are_developments(document.extra.get(name))}
    stale |= {"furniture"} if furniture_of(document) else set()
    stale |= {"opinion"} if is_opinion(document) else set()
    found_story = not keep_group and re.fullmatch(r"story-\d+", document.group or "")
    return replace(
        document,
        group=None if found_story else document.group,
        mentions=document.mentions and [_bare(m, document.text) for m in document.mentions],
        extra={name: value for name, value in document.extra.items() if name not in stale},
    )


def _bare(mention: Mention, text: str) -> Mention:
    stale = {"cluster_label", "roles", "more_roles"}
    stale |= {name for name in ("type", "known_id", "date", "status") if text_field(mention, name)}
    stale |= {"link_score"} if link_score(mention) is not None else set()
    name = text_field(mention, "name")
    stale |= (
        {"name"} if name and name.lower() in text[mention.start : mention.end].lower() else set()
    )
    return replace(mention, extra={k: v for k, v in mention.extra.items() if k not in stale})


def _are_developments(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(
            isinstance(entry, dict)
            and "start" in entry
            and re.fullmatch(r"d\d+", str(entry.get("id")))
            for entry in value
        )
    )


class OneRun:
    """Each run numbers from e1, v1 and d1, so the ids of two joined outputs mean two things."""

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
    """An entity has one label, and a development is quoted from one document."""
    for mention in document.mentions or ():
        label = mention.extra.get("cluster_label")
        if mention.kind == ENTITY and mention.cluster and label:
            yield mention.cluster, label
    for entries in filter(_are_developments, map(document.extra.get, _DEVELOPMENTS)):
        quoted = (entry["id"] for entry in entries or () if "score" in entry)
        yield from ((id_, f"from {document.id}") for id_ in quoted)
