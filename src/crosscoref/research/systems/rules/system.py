"""Runs a model folder that the pipeline exported, behind the same interface as the reader."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import nan
from types import SimpleNamespace
from typing import Any

import numpy as np

from crosscoref.documents.types import KINDS, ORGANIZATION
from crosscoref.errors import CrosscorefError
from crosscoref.linking.clusters import Joined
from crosscoref.reading.describing import ReadPassage
from crosscoref.reading.passages import Passage, parse_passage
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import NO_FILLER, Span, place
from crosscoref.reading.table import Table
from crosscoref.research.features.article import Article
from crosscoref.research.features.transformer import TransformerEncoder
from crosscoref.research.features.windows import encode_documents
from crosscoref.research.features.words import word_vectors
from crosscoref.research.systems.detector.tagger import Tagger
from crosscoref.research.systems.joint import reported, resolve_jointly
from crosscoref.research.systems.loading import load_scorer
from crosscoref.research.systems.rules import steps
from crosscoref.research.systems.rules.chain.describe import chains_of
from crosscoref.research.systems.rules.chain.model import ChainScorer
from crosscoref.research.systems.rules.linker.model import Linker
from crosscoref.research.systems.similarity.describe import describe
from crosscoref.research.systems.similarity.model import SimilarityScorer
from crosscoref.research.systems.similarity.representatives import representatives
from crosscoref.resolve.model import Model

_POSITIONS = "id/chain", "id/sentence", "id/token", "id/governor", "id/grandparent"


class RuleSystem:
    """A detector, a linker and a role labeller find the mentions. A subclass scores them."""

    def __init__(self, model: Model, scorer: Any) -> None:
        folder, manifest = model.folder, model.manifest
        self.scorer, self.lexicon, self.word = scorer, model.lexicon, manifest.word
        self.tagger = Tagger.load(folder) if model.has("tagger") else None
        self.linker = Linker.load(folder) if model.has("linker") else None
        self.roles = RoleModel.load(folder) if model.has("roles") else None
        self.encoders = [
            (TransformerEncoder(spec.name, spec.layers, spec.revision), spec.window)
            for spec in manifest.encoders
        ]

    def analyse(self, passage: Passage) -> Article:
        """The steps of the pipeline, from `syntax` to `srl`."""
        parsed, mentions = parse_passage(passage, self.lexicon), passage.mentions
        if not len(parsed):
            return Article("", parsed)
        words = {} if self.word == "none" else word_vectors(self.word, parsed.word)
        encoded = (encode_documents(encoder, [parsed], window) for encoder, window in self.encoders)
        article = Article(
            "", parsed, [], tuple(e for [e] in encoded), words, date=passage.published
        )
        if mentions is None and self.tagger:
            [mentions] = steps.detect([article], self.tagger)
        article = replace(article, spans=[place(parsed, mention) for mention in mentions or ()])
        article = steps.link(article, self.linker, given=passage.mentions is not None)
        return steps.label(article, self.roles)


class ChainSystem(RuleSystem):
    """The chain scorer compares the linker's chains, as the reader compares its own."""

    def read(self, passage: Passage, threshold: float) -> ReadPassage:
        article = self.analyse(passage)
        chains, tables, rows = chains_of(article), {}, dict[tuple[str, int], int]()
        for kind in KINDS:
            if of_kind := [chain for chain in chains if chain.first.kind == kind]:
                tables[kind] = self.scorer.table([of_kind])
                rows |= {(kind, chain.first.chain): row for row, chain in enumerate(of_kind)}
        spans = [
            replace(span, chain=-1, link=nan)
            if span.link <= threshold
            else replace(span, chain=rows[span.kind, span.chain])
            for span in article.spans
        ]
        return article.parsed, spans, tables

    def link(self, block: dict[str, Table], thresholds: Sequence[float]) -> dict[str, Joined]:
        return {kind: self.join(kind, [table], thresholds[-1]) for kind, table in block.items()}

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        return self.scorer.join(kind, [*map(_placed, blocks)], threshold)


