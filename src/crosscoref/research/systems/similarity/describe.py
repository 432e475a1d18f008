"""Turns mentions into columns, one row a mention, from which every pair feature is computed."""

import re
from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse

from crosscoref.documents.types import ENTITY, ROLES
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.reading.table import Table, bags, concatenate, digest
from crosscoref.reading.times import WEEKDAYS
from crosscoref.research.features.article import Article, Story, mentions_of, terms
from crosscoref.research.systems.rules.facts.reading import NUMBERS
from crosscoref.research.systems.rules.linker.sieve import sieve

_NEAR = 5  # tokens on each side that make a mention's window
_LEAD = 400  # tokens that stand for a document

_PRONOUNS = {
    "male": {"he", "him", "his", "himself"},
    "female": {"she", "her", "hers", "herself"},
    "it": {"it", "its", "itself"},
    "they": {"they", "them", "their", "themselves"},
    "speaker": {"i", "me", "my", "we", "us", "our"},
    "relative": {"who", "whom", "whose", "which", "that", "where"},
}


def _names(p: Parsed, tokens: Iterable[int]) -> list[str]:
    return [p.lemma[t] for t in tokens if p.pos[t] == "PROPN"]


def _numbers(p: Parsed, tokens: Iterable[int]) -> list[str]:
    """The numbers among the tokens, as digits: "seven", "7" and "7th" are all 7."""
    words = (p.word[t].lower().replace(",", "") for t in tokens)
    digits = " ".join(str(NUMBERS.index(w)) if w in NUMBERS else w for w in words)
    return re.findall(r"\d+(?:\.\d+)?", digits)


def _trigrams(text: str) -> list[str]:
    padded = f" {text.lower()} "
    return [f"#{padded[i : i + 3]}" for i in range(len(text))]


def _span_tokens(s: Span) -> range:
    return range(s.first, s.stop)


def _text(p: Parsed, s: Span) -> str:
    return " ".join(p.word[s.first : s.stop][:40]).lower()


def _governor(parsed: Parsed, span: Span) -> int:
    token = int(parsed.head[span.head])
    return int(parsed.head[token]) if parsed.pos[token] == "ADP" else token


def _dependents(p: Parsed, s: Span) -> list[int]:
    children = p.children[s.head]
    return children + [t for child in children if p.pos[child] == "ADP" for t in p.children[child]]


def _phrase(parsed: Parsed, span: Span) -> list[int]:
    """The mention with its close modifiers: "3" in "3 people"."""
    close = ("nummod", "amod", "compound", "nmod", "poss", "appos")
    return [
        *_span_tokens(span),
        *(
            t
            for c in parsed.children[span.head]
            if parsed.dep[c] in close
            for t in parsed.subtree(c)
        ),
    ]


def _modifiers(p: Parsed, s: Span) -> list[int]:
    """The modifiers outside the mention: "second" in "a second attack"."""
    kinds = ("amod", "compound", "nummod", "advmod", "prt")
    return [t for t in p.children[s.head] if p.dep[t] in kinds and t not in _span_tokens(s)]


def _preposition(parsed: Parsed, span: Span) -> list[int]:
    if parsed.pos[span.first] == "ADP":
        return [span.first]
    return [int(parsed.head[span.head])] if parsed.dep[span.head] in ("pobj", "pcomp") else []


def _in_headline(p: Parsed, s: Span) -> bool:
    return p.word[p.sentences[p.sentence[s.head]][1] - 1] not in (".", '"', "'")


def _initials(parsed: Parsed, span: Span) -> str:
    capitals = [word for word in parsed.word[span.first : span.stop] if word[0].isupper()]
    if len(capitals) == 1 and capitals[0].isupper():
        return capitals[0].replace(".", "")
    return "".join(word[0] for word in capitals) if len(capitals) > 1 else ""


def _determiner(p: Parsed, s: Span) -> str:
    return next((p.lemma[t] for t in p.children[s.head] if p.dep[t] == "det"), "")


def _pronoun(name: str) -> Callable[[Parsed, Span], bool]:
    return lambda p, s: s.lemma in _PRONOUNS[name]


