"""Reads of a large output only the mentions that one question needs. Building them is the cost."""

from collections import defaultdict
from pathlib import Path

from crosscoref.chronology.developments import FIELDS
from crosscoref.documents.readers import as_documents
from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.rows import json_rows
from crosscoref.documents.search import sought, spellings
from crosscoref.documents.types import ENTITY, Document
from crosscoref.errors import CrosscorefError


def excerpt(path: Path, query: str, *, events: bool, developments: bool) -> list[Document] | None:
    """Every document, with the clusters that may match, their `events`, and the fillers of those.

    None if the file must be read whole: to say what is wrong with it, or to find the
    `developments` that an older output lacks.
    """
    records = [record for _, record in json_rows(path, str(path))]
    wanted, wordings, fillers = sought(query), defaultdict(set), defaultdict[str, set[str]](set)
    kept, labels = {query.strip()}, dict[str, str]()
    try:
        if not all(FORMAT_FIELD in record for record in records):
            return None
        if developments and not any(name in record for record in records for name in FIELDS):
            return None
        for m in (m for record in records for m in record["mentions"]):
            for wording in (m["text"], m["cluster_label"], m.get("name") or ""):
                wordings[wording].add(m["cluster"])
            label = labels.setdefault(m["cluster"], m["cluster_label"])
            if m["kind"] == ENTITY and label != m["cluster_label"]:
                return None  # outputs that were joined, which the whole read refuses
            if m.get("known_id") == query.strip():
                kept.add(m["cluster"])
            if roles := m.get("roles"):
                fillers[m["cluster"]].update(roles.values(), *m.get("more_roles", {}).values())
        for wording, clusters in wordings.items() if wanted else ():
            if any(word.startswith(wanted) for own in spellings([wording]) for word in own):
                kept |= clusters
        kept |= {event for event, own in fillers.items() if events and not own.isdisjoint(kept)}
        kept = kept.union(*(fillers.get(cluster, ()) for cluster in kept))
        for record in records:
            record["mentions"] = [m for m in record["mentions"] if m["cluster"] in kept]
        return list(as_documents(records))
    except (AttributeError, KeyError, TypeError, CrosscorefError):
        return None
