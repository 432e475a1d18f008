"""Where `barhom.paraphrases` gets its rules."""

from collections import defaultdict
from pathlib import Path

from crosscoref.documents.types import EVENT
from crosscoref.environment import CHIRPS, mirrored
from crosscoref.errors import CrosscorefError
from crosscoref.research.features.article import mentions_of
from crosscoref.research.features.paraphrases import Rules, mine, read_chirps
from crosscoref.research.training.data import Labelled


def find_rules(source: str, train: Labelled) -> tuple[Rules, dict[str, Rules]]:
    """The rules for new text, and those for each training topic.

    A topic never gets rules mined from itself: they would give its answers away, and the scorer
    would learn to trust them as it cannot on new topics.
    """
    topics = {document.topic for document in train.documents.values()}
    if source == "mined":
        lemmas, gold = defaultdict(list), train.gold
        for article, span in mentions_of(train.gold_articles or train.articles, EVENT):
            if (cluster := gold.get(article.key(span))) is not None:
                lemmas[train.documents[article.id].topic, cluster].append(span.lemma)
        chains = [(topic, chain) for (topic, _), chain in lemmas.items()]
        return mine(chains), {
            left_out: mine(c for c in chains if c[0] != left_out) for left_out in topics
        }
    if not (path := mirrored(CHIRPS) if source == "chirps" else Path(source)):
        raise CrosscorefError(
            f"barhom.paraphrases=chirps needs {CHIRPS} in CROSSCOREF_MIRROR; set it to your copy "
            "of Chirps's rules, or to `mined` for the stand-in"
        )
    rules = {} if source == "none" else read_chirps(path)
    return rules, dict.fromkeys(topics, rules)
