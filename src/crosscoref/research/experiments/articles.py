"""Scores a model folder on whole articles: from raw text through `resolve`, by heads."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from crosscoref.documents.types import KINDS, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.corpora.corpora import CORPORA, SETS, load_corpus
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.heads import Found, aligned, score_heads
from crosscoref.resolve.resolver import Resolver

BANDS = (0, 0.7, 0.9, 1.01)  # of link scores


def score_articles(model: str, sets: Sequence[str]) -> Iterator[dict[str, str]]:
    """A row for each set, such as "gum-dev", and kind."""
    for name in set(sets) - set(SETS):
        raise CrosscorefError(f"unknown set {name!r}; choose from {', '.join(SETS)}")
    resolver = Resolver.load(model)
    for name in sets:
        corpus, split = SETS[name]
        gold = [*map(_with_heads, load_corpus(corpus, split))]
        result = resolver.resolve([document.text for document in gold])
        found = {
            d.id: resolved.mentions or []
            for d, resolved in zip(gold, result.documents, strict=True)
        }
        labelled = [kind for kind in KINDS if any(m.kind == kind for d in gold for m in d.mentions)]
        for kind in ["all"] if CORPORA[corpus].every_phrase else labelled:
            figures = score_heads(gold, found, kind) | right_by_link_score(gold, found, kind)
            row = {"model": model, "set": name, "kind": kind}
            yield row | {column: str(value) for column, value in figures.items()}


def right_by_link_score(
    gold: Sequence[CorpusDocument], found: Found, kind: str
) -> dict[str, float]:
    """In each band, the percentage of mentions whose gold chain is that of at least half of the
    other gold mentions in their cluster."""
    pairs = [(mention, best) for _, mention, best in aligned(gold, found, kind) if best]
    members: dict[object, Counter[object]] = defaultdict(Counter)
    for mention, best in pairs:
        members[best.cluster][mention.cluster] += 1
    judged = [
        (best.extra["link_score"], 2 * (chains[mention.cluster] - 1) >= chains.total() - 1)
        for mention, best in pairs
        if "link_score" in best.extra and (chains := members[best.cluster]).total() > 1
    ]
    bands = {f"right_from_{a}": [ok for s, ok in judged if a <= s < b] for a, b in pairwise(BANDS)}
    return {name: round(100 * sum(band) / len(band), 1) for name, band in bands.items() if band}


def _with_heads(document: CorpusDocument) -> CorpusDocument:
    """Gives each mention the head and lemma of our parse, unless the corpus names heads."""
    if any("head" in mention.extra for mention in document.mentions):
        return document
    parsed = parse_text(document.text)

    def headed(mention: Mention) -> Mention:
        span = place(parsed, mention)
        return replace(mention, extra={"head": int(parsed.start[span.head]), "lemma": span.lemma})

    return replace(document, mentions=[*map(headed, document.mentions)])
