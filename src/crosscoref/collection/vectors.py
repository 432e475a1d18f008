"""Stores the vectors that the chronology makes of sentences, so that none is encoded twice."""

from collections.abc import Iterator
from contextlib import contextmanager

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.hashes import hashed


class _Vectors(dict[str, bytes]):
    """By sentence. It takes in a stored vector when that is asked for, so it holds those in use."""

    def __init__(self, stored: dict[int, bytes]) -> None:
        self.stored = stored

    def __contains__(self, sentence: object) -> bool:
        return super().__contains__(sentence) or hashed([str(sentence)]) in self.stored

    def __missing__(self, sentence: str) -> bytes:
        return self.setdefault(sentence, self.stored[hashed([sentence])])


@contextmanager
def vectors_of(db: Database, story: int) -> Iterator[dict[str, bytes]]:
    """For one ranking of a story. Afterwards only the vectors that it used are stored, so those of
    a removed text go with it."""
    stored = dict(db.run("SELECT key, vector FROM sentence_vectors WHERE story = ?", story))
    yield (vectors := _Vectors(stored))
    used = {hashed([sentence]): vector for sentence, vector in vectors.items()}
    unused = stored.keys() - used.keys()
    db.run(f"DELETE FROM sentence_vectors WHERE story = ? AND key {AMONG}", story, unused)
    new = ((story, key, vector) for key, vector in used.items() if key not in stored)
    db.executemany("INSERT INTO sentence_vectors VALUES (?, ?, ?)", new)
