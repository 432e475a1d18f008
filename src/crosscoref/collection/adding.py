"""Runs the steps of `resolve` on the unread documents, and writes the difference.

Each story is linked together with what is stored of it, whose mentions keep their clusters.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from crosscoref.collection.database import Database
from crosscoref.collection.documents import dated
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import in_document, store
from crosscoref.collection.placing import place
from crosscoref.collection.readings import load_chains, store_chains, store_sentences
from crosscoref.documents.types import Mention
from crosscoref.errors import counted
from crosscoref.linking.borrowing import borrow
from crosscoref.linking.candidates import worth_comparing
from crosscoref.linking.link import link
from crosscoref.linking.separating import apply_list
from crosscoref.reading.found import UNLINKED, Found, Reading
from crosscoref.resolve.journal import Journal
from crosscoref.resolve.reading import load_models, read_stories, reader_of
from crosscoref.resolve.run import Run


def read_the_unread(ledger: Ledger, run: Run, work_dir: Path) -> list[tuple[int, int]]:
    """Returns the pairs of stored clusters that the model now takes for one."""
    db, together = ledger.db, []
    unread = db.column("SELECT number FROM documents WHERE unread")
    with run.connected(db.one("SELECT sum(length(text)) FROM documents WHERE unread")) as run:
        load_models(run)
        with run.step("Finding copies and stories"):
            stories = place(ledger, run, unread)
        title = f"Reading {counted(len(unread), 'document')}"
        with run.bar(title, sum(map(len, stories.values()))) as bar:
            read = read_stories(run, stories.values(), partial(dated, db), Journal(work_dir), bar)
            whole = map(partial(_with_earlier, db, run), stories, read)
            linked = link(whole, run.model, run.thresholds, run.map)
            for (story, new), found in zip(stories.items(), linked, strict=True):
                for number in new:
                    ledger.erase_mentions(number)
                earlier = dict.fromkeys({m.document for m in found.mentions} - {*new})
                before = [mention for number in earlier for mention in in_document(db, number)]
                ledger.save(apply_list(found.mentions, ledger.known, ledger.entry, earlier), before)
                store_sentences(db, story, found.sentences)
                together += found.together
    for copy in db.column("SELECT number FROM documents WHERE unread AND borrowed"):
        db.run("DELETE FROM chains WHERE document = ?", copy)
        ledger.lend(copy)
    db.run("UPDATE documents SET unread = 0 WHERE unread")
    return together


def _with_earlier(
    db: Database, run: Run, story: int, new: dict[int, Reading]
) -> dict[int, Reading]:
    """The story as `link` takes it: some stored readings, and then the new ones."""
    stored = "SELECT number FROM documents WHERE story = ? AND borrowed = 0 AND NOT unread"
    mentions = {number: in_document(db, number) for number in db.column(stored, story)}
    compared = worth_comparing(mentions, (reading.mentions for reading in new.values()))
    chains = {number: load_chains(db, number) for number in compared}
    earlier = {
        n: Reading(mentions[n], tables) for n, tables in chains.items() if tables is not None
    }
    earlier.update(_read_again(db, run, {n: mentions[n] for n in compared if n not in earlier}))
    for number, reading in new.items():
        store_chains(db, number, reading.chains)
    return earlier | {n: _with_former_clusters(db, n, reading) for n, reading in new.items()}


def _read_again(
    db: Database, run: Run, stored: dict[int, list[Found]]
) -> Iterator[tuple[int, Reading]]:
    """Makes the chains of documents that other weights read. Their mentions stay as they are."""

    def with_mentions_given(number: int) -> object:
        document, day = dated(db, number)
        return replace(document, mentions=[Mention(*_span(m)) for m in stored[number]]), day

    readings = run.map(reader_of(run), map(with_mentions_given, stored))
    for (number, mentions), reading in zip(stored.items(), readings, strict=True):
        chain_of = {_span(mention): mention.chain for mention in reading.mentions}
        mentions = [mention._replace(chain=chain_of[_span(mention)]) for mention in mentions]
        store_chains(db, number, reading.chains)
        store(db, mentions)
        yield number, replace(reading, mentions=mentions)


def _with_former_clusters(db: Database, number: int, reading: Reading) -> Reading:
    """A document that is read anew keeps the clusters that it had, or that its copies had."""
    clusters: dict[tuple[int, int, str], int] = {}
    copies = db.column("SELECT number FROM documents WHERE original = ? AND borrowed", number)
    for source in (*copies, number):
        if had := in_document(db, source):
            moved = borrow(dated(db, number)[0], dated(db, source)[0], had)
            clusters |= {_span(mention): mention.cluster for mention in moved}
    mentions = [m._replace(cluster=clusters.get(_span(m), UNLINKED)) for m in reading.mentions]
    return replace(reading, mentions=mentions)


def _span(mention: Found) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.kind
