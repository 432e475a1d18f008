"""The word lists that this run's model will hold."""

from crosscoref.files import atomic
from crosscoref.lexicon.lists import packaged
from crosscoref.research.experiments.plan import Plan

from common import LEXICON


def main(plan: Plan) -> None:
    lexicon = packaged()
    if plan.features.lexicon == "open":
        from crosscoref.research.corpora.corpora import load_corpus
        from crosscoref.research.corpora.wordnet import read_aliases, read_wordnet
        from crosscoref.research.training.lexicon import build_lexicon

        news = [document.text for document in load_corpus("tne", "train")]
        lexicon = build_lexicon(news, read_wordnet(), read_aliases())
    with atomic(LEXICON) as folder:
        lexicon.save(folder)
