"""Names a story by the headline, or first sentence, that says most of what its leads share."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterable

from crosscoref.documents.datelines import without_dateline
from crosscoref.reading.syntax.segments import paragraphs
from crosscoref.stories.terms import CALENDAR, stems

_TOP, _LONGEST_TITLE = 1500, 140  # characters
_LEAD = 30  # content words
_UNSHARED = 0.9  # taken off each count, so a word of one lead alone counts next to nothing
_SENTENCE_DISCOUNT = 0.4  # a sentence covers more than a headline, and is a worse title
# "LEEDS, England (Wire) -", and what is left of such an opening without its date.
_OPENING = re.compile(
    r"^(?:[A-Z][A-Z .'-]{2,}(?:, [\w. ]{2,20})?)?\)? ?(?:\([^)]*\))? ?(?:[—–|]|--|- )"
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d]{2}[.!?])(?<!\b[A-Z]\w\w\.)[\"”’]?(?= [A-Z\"“])")
_TICKER = re.compile(r"[<(][A-Z.]+[>)]")
_CREDIT = re.compile(r"(?:By|BY)(?:,? (?:[A-Z][\w.'’-]*|and))+ ?(?:\|.*)?|(?:https?:|www\.)\S+")
_DATE_WORDS = re.compile(
    r"\b(?:\d+(?:st|nd|rd|th|[ap]m?)?|[ap]\.?m|(?-i:[A-Z]{1,2}[SDM]?T|UTC)|on|at|last"
    rf"|published|posted|updated|{CALENDAR})\b",
    re.I,
)


def story_title(texts: Iterable[str]) -> str:
    """The opening that best covers the texts' leads, whatever their order, or ""."""
    leads: Counter[str] = Counter()
    candidates = set()
    for top in map(without_dateline, {text[:_TOP] for text in texts}):
        # What is said further down is background, however many say it.
        leads.update(set(stems(top)[:_LEAD]))
        candidates.add(_opening(top))

    def centrality(title: str) -> float:
        words = set(stems(_TICKER.sub("", title)))
        shared = math.fsum(leads[word] - _UNSHARED for word in words) / math.sqrt(len(words) + 1)
        return shared * (_SENTENCE_DISCOUNT if title.endswith((".", "…")) else 1)

    return max(sorted(candidates - {""}), key=centrality, default="")


def _opening(text: str) -> str:
    """Its headline or first sentence, after any dates and bylines."""
    for start, end in paragraphs(text):
        line = _OPENING.sub("", " ".join(text[start:end].split())).strip("#*:|•·–— ")
        if not _CREDIT.fullmatch(line) and re.search(r"[^\W\d_]", _DATE_WORDS.sub("", line)):
            line = max(line.split(" | "), key=len)  # without its outlet or section
            found = _SENTENCE_END.search(line)
            sentence = line[: found.end()] if found else line
            return textwrap.wrap(sentence, _LONGEST_TITLE, max_lines=1, placeholder="…")[0]
    return ""
