"""Joins the entities that several stories name, and gives every cluster its identity."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from crosscoref.chains.names import Name, read_name, stands_for
from crosscoref.inference.naming import Identity, Profile, usual_name

BY_NAME = 0.9  # as a link score
_CLEAR = 0.75  # the share of a short name's uses that makes one bearer its obvious one
Words = tuple[str, ...]


def by_alias(profiles: Sequence[Profile]) -> list[Hashable]:
    """For each named cluster, of any story, the name under which it joins others, or None."""
    usual = [read_name(usual_name(p.names, p.type), p.type) for p in profiles]
    # One story may mistake a firm for a person; all of them together seldom do.
    types: dict[Words, Counter[str]] = defaultdict(Counter)
    for name, profile in zip(usual, profiles, strict=True):
        types[name.words] += profile.types
    full = {
        n.words: n._replace(type=max(sorted(types[n.words]), key=types[n.words].__getitem__))
        for n in usual
    }
    attested: dict[Words, Counter[Words]] = defaultdict(Counter)  # in one cluster with a full name
    for name, profile in zip(usual, profiles, strict=True):
        for words in {read_name(text, profile.type).words for text in profile.names}:
            if len(words) < len(name.words) and full[name.words].type != "person":
                attested[words][name.words] += 1
    sharing = defaultdict(list)
    for name in full.values():
        for key in name.keys:
            sharing[key].append(name)

    def bearer(name: Name) -> Words | None:
        if name.type == "person" and len(name.words) == 1:
            return None  # a surname goes by its document and story alone
        rivals = min((sharing[key] for key in {name.words[0], name.words[-1]}), key=len)
        longer = [
            n.words
            for n in rivals
            if stands_for(name, n) and (n.type == name.type or n.words in attested[name.words])
        ]
        votes = Counter({words: attested[name.words][words] for words in longer})
        if len(longer) > 1 and max(votes.values()) <= _CLEAR * votes.total():
            return None if name.acronym else name.words
        return max(longer, key=votes.__getitem__, default=name.words)

    bearers = {words: bearer(name) for words, name in full.items() if words}
    return [
        None if len(n.words) == 1 and p.type == "person" else bearers.get(n.words)
        for n, p in zip(usual, profiles, strict=True)
    ]


def by_exact_name(profiles: Sequence[Profile], stories: Sequence[int]) -> list[Hashable]:
    """For models without a linker. Of a story's clusters of one name, only the first joins."""
    taken, keys = set(), list[Hashable]()
    for story, profile in zip(stories, profiles, strict=True):
        name = max(profile.names, key=lambda name: (profile.names[name], len(name), name))
        keys.append(None if (story, name) in taken else name)
        taken.add((story, name))
    return keys


def identity(id_: str, joined: Sequence[Profile], *, linked: bool) -> Identity:
    """Of one cluster, or of several stories' that have joined."""
    names, types = Counter[str](), Counter[str]()
    for profile in joined:
        names += profile.names
        types += profile.types
    type_ = Profile(0, "", names, types).type
    label = usual_name(names, type_) if linked and names else joined[0].wording
    return Identity(id_, label, type_, BY_NAME if len(joined) > 1 else None)
