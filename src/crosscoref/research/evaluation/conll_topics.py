"""Reads a CoNLL key and response together with the topics that a bootstrap resamples."""

import re
from pathlib import Path
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.research.corpora.conll import read_conll, read_pair
from crosscoref.research.evaluation.protocol import Chains

TOPICS_FILE = "document-topics.json"  # each document's topic, which CoNLL has no column for


def read_with_topics(key: Path, response: Path) -> tuple[Chains, Chains, dict[str, str]]:
    """The key's chains, the response's, and each document's topic.

    A token's document is the key's first column. The topics are those of TOPICS_FILE beside the
    key, if it has them all. Otherwise a topic is a set of documents that the key's chains connect.
    """
    clusterings: Any = read_pair(key, response)
    names = {
        part: [row[0] if len(row) > 1 else part for row in document.rows]
        for part, document in read_conll(key).items()
    }
    if any(last >= len(names[part]) for part, (_, last) in clusterings[1]):
        raise CrosscorefError(f"{response}: it has a mention past the last token of {key}")

    def document(part: str, token: int) -> str:
        return names[part][token] if len(names) == 1 else f"{part} {names[part][token]}"

    truth, found = (
        {
            (document(part, first), first, last): str(cluster)
            for (part, (first, last)), cluster in clustering.items()
        }
        for clustering in clusterings
    )
    documents = {document(part, token) for part in names for token in range(len(names[part]))}
    listed = read_json(path) if (path := key.with_name(TOPICS_FILE)).exists() else {}
    listed = {re.sub(r"\s|^#", "_", id_): topic for id_, topic in listed.items()}  # as in CoNLL
    if documents <= listed.keys():
        return truth, found, {name: listed[name] for name in documents}
    return truth, found, _connected(documents, truth)


def _connected(documents: set[str], key: Chains) -> dict[str, str]:
    """Maps each document to the alphabetically first of those that chains connect it with."""
    topics, first_seen = DisjointSet(documents), dict[str, str]()
    for (document, _, _), cluster in key.items():
        topics.merge(document, first_seen.setdefault(cluster, document))
    return {document: min(topic) for topic in topics.subsets() for document in topic}
