"""Puts the finished stories together as the output."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import count

from crosscoref.chronology.developments import new_ids, with_developments
from crosscoref.chronology.finding import find_developments
from crosscoref.documents.fields import in_story
from crosscoref.documents.types import Document
from crosscoref.inference.aliases import identity, joining_keys
from crosscoref.inference.borrowing import borrow
from crosscoref.inference.entries import Entry
from crosscoref.inference.found import Found
from crosscoref.inference.known import Known, sides
from crosscoref.inference.model import Model
from crosscoref.inference.naming import (
    PREFIX,
    Identity,
    Key,
    Profile,
    filler_finder,
    finish,
    profiles,
)
from crosscoref.inference.pile import Pile
from crosscoref.stories.titles import story_title

Finished = Callable[[int], list[Found]]  # reads a story's mentions, so that few are in memory


def assemble(
    documents: Sequence[Document],
    dates: Sequence[date | None],
    pile: Pile,
    finished: Finished,
    model: Model,
    known: Known,
    *,
    link_names: bool,
) -> Iterator[tuple[int, Document]]:
    """Each document with its number in the input."""
    lexicon, linked = model.lexicon, model.has("linker")
    joining = range(len(pile.stories) if link_names or known.entries else 0)
    shared = _shared(map(finished, joining), known, linked=linked, link_names=link_names)
    counts, made, ids = Counter[str](), dict[Hashable, Identity](), new_ids()
    for story, (group, members) in enumerate(pile.stories.items()):
        (found, _), identities, own = _parted(finished(story), known), {}, defaultdict(list)
        for key, profile in profiles(found, lexicon, linked=linked).items():
            name, joined = shared.get((story, key), (None, [profile]))
            if name is None or name not in made:
                counts[key[0]] += 1
                id_ = f"{PREFIX[key[0]]}{counts[key[0]]}"
                made[name] = identity(id_, joined, lexicon, linked=linked)
                if isinstance(name, Entry):
                    made[name] = made[name]._replace(label=name.name, known_id=name.id)
            identities[key] = made[name]
        for mention in found:
            own[mention.document].append(mention)
        title = story_title(
            documents[i].text for i in [i for i in members if pile.original[i] == i] or members
        )
        told = {}
        for number, source in enumerate(members):
            first = finish(documents[source], own[number], identities)
            for index in (source, *pile.borrowers.get(source, ())):
                document = first if index == source else borrow(documents[index], first)
                day, original = dates[index], pile.original[index]
                copied = None if original == index else documents[original].id
                told[index] = in_story(document, group, title, copied, str(day) if day else None)
        findings = find_developments([*told.values()], model.ranker, ids)
        yield from zip(told, with_developments(told.values(), findings), strict=True)


def _shared(
    stories: Iterable[list[Found]], known: Known, *, linked: bool, link_names: bool
) -> dict[tuple[int, Key], tuple[Hashable, list[Profile]]]:
    """For each cluster that joins others: the name or entry under which, and all their profiles."""
    named, ids = dict[tuple[int, Key], Profile](), dict[tuple[int, Key], str | None]()
    for story, (found, own) in enumerate(_parted(found, known) for found in stories):
        for key, profile in profiles(found, known.lexicon, linked=linked).items():
            if profile.names or own.get(key):
                named[story, key], ids[story, key] = profile, own.get(key)
    places = [place for place, profile in named.items() if profile.names and link_names]
    names = joining_keys(
        [named[p] for p in places], [story for story, _ in places], known.lexicon, linked=linked
    )
    keys, bearers = dict(zip(places, names, strict=True)), defaultdict(set)
    for place, name in keys.items():
        bearers[name].update([ids[place]] if name and ids[place] else [])
    entries, joined, shared = {entry.id: entry for entry in known.entries}, defaultdict(list), {}
    for place, id_ in ids.items():
        if id_ is None and len(bearers[keys.get(place)]) == 1:
            [id_] = bearers[keys[place]]
        if name := entries[id_] if id_ else keys.get(place):
            joined[name].append(named[place])
            shared[place] = name, joined[name]
    return shared


def _parted(found: list[Found], known: Known) -> tuple[list[Found], dict[Key, str | None]]:
    """A story's mentions, with no two entries in one cluster; and each cluster's entry."""
    if not known.entries:
        return found, {}
    documents, clusters = defaultdict(list), defaultdict(list)
    for m in found:
        documents[m.document].append(m)
    for own in documents.values():
        for m, id_ in zip(own, known.identify(own), strict=True):
            clusters[m.kind, m.cluster].append((m, id_))
    entries, moved = dict[Key, str | None](), dict[object, int]()
    unused = count(1 + max((m.cluster for m in found), default=0))
    for (kind, cluster), pairs in clusters.items():
        main, chosen = sides([m for m, _ in pairs], [id_ for _, id_ in pairs], known.lexicon)
        numbers = {
            side: cluster if side == main else next(unused) for side in dict.fromkeys(chosen)
        }
        entries |= {(kind, number): side for side, number in numbers.items()}
        moved |= {m[:4]: numbers[side] for (m, _), side in zip(pairs, chosen, strict=True)}

    def renumbered(own: list[Found]) -> Iterator[Found]:
        nearest = filler_finder(own)

        def filler(event: int, cluster: int) -> int:
            return cluster if (n := nearest(event, cluster)) is None else moved[own[n][:4]]

        for n, m in enumerate(own):
            more = [(role, filler(n, cluster)) for role, cluster in m.more]
            yield m._replace(cluster=moved[m[:4]], roles=[filler(n, c) for c in m.roles], more=more)

    return [m for own in documents.values() for m in renumbered(own)], entries
