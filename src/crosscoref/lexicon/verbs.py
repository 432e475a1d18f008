"""Finds a verb in a list of base forms, where no parser is loaded."""

import re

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


def lemmas_of(word: str) -> set[str]:
    """The base forms that a word may have. Most are no words, and so are in no list."""
    word = word.lower()
    regular = {re.sub("(es|s|ed|ing)$", ending, word) for ending in ("", "e")}
    return {_IRREGULAR.get(word, word), re.sub("ie[sd]$", "y", word), *regular}
