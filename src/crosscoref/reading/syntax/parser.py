"""Runs spaCy on raw text or on a corpus's own tokens, keeping offsets into the original."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

from crosscoref.documents.sentences import marks_in_names, unspaced_stops
from crosscoref.documents.types import Range
from crosscoref.lexicon.lists import Lexicon, packaged
from crosscoref.reading.syntax.casing import restore_case
from crosscoref.reading.syntax.parsed import NUMBER_COLUMNS, STRING_COLUMNS, Parsed
from crosscoref.reading.syntax.segments import cut, paragraphs
from crosscoref.reading.syntax.spacy_model import load_spacy, numpy_blas

LONGEST_PIECE = 8000  # characters; bounds the parser's memory
LONGEST_SENTENCE = 150  # tokens; text without punctuation still gets sentences
_PLAIN = str.maketrans("“”„‘’‚´‐‑", "\"\"\"''''--")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_WORD = re.compile(r"\S{1,100}")  # spaCy's tokenizer is very slow on huge unbroken strings


def parse_text(text: str, lexicon: Lexicon | None = None) -> Parsed:
    """Parses raw text. Headlines get ordinary case first, if the lexicon lists common words."""
    lexicon = lexicon or packaged()
    plain = _plain(restore_case(text, lexicon.common) if lexicon.common else text)
    pieces = [
        _tokenize(plain, *piece)
        for start, end in paragraphs(text)
        for stretch in pairwise([start, *unspaced_stops(text, start, end), end])
        for piece in cut(text, *stretch, LONGEST_PIECE)
    ]
    return _parse(plain, pieces, lexicon, whole_sentences=False)


def parse_sentences(text: str, sentences: list[list[Range]], lexicon: Lexicon) -> Parsed:
    """Parses a text whose sentences and tokens are given, as ranges of the text."""
    return _parse(_plain(text), sentences, lexicon, whole_sentences=True)


def _plain(text: str) -> str:
    """Straightens quotes and blanks invisible characters, one for one, so that offsets hold."""
    return _BLANK.sub(" ", text).translate(_PLAIN)


def _tokenize(text: str, start: int, end: int) -> list[Range]:
    words = list(_WORD.finditer(text, start, end))
    # Where each character of the single-spaced text stands in the original.
    origin = [offset for word in words for offset in range(word.start(), word.end() + 1)]
    tokens = load_spacy().make_doc(" ".join(word[0] for word in words))
    return [(origin[token.idx], origin[token.idx] + len(token)) for token in tokens]


def _docs(text: str, pieces: Iterable[list[Range]], whole_sentences: bool) -> Iterator[Doc]:
    for piece in pieces:
        words = [unicodedata.normalize("NFC", text[a:b]).replace("\xad", "") for a, b in piece]
        # Whether each token begins a sentence. None leaves that to the parser.
        starts: list[Any] = [True]
        in_names = marks_in_names(text, piece[0][0], piece[-1][1])
        for _, end in piece[:-1]:
            dotted = text[end - 1 : end] == "." and text[end : end + 1].isalpha()  # "Nordvik.Com"
            starts.append(False if whole_sentences or dotted or end in in_names else None)
        yield Doc(
            load_spacy().vocab,
            words=[word or "-" for word in words],
            spaces=[text[end : end + 1] == " " for _, end in piece],
            sent_starts=starts,
        )


def _parse(
    text: str, pieces: list[list[Range]], lexicon: Lexicon, *, whole_sentences: bool
) -> Parsed:
    pieces = [piece for piece in pieces if piece]
    rows: list[tuple[Any, ...]] = []
    sentence = -1
    with numpy_blas().limit(limits=1):
        docs = list(load_spacy().pipe(_docs(text, pieces, whole_sentences), batch_size=32))
    for piece, doc in zip(pieces, docs, strict=True):
        base, length = len(rows), 0
        for (start, end), t in zip(piece, doc, strict=True):
            if t.is_sent_start or (length >= LONGEST_SENTENCE and not whole_sentences):
                sentence, length = sentence + 1, 0
            length += 1
            strings = (t.text, t.lemma_.lower(), t.pos_, t.tag_, t.dep_, t.ent_type_)
            rows.append((start, end, base + t.head.i, sentence, *strings))
    names = (*NUMBER_COLUMNS, *STRING_COLUMNS)
    columns: dict[str, Any] = {name: [row[i] for row in rows] for i, name in enumerate(names)}
    columns |= {name: np.array(columns[name], dtype=np.int64) for name in NUMBER_COLUMNS}
    return Parsed(**columns, annotated=np.ones(len(rows), dtype=bool), lexicon=lexicon)
