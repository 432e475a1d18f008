"""Tokens for text that has none, where no parser is wanted."""

import re

from crosscoref.documents.types import Mention, Range


def word_tokens(text: str, mentions: list[Mention]) -> list[Range]:
    """Words and punctuation, also cut wherever a mention starts or ends."""
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    tokens: list[Range] = []
    for word in re.finditer(r"\w+|\S", text):
        cuts = [word.start(), *(i for i in range(word.start() + 1, word.end()) if i in edges)]
        tokens += zip(cuts, [*cuts[1:], word.end()], strict=True)
    return tokens
