"""Turns each chain into one row. An event without a chain is a chain of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from crosscoref.documents.types import EVENT, ORGANIZATION, ROLES
from crosscoref.lexicon.lists import Senses
from crosscoref.reading.names import full_names, read_name
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.reading.table import Table, bags, concatenate, digest, terms
from crosscoref.research.features.article import Article
from crosscoref.research.systems.rules.facts.dates import stated_time
from crosscoref.research.systems.rules.facts.reading import gender_of, quantity_of
from crosscoref.research.systems.rules.facts.record import Interval, Quantity

_READ = 4  # mentions of a chain whose surroundings describe it
_LEAD = 60  # tokens that stand for a document
_CLOSE = ("nummod", "amod", "compound", "nmod", "poss")
NEVER = date.max.toordinal()


@dataclass(frozen=True, eq=False)
class Chain:
    article: Article
    spans: list[Span]
    others: dict[tuple[int, str], "Chain"]  # all of its article's, by chain number and kind

    @cached_property
    def p(self) -> Parsed:
        return self.article.parsed

    @cached_property
    def worded(self) -> list[Span]:
        return [span for span in self.spans if self.p.pos[span.head] != "PRON"]

    @cached_property
    def read(self) -> list[Span]:
        return (self.worded or self.spans)[:_READ]

    @cached_property
    def first(self) -> Span:
        return self.read[0]

    @cached_property
    def names(self) -> list[str]:
        """The fullest, and its aliases."""
        return full_names([s.name for s in self.spans if s.name], self.first.type, self.p.lexicon)

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @cached_property
    def words(self) -> list[str]:
        """All that it is called. Initials let "GM" meet "General Motors"."""
        name = read_name(self.name, self.first.type, self.p.lexicon)
        own = (t for span in self.worded for t in range(span.first, span.stop))
        return [*terms(self.p, own), *name.words, *name.initials]

    @cached_property
    def quantity(self) -> Quantity | None:
        found = [quantity for span in self.spans if (quantity := quantity_of(self.p, span))]
        figures = frozenset().union(*(quantity.figures for quantity in found))
        return found[0]._replace(figures=figures) if found else None

    @property
    def figures(self) -> list[str]:
        return sorted(self.quantity.figures) if self.quantity else []

    @cached_property
    def senses(self) -> Senses:
        lemma, lexicon = self.first.lemma, self.p.lexicon
        phrasal = (f"{lemma}_{self.p.lemma[t]}" for t in self.dependents(self.first, "prt"))
        return lexicon.senses_of(next((own for own in phrasal if own in lexicon.senses), lemma))

    @cached_property
    def date(self) -> str:
        return max((span.date for span in self.spans), key=len)

    def filler(self, role: str) -> "Chain | None":
        filled = (n for span in self.spans if (n := span.roles[ROLES.index(role)]) >= 0)
        span = next((self.article.spans[number] for number in filled), None)
        return self.others[span.chain, span.kind] if span else None

    def filler_words(self, *roles: str) -> list[str]:
        fillers = filter(None, map(self.filler, roles))
        return [word for chain in fillers for word in (*chain.words, *chain.figures)]

    @cached_property
    def takers(self) -> list["Chain"]:
        """Its own participants, and those that they belong to: the firm of "the firm's plant"."""
        spans = self.article.spans
        own = [spans[n] for s in self.spans for role, n in s.fillers if role.startswith("arg")]
        owners = {t for span in own for t in self.dependents(span, "poss", "compound", "appos")}
        own += [span for span in spans if span.head in owners and span.name] if owners else []
        return [*dict.fromkeys(self.others[span.chain, span.kind] for span in own)]

    @cached_property
    def parties(self) -> list["Chain"]:
        """A bare noun has the participants of its verb, as in "filed for bankruptcy", or of the
        last like event before it, as "the deal" has."""
        if self.takers or self.first.kind != EVENT:
            return self.takers
        above, kinds = _governor(self.p, self.first), {*self.senses.kinds, self.first.lemma}
        events = [c for c in reversed(self.others.values()) if c.first.kind == EVENT and c.takers]
        verb = (c for c in events if any(span.head in above for span in c.spans))
        before = (c for c in events if c.first.start < self.first.start)
        alike = (c for c in before if not kinds.isdisjoint([*c.senses.meanings, c.first.lemma]))
        return next((c.takers for found in (verb, alike) for c in found), [])

    @cached_property
    def places(self) -> list["Chain"]:
        """Named ones: its own, or that of the nearest phrase such as "in Leeds" in its clause."""
        if self.first.kind != EVENT:
            return []
        if (own := self.filler("location")) and own.name:
            return [own]
        p, under = self.p, set(self.p.subtree(self.first.head))
        found = (
            s for s in self.article.spans if s.head in under and s.name and s.type == "location"
        )
        return [self.others[s.chain, s.kind] for s in found if p.lemma[p.head[s.head]] == "in"][:1]

    def around(self, tokens: Callable[[Span], list[int] | range]) -> list[str]:
        return terms(self.p, (token for span in self.read for token in tokens(span)))

    def dependents(self, span: Span, *relations: str) -> list[int]:
        return self.p.dependents(span.head, *relations)

    def sentence(self, span: Span) -> range:
        return range(*self.p.sentences[self.p.sentence[span.head]])

    @cached_property
    def days(self) -> tuple[int, int]:
        """The first and last on which it can have happened."""
        if self.date:
            first, stop = Interval.of(self.date)
            return first, stop - 1
        past = self.p.tag[self.first.head] == "VBD" and self.first.status == "stated"
        return 0, self.article.date.toordinal() + 1 if past and self.article.date else NEVER


def chains_of(article: Article) -> list[Chain]:
    members = defaultdict(list)
    for span in article.spans:
        members[span.chain, span.kind].append(span)
    chains: dict[tuple[int, str], Chain] = {}
    chains |= {key: Chain(article, spans, chains) for key, spans in members.items()}
    return list(chains.values())


@lru_cache(maxsize=2**16)
def _stem(lemma: str) -> str:
    """So that "shooting" meets "shoot", and "approval" "approve"."""
    return re.sub(r"(?<=\w{3})(ings?|e?s|ed|e|ation|ion|ment|al|ly)$", "", lemma)


def _governor(p: Parsed, span: Span) -> list[int]:
    token = int(p.head[span.head])
    return [int(p.head[token]) if p.pos[token] == "ADP" else token]


def _objects(c: Chain, span: Span) -> list[int]:
    return [t for child in c.dependents(span, "prep") for t in c.p.children[child]]


def _determiner(c: Chain) -> str:
    return next((c.p.lemma[t] for t in c.dependents(c.first, "det")), "")


def _gender(c: Chain) -> str:
    used = {gender_of(c.p, span) for span in c.spans}
    return "he" if "he" in used else "she" if "she" in used else ""


def _named_filler(c: Chain, role: str) -> Chain | None:
    """One that can tell events apart: not a headline's "Teen", nor one chain in both roles."""
    filler = c.filler(role)
    if not filler or c.filler("arg0") is c.filler("arg1"):
        return None
    known = any(span.name and c.p.entity[span.head] for span in filler.spans)
    return filler if known or len(filler.name.split()) > 1 else None


