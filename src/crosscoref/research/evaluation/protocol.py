"""How a split is scored: on the corpus's annotated tokens, as one meta-document."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crosscoref.answers.conll import conll_lines
from crosscoref.documents.types import Mention
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation import metrics

TokenMention = tuple[str, int, int]  # document, first and last annotated token
Chains = dict[TokenMention, str]


def annotated_tokens(document: CorpusDocument) -> list[tuple[int, int, int]]:
    """Each annotated token's start and end, and the number of its annotated stretch."""
    starts = [start for start, _ in document.tokens]
    return [
        (*token, number)
        for number, (start, end) in enumerate(document.annotated)
        for token in document.tokens[bisect_left(starts, start) : bisect_left(starts, end)]
    ]


def chains(
    documents: Sequence[CorpusDocument], mentions: Mapping[str, Sequence[Mention]], kind: str
) -> Chains:
    """Mentions of `kind` ("all" for both) on the annotated tokens that they touch."""
    found: Chains = {}
    for document in documents:
        tokens = annotated_tokens(document)
        starts, ends = [t[0] for t in tokens], [t[1] for t in tokens]
        for mention in mentions.get(document.id, ()):
            first, last = bisect_right(ends, mention.start), bisect_left(starts, mention.end) - 1
            if first <= last and kind in (mention.kind, "all"):
                found.setdefault((document.id, first, last), str(mention.cluster))
    return found


def key_chains(documents: Sequence[CorpusDocument], kind: str) -> Chains:
    return chains(documents, {document.id: document.mentions for document in documents}, kind)


def evaluate(key: Chains, response: Chains) -> dict[str, Any]:
    """Every protocol's scores, each under a name that says which it is."""
    within = [{m: (m[0], cluster) for m, cluster in side.items()} for side in (key, response)]
    scopes: dict[str, Any] = {"cross_document": (key, response), "within_document": within}
    report: dict[str, Any] = {
        scope: {
            "with_singletons": metrics.score(*clusterings),
            "without_singletons": metrics.score(*clusterings, singletons=False),
        }
        for scope, clusterings in scopes.items()
    }
    right = 100 * len(key.keys() & response.keys())
    report["mentions"] = {
        "recall": round(right / max(len(key), 1), 4),
        "precision": round(right / max(len(response), 1), 4),
        "f1": round(2 * right / max(len(key) + len(response), 1), 4),
    }
    return report


def file_stem(split: str) -> str:
    """What the names of a split's CoNLL files start with. A split may be named by a path."""
    return re.sub(r"[^\w-]+", "_", split)


def meta_document(name: str, documents: Sequence[CorpusDocument], found: Chains) -> Iterator[str]:
    """The lines of a CoNLL file in which clusters may cross documents."""
    numbers: dict[str, int] = {}
    by_document: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
    for (id_, first, last), cluster in found.items():
        by_document[id_][first, last] = numbers.setdefault(cluster, len(numbers))
    yield f"#begin document ({name}); part 000\n"
    for document in documents:
        words = ((n, document.text[start:end]) for start, end, n in annotated_tokens(document))
        yield from conll_lines(document.id, words, by_document[document.id])
    yield "#end document\n"


def topic_counts(
    documents: Sequence[CorpusDocument], key: Chains, response: Chains
) -> dict[str, Any]:
    return counts_by_topic({document.id: document.topic for document in documents}, key, response)


def counts_by_topic(topic_of: Mapping[str, str], key: Chains, response: Chains) -> dict[str, Any]:
    """Each topic's metric counts, with chains cut at topics: what a bootstrap resamples."""
    topics: dict[str, list[Chains]] = {topic: [{}, {}] for topic in sorted(set(topic_of.values()))}
    for number, side in enumerate((key, response)):
        for mention, cluster in side.items():
            topics[topic_of[mention[0]]][number][mention] = cluster
    return {
        name: {
            topic: metrics.count(*clusterings, singletons=singletons).ravel().round(3).tolist()
            for topic, clusterings in topics.items()
        }
        for name, singletons in (("with_singletons", True), ("without_singletons", False))
    }
