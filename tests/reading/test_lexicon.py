"""Word lists from WordNet, PropBank's frames and news."""

from crosscoref.research.corpora import wordnet
from crosscoref.research.training.lexicon import build_lexicon

from helpers import write_lexicon_sources


def test_the_lexicon_ties_a_noun_to_its_verb_and_learns_words_from_news(tmp_path, monkeypatch):
    monkeypatch.setattr(wordnet, "mirrored", lambda _: write_lexicon_sources(tmp_path / "a.tgz"))
    news = ["Headline\nIt is a sale in Oslo. They buy in Oslo, and sell to Marsh, or to Marsh."]
    lexicon = build_lexicon(news, wordnet.read_wordnet(), wordnet.read_aliases())
    sale, sell, buy = map(lexicon.senses_of, ("sale", "sell", "buy"))
    assert (sale.family, sale.opposites) == (["sale", "sell"], ["buy"])
    assert set(sell.meanings) < set(sale.meanings)
    assert set(sell.kinds) & set(buy.kinds) and not set(sell.meanings) & set(buy.meanings)
    assert lexicon.senses_of("purchase").family == ["purchase", "buy"]
    assert lexicon.bearers["met"] == lexicon.bearers["metropolitan_opera"]
    assert lexicon.places == {"oslo"} and "sale" in lexicon.common and "marsh" not in lexicon.common
    assert "gmbh" in lexicon.legal and "margaret" in lexicon.nicknames["peggy"]
