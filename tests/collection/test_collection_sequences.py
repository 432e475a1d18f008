"""Random sequences of changes, undos and kills, against a record of what was asked."""

import random
import shutil
from collections import Counter
from itertools import count

import pytest
from collecting import clusters_by_text, on_disk, placed, query
from collecting import encoded as encoded

from crosscoref import Collection
from crosscoref.collection import incoming
from crosscoref.collection.database import Database

FIRMS = ["Norvik Robotics", "Calder Labs", "Vantry Foods", "Ostrel Airways", "Pellham Motors"]
TEXTS = [
    "{} bought {} for $240 million on Tuesday. The takeover of the factory surprised {}.",
    "{} sued {} over a patent, court papers show. A judge will hear the lawsuit against {}.",
]
STEPS = 40


class Killed(BaseException):
    pass


class Trial:
    def __init__(self, seed, folder):
        self.random, self.serial = random.Random(seed), count()
        self.news = Collection(folder / "live/news.db", "fast")
        self.texts, self.secrets = {}, {}  # by document id
        self.together, self.apart = set(), set()  # pairs of firms
        self.history = []  # those two, before each correction
        self.seen, self.ended = set(), set()  # cluster ids

    def add(self):
        """Of new documents, replacements, and copies."""
        batch, secrets = {}, {}
        for id_ in self.random.sample("abcdefgh", self.random.randint(1, 3)):
            if self.texts and self.random.random() < 0.2:
                source = self.random.choice(sorted(self.texts))
                batch[id_], secrets[id_] = self.texts[source], self.secrets[source]
            else:
                secrets[id_] = f"Zq{next(self.serial)}qz"
                firms = self.random.sample(FIRMS, 2)
                batch[id_] = self.random.choice(TEXTS).format(*firms, secrets[id_])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(incoming, "is_revision", lambda *_, **__: True)
            self.do("add", [{"id": id_, "text": text} for id_, text in batch.items()])
        self.texts |= batch
        self.secrets |= secrets
        return set(batch)

    def remove(self):
        id_ = self.random.choice(sorted(self.texts))
        self.do("remove", id_)
        del self.texts[id_]
        if (secret := self.secrets.pop(id_)) not in self.secrets.values():
            assert secret.lower().encode() not in on_disk(self.news)
        return {id_}

    def merge(self):
        firms = self.firms()
        if len(ids := sorted(set(firms.values()))) > 1:
            chosen = self.random.sample(ids, 2)
            self.history.append((set(self.together), set(self.apart)))
            assert self.do("merge", chosen) == min(chosen, key=lambda id_: int(id_[1:]))
            joined = [firm for firm, id_ in firms.items() if id_ in chosen]
            self.together |= {(a, b) for a in joined for b in joined if a < b}
            self.apart = {pair for pair in self.apart if not set(pair) & set(joined)}

    def split(self):
        firms = self.firms()
        if shared := [firm for firm, id_ in firms.items() if [*firms.values()].count(id_) > 1]:
            firm = self.random.choice(shared)
            self.history.append((set(self.together), set(self.apart)))
            assert self.do("split", firms[firm], firm) not in self.seen
            self.apart |= {(firm, f) for f in firms if f != firm and firms[f] == firms[firm]}
            self.together = {pair for pair in self.together if firm not in pair}

    def undo(self):
        if self.history:
            self.ended -= set(self.do("undo").ids)
            self.together, self.apart = self.history.pop()

    def firms(self):
        found = clusters_by_text(self.news)
        return {firm: min(found[firm]) for firm in FIRMS if len(found[firm]) == 1}

    def do(self, method, *arguments):
        if self.random.random() < 0.4 and (done := self.kill(method, *arguments)):
            return done[0]
        return getattr(self.news, method)(*arguments)

    def kill(self, method, *arguments):
        """Puts back the files as they lay at a random statement, with no rollback and no closing.

        Returns the call's result in a list, if it ended before that statement.
        """
        live, before, run = self.news.path.parent, self.dump(), Database.run
        left = count(self.random.randrange(5, 400 if method == "add" else 40), -1)

        def dying(db, sql, *values):
            if db.in_transaction and next(left) <= 0:
                shutil.copytree(live, live.with_name("dead"))
                raise Killed
            db.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
            return run(db, sql, *values)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Database, "run", dying)
            try:
                return [getattr(self.news, method)(*arguments)]
            except Killed:
                shutil.rmtree(live)
                live.with_name("dead").rename(live)
        assert self.dump() == before
        self.done["kill"] += 1
        return []

    def dump(self):
        tables = query(self.news, "SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name: query(self.news, f"SELECT * FROM {name}") for [name] in tables}

    def check(self, before, step, touched):
        result, now = self.news.result(), placed(self.news)
        assert {document.id: document.text for document in result.documents} == self.texts
        assert {mention[0] for mention in now} == set(self.texts)
        assert not query(self.news, "PRAGMA foreign_key_check")
        kept = {mention: id_ for mention, id_ in before.items() if mention[0] not in touched}
        assert kept.keys() == {mention for mention in now if mention[0] not in touched}
        clusters = {c.id for c in (*result.events, *result.entities)}
        assert clusters == set(now.values()) and not clusters & self.ended
        heirs = query(
            self.news, "SELECT f.id, c.id FROM former_ids f JOIN clusters c ON number = cluster"
        )
        heirs = {id_: id_ for id_ in clusters} | dict(heirs)
        for id_ in set(kept.values()) if step != "undo" else ():
            assert heirs[id_] in {now[mention] for mention in kept if kept[mention] == id_}
        assert all(int(heir[1:]) <= int(id_[1:]) for id_, heir in heirs.items())
        self.seen |= clusters
        self.ended = self.seen - clusters
        found = clusters_by_text(self.news)
        assert all(found[a].isdisjoint(found[b]) for a, b in self.apart)
        assert all(len(found[a] | found[b]) <= 1 for a, b in self.together)

    def play(self):
        self.done = Counter()
        for _ in range(STEPS):
            step = self.random.choice(["add", "add", "remove", "merge", "merge", "split", "undo"])
            before = placed(self.news)
            self.check(before, step, getattr(self, step if self.texts else "add")() or set())
            self.done[step] += placed(self.news) != before
        return self.done


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_lost(seed, tmp_path):
    done = Trial(seed, tmp_path).play()
    assert all(done[step] for step in ("add", "remove", "merge", "split", "undo", "kill")), done
