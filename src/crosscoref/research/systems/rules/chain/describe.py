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
from crosscoref.reading.table import Table, bags, concatenate, digest
from crosscoref.research.features.article import Article, terms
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
        """Its mentions that are not pronouns."""
        return [span for span in self.spans if self.p.pos[span.head] != "PRON"]

    @cached_property
    def read(self) -> list[Span]:
        """The few mentions that describe it: the first ones, and pronouns only if it has no
        other."""
        return (self.worded or self.spans)[:_READ]

    @cached_property
    def first(self) -> Span:
        return self.read[0]

    @cached_property
    def names(self) -> list[str]:
        """Its fullest name, followed by the aliases."""
        return full_names([s.name for s in self.spans if s.name], self.first.type, self.p.lexicon)

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @cached_property
    def words(self) -> list[str]:
        """The terms of its mentions and name. Initials are added, so "GM" matches "General
        Motors"."""
        name = read_name(self.name, self.first.type, self.p.lexicon)
        tokens = (t for span in self.worded for t in range(span.first, span.stop))
        return [*terms(self.p, tokens), *name.words, *name.initials]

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
        return lexicon.senses_of(next((v for v in phrasal if v in lexicon.senses), lemma))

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
        """The chains of its participants and of their owners: the firm of "the firm's plant"."""
        spans = self.article.spans
        participants = [
            spans[n] for s in self.spans for role, n in s.fillers if role.startswith("arg")
        ]
        owners = {
            t for span in participants for t in self.dependents(span, "poss", "compound", "appos")
        }
        participants += (
            [span for span in spans if span.head in owners and span.name] if owners else []
        )
        return [*dict.fromkeys(self.others[span.chain, span.kind] for span in participants)]

    @cached_property
    def parties(self) -> list["Chain"]:
        """Its participants. A bare noun borrows those of its verb, as in "filed for bankruptcy", or
        of the last similar event before it, as "the deal" does."""
        if self.takers or self.first.kind != EVENT:
            return self.takers
        governors, related = _governor(self.p, self.first), {*self.senses.kinds, self.first.lemma}
        events = [c for c in reversed(self.others.values()) if c.first.kind == EVENT and c.takers]
        governing = (c for c in events if any(span.head in governors for span in c.spans))
        before = (c for c in events if c.first.start < self.first.start)
        alike = (c for c in before if not related.isdisjoint([*c.senses.meanings, c.first.lemma]))
        return next((c.takers for found in (governing, alike) for c in found), [])

    @cached_property
    def places(self) -> list["Chain"]:
        """An event's named location, or else the first phrase such as "in Leeds" in its clause."""
        if self.first.kind != EVENT:
            return []
        if (location := self.filler("location")) and location.name:
            return [location]
        parsed, subtree = self.p, set(self.p.subtree(self.first.head))
        found = (
            s for s in self.article.spans if s.head in subtree and s.name and s.type == "location"
        )
        return [
            self.others[s.chain, s.kind] for s in found if parsed.lemma[parsed.head[s.head]] == "in"
        ][:1]

    def around(self, tokens: Callable[[Span], list[int] | range]) -> list[str]:
        return terms(self.p, (token for span in self.read for token in tokens(span)))

    def dependents(self, span: Span, *relations: str) -> list[int]:
        return self.p.dependents(span.head, *relations)

    def sentence(self, span: Span) -> range:
        return range(*self.p.sentences[self.p.sentence[span.head]])

    @cached_property
    def days(self) -> tuple[int, int]:
        """The first and last day on which it can have happened, as ordinals."""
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
    """Strips a suffix, so that "shooting" matches "shoot", and "approval" "approve"."""
    return re.sub(r"(?<=\w{3})(ings?|e?s|ed|e|ation|ion|ment|al|ly)$", "", lemma)


def _governor(parsed: Parsed, span: Span) -> list[int]:
    token = int(parsed.head[span.head])
    return [int(parsed.head[token]) if parsed.pos[token] == "ADP" else token]


def _objects(chain: Chain, span: Span) -> list[int]:
    return [t for child in chain.dependents(span, "prep") for t in chain.p.children[child]]


def _determiner(chain: Chain) -> str:
    return next((chain.p.lemma[t] for t in chain.dependents(chain.first, "det")), "")


def _gender(chain: Chain) -> str:
    used = {gender_of(chain.p, span) for span in chain.spans}
    return "he" if "he" in used else "she" if "she" in used else ""


