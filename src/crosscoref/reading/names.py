"""Reads names, and tells whether two of them may belong to one bearer."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.lists import Lexicon

# How two names stand to each other, the closest first. UNNAMED: one of the two is no name.
SAME, VARIANT, ACRONYM, SHORT, DIFFERENT, UNNAMED = range(6)
_SOUNDS = str.maketrans("qcyz", "kkis", "h")

Words = tuple[str, ...]


class Name(NamedTuple):
    words: Words  # in lower case, without titles and legal form; empty if it is no name
    type: str
    initials: frozenset[str]  # the acronyms that it may have
    acronym: str  # itself, if it is one
    generic: frozenset[str]  # its words that writers may drop, such as "group"
    spellings: frozenset[str]  # two names that share one of these are variants
    whole: bool  # it has a legal form, so nothing was dropped from it
    place: bool  # it is the name of a known place
    suffix: str  # such as "jr"

    @property
    def keys(self) -> set[str]:
        """Words to index the name by. Two names that share none of them are different."""
        return {*self.words[:1], *self.words[-1:], *self.initials, *self.spellings}


@lru_cache(maxsize=2**16)
def read_name(text: str, type_: str, lexicon: Lexicon) -> Name:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    written = re.findall(r"\w+", re.sub(r"'s$|[.']", "", plain).replace("&", " and "))
    full, is_person = [word.casefold() for word in written], type_ == "person"
    while len(full) > 1 and (full[0] == "the" or (is_person and full[0] in lexicon.titles)):
        full.pop(0)
    suffix = full.pop() if len(full) > 2 and full[-1] in lexicon.suffixes else ""
    bare = " ".join(lexicon.bare(full))
    has_legal_form = bare != " ".join(full)
    words = lexicon.usual.get(bare, bare).split()
    if len(words) > 1 and words[-1].removesuffix("s") in lexicon.trades:
        words[-1] = words[-1].removesuffix("s")
    initials = _initials(words, lexicon) | _initials(full, lexicon)
    is_acronym = len(words) == 1 and any(w.isupper() and w.casefold() == words[0] for w in written)
    generic = lexicon.generic.intersection(words)
    if has_legal_form and words[0] not in lexicon.common:  # "Ford Motor Co" is soon "Ford"
        generic |= lexicon.common.intersection(words)
    may_be_place = type_ in ("location", "") and not has_legal_form
    return Name(
        tuple(words),
        type_,
        initials=frozenset() if is_person and len(words) < 3 else initials,
        acronym=words[0] if is_acronym else "",
        generic=generic,
        spellings=_spellings(words, type_, lexicon) if words else frozenset(),
        whole=has_legal_form,
        place=may_be_place and "_".join(words) in lexicon.places,
        suffix=suffix,
    )


def _initials(words: list[str], lexicon: Lexicon) -> frozenset[str]:
    """A name's acronyms, with and without words such as "of": "doj" and "dj"."""
    forms = words, [word for word in words if word not in lexicon.linking]
    return frozenset("".join(word[0] for word in form) for form in forms if len(form) > 1)


def _spellings(words: list[str], type_: str, lexicon: Lexicon) -> frozenset[str]:
    """Keys that ignore spaces and plurals and, in a person's full name, nicknames and vowels."""
    found = {"".join(w.removesuffix("s") if n or not type_ else w for n, w in enumerate(words))}
    if type_ == "person" and len(words) > 1:
        given = {words[0], *lexicon.nicknames.get(words[0], "").split()}
        found |= {f"{_sound(first)} {_sound(words[-1])}" for first in given}
    elif type_ == ORGANIZATION and (bearer := lexicon.bearers.get("_".join(words))):
        found.add(f"={bearer}")
    return frozenset(found)


def _sound(word: str) -> str:
    """A phonetic key, the same for "Mohammed" and "Muhamad", but not for Maria and Mario."""
    single = re.sub(r"(.)\1", r"\1", word.replace("ph", "f").translate(_SOUNDS))
    return re.sub(r"(?<=.)[aeiou]+(?=.)", "a", single) if len(word) > 4 else word


def relation(a: Name, b: Name) -> int:
    """How two names compare: SAME, VARIANT, ACRONYM, SHORT, DIFFERENT or UNNAMED."""
    if not (a.words and b.words):
        return UNNAMED
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return DIFFERENT
    if a.words == b.words:
        return SAME
    a, b = sorted((a, b), key=lambda name: (len(name.words), not name.acronym))
    if a.acronym in b.initials:
        return ACRONYM
    if _shortens(a, b):
        return SHORT
    two_middle_names = a.type == "person" and len(a.words) > 2 and a.words[1][0] != b.words[1][0]
    alike = a.spellings & b.spellings or _initial_fits(a, b)
    return VARIANT if alike and not two_middle_names else DIFFERENT


