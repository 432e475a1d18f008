"""The clusters that stories share, by a name or an entry of the user's list, and their ids."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from crosscoref.linking.aliases import identity, joining_keys
from crosscoref.linking.entries import Entry
from crosscoref.linking.known import Known, as_entry, sides
from crosscoref.linking.naming import PREFIX, Identity, Key, Profile, filler_finder, profiles
from crosscoref.reading.found import Found
from crosscoref.resolve.model import Model

Place = tuple[int, Key]  # a story's number, and a cluster of it


class Named(NamedTuple):
    rank: int  # among its story's clusters of its kind, from 1 for the largest
    profile: Profile
    known_id: str | None


class Survey(NamedTuple):
    """All that the other stories need to know of one."""

    sizes: Counter[str]  # clusters, by kind
    named: dict[Key, Named]


class Numbering(NamedTuple):
    before: Counter[str]  # ids that earlier stories have used, by kind
    shared: dict[Key, Identity]


def survey(model: Model, known: Known, found: list[Found]) -> Survey:
    found, entries = parted(found, known)
    sizes, named = Counter[str](), {}
    for key, profile in profiles(found, linked=model.finds_chains).items():
        sizes[key[0]] += 1
        if profile.names or entries.get(key):
            named[key] = Named(sizes[key[0]], profile, entries.get(key))
    return Survey(sizes, named)


def numberings(
    surveys: Sequence[Survey], model: Model, known: Known, *, link_names: bool
) -> Iterator[Numbering]:
    """For each story. Ids have no gaps, and a shared cluster has the one from its first story."""
    placed = {(n, key): own for n, story in enumerate(surveys) for key, own in story.named.items()}
    names = shared_names(placed, known, linked=model.finds_chains, link_names=link_names)
    joined = defaultdict(list)
    for (story, key), name in names.items():
        joined[name].append(surveys[story].named[key].profile)
    used, made = Counter[str](), dict[Hashable, Identity]()
    for story, (sizes, named) in enumerate(surveys):
        shared, repeated = {}, Counter[str]()
        for key in (key for key in named if (story, key) in names):
            kind, name = key[0], names[story, key]
            if name in made:
                repeated[kind] += 1
            else:
                id_ = f"{PREFIX[kind]}{used[kind] + named[key].rank - repeated[kind]}"
                made[name] = identity(id_, joined[name], model.lexicon, linked=model.finds_chains)
                if isinstance(name, Entry):
                    made[name] = as_entry(made[name], name)
            shared[key] = made[name]
        yield Numbering(used, shared)
        used = used + sizes - repeated


def identities(found: list[Found], model: Model, numbering: Numbering) -> dict[Key, Identity]:
    """Of all of one story's clusters. The unshared take the ids that `numberings` left free."""
    linked, own = model.finds_chains, dict(numbering.shared)
    taken, numbers = {i.id for i in own.values()}, numbering.before.copy()
    for key, profile in profiles(found, linked=linked).items():
        while key not in own:
            numbers[key[0]] += 1
            if (id_ := f"{PREFIX[key[0]]}{numbers[key[0]]}") not in taken:
                own[key] = identity(id_, [profile], model.lexicon, linked=linked)
    return own


def shared_names(
    named: Mapping[Place, Named], known: Known, *, linked: bool, link_names: bool
) -> dict[Place, Hashable]:
    """For each cluster that may join others: the name or entry under which."""
    places = [place for place, own in named.items() if own.profile.names and link_names]
    chosen, stories = [named[place].profile for place in places], [story for story, _ in places]
    found = joining_keys(chosen, stories, known.lexicon, linked=linked)
    keys, bearers = dict(zip(places, found, strict=True)), defaultdict(set)
    for place, name in keys.items():
        if name and (id_ := named[place].known_id):
            bearers[name].add(id_)
    entries, names = {entry.id: entry for entry in known.entries}, dict[Place, Hashable]()
    for place, (_, _, id_) in named.items():
        if id_ is None and len(bearers[keys.get(place)]) == 1:
            [id_] = bearers[keys[place]]
        if name := entries[id_] if id_ else keys.get(place):
            names[place] = name
    return names


def parted(found: list[Found], known: Known) -> tuple[list[Found], dict[Key, str | None]]:
    """A story's mentions, with no two entries in one cluster; and each cluster's entry."""
    if not known.entries:
        return found, {}
    documents, clusters = defaultdict(list), defaultdict(list)
    for m in found:
        documents[m.document].append(m)
    for own in documents.values():
        for m, id_ in zip(own, known.identify(own), strict=True):
            clusters[m.kind, m.cluster].append((m, id_))
    entries, moved = dict[Key, str | None](), dict[object, int]()
    unused = count(1 + max((m.cluster for m in found), default=0))
    for (kind, cluster), pairs in clusters.items():
        main, chosen = sides([m for m, _ in pairs], [id_ for _, id_ in pairs], known.lexicon)
        numbers = {
            side: cluster if side == main else next(unused) for side in dict.fromkeys(chosen)
        }
        entries |= {(kind, number): side for side, number in numbers.items()}
        moved |= {m[:4]: numbers[side] for (m, _), side in zip(pairs, chosen, strict=True)}

    def renumbered(own: list[Found]) -> Iterator[Found]:
        nearest = filler_finder(own)

        def filler(event: int, cluster: int) -> int:
            return cluster if (n := nearest(event, cluster)) is None else moved[own[n][:4]]

        for n, m in enumerate(own):
            more = [(role, filler(n, cluster)) for role, cluster in m.more]
            yield m._replace(cluster=moved[m[:4]], roles=[filler(n, c) for c in m.roles], more=more)

    return [m for own in documents.values() for m in renumbered(own)], entries
