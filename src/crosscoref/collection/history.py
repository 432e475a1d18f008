"""Records corrections, lists them, and takes back the last one, even after later additions."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from sqlite3 import Row
from typing import Any, NamedTuple

from crosscoref.collection import edits
from crosscoref.collection.corrections import BY_HAND, keys_of, move, spans_of
from crosscoref.collection.database import AMONG, CLUSTERS, DEVELOPMENTS, STORIES, Database
from crosscoref.collection.events import wording
from crosscoref.collection.hashes import hashed
from crosscoref.collection.ledger import RULES, Ledger, phrasings
from crosscoref.errors import CrosscorefError
from crosscoref.linking.naming import PREFIX

Record = dict[str, Any]


class Correction(NamedTuple):
    number: int
    made: str  # ISO 8601, in UTC
    action: str  # "merge", "split", "rename" or "edit"
    ids: list[str]  # the clusters, stories or developments that it was made to
    id: str | None  # what came of it, as that is known now; None if its documents are gone
    label: str | None  # the one that a rename gave, or else the present one; a development's text
    wordings: list[str]  # these two: what a split named, as far as it is still there
    documents: list[str]
    hide: bool = False  # these four: what an edit asked for
    pin: bool = False
    date: str | None = None
    text: str | None = None


@contextmanager
def recording(ledger: Ledger, action: str, what: str, numbers: Sequence[int]) -> Iterator[Record]:
    """The caller makes the correction, and puts its `subject` and any `label` in the record."""
    db, before = ledger.db, _rules(ledger.db)
    record: Record = {"numbers": numbers}
    if what == CLUSTERS:
        record["kind"] = db.one("SELECT kind FROM clusters WHERE number = ?", numbers[0])
    if what == CLUSTERS and action != "rename":
        clusters = [spans_of(db, number) for number in numbers]
        record["keys"] = [[*{k for s in spans for k in _telling_keys(s)}] for spans in clusters]
        fields = "document", "start", "end", "part", "link", "cluster"
        record["spans"] = [[s[name] for name in fields] for spans in clusters for s in spans]
    yield record
    after = _rules(db)
    record["added"], record["removed"] = [*after - before], [*before - after]
    row = {name: record.pop(name, None) for name in ("subject", "label")}
    db.add("history", action=action, what=what, **row, record=json.dumps(record))


def listed(ledger: Ledger) -> list[Correction]:
    rows = ledger.db.run("SELECT * FROM history ORDER BY number").fetchall()
    return [_described(ledger, row) for row in rows]


def undo(ledger: Ledger) -> Correction:
    db = ledger.db
    if not (row := db.run("SELECT * FROM history ORDER BY number DESC").fetchone()):
        raise CrosscorefError("there is no correction to undo")
    undone, record = _described(ledger, row), json.loads(row["record"])
    db.run("DELETE FROM history WHERE number = ?", row["number"])
    if row["what"] == DEVELOPMENTS:
        return undone  # such a correction is nothing but its row
    subject = ledger.present(row["subject"], row["what"])
    gone = [n for n in record["numbers"] if n != row["subject"]] * (row["action"] == "merge")
    if row["what"] == STORIES:
        _part_stories(ledger, subject, gone)
    elif row["action"] == "rename":
        ledger.parts.update(part["number"] for part in ledger.oldest_parts(subject))
    else:
        db.run(f"DELETE FROM heirs WHERE what = ? AND gone {AMONG}", CLUSTERS, gone)
        _restore_clusters(ledger, record, subject)
        if row["action"] == "split":
            ledger.unite(record["numbers"][0], subject)
    return undone


def _described(ledger: Ledger, row: Row) -> Correction:
    db, what, record = ledger.db, row["what"], json.loads(row["record"])
    if what == DEVELOPMENTS:
        return _described_edit(db, row, record)
    subject = ledger.present(row["subject"], what)
    column = "title" if what == STORIES else "label"
    now = f"SELECT id, {column} FROM {what} WHERE number = ? AND {column} NOTNULL"
    id_, label = db.run(now, subject).fetchone() or (None, None)
    if what == STORIES:
        ids = [*filter(None, map(ledger.story_id, record["numbers"]))]
    else:
        ids = [f"{PREFIX[record['kind']]}{number}" for number in record["numbers"]]
    spans = spans_of(db, subject) if row["action"] == "split" else []
    texts = {k: t for s in spans for k, t in zip(keys_of(s), phrasings(s), strict=True)}
    documents = {hashed([s["id"]]): s["id"] for s in spans}
    return Correction(
        *(row["number"], row["made"], row["action"], ids, id_, row["label"] or label),
        [texts[k] for k in record.get("wordings", ()) if k in texts],
        [documents[k] for k in record.get("documents", ()) if k in documents],
    )


def _described_edit(db: Database, row: Row, record: Record) -> Correction:
    id_ = edits.merged_ids(db, f"d{row['subject']}")[0]
    ids, shown = [f"d{number}" for number in record["numbers"]], edits.shown_text(db, id_)
    asked = {name: record[name] for name in ("hide", "pin", "date") if name in record}
    return Correction(
        *(row["number"], row["made"], row["action"], ids, shown and id_, shown, [], []),
        **asked,
        text=row["label"],
    )


def _telling_keys(span: Row) -> list[int]:
    """Hashes that show which cluster a later mention belongs with. A pronoun has none."""
    return [*keys_of(span), wording(span)] if span["rank"] else []


def _rules(db: Database) -> set[tuple[str, tuple[tuple[str, Any], ...]]]:
    rows = ((t, row) for t in ("former_ids", *RULES) for row in db.run(f"SELECT * FROM {t}"))
    return {(table, tuple(dict(row).items())) for table, row in rows}


def _restore_clusters(ledger: Ledger, record: Record, subject: int) -> None:
    """Brings back the clusters from before a merge or a split, with their rules and mentions."""
    db, clusters = ledger.db, [*map(ledger.present, record["numbers"])]
    db.insert("clusters", ({"number": n, "kind": record["kind"]} for n in clusters), "OR IGNORE")
    ledger.clusters.update(clusters)
    _restore_rules(ledger, record)
    later = _restore_mentions(ledger, record, {subject, *clusters})
    # A chain that has come since goes to the cluster that alone had its wordings.
    uses = Counter(key for keys in record["keys"] for key in keys)
    pairs = zip(clusters, record["keys"], strict=True)
    owner = {key: cluster for cluster, keys in pairs for key in keys if uses[key] == 1}
    for chain in later:
        votes = Counter(owner[key] for span in chain for key in _telling_keys(span) if key in owner)
        for cluster, _ in votes.most_common(1):
            move(ledger, [s for s in chain if ledger.cluster_of(s["part"]) != cluster], cluster)


def _restore_rules(ledger: Ledger, record: Record) -> None:
    db = ledger.db
    for change in ("added", "removed"):
        for table, items in record[change]:
            row = dict(items)
            owners = {name: ledger.present(row[name]) for name in row.keys() & {"cluster", "rival"}}
            row |= owners
            if change == "added":
                where = " AND ".join(f"{name} = ?" for name in row)
                db.run(f"DELETE FROM {table} WHERE {where}", *row.values())
            elif all(db.one("SELECT 1 FROM clusters WHERE number = ?", n) for n in owners.values()):
                db.insert(table, [row], "OR IGNORE")


def _restore_mentions(ledger: Ledger, record: Record, clusters: set[int]) -> list[list[Row]]:
    """Puts each recorded mention back in its part. Returns the chains of those that came since."""
    db = ledger.db
    was, later = {tuple(span[:3]): span[3:] for span in record["spans"]}, defaultdict(list)
    for span in [span for cluster in clusters for span in spans_of(db, cluster)]:
        if not (place := was.get((span["document"], span["start"], span["end"]))):
            later[span["document"], span["chain"]].append(span)
            continue
        part, link, cluster = place[0], place[1], ledger.present(place[2])
        row = {"number": part, "cluster": cluster, "story": span["story"]}
        db.insert("parts", [row], "OR IGNORE")
        db.run("UPDATE parts SET cluster = ? WHERE number = ?", cluster, part)
        back = """UPDATE spans SET part = ?, link = ifnull(?, nullif(link, ?))
            WHERE document = ? AND number = ?"""
        db.run(back, part, link, BY_HAND, span["document"], span["number"])
        ledger.parts |= {part, span["part"]}
    return [*later.values()]


def _part_stories(ledger: Ledger, kept: int, gone: list[int]) -> None:
    """Takes back a merge of stories: each document returns to its strand, with its mentions."""
    db = ledger.db
    for story in filter(ledger.story_id, gone):
        db.add("stories", number=story, id=ledger.story_id(story))
        db.run("DELETE FROM heirs WHERE what = ? AND gone = ?", STORIES, story)
    ledger.stories |= {kept, *gone}
    for strand in db.column("SELECT DISTINCT strand FROM documents WHERE story = ?", kept):
        story = ledger.present(strand, STORIES)
        db.run("UPDATE documents SET story = ? WHERE strand = ?", story, strand)
    astray = """SELECT DISTINCT p.number, p.cluster, d.story FROM parts p
        JOIN spans s ON s.part = p.number JOIN documents d ON d.number = s.document
        WHERE p.story = ?1 AND d.story != ?1 ORDER BY p.number"""
    for part, cluster, story in db.run(astray, kept).fetchall():
        update = """UPDATE spans SET part = ? WHERE part = ?
            AND document IN (SELECT number FROM documents WHERE story = ?)"""
        db.run(update, new := ledger.new_part(cluster, story), part, story)
        ledger.parts |= {part, new}
