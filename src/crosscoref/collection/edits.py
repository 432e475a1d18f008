"""Lays the user's `edit` and `merge` of developments over what the chronology found.

An edit is only a row of `history`, which is applied whenever the collection is read. So `undo`
deletes the row, and `add` need do no more than keep each development's id.
"""

import json
import logging
from dataclasses import dataclass, field, replace

from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.collection import quotes
from crosscoref.collection.database import AMONG, DEVELOPMENTS, Database
from crosscoref.documents.search import words
from crosscoref.errors import CrosscorefError

log = logging.getLogger(__name__)
_QUOTATION = 5  # words in a row, which show that the user's text quotes a document


@dataclass
class Edit:
    """All that the user has said of one development."""

    ids: list[str] = field(default_factory=list)  # its own, and then those merged into it
    hidden: bool = False
    date: str | None = None
    text: str | None = None


def standing(db: Database) -> dict[str, Edit]:
    """The edits in force, by the development's id. A later correction wins."""
    edits: dict[str, Edit] = {}
    for row in db.run("SELECT * FROM history WHERE what = ? ORDER BY number", DEVELOPMENTS):
        id_, record = f"d{row['subject']}", json.loads(row["record"])
        edit = edits.setdefault(id_, Edit([id_]))
        for other_id in (f"d{number}" for number in record["numbers"] if number != row["subject"]):
            other = edits.pop(other_id, Edit([other_id]))
            edit.ids += other.ids
            edit.hidden = edit.hidden and other.hidden
            edit.date, edit.text = edit.date or other.date, edit.text or other.text
        if record.get("hide") or record.get("pin"):
            edit.hidden = record["hide"]
        edit.date, edit.text = record.get("date") or edit.date, row["label"] or edit.text
    return edits


def present_ids(db: Database) -> dict[str, str]:
    """For each edited or merged development, the id that it has now."""
    return {id_: present for present, edit in standing(db).items() for id_ in edit.ids}


def merged_ids(db: Database, id_: str) -> list[str]:
    """This development's present id, and then all that were merged into it."""
    return next((edit.ids for edit in standing(db).values() if id_ in edit.ids), [id_])


def stories_of(db: Database, id_: str) -> list[int]:
    """The numbers of the stories that quote a development. Empty if there is no such id."""
    stories = "SELECT DISTINCT story FROM quotes JOIN documents ON number = document"
    return db.column(f"{stories} WHERE development {AMONG}", merged_ids(db, id_))


def number_of(db: Database, id_: str) -> int | None:
    """The number that `history` uses for this development, after any merges, or None."""
    id_ = id_.strip()
    return int(merged_ids(db, id_)[0][1:]) if stories_of(db, id_) else None


def kept_in_merge(db: Database, numbers: list[int]) -> int:
    """The number that survives a merge, which is the oldest. Raises if they cannot be merged."""
    if len(numbers) < 2:
        raise CrosscorefError("they are already one development")
    if len({story for number in numbers for story in stories_of(db, f"d{number}")}) > 1:
        raise CrosscorefError("they are in different stories; merge the stories first")
    return min(numbers)


def applied(db: Database, edit: Edit) -> Finding | None:
    """The development as edited, even if it is no longer ranked. None if its documents are gone."""
    members = [found for id_ in edit.ids for found in quotes.load(db, "development = ?", id_)]
    if not members:
        return None
    members.sort(key=lambda member: not member.development.document)
    evidence: dict[str, Quote] = {}
    for quote in (quote for member in members for quote in member.evidence):
        evidence.setdefault(quote.document, quote)
    by_date = f"SELECT id, date FROM documents WHERE id {AMONG} ORDER BY date ISNULL, date, number"
    earliest, reported = db.run(by_date, [*evidence]).fetchone()
    row = members[0].development
    if not row.document:  # the quoted document has been removed
        row = replace(row, date=reported, dated_by="report", **evidence[earliest]._asdict())
    found = [member.development for member in members]
    row = replace(
        row,
        id=edit.ids[0],
        date=reported if row.dated_by == "report" else row.date,
        reported=reported,
        events=[*dict.fromkeys(event for each in found for event in each.events)],
        score=max(each.score for each in found),
        display=edit.text or row.display,
        edited=True,
    )
    return Finding(_redated(db, row, edit.date) if edit.date else row, [*evidence.values()])


def _redated(db: Database, row: Development, date: str) -> Development:
    story = "SELECT story FROM documents WHERE id = ?"
    began = db.one(f"SELECT min(date) FROM documents WHERE story = ({story})", row.document) or ""
    background = row.background and date < began[: len(date)]
    return replace(row, date=date, dated_by="user", background=background)


def shown_text(db: Database, id_: str) -> str | None:
    """The row's words, to list a correction by. None if its documents are gone."""
    if not (finding := applied(db, standing(db).get(id_) or Edit([id_]))):
        return None
    row = finding.development
    text = db.one("SELECT text FROM documents WHERE id = ?", row.document)
    return row.display or " ".join(text[row.start : row.end].split())


def forget_texts(db: Database, removed: list[str]) -> None:
    """Erases a user's text with its development's last document, or if it quotes words that only
    these `removed` texts had."""
    written = "SELECT * FROM history WHERE what = ? AND label NOTNULL"
    if not (rows := db.run(written, DEVELOPMENTS).fetchall()):
        return
    quotable = set().union(*map(_phrases, removed))
    for row in rows:
        id_ = f"d{row['subject']}"
        stories, quoted = stories_of(db, id_), _phrases(row["label"]) & quotable
        if quoted:
            for text in db.column(f"SELECT text FROM documents WHERE story {AMONG}", stories):
                quoted -= _phrases(text)
        if quoted or not stories:
            db.run("UPDATE history SET label = NULL WHERE number = ?", row["number"])
        if quoted and stories:
            log.warning("your text for %s quoted a removed document, and is erased with it", id_)


def _phrases(text: str) -> set[tuple[str, ...]]:
    folded = words(text)
    return {folded[n : n + _QUOTATION] for n in range(len(folded) - _QUOTATION + 1)}
