"""Runs `resolve`'s steps on new documents, and stores their mentions.

What is stored of a story is recalled as one more block, and `join_blocks` joins the new ones to it.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path

from crosscoref.collection import chains, corrections, events, known, names, quotes, settings
from crosscoref.collection.batch import Batch
from crosscoref.collection.candidates import compared
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.documents import (
    drop_spans,
    inherit,
    lend,
    reinstate,
    take_out,
)
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.placing import place
from crosscoref.collection.rows import FOUND, with_spans
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import ROLES
from crosscoref.errors import counted
from crosscoref.linking.naming import Key, filler_finder
from crosscoref.reading.found import Found, Resolved
from crosscoref.resolve.blocks import join_blocks
from crosscoref.resolve.journal import Journal
from crosscoref.resolve.run import Run


def add(ledger: Ledger, run: Run, batch: Batch, work_dir: Path, *, link_names: bool) -> None:
    """A document whose id is taken replaces the one that has it."""
    settings.adopt(ledger, run)
    db, first = ledger.db, ledger.db.next_number("documents")
    taken = (db.one("SELECT number FROM documents WHERE id = ?", d.id) for d in batch.documents)
    replaced = Spool(with_spans(db, number) for number in taken if number)
    quoted = quotes.with_texts(db, [document.id for document in replaced])
    vacancies = {document.id: take_out(ledger, document.id) for document in replaced}
    with run.step("Finding copies and stories"):
        stories = place(ledger, run.model, batch, vacancies, one=run.groups == "one")
    for id_, vacancy in vacancies.items():
        reinstate(db, id_, vacancy.promoted)
    quotes.carry_over(db, quoted)
    for number, story in db.run("SELECT number, story FROM documents WHERE unread").fetchall():
        stories.setdefault(story, []).append(number)
    read = [number for numbers in stories.values() for number in numbers]
    title = f"Reading {counted(len(batch.documents) or len(read), 'document')}"
    _cluster(ledger, run, Journal(work_dir), stories, first, title)
    with run.step("Linking names"):
        copies = f"""SELECT original, number FROM documents WHERE original {AMONG} AND borrowed
            UNION SELECT original, number FROM documents WHERE number >= ? AND borrowed"""
        for original, copy in db.run(copies, read, first).fetchall():
            lend(ledger, original, copy)
        ledger.stories.update(stories)
        ledger.stories.update(db.column("SELECT story FROM documents WHERE number >= ?", first))
        known.hold(ledger)
        changed = ledger.describe_parts()
        inherit(ledger, replaced)
        corrections.hold_merges(ledger, changed)
        if link_names:
            names.link_names(ledger, changed)
        events.hold(ledger, changed)
        corrections.hold_splits(ledger)


def _cluster(
    ledger: Ledger,
    run: Run,
    journal: Journal,
    stories: dict[int, list[int]],
    first: int,
    title: str,
) -> None:
    """Reads these documents of each story, and joins them to those numbered below `first`."""
    db = ledger.db
    keys = _read(db, run, journal, [*stories.values()], title, marked=False)
    earlier, stale = dict[int, list[int]](), set[int]()
    for (story, numbers), key in zip(stories.items(), keys, strict=True):
        blocks = journal.get(key)
        earlier[story] = compared(db, story, first, numbers, (b.mentions for b in blocks))
        stale |= chains.unusable(db, earlier[story], blocks)
    if stale:
        _read_again(db, run, journal, sorted(stale))
    with run.bar(f"Adding to {counted(len(stories), 'story')}", len(stories)) as bar:
        for (story, numbers), key in zip(stories.items(), keys, strict=True):
            _extend(ledger, run, story, earlier[story], numbers, journal.get(key))
            bar.update()


def _read(
    db: Database, run: Run, journal: Journal, sets: list[list[int]], title: str, *, marked: bool
) -> list[str]:
    """Resolves each set of documents. Returns their keys in the journal."""
    texts = f"SELECT text FROM documents WHERE number {AMONG}"
    characters = sum(len(text) for numbers in sets for text in db.column(texts, numbers))
    blocks = (chains.passages(db, numbers, marked=marked) for numbers in sets)
    return run.work_through(blocks, journal, title, characters, whole=False)


def _read_again(db: Database, run: Run, journal: Journal, numbers: list[int]) -> None:
    title = f"Reading {counted(len(numbers), 'earlier document')}"
    keys = _read(db, run, journal, [[number] for number in numbers], title, marked=True)
    for number, key in zip(numbers, keys, strict=True):
        chains.renew(db, number, journal.get(key))


def _extend(
    ledger: Ledger,
    run: Run,
    story: int,
    earlier: list[int],
    numbers: list[int],
    new: list[Resolved],
) -> None:
    """Stores the `new` blocks' mentions, in the parts of `earlier` documents or in new ones."""
    db = ledger.db
    old, old_parts = chains.recall(db, earlier)
    found = join_blocks(run.model, [old, *new] if old_parts else new, run.thresholds[-1])
    parts: dict[Key, int] = {}
    for part, m in sorted(zip(old_parts, found, strict=False)):
        if m.link is not None:
            db.run("UPDATE spans SET link = ? WHERE part = ? AND link ISNULL", m.link, part)
            ledger.parts.add(part)
        if (oldest := parts.setdefault((m.kind, m.cluster), part)) != part:
            ledger.fuse(oldest, part)
    found = found[len(old_parts) :]
    # A copy that is now read for itself leaves the mentions that it had where they are.
    former_part = drop_spans(ledger, numbers)
    for m in found:
        if m[:4] in former_part:
            parts.setdefault((m.kind, m.cluster), former_part[m[:4]])
    # The largest gets the oldest id, which is the one that lasts.
    for key, _ in Counter((m.kind, m.cluster) for m in found).most_common():
        parts[key] = parts.get(key) or ledger.new_part(ledger.new_cluster(key[0]), story)
        ledger.parts.add(parts[key])
    by_document = defaultdict(list)
    for m, chain in zip(found, chains.keep(db, numbers, new), strict=True):
        by_document[m.document].append((m, chain))
    for pairs in by_document.values():
        _store(
            ledger, pairs, [former_part.get(m[:4]) or parts[m.kind, m.cluster] for m, _ in pairs]
        )


def _store(ledger: Ledger, pairs: list[tuple[Found, int]], parts: list[int]) -> None:
    """One document's mentions, each with its chain. A role points to a mention, and not to a
    cluster, so that it follows the mention through a split."""
    db, found = ledger.db, [m for m, _ in pairs]
    text = db.one("SELECT text FROM documents WHERE number = ?", found[0].document)
    nearest, ids = filler_finder(found), ledger.known.identify(found)
    rows = (
        {name: getattr(m, name) for name in FOUND}
        | {"text": text[m.start : m.end]}
        | {"number": number, "part": parts[number], "chain": chain, "known": ids[number]}
        | {"more": json.dumps([(role, nearest(number, cluster)) for role, cluster in m.more])}
        | {role: nearest(number, cluster) for role, cluster in zip(ROLES, m.roles, strict=False)}
        for number, (m, chain) in enumerate(pairs)
    )
    db.insert("spans", rows)
