"""Puts the trained reader behind the interface that `read` and `link` call."""

from collections.abc import Sequence
from pathlib import Path

from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.chances import join_clusters
from crosscoref.linking.clusters import Joined
from crosscoref.reading.describing import ReadPassage
from crosscoref.reading.mentions import read_parsed
from crosscoref.reading.passages import Passage, parse_passage
from crosscoref.reading.reader import Reader
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.syntax.spans import place
from crosscoref.reading.table import Table


class ReaderSystem:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self.reader, self.lexicon = Reader.load(folder), lexicon
        self.roles = RoleModel.load(folder) if (folder / "roles.json").exists() else None

    def read(self, passage: Passage, threshold: float) -> ReadPassage:
        parsed, given = parse_passage(passage, self.lexicon), None
        if passage.mentions is not None:
            given = [place(parsed, mention) for mention in passage.mentions]
        return read_parsed(self.reader, self.roles, parsed, passage.published, given, threshold)

    def link(self, block: dict[str, Table], thresholds: Sequence[float]) -> dict[str, Joined]:
        return {kind: self.join(kind, [table], thresholds[-1]) for kind, table in block.items()}

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        labels, strength = join_clusters(self.reader, self.lexicon, blocks, threshold)
        return Joined(labels, self.reader.calibrated(kind, strength))
