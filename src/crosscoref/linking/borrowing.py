"""Gives a copy the mentions of its original, wherever the two have the same words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from crosscoref.documents.fields import news_text
from crosscoref.documents.types import Document, Mention


def borrow(copy: Document, original: Document) -> Document:
    text = news_text(copy)
    same = text == news_text(original)
    return replace(copy, mentions=original.mentions if same else [*_moved(text, original)])


def _moved(text: str, original: Document) -> Iterator[Mention]:
    theirs, mine = (list(re.finditer(r"\w+|\S", each)) for each in (news_text(original), text))
    matcher = SequenceMatcher(None, [w[0].lower() for w in theirs], [w[0].lower() for w in mine])
    starts, ends = {}, {}
    for block in matcher.get_matching_blocks():
        for a, b in zip(
            theirs[block.a :][: block.size], mine[block.b :][: block.size], strict=True
        ):
            starts[a.start()], ends[a.end()] = (block, b.start()), (block, b.end())
    for m in original.mentions or ():
        start, end = starts.get(m.start), ends.get(m.end)
        if start and end and start[0] == end[0]:
            yield replace(m, start=start[1], end=end[1])
