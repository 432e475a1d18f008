"""Parses a document of a labelled corpus, and notes which of its tokens were labelled."""

from dataclasses import replace

import numpy as np

from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.parser import parse_sentences, parse_text
from crosscoref.research.corpora.types import CorpusDocument


def parse_corpus_document(
    document: CorpusDocument, lexicon: Lexicon, *, own_tokens: bool
) -> Parsed:
    if own_tokens and document.sentences:
        pieces = [[t for t in document.tokens if a <= t[0] < b] for a, b in document.sentences]
        parsed = parse_sentences(document.text, pieces, lexicon)
    else:
        parsed = parse_text(document.text, lexicon)
    annotated = np.zeros(len(parsed), dtype=bool)
    for start, end in document.annotated:
        annotated |= (parsed.start < end) & (parsed.end > start)
    return replace(parsed, annotated=annotated)
