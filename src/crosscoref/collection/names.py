"""Has `identify` decide which clusters the changed ones join, and writes the outcome.

An index of names finds the few stored clusters that it must see.
"""

from collections.abc import Iterator

from crosscoref.collection.database import AMONG
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.rules import Rules
from crosscoref.documents.types import EVENT
from crosscoref.linking.identify import Part, SoFar, identify
from crosscoref.linking.naming import Profile, names_of, profile_of
from crosscoref.reading.names import DIFFERENT, Name, read_name, relation

_POSTINGS = 50  # the latest names that are read under one key


def join_clusters(ledger: Ledger, together: list[tuple[int, int]], *, link_names: bool) -> None:
    """Unites changed clusters with those of the same name or entry, and the pairs in `together`."""
    rules, changed = Rules(ledger), ledger.clusters.union(*together)
    parts = {cluster: _named_parts(ledger, cluster) for cluster in changed}
    new = [(cluster, part.profile) for cluster in sorted(parts) for part in parts[cluster]]
    pinned = [(pin, cluster) for cluster, profile in new if (pin := rules.pin_of(profile))]
    listed = f"SELECT number FROM clusters WHERE known_id {AMONG}"
    near = {pin for pin, _ in pinned}.union(ledger.db.column(listed, {p.entry for _, p in new}))
    if link_names:
        near |= _with_like_names(ledger, [profile for _, profile in new])
    parts |= {cluster: _named_parts(ledger, cluster) for cluster in near - changed}
    so_far = SoFar(together + pinned, rules.rivals, range(ledger.first_new_cluster))
    oldest_first = (part for cluster in sorted(parts) for part in parts[cluster])
    groups = identify(oldest_first, ledger.lexicon, so_far, link_names=link_names)
    for group in dict.fromkeys(groups.values()):
        if len(group.clusters) > 1 and not changed.isdisjoint(group.clusters):
            ledger.unite(group.clusters)


def index_names(ledger: Ledger, cluster: int, profile: Profile) -> None:
    rows = [(key, cluster, "", EVENT) for key in _occasions(profile)]
    for name, text in _names(ledger, profile).items():
        rows += [(key, cluster, text, profile.type) for key in _keys(name)]
    ledger.db.run("DELETE FROM names WHERE cluster = ?", cluster)
    ledger.db.executemany("REPLACE INTO names VALUES (?, ?, ?, ?)", rows)


def _named_parts(ledger: Ledger, cluster: int) -> list[Part]:
    mentions = ledger.sample_of(cluster)
    if not any(mention.name or mention.occasion for mention in mentions):
        return []
    return [Part(story, cluster, profile_of(m)) for story, m in ledger.by_story(mentions).items()]


def _with_like_names(ledger: Ledger, profiles: list[Profile]) -> set[int]:
    """The stored clusters whose names or occasions could be those of these."""
    names = {name for profile in profiles for name in _names(ledger, profile)}
    near = {found for name in names for found in _like(ledger, name)}
    # Whether "GM" joins a new "General Motors" depends on what else it could stand for.
    near |= {found for name in {name for name, _ in near} - names for found in _like(ledger, name)}
    occasions = {key for profile in profiles for key in _occasions(profile)}
    recalled = ledger.db.column(f"SELECT cluster FROM names WHERE key {AMONG}", occasions)
    return {cluster for _, cluster in near}.union(recalled)


def _like(ledger: Ledger, name: Name) -> Iterator[tuple[Name, int]]:
    latest = "SELECT name, type, cluster FROM names WHERE key = ? ORDER BY cluster DESC LIMIT ?"
    for key in _keys(name):
        for text, type_, cluster in ledger.db.run(latest, key, _POSTINGS):
            if relation(name, other := read_name(text, type_, ledger.lexicon)) != DIFFERENT:
                yield other, cluster


def _names(ledger: Ledger, profile: Profile) -> dict[Name, str]:
    return names_of(profile, ledger.lexicon) if profile.names and profile.type != EVENT else {}


def _keys(name: Name) -> set[str]:
    """A name's index keys. One is the whole name, so a common word cannot crowd it out."""
    return name.keys | {f"={' '.join(name.words)}"}


def _occasions(profile: Profile) -> set[str]:
    """An event's keys, which leave out its date."""
    return {name.rpartition("@")[0] + "@" for name in profile.names if profile.type == EVENT}
