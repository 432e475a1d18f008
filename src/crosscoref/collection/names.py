"""Joins changed parts to the clusters of other stories, reading only those with like names."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from crosscoref.chains.names import DIFFERENT, Name, read_name, relation
from crosscoref.collection.ledger import Ledger, name_keys, name_of, read_profile
from crosscoref.collection.store import AMONG, Database
from crosscoref.inference.aliases import by_alias, by_exact_name
from crosscoref.inference.naming import Profile

_POSTINGS = 50  # the latest names that are read under one key


def link_names(ledger: Ledger, changed: list[int]) -> None:
    db = ledger.db
    parts = {p["number"]: p for p in db.run(f"SELECT * FROM parts WHERE number {AMONG}", changed)}
    own = {name_of(p) for part in parts.values() if (p := read_profile(part["profile"])).names}
    near = {found for name in own for found in _alike(db, name)}
    # Whether "GM" joins a new "General Motors" depends on what else it could stand for.
    near |= {found for name in {name for name, _ in near} - own for found in _alike(db, name)}
    for cluster in sorted({cluster for _, cluster in near}):
        parts |= {part["number"]: part for part in ledger.speaking(cluster)}
    named = [
        (row, p) for _, row in sorted(parts.items()) if (p := read_profile(row["profile"])).names
    ]
    profiles, stories = [p for _, p in named], [row["story"] for row, _ in named]
    keys = by_alias(profiles) if ledger.linked else by_exact_name(profiles, stories)
    groups, touched = defaultdict(list), set(changed)
    for key, (row, _) in zip(keys, named, strict=True):
        groups[key].append(row)
    for key, rows in groups.items():
        if key and any(row["number"] in touched for row in rows):
            kept: list[int] = []
            for cluster in sorted({row["cluster"] for row in rows}):
                if not any(_fit(ledger, k, cluster) and ledger.unite(k, cluster) for k in kept):
                    kept.append(cluster)


def _alike(db: Database, name: Name) -> Iterator[tuple[Name, int]]:
    latest = "SELECT name, type, cluster FROM names WHERE key = ? ORDER BY cluster DESC LIMIT ?"
    for key in name_keys(name):
        for text, type_, cluster in db.run(latest, key, _POSTINGS):
            if relation(name, other := read_name(text, type_)) != DIFFERENT:
                yield other, cluster


def _fit(ledger: Ledger, *clusters: int) -> bool:
    """A "GM" that has joined General Motors for good must not draw General Mills in as well."""
    present = [*map(ledger.present, clusters)]
    if not ledger.db.one(f"SELECT 1 FROM clusters WHERE number {AMONG} AND label NOTNULL", present):
        return True
    a, b = (_whole(ledger.profiles(cluster)) for cluster in present)
    return not (a.names and b.names) or relation(name_of(a), name_of(b)) != DIFFERENT


def _whole(profiles: list[Profile]) -> Profile:
    names = sum((profile.names for profile in profiles), Counter[str]())
    return Profile(0, "", names, sum((profile.types for profile in profiles), Counter[str]()))