class SimilaritySystem(RuleSystem):
    """The similarity scorer compares mentions, so each is a chain of its own. Its second pass
    looks at their sentences and roles, which travel in further columns."""

    def read(self, passage: Passage, threshold: float) -> ReadPassage:
        article, spans, tables = self.analyse(passage), [], {}
        numbers: dict[str, list[int]] = {kind: [] for kind in KINDS}
        for number, span in enumerate(article.spans):
            name = span.name if self.linker else _name(article.parsed, span)
            spans.append(replace(span, chain=len(numbers[span.kind]), link=nan, name=name))
            numbers[span.kind].append(number)
        for kind in filter(numbers.get, KINDS):
            tables[kind] = describe([article], kind) | {
                "span/number": np.array(numbers[kind]),
                "span/score": np.array([spans[n].score for n in numbers[kind]]),
                "span/roles": np.array([spans[n].roles for n in numbers[kind]]),
            }
        return article.parsed, spans, tables

    def link(self, block: dict[str, Table], thresholds: Sequence[float]) -> dict[str, Joined]:
        tables = {kind: self.scorer.normalizer(_placed(table)) for kind, table in block.items()}
        task, linked = self.scorer.read(_outline(tables), tables).task(), {}
        start = {kind: table["cluster"] for kind, table in block.items()}
        clusters = resolve_jointly(replace(task, start=start), thresholds)
        for kind in tables:
            keys = task.mentions[kind]
            kept = reported(keys, clusters[kind], task.keep)
            # A cluster from before is kept if any of its mentions is.
            labels = np.full(start[kind].max() + 1, -1)
            np.maximum.at(labels, start[kind], [kept.get(key, -1) for key in keys])
            firsts = np.unique(start[kind], return_index=True)[1]
            linked[kind] = Joined(labels, task.strength(kind, clusters[kind])[firsts])
        return linked

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        if kind not in self.scorer.kinds:  # training had no links of it
            n_clusters = sum(block["cluster"].max() + 1 for block in blocks)
            return Joined(np.arange(n_clusters), np.full(n_clusters, nan))
        tables = (self.scorer.normalizer(_placed(block)) for block in blocks)
        return self.scorer.join(kind, [representatives(t, t["cluster"]) for t in tables], threshold)


def load_system(model: Model) -> ChainSystem | SimilaritySystem:
    scorer = load_scorer(model.folder)
    if isinstance(scorer, ChainScorer):
        return ChainSystem(model, scorer)
    if isinstance(scorer, SimilarityScorer):
        return SimilaritySystem(model, scorer)
    raise CrosscorefError(f"{model.folder}: its kind of scorer cannot read raw text")


def _placed(table: Table) -> Table:
    """Offsets positions by document, since each was read alone and so counts from 0."""
    origin = table["id/document"] << 24
    return table | {name: origin + table[name] for name in _POSITIONS if name in table}


def _outline(tables: dict[str, Table]) -> list[Article]:
    """An article for each passage, with as much of each span as the second pass reads."""
    passages: dict[int, list[Any]] = defaultdict(list)
    for kind, table in tables.items():
        columns = ("id/passage", "span/number", "span/score", "span/roles", "id/sentence")
        for passage, *values in zip(*(table[name].tolist() for name in columns), strict=True):
            passages[passage].append((kind, *values))
    articles = []
    for passage, rows in sorted(passages.items()):
        places = {number: place for place, (_, number, *_) in enumerate(rows)}
        spans = [
            Span(n, n, kind, score, n, n, n, "", "", tuple(places.get(f, NO_FILLER) for f in roles))
            for n, (kind, _, score, roles, _) in enumerate(rows)
        ]
        parsed: Any = SimpleNamespace(sentence=[sentence for *_, sentence in rows])
        articles.append(Article(str(passage), parsed, spans))
    return articles


def _name(parsed: Parsed, span: Span) -> str:
    """The named entity that the parser found at its head, for a model without a linker."""
    if span.type not in ("person", ORGANIZATION, "location") or parsed.pos[span.head] != "PROPN":
        return ""
    first, stop = span.head, span.head + 1
    while first > span.first and parsed.entity[first - 1] == parsed.entity[span.head]:
        first -= 1
    while stop < span.stop and parsed.entity[stop] == parsed.entity[span.head]:
        stop += 1
    return parsed.join(list(range(first, stop)))[0]