def _filler_name(role: str) -> Callable[[Chain], str]:
    return lambda c: filler.name if (filler := _named_filler(c, role)) else ""


def _filler_type(role: str) -> Callable[[Chain], str]:
    return lambda c: filler.first.type if (filler := _named_filler(c, role)) else ""


def _amount(c: Chain) -> str:
    """What was lost, paid or raised, which reports round as they please."""
    filler = c.filler("arg1")
    if not (
        filler and filler.quantity and len(filler.figures) == 1 and filler.first.type == "amount"
    ):
        return ""
    return str(filler.quantity._replace(rough=True))


def _names(chains: list[Chain]) -> str:
    return "|".join([name[:60].replace("|", " ") for chain in chains for name in chain.names][:4])


def _senses(part: str) -> Callable[[Chain], list[str]]:
    return lambda c: [
        f"{'#' * (part in ('meanings', 'kinds'))}{x}" for x in getattr(c.senses, part)
    ]


BAGS: dict[str, Callable[[Chain], list[str]]] = {
    "heads": lambda c: [span.lemma for span in c.worded],
    "words": lambda c: c.words,
    "characters": lambda c: [
        f"#{f' {c.first.lemma} '[i : i + 3]}" for i in range(len(c.first.lemma[:20]))
    ],
    "modifiers": lambda c: c.around(lambda s: c.dependents(s, *_CLOSE) + _objects(c, s)),
    "figures": lambda c: c.figures,
    "governor": lambda c: c.around(lambda s: _governor(c.p, s)),
    "content": lambda c: c.around(lambda s: c.p.subtree(s.head)[1:40]),
    "near": lambda c: c.around(lambda s: [t for t in c.sentence(s) if 0 < abs(t - s.head) < 6]),
    "sentence": lambda c: terms(c.p, c.sentence(c.first)),
    **{part: _senses(part) for part in Senses._fields},
    "arg0": lambda c: c.filler_words("arg0"),
    "arg1": lambda c: c.filler_words("arg1"),
    "participants": lambda c: c.filler_words("arg0", "arg1"),
    "parties": lambda c: [word for party in c.parties for word in party.words],
    "location": lambda c: c.filler_words("location"),
    "place": lambda c: [word for own in c.places for word in own.name.lower().split()],
}
TEXTS: dict[str, Callable[[Chain], str]] = {
    "name": lambda c: "|".join(name[:200].replace("|", " ") for name in c.names[:3]),
    "type": lambda c: c.first.type,
    "lemma": lambda c: c.first.lemma[:30],
    "quantity": lambda c: str(c.quantity or ""),
    "gender": _gender,
    "time": lambda c: stated_time(c.p, c.first.head) if c.first.kind == "event" else "",
    "actor": _filler_name("arg0"),
    "target": _filler_name("arg1"),
    "party": lambda c: _names(c.parties),
    "firms": lambda c: _names([own for own in c.parties if own.first.type == ORGANIZATION]),
    "place": lambda c: _names(c.places),
    "amount": _amount,
    "actor type": _filler_type("arg0"),
    "target type": _filler_type("arg1"),
}
TRAITS: dict[str, Callable[[Chain], float]] = {
    "pronoun": lambda c: not c.worded,
    "named": lambda c: bool(c.name),
    "verb": lambda c: c.p.pos[c.first.head] in ("VERB", "AUX"),
    "plural": lambda c: c.p.tag[c.first.head] in ("NNS", "NNPS"),
    "definite": lambda c: _determiner(c) in ("the", "this", "that"),
    "indefinite": lambda c: _determiner(c) in ("a", "an", "another"),
    "modifier": lambda c: c.p.dep[c.first.head] in ("compound", "amod", "nmod"),
    "root": lambda c: c.p.dep[c.first.head] == "ROOT",
    "saying": lambda c: c.first.lemma in c.p.lexicon.saying and c.p.pos[c.first.head] == "VERB",
    "reports": lambda c: bool(c.dependents(c.first, "ccomp")),
    "negated": lambda c: all(span.status == "negated" for span in c.read),
    "possible": lambda c: all(span.status == "possible" for span in c.read),
    "person": lambda c: c.first.type == "person",
    "organisation": lambda c: c.first.type == ORGANIZATION,  # stored models spell the name so
    "location": lambda c: c.first.type == "location",
    "measure": lambda c: c.first.type in ("time", "amount"),
}
_NUMBERS: dict[str, Callable[[Chain], float]] = {
    "size": lambda c: np.log(min(len(c.spans), 4)),
    "depth": lambda c: np.log1p(min(c.p.sentence[c.first.head], 8)),
    "confidence": lambda c: c.first.score,
    "published": lambda c: c.article.date.toordinal() if c.article.date else np.nan,
    "earliest": lambda c: c.days[0],
    "latest": lambda c: c.days[1],
}


