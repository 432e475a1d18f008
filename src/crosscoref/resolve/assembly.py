"""Puts the finished stories together as the output."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date

from crosscoref.chronology.developments import new_ids, with_developments
from crosscoref.chronology.finding import find_developments
from crosscoref.documents.fields import in_story
from crosscoref.documents.types import Document
from crosscoref.inference.aliases import identity, joining_keys
from crosscoref.inference.borrowing import borrow
from crosscoref.inference.found import Found
from crosscoref.inference.model import Model
from crosscoref.inference.naming import PREFIX, Identity, Key, Profile, finish, profiles
from crosscoref.inference.pile import Pile
from crosscoref.lexicon.lists import Lexicon
from crosscoref.stories.titles import story_title

Finished = Callable[[int], list[Found]]  # reads a story's mentions, so that few are in memory


def assemble(
    documents: Sequence[Document],
    dates: Sequence[date | None],
    pile: Pile,
    finished: Finished,
    model: Model,
    *,
    link_names: bool,
) -> Iterator[tuple[int, Document]]:
    """Each document with its number in the input."""
    lexicon, linked = model.lexicon, model.has("linker")
    shared = _shared(len(pile.stories), finished, lexicon, linked) if link_names else {}
    counts, known, ids = Counter[str](), dict[int, Identity](), new_ids()
    for story, (group, members) in enumerate(pile.stories.items()):
        found, identities, own = finished(story), {}, defaultdict(list)
        for key, profile in profiles(found, lexicon, linked=linked).items():
            joined = shared.get((story, key), [profile])
            if not (made := known.get(id(joined))):
                counts[key[0]] += 1
                made = identity(f"{PREFIX[key[0]]}{counts[key[0]]}", joined, lexicon, linked=linked)
            if (story, key) in shared:
                known[id(joined)] = made
            identities[key] = made
        for mention in found:
            own[mention.document].append(mention)
        title = story_title(documents[index].text for index in members)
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
    n_stories: int, finished: Finished, lexicon: Lexicon, linked: bool
) -> dict[tuple[int, Key], list[Profile]]:
    """For each cluster that joins others by name, all of their profiles, as one shared list."""
    named = {
        (story, key): profile
        for story in range(n_stories)
        for key, profile in profiles(finished(story), lexicon, linked=linked).items()
        if profile.names
    }
    found = list(named.values())
    keys = joining_keys(found, [story for story, _ in named], lexicon, linked=linked)
    joined: dict[Hashable, list[Profile]] = defaultdict(list)
    for key, profile in zip(keys, found, strict=True):
        joined[key].append(profile)
    return {place: joined[key] for place, key in zip(named, keys, strict=True) if key}
