"""A group of claims as a possible development: its date, its quotation and its sources."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from operator import itemgetter

from crosscoref.chronology.claims import Claim, Group, groups_of
from crosscoref.chronology.ranker import Features, logit, sigmoid
from crosscoref.chronology.reading import Sentence, Story, span
from crosscoref.chronology.vectors import dot, strongest, unit

# These keep the work linear: terms a candidate, candidates a term, and candidates a sentence.
_TERMS, _LISTED, _TRIED = 24, 16, 4
_LEAST_SHARED, _TELLING = 0.1, 0.04  # shares of a candidate's terms
_MANY = 10  # documents
_MENTIONS, _REPEATS = 0.3, 0.5  # chances
_CLAIMED = 2.0  # outranks any chance


class Candidate:
    def __init__(self, group: Group, story: Story) -> None:
        self.group, self.quote = group, _quotation(group, story)
        self.first, self.last = self.quote.days
        self.shares = {t: w**2 for t, w in unit(strongest(group.vector, _TERMS)).items()}
        # The same, the less for each earlier article that has the term.
        since = min(self.last, group.claims[0].sentence.day)
        self.new = {t: s / (1 + bisect_left(story.days[t], since)) for t, s in self.shares.items()}
        # Capped, or else whatever is much claimed would draw in every sentence.
        self.claimants = min(len({c.sentence.document.id for c in group.claims}), _MANY)
        # By document: the chance that it mentions this, and the sentence that does.
        self.evidence: dict[str, tuple[float, Sentence]] = {}
        self.follows = 0.0  # the chance that its quotation mentions an earlier candidate

    def mention_features(self, sentence: Sentence) -> Features:
        shared = self.shares.keys() & sentence.terms
        names = shared & self.group.names
        events = [e for e in sentence.events if e.stem in names or e.cluster in names]
        dates = [span(e.date) for e in events if e.date and self.first]
        stated = [span(e.date) for e in sentence.events if e.date and len(e.date) > 4]
        near = [first <= self.last + 1 and self.first - 1 <= last for first, last in dates]
        return {
            "bias": 1,
            "shared": math.sqrt(math.fsum([self.shares[term] for term in shared])),
            "shared_new": math.sqrt(math.fsum([self.new[term] for term in shared])),
            "claims": math.log(self.claimants),
            "same_date": (self.first, self.last) in stated,
            "other_date": bool(near) and not any(near),
            "unreal": bool(events) and self.quote.events[0].stated > any(e.stated for e in events),
            "fresh": abs(sentence.day - self.last) <= 1,
            "top": sentence.depth <= 1,
        }

    def repeated_by(self, other: "Candidate", weights: Features) -> float:
        """The chance, for one of its date. A lead that only recalls this has news of its own."""
        quote = other.quote
        news = quote.events[0], *quote.sentence.news[:2]
        named = any(self.shares.get(event.stem, 0) > _TELLING for event in news)
        same_day = self.first == self.last > 0
        features = {**self.mention_features(quote.sentence), "same_date": same_day}
        return sigmoid(logit(weights, features)) if named or not quote.lead else 0


def candidates_of(story: Story) -> list[Candidate]:
    return [Candidate(group, story) for group in groups_of(story)]


def pairs_of(story: Story, candidates: list[Candidate]) -> Iterator[tuple[Candidate, Sentence]]:
    """Each sentence with the few candidates, none of them later, that it most resembles."""
    index = defaultdict(list)
    for candidate in candidates:
        for term, share in candidate.shares.items():
            index[term].append((share + candidate.new[term], candidate))
    for term, listed in index.items():
        index[term] = nlargest(_LISTED, listed, key=lambda p: p[0] * len(p[1].group.claims))
    for sentence in (sentence for article in story.articles for sentence in article):
        shared: dict[Candidate, float] = defaultdict(float)
        for term in sorted(index.keys() & sentence.terms):
            for weight, candidate in index[term]:
                shared[candidate] += weight
        day = sentence.day or math.inf
        near = [pair for pair in shared.items() if pair[1] > _LEAST_SHARED and pair[0].first <= day]
        for candidate, _ in sorted(near, key=itemgetter(1), reverse=True)[:_TRIED]:
            yield candidate, sentence


def with_evidence(story: Story, candidates: list[Candidate], weights: Features) -> list[Candidate]:
    """Those that repeat no other, each with the sentences that mention it."""
    for _ in range(2):  # what has grown attracts more
        candidates = _without_repeats(story, candidates, weights)
    quoting = defaultdict(list)
    for candidate in candidates:
        quoting[candidate.quote.sentence].append(candidate)
        for claim in (*reversed(candidate.group.claims), candidate.quote):
            if candidate.first <= (claim.sentence.day or math.inf):  # else it only foretold it
                candidate.evidence[claim.sentence.document.id] = (_CLAIMED, claim.sentence)
    for candidate, sentence in pairs_of(story, candidates):
        if (chance := sigmoid(logit(weights, candidate.mention_features(sentence)))) > _MENTIONS:
            merit = chance if sentence.depth else chance * _MENTIONS  # a headline comes last
            if merit > candidate.evidence.get(sentence.document.id, (0.0,))[0]:
                candidate.evidence[sentence.document.id] = (merit, sentence)
            for other in quoting.get(sentence, ()):
                if candidate.first < other.first:
                    other.follows = max(other.follows, chance)
    return candidates


def _without_repeats(story: Story, found: list[Candidate], weights: Features) -> list[Candidate]:
    """One that repeats a larger one of its date joins it."""
    dated: dict[tuple[int, int], list[Candidate]] = defaultdict(list)
    grown = {}
    for one in sorted(found, key=lambda candidate: -len(candidate.group.claims)):
        rivals = dated[one.quote.days][:_TRIED]
        chances = {c: max(c.repeated_by(one, weights), one.repeated_by(c, weights)) for c in rivals}
        larger = max(chances, key=chances.__getitem__, default=one)
        if chances.get(larger, 0) > _REPEATS:
            larger.group.take(one.group)
            grown[larger] = True
        else:
            dated[one.quote.days].append(one)
            grown[one] = False
    return [Candidate(c.group, story) if grown[c] else c for c in found if c in grown]


def _quotation(group: Group, story: Story) -> Claim:
    """The best sentence of those that bear out the date that most sources give."""
    leads = (claim for claim in group.claims if claim.lead)
    first = min(leads, key=lambda claim: claim.sentence.day or math.inf, default=group.claims[0])
    dated = {(claim.date, claim.sentence.document.id) for claim in group.claims if claim.date}
    # It happened by the day of its first lead, which says more than that month or year does.
    day = (first.lead and first.sentence.day) or math.inf
    votes = Counter(when for when, _ in dated if span(when)[1] < day + (len(when) == 10))
    support = {when: sum(votes[part] for part in {when[:4], when[:7], when}) for when in votes}
    days = span(max(sorted(support), key=support.__getitem__)) if support else first.days

    def faults(claim: Claim) -> float:
        sentence, main = claim.sentence, claim.events[0]
        late = math.log1p(max(sentence.day - claim.days[1], 0)) / 2
        buried = main.recalled + (main not in sentence.news[:2]) + (main.at - sentence.start) / 200
        weak = sentence.leans(story.words) + (not main.stated) + (not main.done) / 2
        weak += any(
            not story.words[own].isdisjoint(sentence.words) for own in ("opinion", "movement")
        )
        return late + buried + weak - 2 * dot(claim.vector, group.vector) - 1.5 * claim.lead

    return min((claim for claim in group.claims if claim.days == days), key=faults)
