"""Finds the stem or the base form of a word, without a parser."""

import re
from functools import lru_cache

from crosscoref.lexicon.lists import packaged

_ENDING = re.compile(r"(?<=...)(?:ing|ed|ions?|ies|es|e|y|(?<!s)s)$")
_STEM_LENGTH = 6
# Verbs that report speech, but are as often news in themselves: "recalled 500 cars".
_ALSO_DEEDS = frozenset(
    "admit claim conclude continue declare recall report respond warn write".split()
)
_IRREGULAR = {
    form: base
    for base, *forms in map(
        str.split,
        "be is are was were been, become became, begin began begun, bring brought, come came, "
        "do did done, feel felt, find found, get got getting, give gave given, go went gone, "
        "have has had, hear heard, keep kept, know knew known, lead led, make made, mean meant, "
        "plan planned planning, put putting, say said, see saw seen, speak spoke spoken, "
        "take took taken, tell told, think thought, write wrote written".split(","),
    )
    for form in forms
}


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Gives "elect" for "Elections" and "elected". Trained models store these stems."""
    return word if word[0].isdigit() else _ENDING.sub("", word.lower())[:_STEM_LENGTH]


def lemmas_of(word: str) -> set[str]:
    """Guesses at a verb's base form, to look up in a list: "hop" and "hope" for "hoped"."""
    word = word.lower()
    regular = {re.sub("(es|s|ed|ing)$", ending, word) for ending in ("", "e")}
    return {_IRREGULAR.get(word, word), re.sub("ie[sd]$", "y", word), *regular}


def only_reports_speech(word: str) -> bool:
    """True for any form of a verb such as "say" or "add", which is no news in itself."""
    return not lemmas_of(word).isdisjoint(packaged().saying - _ALSO_DEEDS)
