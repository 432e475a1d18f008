"""Joins changed parts to the clusters of other stories.

`shared_names` decides, as in `resolve`. An index of names finds the few parts that it must see.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from sqlite3 import Row

from crosscoref.collection.database import AMONG
from crosscoref.collection.ledger import Ledger, index_entries, name_keys, name_of, read_profile
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.linking.naming import Profile
from crosscoref.reading.names import DIFFERENT, Name, full_names, read_name, relation
from crosscoref.resolve.sharing import Named, shared_names

_POSTINGS = 50  # the latest names that are read under one key


def link_names(ledger: Ledger, changed: list[int]) -> None:
    parts, named = _with_alike(ledger, changed), {}
    for number, part in sorted(parts.items()):
        if (profile := read_profile(part["profile"])).names:
            kind = EVENT if profile.type == EVENT else ENTITY
            named[part["story"], (kind, number)] = Named(0, profile, part["known"])
    shared = shared_names(named, ledger.known, linked=ledger.linked, link_names=True)
    groups, touched = defaultdict(list), set(changed)
    for (_, (_, number)), name in shared.items():
        groups[name].append(number)
    for group in (group for group in groups.values() if not touched.isdisjoint(group)):
        kept: list[int] = []
        for cluster in sorted({parts[number]["cluster"] for number in group}):
            if not any(_may_join(ledger, k, cluster) and ledger.unite(k, cluster) for k in kept):
                kept.append(cluster)


def _with_alike(ledger: Ledger, changed: list[int]) -> dict[int, Row]:
    """By number: the changed parts, and those of the clusters with a like name or occasion."""
    db = ledger.db
    parts = {p["number"]: p for p in db.run(f"SELECT * FROM parts WHERE number {AMONG}", changed)}
    new = [profile for part in parts.values() if (profile := read_profile(part["profile"])).names]
    names = {name for profile in new if profile.type != EVENT for name in _names(ledger, profile)}
    near = {found for name in names for found in _alike(ledger, name)}
    # Whether "GM" joins a new "General Motors" depends on what else it could stand for.
    near |= {found for name in {name for name, _ in near} - names for found in _alike(ledger, name)}
    occasions = {key for p in new if p.type == EVENT for key, _ in index_entries(p, ledger.lexicon)}
    recalled = db.column(f"SELECT cluster FROM names WHERE key {AMONG}", occasions)
    for cluster in sorted({cluster for _, cluster in near}.union(recalled)):
        parts |= {part["number"]: part for part in ledger.oldest_parts(cluster)}
    return parts


def _names(ledger: Ledger, profile: Profile) -> tuple[Name, ...]:
    """Its usual name, and its aliases."""
    texts = full_names([*profile.names], profile.type, ledger.lexicon)
    aliases = (read_name(text, profile.type, ledger.lexicon) for text in texts)
    return (name_of(profile, ledger.lexicon), *aliases)


def _alike(ledger: Ledger, name: Name) -> Iterator[tuple[Name, int]]:
    """The stored names that could be this one, each with its cluster."""
    latest = "SELECT name, type, cluster FROM names WHERE key = ? ORDER BY cluster DESC LIMIT ?"
    for key in name_keys(name):
        for text, type_, cluster in ledger.db.run(latest, key, _POSTINGS):
            if relation(name, other := read_name(text, type_, ledger.lexicon)) != DIFFERENT:
                yield other, cluster


def _may_join(ledger: Ledger, *clusters: int) -> bool:
    """An earlier `add` cannot be taken back, so a "GM" that has joined General Motors must not now
    draw General Mills in as well."""
    present = [*map(ledger.present, clusters)]
    if not ledger.db.one(f"SELECT 1 FROM clusters WHERE number {AMONG} AND label NOTNULL", present):
        return True  # both are new
    a, b = (_summed(ledger.profiles(cluster)) for cluster in present)
    if a.type == EVENT or not (a.names and b.names):
        return True
    pairs = product(_names(ledger, a), _names(ledger, b))
    return any(relation(one, other) < DIFFERENT for one, other in pairs)


def _summed(profiles: list[Profile]) -> Profile:
    names = sum((profile.names for profile in profiles), Counter[str]())
    return Profile(0, "", names, sum((profile.types for profile in profiles), Counter[str]()))
