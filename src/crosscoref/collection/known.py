"""Applies the user's list of names to stored mentions.

`Known.identify` and `sides` decide, as in `resolve`. Each mention and part stores its entry's id,
so that a correction need not read the list.
"""

from collections import defaultdict
from sqlite3 import Row

from crosscoref.collection import names
from crosscoref.collection.database import AMONG
from crosscoref.collection.hashes import digest
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.rows import as_found
from crosscoref.linking.entries import Entry
from crosscoref.linking.known import sides
from crosscoref.resolve.run import Run


def adopt(ledger: Ledger, run: Run, entries: list[Entry], *, link_names: bool) -> None:
    """Puts this list in place of any other, and applies it to every document."""
    db, fingerprint = ledger.db, digest(entries)
    if fingerprint == db.setting("known"):
        return
    db.set_setting("known", fingerprint)
    db.run("DELETE FROM known")
    db.executemany("INSERT INTO known VALUES (?, ?, ?, ?)", sorted(entries))
    listed_before = db.column("SELECT number FROM parts WHERE known != ''")
    ledger.parts.update(listed_before)
    if not (numbers := db.column("SELECT number FROM documents")):
        return
    update = "UPDATE spans SET known = ? WHERE (document, number) = (?, ?)"
    with run.bar("Applying the list of names", len(numbers)) as bar:
        for number in numbers:
            spans = db.run("SELECT * FROM spans WHERE document = ?", number).fetchall()
            ids = ledger.known.identify([as_found(span, span["part"]) for span in spans])
            for span, id_ in ((s, i) for s, i in zip(spans, ids, strict=True) if i != s["known"]):
                db.run(update, id_, span["document"], span["number"])
                ledger.parts.add(span["part"])
            bar.update()
    hold(ledger)
    # What only a dropped alias had joined to an entry leaves it.
    unlisted = f"SELECT number FROM parts WHERE number {AMONG} AND ifnull(known, '') = ''"
    lost = db.column(unlisted, listed_before)
    for part in lost:
        if ledger.entry(ledger.cluster_of(part)):
            _detach(ledger, part)
    ledger.describe_parts()
    if link_names:
        names.link_names(ledger, lost)


def hold(ledger: Ledger) -> None:
    """Gives each changed part one entry, and each entry one cluster."""
    db, entered = ledger.db, dict[int, str]()
    listed = f"""SELECT * FROM parts p WHERE number {AMONG} AND (known NOTNULL
        OR EXISTS (SELECT 1 FROM spans WHERE part = p.number AND known NOTNULL))"""
    for part in db.run(f"{listed} ORDER BY number", ledger.parts).fetchall():
        entered |= _divide(ledger, part)
    for number, id_ in entered.items():
        if (ledger.entry(ledger.cluster_of(number)) or id_) != id_:
            _detach(ledger, number)
        db.run("UPDATE parts SET known = ? WHERE number = ?", id_, number)
    for number, id_ in entered.items():
        first = db.one("SELECT min(cluster) FROM parts WHERE known = ?", id_)
        last = db.one("SELECT max(cluster) FROM parts WHERE known = ?", id_)
        cluster = ledger.cluster_of(number)
        ledger.unite(cluster, last if first == cluster else first)


def _divide(ledger: Ledger, part: Row) -> dict[int, str]:
    """Moves the mentions of other entries to new parts. Returns each part's entry, to be stored."""
    db, by_entry = ledger.db, defaultdict(list)
    in_order = "SELECT * FROM spans WHERE part = ? ORDER BY document, number"
    spans = db.run(in_order, part["number"]).fetchall()
    found, ids = [as_found(span, 0) for span in spans], [span["known"] for span in spans]
    main, entries = sides(found, ids, ledger.lexicon, part["known"])
    for span, entry in zip(spans, entries, strict=True):
        by_entry[entry].append(span[:2])
    parts = {main: part["number"]}
    for entry in (entry for entry in by_entry if entry != main):
        new = parts[entry] = ledger.new_part(ledger.new_cluster("entity"), part["story"])
        move = "UPDATE spans SET part = ? WHERE (document, number) = (?, ?)"
        db.executemany(move, ((new, *span) for span in by_entry[entry]))
        ledger.parts.add(new)
    for entry, number in parts.items():
        # An id waits until `hold` has seen that the part's cluster has no other.
        db.run("UPDATE parts SET known = ? WHERE number = ?", None if entry else entry, number)
    if not main and len(by_entry) > 1 and ledger.entry(part["cluster"]):
        _detach(ledger, part["number"])  # other names have taken it over
    return {number: entry for entry, number in parts.items() if entry}


def _detach(ledger: Ledger, part: int) -> None:
    """Gives a part a cluster of its own."""
    ledger.clusters.add(ledger.cluster_of(part))
    new = ledger.new_cluster("entity")
    ledger.db.run("UPDATE parts SET cluster = ? WHERE number = ?", new, part)
    ledger.parts.add(part)
