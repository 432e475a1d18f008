"""Holds a parsed document as plain columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crosscoref.documents.types import Range
from crosscoref.lexicon.lists import Lexicon

NUMBER_COLUMNS = ("start", "end", "head", "sentence")
STRING_COLUMNS = ("word", "lemma", "pos", "tag", "dep", "entity")


@dataclass(frozen=True, eq=False)
class Parsed:
    """Every column is [n_tokens]. White space is never a token."""

    start: np.ndarray  # offsets in the document's text
    end: np.ndarray
    head: np.ndarray  # the governing token; a root governs itself
    sentence: np.ndarray
    word: list[str]  # with plain quotes and no invisible characters
    lemma: list[str]
    pos: list[str]
    tag: list[str]
    dep: list[str]
    entity: list[str]  # spaCy's named-entity type, or ""
    annotated: np.ndarray  # where mentions are looked for: everywhere, outside a corpus
    lexicon: Lexicon  # of the model that reads it

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def sentences(self) -> list[Range]:
        """Token ranges, by sentence number."""
        starts = np.flatnonzero(np.diff(self.sentence, prepend=-1)).tolist()
        return list(zip(starts, [*starts[1:], len(self)], strict=False))

    @cached_property
    def annotated_sentences(self) -> list[Range]:
        return [(a, b) for a, b in self.sentences if self.annotated[a:b].any()]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.word]
        for token, head in enumerate(self.head.tolist()):
            if head != token:
                children[head].append(token)
        return children

    def dependents(self, token: int, *labels: str) -> list[int]:
        return [child for child in self.children[token] if self.dep[child] in labels]

    def subtree(self, token: int) -> list[int]:
        tokens = [token]
        for parent in tokens:
            tokens.extend(self.children[parent])
        return tokens

    def tokens_over(self, start: int, end: int) -> Range:
        """The tokens that a character range touches, or else the nearest one."""
        first = min(int(np.searchsorted(self.end, start, side="right")), len(self) - 1)
        return first, max(int(np.searchsorted(self.start, end)), first + 1)

    def join(self, tokens: list[int]) -> tuple[str, list[Range]]:
        """These tokens as clean, single-spaced text, and each one's range in it."""
        text, ranges = "", []
        for previous, token in zip([-1, *tokens], tokens, strict=False):
            if text and self.end[previous] != self.start[token]:
                text += " "
            ranges.append((len(text), len(text) + len(self.word[token])))
            text += self.word[token]
        return text, ranges
