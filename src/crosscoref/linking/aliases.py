"""Finds the key under which a cluster joins those of other stories: a full name, or an occasion."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from crosscoref.documents.types import EVENT
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.naming import Profile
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

_ALIAS_SHARE = 0.2  # of a cluster's names, that a wholly different one must have to be its alias
_CLEAR = 0.75  # the share of a short name's uses that makes one full name its obvious meaning


def joining_keys(
    profiles: Sequence[Profile], stories: Sequence[int], lexicon: Lexicon
) -> list[Hashable]:
    """For each named cluster, of any story, the key under which it joins others, or None."""
    events = iter(by_occasion([profile for profile in profiles if profile.type == EVENT]))
    places = [place for place, profile in enumerate(profiles) if profile.type != EVENT]
    entities = iter(by_alias([profiles[n] for n in places], [stories[n] for n in places], lexicon))
    return [next(events if profile.type == EVENT else entities) for profile in profiles]


def by_alias(
    profiles: Sequence[Profile], stories: Sequence[int], lexicon: Lexicon
) -> list[Words | None]:
    """For each entity, the words of the fullest name that its usual name stands for."""
    usual = [read_name(usual_name(p.names, p.type, lexicon), p.type, lexicon) for p in profiles]
    # One story may mistake a firm for a person; all of them together seldom do.
    types: dict[Words, Counter[str]] = defaultdict(Counter)
    for name, profile in zip(usual, profiles, strict=True):
        types[name.words] += profile.types
    names = {
        n.words: n._replace(type=max(sorted(types[n.words]), key=types[n.words].__getitem__))
        for n in sorted(usual, key=lambda name: name.whole)
    }
    # By a name's words: the other names in whose clusters it was seen.
    short_for: dict[Words, Counter[Words]] = defaultdict(Counter)
    alias_of = defaultdict(set)  # as a ticker or a former name
    in_story = {(story, name.words) for story, name in zip(stories, usual, strict=True)}
    for name, profile, story in zip(usual, profiles, stories, strict=True):
        uses = Counter(read_name(text, profile.type, lexicon) for text in profile.names.elements())
        for other, count in uses.items():
            if relation(other, name) == DIFFERENT:
                # A stray mention must not draw in the whole cluster of its name.
                is_stray = count < _ALIAS_SHARE * uses.total() or (story, other.words) in in_story
                if not is_stray and profile.type != "person":
                    alias_of[other.words].add(name.words)
            elif len(other.words) < len(name.words) and names[name.words].type != "person":
                short_for[other.words][name.words] += 1
    # A name gives way only to one that ranks higher, so no two give way to each other.
    rank = {words: (len(words), types[words].total(), words) for words in names}
    fuller = _fuller_names(names, short_for, rank)

    def meaning_of(name: Name) -> Words | None:
        if name.type == "person" and len(name.words) == 1:
            return None  # a surname goes by its document and story alone
        candidates = sorted(fuller[name.words]) or sorted(
            words
            for words in alias_of[name.words]
            if rank[name.words] < rank[words] or name.words not in alias_of[words]
        )
        votes = Counter({words: short_for[name.words][words] for words in candidates})
        if len(candidates) > 1 and max(votes.values()) <= _CLEAR * votes.total():
            return None if name.acronym and not name.whole else name.words
        return max(candidates, key=votes.__getitem__, default=name.words)

    meanings = {words: meaning_of(name) for words, name in names.items() if words}

    def key(name: Name, profile: Profile) -> Words | None:
        is_surname = len(name.words) == 1 and profile.type == "person"
        if is_surname or not (meaning := meanings.get(name.words)):
            return None
        return (*(meanings[meaning] or meaning), *name.suffix.split())  # a son is not his father

    return [*map(key, usual, profiles)]


def _fuller_names(
    names: Mapping[Words, Name],
    short_for: Mapping[Words, Counter[Words]],
    rank: Mapping[Words, tuple[int, int, Words]],
) -> dict[Words, set[Words]]:
    """For each name, those that it shortens, or of which it is a rarer spelling."""
    fuller = defaultdict(set)
    for name, other, how in related(names.values()):
        same_type, seen_together = name.type == other.type, other.words in short_for[name.words]
        shortens = stands_for(name, other) or (how == SHORT and seen_together)
        respells = how == VARIANT and same_type and rank[name.words] < rank[other.words]
        if respells or (shortens and (same_type or seen_together)):
            fuller[name.words].add(other.words)
    return fuller


def by_occasion(profiles: Sequence[Profile]) -> list[str | None]:
    """Each event's joining key, which says what happened, to whom, and when.

    A month is replaced by a day in it, if that is the only one on which such an event is known.
    """
    days = defaultdict(set)
    for occasion in (name for profile in profiles for name in profile.names):
        if len(occasion.rpartition("@")[2]) == len("2024-03-05"):
            days[occasion[: -len("-05")]].add(occasion)

    def exact(occasion: str) -> str:
        return min(days[occasion]) if len(days[occasion]) == 1 else occasion

    uses = Counter(name for profile in profiles for name in {*map(exact, profile.names)})
    return [max(map(exact, p.names), key=lambda name: (uses[name], name)) for p in profiles]
