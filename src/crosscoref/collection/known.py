"""The user's list of names. Each mention holds its entry, so corrections need not read the list."""

from collections import defaultdict

from crosscoref.collection import names
from crosscoref.collection.hashes import digest
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.reading import as_found
from crosscoref.collection.store import AMONG
from crosscoref.inference.entries import Entry
from crosscoref.inference.known import sides
from crosscoref.resolve.run import Run


def adopt(ledger: Ledger, run: Run, entries: list[Entry], *, link_names: bool) -> None:
    """Puts this list in place of any other, and applies it to every document."""
    db, fingerprint = ledger.db, digest(entries)
    if fingerprint == db.setting("known"):
        return
    db.run("REPLACE INTO settings VALUES ('known', ?)", fingerprint)
    db.run("DELETE FROM known")
    db.executemany("INSERT INTO known VALUES (?, ?, ?, ?)", sorted(entries))
    had = db.column("SELECT number FROM parts WHERE known != ''")
    ledger.parts.update(had)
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
    lost = db.column(unlisted, had)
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
        own = "SELECT * FROM spans WHERE part = ? ORDER BY document, number"
        spans, going = db.run(own, part["number"]).fetchall(), defaultdict(list)
        found, ids = [as_found(span, 0) for span in spans], [span["known"] for span in spans]
        main, chosen = sides(found, ids, ledger.lexicon, part["known"])
        for span, side in zip(spans, chosen, strict=True):
            going[side].append(span[:2])
        numbers = {main: part["number"]}
        for side in (side for side in going if side != main):
            new = numbers[side] = ledger.new_part(ledger.new_cluster("entity"), part["story"])
            move = "UPDATE spans SET part = ? WHERE (document, number) = (?, ?)"
            db.executemany(move, ((new, *span) for span in going[side]))
            ledger.parts.add(new)
        for side, number in numbers.items():
            db.run("UPDATE parts SET known = ? WHERE number = ?", None if side else side, number)
            entered |= {number: side} if side else {}
        if not main and len(going) > 1 and ledger.entry(part["cluster"]):
            _detach(ledger, part["number"])  # other names have taken it over
    for number, id_ in entered.items():
        if (ledger.entry(ledger.cluster_of(number)) or id_) != id_:
            _detach(ledger, number)
        db.run("UPDATE parts SET known = ? WHERE number = ?", id_, number)
    for number, id_ in entered.items():
        first = db.one("SELECT min(cluster) FROM parts WHERE known = ?", id_)
        last = db.one("SELECT max(cluster) FROM parts WHERE known = ?", id_)
        cluster = ledger.cluster_of(number)
        ledger.unite(cluster, last if first == cluster else first)


def _detach(ledger: Ledger, part: int) -> None:
    ledger.clusters.add(ledger.cluster_of(part))
    new = ledger.new_cluster("entity")
    ledger.db.run("UPDATE parts SET cluster = ? WHERE number = ?", new, part)
    ledger.parts.add(part)
