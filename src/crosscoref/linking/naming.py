"""Sums up what a cluster's mentions say of it, and gives it its label and type."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.found import Found
from crosscoref.reading.names import Name, full_names, read_name, usual_name

if TYPE_CHECKING:
    from crosscoref.linking.entries import Entry

PREFIX = {EVENT: "v", ENTITY: "e"}  # of a cluster's id
BY_NAME = 0.9  # the link score of a mention that only a name joined to others
_STRAY = 0.1  # names that are less than this share of a cluster's wordings do not speak for it
_BEST_LENGTH = 15  # of a label, in characters


@dataclass(frozen=True)
class Profile:
    """Counts over a cluster's mentions. The profiles of clusters add up to that of their union."""

    names: Counter[str] = field(default_factory=Counter)  # an event's are as "occasion@date"
    types: Counter[str] = field(default_factory=Counter)
    # Keyed by (has no name, is no pronoun, wording), so that better labels sort higher.
    wordings: Counter[tuple[bool, bool, str]] = field(default_factory=Counter)
    entries: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Profile") -> "Profile":
        return Profile(*(counts + vars(other)[name] for name, counts in vars(self).items()))

    @property
    def type(self) -> str:
        return _commonest(self.types)

    @property
    def entry(self) -> str | None:
        """Its id in the user's list; or UNSETTLED, if its names are listed but fit no one entry."""
        return max(self.entries, key=lambda id_: (bool(id_), self.entries[id_]), default=None)


class Identity(NamedTuple):
    """What the output says of a cluster."""

    id: str
    label: str
    type: str
    link: float | None  # for those of its mentions that have no link score; None for a singleton
    known_id: str | None


def by_cluster(mentions: Iterable[Found]) -> dict[int, list[Found]]:
    """The largest cluster comes first."""
    clusters = defaultdict(list)
    for mention in mentions:
        clusters[mention.cluster].append(mention)
    return dict(sorted(clusters.items(), key=lambda item: -len(item[1])))


def profile_of(mentions: Sequence[Found]) -> Profile:
    is_event = mentions[0].kind == EVENT
    named = [m for m in mentions if m.name]
    if is_event:
        day = _commonest(Counter(m.date for m in mentions if len(m.date) > len("2024")))
        names = [f"{m.occasion}@{day}" for m in mentions if m.occasion and day]
    elif len(named) < _STRAY * sum(not m.is_pronoun for m in mentions):
        names = []
    else:  # one chain's many uses of a name count once
        names = [name for *_, name in dict.fromkeys((m.document, m.chain, m.name) for m in named)]
    return Profile(
        Counter(names),
        Counter(EVENT if is_event else m.type for m in mentions),
        Counter((is_event or not m.name, not m.is_pronoun, m.wording) for m in mentions),
        Counter(m.entry for m in mentions if m.entry is not None),
    )


def identity_of(
    id_: str, profile: Profile, lexicon: Lexicon, entry: "Entry | None" = None
) -> Identity:
    link = BY_NAME if profile.types.total() > 1 else None
    if entry:
        return Identity(id_, entry.name, entry.entity_type or profile.type, link, entry.id)
    is_named = profile.names and profile.type != EVENT
    label = usual_name(profile.names, profile.type, lexicon) if is_named else _best_wording(profile)
    return Identity(id_, label, profile.type, link, None)


def names_of(profile: Profile, lexicon: Lexicon) -> dict[Name, str]:
    """A named entity's usual name, and then its aliases, each with its spelling."""
    usual = usual_name(profile.names, profile.type, lexicon)
    texts = (usual, *full_names([*profile.names], profile.type, lexicon))
    return {read_name(text, profile.type, lexicon): text for text in texts}


def names_pass(threshold: float | None) -> bool:
    """Whether a name alone is enough to join clusters at the user's threshold."""
    return threshold is None or threshold < BY_NAME


def _best_wording(profile: Profile) -> str:
    uses = Counter[str]()
    for (*_, wording), count in profile.wordings.items():
        uses[wording.lower()] += count

    def merit(marked: tuple[bool, bool, str]) -> tuple[object, ...]:
        *marks, wording = marked
        return *marks, uses[wording.lower()], -abs(len(wording) - _BEST_LENGTH), wording

    return max(profile.wordings, key=merit)[-1]


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=lambda text: (counts[text], len(text), text), default="")
