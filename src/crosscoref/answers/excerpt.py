"""Loads from a large output only the mentions that one question needs.

Parsing the JSON is quick. Checking and clustering every mention would take four times as long.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

from crosscoref.chronology.developments import FIELDS
from crosscoref.documents.readers import as_documents
from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.rows import json_rows
from crosscoref.documents.search import sought, spellings
from crosscoref.documents.types import ENTITY, Document
from crosscoref.errors import CrosscorefError


def excerpt(path: Path, query: str, *, events: bool, developments: bool) -> list[Document] | None:
    """Every document, with the clusters that may match and, if asked, the `events` they are in.

    None if the file must be read whole: to say what is wrong with it, or to find the
    `developments` that it does not store.
    """
    records = [record for _, record in json_rows(path, str(path))]
    try:
        if not all(FORMAT_FIELD in record for record in records):
            return None
        if developments and not any(name in record for record in records for name in FIELDS):
            return None
        mentions = [mention for record in records for mention in record["mentions"]]
        labelled = {(m["cluster"], m["cluster_label"]) for m in mentions if m["kind"] == ENTITY}
        if len(labelled) > len(dict(labelled)):
            return None  # two outputs were joined
        needed = _needed_clusters(mentions, query, events=events)
        for record in records:
            record["mentions"] = [m for m in record["mentions"] if m["cluster"] in needed]
        return list(as_documents(records))
    except (AttributeError, KeyError, TypeError, CrosscorefError):
        return None


def _needed_clusters(mentions: list[dict[str, Any]], query: str, *, events: bool) -> set[str]:
    clusters_with, in_roles = defaultdict(set), defaultdict[str, set[str]](set)
    needed, wanted = {query.strip()}, sought(query)
    for mention in mentions:
        cluster = mention["cluster"]
        for wording in (mention["text"], mention["cluster_label"], mention.get("name") or ""):
            clusters_with[wording].add(cluster)
        if mention.get("known_id") == query.strip():
            needed.add(cluster)
        if roles := mention.get("roles"):
            in_roles[cluster].update(roles.values(), *mention.get("more_roles", {}).values())
    for wording, clusters in clusters_with.items() if wanted else ():
        if any(word.startswith(wanted) for words in spellings([wording]) for word in words):
            needed |= clusters
    if events:
        needed |= {event for event, entities in in_roles.items() if not entities.isdisjoint(needed)}
    return needed.union(*(in_roles.get(cluster, ()) for cluster in needed))
