"""Cuts a story into blocks of bounded size, and resolves one block from raw text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from threading import Lock
from typing import NamedTuple

import numpy as np

from crosscoref.clustering.joint import resolve_jointly
from crosscoref.documents.types import KINDS, Document, Mention
from crosscoref.features.article import Article, Story, in_reading_order, mentions_of
from crosscoref.features.windows import encode_documents
from crosscoref.features.words import word_vectors
from crosscoref.inference.model import Model
from crosscoref.roles.rules import label_roles
from crosscoref.scorers.similarity.representatives import Representatives, representatives
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.parser import parse_text
from crosscoref.syntax.segments import cut
from crosscoref.syntax.spans import Span, place

BLOCK_CHARACTERS = 60_000  # about 10,000 words and 3,000 mentions
_CROWDED = 2500  # mentions
_MENTION_COST = 15  # characters that a given mention counts as, where they are dense
_LOCKS: dict[str, Lock] = defaultdict(Lock)  # spaCy and tokenizers serve one thread at a time
_LEGAL_FORM = re.compile(r"^the |('s|,? (inc|corp|co|ltd|plc|llc)\.?)$")


class Passage(NamedTuple):
    """A document, or a stretch of a long one."""

    document: int  # its number in the story
    offset: int
    text: str
    mentions: list[tuple[int, int, str]] | None  # the given ones, with offsets in the document


class Found(NamedTuple):
    """A resolved mention. Plain values, so that finished work can be stored as JSON."""

    document: int
    start: int
    end: int
    kind: str
    score: float
    cluster: int  # within its kind
    roles: Sequence[int]  # entity clusters, or -1
    rank: int  # as a label for its cluster: 2 for a name, 0 for a pronoun, otherwise 1
    name: str  # of a person, organisation or place, normalised; otherwise ""


@dataclass(frozen=True)
class Resolved:
    mentions: list[Found]
    representatives: dict[str, Representatives]  # by kind; only if other blocks await it


def blocks_of(
    documents: Iterable[Document], limit: int = BLOCK_CHARACTERS
) -> Iterator[list[Passage]]:
    block: list[Passage] = []
    size = 0
    for number, document in enumerate(documents):
        text, given = document.text, document.mentions
        keys = None if given is None else sorted({(m.start, m.end, m.kind) for m in given})
        density = max(1, _MENTION_COST * len(keys or ()) / max(len(text), 1))
        for start, end in cut(text, 0, len(text), max(int(limit / density), 2)):
            cost = int((end - start) * density)
            if block and size + cost > limit:
                yield block
                block, size = [], 0
            inside = None if keys is None else [key for key in keys if start <= key[0] < end]
            block.append(Passage(number, start, text[start:end], inside))
            size += cost
    if block:
        yield block


def resolve_block(
    model: Model, passages: list[Passage], thresholds: Sequence[float], alone: bool
) -> Resolved:
    """`alone` says that the block is its whole story."""
    story = in_reading_order(analyse(model, passages))
    # Memory grows with the square of the mentions, so crowded blocks take turns.
    with _LOCKS["crowded"] if len(mentions_of(story)) > _CROWDED else nullcontext():
        return _cluster(model, story, thresholds, alone)


def _cluster(model: Model, story: Story, thresholds: Sequence[float], alone: bool) -> Resolved:
    reading = model.scorer.read(story)
    clusters = resolve_jointly(reading.task(), thresholds)
    labels = {kind: iter(clusters[kind].tolist()) for kind in KINDS}
    mentions = []
    for article in story:
        numbers = [next(labels[span.kind]) for span in article.spans]
        for span, number in zip(article.spans, numbers, strict=True):
            roles = [numbers[filler] if filler >= 0 else -1 for filler in span.roles]
            rank = {"PROPN": 2, "PRON": 0, "DET": 0}.get(article.parsed.pos[span.head], 1)
            where = int(article.id), span.start, span.end, span.kind
            mentions.append(
                Found(*where, span.score, number, roles, rank, _name(article.parsed, span))
            )
    tables = {} if alone else {kind: first.pairs.table for kind, first in reading.first.items()}
    return Resolved(
        mentions, {k: representatives(table, clusters[k]) for k, table in tables.items()}
    )


def analyse(model: Model, passages: list[Passage]) -> Story:
    """The steps of the pipeline, from `syntax` to `srl`."""
    with _LOCKS["spacy"]:
        readable = [(passage, parsed) for passage in passages if len(parsed := _parse(passage))]
        parses, words = [parsed for _, parsed in readable], {}
        if model.manifest.word != "none":
            words = word_vectors(model.manifest.word, (w for parsed in parses for w in parsed.word))
    encoded = []
    for encoder, spec in zip(model.encoders, model.manifest.encoders, strict=True):
        with _LOCKS[spec.name]:
            encoded.append(encode_documents(encoder, parses, spec.window))
    articles = {
        Article(str(passage.document), parsed, encodings=tuple(encodings), words=words): passage
        for (passage, parsed), *encodings in zip(readable, *encoded, strict=True)
    }
    mentions = {a: [Mention(*key) for key in p.mentions or ()] for a, p in articles.items()}
    if unmarked := [article for article, passage in articles.items() if passage.mentions is None]:
        mentions |= zip(unmarked, model.tagger.detect(unmarked), strict=True)
    return [
        replace(a, spans=label_roles(a.parsed, [place(a.parsed, mention) for mention in found]))
        for a, found in mentions.items()
    ]


def _parse(passage: Passage) -> Parsed:
    parsed = parse_text(passage.text)
    return replace(parsed, start=parsed.start + passage.offset, end=parsed.end + passage.offset)


def _name(parsed: Parsed, span: Span) -> str:
    """The named entity around the head, without titles. A lone surname is too ambiguous."""
    if span.type not in ("person", "organisation", "location") or parsed.pos[span.head] != "PROPN":
        return ""
    outside = np.flatnonzero(
        [parsed.entity[t] != parsed.entity[span.head] for t in range(span.first, span.stop)]
    )
    outside += span.first
    first = outside[outside < span.head].max(initial=span.first - 1) + 1
    stop = outside[outside > span.head].min(initial=span.stop)
    name = _LEGAL_FORM.sub("", parsed.join(list(range(first, stop)))[0].casefold()).replace(".", "")
    return "" if span.type == "person" and " " not in name else name