def describe(articles: list[list[Chain]]) -> Table:
    """Raw columns for some chains of each article."""
    chains = [chain for own in articles for chain in own]
    table: Table = {f"bag/{name}": bags(map(bag, chains)) for name, bag in BAGS.items()}
    rows = np.repeat(np.arange(len(articles)), [*map(len, articles)])
    leads, names = zip(*(_of_article(own[0].article) for own in articles), strict=True)
    table |= {"bag/lead": bags(leads)[rows], "bag/names": bags(names)[rows]}
    table |= {f"text/{name}": np.array([*map(text, chains)]) for name, text in TEXTS.items()}
    for name, number in (TRAITS | _NUMBERS).items():
        table[f"number/{name}"] = np.array([*map(number, chains)], dtype=np.float32)
    return table | concatenate([_placed(own) | _vectors(own) for own in articles])


def _of_article(article: Article) -> tuple[list[str], list[str]]:
    """The terms of its lead, and the words of its names."""
    names = [word for span in article.spans for word in span.name.lower().split()]
    return terms(article.parsed, range(min(len(article.parsed), _LEAD))), names


def _placed(chains: list[Chain]) -> Table:
    """Where in their one article they stand."""
    article, p = chains[0].article, chains[0].p
    heads = np.array([chain.first.head for chain in chains])
    stems = [*map(_stem, p.lemma)]
    uses, lead = Counter(stems), set(stems[:_LEAD])
    # A long document comes in passages; adding their offsets keeps their positions apart.
    origin = (digest(article.id) << 24) + int(p.start[0])
    return {
        "number/uses": np.log([uses[stems[head]] for head in heads], dtype="f4"),
        "number/in lead": np.array([stems[head] in lead for head in heads], "f4"),
        "id/lemma": np.array([digest(chain.first.lemma) for chain in chains]),
        "id/stem": np.array([digest(_stem(chain.first.lemma)) for chain in chains]),
        "id/document": np.full(len(chains), digest(article.id)),
        "id/chain": origin + np.array([chain.first.chain for chain in chains]),
        "id/sentence": origin + p.sentence[heads],
        "id/token": origin + heads,
        "id/governor": origin + p.head[heads],
        "id/grandparent": origin + p.head[p.head[heads]],
    }


def _vectors(chains: list[Chain]) -> Table:
    """Each [n_chains, dim]: the mean over the mentions that are read."""
    article, p = chains[0].article, chains[0].p
    heads = [span.head for chain in chains for span in chain.read]
    sizes = np.array([len(chain.read) for chain in chains])
    numbers, sentence = np.unique(p.sentence[heads], return_inverse=True)
    ranges = [(head, head + 1) for head in heads] + [p.sentences[number] for number in numbers]
    own, sentences = np.split(article.encodings[0].mean(ranges), [len(heads)])
    views = {
        "spelling": own[:, 0],
        "sense": own[:, len(own[0]) // 2],
        "use": own[:, -1],
        "sentence": sentences[sentence, -1],
        "static": np.array([article.word_vector([head]) for head in heads]),
    }
    for encoding in article.encodings[1:]:  # one that was trained on sentences
        own, sentences = np.split(encoding.mean(ranges)[:, -1], [len(heads)])
        views |= {"gist": sentences[sentence], "paraphrase": own}
    starts = np.cumsum(sizes) - sizes
    return {
        f"raw/{k}": np.add.reduceat(v, starts) / sizes[:, None].astype("f4")
        for k, v in views.items()
    }
