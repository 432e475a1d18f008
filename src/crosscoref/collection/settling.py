"""Ends every change: describes again the clusters and stories that it touched."""

from collections import defaultdict

from crosscoref.chronology.types import Development
from crosscoref.collection import developments
from crosscoref.collection.database import AMONG, CLUSTERS, STORIES
from crosscoref.collection.documents import as_marked
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import index_texts, index_words
from crosscoref.collection.names import index_names
from crosscoref.collection.rules import Rules
from crosscoref.linking.entries import Entry
from crosscoref.linking.naming import identity_of, profile_of
from crosscoref.stories.texts import story_text
from crosscoref.stories.titles import story_title


def settle(ledger: Ledger, *, encoded: bool = True) -> list[Development]:
    """Relabels what changed, and finds its developments again. Returns those with new ids.

    Unless `encoded`, they are ranked by words alone.
    """
    db, rules = ledger.db, Rules(ledger)
    renames = defaultdict[tuple[str, int], dict[int, str]](dict)  # by subject and correction
    for row in db.run("SELECT * FROM history WHERE label NOTNULL ORDER BY number").fetchall():
        subject = row["what"], ledger.present(row["subject"], row["what"])
        renames[subject][row["number"]] = row["label"]
    for what, changed in ((CLUSTERS, ledger.clusters), (STORIES, ledger.stories)):
        for number in sorted(changed):
            label = next(reversed(renames[what, number].values()), None)
            if what == CLUSTERS:
                lasts = _describe_cluster(ledger, number, label, rules)
            else:
                lasts = _describe_story(ledger, number, label)
            if not lasts:  # the user's label may quote the removed text
                forget = f"UPDATE history SET label = NULL WHERE number {AMONG}"
                db.run(forget, [*renames[what, number]])
    # A development lists its events.
    with_changed_events = f"""SELECT story FROM spans JOIN documents d ON d.number = document
        WHERE cluster IN (SELECT number FROM clusters WHERE kind = 'event' AND number {AMONG})"""
    stories = ledger.stories.union(db.column(with_changed_events, ledger.reshaped))
    return developments.renew(db, sorted(stories), encoded=encoded)


def _describe_cluster(ledger: Ledger, cluster: int, label: str | None, rules: Rules) -> bool:
    """Stores its label and type, and indexes it. Returns False if it is empty, and so has ended."""
    db = ledger.db
    if not (mentions := ledger.sample_of(cluster)):
        kind = db.one("SELECT kind FROM clusters WHERE number = ?", cluster)
        if kind and cluster in rules.subjects:  # an empty heir keeps its rules for later
            db.add("heirs", what=CLUSTERS, gone=cluster, kept=ledger.new_cluster(kind))
        db.run("DELETE FROM clusters WHERE number = ?", cluster)
        return False
    profile, entry = profile_of(mentions), None
    # What was split from an entry's cluster is not that entry, whatever its names.
    older_rivals = (rival for rival in rules.rivals[cluster] if rival < cluster)
    if profile.entry and profile.entry not in map(ledger.entry, older_rivals):
        entry = Entry(*db.run("SELECT * FROM known WHERE id = ?", profile.entry).fetchone())
    _, found_label, *others = identity_of("", profile, ledger.lexicon, entry)
    update = "UPDATE clusters SET label = ?, type = ?, link = ?, known_id = ? WHERE number = ?"
    db.run(update, label or found_label, *others, cluster)
    if cluster in ledger.reshaped:
        db.run("DELETE FROM words WHERE cluster = ?", cluster)
        index_words(db, mentions)
    if label or entry:
        index_texts(db, [(label or found_label, cluster)])
    index_names(ledger, cluster, profile)
    return True


def _describe_story(ledger: Ledger, story: int, title: str | None) -> bool:
    """Stores its title. Returns False if it is empty, and so has ended."""
    db = ledger.db
    if rows := db.run("SELECT * FROM documents WHERE story = ? AND borrowed = 0", story).fetchall():
        originals = [row for row in rows if not row["original"]] or rows
        title = title or story_title(story_text(as_marked(row)) for row in originals)
        db.run("UPDATE stories SET title = ? WHERE number = ?", title, story)
        return True
    db.run("DELETE FROM stories WHERE number = ?", story)
    merged = db.column("SELECT gone FROM heirs WHERE what = ?", STORIES)
    ended = [gone for gone in merged if ledger.present(gone, STORIES) == story]
    db.run(f"DELETE FROM heirs WHERE what = ? AND gone {AMONG}", STORIES, ended)
    return False
