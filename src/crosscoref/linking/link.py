"""Links the chains of a story's documents into clusters.

A long story is cut into blocks, so that the work stays linear and can be shared out. The model
clusters each block, and then joins the clusters of all blocks. The chains that a collection has
already clustered share the new ones' block if there is room, and are otherwise one more block.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, count
from math import ceil, isnan
from operator import call
from types import NoneType
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from crosscoref.clustering.linkage import renumber
from crosscoref.documents.types import KINDS
from crosscoref.linking.clusters import Joined
from crosscoref.reading.describing import ReadPassage
from crosscoref.reading.found import UNLINKED, Found, Reading
from crosscoref.reading.passages import Passage
from crosscoref.reading.table import Table, concatenate, take
from crosscoref.stories.linking import Map

T = TypeVar("T")
Story = Mapping[int, Reading]  # by the document's number
BLOCK_CHAINS = 2200  # of both kinds, which is about 10,000 words
_LEFT_OUT = -1  # the label of a chain that has no mentions, or that the model drops


class System(Protocol):
    """What finds and links a model's mentions. A table's `cluster` column says which of its rows
    stay together."""

    def read(self, passage: Passage, threshold: float) -> ReadPassage: ...

    def link(self, block: dict[str, Table], thresholds: Sequence[float]) -> dict[str, Joined]: ...

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined: ...


class HasSystem(Protocol):
    @property
    def system(self) -> System: ...


class Linked(NamedTuple):
    mentions: list[Found]  # a new cluster has a negative number, which holds within this story
    sentences: dict[str, bytes]  # those of all its `Reading`s
    together: list[tuple[int, int]]  # clusters from before that the model takes for one


def link(
    stories: Iterable[Story], model: HasSystem, thresholds: Sequence[float], each: Map = map
) -> Iterator[Linked]:
    """Gives every mention a cluster, story by story. One that has a cluster so far keeps it."""

    def within_blocks(story: _Story) -> list[Callable[[], Any]]:
        return [partial(_link_block, model, block, thresholds) for block in story.new_blocks()]

    def across_blocks(story: _Story, linked: list[dict[str, Joined]]) -> list[Callable[[], Any]]:
        blocks = story.clustered_blocks(linked).items()
        return [partial(_join_blocks, model, *of_kind, thresholds[-1]) for of_kind in blocks]

    linked = _run_tasks(each, ((story, within_blocks(story)) for story in map(_Story, stories)))
    joined = _run_tasks(each, ((story, across_blocks(story, done)) for story, done in linked))
    return (story.finish(dict(done)) for story, done in joined)


def _link_block(model: HasSystem, block: dict[str, Table], thresholds: Sequence[float]) -> object:
    return model.system.link(block, thresholds)


def _join_blocks(model: HasSystem, kind: str, blocks: list[Table], threshold: float) -> object:
    return kind, model.system.join(kind, blocks, threshold)


def _run_tasks(
    each: Map, jobs: Iterable[tuple[T, list[Callable[[], Any]]]]
) -> Iterator[tuple[T, list[Any]]]:
    """Yields each job with its tasks' results. Workers get the next job's tasks meanwhile."""
    waiting, results = deque[T](), list[Any]()

    def tasks() -> Iterator[Callable[[], Any]]:
        for job, its_tasks in jobs:
            waiting.append(job)
            yield from its_tasks
            yield NoneType  # which gives None, and so marks the job's end

    for result in each(call, tasks()):
        if result is None:
            yield waiting.popleft(), results
            results = []
        else:
            results.append(result)


class _Chains:
    """A story's chains of one kind, while they are clustered. Each array is [n_chains]."""

    def __init__(self, story: Story, kind: str) -> None:
        tables = [reading.chains.get(kind) for reading in story.values()]
        sizes = [len(table["id/passage"]) if table else 0 for table in tables]
        self.first_row = dict(zip(story, accumulate(sizes, initial=0), strict=False))
        self.table = concatenate([*filter(None, tables)])
        documents = self.table["id/document"] = np.repeat(np.arange(1, len(story) + 1), sizes)
        self.table["id/passage"] = (documents << 32) + self.table["id/passage"]

        # A stored chain starts in the cluster that now has most of its mentions.
        votes = Counter(
            (self.first_row[document] + mention.chain, mention.cluster)
            for document, reading in story.items()
            for mention in reading.mentions
            if mention.kind == kind and mention.chain >= 0
        )
        self.so_far = np.full(len(documents), _LEFT_OUT)
        for row, cluster in sorted(votes, key=lambda vote: (vote[1] != UNLINKED, votes[vote])):
            self.so_far[row] = cluster
        self.new = np.flatnonzero(self.so_far == UNLINKED)
        self.earlier = np.flatnonzero(self.so_far > 0)

        self.blocks: list[np.ndarray] = []
        self.labels, self.n_labels = np.full(len(documents), _LEFT_OUT), 0
        self.strength_within = np.full(len(documents), np.nan)
        self.strength_across = self.strength_within.copy()

    def starting_labels(self, rows: np.ndarray) -> np.ndarray:
        """Earlier chains start in their clusters, and each new one alone."""
        return renumber(np.where(self.so_far[rows] == UNLINKED, -1 - rows, self.so_far[rows]))

    def starting_table(self, rows: np.ndarray) -> Table:
        return take(self.table, rows) | {"cluster": self.starting_labels(rows)}

    def add_linked(self, rows: np.ndarray, linked: Joined) -> None:
        start = self.starting_labels(rows)
        self.add_block(rows, linked.labels[start])
        strength, is_new = linked.strength[start], self.so_far[rows] == UNLINKED
        self.strength_within[rows[is_new]] = strength[is_new]
        self.strength_across[rows[~is_new]] = strength[~is_new]

    def add_block(self, rows: np.ndarray, labels: np.ndarray) -> None:
        if (kept := labels != _LEFT_OUT).any():
            self.blocks.append(rows[kept])
            self.labels[rows[kept]] = self.n_labels + labels[kept]
            self.n_labels += int(labels.max()) + 1

    def block_table(self, rows: np.ndarray) -> Table:
        return take(self.table, rows) | {"cluster": self.labels[rows] - self.labels[rows].min()}

    def join(self, joined: Joined) -> None:
        rows = np.concatenate(self.blocks)
        self.strength_across[rows] = joined.strength[self.labels[rows]]
        self.labels[rows] = joined.labels[self.labels[rows]]

    def link_score(self, row: int, link_to_chain: float | None) -> float | None:
        """The lower of a mention's link to its chain and its chain's link within its block.

        With neither, it is the score of the link across blocks, if there is one.
        """
        scores = (link_to_chain, float(self.strength_within[row]))
        known = [score for score in scores if score is not None and not isnan(score)]
        score = min(known, default=float(self.strength_across[row]))
        return None if isnan(score) else score


