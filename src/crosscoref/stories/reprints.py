"""Compares two texts sentence by sentence, to tell an outlet's trimmings from a change of fact."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from crosscoref.reading.furniture import CORRECTION, shipped_furniture_model

_MOST_UNMATCHED = 200  # sentences without a twin, which bounds the work
_CREDIT = re.compile(
    r"^[ \t]*(?:By|BY)(?:,? (?:[A-Z][\w.'’-]*|and)){1,10}[ \t\r]*$|\([A-Z]\w+\)(?= ?[—–-])", re.M
)
_WORD = re.compile(r"(?<![\w-])-\d+|\w+|[$€£¥%]")
_LABEL = re.compile(r"\A([A-Z]{4,}(?: \d+)?)-")  # "UPDATE 1-", which is read as "UPDATE 1:"
_BREAK = re.compile(r"(?<=[.!?])[\"'”’)]*\s+|\n\s*\n|\n(?=[A-Z(©])|\s[—–|-]+\s|—|[:\]]\s")
_STYLE = {"percent": "%", "pct": "%"} | dict.fromkeys("a an the that mr mrs ms".split(), "")
_NAME = re.compile(
    r"\w,? (?!(?:Jan|Febr)uary|March|April|May|June|July|August|\w+[mo]ber\b|\w+day\b)[A-Z]"
)


class _Piece(NamedTuple):
    """A sentence, a headline or a label."""

    text: str
    words: str  # without case and house style, and with a space around each
    size: int  # in words, as written

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith((".", "!"))


def words_of(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def reprinted(text: str, original: str) -> int:
    """How many words a text takes from an original, or 0 if it changes or adds to what is said.

    A reprint may have another headline, other furniture, and fewer sentences.
    """
    pieces, original_pieces = _pieces(text), _pieces(original)
    unmatched = _unmatched(pieces, original_pieces)
    original_unmatched = _unmatched(original_pieces, pieces)
    if len(unmatched) > _MOST_UNMATCHED:
        return 0
    last = len(pieces) - 1
    is_cut = last in unmatched and not re.search(r"[^.]\.$", ending := pieces[last].text)
    if is_cut and ending[-1].isalpha() and ending in original:  # it may break off within a word
        unmatched[last] = unmatched[last]._replace(words=_folded(ending.rpartition(" ")[0])[0])
    # Sentences may only be divided differently.
    added = _outside(unmatched, original_unmatched)
    dropped = _outside(original_unmatched, unmatched)
    shared = [n for n in range(len(pieces)) if n not in added]
    if not shared or any(CORRECTION.search(p.text) for p in (*added.values(), *dropped.values())):
        return 0
    body = [n for n in shared if pieces[n].is_sentence] or shared
    if _changes_the_news(pieces, body, added, dropped):
        return 0
    divided = unmatched.keys() - added.keys() - ({last} if is_cut else set())
    parts = (pieces[n] for n in divided if n >= body[0])
    if any(part.words in whole.words for part in parts for whole in dropped.values()):
        return 0  # a sentence has lost its beginning or its end
    return sum(pieces[n].size for n in shared)


def _changes_the_news(
    pieces: list[_Piece], body: list[int], added: dict[int, _Piece], dropped: dict[int, _Piece]
) -> bool:
    """False if a text only adds furniture or its own headline. `body` numbers the shared pieces."""
    headings = {n for n, piece in added.items() if n < body[0] and not piece.is_sentence}
    added_news = _without_furniture(added)
    if added_news.keys() - headings:
        return True
    old_headings = [old for n, old in dropped.items() if n < body[0] + 5 and not old.is_sentence]
    if any(_alike(new, old) for new in added_news.values() for old in old_headings):
        return True  # a corrected headline, rather than another
    if headings and old_headings and not any(_NAME.search(pieces[n].text) for n in body):
        return True  # a form, whose headline alone says who filled it in
    # A changed sentence may now look like furniture.
    old_news = _without_furniture(dropped).values()
    return any(_alike(added[n], old) for n in added.keys() - headings for old in old_news)


def _without_furniture(pieces: dict[int, _Piece]) -> dict[int, _Piece]:
    if not pieces:
        return {}
    odds = shipped_furniture_model().wording_odds([piece.text for piece in pieces.values()])
    return {n: piece for (n, piece), score in zip(pieces.items(), odds, strict=True) if score <= 0}


def _plain(text: str) -> str:
    return _CREDIT.sub("", unicodedata.normalize("NFKC", text))


def _pieces(text: str) -> list[_Piece]:
    parts = _BREAK.split(_LABEL.sub(r"\1: ", _plain(text)))
    pieces = (_Piece(part.strip(), *_folded(part)) for part in parts)
    return [piece for piece in pieces if piece.words.strip()]


def _folded(text: str) -> tuple[str, int]:
    """A `_Piece`'s `words` and `size`."""
    written = _WORD.findall(text.lower().replace("per cent", "%"))
    kept = filter(None, (_STYLE.get(word, word) for word in written))
    return " ".join(["", *kept, ""]), len(written)


def _unmatched(pieces: list[_Piece], others: list[_Piece]) -> dict[int, _Piece]:
    """By number, the pieces that have no twin among the others."""
    left, found = Counter(piece.words for piece in others), {}
    for n, piece in enumerate(pieces):
        left[piece.words] -= 1
        if left[piece.words] < 0:
            found[n] = piece
    return found


def _outside(pieces: dict[int, _Piece], others: dict[int, _Piece]) -> dict[int, _Piece]:
    """The pieces whose words do not occur in the others, even when those are run together."""
    joined = "".join(piece.words.rstrip() for piece in others.values()) + " "
    return {n: piece for n, piece in pieces.items() if piece.words not in joined}


def _alike(a: _Piece, b: _Piece) -> bool:
    """Whether half the words of each are in the other."""
    first, second = set(a.words.split()), set(b.words.split())
    return len(first & second) >= max(2, len(first) / 2, len(second) / 2)
