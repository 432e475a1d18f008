"""Clusters a story's given mentions with the product's reader, by the same steps as `resolve`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logit

from crosscoref import hardware
from crosscoref.documents.types import EVENT, KINDS, Mention
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.chances import chances_of, join_clusters
from crosscoref.reading.candidates import given_candidates
from crosscoref.reading.clues import Clues, clues_of
from crosscoref.reading.mentions import find_chains
from crosscoref.reading.network import Described
from crosscoref.reading.reader import Reader
from crosscoref.reading.syntax.spans import place
from crosscoref.reading.table import Table, concatenate, take
from crosscoref.research.features.article import Article, Story, keys_of
from crosscoref.research.features.frozen_states import labelled_sentences
from crosscoref.research.systems.joint import Clusters, Task

_LEAST_CHANCE = 0.003  # vetoed and unscored pairs get this, so that every logit is finite


class ReadArticle(NamedTuple):
    """An article's mentions as the network sees them, before any is linked."""

    clues: Clues
    described: Described
    is_event: np.ndarray  # [n_mentions]


class Chains(NamedTuple):
    """A story's mentions of one kind, linked within each of its articles."""

    tables: list[Table]  # one for each article, with a row for each of its chains
    chain: np.ndarray  # [n_mentions], a row of those tables laid end to end
    link: np.ndarray  # [n_mentions], the chance that it belongs to that chain; NaN if it is alone


class ArticleReaderScorer:
    def __init__(self, folder: Path, states: Mapping[str, np.ndarray]) -> None:
        """`states` has the stored output of the frozen layers for each document."""
        self.reader, self.lexicon, self.states = Reader.load(folder), Lexicon.load(folder), states

    def prepare(self, story: Story) -> Task:
        """The reader needs no rounds. As in `resolve`, the last threshold alone decides."""
        articles = self.read(story)
        chains_at = cache(lambda threshold: self.chains(articles, threshold))

        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            return self.clusters(chains_at(threshold)[kind], threshold)

        return Task({kind: keys_of(story, kind) for kind in KINDS}, merge)

    def read(self, story: Story) -> list[ReadArticle]:
        return [self._read_article(article) for article in story if article.spans]

    @torch.inference_mode()
    def _read_article(self, article: Article) -> ReadArticle:
        parsed = replace(labelled_sentences(article.parsed), lexicon=self.lexicon)
        spans = [place(parsed, Mention(span.start, span.end, span.kind)) for span in article.spans]
        clues = clues_of(parsed, given_candidates(parsed, spans), article.date)
        encoder, device = self.reader.encoder, hardware.device()
        states = torch.tensor(self.states[article.id]).to(device, hardware.precision(device))
        vectors = encoder.token_vectors(encoder.subwords(parsed), states)
        is_event = np.array([span.kind == EVENT for span in spans])
        return ReadArticle(clues, self.reader.network.describe(clues, vectors), is_event)

    @torch.inference_mode()
    def chains(self, articles: list[ReadArticle], threshold: float) -> dict[str, Chains]:
        """Links the mentions within each article. A kind with no mentions is left out."""
        found: dict[str, list[Chains]] = {kind: [] for kind in KINDS}
        for number, (clues, described, is_event) in enumerate(articles):
            chain, link, table = find_chains(self.reader, clues, described, threshold, is_event)
            for kind in KINDS:
                if (chosen := is_event == (kind == EVENT)).any():
                    rows, row = np.unique(chain[chosen], return_inverse=True)
                    places = np.full(len(rows), number)
                    ids = {"cluster": np.arange(len(rows)), "id/passage": places}
                    found[kind].append(Chains([take(table, rows) | ids], row, link[chosen]))
        return {kind: _end_to_end(parts) for kind, parts in found.items() if parts}

    def clusters(self, chains: Chains, threshold: float) -> np.ndarray:
        """Each mention's cluster: [n_mentions]."""
        joined = join_clusters(self.reader, self.lexicon, chains.tables, threshold)
        return joined.labels[chains.chain]

    def logits(self, chains: Chains) -> np.ndarray:
        """The logit that each two mentions corefer: [n_mentions, n_mentions].

        Two mentions of one chain have the weaker of their links to it, and others have the score
        of their two chains.
        """
        across = chances_of(self.reader, self.lexicon, concatenate(chains.tables))
        within = np.nan_to_num(np.minimum.outer(chains.link, chains.link), nan=1)
        same_chain = np.equal.outer(chains.chain, chains.chain)
        chances = np.where(same_chain, within, across[np.ix_(chains.chain, chains.chain)])
        return logit(chances.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)).astype(np.float32)


def _end_to_end(parts: list[Chains]) -> Chains:
    """Each article's chains, numbered on from those of the articles before it."""
    firsts = np.cumsum([0, *(part.chain.max() + 1 for part in parts[:-1])])
    return Chains(
        [table for part in parts for table in part.tables],
        np.concatenate([part.chain + first for part, first in zip(parts, firsts, strict=True)]),
        np.concatenate([part.link for part in parts]),
    )
