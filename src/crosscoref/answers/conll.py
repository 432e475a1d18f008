"""Writes mentions in the CoNLL-2012 format: one token a line, with brackets in the last column."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from crosscoref.documents.types import Document, Mention, Range

_SENTENCE_BREAK = re.compile(r"[.!?][\"”’)]*\s+(?=[A-Z\"“])|\n\s*\n")


def conll_file(documents: Iterable[Document]) -> Iterator[str]:
    """The lines of one meta-document, in which events and entities share the clusters' numbers."""
    numbers: dict[str | None, int] = {}
    yield "#begin document (crosscoref); part 000\n"
    for document in documents:
        text, mentions = document.text, document.mentions or []
        tokens = word_tokens(text, mentions)
        starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
        spans = {}
        for mention in mentions:
            first, last = bisect_right(ends, mention.start), bisect_left(starts, mention.end) - 1
            spans[first, last] = numbers.setdefault(mention.cluster, len(numbers))
        breaks = [found.end() for found in _SENTENCE_BREAK.finditer(text)]
        words = ((bisect_right(breaks, start), text[start:end]) for start, end in tokens)
        yield from conll_lines(document.id, words, spans)
    yield "#end document\n"


def conll_lines(
    name: str, words: Iterable[tuple[int, str]], mentions: Mapping[tuple[int, int], int]
) -> Iterator[str]:
    """One document's token lines, from (sentence, word) and (first, last) -> cluster number."""
    closing, single, opening = defaultdict(list), defaultdict(list), defaultdict(list)
    for (first, last), cluster in sorted(mentions.items()):
        if first == last:
            single[first].append(f"({cluster})")
        else:
            opening[first].append(f"({cluster}")
            closing[last].append(f"{cluster})")
    name = re.sub(r"\s|^#", "_", name)
    previous = None
    for token, (sentence, word) in enumerate(words):
        if previous not in (None, sentence):
            yield "\n"
        previous = sentence
        cell = "|".join(closing[token] + single[token] + opening[token]) or "-"
        yield f"{name}\t{sentence}\t{token}\t{'_'.join(word.split()) or '_'}\t{cell}\n"
    yield "\n"


def word_tokens(text: str, mentions: list[Mention]) -> list[Range]:
    """Words and punctuation, also cut wherever a mention starts or ends."""
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    tokens: list[Range] = []
    for word in re.finditer(r"\w+|\S", text):
        cuts = [word.start(), *(i for i in range(word.start() + 1, word.end()) if i in edges)]
        tokens += zip(cuts, [*cuts[1:], word.end()], strict=True)
    return tokens