def _initial_fits(a: Name, b: Name) -> bool:
    """True for "T. Marsh" and "Tom Marsh"."""
    initial, given = sorted((a.words[0], b.words[0]), key=len)
    return len(a.words) > 1 and a.words[-1] == b.words[-1] and initial == given[0]


def _shortens(short: Name, full: Name) -> bool:
    """Whether one name is the other with words left out, as writers would leave them out."""
    words, rest = short.words, iter(full.words)
    if len(words) == len(full.words) or not all(word in rest for word in words):
        return False
    dropped = set(full.words) - set(words)
    starts, ends = words[0] == full.words[0], words[-1] == full.words[-1]
    if any(map(_has_digit, dropped)) and (not ends or any(map(_has_digit, words))):
        return False
    # A country is not its airline, a firm not its subsidiary, and a letter no one.
    if (short.place and full.type != "person") or len("".join(words)) < 2:
        return False
    if dropped <= full.generic and not short.whole:
        return not set(words) <= full.generic
    # Virginia is not West Virginia, nor Michigan the University of Michigan.
    if full.type == "location" or (ends and not starts and "of" in dropped):
        return False
    # A name's beginning stands for it as one word, with a number, or before a second surname.
    can_stand_alone = len(words) == 1 or _has_digit(words[-1]) or full.type == "person"
    return ends or bool(starts and can_stand_alone and not short.whole)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def drops_generic_words(short: Name, full: Name) -> bool:
    """True of "Ford" for "Ford Motor", which needs no context to be read so."""
    return set(full.words) - set(short.words) <= full.generic and relation(short, full) == SHORT


def stands_for(short: Name, full: Name) -> bool:
    """True of an acronym, a person's short name, or a name without its generic words."""
    found, people = relation(short, full), short.type == full.type == "person"
    shortens = found == ACRONYM or (found == SHORT and people) or drops_generic_words(short, full)
    return shortens and len(short.words) < len(full.words)


def related(names: Iterable[Name]) -> Iterator[tuple[Name, Name, int]]:
    """Each two names that are not DIFFERENT, both ways round, with their `relation`.

    A name is compared only with those that share its rarest word, or one of its spellings.
    """
    distinct, sharing = [name for name in dict.fromkeys(names) if name.words], defaultdict(list)
    for name in distinct:
        for key in {*name.words, *name.initials, *name.spellings}:
            sharing[key].append(name)
    for a in distinct:
        words = a.words[-1:] if len(a.words[0]) == 1 else a.words  # an initial tells little
        rarest = min(words, key=lambda word: len(sharing[word]))
        for b in dict.fromkeys(b for key in (rarest, *sorted(a.spellings)) for b in sharing[key]):
            if a != b and a.keys & b.keys and (found := relation(a, b)) != DIFFERENT:
                yield from ((a, b, found), (b, a, found))


def distinct_names(names: Sequence[Name]) -> list[Name]:
    """The fullest of one bearer's names, and then each alias that is unlike those before it."""
    ranked = sorted((n for n in names if n.words), key=lambda n: (-len(n.words), not n.whole))
    return [
        name
        for number, name in enumerate(ranked)
        if all(relation(name, before) == DIFFERENT for before in ranked[:number])
    ]


def full_names(texts: Sequence[str], type_: str, lexicon: Lexicon) -> list[str]:
    """The `distinct_names` among all the uses of a bearer's names, as most often spelled."""
    uses, spelling = Counter(texts), dict[Name, str]()
    for text in sorted(uses, key=lambda text: (uses[text], len(text), text), reverse=True):
        spelling.setdefault(read_name(text, type_, lexicon), text)
    return [spelling[name] for name in distinct_names([*spelling])]


def usual_name(names: Counter[str], type_: str, lexicon: Lexicon) -> str:
    """The commonest full form of the commonest name: "General Motors" among many a "GM"."""
    read, uses = {text: read_name(text, type_, lexicon) for text in names}, Counter[Words]()
    for text, count in names.items():
        uses[read[text].words] += count
    main = max(read.values(), key=lambda n: (uses[n.words], len(n.words), n.words, n.whole))

    def merit(text: str) -> tuple[object, ...]:
        name = read[text]
        rare = name.type != "person" and 4 * uses[name.words] < uses[main.words]
        fits = name.words == main.words or (stands_for(main, name) and not rare)
        is_spelled_out = len(text.split()) >= len(name.words) > 1
        return fits, is_spelled_out, uses[name.words], names[text], -len(text), text

    return max(names, key=merit)
