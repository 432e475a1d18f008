"""`merge` and `split` of clusters, and the rules that make them hold through later additions.

- A merge *pins* its clusters' names to the result: a later part of such a name joins it.
- A split makes two *rivals*, which never unite. Each *claims* its wordings, so that a mention that
  lands in one, but is claimed by the other, moves over. Where the wordings of both meet in a third
  cluster, the less frequent go to their claimant.
- A split by documents claims a wording within one document only.

Names and wordings are stored as hashes, called keys, since a rule outlives a removed text.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from sqlite3 import Row

from crosscoref.collection import events
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.hashes import hashed, key
from crosscoref.collection.ledger import Ledger, name_of, phrasings, read_profile
from crosscoref.documents.search import spellings, words
from crosscoref.documents.types import EVENT
from crosscoref.errors import CrosscorefError
from crosscoref.lexicon.lists import packaged
from crosscoref.linking.naming import Profile
from crosscoref.reading.names import read_name

BY_HAND = 1.0  # as a link score
_PINNED = packaged("pins")  # a pin is the hash of a name, so its reading must never change


def merge(ledger: Ledger, clusters: list[int]) -> int:
    db = ledger.db
    kinds = set(db.column(f"SELECT kind FROM clusters WHERE number {AMONG}", clusters))
    if len(kinds) > 1:
        raise CrosscorefError("an event and an entity cannot be merged")
    if len(entries := sorted({*filter(None, map(ledger.entry, clusters))})) > 1:
        raise CrosscorefError(f"your list has these apart, as {' and '.join(entries)}")
    db.run(f"DELETE FROM rivals WHERE cluster {AMONG} AND rival {AMONG}", clusters, clusters)
    names = {name for cluster in clusters for p in ledger.profiles(cluster) for name in _names(p)}
    for cluster in clusters:
        ledger.unite(clusters[0], cluster)
    kept = ledger.present(clusters[0])
    db.executemany("REPLACE INTO pins VALUES (?, ?)", ((hashed(name), kept) for name in names))
    # The later correction wins, so no earlier split may take what was just merged.
    strays = _strays(db, kept, spans_of(db, kept)).values()
    _claim(db, kept, (k for spans in strays for span in spans for k in _all_keys(span)))
    if EVENT in kinds:
        events.remember(db, kept)
    return kept


def chosen(db: Database, cluster: int, wordings: Sequence[str], ids: Sequence[str]) -> list[Row]:
    """The mentions that a split names. A document's copies go with it."""
    spans = spans_of(db, cluster)
    for id_ in ids:
        if not any(span["id"] == id_ for span in spans):
            raise CrosscorefError(f"it has no mention in {id_!r}; it has {_some(spans, 'id')}")
    family = {*db.column(f"SELECT number FROM documents WHERE id {AMONG}", [*ids])}
    spans = [s for s in spans if not ids or family & {s["document"], s["original"]}]
    for wording in wordings:
        if not any(_goes_by(span, wording) for span in spans):
            raise CrosscorefError(
                f"it has no mention {wording!r}; it has {_some(spans, 'wording')}"
            )
    return [s for s in spans if not wordings or any(_goes_by(s, w) for w in wordings)]


def named(going: list[Row], wordings: Sequence[str]) -> list[int]:
    """The keys of these wordings, as the mentions spell them."""
    spelt = (t for s in going for t in phrasings(s) if any(_same(t, w) for w in wordings))
    return [*dict.fromkeys(map(key, spelt))]


def split(ledger: Ledger, cluster: int, going: list[Row], wordings: Sequence[int]) -> int:
    """Moves the mentions `going` to a new cluster. It claims the keys `wordings` everywhere or,
    if there are none, these mentions' wordings in their own documents."""
    db, spans, leaving = ledger.db, spans_of(ledger.db, cluster), set(going)
    if len(_with_pronouns(going, spans)) == len(spans):
        raise CrosscorefError("those are all of its mentions, so nothing would stay in it")
    new, staying = ledger.new_cluster(spans[0]["kind"]), [s for s in spans if s not in leaving]
    for rival in (*_rivals(db, cluster), cluster):
        db.run("INSERT INTO rivals VALUES (?1, ?2), (?2, ?1)", new, rival)
    taken = {k for span in going for k in _local_keys(span)}
    # "The firm" and "it" may mean either side, so names alone are claimed where there are any.
    telling = [s for s in staying if s["name"]] or [s for s in staying if s["rank"]]
    db.run(f"DELETE FROM claims WHERE cluster = ? AND key {AMONG}", cluster, taken)
    if wordings:
        taken = {*wordings, *(keys_of(span)[0] for span in going)}
        db.run(f"DELETE FROM claims WHERE cluster = ? AND key {AMONG}", cluster, taken)
        names = {hashed(read_name(s["name"], s["type"], _PINNED).words) for s in going if s["name"]}
        db.run(
            f"UPDATE pins SET cluster = ? WHERE cluster = ? AND key {AMONG}", new, cluster, names
        )
    else:  # namesakes: neither may take the other's wordings
        shared = {k for span in going for k in keys_of(span)}
        taken.update(
            db.column(f"SELECT key FROM claims WHERE cluster = ? AND key {AMONG}", cluster, shared)
        )
    _claim(db, new, taken)
    _claim(db, cluster, (k for s in telling for k in (keys_of if wordings else _local_keys)(s)))
    move(ledger, _with_pronouns(going, spans), new)
    return new


