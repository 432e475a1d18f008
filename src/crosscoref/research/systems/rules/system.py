"""Runs a model folder that the pipeline exported: a detector, a linker and a scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from math import nan

from crosscoref.documents.types import KINDS, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.linking.clusters import Joined
from crosscoref.reading.found import Found, Resolved, found_in, parse_passage
from crosscoref.reading.passages import Passage
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.syntax.spans import NO_FILLER, place
from crosscoref.reading.table import Table
from crosscoref.research.features.article import Article, Story, in_reading_order
from crosscoref.research.features.transformer import TransformerEncoder
from crosscoref.research.features.windows import encode_documents
from crosscoref.research.features.words import word_vectors
from crosscoref.research.systems.base import Joiner
from crosscoref.research.systems.detector.tagger import Tagger
from crosscoref.research.systems.loading import load_scorer
from crosscoref.research.systems.merging import Clustered, cluster
from crosscoref.research.systems.rules import steps
from crosscoref.research.systems.rules.facts.reading import exact_name
from crosscoref.research.systems.rules.linker.model import Linker
from crosscoref.resolve.model import Model

MOST_MENTIONS = 1800  # of one kind, compared at once


class RuleSystem:
    def __init__(self, model: Model) -> None:
        folder, manifest = model.folder, model.manifest
        if not isinstance(scorer := load_scorer(folder), Joiner):
            raise CrosscorefError(f"{folder}: its kind of scorer cannot read raw text")
        self.scorer, self.lexicon, self.word = scorer, model.lexicon, manifest.word
        self.tagger = Tagger.load(folder) if model.has("tagger") else None
        self.linker = Linker.load(folder) if model.has("linker") else None
        self.roles = RoleModel.load(folder) if model.has("roles") else None
        self.encoders = [
            (TransformerEncoder(spec.name, spec.layers, spec.revision), spec.window)
            for spec in manifest.encoders
        ]

    def resolve(
        self, passages: list[Passage], thresholds: Sequence[float], alone: bool
    ) -> list[Resolved]:
        """One result, unless its mentions are too many."""
        articles = analyse(self, passages)
        passage_of = {a.parsed: passage for a, passage in zip(articles, passages, strict=True)}
        parts, resolved = [*_parts(in_reading_order([a for a in articles if len(a.parsed)]))], []
        for part in parts:
            found = cluster(self.scorer, part, thresholds, summarise=not alone or len(parts) > 1)
            mentions = [m for a in part for m in _found(passage_of[a.parsed], a, found)]
            resolved.append(Resolved(mentions, found.summaries))
        return resolved

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        return self.scorer.join(kind, blocks, threshold)


def _found(passage: Passage, article: Article, clustered: Clustered) -> Iterator[Found]:
    keys = [article.key(span) for span in article.spans]
    numbers = [clustered.numbers.get(key, ("", NO_FILLER))[1] for key in keys]
    links = [clustered.strength.get(key, nan) for key in keys]
    spans = [
        span if span.chain >= 0 else replace(span, name=exact_name(article.parsed, span))
        for span in article.spans
    ]
    return found_in(passage, article.parsed, spans, numbers, links)


def _parts(story: Story) -> Iterator[Story]:
    part: Story = []
    counts = dict.fromkeys(KINDS, 0)
    for article in story:
        first = 0
        for number, span in enumerate(article.spans):
            if counts[span.kind] == MOST_MENTIONS:
                yield [*part, _between(article, first, number)]
                part, counts, first = [], dict.fromkeys(KINDS, 0), number
            counts[span.kind] += 1
        part.append(_between(article, first, len(article.spans)))
    yield part


def _between(article: Article, first: int, stop: int) -> Article:
    if (first, stop) == (0, len(article.spans)):
        return article
    spans = [
        replace(
            s,
            roles=tuple(n - first if first <= n < stop else NO_FILLER for n in s.roles),
            more=tuple((role, n - first) for role, n in s.more if first <= n < stop),
        )
        for s in article.spans[first:stop]
    ]
    return replace(article, spans=spans)


def analyse(system: RuleSystem, passages: list[Passage]) -> Story:
    """The steps of the pipeline, from `syntax` to `srl`: an article for each passage."""
    parses, words = [parse_passage(passage, system.lexicon) for passage in passages], {}
    if system.word != "none":
        words = word_vectors(system.word, (word for parsed in parses for word in parsed.word))
    encoded = [encode_documents(encoder, parses, window) for encoder, window in system.encoders]
    articles = [
        Article(
            str(p.document),
            parsed,
            [],
            tuple(own),
            words,
            date=date.fromisoformat(p.date) if p.date else None,
        )
        for p, parsed, *own in zip(passages, parses, *encoded, strict=True)
    ]
    unmarked = [
        a for a, passage in zip(articles, passages, strict=True) if passage.mentions is None
    ]
    detected = dict(
        zip(
            unmarked,
            steps.detect(unmarked, system.tagger) if unmarked and system.tagger else (),
            strict=True,
        )
    )

    def labelled(article: Article, passage: Passage) -> Article:
        mentions = detected.get(article) or [Mention(*key) for key in passage.mentions or ()]
        placed = replace(article, spans=[place(article.parsed, mention) for mention in mentions])
        return steps.label(
            steps.link(placed, system.linker, given=article not in detected), system.roles
        )

    return [*map(labelled, articles, passages)]
