"""Gives each story's blocks to the workers, has them joined, and keeps results in the journal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from crosscoref.reading.found import Resolved
from crosscoref.reading.passages import Passage
from crosscoref.resolve.blocks import join_blocks, resolve_block
from crosscoref.resolve.journal import Journal, work_key
from crosscoref.resolve.model import Model
from crosscoref.resolve.workers import Workers

Block = list[Passage]


@dataclass(frozen=True)
class Schedule:
    model: Model
    thresholds: list[float]
    workers: Workers
    journal: Journal
    whole: bool  # if not, a story's blocks are kept apart, to be joined with others
    on_resolved: Callable[[int], object]  # gets the characters of each block as it is finished
    on_skipped: Callable[[int], object]  # and those of work that the journal already had

    def add(self, blocks: list[Block]) -> str:
        """Begins a story. Returns the key that it will have in the journal."""
        key = work_key(self.model.fingerprint, self.thresholds, blocks)
        if self.journal.get(key):
            self.on_skipped(sum(map(_characters, blocks)))
        elif self.whole and len(blocks) == 1:
            self._add_short(key, blocks[0])
        else:
            self._add_long(key, blocks)
        return key

    def _add_short(self, key: str, block: Block) -> None:
        def keep_story(story: list[Resolved]) -> None:
            self.journal.put(key, story)
            self.on_resolved(_characters(block))

        self.workers.make_room()
        self.workers.start(partial(_resolve_story, self.model, block, self.thresholds), keep_story)

    def _add_long(self, key: str, blocks: list[Block]) -> None:
        """Each block is kept in the journal until its story is."""
        block_keys = [work_key(key, number) for number in range(len(blocks))]
        finished: dict[int, list[Resolved]] = {}

        def keep_block(number: int, parts: list[Resolved]) -> None:
            self.journal.put(block_keys[number], parts)
            self.on_resolved(_characters(blocks[number]))
            join_if_last(number, parts)

        def join_if_last(number: int, parts: list[Resolved]) -> None:
            finished[number] = parts
            if len(finished) < len(blocks):
                return
            ordered = [part for n in range(len(blocks)) for part in finished[n]]
            if self.whole:
                self.workers.start(partial(_join, self.model, ordered, self.thresholds), keep_story)
            else:
                keep_story(ordered)

        def keep_story(story: list[Resolved]) -> None:
            self.journal.put(key, story)
            for block_key in block_keys:
                self.journal.forget(block_key)

        for number, block in enumerate(blocks):
            self.workers.make_room()
            if parts := self.journal.get(block_keys[number]):
                self.on_skipped(_characters(block))
                join_if_last(number, parts)
            else:
                task = partial(resolve_block, self.model, block, self.thresholds, False)
                self.workers.start(task, partial(keep_block, number))


def _resolve_story(model: Model, block: Block, thresholds: list[float]) -> list[Resolved]:
    return _join(model, resolve_block(model, block, thresholds, True), thresholds)


def _join(model: Model, parts: list[Resolved], thresholds: list[float]) -> list[Resolved]:
    return [Resolved(join_blocks(model, parts, thresholds[-1]), {})]


def _characters(block: Block) -> int:
    return sum(len(passage.text) for passage in block)
