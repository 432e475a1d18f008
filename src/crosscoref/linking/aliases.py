"""Joins what several stories name or recall, and gives every cluster its identity."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from crosscoref.documents.types import EVENT
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.naming import Identity, Profile
from crosscoref.reading.names import (
    DIFFERENT,
    SHORT,
    VARIANT,
    Name,
    Words,
    read_name,
    related,
    relation,
    stands_for,
    usual_name,
)

BY_NAME = 0.9  # as a link score
_ALIAS_SHARE = 0.2  # of a cluster's names, that a wholly different one must have to be its alias
_CLEAR = 0.75  # the share of a short name's uses that makes one bearer its obvious one


def names_pass(threshold: float | None) -> bool:
    """Whether a name alone is enough to join clusters at the user's threshold."""
    return threshold is None or threshold < BY_NAME


def joining_keys(
    profiles: Sequence[Profile], stories: Sequence[int], lexicon: Lexicon, *, linked: bool
) -> list[Hashable]:
    """For each named cluster, of any story, the key under which it joins others, or None."""
    if not linked:
        return _by_exact_name(profiles, stories)
    events = iter(by_occasion([p for p in profiles if p.type == EVENT]))
    places = [place for place, profile in enumerate(profiles) if profile.type != EVENT]
    entities = iter(by_alias([profiles[n] for n in places], [stories[n] for n in places], lexicon))
    return [next(events if p.type == EVENT else entities) for p in profiles]


def by_alias(
    profiles: Sequence[Profile], stories: Sequence[int], lexicon: Lexicon
) -> list[Words | None]:
    usual = [read_name(usual_name(p.names, p.type, lexicon), p.type, lexicon) for p in profiles]
    # One story may mistake a firm for a person; all of them together seldom do.
    types: dict[Words, Counter[str]] = defaultdict(Counter)
    for name, profile in zip(usual, profiles, strict=True):
        types[name.words] += profile.types
    full = {
        n.words: n._replace(type=max(sorted(types[n.words]), key=types[n.words].__getitem__))
        for n in sorted(usual, key=lambda name: name.whole)
    }
    attested: dict[Words, Counter[Words]] = defaultdict(Counter)  # in one cluster with a full name
    stated = defaultdict(set)  # as a ticker or a former name
    borne = {(story, name.words) for story, name in zip(stories, usual, strict=True)}
    for name, profile, story in zip(usual, profiles, stories, strict=True):
        uses = Counter(read_name(text, profile.type, lexicon) for text in profile.names.elements())
        for other, count in uses.items():
            if relation(other, name) == DIFFERENT:
                # A stray mention must not draw in the whole cluster of its name.
                usual_enough = count >= _ALIAS_SHARE * uses.total()
                if usual_enough and profile.type != "person" and (story, other.words) not in borne:
                    stated[other.words].add(name.words)
            elif len(other.words) < len(name.words) and full[name.words].type != "person":
                attested[other.words][name.words] += 1

    def rank(name: Name) -> tuple[int, int, Words]:
        """A name gives way only to one that ranks higher, so no two give way to each other."""
        return len(name.words), types[name.words].total(), name.words

    fuller: dict[Words, set[Words]] = defaultdict(set)
    for name, other, found in related(full.values()):
        alike, seen = name.type == other.type, other.words in attested[name.words]
        shortens = stands_for(name, other) or (found == SHORT and seen)
        if (shortens and (alike or seen)) or (
            found == VARIANT and alike and rank(name) < rank(other)
        ):
            fuller[name.words].add(other.words)

    def bearer(name: Name) -> Words | None:
        if name.type == "person" and len(name.words) == 1:
            return None  # a surname goes by its document and story alone
        longer = sorted(fuller[name.words]) or sorted(
            words
            for words in stated[name.words]
            if rank(name) < rank(full[words]) or name.words not in stated[words]
        )
        votes = Counter({words: attested[name.words][words] for words in longer})
        if len(longer) > 1 and max(votes.values()) <= _CLEAR * votes.total():
            return None if name.acronym and not name.whole else name.words
        return max(longer, key=votes.__getitem__, default=name.words)

    bearers = {words: bearer(name) for words, name in full.items() if words}

    def key(name: Name, profile: Profile) -> Words | None:
        found = (
            None if len(name.words) == 1 and profile.type == "person" else bearers.get(name.words)
        )
        if not found:
            return None
        # A son is not his father.
        return (*(bearers[found] or found), *name.suffix.split())

    return [*map(key, usual, profiles)]


def by_occasion(profiles: Sequence[Profile]) -> list[str | None]:
    """Events join where what happened, to whom, and when agree. A month stands for the one day
    in it on which such an event is known."""
    days = defaultdict(set)
    for occasion in (name for p in profiles for name in p.names):
        if len(occasion.rpartition("@")[2]) == len("2024-03-05"):
            days[occasion[:-3]].add(occasion)

    def exact(occasion: str) -> str:
        return min(days[occasion]) if len(days[occasion]) == 1 else occasion

    uses = Counter(name for p in profiles for name in {*map(exact, p.names)})
    return [max(map(exact, p.names), key=lambda name: (uses[name], name)) for p in profiles]


def _by_exact_name(profiles: Sequence[Profile], stories: Sequence[int]) -> list[Hashable]:
    """For models without a linker. Of a story's clusters of one name, only the first joins."""
    taken, keys = set(), list[Hashable]()
    for story, profile in zip(stories, profiles, strict=True):
        name = max(profile.names, key=lambda name: (profile.names[name], len(name), name))
        keys.append(None if (story, name) in taken else name)
        taken.add((story, name))
    return keys


def identity(id_: str, joined: Sequence[Profile], lexicon: Lexicon, *, linked: bool) -> Identity:
    """Of one cluster, or of several stories' that have joined."""
    names, types = Counter[str](), Counter[str]()
    for profile in joined:
        names += profile.names
        types += profile.types
    type_ = Profile(0, "", names, types).type
    named = linked and names and type_ != EVENT
    label = usual_name(names, type_, lexicon) if named else joined[0].wording
    return Identity(id_, label, type_, BY_NAME if len(joined) > 1 else None)