class _Story:
    """A story's state during `link`, which calls these methods in the order written."""

    def __init__(self, story: Story) -> None:
        self.mentions = {document: reading.mentions for document, reading in story.items()}
        self.sentences = {s: v for reading in story.values() for s, v in reading.sentences.items()}
        kinds = (kind for kind in KINDS if any(kind in r.chains for r in story.values()))
        self.chains = {kind: _Chains(story, kind) for kind in kinds}
        self.blocks = self._cut_into_blocks()
        self._place_earlier_chains()

    def _cut_into_blocks(self) -> list[dict[str, np.ndarray]]:
        """The rows of the new chains, by block and kind. Blocks are even, and cut no passage."""
        passages = {kind: c.table["id/passage"][c.new] for kind, c in self.chains.items()}
        ordered = np.sort(np.concatenate([np.zeros(0, int), *passages.values()]))
        n_blocks = ceil(len(ordered) / BLOCK_CHAINS)
        cuts = [ordered[len(ordered) * block // n_blocks] for block in range(1, n_blocks)]
        blocks: list[dict[str, np.ndarray]] = [{} for _ in range(n_blocks)]
        for kind, chains in self.chains.items():
            pieces = np.split(chains.new, np.searchsorted(passages[kind], cuts))
            for block, rows in zip(blocks, pieces, strict=False):
                if len(rows):
                    block[kind] = rows
        return [*filter(None, blocks)]

    def _place_earlier_chains(self) -> None:
        """In one block with them, a new chain can choose an earlier cluster over a new one."""
        n_chains = sum(len(chains.new) + len(chains.earlier) for chains in self.chains.values())
        for kind, chains in self.chains.items():
            if n_chains <= BLOCK_CHAINS and len(chains.new):
                self.blocks[0][kind] = np.union1d(chains.earlier, chains.new)
            else:
                chains.add_block(chains.earlier, chains.starting_labels(chains.earlier))

    def new_blocks(self) -> Iterator[dict[str, Table]]:
        for block in self.blocks:
            yield {kind: self.chains[kind].starting_table(rows) for kind, rows in block.items()}

    def clustered_blocks(self, linked: list[dict[str, Joined]]) -> dict[str, list[Table]]:
        """Takes in each block's clusters. Returns the blocks of each kind that has several."""
        for block, by_kind in zip(self.blocks, linked, strict=True):
            for kind, clusters in by_kind.items():
                self.chains[kind].add_linked(block[kind], clusters)
        tables = {}
        for kind, chains in self.chains.items():
            if len(chains.blocks) > 1:
                tables[kind] = [*map(chains.block_table, chains.blocks)]
            chains.table = {}  # many stories may be waiting, and this is most of their memory
        return tables

    def finish(self, joined: dict[str, Joined]) -> Linked:
        clusters: dict[object, int] = defaultdict(count(-1, -1).__next__)  # by kind and label
        together = []
        for kind, chains in self.chains.items():
            if kind in joined:
                chains.join(joined[kind])
            pairs = zip(chains.so_far.tolist(), chains.labels.tolist(), strict=True)
            for cluster, label in sorted({pair for pair in pairs if pair[0] > 0}):
                if (oldest := clusters.setdefault((kind, label), cluster)) != cluster:
                    together.append((oldest, cluster))

        def with_cluster(document: int, mention: Found) -> Found | None:
            if mention.chain < 0:
                cluster = mention.cluster or clusters[document, mention.number]
                return mention._replace(document=document, cluster=cluster)
            chains = self.chains[mention.kind]
            row = chains.first_row[document] + mention.chain
            if (label := int(chains.labels[row])) == _LEFT_OUT:
                return None
            cluster = mention.cluster or int(chains.so_far[row]) or clusters[mention.kind, label]
            score = chains.link_score(row, mention.link)
            return mention._replace(document=document, cluster=cluster, link=score)

        mentions = (with_cluster(d, m) for d, found in self.mentions.items() for m in found)
        return Linked([*filter(None, mentions)], self.sentences, together)
