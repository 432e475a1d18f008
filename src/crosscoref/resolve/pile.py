"""Runs the steps in a row on a pile of documents: group, read, link, identify and chronicle.

Each story's mentions wait in the journal between the steps, so that few are in memory at once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crosscoref.chronology.developments import new_ids, with_developments
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.ranker import shipped_ranker
from crosscoref.chronology.types import Finding
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.errors import counted
from crosscoref.linking.borrowing import borrow
from crosscoref.linking.entries import Entry
from crosscoref.linking.identify import Group, Part, SoFar, identify
from crosscoref.linking.known import Known
from crosscoref.linking.link import link
from crosscoref.linking.naming import (
    PREFIX,
    Identity,
    by_cluster,
    identity_of,
    names_pass,
    profile_of,
)
from crosscoref.linking.separating import apply_list
from crosscoref.reading.found import Reading
from crosscoref.reading.marking import mark_documents
from crosscoref.resolve.grouping import Pile, Story, group
from crosscoref.resolve.journal import Journal, work_key
from crosscoref.resolve.model import Model
from crosscoref.resolve.output import with_mentions
from crosscoref.resolve.reading import Dated, load_models, read_stories, reading_key
from crosscoref.resolve.run import Run


class Clusters(NamedTuple):
    """All that a story needs to know of its clusters, each by its number in the story."""

    linked: Reading  # of all its documents, with their mentions linked
    ids: dict[int, str]
    shared: dict[int, Identity]  # of those that have a name, which other stories may have too


def resolve_pile(
    run: Run,
    given: Sequence[Document],
    dates: Sequence[date | None],
    entries: list[Entry],
    work_dir: Path,
    *,
    link_names: bool,
) -> Spool:
    load_models(run)
    journal, known = Journal(work_dir), Known(entries, run.model.lexicon)
    with run.counting(mark_documents(given), "Finding furniture", len(given)) as marked:
        documents = Spool(marked)
    with run.step("Finding copies and stories"):
        pile = group(documents, dates, run.model, one=run.groups == "one", each=run.map)
    keys = _read_and_link(run, pile, lambda n: (documents[n], dates[n]), known, journal)
    with run.step("Linking names"):
        parts = (part for story in enumerate(keys) for part in _named_parts(journal, *story))
        by_name = link_names and names_pass(run.threshold)
        groups = identify(parts, known.lexicon, SoFar(), link_names=by_name)
    stories = (pile.story(name, documents, dates) for name in pile.stories)
    clusters = _numbered(map(journal.__getitem__, keys), groups, known)
    return write_stories(run, zip(stories, clusters, strict=True), len(documents))


def _read_and_link(
    run: Run, pile: Pile, dated: Callable[[int], Dated], known: Known, journal: Journal
) -> list[str]:
    """Reads and links each unfinished story. Returns every story's key in the journal."""
    keys, unfinished, the_list = [], [], work_key([*known.entries.values()])
    for members in pile.stories.values():
        reading_keys = [reading_key(run, dated(number)) for number in members]
        keys.append(key := work_key(members, reading_keys, the_list))
        if not journal.get(key):
            unfinished.append((members, key, reading_keys))
    stories = [members for members, *_ in unfinished]
    sizes = f"{counted(len(pile.original), 'document')} in {counted(len(keys), 'story')}"
    with run.bar(f"Resolving {sizes}", sum(map(len, stories))) as bar:
        readings = read_stories(run, stories, dated, journal, bar)
        linked = link(readings, run.model, run.thresholds, run.map)
        for (_, key, reading_keys), story in zip(unfinished, linked, strict=True):
            journal.put(key, Reading(apply_list(story.mentions, known), {}, story.sentences))
            journal.forget(reading_keys)
    return keys


def _named_parts(journal: Journal, story: int, key: str) -> Iterator[Part]:
    for cluster, mentions in by_cluster(journal[key].mentions).items():
        if any(mention.name or mention.occasion for mention in mentions):
            yield Part(story, (story, cluster), profile_of(mentions))


def _numbered(
    stories: Iterable[Reading], groups: Mapping[Hashable, Group], known: Known
) -> Iterator[Clusters]:
    """Gives clusters their ids, by story and then size. A shared one keeps its first story's id."""
    used, identities = Counter[str](), dict[Group, Identity]()
    for story, linked in enumerate(stories):
        ids, shared = {}, {}
        for cluster, (first, *_) in by_cluster(linked.mentions).items():
            named = groups.get((story, cluster))
            if named not in identities:
                used[first.kind] += 1
                ids[cluster] = f"{PREFIX[first.kind]}{used[first.kind]}"
            if named and named not in identities:
                entry = known.entries.get(named.profile.entry or "")
                identities[named] = identity_of(ids[cluster], named.profile, known.lexicon, entry)
            if named:
                shared[cluster] = identities[named]
        yield Clusters(linked, ids, shared)


def write_stories(run: Run, stories: Iterable[tuple[Story, Clusters]], n_documents: int) -> Spool:
    """The output, with documents in the input's order."""
    output, ids = Spool(), new_ids()
    with run.step("Finding developments", f"{{n:,}} of {n_documents:,}, ") as progress:
        for documents, findings in run.map(partial(_chronicle, run.model), stories):
            findings = [Finding(replace(found, id=next(ids)), quotes) for found, quotes in findings]
            written = with_developments(documents.values(), findings)
            for number, document in zip(documents, written, strict=True):
                output[number] = document
            progress.update(len(documents))
    return output


def _chronicle(
    model: Model, task: tuple[Story, Clusters]
) -> tuple[dict[int, Document], list[Finding]]:
    """A story's documents with their mentions, and its developments under provisional ids."""
    story, (linked, ids, identities) = task
    for cluster, mentions in by_cluster(linked.mentions).items():
        if cluster not in identities:
            identities[cluster] = identity_of(ids[cluster], profile_of(mentions), model.lexicon)
    by_document = defaultdict(list)
    for mention in linked.mentions:
        by_document[mention.document].append(mention)
    documents = story.documents()
    for number, member in story.members.items():
        found = by_document[member.source]
        if found and member.source != number:
            found = borrow(member.document, story.members[member.source].document, found)
        documents[number] = with_mentions(documents[number], found, identities.__getitem__)
    ranker = shipped_ranker().remembering(dict(linked.sentences))
    return documents, find_developments([*documents.values()], ranker, new_ids())