MENTION_BAGS: dict[str, Callable[[Parsed, Span], list[str]]] = {
    "characters": lambda p, s: _trigrams(_text(p, s)),
    "head characters": lambda p, s: _trigrams(s.lemma),
    "tokens": lambda p, s: terms(p, _span_tokens(s)),
    "phrase": lambda p, s: terms(p, _phrase(p, s)),
    "phrase numbers": lambda p, s: _numbers(p, _phrase(p, s)),
    "phrase names": lambda p, s: _names(p, _phrase(p, s)),
    "modifiers": lambda p, s: terms(p, _modifiers(p, s)),
    "preposition": lambda p, s: terms(p, _preposition(p, s)),
    "weekday": lambda p, s: [w for w in terms(p, _span_tokens(s)) if w in WEEKDAYS],
    "dependents": lambda p, s: terms(p, _dependents(p, s)),
    "subtree": lambda p, s: terms(p, p.subtree(s.head)),
    "governor": lambda p, s: terms(p, [_governor(p, s)]),
    "window": lambda p, s: terms(p, range(*_window(p, s))),
}
TEXT_BAGS = {"words": terms, "names": _names}  # of each sentence, and of each document
LABELS: dict[str, Callable[[Parsed, Span], str]] = {
    "lemma": lambda p, s: s.lemma,
    "stem": lambda p, s: s.lemma.lower(),
    "prefix": lambda p, s: s.lemma.lower()[:4],
    "text": _text,
    "initials": _initials,
    "tag": lambda p, s: p.tag[s.head],
    "entity type": lambda p, s: p.entity[s.head],
    "dependency": lambda p, s: p.dep[s.head],
}
TRAITS: dict[str, Callable[[Parsed, Span], float]] = {
    "pronoun": lambda p, s: p.pos[s.head] == "PRON",
    "name": lambda p, s: p.pos[s.head] == "PROPN",
    "verb": lambda p, s: p.pos[s.head] in ("VERB", "AUX"),
    "plural": lambda p, s: p.tag[s.head] in ("NNS", "NNPS") or s.lemma in _PRONOUNS["they"],
    "time": lambda p, s: s.type == "time",
    "location": lambda p, s: s.type == "location",
    "person": lambda p, s: s.type == "person",
    "organisation": lambda p, s: s.type == "organization",  # stored models spell the name so
    "definite": lambda p, s: _determiner(p, s) in ("the", "this", "that"),
    "indefinite": lambda p, s: _determiner(p, s) in ("a", "an", "another"),
    "root": lambda p, s: p.dep[s.head] == "ROOT",
    "subject": lambda p, s: p.dep[s.head].startswith("nsubj"),
    "reports": lambda p, s: any(p.dep[t] == "ccomp" for t in p.children[s.head]),
    **{name: _pronoun(name) for name in _PRONOUNS},
    "modifier": lambda p, s: p.dep[s.head] in ("compound", "amod", "nmod"),
    "in relative clause": lambda p, s: p.dep[s.head] in ("relcl", "acl"),
    "in headline": _in_headline,
}
_PLACES: dict[str, Callable[[Parsed, Span], float]] = {
    "length": lambda p, s: np.log(s.stop - s.first),
    "depth": lambda p, s: np.log1p(min(p.sentence[s.head], 8)),
    "confidence": lambda p, s: s.score,
}
PLACES = tuple(_PLACES)


def describe(story: Story, kind: str) -> Table:
    """Raw columns for the story's mentions of one kind, of which there must be some."""
    mentions = mentions_of(story, kind)
    table: Table = {}
    for name, bag in MENTION_BAGS.items():
        table[f"bag/{name}"] = bags(bag(article.parsed, s) for article, s in mentions)
    for name, label in LABELS.items():
        values = (label(article.parsed, s) for article, s in mentions)
        table[f"id/{name}"] = np.array([digest(value) for value in values])  # "" gives 0
    for name, trait in (TRAITS | _PLACES).items():
        table[f"number/{name}"] = np.array(
            [trait(article.parsed, s) for article, s in mentions], np.float32
        )
    parts = [
        _in_article(article, spans)
        for article in story
        if (spans := [s for s in article.spans if s.kind == kind])
    ]
    return table | concatenate(parts) | _chains(story, kind, table)


def _window(parsed: Parsed, span: Span) -> tuple[int, int]:
    first, stop = parsed.sentences[parsed.sentence[span.head]]
    return max(span.first - _NEAR, first), min(span.stop + _NEAR, stop)


def _in_article(article: Article, spans: list[Span]) -> Table:
    parsed = article.parsed
    heads = np.array([span.head for span in spans])
    numbers, sentence = np.unique(parsed.sentence[heads], return_inverse=True)
    sentences = [parsed.sentences[number] for number in numbers]
    # A long document comes in passages; adding their offsets keeps their positions apart.
    origin = (digest(article.id) << 24) + int(parsed.start[0])
    table: Table = {
        "id/document": np.full(len(spans), digest(article.id)),
        "id/passage": np.full(len(spans), origin),
        "id/sentence": origin + parsed.sentence[heads],
        "id/token": origin + heads,
        "id/governor": origin + parsed.head[heads],
        "id/grandparent": origin + parsed.head[parsed.head[heads]],
    }
    for name, bag in TEXT_BAGS.items():
        table[f"bag/sentence {name}"] = bags(bag(parsed, range(*s)) for s in sentences)[sentence]
        lead = bags([bag(parsed, range(min(len(parsed), _LEAD)))])
        table[f"bag/document {name}"] = lead[np.zeros(len(spans), int)]
    for role, name in enumerate(ROLES):
        fillers = (article.spans[s.roles[role]] if s.roles[role] >= 0 else None for s in spans)
        table[f"bag/{name}"] = bags(terms(parsed, _span_tokens(f)) if f else [] for f in fillers)
    views = {
        "head": [(span.head, span.head + 1) for span in spans],
        "span": [(span.first, span.stop) for span in spans],
        "window": [_window(parsed, span) for span in spans],
    }
    for number, encoding in enumerate(article.encodings):
        means = encoding.mean([r for ranges in (*views.values(), sentences) for r in ranges])
        *parts, sentence_means = np.split(means, np.arange(1, len(views) + 1) * len(spans))
        table |= {f"vector/{view} {number}": part for view, part in zip(views, parts, strict=True)}
        table[f"vector/sentence {number}"] = sentence_means[sentence, -1:]
    if article.words:
        static = [
            [article.word_vector([s.head]), article.word_vector(_span_tokens(s))] for s in spans
        ]
        table["vector/static"] = np.array(static, dtype=np.float32)
    return table


def _chains(story: Story, kind: str, table: Table) -> Table:
    """A column with the words of all mentions in each one's rule-based chain."""
    n = len(table["id/lemma"])
    chain = sieve(story) if kind == ENTITY else np.arange(n)
    members = sparse.csr_matrix((1 - table["number/pronoun"], (chain, np.arange(n))))
    return {"bag/chain": (members @ table["bag/phrase"]).sign()[chain]}
