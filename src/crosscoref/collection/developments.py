"""Finds the developments of changed stories again, and gives each the id that it had."""

from dataclasses import replace

from crosscoref.chronology.developments import new_ids
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.matching import earlier_ids
from crosscoref.chronology.ranker import shipped_ranker
from crosscoref.chronology.types import Development, Finding
from crosscoref.collection import edits, quotes, results
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.readings import vectors_of

_IN_STORIES = f"document IN (SELECT number FROM documents WHERE story {AMONG})"


def renew(db: Database, stories: list[int], *, encoded: bool = True) -> list[Development]:
    """Finds and stores these stories' developments. Returns those that got new ids.

    One that is not found again keeps its rows, marked as not shown: it may return, and the user
    may have pinned it. Unless `encoded`, the ranker goes by words, and needs no sentence encoder.
    """
    if not stories:
        return []
    findings, temporary_ids, ranker = list[Finding](), new_ids(), shipped_ranker(encoded=encoded)
    for story in stories:
        documents = [*results.resolved(db, story)]
        with vectors_of(db, story) as vectors:
            findings += find_developments(documents, ranker.remembering(vectors), temporary_ids)
    lasting = _lasting_ids(db, stories, findings)
    db.run(f"UPDATE quotes SET shown = 0 WHERE {_IN_STORIES}", stories)
    db.run(f"DELETE FROM quotes WHERE development {AMONG}", [*lasting.values()])
    given_out = db.setting("developments") or 0
    new, unused_ids = [], new_ids(given_out + 1)
    for found, evidence in findings:
        development = replace(found, id=lasting.get(found.id) or next(unused_ids))
        quotes.store(db, development, evidence)
        if found.id not in lasting:
            new.append(development)
    db.set_setting("developments", given_out + len(new))
    return new


def _lasting_ids(db: Database, stories: list[int], findings: list[Finding]) -> dict[str, str]:
    """From the temporary id of each finding that continues a stored development, to its id."""
    # An edit stays with its sentence, even if the development is now told as two.
    edited = quotes.load(db, f"development {AMONG}", [*edits.present_ids(db)])
    quoting = {(d.document, d.start): d.id for d, _ in edited}
    lasting = {d.id: id_ for d, _ in findings if (id_ := quoting.pop((d.document, d.start), None))}
    for shown in (True, False):
        unmatched = [finding for finding in findings if finding.development.id not in lasting]
        stored = f"{_IN_STORIES} AND shown = ? AND development NOT {AMONG}"
        lasting |= earlier_ids(
            unmatched, quotes.load(db, stored, stories, shown, [*lasting.values()])
        )
    return lasting
