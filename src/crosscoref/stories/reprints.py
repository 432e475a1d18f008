"""Compares two texts sentence by sentence, to tell an outlet's trimmings from a change of fact."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

_MOST_ODD = 200  # sentences without a twin, which bounds the work
_CREDIT = re.compile(
    r"^[ \t]*(?:By|BY)(?:,? (?:[A-Z][\w.'’-]*|and)){1,10}[ \t\r]*$|\([A-Z]\w+\)(?= ?[—–-])", re.M
)
_WORD = re.compile(r"(?<![\w-])-\d+|\w+|[$€£¥%]")
_LABEL = re.compile(r"\A([A-Z]{4,}(?: \d+)?)-")  # "UPDATE 1-", which is read as "UPDATE 1:"
_BREAK = re.compile(r"((?<=[.!?])[\"'”’)]*\s+|\n\s*\n|\n(?=[A-Z(©])|\s[—–|-]+\s|—|[:\]]\s)")
_STYLE = {"percent": "%", "pct": "%"} | dict.fromkeys("a an the that mr mrs ms".split(), "")
_CORRECTION = re.compile(
    r"\b(?:correct(?:s|ed|ing|ions?)|clarifi\w+|retract\w+|errat\w+|misst[a-z]+|incorrectly"
    r"|(?:earlier|previous) version|editor.?s note)\b",
    re.I,
)
_TRIMMING = re.compile(
    r"^\W*(?:copyright|\(?c\) \d|advertisement|(?:sign|follow) u[ps]|subscribe|click|visit|contact"
    r"|(?:read|see) (?:more|also)|share this|for more|(?:first |originally )?published|updated"
    r"|(?:additional )?(?:reporting|editing|writing) by|this (?:article|story|material))\b"
    r"|©|rights reserved|\bour (?:\w+ )?newsletter|to this report|https?:|www\.|@\w",
    re.I,
)
_NAME = re.compile(
    r"\w,? (?!(?:Jan|Febr)uary|March|April|May|June|July|August|\w+[mo]ber\b|\w+day\b)[A-Z]"
)


class _Piece(NamedTuple):
    text: str
    words: str  # without case and house style, and with a space around each
    size: int  # in words, as written
    opens: bool  # a line

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith(".")


def words_of(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def reprinted(text: str, original: str) -> int:
    """How many words a text takes from an original, or 0 if it changes or adds to what is said."""
    mine, theirs = _pieces(text), _pieces(original)
    odd, their_odd = _unmatched(mine, theirs), _unmatched(theirs, mine)
    if len(odd) > _MOST_ODD:
        return 0
    last = len(mine) - 1
    cut = last in odd and not re.search(r"[^.]\.$", ending := mine[last].text)
    if cut and ending[-1].isalpha() and ending in original:  # it may break off within a word
        odd[last] = odd[last]._replace(words=_folded(ending.rpartition(" ")[0])[0])
    # Sentences may only be divided differently.
    own, dropped = _outside(odd, their_odd), _outside(their_odd, odd)
    shared = [n for n in range(len(mine)) if n not in own]
    if not shared or any(_CORRECTION.search(p.text) for p in (*own.values(), *dropped.values())):
        return 0
    body = [n for n in shared if mine[n].is_sentence] or shared
    head = {n: p for n, p in own.items() if n < body[0] and not p.is_sentence}
    their_head = [p for n, p in dropped.items() if n < body[0] + 5 and not p.is_sentence]
    if any(_alike(a, b) for a in head.values() if not _TRIMMING.search(a.text) for b in their_head):
        return 0  # a corrected headline, rather than another
    if head and their_head and not any(_NAME.search(mine[n].text) for n in body):
        return 0  # a form, whose headline alone says who filled it in
    known = {word for piece in theirs for word in piece.words.split()}
    for n, piece in own.items():
        below = n > shared[-1] and mine[shared[-1] + 1].opens
        if _TRIMMING.search(piece.text):
            if not (n in head or below) and any(_alike(piece, p) for p in dropped.values()):
                return 0
        elif not (n in head or (below and _is_aside(piece, known))):
            return 0
    parts = (mine[n] for n in odd.keys() - own.keys() if n >= body[0] and not (cut and n == last))
    if any(part.words in whole.words for part in parts for whole in dropped.values()):
        return 0  # a sentence has lost its beginning or its end
    return sum(mine[n].size for n in shared)


def _plain(text: str) -> str:
    return _CREDIT.sub("", unicodedata.normalize("NFKC", text))


def _pieces(text: str) -> list[_Piece]:
    cuts, pieces = ["\n", *_BREAK.split(_LABEL.sub(r"\1: ", _plain(text)))], []
    for before, piece in zip(cuts[::2], cuts[1::2], strict=True):
        words, size = _folded(piece)
        if words.strip():
            pieces.append(_Piece(piece.strip(), words, size, "\n" in before))
    return pieces


def _folded(text: str) -> tuple[str, int]:
    written = _WORD.findall(text.lower().replace("per cent", "%"))
    kept = filter(None, (_STYLE.get(word, word) for word in written))
    return " ".join(["", *kept, ""]), len(written)


def _unmatched(pieces: list[_Piece], others: list[_Piece]) -> dict[int, _Piece]:
    left, found = Counter(piece.words for piece in others), {}
    for n, piece in enumerate(pieces):
        left[piece.words] -= 1
        if left[piece.words] < 0:
            found[n] = piece
    return found


def _outside(pieces: dict[int, _Piece], others: dict[int, _Piece]) -> dict[int, _Piece]:
    joined = "".join(piece.words.rstrip() for piece in others.values()) + " "
    return {n: piece for n, piece in pieces.items() if piece.words not in joined}


def _alike(a: _Piece, b: _Piece) -> bool:
    x, y = set(a.words.split()), set(b.words.split())
    return len(x & y) >= max(2, len(x) / 2, len(y) / 2)


def _is_aside(piece: _Piece, known: set[str]) -> bool:
    """It has no figure, and little of the article's vocabulary."""
    words = [word for word in piece.words.split() if len(word) > 3]
    return not re.search(r"\d", piece.words) and 3 * sum(w in known for w in words) <= len(words)
