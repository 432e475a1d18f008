"""Stores the user's list of names, and applies it to the stored mentions."""

from crosscoref.collection.database import AMONG
from crosscoref.collection.hashes import digest
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import in_document
from crosscoref.linking.entries import Entry
from crosscoref.linking.separating import apply_list
from crosscoref.resolve.run import Run


def replace_list(ledger: Ledger, run: Run, entries: list[Entry]) -> None:
    db, fingerprint = ledger.db, digest(entries)
    if fingerprint == db.setting("known"):
        return
    db.set_setting("known", fingerprint)
    db.run("DELETE FROM known")
    db.executemany("INSERT INTO known VALUES (?, ?, ?, ?)", sorted(entries))
    listed = "SELECT cluster, story FROM spans JOIN documents d ON d.number = document"
    listed_before = {*map(tuple, db.run(f"{listed} WHERE entry != ''"))}
    ledger.reshape(cluster for cluster, _ in listed_before)
    db.run("UPDATE spans SET entry = NULL WHERE entry NOTNULL")
    stories = db.column("SELECT number FROM stories")
    with run.counting(stories, "Applying the list of names", len(stories)) as counted:
        for story in counted:
            read = db.column("SELECT number FROM documents WHERE story = ? AND borrowed = 0", story)
            before = [mention for number in read for mention in in_document(db, number)]
            ledger.save(apply_list(before, ledger.known, ledger.entry), before)
    # What only a dropped alias had joined to an entry leaves it.
    for cluster in sorted({cluster for cluster, _ in listed_before if ledger.entry(cluster)}):
        for story, part in ledger.by_story(ledger.mentions_of(cluster)).items():
            if (cluster, story) in listed_before and not any(mention.entry for mention in part):
                ledger.move(part, ledger.new_cluster(part[0].kind))
    of_moved = f"""SELECT DISTINCT copy.number FROM spans JOIN documents copy ON original = document
        WHERE cluster {AMONG} AND borrowed"""
    for copy in db.column(of_moved, ledger.clusters):
        ledger.lend(copy)
