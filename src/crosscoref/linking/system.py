"""Runs the reader on a block: each passage is read alone, and then their chains are linked."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from crosscoref.documents.types import KINDS, Mention
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.chances import join_clusters
from crosscoref.linking.clusters import Joined
from crosscoref.reading.found import Found, Resolved, found_in, parse_passage
from crosscoref.reading.mentions import Reading, read_parsed
from crosscoref.reading.passages import Passage, pieces_of
from crosscoref.reading.reader import Reader
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.syntax.spans import place
from crosscoref.reading.table import Table, concatenate, digest

_READ_AT_ONCE = 12_000  # characters; the scorer joins a longer text's pieces as it joins texts


class ReaderSystem:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self.reader, self.roles, self.lexicon = Reader.load(folder), RoleModel.load(folder), lexicon

    def resolve(
        self, passages: list[Passage], thresholds: Sequence[float], alone: bool
    ) -> list[Resolved]:
        pieces = [piece for passage in passages for piece in pieces_of(passage, _READ_AT_ONCE)]
        readings = [self.read(piece, thresholds[-1]) for piece in pieces]
        summaries, labels, strengths = {}, {}, {}
        for kind in KINDS:
            tables = [reading.chains[kind] for reading in readings if kind in reading.chains]
            if tables:
                labels[kind], strengths[kind] = self.join(kind, tables, thresholds[-1])
                summaries[kind] = concatenate(tables) | {"cluster": labels[kind]}
        mentions, before = list[Found](), dict.fromkeys(KINDS, 0)  # chains of earlier readings
        for piece, (parsed, spans, chains) in zip(pieces, readings, strict=True):
            rows = [(span, before[span.kind] + span.chain) for span in spans]
            clusters = [int(labels[span.kind][row]) for span, row in rows]
            # A mention is no surer of its cluster than of its chain, or than its chain is.
            links = [float(np.fmin(span.link, strengths[span.kind][row])) for span, row in rows]
            mentions += found_in(piece, parsed, spans, clusters, links)
            for kind, table in chains.items():
                before[kind] += len(table["cluster"])
        return [Resolved(mentions, {} if alone else summaries)]

    def read(self, passage: Passage, threshold: float) -> Reading:
        parsed, keys = parse_passage(passage, self.lexicon), passage.mentions
        given = None if keys is None else [place(parsed, Mention(*key)) for key in keys]
        published = date.fromisoformat(passage.date) if passage.date else None
        reading = read_parsed(self.reader, self.roles, parsed, published, given, threshold)
        for table in reading.chains.values():
            n_chains = len(table["number/size"])
            table["cluster"] = np.arange(n_chains)
            table["id/document"] = np.full(n_chains, digest(str(passage.document)))
            table["id/passage"] = np.full(n_chains, digest(f"{passage.document} {passage.offset}"))
        return reading

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        return join_clusters(self.reader, self.lexicon, blocks, threshold)
