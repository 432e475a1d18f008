"""Finds direct speech, and who speaks it."""

from collections.abc import Iterator

import numpy as np

from crosscoref.documents.types import Range
from crosscoref.reading.syntax.parsed import Parsed

NARRATOR, UNKNOWN = -1, -2
_LONGEST = 300  # tokens; a mark that is never closed must not swallow the document


def speakers(parsed: Parsed) -> np.ndarray:
    """For each token in a quotation, the head token of its speaker, or UNKNOWN: [n_tokens]."""
    found, quotations = np.full(len(parsed), NARRATOR), list(_quotations(parsed))
    for first, stop in quotations:
        found[first:stop] = UNKNOWN
    quoted = found == UNKNOWN
    for first, stop in quotations:
        opening, closing = parsed.sentence[first], parsed.sentence[stop - 1]
        # A quotation that stands alone goes on from the sentence before it.
        before = range(*parsed.sentences[max(opening - 1, 0)])[::-1]
        around = [*range(parsed.sentences[opening][0], first)[::-1]]
        around += range(stop, parsed.sentences[closing][1])
        verbs = (
            t
            for t in around or before
            if not quoted[t] and parsed.lemma[t] in parsed.lexicon.saying
        )
        subjects = (s for verb in verbs for s in _subjects(parsed, verb) if not quoted[s])
        found[first:stop] = next(
            subjects, found[first - 1] if first and quoted[first - 1] else UNKNOWN
        )
    return found


def _subjects(parsed: Parsed, verb: int) -> list[int]:
    """A verb's subjects, also if inverted (`"No," said Lee`) or shared ("left, saying")."""
    children = parsed.children[verb]
    found = [child for child in children if parsed.dep[child] == "nsubj"]
    if not found and parsed.dep[verb] in ("advcl", "conj", "xcomp"):
        return _subjects(parsed, int(parsed.head[verb]))
    return found or [c for c in children if parsed.pos[c] == "PROPN" and c > verb]


def _quotations(parsed: Parsed) -> Iterator[Range]:
    opened = None
    for token in (t for t, word in enumerate(parsed.word) if word in ('"', "``", "''")):
        after_space = token == 0 or parsed.end[token - 1] < parsed.start[token]
        before_word = token + 1 < len(parsed) and parsed.end[token] == parsed.start[token + 1]
        # A speech of several paragraphs opens each, and closes only the last.
        reopens = after_space and before_word
        if opened is not None and token - opened <= _LONGEST:
            yield opened, token + (not reopens)
            opened = token if reopens else None
        else:
            opened = token if after_space else None
