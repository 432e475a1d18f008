"""Computes each candidate mention's features from the parse, as input for the network."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy import sparse

from crosscoref.reading.candidates import FORMS, Candidate
from crosscoref.reading.codes import Paths, codes_of, numbered
from crosscoref.reading.dates import DateOptions, date_options
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.quotes import speakers
from crosscoref.reading.table import bags

NEIGHBOURS = ("subject", "object", "other dependent", "governor")
_SUBJECTS = ("nsubj", "csubj", "agent", "poss")
_OBJECTS = ("dobj", "nsubjpass", "compound", "attr")
_SHARING_A_SUBJECT = ("xcomp", "conj", "advcl", "pcomp", "acomp")
_MODIFIERS = ("amod", "compound", "nmod", "poss", "appos", "prt")
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")
_PRONOUNS = {
    word: words.split()[0]
    for words in (
        *("he him his himself", "she her hers herself", "it its itself"),
        *("they them their theirs themselves", "this that these those"),
        *("i me my mine myself", "we us our ours ourselves 's", "you your yours yourself"),
    )
    for word in words.split()
}


@dataclass(frozen=True, eq=False)
class Clues:
    """The features of one text's candidates. Arrays are [n_candidates] unless noted."""

    parsed: Parsed
    candidates: list[Candidate]
    published: date | None
    head: np.ndarray  # tokens
    form: np.ndarray  # a place in FORMS
    names: list[str]  # "" for what is no name
    manner: np.ndarray  # a code for a pronoun's person, or else for the form and the number
    gender: np.ndarray  # 0 unknown, 1 male, 2 female
    speaker: np.ndarray  # the token that names who says it, or a negative number
    tags: np.ndarray  # [n_candidates, n_tags], codes
    bags: dict[str, sparse.csr_matrix]  # each [n_candidates, BUCKETS]
    neighbours: dict[str, sparse.csr_matrix]  # each [n_candidates, n_candidates]
    paths: Paths
    dates: DateOptions


def clues_of(parsed: Parsed, candidates: list[Candidate], published: date | None) -> Clues:
    head = np.array([candidate.head for candidate in candidates])
    names = [_name(parsed, candidate) for candidate in candidates]
    genders = [_gender(parsed, candidate) for candidate in candidates]
    manner = numbered([_manner(parsed, candidate) for candidate in candidates])
    speaker = speakers(parsed)[head]
    tags = codes_of(
        *((numbered(column)[head],) for column in (parsed.tag, parsed.dep, parsed.entity)),
        (manner,),
        (numbered(genders),),
        (numbered([_determiner(parsed, token) for token in head]),),
        (numbered([_shape(parsed, candidate) for candidate in candidates]),),
        (np.sign(speaker + 1),),
        (np.searchsorted([1, 2, 3, 6], parsed.sentence[head], side="right"),),
    )
    return Clues(
        parsed,
        candidates,
        published,
        head,
        np.array([FORMS.index(candidate.form) for candidate in candidates]),
        names,
        manner,
        np.array([("", "he", "she").index(gender) for gender in genders]),
        speaker,
        tags,
        _bags(parsed, candidates, speaker),
        _neighbours(parsed, candidates),
        Paths(parsed),
        date_options(parsed, published),
    )


def _name(parsed: Parsed, candidate: Candidate) -> str:
    tokens = list(range(candidate.first, candidate.stop))
    return parsed.join(tokens)[0] if candidate.form == "name" else ""


def _manner(parsed: Parsed, candidate: Candidate) -> str:
    if candidate.form == "pronoun":
        return _PRONOUNS.get(parsed.word[candidate.head].lower(), "other pronoun")
    plural = parsed.tag[candidate.head] in ("NNS", "NNPS")
    return f"{candidate.form} {plural}"


def _gender(parsed: Parsed, candidate: Candidate) -> str:
    """Returns "he", "she" or "", going by the pronoun, or by a title before the name."""
    if candidate.form == "pronoun":
        words = [_PRONOUNS.get(parsed.word[candidate.head].lower(), "")]
    else:
        nearby = parsed.word[max(candidate.first - 1, 0) : candidate.first + 1]
        words = [parsed.lexicon.genders.get(word.lower().rstrip("."), "") for word in nearby]
    return next((word for word in words if word in ("he", "she")), "")


def _determiner(parsed: Parsed, token: int) -> str:
    for child in parsed.children[token]:
        if parsed.dep[child] in ("det", "aux"):
            return parsed.lemma[child]
        if parsed.dep[child] in ("poss", "nummod", "neg"):
            return parsed.dep[child]
    return ""


