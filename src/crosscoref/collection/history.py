"""Records corrections, lists them, and takes back the last one, even after later additions."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Row
from typing import Any, NamedTuple

from crosscoref.collection import edits
from crosscoref.collection.database import AMONG, CLUSTERS, DEVELOPMENTS, STORIES
from crosscoref.collection.hashes import hashed, key, stem_key
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import phrasings
from crosscoref.collection.rules import Rule, keys_of
from crosscoref.errors import CrosscorefError
from crosscoref.linking.naming import PREFIX
from crosscoref.reading.found import Found


class Correction(NamedTuple):
    """One merge, split, rename or edit that you made.

    Attributes:
        number: Its place in the list, from 1.
        made: Its time, in ISO 8601 and UTC.
        action: `"merge"`, `"split"`, `"rename"` or `"edit"`.
        ids: The clusters, stories or developments that it was made to.
        id: The present id of what came of it, or None if its documents are gone.
        label: The label that a rename gave, or else the present label or text.
        wordings: Those that a split named, as far as the collection still has them.
        documents: The ids that a split named, likewise.
        hide: Whether an edit hid its development.
        pin: Whether an edit pinned it.
        date: The date that an edit gave.
        text: The text that an edit gave.
    """

    number: int
    made: str
    action: str
    ids: list[str]
    id: str | None
    label: str | None
    wordings: list[str]
    documents: list[str]
    hide: bool = False
    pin: bool = False
    date: str | None = None
    text: str | None = None


def record(
    ledger: Ledger,
    action: str,
    what: str,
    numbers: list[int],
    subject: int,
    *,
    label: str | None = None,
    rules: Iterable[Rule] = (),
    **details: Any,
) -> None:
    """Stores a correction and its rules. It was made to `numbers`, and resulted in `subject`."""
    db = ledger.db
    if what == CLUSTERS:
        details["kind"] = db.one("SELECT kind FROM clusters WHERE number = ?", subject)
    stored = json.dumps({"numbers": numbers} | details)
    number = db.add(
        "history", action=action, what=what, subject=subject, label=label, record=stored
    )
    rows = ((number, *rule) for rule in dict.fromkeys(rules))
    db.executemany("INSERT INTO rules VALUES (NULL, ?, ?, ?, ?)", rows)


def listed(ledger: Ledger) -> list[Correction]:
    rows = ledger.db.run("SELECT * FROM history ORDER BY number").fetchall()
    return [_described(ledger, row) for row in rows]


def undo(ledger: Ledger) -> Correction:
    db = ledger.db
    if not (row := db.run("SELECT * FROM history ORDER BY number DESC").fetchone()):
        raise CrosscorefError("there is no correction to undo")
    undone, details, what = _described(ledger, row), json.loads(row["record"]), row["what"]
    db.run("DELETE FROM history WHERE number = ?", row["number"])  # and so its rules
    subject = ledger.present(row["subject"], what)
    merged = [n for n in details["numbers"] if n != row["subject"] and row["action"] == "merge"]
    if what == STORIES:
        _part_stories(ledger, subject, merged)
    elif what == CLUSTERS:
        db.run(f"DELETE FROM heirs WHERE what = ? AND gone {AMONG}", CLUSTERS, merged)
        clusters = [*map(ledger.present, details["numbers"])]
        revive = "INSERT OR IGNORE INTO clusters (number, kind) VALUES (?, ?)"
        db.executemany(revive, ((cluster, details["kind"]) for cluster in clusters))
        ledger.reshape(clusters)
        if row["action"] == "merge":
            _part_cluster(ledger, subject, clusters, details)
        elif row["action"] == "split":
            ledger.unite([*clusters, subject])
    return undone


def telling_keys(mention: Found) -> list[int]:
    """Hashes that show which cluster a later mention belongs with. A pronoun has none."""
    return [] if mention.is_pronoun else [*keys_of(mention), stem_key(mention.text)]


def _part_cluster(ledger: Ledger, merged: int, clusters: list[int], details: Any) -> None:
    """Undoes a merge of clusters: each mention returns to where it was.

    A chain that has come since goes to the one cluster that had its wordings.
    """
    was_in = {tuple(span): cluster for *span, cluster in details["spans"]}
    later = defaultdict(list)
    for mention in ledger.mentions_of(merged):
        if cluster := was_in.get((mention.document, mention.start, mention.end)):
            ledger.move([mention], ledger.present(cluster))
        else:
            later[mention.document, mention.chain].append(mention)
    uses = Counter(k for keys in details["keys"] for k in keys)
    pairs = zip(clusters, details["keys"], strict=True)
    owners = {k: cluster for cluster, keys in pairs for k in keys if uses[k] == 1}
    for chain in later.values():
        votes = Counter(owners[k] for m in chain for k in telling_keys(m) if k in owners)
        for cluster, _ in votes.most_common(1):
            ledger.move(chain, cluster)


def _part_stories(ledger: Ledger, kept: int, merged: list[int]) -> None:
    """Undoes a merge of stories: each document returns to its strand's story (see placing.py)."""
    db = ledger.db
    for story in filter(ledger.story_id, merged):
        db.add("stories", number=story, id=ledger.story_id(story))
        db.run("DELETE FROM heirs WHERE what = ? AND gone = ?", STORIES, story)
    ledger.stories |= {kept, *merged}
    for strand in db.column("SELECT DISTINCT strand FROM documents WHERE story = ?", kept):
        story = ledger.present(strand, STORIES)
        db.run("UPDATE documents SET story = ? WHERE strand = ?", story, strand)


def _described(ledger: Ledger, row: Row) -> Correction:
    db, what, details = ledger.db, row["what"], json.loads(row["record"])
    made = Correction(row["number"], row["made"], row["action"], [], None, None, [], [])
    if what == DEVELOPMENTS:
        kept = edits.merged_ids(db, f"d{row['subject']}")[0]
        ids, shown = [f"d{number}" for number in details["numbers"]], edits.shown_text(db, kept)
        asked = {name: details[name] for name in ("hide", "pin", "date") if name in details}
        return made._replace(ids=ids, id=shown and kept, label=shown, text=row["label"], **asked)
    subject, column = ledger.present(row["subject"], what), "title" if what == STORIES else "label"
    now = f"SELECT id, {column} FROM {what} WHERE number = ? AND {column} NOTNULL"
    id_, label = db.run(now, subject).fetchone() or (None, None)
    if what == STORIES:
        ids = [*filter(None, map(ledger.story_id, details["numbers"]))]
    else:
        ids = [f"{PREFIX[details['kind']]}{number}" for number in details["numbers"]]
    mentions = ledger.mentions_of(subject) if row["action"] == "split" else []
    texts = {key(text): text for mention in mentions for text in phrasings(mention)}
    documents = {hashed([d["id"]]): d["id"] for d in ledger.documents_of(mentions).values()}
    return made._replace(
        ids=ids,
        id=id_,
        label=row["label"] or label,
        wordings=[texts[k] for k in details.get("wordings", ()) if k in texts],
        documents=[documents[k] for k in details.get("documents", ()) if k in documents],
    )
