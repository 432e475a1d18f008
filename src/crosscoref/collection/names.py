"""Joins changed parts to the clusters of other stories, reading only those that are alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from crosscoref.collection.ledger import Ledger, index_entries, name_keys, name_of, read_profile
from crosscoref.collection.store import AMONG
from crosscoref.documents.types import EVENT
from crosscoref.facts.names import DIFFERENT, Name, full_names, read_name, relation
from crosscoref.facts.record import CONFLICT, verdict
from crosscoref.inference.aliases import joining_keys
from crosscoref.inference.known import UNSETTLED
from crosscoref.inference.naming import Profile

_POSTINGS = 50  # the latest names that are read under one key


def link_names(ledger: Ledger, changed: list[int]) -> None:
    db = ledger.db
    parts = {p["number"]: p for p in db.run(f"SELECT * FROM parts WHERE number {AMONG}", changed)}
    new = [p for part in parts.values() if (p := read_profile(part["profile"])).names]
    own = {name for p in new if p.type != EVENT for name in _names(ledger, p)}
    near = {found for name in own for found in _alike(ledger, name)}
    # Whether "GM" joins a new "General Motors" depends on what else it could stand for.
    near |= {found for name in {name for name, _ in near} - own for found in _alike(ledger, name)}
    occasions = {key for p in new if p.type == EVENT for key, _ in index_entries(p, ledger.lexicon)}
    recalled = db.column(f"SELECT cluster FROM names WHERE key {AMONG}", occasions)
    for cluster in sorted({cluster for _, cluster in near}.union(recalled)):
        parts |= {part["number"]: part for part in ledger.speaking(cluster)}
    named = [
        (row, p) for _, row in sorted(parts.items()) if (p := read_profile(row["profile"])).names
    ]
    profiles, stories = [p for _, p in named], [row["story"] for row, _ in named]
    keys = joining_keys(profiles, stories, ledger.lexicon, linked=ledger.linked)
    groups, touched = defaultdict(list), set(changed)
    for key, (row, _) in zip(keys, named, strict=True):
        groups[key].append(row)
    for key, rows in groups.items():
        if key and any(row["number"] in touched for row in rows):
            kept: list[int] = []
            for cluster in sorted({row["cluster"] for row in rows}):
                if not any(_fit(ledger, k, cluster) and ledger.unite(k, cluster) for k in kept):
                    kept.append(cluster)


def _names(ledger: Ledger, p: Profile) -> tuple[Name, ...]:
    """Its usual name, and its aliases."""
    full = (
        read_name(t, p.type, ledger.lexicon) for t in full_names([*p.names], p.type, ledger.lexicon)
    )
    return (name_of(p, ledger.lexicon), *full)


def _alike(ledger: Ledger, name: Name) -> Iterator[tuple[Name, int]]:
    latest = "SELECT name, type, cluster FROM names WHERE key = ? ORDER BY cluster DESC LIMIT ?"
    for key in name_keys(name):
        for text, type_, cluster in ledger.db.run(latest, key, _POSTINGS):
            if relation(name, other := read_name(text, type_, ledger.lexicon)) != DIFFERENT:
                yield other, cluster


def _fit(ledger: Ledger, *clusters: int) -> bool:
    """A "GM" that has joined General Motors for good must not draw General Mills in as well."""
    present = [*map(ledger.present, clusters)]
    if UNSETTLED in (entries := [*map(ledger.entry, present)]) and any(entries):
        return False
    if not ledger.db.one(f"SELECT 1 FROM clusters WHERE number {AMONG} AND label NOTNULL", present):
        return True
    a, b = (_whole(ledger.profiles(cluster)) for cluster in present)
    if a.type == EVENT or not (a.names and b.names):
        return True
    return verdict("names", _names(ledger, a), _names(ledger, b)) != CONFLICT


def _whole(profiles: list[Profile]) -> Profile:
    names = sum((profile.names for profile in profiles), Counter[str]())
    return Profile(0, "", names, sum((profile.types for profile in profiles), Counter[str]()))
