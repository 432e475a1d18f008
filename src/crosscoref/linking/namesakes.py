"""Tells a listed name from those that only resemble it. A wrong id is worse than none."""

from typing import NamedTuple

from crosscoref.documents.search import words
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.names import SHORT, Name, drops_generic_words, read_name, relation

_ABBREVIATIONS = {"company": "co", "corporation": "corp", "incorporated": "inc", "limited": "ltd"}
# With one of these after its name, a firm is still itself. Its foundation or its museum is not.
_TRADES = frozenset(
    "aerospace air airline airway aviation bank brand communication computer electric electronic "
    "energy enterprise financial food industrie international lab laboratorie line motor "
    "pharmaceutical platform robotic software steel store system technologie technology".split()
)


class Spelling(NamedTuple):
    """A name with its legal form, which `Name` leaves out."""

    name: Name
    legal_forms: frozenset[str]


def read_spelling(text: str, type_: str, lexicon: Lexicon) -> Spelling:
    ending = words(text)[len(lexicon.bare(words(text))) :]
    forms = frozenset(_ABBREVIATIONS.get(word, word) for word in ending) - {"and"}
    return Spelling(read_name(text.replace("’", "'").strip(), type_, lexicon), forms)


def is_namesake(listed: Spelling, other: Spelling) -> bool:
    """Whether `other` has the listed words, and an ending that makes it someone else's: "Jr.",
    or another legal form."""
    if listed.name.words != other.name.words:
        return False
    if other.name.suffix and other.name.suffix != listed.name.suffix:
        return True
    return bool(listed.legal_forms and other.legal_forms) and listed.legal_forms.isdisjoint(
        other.legal_forms
    )


def extends_to_another(short: Name, full: Name) -> bool:
    """Whether `full` adds words to `short` that may make it someone else's. "Tarn Motors" is
    "Tarn", and "Ida B. Marsh" is "Ida Marsh", but "Ida Tarn" and "Tarn Foundation" are others."""
    if len(short.words) >= len(full.words) or relation(short, full) != SHORT:
        return False
    starts, ends = short.words[0] == full.words[0], short.words[-1] == full.words[-1]
    if full.type == "person":
        return not (starts and ends)
    added = {word.removesuffix("s") for word in full.words if word not in short.words}
    return not (drops_generic_words(short, full) or (starts and added <= _TRADES))
