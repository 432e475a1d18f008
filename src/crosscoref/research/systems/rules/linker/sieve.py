"""Within-document entity chains by rule, in place of the CoreNLP chains of Barhom et al."""

import numpy as np

from crosscoref.clustering.linkage import renumber
from crosscoref.documents.types import ENTITY
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article, Story, mentions_of

_PERSONAL = {"he", "him", "his", "himself", "she", "her", "hers", "herself"}


def sieve(story: Story) -> np.ndarray:
    """Cluster numbers of the story's entities, [n_entities]."""
    mentions = mentions_of(story, ENTITY)
    labels = np.arange(len(mentions))
    for later, (article, span) in enumerate(mentions):
        for earlier in reversed(range(later)):
            if mentions[earlier][0] is not article:
                break
            if _refers_back(article, span, mentions[earlier][1]):
                labels[later] = labels[earlier]
                break
    return renumber(labels)


def _refers_back(article: Article, span: Span, earlier: Span) -> bool:
    parsed = article.parsed
    if parsed.pos[span.head] == "PRON":
        if span.lemma in _PERSONAL:
            person = earlier.lemma in _PERSONAL or parsed.entity[earlier.head] == "PERSON"
            return person and bool(parsed.sentence[span.head] - parsed.sentence[earlier.head] < 2)
        clause = parsed.head[span.head]
        return parsed.dep[clause] == "relcl" and bool(parsed.head[clause] == earlier.head)
    if parsed.pos[span.head] == "PROPN" and span.lemma == earlier.lemma:
        return True
    return parsed.word[span.first : span.stop] == parsed.word[earlier.first : earlier.stop]
