"""Keeps track of parts, clusters and stories as a change unites or empties them.

A *part* is what the scorer clustered within one story. A *cluster* is one or more parts, joined
across stories by a name, the user's list or a correction. When two unite, the older id stays.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from sqlite3 import Row

from crosscoref.collection.database import AMONG, CLUSTERS, STORIES, Database
from crosscoref.collection.rows import as_found, as_marked
from crosscoref.documents.search import spellings
from crosscoref.documents.types import EVENT
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.aliases import identity
from crosscoref.linking.entries import Entry
from crosscoref.linking.known import Known, as_entry
from crosscoref.linking.naming import Profile, profiles
from crosscoref.reading.names import Name, full_names, read_name, usual_name

RULES = "rivals", "claims", "pins", "cues"  # the tables that hold a cluster's corrections
_DESCRIBING = 32  # only so many parts describe a cluster, so that a famous name costs no more
_FIRST, _LATEST = 10, 30  # the documents that stand for a long story
_ALL_STORIES = """SELECT number, id FROM stories
    UNION ALL SELECT gone, id FROM heirs WHERE what = 'stories'"""


def read_profile(stored: str) -> Profile:
    size, wording, names, types = json.loads(stored)
    return Profile(size, wording, Counter(names), Counter(types))


def name_of(profile: Profile, lexicon: Lexicon) -> Name:
    return read_name(usual_name(profile.names, profile.type, lexicon), profile.type, lexicon)


def name_keys(name: Name) -> set[str]:
    """Its keys in the index of names. One is the whole name, which a common word cannot drown."""
    return name.keys | {f"={' '.join(name.words)}"}


def index_entries(p: Profile, lexicon: Lexicon) -> set[tuple[str, str]]:
    """The keys under which other stories find a part, each with its name or occasion."""
    if p.type == EVENT:
        return {(occasion.rpartition("@")[0] + "@", occasion) for occasion in p.names}
    names = {usual_name(p.names, p.type, lexicon), *full_names([*p.names], p.type, lexicon)}
    return {(key, text) for text in names for key in name_keys(read_name(text, p.type, lexicon))}


def index_words(db: Database, part: int, texts: Iterable[str]) -> None:
    """For `find`. A change in what this stores needs a new format, whose step stores it again."""
    used = {word for spelling in spellings(texts) for word in spelling}
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", ((word, part) for word in used))


def phrasings(span: Row) -> list[str]:
    """What a mention goes by, the most particular first."""
    return [text for text in (span["wording"], span["text"], span["name"]) if text]


def first_and_latest(
    db: Database, story: int, before: int = sys.maxsize, by: str = "story"
) -> list[int]:
    """The documents that stand for a story or a strand, oldest first. Copies are left out."""
    members = f"""SELECT number FROM documents WHERE {by} = ? AND borrowed = 0 AND number < ?
        ORDER BY number"""
    first = db.column(f"{members} LIMIT {_FIRST}", story, before)
    return sorted({*first, *db.column(f"{members} DESC LIMIT {_LATEST}", story, before)})


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db, self.linked = db, bool(db.setting("linked"))
        # What has changed, and so must be described again.
        self.parts, self.clusters, self.stories = set[int](), set[int](), set[int]()

    @cached_property
    def lexicon(self) -> Lexicon:
        """Its model's, kept in the file, since corrections and `remove` need no model."""
        return Lexicon.of(json.loads(self.db.setting("lexicon")))

    @cached_property
    def known(self) -> Known:
        return Known([*map(Entry._make, self.db.run("SELECT * FROM known"))], self.lexicon)

    def entry(self, cluster: int) -> str | None:
        """Its id in the user's list; or "", if its names are listed but fit no one entry."""
        entry = "SELECT max(known) FROM parts WHERE cluster = ? AND known NOTNULL"
        return self.db.one(entry, cluster)

    def new_cluster(self, kind: str) -> int:
        return self.db.add("clusters", kind=kind)

    def new_part(self, cluster: int, story: int) -> int:
        return self.db.add("parts", cluster=cluster, story=story)

    def cluster_of(self, part: int) -> int:
        return self.db.one("SELECT cluster FROM parts WHERE number = ?", part)

    def present(self, number: int, what: str = CLUSTERS) -> int:
        """The number of the cluster or story that this one is now part of, or its own."""
        while heir := self.db.one(
            "SELECT kept FROM heirs WHERE what = ? AND gone = ?", what, number
        ):
            number = heir
        return number

    def story_id(self, story: int) -> str | None:
        """The id that it was given, even if it has since been merged into another."""
        return self.db.one(f"SELECT id FROM ({_ALL_STORIES}) WHERE number = ?", story)

    def story_number(self, id_: str) -> int | None:
        return self.db.one(f"SELECT number FROM ({_ALL_STORIES}) WHERE id = ?", id_)

    def join_stories(self, stories: Iterable[int]) -> int:
        """Makes them one, under the oldest id."""
        kept, *others = sorted({self.present(story, STORIES) for story in stories})
        for gone in others:
            for table in ("documents", "parts", "sentence_vectors"):
                self.db.run(f"UPDATE OR IGNORE {table} SET story = ? WHERE story = ?", kept, gone)
            self.db.add("heirs", what=STORIES, gone=gone, kept=kept, id=self.story_id(gone))
            self.db.run("DELETE FROM stories WHERE number = ?", gone)
        self.stories.add(kept)
        return kept

    def oldest_parts(self, cluster: int) -> list[Row]:
        oldest = "SELECT * FROM parts WHERE cluster = ? ORDER BY number LIMIT ?"
        return self.db.run(oldest, cluster, _DESCRIBING).fetchall()

    def profiles(self, cluster: int) -> list[Profile]:
        return [read_profile(part["profile"]) for part in self.oldest_parts(cluster)]

    def unite(self, a: int, b: int) -> bool:
        """Makes two clusters one, under the older id, unless a split or the list parts them."""
        db, a, b = self.db, self.present(a), self.present(b)
        if a == b or db.one("SELECT 1 FROM rivals WHERE cluster = ? AND rival = ?", a, b):
            return a == b
        if len({*filter(None, map(self.entry, (a, b)))}) > 1:
            return False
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
            entry = f"SELECT max(known) FROM parts WHERE number {AMONG}"
            self.db.run(f"UPDATE parts SET known = ({entry}) WHERE number = ?", [kept, gone], kept)
            self.db.run("DELETE FROM parts WHERE number = ?", gone)
            self.parts.discard(gone)
            self.parts.add(kept)
        return united

    def describe_parts(self) -> list[int]:
        """Stores the profile and words of each changed part. Returns those that have mentions."""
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
            read = [span for span in spans if not span["borrowed"]] or spans
            found = [as_found(span, part) for span in read]
            [p] = profiles(found, linked=self.linked).values()
            stored = json.dumps([p.size, p.wording, p.names, p.types], ensure_ascii=False)
            db.run("UPDATE parts SET profile = ? WHERE number = ?", stored, part)
            if len(found) == 1:
                db.run("UPDATE spans SET link = NULL WHERE part = ?", part)
            db.run("DELETE FROM words WHERE part = ?", part)
            index_words(db, part, {text for span in spans for text in phrasings(span)})
        return db.column(f"SELECT number FROM parts WHERE number {AMONG}", changed)

    def settle(self) -> None:
        """Labels each changed cluster and story, and deletes those that are left empty."""
        db = self.db
        self.describe_parts()
        renames = db.run("SELECT * FROM history WHERE label NOTNULL ORDER BY number").fetchall()
        given = {(r["what"], self.present(r["subject"], r["what"])): r["label"] for r in renames}
        for cluster in sorted(set(map(self.present, self.clusters))):
            db.run("DELETE FROM names WHERE cluster = ?", cluster)
            if joined := self.profiles(cluster):
                self._describe_cluster(cluster, joined, given.get((CLUSTERS, cluster)))
            else:
                self._retire(cluster)
                self._forget_label(CLUSTERS, self.present(cluster), renames)
        for story in self.stories:
            if first_and_latest(db, story):
                self._describe_story(story, given.get((STORIES, story)))
            elif db.run("DELETE FROM stories WHERE number = ?", story).rowcount:
                self._forget_label(STORIES, story, renames)
                merged = db.column("SELECT gone FROM heirs WHERE what = ?", STORIES)
                ended = [gone for gone in merged if self.present(gone, STORIES) == story]
                db.run(f"DELETE FROM heirs WHERE what = ? AND gone {AMONG}", STORIES, ended)

    def _forget_label(self, what: str, ended: int, renames: list[Row]) -> None:
        """A label may quote the removed text, so it goes with the last document."""
        for row in renames:
            if row["what"] == what and self.present(row["subject"], what) == ended:
                self.db.run("UPDATE history SET label = NULL WHERE number = ?", row["number"])

    def _describe_cluster(self, cluster: int, joined: list[Profile], given: str | None) -> None:
        found = identity("", joined, self.lexicon, linked=self.linked)
        # What was split from an entry's cluster is not that entry, whatever its names.
        older = self.db.column(
            "SELECT rival FROM rivals WHERE cluster = ?1 AND rival < ?1", cluster
        )
        id_ = self.entry(cluster) or None
        if id_ in map(self.entry, older):
            id_ = None
        for entry in self.db.run("SELECT * FROM known WHERE id = ?", id_).fetchall():
            found = as_entry(found, Entry._make(entry))
            given = given or found.label
        update = "UPDATE clusters SET label = ?, type = ?, link = ?, known_id = ? WHERE number = ?"
        self.db.run(update, given or found.label, found.type, found.link, id_, cluster)
        if given:
            index_words(self.db, self.oldest_parts(cluster)[0]["number"], [given])
        for p in (p for p in joined if p.names):
            for key, text in index_entries(p, self.lexicon):
                self.db.run("REPLACE INTO names VALUES (?, ?, ?, ?)", key, cluster, text, p.type)

    def _retire(self, cluster: int) -> None:
        """Ends an empty cluster. Its corrections go to an unseen one, in case its words return."""
        db = self.db
        if any(db.one(f"SELECT 1 FROM {table} WHERE cluster = ?", cluster) for table in RULES):
            kind = db.one("SELECT kind FROM clusters WHERE number = ?", cluster)
            self._hand_over(cluster, self.new_cluster(kind))
        db.run("DELETE FROM clusters WHERE number = ?", cluster)

    def _hand_over(self, gone: int, kept: int, *tables: str) -> None:
        for table in (*tables, *RULES):
            self.db.run(f"UPDATE OR IGNORE {table} SET cluster = ? WHERE cluster = ?", kept, gone)
        self.db.run("UPDATE OR IGNORE rivals SET rival = ? WHERE rival = ?", kept, gone)
        self.db.run("DELETE FROM clusters WHERE number = ?", gone)
        self.db.add("heirs", what=CLUSTERS, gone=gone, kept=kept)

    def _describe_story(self, story: int, title: str | None) -> None:
        db = self.db
        if title is None:
            from crosscoref.stories.texts import story_text
            from crosscoref.stories.titles import story_title  # slow to import

            rows = db.run(
                "SELECT * FROM documents WHERE story = ? AND borrowed = 0", story
            ).fetchall()
            originals = [row for row in rows if not row["original"]] or rows
            title = story_title(story_text(as_marked(row)) for row in originals)
        db.run("UPDATE stories SET title = ? WHERE number = ?", title, story)
