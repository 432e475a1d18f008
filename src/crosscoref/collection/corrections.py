"""`merge` and `split`, and how they hold through later additions.

A merge pins its clusters' names to the result. A split makes two rivals, which never unite, and
each claims its wordings: a mention that lands in the one, but is claimed by the other, moves over.
Where both sides' wordings meet in a third cluster, the fewer go to their owner.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from sqlite3 import Row

from crosscoref.chains.names import read_name
from crosscoref.collection.ledger import Ledger, name_of, phrasings, read_profile
from crosscoref.collection.reading import SPANS
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.search import words
from crosscoref.errors import CrosscorefError
from crosscoref.inference.naming import Profile

BY_HAND = 1.0  # as a link score


def merge(ledger: Ledger, clusters: list[int]) -> int:
    db = ledger.db
    if len(set(db.column(f"SELECT kind FROM clusters WHERE number {AMONG}", clusters))) > 1:
        raise CrosscorefError("an event and an entity cannot be merged")
    db.run(f"DELETE FROM rivals WHERE cluster {AMONG} AND rival {AMONG}", clusters, clusters)
    names = {name for cluster in clusters for p in ledger.profiles(cluster) for name in _names(p)}
    for cluster in clusters:
        ledger.unite(clusters[0], cluster)
    kept = ledger.present(clusters[0])
    db.executemany("REPLACE INTO pins VALUES (?, ?)", ((_hash(name), kept) for name in names))
    # The later correction wins, so no earlier split may take what was just merged.
    strays = _strays(db, kept, _spans(db, kept)).values()
    _claim(db, kept, (key for spans in strays for span in spans for key in _keys(span)))
    return kept


def split(ledger: Ledger, cluster: int, wordings: Sequence[str]) -> int:
    db, wanted = ledger.db, {_key(wording): wording for wording in wordings}
    spans = _spans(db, cluster)
    for key in wanted.keys() - {key for span in spans for key in _keys(span)}:
        known = ", ".join(repr(w) for w, _ in Counter(s["wording"] for s in spans).most_common(8))
        raise CrosscorefError(f"it has no mention {wanted[key]!r}; it has {known}")
    going = [span for span in spans if wanted.keys() & _keys(span)]
    staying = [span for span in spans if not wanted.keys() & _keys(span)]
    if len(_with_pronouns(going, spans)) == len(spans):
        raise CrosscorefError("those are all of its wordings, so nothing would stay in it")
    new, taken = ledger.new_cluster(spans[0]["kind"]), {*wanted, *(_keys(s)[0] for s in going)}
    for rival in (*_rivals(db, cluster), cluster):
        db.run("INSERT INTO rivals VALUES (?1, ?2), (?2, ?1)", new, rival)
    db.run(f"DELETE FROM claims WHERE cluster = ? AND key {AMONG}", cluster, taken)
    _claim(db, new, taken)
    # "The firm" and "it" may mean either side, so names alone are claimed where there are any.
    telling = [s for s in staying if s["name"]] or [s for s in staying if s["rank"]]
    _claim(db, cluster, (key for span in telling for key in _keys(span)))
    names = {_hash(read_name(span["name"], span["type"]).words) for span in going if span["name"]}
    db.run(f"UPDATE pins SET cluster = ? WHERE cluster = ? AND key {AMONG}", new, cluster, names)
    _move(ledger, _with_pronouns(going, spans), new)
    return new


def hold_merges(ledger: Ledger, parts: list[int]) -> None:
    db = ledger.db
    for part in db.run(f"SELECT * FROM parts WHERE number {AMONG}", parts).fetchall():
        if (profile := read_profile(part["profile"])).names:
            key = _hash(name_of(profile).words)
            if pinned := db.one("SELECT cluster FROM pins WHERE key = ?", key):
                ledger.unite(pinned, part["cluster"])


def hold_splits(ledger: Ledger) -> None:
    db = ledger.db
    if not db.one("SELECT 1 FROM rivals"):
        return
    for cluster in sorted(set(map(ledger.present, ledger.clusters))):
        spans = _spans(db, cluster)
        own = set(db.column("SELECT key FROM claims WHERE cluster = ?", cluster))
        for rival, strays in sorted(_strays(db, cluster, spans).items()):
            following = (s for s in _with_pronouns(strays, spans) if own.isdisjoint(_keys(s)))
            _move(ledger, [*dict.fromkeys([*strays, *following])], rival)


def _strays(db: Database, cluster: int, spans: list[Row]) -> dict[int, list[Row]]:
    """The mentions that splits take from a cluster, by where they belong."""
    claims = db.run(
        f"""SELECT key, cluster FROM claims JOIN clusters c ON c.number = cluster
        WHERE key {AMONG} AND kind = (SELECT kind FROM clusters WHERE number = ?)
        ORDER BY cluster = ?, cluster""",  # its own claims come last, and so prevail
        *({key for span in spans for key in _keys(span)}, cluster, cluster),
    ).fetchall()

    def claimed(claimants: Container[int]) -> dict[int, list[Row]]:
        owner, found = {key: c for key, c in claims if c in claimants}, defaultdict(list)
        for span in spans:
            if claimant := next((owner[key] for key in _keys(span) if key in owner), None):
                found[claimant].append(span)
        return found

    takers, present = set(_rivals(db, cluster)), {claimant for _, claimant in claims}
    for a, b in db.run(f"SELECT * FROM rivals WHERE cluster < rival AND rival {AMONG}", present):
        if a in present and len(sides := claimed((a, b))) == 2:
            fewer = b if len(sides[b]) <= len(sides[a]) else a
            takers |= {fewer} if _reaches(db, fewer, sides[fewer]) else set()
    return {c: own for c, own in claimed(takers | {cluster}).items() if c != cluster}


def _reaches(db: Database, cluster: int, spans: list[Row]) -> bool:
    """A name means the same in any story, but "the attack" only in the cluster's own."""
    stories = set(db.column("SELECT story FROM parts WHERE cluster = ?", cluster))
    here = db.column(f"SELECT story FROM parts WHERE number {AMONG}", {s["part"] for s in spans})
    return any(span["name"] for span in spans) or not stories or not stories.isdisjoint(here)


