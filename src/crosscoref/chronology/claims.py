"""Claims that something happened, and the groups of those that tell of one thing."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from crosscoref.chronology.reading import Event, Sentence, Story, span, stems, stems_near
from crosscoref.chronology.vectors import Vector, dot, strongest, unit

_SHORTEST, _LONGEST = 3, 100  # words of a sentence that can be quoted
_REACH = 8  # words on either side of a dated event that describe it
_KEYS, _LISTED, _KEPT = 8, 12, 60  # terms that look a claim up, groups a term, and terms a group
_LATE = 7  # days by which a report may follow its event


@dataclass(eq=False)
class Claim:
    """An article's lead, or a past event that any sentence dates."""

    sentence: Sentence
    events: list[Event]  # that name it, the main one first
    date: str | None  # as the sentence states it
    vector: Vector
    lead: bool = False
    headline: Sentence | None = None

    @property
    def days(self) -> tuple[int, int]:
        return span(self.date) if self.date else (self.sentence.day, self.sentence.day)


class Group:
    def __init__(self, claim: Claim) -> None:
        self.claims, self.total, self.vector = [claim], claim.vector, claim.vector
        self.anchor, self.led = claim, claim.lead  # the anchor is the first with the best date
        main = claim.events[0]
        self.names = set() if main.saying else {main.stem, main.cluster}

    def take(self, other: "Group") -> None:
        self.claims += other.claims
        self.names |= other.names
        self.led |= other.led
        both = self.anchor, other.anchor
        self.anchor = max(both, key=lambda c: (c.days[0] - c.days[1], bool(c.date)))
        total = self.total | {t: weight + self.total.get(t, 0) for t, weight in other.total.items()}
        self.total = strongest(total, _KEPT)
        self.vector = unit(self.total)


def groups_of(story: Story) -> list[Group]:
    """In the order of their reports, each claim joins the likest group whose date allows that."""
    groups = []
    index: dict[object, dict[Group, None]] = defaultdict(dict)  # those that grew last, last
    for new in (Group(claim) for article in story.articles for claim in _claims(article, story)):
        lists = [index[key] for key in (*strongest(new.vector, _KEYS), new.anchor.days)]
        near = {group: None for listed in lists for group in listed}
        fit = {group: dot(new.vector, group.vector) - _needed(new, group) for group in near}
        best = max(fit, key=fit.__getitem__, default=new)
        if fit.get(best, 0) > 0:
            best.take(new)
        else:
            groups.append(best := new)
        for listed in lists:
            listed.pop(best, None)
            listed[best] = None
            if len(listed) > _LISTED:
                del listed[next(iter(listed))]
    return groups


def _needed(one: Group, other: Group) -> float:
    """The cosine at which two tell of one thing. It is less if one event word names both."""
    early, late = sorted((one.anchor, other.anchor), key=lambda claim: claim.days)
    (a, b), (c, d) = early.days, late.days
    named = not one.names.isdisjoint(other.names)
    if a and a == d and not (one.led and other.led):  # a day, and what recalls it
        return 0.03 if named else 0.15
    if a and (d - a <= 1 or c <= b):  # a day apart, or one within the other's month or year
        return 0.2 if named else 0.4
    if not a or (c - b <= _LATE and not late.date):
        return 0.4 if named else 0.6
    # A recall may get its day wrong. Else the same words tell of the same thing, done again.
    again = a == b and c == d and (c - b > _LATE or (one.led and other.led))
    return math.inf if again else 0.7


def _claims(article: list[Sentence], story: Story) -> Iterator[Claim]:
    headline = None if article[0].depth else article[0]
    body = [s for s in article if s.depth and s.events and _SHORTEST <= len(s.words) <= _LONGEST]
    body = [s for s in body if s.whole] or ([] if headline else body)
    opening = body[:3] or ([headline] if headline and headline.events else [])
    if lead := _lead(opening, headline, story) if opening else None:
        yield lead
    for sentence in body:
        dated = defaultdict(list)
        for event in sentence.events:
            if event.date and event.stated and not event.saying:
                dated[event.date].append(event)
        for when, events in dated.items():
            if not (lead and lead.date == when and sentence is lead.sentence):
                near = {t for e in events for t in stems_near(sentence, e, _REACH, story.words)}
                near.discard(when[8:].lstrip("0"))  # the day's number says nothing more
                vector = _vector(dict.fromkeys(near, 1.0), events, story)
                yield Claim(sentence, events, when, vector)


def _lead(opening: list[Sentence], headline: Sentence | None, story: Story) -> Claim:
    """The first sentence, unless one of the next says much more of what the headline says."""
    told, heads = (headline.terms, headline.news) if headline else (set(), [])
    sentence = max(opening, key=lambda s: (len(s.terms & told) + 1) / 2 ** opening.index(s))
    # "The July 7 bombings" are not the news of July 14.
    news = [e for e in sentence.news if e.done or not 0 < span(e.date)[1] < sentence.day - 1]
    named = [e for h in heads for e in news if e.stem == h.stem or e.cluster == h.cluster]
    named = named or [e for e in news if e.stem in told] or (news or sentence.news)[:2]
    events = list(dict.fromkeys(named or sentence.events[:1]))
    dating = events[0], *[e for e in news if e.done][:1], *(e for e in sentence.events if e.saying)
    # "In 2019" says less than a report of 2019 does.
    dates = (e.date for e in dating if e.date and e.stated)
    when = next((d for d in dates if len(d) == 10 or not 0 < sentence.day <= span(d)[1]), None)
    # What follows "after" or "which" is background, and common to all of a day's reactions.
    front = stems(takewhile(lambda w: w not in story.words["before"], sentence.words), story.words)
    weights = dict.fromkeys(sentence.terms, 0.5) | dict.fromkeys(front | told, 1.0)
    weights |= dict.fromkeys(sentence.terms & told, 1.5)
    return Claim(sentence, events, when, _vector(weights, events, story), True, headline)


def _vector(weights: Vector, events: list[Event], story: Story) -> Vector:
    weights |= {term: 2.0 for e in events if not e.saying for term in (e.stem, e.cluster)}
    return unit({t: weight * story.rarity[t] for t, weight in weights.items() if t in story.rarity})
