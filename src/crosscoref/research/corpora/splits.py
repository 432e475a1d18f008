"""Deals a corpus out to train, dev and test, so that no chain is in two of them."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.types import SPLITS, CorpusDocument

log = logging.getLogger(__name__)


def by_split(documents: Iterable[CorpusDocument]) -> dict[str, list[CorpusDocument]]:
    splits = defaultdict(list)
    for document in documents:
        splits[document.split].append(document)
    return {name: splits[name] for name in (*SPLITS, *splits) if name in splits}


def crossing(documents: list[CorpusDocument], field: str) -> dict[str | None, set[str]]:
    """The chains whose documents differ in `field`, each with its values."""
    values = defaultdict(set)
    for document in documents:
        for mention in document.mentions:
            values[mention.cluster].add(getattr(document, field))
    return {cluster: found for cluster, found in values.items() if len(found) > 1}


def with_splits(documents: list[CorpusDocument], source: Path) -> list[CorpusDocument]:
    """Deal out the topics that have no split: a sixth each to test and dev, the rest to train."""
    given = {document.split for document in documents}
    free = "" if "" in given else "train"  # a missing dev or test split is taken from train
    cycle = [split if split not in given else "train" for split in ("test", "dev")] + ["train"] * 4
    needed = len(set(cycle))
    unit = _units([document for document in documents if document.split == free], needed)
    names = sorted(set(unit.values()), key=lambda name: (zlib.crc32(name.encode()), name))
    dealt = {name: cycle[number % len(cycle)] for number, name in enumerate(names)}
    documents = [replace(d, split=dealt[unit[d.id]]) if d.id in unit else d for d in documents]
    if empty := [s for s in SPLITS if not any(d.split == s and d.mentions for d in documents)]:
        raise CrosscorefError(
            f"{source}: the {empty[0]} split has no mention; give three stories or more, "
            "or set each document's split"
        )
    if shared := crossing(documents, "split"):
        log.warning("warning: %d chains of %s cross its splits, and are cut", len(shared), source)

    def cut(mention: Mention, split: str) -> Mention:
        renamed = f"{split}/{mention.cluster}"
        return replace(mention, cluster=renamed) if mention.cluster in shared else mention

    return [replace(d, mentions=[cut(m, d.split) for m in d.mentions]) for d in documents]


def _units(documents: list[CorpusDocument], needed: int) -> dict[str, str]:
    """Maps each document to the unit that is dealt out whole: the coarsest of which there are
    `needed`, among topics joined by chains, topics, groups and documents."""
    connected_topics = DisjointSet(document.topic for document in documents)
    for first, *rest in crossing(documents, "topic").values():
        for topic in rest:
            connected_topics.merge(first, topic)
    name = {topic: min(subset) for subset in connected_topics.subsets() for topic in subset}
    choices = [{d.id: name[d.topic] for d in documents}]
    # One name that runs through most topics must not make a single unit of them.
    if max(map(len, connected_topics.subsets()), default=0) > max(len(name) / 3, 1):
        choices.clear()
    choices += [{d.id: getattr(d, by) for d in documents} for by in ("topic", "group", "id")]
    return next((unit for unit in choices if len(set(unit.values())) >= needed), choices[-1])
