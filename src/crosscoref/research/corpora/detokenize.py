"""Turns a tokenised corpus back into ordinary text, so that no model can read its tokenisation."""

import re
from collections.abc import Sequence

from crosscoref.documents.types import Range

_PLAIN = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_CLOSING = re.compile(r"[.,;:!?%)\]}”’…]+[\"'”]*|['’](s|m|re|ve|ll|d)?|n['’]t|-\w.*", re.I)
_OPENING = re.compile(r"[(\[{“‘$£€#]")
_CLITICS = ("s", "t", "m", "re", "ve", "ll", "d")


def detokenize(sentences: Sequence[Sequence[str]]) -> tuple[str, list[list[Range]]]:
    """The text, and each sentence's token ranges in it. An empty sentence ends a paragraph."""
    text, new_paragraph = "", False
    ranges: list[list[Range]] = []
    for sentence in sentences:
        if not sentence:
            new_paragraph = True
            continue
        if text:
            # A headline has no full stop, so only a paragraph break can end it.
            has_full_stop = re.search(r"[.!?][\"'”’)]*$", text[-6:])
            text += " " if has_full_stop and not new_paragraph else "\n\n"
        new_paragraph = False
        ranges.append([])
        for word, space in zip(sentence, _spaces_before(sentence), strict=True):
            word = _PLAIN.get(word, word)
            text += " " * space + word
            ranges[-1].append((len(text) - len(word), len(text)))
    return text, ranges


def _spaces_before(words: Sequence[str]) -> list[bool]:
    spaces = [index > 0 for index in range(len(words) + 1)]
    quoted = False
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        after = words[index + 1] if index + 1 < len(words) else ""
        opens = word == "``" or (word == '"' and not quoted and bool(after))
        if opens or word == "`" or _OPENING.fullmatch(word):
            spaces[index + 1] = False
        elif word in ('"', "''") or _CLOSING.fullmatch(word):
            spaces[index] = False
        if word.count('"') % 2 or word in ("``", "''"):
            quoted = opens or (word.startswith('"') and len(word) > 1)
        if _joins(before, word, after):
            spaces[index] = spaces[index + 1] = False
    return spaces[:-1]


def _joins(before: str, word: str, after: str) -> bool:
    """Whether `word` is punctuation inside one word: co-op, 6.1, 1,000, 10:30, U.S, it's."""
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    numeric = before[-1].isdigit() and after[0].isdigit()
    if word == ",":
        return numeric and len(after) == 3 and len(before.lstrip("$")) <= 3
    if word == ".":
        return numeric or len(before) == len(after) == 1 or after in ("com", "org", "net")
    if word in ("'", "’"):
        return after.lower() in _CLITICS or len(before) == 1
    return word in ("-", "/") or (word == ":" and numeric)
