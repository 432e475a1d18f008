"""Defines what `add` reports: what became of each document, and what is new."""

from crosscoref.chronology.developments import date_order, select
from crosscoref.chronology.types import Development
from crosscoref.collection import results
from crosscoref.collection.batch import Outcomes
from crosscoref.collection.database import AMONG, Database
from crosscoref.documents.types import Document


class Added(Outcomes):
    """What one `add` did. As a tuple, it is the first four lists.

    Attributes:
        added: The ids of the documents that the collection did not have.
        replaced: The ids of those that took the place of an earlier version.
        updated: The ids of those in which only fields of your own had changed.
        unchanged: The ids of those that it had already.
        developments: All that these documents are the first to report, by date.
        new_stories: The ids of the stories that they began.
        story_titles: The title of each story that changed, by its id.
        documents: Those of the stories with new developments, without their mentions.
    """

    developments: list[Development]
    new_stories: list[str]
    story_titles: dict[str | None, str]
    documents: list[Document]

    def weightiest(self, top: int | None = None) -> list[Development]:
        """Of the `developments`, those that `chronology --since` would show; at most `top`."""
        days = [development.reported for development in self.developments]
        since = None if None in days else min(filter(None, days), default=None)
        shown = select(self.developments, self.documents, since=since)
        return select(shown, self.documents, top=top) if top else shown


def note_news(
    report: Added, db: Database, found: list[Development], stories: set[int], first_story: int
) -> None:
    """Fills in the report's developments and stories.

    `found` have new ids, `stories` have changed, and new ones are numbered from `first_story`.
    """
    arrived = f"SELECT id, date FROM documents WHERE id {AMONG}"
    days = dict(db.run(arrived, report.added + report.replaced))

    def is_news(development: Development) -> bool:
        """Whether the new documents are the first to report it, and did not just repeat it."""
        new_days = [days[id_] for id_ in development.documents if id_ in days]
        return development.document in days and development.reported in new_days

    report.developments = sorted(
        filter(is_news, found), key=lambda d: date_order(d.date, d.reported)
    )
    report.new_stories = db.column("SELECT id FROM stories WHERE number >= ?", first_story)
    report.story_titles = dict(
        db.run(f"SELECT id, title FROM stories WHERE number {AMONG}", stories)
    )
    quoted = [development.document for development in report.developments]
    told = db.column(f"SELECT DISTINCT story FROM documents WHERE id {AMONG}", quoted)
    report.documents = [*results.without_mentions(db, told)]
