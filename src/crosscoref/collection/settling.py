"""The last step of every change: describes again the clusters and stories that it touched."""

from crosscoref.chronology.ranker import shipped_ranker
from crosscoref.chronology.types import Development
from crosscoref.collection import developments, known
from crosscoref.collection.database import AMONG
from crosscoref.collection.ledger import Ledger


def settle(ledger: Ledger, *, corrected: bool = False, encoded: bool = True) -> list[Development]:
    """Returns the developments that got new ids. After a correction, those of the stories with a
    changed event are found again too, since they list their events. Unless `encoded`, the
    ranker needs no sentence encoder."""
    known.hold(ledger)
    ledger.settle()
    stories = set(ledger.stories)
    if corrected:
        with_changed_events = f"""SELECT story FROM parts JOIN clusters c ON c.number = cluster
            WHERE cluster {AMONG} AND kind = 'event'"""
        stories.update(ledger.db.column(with_changed_events, ledger.clusters))
    return developments.renew(ledger.db, sorted(stories), shipped_ranker(encoded=encoded))
