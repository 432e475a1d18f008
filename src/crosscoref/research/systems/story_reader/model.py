"""The similarity scorer, with the story reader's logits as one more feature."""

from pathlib import Path

from crosscoref.reading.table import Table
from crosscoref.research.features.article import Story
from crosscoref.research.systems.joint import Task
from crosscoref.research.systems.similarity.model import EVERY, Reading, SimilarityScorer
from crosscoref.research.systems.story_reader.network import StoryReader
from crosscoref.weights import load_weights, save_weights


class StoryReaderScorer:
    def __init__(self, base: SimilarityScorer, reader: StoryReader, readings: int) -> None:
        self.base, self.reader, self.readings = base, reader, readings

    def read_into(self, tables: dict[str, Table], story: Story, members: slice = EVERY) -> None:
        for kind, logits in self.reader.read(story, members, self.readings).items():
            tables[kind]["pairs/read"] = logits

    def read(self, story: Story) -> Reading:
        tables = self.base.tables(story)
        self.read_into(tables, story)
        return self.base.read(story, tables)

    def prepare(self, story: Story) -> Task:
        return self.read(story).task()

    def save(self, folder: Path) -> None:
        self.base.save(folder / "similarity")
        config = {"kind": "reader", "reader": self.reader.about, "readings": self.readings}
        save_weights(folder / "scorer", config, self.reader.members.state_dict(), half=True)

    @classmethod
    def load(cls, folder: Path) -> "StoryReaderScorer":
        config, state = load_weights(folder / "scorer")
        reader = StoryReader(**config["reader"])
        reader.members.load_state_dict(state)
        return cls(SimilarityScorer.load(folder / "similarity"), reader, config["readings"])
