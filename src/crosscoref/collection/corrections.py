"""`merge` and `split`, and how they hold through later additions.

A merge pins its clusters' names to the result. A split makes two rivals, which never unite, and
each claims its wordings: a mention that lands in the one, but is claimed by the other, moves over.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from sqlite3 import Row

from crosscoref.chains.names import read_name
from crosscoref.collection.ledger import Ledger, name_of, read_profile
from crosscoref.collection.reading import SPANS
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.search import words
from crosscoref.errors import CrosscorefError

BY_HAND = 1.0  # as a link score


def merge(ledger: Ledger, clusters: list[int]) -> int:
    db = ledger.db
    if len(set(db.column(f"SELECT kind FROM clusters WHERE number {AMONG}", clusters))) > 1:
        raise CrosscorefError("an event and an entity cannot be merged")
    db.run(f"DELETE FROM rivals WHERE cluster {AMONG} AND rival {AMONG}", clusters, clusters)
    names = {name_of(p).words for cluster in clusters for p in ledger.profiles(cluster) if p.names}
    for cluster in clusters:
        ledger.unite(clusters[0], cluster)
    kept = ledger.present(clusters[0])
    db.executemany("REPLACE INTO pins VALUES (?, ?)", ((_hash(name), kept) for name in names))
    if _rivals(db, kept):  # the later correction wins, so they take nothing that was just merged
        _claim(db, kept, (_key(span["wording"]) for span in _spans(db, kept)))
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
    db, changed = ledger.db, set(map(ledger.present, ledger.clusters))
    for cluster in db.column(f"SELECT DISTINCT cluster FROM rivals WHERE cluster {AMONG}", changed):
        claims = f"SELECT key, cluster FROM claims WHERE cluster {AMONG} ORDER BY cluster"
        owner = dict(db.run(claims, _rivals(db, cluster))) | dict(db.run(claims, [cluster]))
        spans, claimed = _spans(db, cluster), defaultdict(list)
        for span in spans:
            claimed[next((owner[key] for key in _keys(span) if key in owner), None)].append(span)
        for rival in sorted(filter(None, claimed.keys() - {cluster})):
            free = {*claimed[rival], *claimed[None]}
            _move(ledger, [s for s in _with_pronouns(claimed[rival], spans) if s in free], rival)


def _hash(parts: Sequence[str]) -> int:
    digest = hashlib.sha256(" ".join(parts).encode("utf-8", "replace")).digest()
    return int.from_bytes(digest[:7])


def _key(wording: str) -> int:
    """Wordings are the same if `find` reads them alike."""
    return _hash(words(wording) or [wording])


def _keys(span: Row) -> list[int]:
    """Of its wording, and then of the name in that."""
    return [_key(text) for text in (span["wording"], span["name"]) if text] or [_key("")]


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
