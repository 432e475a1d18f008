"""Whether a sentence says that an event happened, that it did not, or only that it may."""

from typing import Literal

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.research.systems import word_lists
from crosscoref.research.systems.rules.facts.clauses import (
    SUBJECTS,
    carrier,
    first_conjunct,
    is_verb,
    lemmas,
)

Status = Literal["stated", "negated", "possible"]


def status(parsed: Parsed, head: int) -> Status:
    """Whether the event is stated, negated or possible. What "will not happen" is negated."""
    found: Status = "stated"
    token: int | None = head
    while token is not None:
        if _negated(parsed, token):
            return "negated"
        if _possible(parsed, token):
            found = "possible"
        token = _source(parsed, token)
    return found


def _source(parsed: Parsed, token: int) -> int | None:
    """The word whose status this one inherits: "eat" for "drink" in "did not eat or drink"."""
    first = first_conjunct(parsed, token)
    if first is None:
        return carrier(parsed, token)
    finite = parsed.tag[token] in ("VBD", "VBZ", "VBP")
    return None if finite or "but" in lemmas(parsed, first, "cc") else first


def _negated(parsed: Parsed, token: int) -> bool:
    governor, relation = int(parsed.head[token]), parsed.dep[token]
    above = parsed.lemma[governor]
    if _has_negation(parsed, token) or _is_nothing(parsed, token):
        return True
    if is_verb(parsed, token):
        parties = parsed.dependents(token, *SUBJECTS, "dobj")
        if any(_is_nothing(parsed, party) for party in parties):
            return True
    if relation in ("pcomp", "pobj"):
        stopped = parsed.lemma[parsed.head[governor]] in word_lists.PREVENTS and relation == "pcomp"
        return above == "without" or (above == "from" and stopped)
    if relation == "dobj":  # "denied any wrongdoing", but "the charges" were really made
        definite = lemmas(parsed, token, "det") - {"any"} or parsed.dependents(token, "poss")
        denied = above in ("deny", "avoid") and not definite and parsed.tag[token] == "NN"
    else:
        complement = relation in ("xcomp", "acl") or (relation == "ccomp" and above == "deny")
        denied = complement and above in word_lists.DENIES
    return denied and not _has_negation(parsed, governor)


def _has_negation(parsed: Parsed, token: int) -> bool:
    if "until" in lemmas(parsed, token, "prep"):
        return False  # what did not open until Monday did open
    for child in parsed.children[token]:
        following = parsed.lemma[child + 1 : child + 2]
        if parsed.dep[child] == "neg" and following not in (["only"], ["just"]):
            return True
        if parsed.word[child].lower() == "longer" and parsed.lemma[child - 1] == "no":
            return True
        if parsed.lemma[child] == "yet" and following == ["to"]:
            return True
    return False


def _is_nothing(parsed: Parsed, token: int) -> bool:
    return parsed.lemma[token] in word_lists.NOTHING or bool(
        lemmas(parsed, token, "det") & word_lists.NOTHING
    )


def _possible(parsed: Parsed, token: int) -> bool:
    governor, relation = int(parsed.head[token]), parsed.dep[token]
    auxiliaries = {parsed.tag[child] for child in parsed.dependents(token, "aux")}
    if "MD" in auxiliaries or lemmas(parsed, token, "mark") & word_lists.CONDITIONS:
        return True
    if "TO" in auxiliaries:
        around = {parsed.lemma[governor], *lemmas(parsed, governor, "amod")}
        had_to = parsed.word[governor].lower() == "had" and relation == "xcomp"
        past = had_to or "have" in lemmas(parsed, token, "aux") or around & word_lists.FACTUAL
        return not past and carrier(parsed, token) is None
    foreseen = is_verb(parsed, governor) and parsed.lemma[governor] in word_lists.FORESEES
    if foreseen and relation in ("xcomp", "ccomp", "dobj", "nsubjpass"):
        return parsed.tag[token] != "VBD"
    return any(
        parsed.word[c].lower() in word_lists.FORESEEN for c in parsed.dependents(token, "amod")
    )
