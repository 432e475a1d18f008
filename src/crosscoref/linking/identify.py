"""Decides which clusters of different stories are one thing, by names and by the user's list."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from crosscoref.documents.types import EVENT
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.aliases import joining_keys
from crosscoref.linking.naming import Profile, names_of
from crosscoref.reading.names import DIFFERENT, relation


class Part(NamedTuple):
    """A cluster, as far as one story has it."""

    story: int
    cluster: Hashable
    profile: Profile


class SoFar(NamedTuple):
    """What a collection has settled already, or its user has corrected."""

    together: Sequence[tuple[int, int]] = ()  # pairs of clusters to join before any others
    apart: Mapping[Any, set[int]] = {}  # by cluster: those that it must never join
    lasting: Container[Hashable] = ()  # the clusters that earlier additions made


@dataclass(eq=False)
class Group:
    """Clusters that are one thing."""

    clusters: list[Any]
    rivals: set[int]
    is_lasting: bool
    profile: Profile = field(default_factory=Profile)


def identify(
    parts: Iterable[Part], lexicon: Lexicon, so_far: SoFar, *, link_names: bool
) -> dict[Hashable, Group]:
    """The group of each cluster that has a name or an entry. `parts` come oldest first."""
    parts = [part for part in parts if part.profile.names or part.profile.entry]
    clusters = [part.cluster for part in parts] + [c for pair in so_far.together for c in pair]
    groups: dict[Hashable, Group] = {
        cluster: Group([cluster], set(so_far.apart.get(cluster, ())), cluster in so_far.lasting)
        for cluster in clusters
    }
    for part in parts:
        groups[part.cluster].profile += part.profile

    def join(first: Hashable, second: Hashable, *, by_name: bool = False) -> bool:
        kept, other = groups[first], groups[second]
        if kept is other:
            return True
        if _must_stay_apart(kept, other) or (by_name and _names_clash(kept, other, lexicon)):
            return False
        kept.clusters += other.clusters
        kept.rivals |= other.rivals
        kept.is_lasting |= other.is_lasting
        kept.profile += other.profile
        groups.update(dict.fromkeys(other.clusters, kept))
        return True

    for pair in so_far.together:
        join(*pair)
    of_entries, of_names = _alike(parts, lexicon, link_names=link_names)
    for sets, by_name in ((of_entries, False), (of_names, True)):
        for alike in sets:
            leaders: list[Hashable] = []
            for cluster in alike:
                if not any(join(leader, cluster, by_name=by_name) for leader in leaders):
                    leaders.append(cluster)
    return groups


def _alike(
    parts: list[Part], lexicon: Lexicon, *, link_names: bool
) -> tuple[Iterable[list[Hashable]], Iterable[list[Hashable]]]:
    """The clusters of each entry, and those of each other name. A cluster with no entry takes the
    one that its name has elsewhere, if that is only one."""
    named = {n: part for n, part in enumerate(parts) if part.profile.names and link_names}
    profiles, stories = [p.profile for p in named.values()], [p.story for p in named.values()]
    keys = dict(zip(named, joining_keys(profiles, stories, lexicon), strict=True))
    entries_of_name = defaultdict(set)
    for place, key in keys.items():
        if key and (entry := parts[place].profile.entry):
            entries_of_name[key].add(entry)
    by_entry, by_name = defaultdict(list), defaultdict(list)
    for place, part in enumerate(parts):
        entry, key = part.profile.entry, keys.get(place)
        if entry is None and len(entries_of_name[key]) == 1:
            [entry] = entries_of_name[key]
        if entry:
            by_entry[entry].append(part.cluster)
        elif key:
            by_name[key].append(part.cluster)
    return by_entry.values(), by_name.values()


def _must_stay_apart(one: Group, other: Group) -> bool:
    """Whether they are different entries of the user's list, or the user has split them."""
    entries = {one.profile.entry, other.profile.entry}
    return len([*filter(None, entries)]) > 1 or not one.rivals.isdisjoint(other.clusters)


def _names_clash(one: Group, other: Group, lexicon: Lexicon) -> bool:
    """Whether the groups have no name in common, and one of them is already stored.

    An earlier addition cannot be taken back, so a "GM" that has joined General Motors must not draw
    in General Mills as well.
    """
    if not (one.is_lasting or other.is_lasting) or one.profile.type == EVENT:
        return False
    pairs = product(names_of(one.profile, lexicon), names_of(other.profile, lexicon))
    return all(relation(*pair) == DIFFERENT for pair in pairs)
