"""Cuts a story into blocks of bounded size, resolves each from raw text, and joins them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import date
from threading import Lock
from typing import NamedTuple

import numpy as np

from crosscoref.documents.fields import blanked, furniture_of
from crosscoref.documents.types import ENTITY, KINDS, Document, Mention
from crosscoref.features.article import Article, Story, in_reading_order, mentions_of
from crosscoref.features.windows import encode_documents
from crosscoref.features.words import word_vectors
from crosscoref.inference import steps
from crosscoref.inference.found import Found, found_in
from crosscoref.inference.merging import cluster
from crosscoref.inference.model import Model
from crosscoref.lexicon.lists import Lexicon
from crosscoref.scorers.table import Table
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.parser import parse_text
from crosscoref.syntax.segments import cut
from crosscoref.syntax.spans import NO_FILLER, place

BLOCK_CHARACTERS = 60_000  # about 10,000 words and 3,000 mentions
MOST_MENTIONS = 1800  # of one kind, compared at once
_CROWDED = 1500  # mentions
_MENTION_COST = 15  # characters that a given mention counts as, where they are dense
_LOCKS: dict[str, Lock] = defaultdict(Lock)  # spaCy and tokenizers serve one thread at a time


class Passage(NamedTuple):
    """A document, or a stretch of a long one."""

    document: int  # its number in the story
    offset: int
    text: str
    mentions: list[tuple[int, int, str]] | None  # the given ones, with offsets in the document
    date: str = ""  # of publication


@dataclass(frozen=True)
class Resolved:
    mentions: list[Found]
    summaries: dict[str, Table]  # by kind; only if other blocks await it


def blocks_of(
    documents: Iterable[tuple[Document, date | None]], limit: int = BLOCK_CHARACTERS
) -> Iterator[list[Passage]]:
    block: list[Passage] = []
    size = 0
    for number, (document, day) in enumerate(documents):
        text, given = _text_to_read(document), document.mentions
        keys = None if given is None else sorted({(m.start, m.end, m.kind) for m in given})
        density = max(1, _MENTION_COST * len(keys or ()) / max(len(text), 1))
        for start, end in cut(text, 0, len(text), max(int(limit / density), 2)):
            cost = int((end - start) * density)
            if block and size + cost > limit:
                yield block
                block, size = [], 0
            inside = None if keys is None else [key for key in keys if start <= key[0] < end]
            block.append(Passage(number, start, text[start:end], inside, str(day or "")))
            size += cost
    if block:
        yield block


def _text_to_read(document: Document) -> str:
    """Furniture is blanked, and so never parsed, unless it holds a mention that the user gave."""
    given = document.mentions or ()
    unread = (
        (start, end)
        for start, end in furniture_of(document)
        if not any(mention.start < end and start < mention.end for mention in given)
    )
    return blanked(document.text, unread)


def resolve_block(
    model: Model, passages: list[Passage], thresholds: Sequence[float], alone: bool
) -> list[Resolved]:
    """One result, unless its mentions are too many. `alone` says that it is its whole story."""
    articles = analyse(model, passages)
    texts = {a.parsed: (p.text, p.offset) for a, p in zip(articles, passages, strict=True)}
    parts, resolved = list(_parts(in_reading_order([a for a in articles if len(a.parsed)]))), []
    for part in parts:
        # Memory grows with the square of the mentions, so crowded blocks take turns.
        with _LOCKS["crowded"] if len(mentions_of(part)) > _CROWDED else nullcontext():
            found = cluster(model.scorer, part, thresholds, summarise=not alone or len(parts) > 1)
        mentions = [m for a in part for m in found_in(a, *texts[a.parsed], found)]
        resolved.append(Resolved(mentions, found.summaries))
    return resolved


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


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def join_blocks(model: Model, blocks: list[Resolved], threshold: float) -> list[Found]:
    """The mentions of a story's blocks, with cluster numbers that hold across them."""
    if len(blocks) == 1:
        return blocks[0].mentions
    merged: dict[tuple[int, str, int], tuple[int, float | None]] = {}
    for kind in KINDS:
        if present := {n: b.summaries[kind] for n, b in enumerate(blocks) if kind in b.summaries}:
            own = ((n, kind, c) for n, t in present.items() for c in range(t["cluster"].max() + 1))
            labels, strength = model.scorer.join(kind, list(present.values()), threshold)
            joined = zip(labels.tolist(), map(_known, strength), strict=True)
            merged |= zip(own, joined, strict=True)
    numbers: dict[object, int] = {}

    def number(block: int, kind: str, own: int) -> int:
        key = block, kind, own
        return numbers.setdefault((kind, merged[key][0]) if key in merged else key, len(numbers))

    return [
        m._replace(
            cluster=number(n, m.kind, m.cluster),
            roles=[number(n, ENTITY, filler) if filler >= 0 else NO_FILLER for filler in m.roles],
            more=[(role, number(n, ENTITY, filler)) for role, filler in m.more],
            link=m.link or merged.get((n, m.kind, m.cluster), (0, None))[1],
        )
        for n, block in enumerate(blocks)
        for m in block.mentions
    ]


def analyse(model: Model, passages: list[Passage]) -> Story:
    """The steps of the pipeline, from `syntax` to `srl`: an article for each passage."""
    with _LOCKS["spacy"]:
        parses, words = [_parse(passage, model.lexicon) for passage in passages], {}
        if model.manifest.word != "none":
            words = word_vectors(model.manifest.word, (w for parsed in parses for w in parsed.word))
    encoded = []
    for encoder, spec in zip(model.encoders, model.manifest.encoders, strict=True):
        with _LOCKS[spec.name]:
            encoded.append(encode_documents(encoder, parses, spec.window))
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
            steps.detect(unmarked, model.tagger) if unmarked and model.tagger else (),
            strict=True,
        )
    )

    def labelled(article: Article, passage: Passage) -> Article:
        mentions = detected.get(article) or [Mention(*key) for key in passage.mentions or ()]
        placed = replace(article, spans=[place(article.parsed, mention) for mention in mentions])
        return steps.label(
            steps.link(placed, model.linker, given=article not in detected), model.roles
        )

    return [*map(labelled, articles, passages)]


def _parse(passage: Passage, lexicon: Lexicon) -> Parsed:
    parsed = parse_text(passage.text, lexicon)
    if passage.mentions and not len(parsed):
        parsed = parse_text("-", lexicon)  # a given mention needs a token, though it be invisible
    return replace(parsed, start=parsed.start + passage.offset, end=parsed.end + passage.offset)
