"""Parts and clusters as a transaction changes them: which id stays, and what each is called."""

import json
import sys
from collections import Counter
from sqlite3 import Row

from crosscoref.chains.names import Name, read_name
from crosscoref.collection.reading import as_found
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.search import words
from crosscoref.inference.aliases import identity
from crosscoref.inference.naming import Profile, profiles, usual_name

_SPEAKING = 32  # a cluster's oldest parts speak for it, so that a famous name costs no more
_FIRST, _LATEST = 10, 30  # the documents that stand for a long story


def read_profile(stored: str) -> Profile:
    size, wording, names, types = json.loads(stored)
    return Profile(size, wording, Counter(names), Counter(types))


def name_of(profile: Profile) -> Name:
    return read_name(usual_name(profile.names, profile.type), profile.type)


def name_keys(name: Name) -> set[str]:
    """The last is for the name itself, which others with a common word must not crowd out."""
    return name.keys | {f"={' '.join(name.words)}"}


def phrasings(span: Row) -> list[str]:
    """What a mention goes by, the most particular first."""
    return [text for text in (span["wording"], span["text"], span["name"]) if text]


def members(db: Database, story: int, before: int = sys.maxsize) -> list[int]:
    """The documents that stand for a story, oldest first. Copies are not among them."""
    own = """SELECT number FROM documents WHERE story = ? AND borrowed = 0 AND number < ?
        ORDER BY number"""
    first = db.column(f"{own} LIMIT {_FIRST}", story, before)
    return sorted({*first, *db.column(f"{own} DESC LIMIT {_LATEST}", story, before)})


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db, self.linked = db, bool(db.setting("linked"))
        # What has changed, and so must be described again.
        self.parts, self.clusters, self.stories = set[int](), set[int](), set[int]()
        self._heirs: dict[int, int] = {}

    def new_cluster(self, kind: str) -> int:
        return self.db.one("INSERT INTO clusters (kind) VALUES (?) RETURNING number", kind)

    def new_part(self, cluster: int, story: int) -> int:
        insert = "INSERT INTO parts (cluster, story) VALUES (?, ?) RETURNING number"
        return self.db.one(insert, cluster, story)

    def cluster_of(self, part: int) -> int:
        return self.db.one("SELECT cluster FROM parts WHERE number = ?", part)

    def present(self, cluster: int) -> int:
        """What a cluster has become in this transaction."""
        while cluster in self._heirs:
            cluster = self._heirs[cluster]
        return cluster

    def speaking(self, cluster: int) -> list[Row]:
        oldest = "SELECT * FROM parts WHERE cluster = ? ORDER BY number LIMIT ?"
        return self.db.run(oldest, cluster, _SPEAKING).fetchall()

    def profiles(self, cluster: int) -> list[Profile]:
        return [read_profile(part["profile"]) for part in self.speaking(cluster)]

    def unite(self, a: int, b: int) -> bool:
        """Makes two clusters one, under the older id, unless a split has parted them."""
        db, a, b = self.db, self.present(a), self.present(b)
        if a == b or db.one("SELECT 1 FROM rivals WHERE cluster = ? AND rival = ?", a, b):
            return a == b
        by_age = "SELECT * FROM clusters WHERE number IN (?, ?) ORDER BY label ISNULL, number"
        kept, gone = db.run(by_age, a, b).fetchall()
        if gone["label"] is not None:
            db.run("INSERT INTO former_ids VALUES (?, ?)", gone["id"], kept["number"])
        self._hand_over(gone["number"], kept["number"], "parts", "former_ids", "names")
        self.clusters.add(kept["number"])
        return True

    def fuse(self, kept: int, gone: int) -> bool:
        """Makes two parts of a story one, if their clusters may be united."""
        if united := self.unite(self.cluster_of(kept), self.cluster_of(gone)):
            self.db.run("UPDATE spans SET part = ? WHERE part = ?", kept, gone)
            self.db.run("DELETE FROM parts WHERE number = ?", gone)
            self.parts.discard(gone)
            self.parts.add(kept)
        return united

    def describe_parts(self) -> list[int]:
        """Those that have changed. Returns the ones that still have mentions."""
        db, changed, self.parts = self.db, sorted(self.parts), set()
        for part in changed:
            self.clusters.add(self.cluster_of(part))
            spans = db.run(
                """SELECT s.*, borrowed FROM spans s JOIN documents d ON d.number = s.document
                WHERE part = ?""",
                part,
            ).fetchall()
            if not spans:
                db.run("DELETE FROM parts WHERE number = ?", part)
                continue
            own = [
                as_found(span, part) for span in [s for s in spans if not s["borrowed"]] or spans
            ]
            [p] = profiles(own, linked=self.linked).values()
            stored = json.dumps([p.size, p.wording, p.names, p.types], ensure_ascii=False)
            db.run("UPDATE parts SET profile = ? WHERE number = ?", stored, part)
            if len(own) == 1:
                db.run("UPDATE spans SET link = NULL WHERE part = ?", part)
            used = {word for span in spans for text in phrasings(span) for word in words(text)}
            db.run("DELETE FROM words WHERE part = ?", part)
            db.executemany("INSERT INTO words VALUES (?, ?)", ((word, part) for word in used))
        return db.column(f"SELECT number FROM parts WHERE number {AMONG}", changed)

    def settle(self) -> None:
        """The last step of every change."""
        self.describe_parts()
        for cluster in sorted(set(map(self.present, self.clusters))):
            self.db.run("DELETE FROM names WHERE cluster = ?", cluster)
            if joined := self.profiles(cluster):
                self._describe_cluster(cluster, joined)
            else:
                self._retire(cluster)
        for story in self.stories:
            self._describe_story(story)

    def _describe_cluster(self, cluster: int, joined: list[Profile]) -> None:
        _, *facts = identity("", joined, linked=self.linked)
        update = "UPDATE clusters SET label = ?, type = ?, link = ? WHERE number = ?"
        self.db.run(update, *facts, cluster)
        for text, type_ in {(usual_name(p.names, p.type), p.type) for p in joined if p.names}:
            for key in name_keys(read_name(text, type_)):
                self.db.run("REPLACE INTO names VALUES (?, ?, ?, ?)", key, cluster, text, type_)

    def _retire(self, cluster: int) -> None:
        """Its id ends here. Its corrections wait, under a new id, for its wordings to return."""
        db = self.db
        corrected = """SELECT kind FROM clusters WHERE number = ?1 AND (
            number IN (SELECT cluster FROM pins) OR number IN (SELECT cluster FROM rivals))"""
        if kind := db.one(corrected, cluster):
            self._hand_over(cluster, self.new_cluster(kind))
        db.run("DELETE FROM clusters WHERE number = ?", cluster)

    def _hand_over(self, gone: int, kept: int, *tables: str) -> None:
        for table in (*tables, "rivals", "claims", "pins"):
            self.db.run(f"UPDATE OR IGNORE {table} SET cluster = ? WHERE cluster = ?", kept, gone)
        self.db.run("UPDATE OR IGNORE rivals SET rival = ? WHERE rival = ?", kept, gone)
        self.db.run("DELETE FROM clusters WHERE number = ?", gone)
        self._heirs[gone] = kept

    def _describe_story(self, story: int) -> None:
        from crosscoref.stories.titles import story_title  # slow to import

        db = self.db
        texts = db.column(f"SELECT text FROM documents WHERE number {AMONG}", members(db, story))
        if texts:
            db.run("UPDATE stories SET title = ? WHERE number = ?", story_title(texts), story)
        else:
            db.run("DELETE FROM stories WHERE number = ?", story)
