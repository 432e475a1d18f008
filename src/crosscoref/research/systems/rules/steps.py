"""The steps on an encoded document. The stages call them one by one, `RuleSystem` in a row."""

from dataclasses import replace

from crosscoref.documents.types import ENTITY, EVENT, Mention
from crosscoref.reading.roles.completing import complete_roles
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.roles.rules import RULES, Labeller, label_roles
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article
from crosscoref.research.systems.detector.candidates import with_entities
from crosscoref.research.systems.detector.tagger import Tagger
from crosscoref.research.systems.rules.facts.dates import stated_date
from crosscoref.research.systems.rules.facts.status import status
from crosscoref.research.systems.rules.linker.model import Linker
from crosscoref.research.systems.rules.linker.tidying import part_events, tidy


def detect(
    articles: list[Article], tagger: Tagger, member: int | None = None
) -> list[list[Mention]]:
    """Each article's mentions. If the tagger finds only events, the parse gives the entities."""
    found = tagger.detect(articles, member)
    if tagger.thresholds[ENTITY] < 1:
        return found
    return [with_entities(a.parsed, events) for a, events in zip(articles, found, strict=True)]


def link(article: Article, linker: Linker | None, *, given: bool) -> Article:
    """Chains the article's mentions, and tidies them unless they were `given`."""
    if not linker:
        return article
    spans = linker.link(article)
    return replace(article, spans=spans if given else tidy(article.parsed, spans))


def label(
    article: Article, learned: RoleModel | None, rules: tuple[Labeller, ...] = RULES
) -> Article:
    """Gives events their roles, dates and status. A `learned` role stays empty if unsure."""
    parsed = article.parsed

    def dated(event: Span) -> Span:
        day = stated_date(parsed, event.head, article.date)
        return replace(event, date=day or "", status=status(parsed, event.head))

    labellers = (
        (learned.labeller(parsed, article.token_vectors(), article.spans),) if learned else rules
    )
    spans = label_roles(parsed, article.spans, labellers)
    spans = complete_roles(parsed, spans) if learned else spans
    spans = [dated(span) if span.kind == EVENT else span for span in spans]
    return replace(article, spans=part_events(parsed, spans))