def _names(profile: Profile) -> set[tuple[str, ...]]:
    """A surname beside a full name is left out: in another story it is someone else's."""
    names = {read_name(text, profile.type).words for text in profile.names}
    full = {name for name in names if len(name) > 1}
    return full if full and profile.type == "person" else names


def _hash(parts: Sequence[str]) -> int:
    digest = hashlib.sha256(" ".join(parts).encode("utf-8", "replace")).digest()
    return int.from_bytes(digest[:7])


@lru_cache(maxsize=1 << 16)
def _key(wording: str) -> int:
    """Wordings are the same if `find` reads them alike."""
    return _hash(words(wording) or [wording])


def _keys(span: Row) -> list[int]:
    return [*map(_key, phrasings(span))]


def _spans(db: Database, cluster: int) -> list[Row]:
    return db.run(f"{SPANS} WHERE p.cluster = ?", cluster).fetchall()


def _rivals(db: Database, cluster: int) -> list[int]:
    return db.column("SELECT rival FROM rivals WHERE cluster = ?", cluster)


def _claim(db: Database, cluster: int, keys: Iterable[int]) -> None:
    db.executemany("REPLACE INTO claims VALUES (?, ?)", ((cluster, key) for key in set(keys)))


def _with_pronouns(going: list[Row], spans: list[Row]) -> list[Row]:
    """A chain's pronouns follow once all of its other mentions go."""
    chosen = set(going)
    leaving = {(s["document"], s["chain"]) for s in going if s["rank"]}
    leaving -= {(s["document"], s["chain"]) for s in spans if s["rank"] and s not in chosen}
    return [s for s in spans if s in chosen or (s["document"], s["chain"]) in leaving]


def _move(ledger: Ledger, spans: list[Row], cluster: int) -> None:
    db = ledger.db
    for span in spans:
        story = db.one("SELECT story FROM parts WHERE number = ?", span["part"])
        part = db.one("SELECT number FROM parts WHERE cluster = ? AND story = ?", cluster, story)
        part = part or ledger.new_part(cluster, story)
        update = """UPDATE spans SET part = ?, link = ifnull(link, ?)
            WHERE document = ? AND number = ?"""
        db.run(update, part, BY_HAND, span["document"], span["number"])
        ledger.parts |= {part, span["part"]}
