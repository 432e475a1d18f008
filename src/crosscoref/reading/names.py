"""Names, and when two may belong to one bearer."""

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
    words: Words  # empty for no name
    type: str
    initials: frozenset[str]  # the acronyms that it may have
    acronym: str  # if it is one
    generic: frozenset[str]  # its words that writers drop
    spellings: frozenset[str]  # keys, of which its variants have one
    whole: bool  # it has a legal form, so nothing was dropped from it
    place: bool
    suffix: str  # "jr"

    @property
    def keys(self) -> set[str]:
        """Two names that share none of these are different."""
        return {*self.words[:1], *self.words[-1:], *self.initials, *self.spellings}


@lru_cache(maxsize=2**16)
def read_name(text: str, type_: str, lexicon: Lexicon) -> Name:
    """Without case, accents, dots, titles and legal forms."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    written = re.findall(r"\w+", re.sub(r"'s$|[.']", "", plain).replace("&", " and "))
    words, person = [word.casefold() for word in written], type_ == "person"
    while len(words) > 1 and (words[0] == "the" or (person and words[0] in lexicon.titles)):
        words.pop(0)
    suffix = words.pop() if len(words) > 2 and words[-1] in lexicon.suffixes else ""
    whole, bare = words, " ".join(lexicon.bare(words))
    legal, words = bare != " ".join(whole), lexicon.usual.get(bare, bare).split()
    if len(words) > 1 and words[-1].removesuffix("s") in lexicon.trades:
        words[-1] = words[-1].removesuffix("s")
    forms = [
        f for own in (words, whole) for f in (own, [w for w in own if w not in lexicon.linking])
    ]
    initials = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    short = len(words) == 1 and any(w.isupper() and w.casefold() == words[0] for w in written)
    initials = set() if person and len(words) < 3 else initials
    generic = lexicon.generic.intersection(words)
    if legal and words[0] not in lexicon.common:  # "Ford Motor Co" is soon "Ford"
        generic |= lexicon.common.intersection(words)
    return Name(
        tuple(words),
        type_,
        frozenset(initials),
        acronym=words[0] if short else "",
        generic=generic,
        spellings=_spellings(words, type_, lexicon) if words else frozenset(),
        whole=legal,
        place=type_ in ("location", "") and not legal and "_".join(words) in lexicon.places,
        suffix=suffix,
    )


def _spellings(words: list[str], type_: str, lexicon: Lexicon) -> frozenset[str]:
    """Spaces and plurals do not count, nor, in a person's full name, nicknames and vowels."""
    found = {"".join(w.removesuffix("s") if n or not type_ else w for n, w in enumerate(words))}
    if type_ == "person" and len(words) > 1:
        given = {words[0], *lexicon.nicknames.get(words[0], "").split()}
        found |= {f"{_sound(first)} {_sound(words[-1])}" for first in given}
    elif type_ == ORGANIZATION and (bearer := lexicon.bearers.get("_".join(words))):
        found.add(f"={bearer}")
    return frozenset(found)


def _sound(word: str) -> str:
    """A last vowel stays, for Maria is not Mario."""
    single = re.sub(r"(.)\1", r"\1", word.replace("ph", "f").translate(_SOUNDS))
    return re.sub(r"(?<=.)[aeiou]+(?=.)", "a", single) if len(word) > 4 else word


def relation(a: Name, b: Name) -> int:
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
    """ "T. Marsh" and "Tom Marsh"."""
    initial, given = sorted((a.words[0], b.words[0]), key=len)
    return len(a.words) > 1 and a.words[-1] == b.words[-1] and initial == given[0]


def _shortens(short: Name, full: Name) -> bool:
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
    # A person may have a second surname.
    opens = len(words) == 1 or _has_digit(words[-1]) or full.type == "person"
    return ends or bool(starts and opens and not short.whole)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def drops_generic_words(short: Name, full: Name) -> bool:
    """ "Ford" for "Ford Motor", which needs no context to be read so."""
    return set(full.words) - set(short.words) <= full.generic and relation(short, full) == SHORT


def stands_for(short: Name, full: Name) -> bool:
    """An acronym, a person's short name, or a name without its generic words."""
    found, people = relation(short, full), short.type == full.type == "person"
    shortens = found == ACRONYM or (found == SHORT and people) or drops_generic_words(short, full)
    return shortens and len(short.words) < len(full.words)


def related(names: Iterable[Name]) -> Iterator[tuple[Name, Name, int]]:
    """Each two of these that are not different, both ways round. A name is compared only with
    those that have its rarest word, and those that it may be a variant or an acronym of."""
    distinct, sharing = [name for name in dict.fromkeys(names) if name.words], defaultdict(list)
    for name in distinct:
        for key in {*name.words, *name.initials, *name.spellings}:
            sharing[key].append(name)
    for a in distinct:
        rarest = min(
            a.words[-1:] if len(a.words[0]) == 1 else a.words, key=lambda w: len(sharing[w])
        )
        for b in dict.fromkeys(b for key in (rarest, *sorted(a.spellings)) for b in sharing[key]):
            if a != b and a.keys & b.keys and (found := relation(a, b)) != DIFFERENT:
                yield from ((a, b, found), (b, a, found))


def distinct_names(names: Sequence[Name]) -> list[Name]:
    """Of one bearer's names, the fullest and then its aliases, which differ from all before."""
    ranked = sorted((n for n in names if n.words), key=lambda n: (-len(n.words), not n.whole))
    return [
        name
        for number, name in enumerate(ranked)
        if all(relation(name, before) == DIFFERENT for before in ranked[:number])
    ]


def full_names(texts: Sequence[str], type_: str, lexicon: Lexicon) -> list[str]:
    """`distinct_names` of these, with repeats, each in its commonest spelling."""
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
        spelled = len(text.split()) >= len(name.words) > 1
        return fits, spelled, uses[name.words], names[text], -len(text), text

    return max(names, key=merit)