def hold_merges(ledger: Ledger, parts: list[int]) -> None:
    """Unites each of these parts with the cluster that its name is pinned to."""
    db = ledger.db
    for part in db.run(f"SELECT * FROM parts WHERE number {AMONG}", parts).fetchall():
        if (profile := read_profile(part["profile"])).names and profile.type != EVENT:
            name = hashed(name_of(profile, _PINNED).words)
            if pinned := db.one("SELECT cluster FROM pins WHERE key = ?", name):
                ledger.unite(pinned, part["cluster"])


def hold_splits(ledger: Ledger) -> None:
    """Moves the mentions of changed clusters to the rivals that claim them."""
    db = ledger.db
    if not db.one("SELECT 1 FROM rivals"):
        return
    for cluster in sorted(set(map(ledger.present, ledger.clusters))):
        spans = spans_of(db, cluster)
        claimed = set(db.column("SELECT key FROM claims WHERE cluster = ?", cluster))
        for rival, strays in sorted(_strays(db, cluster, spans).items()):
            following = (
                s for s in _with_pronouns(strays, spans) if claimed.isdisjoint(_all_keys(s))
            )
            move(ledger, [*dict.fromkeys([*strays, *following])], rival)


def _strays(db: Database, cluster: int, spans: list[Row]) -> dict[int, list[Row]]:
    """The mentions that splits take from a cluster, by where they belong."""
    keys = [*map(_all_keys, spans)]
    claims = db.run(
        f"""SELECT key, cluster FROM claims JOIN clusters c ON c.number = cluster
        WHERE key {AMONG} AND kind = (SELECT kind FROM clusters WHERE number = ?)
        ORDER BY cluster = ?, cluster""",  # its own claims come last, and so prevail
        *({k for span_keys in keys for k in span_keys}, cluster, cluster),
    ).fetchall()

    def claimed(claimants: Container[int]) -> dict[int, list[Row]]:
        owner, found = {k: c for k, c in claims if c in claimants}, defaultdict(list)
        for span, span_keys in zip(spans, keys, strict=True):
            if claimant := next((owner[k] for k in span_keys if k in owner), None):
                found[claimant].append(span)
        return found

    takers, present = set(_rivals(db, cluster)), {claimant for _, claimant in claims}
    for a, b in db.run(f"SELECT * FROM rivals WHERE cluster < rival AND rival {AMONG}", present):
        if a in present and len(met := claimed((a, b))) == 2:
            fewer = b if len(met[b]) <= len(met[a]) else a
            takers |= {fewer} if _reaches(db, fewer, met[fewer]) else set()
    return {c: strays for c, strays in claimed(takers | {cluster}).items() if c != cluster}


def _reaches(db: Database, cluster: int, spans: list[Row]) -> bool:
    """A name means the same in any story, but "the attack" only in the cluster's own."""
    stories = set(db.column("SELECT story FROM parts WHERE cluster = ?", cluster))
    here = db.column(f"SELECT story FROM parts WHERE number {AMONG}", {s["part"] for s in spans})
    return any(span["name"] for span in spans) or not stories or not stories.isdisjoint(here)


def _names(profile: Profile) -> set[tuple[str, ...]]:
    """A surname beside a full name is left out: in another story it is someone else's."""
    names = {
        read_name(text, profile.type, _PINNED).words
        for text in profile.names
        if profile.type != EVENT
    }
    full = {name for name in names if len(name) > 1}
    return full if full and profile.type == "person" else names


def _same(text: str, typed: str) -> bool:
    return key(text) == key(typed) or words(typed) in spellings([text]) - {()}


def _goes_by(span: Row, wording: str) -> bool:
    return any(_same(text, wording) for text in phrasings(span))


def _some(spans: list[Row], column: str) -> str:
    return ", ".join(repr(value) for value, _ in Counter(s[column] for s in spans).most_common(8))


def keys_of(span: Row) -> list[int]:
    return [*map(key, phrasings(span))]


def _local_keys(span: Row) -> list[int]:
    """The keys of its wordings within its own document."""
    return [hashed([span["id"], str(k)]) for k in keys_of(span)]


def _all_keys(span: Row) -> list[int]:
    return _local_keys(span) + keys_of(span)


def spans_of(db: Database, cluster: int) -> list[Row]:
    spans = """SELECT s.*, p.cluster, d.id, d.story, d.original FROM parts p
        JOIN spans s ON s.part = p.number JOIN documents d ON d.number = s.document"""
    return db.run(f"{spans} WHERE p.cluster = ?", cluster).fetchall()


def _rivals(db: Database, cluster: int) -> list[int]:
    return db.column("SELECT rival FROM rivals WHERE cluster = ?", cluster)


def _claim(db: Database, cluster: int, keys: Iterable[int]) -> None:
    db.executemany("REPLACE INTO claims VALUES (?, ?)", ((cluster, k) for k in set(keys)))


def _with_pronouns(going: list[Row], spans: list[Row]) -> list[Row]:
    """A chain's pronouns follow once all of its other mentions go."""
    gone = set(going)
    leaving = {(s["document"], s["chain"]) for s in going if s["rank"]}
    leaving -= {(s["document"], s["chain"]) for s in spans if s["rank"] and s not in gone}
    return [s for s in spans if s in gone or (s["document"], s["chain"]) in leaving]


def move(ledger: Ledger, spans: list[Row], cluster: int) -> None:
    db = ledger.db
    for span in spans:
        story = db.one("SELECT story FROM parts WHERE number = ?", span["part"])
        part = db.one("SELECT number FROM parts WHERE cluster = ? AND story = ?", cluster, story)
        part = part or ledger.new_part(cluster, story)
        update = """UPDATE spans SET part = ?, link = ifnull(link, ?)
            WHERE document = ? AND number = ?"""
        db.run(update, part, BY_HAND, span["document"], span["number"])
        ledger.parts |= {part, span["part"]}
