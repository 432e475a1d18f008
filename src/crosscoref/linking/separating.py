"""Applies the user's list of names to a story's clusters, so that none holds two entries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import count, groupby

from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.known import UNSETTLED, Known
from crosscoref.linking.namesakes import Spelling, extends_to_another, read_spelling
from crosscoref.linking.naming import by_cluster
from crosscoref.reading.found import Found
from crosscoref.reading.names import DIFFERENT, Name, relation

_OUTNUMBERED = 4  # with this many other names to each listed one, a cluster is not the entry
Ids = list[str | None]  # for each mention: an entry's id, UNSETTLED or None


def apply_list(
    mentions: list[Found],
    known: Known,
    entry_so_far: Callable[[int], str | None] = lambda cluster: None,
    settled: Container[int] = (),
) -> list[Found]:
    """A story's linked mentions, each with its `entry`. Those of a cluster's other entries move to
    new clusters, with negative numbers. The mentions of `settled` documents stay as they are."""
    if not known.entries:
        return mentions
    looked_up: list[Found] = []
    for document, group in groupby(mentions, lambda mention: mention.document):
        found = [*group]
        ids = [m.entry for m in found] if document in settled else known.entries_of(found)
        looked_up += (m._replace(entry=id_) for m, id_ in zip(found, ids, strict=True))
    unused = count(min([0, *(mention.cluster for mention in mentions)]) - 1, -1)
    changed = {}
    for cluster, members in by_cluster(looked_up).items():
        if any(mention.entry for mention in members):
            ids, main, destinations = divide(members, known.lexicon)
            clusters = defaultdict(unused.__next__, {entry_so_far(cluster) or main: cluster})
            for mention, id_, destination in zip(members, ids, destinations, strict=True):
                if mention.document not in settled:
                    changed[mention] = mention._replace(entry=id_, cluster=clusters[destination])
    return [changed.get(mention, mention) for mention in looked_up]


def divide(mentions: Sequence[Found], lexicon: Lexicon) -> tuple[Ids, str | None, Ids]:
    """Decides how to split a cluster that has listed names.

    Returns each mention's entry id once namesakes are ruled out, the cluster's main id, and the id
    that each mention moves with.
    A mention without an id follows the nearest before it that has one, and a name the nearest that
    it could shorten.
    """
    spellings = [read_spelling(m.name, m.type, lexicon) for m in mentions]
    ids, has_namesakes = _without_namesakes(spellings, [mention.entry for mention in mentions])
    if not (votes := Counter(filter(None, ids))):
        return ids, UNSETTLED, [UNSETTLED for _ in ids]
    [(main, _)] = votes.most_common(1)
    names = [spelling.name for spelling in spellings]
    listed = {name for name, id_ in zip(names, ids, strict=True) if id_}
    foreign = {n for n in set(names) if all(relation(n, other) == DIFFERENT for other in listed)}
    if sum(name in foreign for name in names) >= _OUTNUMBERED * votes.total():
        ids = [UNSETTLED if name in foreign else id_ for name, id_ in zip(names, ids, strict=True)]
        main = UNSETTLED
    elif len(votes) == 1 and not has_namesakes:
        return ids, main, [main for _ in ids]
    return ids, main, _followed(mentions, names, ids, main)


def _followed(mentions: Sequence[Found], names: list[Name], ids: Ids, main: str) -> Ids:
    """Gives each mention without an id that of a nearby mention in its document, or else `main`."""
    leaders = defaultdict(list)  # by document: the places of its mentions that have an id
    for place, mention in enumerate(mentions):
        if ids[place] is not None:
            leaders[mention.document].append(place)

    def followed(place: int) -> str | None:
        def distance(leader: int) -> tuple[int, ...]:
            is_different = relation(names[place], names[leader]) == DIFFERENT
            return is_different, leader > place, abs(leader - place)

        near = leaders[mentions[place].document]
        return ids[min(near, key=distance)] if near else main

    return [followed(place) if id_ is None else id_ for place, id_ in enumerate(ids)]


def _without_namesakes(spellings: list[Spelling], ids: Ids) -> tuple[Ids, bool]:
    """A cluster's ids, with UNSETTLED for the names that only resemble a listed one, and whether
    there are any. Beside an "Ida Tarn", another article's bare "Tarn" is probably she."""
    listed = {spelling for spelling, id_ in zip(spellings, ids, strict=True) if id_}

    def is_namesake(other: Spelling) -> bool:
        alike = [s.name for s in listed if relation(s.name, other.name) != DIFFERENT]
        extends = bool(alike) and all(extends_to_another(name, other.name) for name in alike)
        has_ending = bool(other.legal_forms or other.name.suffix)
        return extends or (has_ending and any(s.name.words == other.name.words for s in listed))

    unlisted = {spelling for spelling, id_ in zip(spellings, ids, strict=True) if not id_}
    doubted = namesakes = set(filter(is_namesake, unlisted))
    if namesakes and not any(s.legal_forms or len(s.name.words) > 1 for s in listed):
        are_rare = _OUTNUMBERED * sum(s in namesakes for s in spellings) <= sum(map(bool, ids))
        if not are_rare or any(s.name.type == "person" for s in namesakes):
            doubted = namesakes | listed
    kept = [UNSETTLED if s in doubted else id_ for s, id_ in zip(spellings, ids, strict=True)]
    return kept, bool(namesakes)