def _shape(parsed: Parsed, candidate: Candidate) -> str:
    """The head word's capitals, which an uncased encoder cannot see, and the candidate's length."""
    word = parsed.word[candidate.head]
    return f"{word.istitle()} {word.isupper()} {min(candidate.stop - candidate.first, 3)}"


def _bags(
    parsed: Parsed, candidates: list[Candidate], speaker: np.ndarray
) -> dict[str, sparse.csr_matrix]:
    """Bags of terms for each candidate and its sentence. A quoted "I" gets its speaker's terms."""
    terms = [_terms(parsed, candidate) for candidate in candidates]
    owner = _owners(candidates)
    sentence_names: list[list[str]] = [[] for _ in parsed.sentences]
    for number, candidate in enumerate(candidates):
        is_speaker = _PRONOUNS.get(parsed.word[candidate.head].lower()) == "i"
        if is_speaker and candidate.form == "pronoun" and speaker[number] in owner:
            terms[number] = terms[owner[speaker[number]]]
        sentence_names[parsed.sentence[candidate.head]] += terms[number]["name"]
    sentence_words = [
        [parsed.lemma[token] for token in range(*bounds) if parsed.pos[token] in _CONTENT]
        for bounds in parsed.sentences
    ]
    sentence = parsed.sentence[[candidate.head for candidate in candidates]]
    return {name: bags(row[name] for row in terms) for name in terms[0]} | {
        "sentence": bags(sentence_words)[sentence],
        "sentence names": bags(sentence_names)[sentence],
    }


def _owners(candidates: list[Candidate]) -> dict[int, int]:
    """The number of the candidate that each token is in."""
    return {token: n for n, c in enumerate(candidates) for token in range(c.first, c.stop)}


def _terms(parsed: Parsed, candidate: Candidate) -> dict[str, list[str]]:
    tokens, head = range(candidate.first, candidate.stop), candidate.head
    words = [parsed.lemma[token].replace(".", "") for token in tokens]
    words = [word for word in words if word and candidate.form != "pronoun"]
    senses = parsed.lexicon.senses_of(parsed.lemma[head])
    common = candidate.form in ("noun", "verb")
    children = [
        child for token in tokens for child in parsed.children[token] if child not in tokens
    ]
    modifiers = [child for child in children if parsed.dep[child] in _MODIFIERS]
    modifiers += [c for m in modifiers for c in parsed.children[m] if parsed.dep[c] in _MODIFIERS]
    counts = [child for child in children if parsed.dep[child] in ("nummod", "appos")]
    return {
        "head": [parsed.lemma[head].replace(".", "")] if words else [],
        "words": words,
        "name": words if candidate.form == "name" else [],
        "time": words if candidate.form == "time" else [],
        "family": senses.family if common else [],
        "meanings": senses.kinds if common else [],
        "modifiers": [parsed.lemma[token] for token in modifiers if parsed.pos[token] != "PRON"],
        "numbers": [parsed.lemma[t] for t in (*tokens, *counts) if parsed.pos[t] == "NUM"],
    }


def _neighbours(parsed: Parsed, candidates: list[Candidate]) -> dict[str, sparse.csr_matrix]:
    """The parse as a graph over candidates. A row lists one candidate's neighbours of a sort."""
    owner = _owners(candidates)
    edges: dict[str, list[list[int]]] = {sort: [[] for _ in candidates] for sort in NEIGHBOURS}
    for number, candidate in enumerate(candidates):
        token = candidate.head
        while (above := int(parsed.head[token])) != token and owner.get(above, number) == number:
            token = above
        if above == token:
            continue
        governor, relation = owner[above], parsed.dep[token]
        edges["governor"][number].append(governor)
        if relation in _SUBJECTS:
            edges["subject"][governor].append(number)
        elif relation in _OBJECTS or parsed.lemma[token] == "of":
            edges["object"][governor].append(number)
        else:
            edges["other dependent"][governor].append(number)
    for number, candidate in enumerate(candidates):
        for governor in edges["governor"][number]:
            if parsed.dep[candidate.head] in ("relcl", "acl"):
                edges["other dependent"][number].append(governor)
            elif parsed.dep[candidate.head] in _SHARING_A_SUBJECT and not edges["subject"][number]:
                edges["subject"][number] += edges["subject"][governor]
    return {sort: _matrix(rows) for sort, rows in edges.items()}


def _matrix(rows: list[list[int]]) -> sparse.csr_matrix:
    columns = [column for row in rows for column in row]
    parts = np.ones(len(columns), "f4"), columns, np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix(parts, shape=(len(rows), len(rows)))
