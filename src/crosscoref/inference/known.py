"""Which entry of the user's list a name stands for, and how entries part a cluster."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from crosscoref.documents.search import words
from crosscoref.documents.types import ENTITY
from crosscoref.facts.names import DIFFERENT, SAME, SHORT, VARIANT, Name, read_name, relation
from crosscoref.inference.entries import Entry
from crosscoref.inference.found import Found
from crosscoref.inference.naming import Identity
from crosscoref.lexicon.lists import ORGANIZATION, Lexicon

UNSETTLED = ""  # in place of an id: the name is listed, but here it is no one entry's
_OUTNUMBERED = 4  # with this many other names to each listed one, a cluster is not the entry
_TYPES = {
    **dict.fromkeys(("person", "per", "people"), "person"),
    **dict.fromkeys(("organization", "organisation", "org", "company", "firm"), ORGANIZATION),
    **dict.fromkeys(("place", "location", "loc", "gpe"), "location"),
}


class Known:
    def __init__(self, entries: Sequence[Entry], lexicon: Lexicon) -> None:
        self.entries, self.lexicon = entries, lexicon
        self._ignored = lexicon.legal | lexicon.titles | {"the", "and"}
        self._listed = defaultdict(list)
        names = self._keys(f"{entry.name}|{entry.aliases}".rstrip("|") for entry in entries)
        for entry, keys in zip(entries, names, strict=False):
            for key in keys.split("|"):
                self._listed[key].append(entry)
        for short, usual in lexicon.usual.items():
            short, usual = self._keys([short, usual])
            self._listed[usual] += self._listed[short] * (short != usual)

    def identify(self, mentions: Sequence[Found]) -> list[str | None]:
        """For each of one document's mentions, an entry's id, UNSETTLED or None."""
        if not self.entries:
            return [None] * len(mentions)
        named, found = defaultdict(list), dict[tuple[int, str], list[Entry]]()
        mentions = [*map(self._whole, [None, *mentions], mentions)]
        for m in mentions:
            if m.name and m.kind == ENTITY:
                named[m.cluster].append(m)
        types = {c: Counter(m.type for m in own).most_common(1)[0][0] for c, own in named.items()}
        for cluster, own in named.items():
            names = {m.name: self._read(m.name, types[cluster]) for m in own}
            for text, name in names.items():
                if bearers := self._bearers(text, name):
                    fuller = [n for n in names.values() if len(n.words) > len(name.words)]
                    found[cluster, text] = [e for e in bearers if self._fits(e, name, fuller)]
        sure = {own[0] for own in found.values() if len(own) == 1}

        def settled(cluster: int, shared: list[Entry]) -> str:
            typed = [e for e in shared if _type(e) in ("", types[cluster])]
            left = [e for e in shared if e in sure] or typed
            return left[0].id if len(left) == 1 else UNSETTLED

        ids = {key: settled(key[0], own) for key, own in found.items()}
        return [ids.get((m.cluster, m.name)) if m.kind == ENTITY else None for m in mentions]

    def _whole(self, before: Found | None, m: Found) -> Found:
        """A name with a possessive in it, such as "Miners' Bank", is often read as two."""
        if before and before.name and m.name and (gap := m.start - before.end) in (2, 3):
            text = before.name + "'s"[: gap - 1] + " " + m.name
            return m._replace(name=text) if self._bearers(text, self._read(text, m.type)) else m
        return m

    def _keys(self, texts: Iterable[str]) -> list[str]:
        """Coarser than `read_name`, and far cheaper: the texts are folded all at once."""
        plain = unicodedata.normalize("NFKD", "\n".join(texts)).casefold()
        marks = {c: "" if c in ".'’" or unicodedata.combining(c) else " " for c in set(plain)}
        for mark in marks.keys() - {*filter(str.isalnum, marks), "|", "\n"}:
            plain = plain.replace(mark, marks[mark])
        found = plain.replace("|", " | ").replace("\n", " \n ").split(" ")
        return "".join(filterfalse(self._ignored.__contains__, found)).replace("s", "").split("\n")

    def _names(self, entry: Entry, type_: str) -> dict[str, Name]:
        texts = f"{entry.name}|{entry.aliases}".split("|")
        return {t: self._read(t, _type(entry) or type_) for t in texts}

    def _read(self, text: str, type_: str) -> Name:
        return read_name(text.replace("’", "'").strip(), type_, self.lexicon)

    def _bearers(self, text: str, name: Name) -> list[Entry]:
        keys = self._keys([text, " ".join(name.words)])
        alike = {e: self._names(e, name.type) for key in keys for e in self._listed.get(key, ())}
        same = [
            entry
            for entry, own in alike.items()
            if any(relation(name, other) in (SAME, VARIANT) for other in own.values())
        ]
        # Only the legal form tells "Acme Inc" from "Acme Ltd".
        spelt = [entry for entry in same if words(text) in map(words, alike[entry])]
        return spelt if spelt and len(words(text)) > len(name.words) else same

    def _fits(self, entry: Entry, name: Name, fuller: list[Name]) -> bool:
        """The "Varga" of a "Tom Varga" is not Helen Varga. A firm is often taken for the person
        or place that it is named after, so its type alone does not count against it."""
        other_type = name.type in _TYPES.values() and _type(entry) not in ("", name.type)
        longer = [n for n in self._names(entry, name.type).values() if n.words[len(name.words) :]]
        if shortened := [full for full in fuller if relation(name, full) == SHORT]:
            agree = any(relation(a, b) != DIFFERENT for a in shortened for b in longer)
            return agree or not (longer or other_type)
        return not other_type or len(name.words) > 1 or _type(entry) == ORGANIZATION


def as_entry(identity: Identity, entry: Entry) -> Identity:
    return identity._replace(
        label=entry.name, type=_type(entry) or identity.type, known_id=entry.id
    )


def _type(entry: Entry) -> str:
    return _TYPES.get("".join(words(entry.type)), "")


def sides(
    mentions: Sequence[Found], ids: Sequence[str | None], lexicon: Lexicon, main: str | None = None
) -> tuple[str | None, list[str | None]]:
    """The entry of one cluster, by default its commonest, and the one that each mention goes to.

    A mention without one follows the nearest before it that has one, and a name the nearest that
    it could shorten. `ids` are from `Known.identify`.
    """
    if not (votes := Counter(filter(None, ids))):
        return (main := UNSETTLED if UNSETTLED in ids else None), [main] * len(ids)
    names = [read_name(m.name, m.type, lexicon) for m in mentions]
    listed = {name for name, id_ in zip(names, ids, strict=True) if id_}
    foreign = {n for n in set(names) if all(relation(n, own) == DIFFERENT for own in listed)}
    if sum(name in foreign for name in names) >= _OUTNUMBERED * votes.total():
        ids = [UNSETTLED if name in foreign else id_ for name, id_ in zip(names, ids, strict=True)]
        main = UNSETTLED
    elif len(votes) == 1:
        return (main := min(votes)), [main] * len(ids)
    elif main not in votes:
        [(main, _)] = votes.most_common(1)
    leaders = defaultdict[int, list[int]](list)
    for n, m in enumerate(mentions):
        leaders[m.document] += [n] * (ids[n] is not None)

    def side(n: int) -> str | None:
        def distance(other: int) -> tuple[int, ...]:
            return relation(names[n], names[other]) == DIFFERENT, other > n, abs(other - n)

        near = leaders[mentions[n].document]
        return ids[min(near, key=distance)] if near else main

    return main, [side(n) if id_ is None else id_ for n, id_ in enumerate(ids)]
