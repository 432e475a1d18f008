"""Makes the changes to mentions, clusters and stories, and notes what must be described again.

When two clusters or stories become one, the older id stays, and `heirs` leads to it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from sqlite3 import Row

from crosscoref.collection import mentions as spans
from crosscoref.collection.database import AMONG, CLUSTERS, STORIES, Database
from crosscoref.collection.documents import as_marked, mark_unread, row_of
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.borrowing import borrow
from crosscoref.linking.entries import Entry
from crosscoref.linking.known import Known
from crosscoref.reading.found import Found

SAMPLE = 200  # mentions that stand for a cluster that only grew, so a famous name costs no more
_ALL_STORIES = """SELECT number, id FROM stories
    UNION ALL SELECT gone, id FROM heirs WHERE what = 'stories'"""


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db, self.first_new_cluster = db, db.next_number("clusters")
        self.stories, self.clusters = set[int](), set[int]()  # those that have changed
        self.reshaped = set[int]()  # of those clusters, the ones that did more than grow

    @cached_property
    def lexicon(self) -> Lexicon:
        """Its model's, kept in the file, since corrections and `remove` need no model."""
        return Lexicon.of(json.loads(self.db.setting("lexicon")))

    @cached_property
    def known(self) -> Known:
        return Known([*map(Entry._make, self.db.run("SELECT * FROM known"))], self.lexicon)

    def entry(self, cluster: int) -> str | None:
        """The cluster's id in the user's list."""
        entries = "SELECT entry FROM spans WHERE cluster = ? ORDER BY entry DESC LIMIT 1"
        return self.db.one(entries, cluster) or None

    def mentions_of(self, cluster: int) -> list[Found]:
        return spans.select(self.db, "cluster = ? ORDER BY document, s.number", cluster)

    def sample_of(self, cluster: int) -> list[Found]:
        """The mentions that describe a cluster. Those of copies count only if it has no others."""
        whole = cluster >= self.first_new_cluster or cluster in self.reshaped
        where = "cluster = ? AND NOT borrowed ORDER BY entry DESC LIMIT ?"
        sample = spans.select(self.db, where, cluster, -1 if whole else SAMPLE)
        return sample or self.mentions_of(cluster)

    def documents_of(self, mentions: Iterable[Found]) -> dict[int, Row]:
        rows = f"SELECT number, id, story, original FROM documents WHERE number {AMONG}"
        return {row["number"]: row for row in self.db.run(rows, {m.document for m in mentions})}

    def by_story(self, mentions: Sequence[Found]) -> dict[int, list[Found]]:
        documents, stories = self.documents_of(mentions), defaultdict(list)
        for mention in mentions:
            stories[documents[mention.document]["story"]].append(mention)
        return stories

    def new_cluster(self, kind: str) -> int:
        return self.db.add("clusters", kind=kind)

    def reshape(self, clusters: Iterable[int]) -> None:
        for cluster in clusters:
            self.reshaped.add(cluster)
            self.clusters.add(cluster)

    def save(self, mentions: Iterable[Found], before: Iterable[Found] = ()) -> None:
        """Writes those that differ from `before`. Each negative cluster gets a lasting number, the
        largest first, since the oldest id is the one that outlasts a merge."""
        stored = {(m.document, m.number): m for m in before}
        changed = [m for m in mentions if stored.get((m.document, m.number)) != m]
        sizes = Counter((m.cluster, m.kind) for m in changed if m.cluster < 0)
        numbers = {cluster: self.new_cluster(kind) for (cluster, kind), _ in sizes.most_common()}
        changed = [m._replace(cluster=numbers.get(m.cluster, m.cluster)) for m in changed]
        spans.store(self.db, changed)
        for mention in changed:
            self.clusters.add(mention.cluster)
            old = stored.get((mention.document, mention.number))
            if old and old.cluster != mention.cluster:
                self.reshape([old.cluster, mention.cluster])

    def move(self, mentions: Sequence[Found], cluster: int) -> None:
        self.save((mention._replace(cluster=cluster) for mention in mentions), mentions)

    def erase_mentions(self, document: int) -> None:
        self.reshape(self.db.column("SELECT cluster FROM spans WHERE document = ?", document))
        self.db.run("DELETE FROM spans WHERE document = ?", document)

    def lend(self, copy: int) -> None:
        """Gives a copy its original's mentions."""
        row = row_of(self.db, copy)
        original = as_marked(row_of(self.db, row["original"]))
        borrowed = borrow(as_marked(row), original, spans.in_document(self.db, row["original"]))
        self.erase_mentions(copy)
        self.save(mention._replace(document=copy) for mention in borrowed)

    def take_out(self, row: Row) -> None:
        """Deletes a document. Its copies wait to be read for themselves."""
        copies = "SELECT number FROM documents WHERE original = ? AND borrowed"
        for copy in self.db.column(copies, row["number"]):
            self.lend(copy)  # an earlier release let a copy keep words that only its original had
        mark_unread(self.db, row["number"])
        self.erase_mentions(row["number"])
        self.db.run("DELETE FROM documents WHERE number = ?", row["number"])
        self.stories.add(row["story"])

    def present(self, number: int, what: str = CLUSTERS) -> int:
        """The number of the cluster or story that this one is now part of, or its own."""
        heir = "SELECT kept FROM heirs WHERE what = ? AND gone = ?"
        while kept := self.db.one(heir, what, number):
            number = kept
        return number

    def unite(self, clusters: Iterable[int]) -> int:
        """Makes them one, under the oldest id that anyone can have seen."""
        by_age = f"SELECT * FROM clusters WHERE number {AMONG} ORDER BY label ISNULL, number"
        oldest, *others = self.db.run(by_age, [*clusters]).fetchall()
        kept = oldest["number"]
        for row in others:
            gone, former_id = row["number"], None if row["label"] is None else row["id"]
            for table in ("spans", "words"):
                self.db.run(
                    f"UPDATE OR IGNORE {table} SET cluster = ? WHERE cluster = ?", kept, gone
                )
            self.db.run("DELETE FROM clusters WHERE number = ?", gone)
            if gone < self.first_new_cluster:
                self.db.add("heirs", what=CLUSTERS, gone=gone, kept=kept, id=former_id)
            if gone in self.reshaped:
                self.reshaped.add(kept)
            self.clusters.discard(gone)
        self.clusters.add(kept)
        return kept

    def story_id(self, story: int) -> str | None:
        """The id that it was given, even if it has since been merged into another."""
        return self.db.one(f"SELECT id FROM ({_ALL_STORIES}) WHERE number = ?", story)

    def story_number(self, id_: str) -> int | None:
        return self.db.one(f"SELECT number FROM ({_ALL_STORIES}) WHERE id = ?", id_)

    def join_stories(self, stories: Iterable[int]) -> int:
        """Makes them one, under the oldest id."""
        kept, *others = sorted({self.present(story, STORIES) for story in stories})
        for gone in others:
            for table in ("documents", "sentences"):
                self.db.run(f"UPDATE OR IGNORE {table} SET story = ? WHERE story = ?", kept, gone)
            self.db.add("heirs", what=STORIES, gone=gone, kept=kept, id=self.story_id(gone))
            self.db.run("DELETE FROM stories WHERE number = ?", gone)
            self.stories.discard(gone)
        self.stories.add(kept)
        return kept
