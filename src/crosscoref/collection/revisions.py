"""Tells a revised article from another one that came under the same id or file name.

Shared words prove little: two articles of one outlet may be mostly header and footer. So the test
looks at the sentences that a replacement would erase, and asks whether the new text still says
what they said. In doubt the answer is no, since keeping both texts loses nothing.
"""

import re

from crosscoref.answers.evidence import sentences_in
from crosscoref.stories.copies import related
from crosscoref.stories.terms import STOP_WORDS

_CORRECTED_WORDS = 3  # a text of another day may drop this many; more makes it that day's report
_OPENING_WORDS = 8  # a shorter sentence, at the top, may be only a masthead or a byline
# The share of the erased sentences' words that the new text must have. A change is minor if it
# spares the opening and two thirds of the text.
_RETOLD, _RETOLD_IF_MINOR = 0.6, 0.25

Sentence = tuple[str, ...]


def is_revision(new: str, stored: str, *, another_day: bool = False) -> bool:
    """Whether the text `new` may replace `stored`."""
    old_sentences, new_sentences = _sentences(stored), set(_sentences(new))
    erased = [sentence for sentence in old_sentences if sentence not in new_sentences]
    if not erased:
        return True
    if not related(new, stored):
        return False
    new_words = {word.lower() for sentence in new_sentences for word in sentence}
    words = {word for sentence in erased for word in sentence if word.lower() not in STOP_WORDS}
    dropped = {word for word in words if word.lower() not in new_words}
    names = {word for word in dropped if word[0].isupper()}
    if another_day:
        return not names and len(dropped) <= min(_CORRECTED_WORDS, len(words - dropped))
    if len(dropped) <= 1:
        return True
    opening = next((s for s in old_sentences if len(s) >= _OPENING_WORDS), old_sentences[0])
    minor = opening in new_sentences and 3 * sum(map(len, erased)) <= sum(map(len, old_sentences))
    if minor and new_sentences.issubset(old_sentences):
        return True  # it was only shortened
    figures = {word for word in dropped if word[0].isdigit()}
    if names and len(names | figures) > 1:
        return False  # the same form, such as a dividend notice, filled in for someone else
    return len(words - dropped) >= (_RETOLD_IF_MINOR if minor else _RETOLD) * len(words)


def _sentences(text: str) -> list[Sentence]:
    found = (tuple(re.findall(r"\w+", text[start:end])) for start, end in sentences_in(text))
    return [sentence for sentence in found if sentence]
