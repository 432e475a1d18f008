"""What the ranker knows of a candidate, when it weighs it in its story."""

import math
from collections import Counter
from collections.abc import Iterator

from crosscoref.chronology.candidates import Candidate
from crosscoref.chronology.ranker import Features
from crosscoref.chronology.reading import Story, span, stems
from crosscoref.chronology.vectors import unit


def weight_features(story: Story, candidates: list[Candidate]) -> Iterator[Features]:
    centre = unit({t: (len(story.days[t]) - 0.9) * own for t, own in story.rarity.items()})
    recalled = Counter(
        days
        for article in story.articles
        for days in {span(e.date) for s in article for e in s.events if len(e.date or "") == 10}
        if days[1] < article[0].day
    )
    for candidate in candidates:
        claims, quote, shares = candidate.group.claims, candidate.quote, candidate.shares
        sentence, main, top = quote.sentence, quote.events[0], quote.headline or quote.sentence
        words, events = {*top.words, *sentence.words}, [*top.events, *sentence.events]
        leads = sum(claim.lead for claim in claims)
        dating = {claim.sentence.document.id for claim in claims if claim.date}
        actor = (len(story.days[term]) for term in stems(top.words[:2], story.words))
        yield {
            "bias": 1,
            "story": math.log(len(story.articles)),
            # How it is covered.
            "lead": leads > 0,
            "leads": math.log(max(leads, 1)),
            "sources": math.log(len(candidate.evidence)),
            "dating_sources": math.log(len(dating) or 1),
            "day_recalled": math.log1p(recalled[quote.days]),
            "exact": not leads and len(quote.date or "") == 10,
            "year_only": len(quote.date or "") == 4,
            # How it stands to the rest of the story.
            "central": math.fsum(centre[term] * math.sqrt(shares[term]) for term in shares),
            "actor": max(actor, default=0) / len(story.articles),
            "new": math.fsum(candidate.new.values()),
            "echo": math.fsum(s * math.log(len(story.days[t])) for t, s in candidate.new.items()),
            "follows": candidate.follows,
            # What kind of sentence reports it.
            "done": any(e.done for e in sentence.news[:2]),
            "unreal": main.saying or not main.stated,
            "hedged": sum(not event.stated for event in events) / len(events),
            "opinion": not words.isdisjoint(story.words["opinion"]),
            "movement": not words.isdisjoint(story.words["movement"]),
            "leaning": sentence.leans(story.words),
        }
