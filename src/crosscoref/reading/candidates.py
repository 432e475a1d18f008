"""Lists the words and names of a parsed text that could be mentions. The network then chooses."""

from collections.abc import Iterator
from typing import NamedTuple

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.phrases import MEASURES, Phrase, phrases
from crosscoref.reading.syntax.spans import Span, find_head

FORMS = ("name", "noun", "time", "amount", "verb", "pronoun")  # the most telling first
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj")
_PREDICATES = ("acomp", "oprd", "ccomp", "advcl", "ROOT")


class Candidate(NamedTuple):
    first: int  # tokens
    stop: int
    head: int
    form: str  # one of FORMS


def candidates_of(parsed: Parsed) -> list[Candidate]:
    """The names and single words that could be mentions, in order and without overlaps."""
    found, covered = [], set[int]()
    for phrase in phrases(parsed):
        for first, stop in _pieces(parsed, phrase):
            form = phrase.type if phrase.type in MEASURES else "name"
            found.append(Candidate(first, stop, find_head(parsed, first, stop), form))
            covered.update(range(first, stop))
    for token in range(len(parsed)):
        if token not in covered and (word_form := _form(parsed, token)):
            found.append(Candidate(token, token + 1, token, word_form))
    return sorted(found)


def given_candidates(parsed: Parsed, spans: list[Span]) -> list[Candidate]:
    """For each span, the part that we would have chosen: the name or the word at its head."""
    ours = {token: c for c in candidates_of(parsed) for token in range(c.first, c.stop)}
    found = []
    for span in spans:
        word = Candidate(span.head, span.head + 1, span.head, "noun")
        first, stop, _, form = ours.get(span.head, word)
        found.append(Candidate(max(first, span.first), min(stop, span.stop), span.head, form))
    return found


def _pieces(parsed: Parsed, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """Splits a name at verbs and possessives, which spaCy's names often run on through."""
    if phrase.type in MEASURES:
        yield phrase.first, phrase.stop
        return
    tokens = range(phrase.first, phrase.stop)
    cuts = [token for token in tokens if _interrupts(parsed, token, phrase)]
    for before, after in zip([phrase.first - 1, *cuts], [*cuts, phrase.stop], strict=True):
        capitals = [token for token in range(before + 1, after) if _is_name_word(parsed, token)]
        if capitals:
            yield capitals[0], capitals[-1] + 1


def _interrupts(parsed: Parsed, token: int, phrase: Phrase) -> bool:
    is_verb = parsed.pos[token] == "VERB" and parsed.dep[token] not in ("amod", "compound")
    if is_verb and phrase.stop - phrase.first > 1:
        return True
    # "Chicago's Becker Institute" is two names, and "St. Anne's Hospital" is one.
    return parsed.tag[token] == "POS" and phrase.stop - token > 2


def _is_name_word(parsed: Parsed, token: int) -> bool:
    word = parsed.word[token]
    has_letters = any(map(str.isalnum, word))
    return has_letters and (not word.islower() or parsed.pos[token] in ("PROPN", "NOUN"))


def _form(parsed: Parsed, token: int) -> str | None:
    pos, relation = parsed.pos[token], parsed.dep[token]
    if not any(map(str.isalnum, parsed.word[token])):
        return None
    if pos == "PROPN":  # a title is no mention beside its name
        return None if relation == "compound" and parsed.pos[parsed.head[token]] == pos else "noun"
    if pos == "NOUN" or (pos in ("NUM", "ADJ") and relation in _ARGUMENTS):
        return "noun"
    if pos == "PRON" or parsed.tag[token] == "WP$":
        return None if parsed.tag[token] == "EX" or parsed.lemma[token] == "what" else "pronoun"
    follows_noun = relation == "amod" and parsed.head[token] < token  # "leaves two dead"
    if pos == "VERB" or (pos == "ADJ" and (relation in _PREDICATES or follows_noun)):
        return "verb"
    return "noun" if pos == "NUM" and relation in ("attr", "conj", "appos") else None