def _named_filler(chain: Chain, role: str) -> Chain | None:
    """The role's filler, if its name can tell events apart: not a headline's "Teen", nor one chain
    in both roles."""
    filler = chain.filler(role)
    if not filler or chain.filler("arg0") is chain.filler("arg1"):
        return None
    known = any(span.name and chain.p.entity[span.head] for span in filler.spans)
    return filler if known or len(filler.name.split()) > 1 else None


def _filler_name(role: str) -> Callable[[Chain], str]:
    return lambda c: filler.name if (filler := _named_filler(c, role)) else ""


def _filler_type(role: str) -> Callable[[Chain], str]:
    return lambda c: filler.first.type if (filler := _named_filler(c, role)) else ""


def _amount(chain: Chain) -> str:
    """The amount that was lost, paid or raised. It counts as rough, since reports round it."""
    filler = chain.filler("arg1")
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
    "place": lambda c: [word for place in c.places for word in place.name.lower().split()],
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
    "firms": lambda c: _names([party for party in c.parties if party.first.type == ORGANIZATION]),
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
    chains = [chain for of_article in articles for chain in of_article]
    table: Table = {f"bag/{name}": bags(map(bag, chains)) for name, bag in BAGS.items()}
    rows = np.repeat(np.arange(len(articles)), [*map(len, articles)])
    leads, names = zip(
        *(_of_article(of_article[0].article) for of_article in articles), strict=True
    )
    table |= {"bag/lead": bags(leads)[rows], "bag/names": bags(names)[rows]}
    table |= {f"text/{name}": np.array([*map(text, chains)]) for name, text in TEXTS.items()}
    for name, number in (TRAITS | _NUMBERS).items():
        table[f"number/{name}"] = np.array([*map(number, chains)], dtype=np.float32)
    return table | concatenate(
        [_placed(of_article) | _vectors(of_article) for of_article in articles]
    )


def _of_article(article: Article) -> tuple[list[str], list[str]]:
    """The terms of its lead, and the words of its names."""
    names = [word for span in article.spans for word in span.name.lower().split()]
    return terms(article.parsed, range(min(len(article.parsed), _LEAD))), names


def _placed(chains: list[Chain]) -> Table:
    """Columns for the chains' positions and stems. All must be of one article."""
    article, parsed = chains[0].article, chains[0].p
    heads = np.array([chain.first.head for chain in chains])
    stems = [*map(_stem, parsed.lemma)]
    uses, lead = Counter(stems), set(stems[:_LEAD])
    # A long document comes in passages; adding their offsets keeps their positions apart.
    origin = (digest(article.id) << 24) + int(parsed.start[0])
    return {
        "number/uses": np.log([uses[stems[head]] for head in heads], dtype="f4"),
        "number/in lead": np.array([stems[head] in lead for head in heads], "f4"),
        "id/lemma": np.array([digest(chain.first.lemma) for chain in chains]),
        "id/stem": np.array([digest(_stem(chain.first.lemma)) for chain in chains]),
        "id/document": np.full(len(chains), digest(article.id)),
        "id/chain": origin + np.array([chain.first.chain for chain in chains]),
        "id/sentence": origin + parsed.sentence[heads],
        "id/token": origin + heads,
        "id/governor": origin + parsed.head[heads],
        "id/grandparent": origin + parsed.head[parsed.head[heads]],
    }


def _vectors(chains: list[Chain]) -> Table:
    """The raw vector columns, each [n_chains, dim]: means over each chain's `read` mentions."""
    article, parsed = chains[0].article, chains[0].p
    heads = [span.head for chain in chains for span in chain.read]
    sizes = np.array([len(chain.read) for chain in chains])
    numbers, sentence = np.unique(parsed.sentence[heads], return_inverse=True)
    ranges = [(head, head + 1) for head in heads] + [parsed.sentences[number] for number in numbers]
    head_means, sentences = np.split(article.encodings[0].mean(ranges), [len(heads)])
    views = {
        "spelling": head_means[:, 0],
        "sense": head_means[:, len(head_means[0]) // 2],
        "use": head_means[:, -1],
        "sentence": sentences[sentence, -1],
        "static": np.array([article.word_vector([head]) for head in heads]),
    }
    for encoding in article.encodings[1:]:  # one that was trained on sentences
        head_means, sentences = np.split(encoding.mean(ranges)[:, -1], [len(heads)])
        views |= {"gist": sentences[sentence], "paraphrase": head_means}
    starts = np.cumsum(sizes) - sizes
    return {
        f"raw/{k}": np.add.reduceat(v, starts) / sizes[:, None].astype("f4")
        for k, v in views.items()
    }
