"""Finds the words from which an event inherits its time and status."""

from crosscoref.reading.syntax.parsed import Parsed

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")


def lemmas(parsed: Parsed, token: int, *labels: str) -> set[str]:
    return {parsed.lemma[child] for child in parsed.dependents(token, *labels)}


def is_verb(parsed: Parsed, token: int) -> bool:
    return parsed.pos[token] in ("VERB", "AUX")


def carrier(parsed: Parsed, token: int) -> int | None:
    """The governor whose time and status the event shares, as "began" in "the strike began"."""
    governor, relation = int(parsed.head[token]), parsed.dep[token]
    lemma = parsed.lemma[governor]
    if relation == "nsubj":
        takes_place = lemma == "take" and "place" in lemmas(parsed, governor, "dobj")
        carried = lemma in parsed.lexicon.happens or takes_place
    elif relation in ("dobj", "nsubjpass"):
        carried = lemma in parsed.lexicon.stages
    elif relation in ("acomp", "attr"):
        carried = lemma == "be" and (relation == "acomp" or bool(lemmas(parsed, governor, "expl")))
    else:
        carried = relation == "xcomp" and lemma in parsed.lexicon.implies
    return governor if carried else None


def first_conjunct(parsed: Parsed, token: int) -> int | None:
    """The verb before this one, if the two share their subject and auxiliaries."""
    governor = int(parsed.head[token])
    joined = parsed.dep[token] == "conj" and is_verb(parsed, token) and is_verb(parsed, governor)
    return governor if joined and not parsed.dependents(token, *SUBJECTS, "aux") else None
