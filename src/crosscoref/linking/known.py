"""Which entry of the user's list a name stands for, and how entries part a cluster."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from crosscoref.documents.search import words
from crosscoref.documents.types import ENTITY, ORGANIZATION
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.entries import Entry
from crosscoref.linking.namesakes import Spelling, extends_to_another, is_namesake, read_spelling
from crosscoref.linking.naming import Identity
from crosscoref.reading.found import Found
from crosscoref.reading.names import DIFFERENT, SAME, SHORT, VARIANT, Name, relation

UNSETTLED = ""  # in place of an id: the name is listed, but here it is no one entry's
_OUTNUMBERED = 4  # with this many other names to each listed one, a cluster is not the entry
_TYPES = {
    **dict.fromkeys(("person", "per", "people"), "person"),
    **dict.fromkeys(("organization", "organisation", "org", "company", "firm"), ORGANIZATION),
    **dict.fromkeys(("place", "location", "loc", "gpe"), "location"),
}
_SURNAME_FIRST = re.compile(r"([^,]+), ([^,]+?)(?:,? ([JS]r\.?))?")


class Known:
    def __init__(self, entries: Sequence[Entry], lexicon: Lexicon) -> None:
        self.entries, self.lexicon = entries, lexicon
        self._ignored = lexicon.legal | lexicon.titles | {"the", "and"}
        self._listed = defaultdict(list)
        names = self._keys("|".join(self._texts(entry)) for entry in entries)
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
        mentions = [*map(self._with_suffix, mentions, [*mentions[1:], None])]
        mentions = [*map(self._whole, [None, *mentions], mentions)]
        for m in mentions:
            if m.name and m.kind == ENTITY:
                named[m.cluster].append(m)
        types = {c: Counter(m.type for m in own).most_common(1)[0][0] for c, own in named.items()}
        for cluster, own in named.items():
            names = {m.name: read_spelling(m.name, types[cluster], self.lexicon) for m in own}
            for text, name in names.items():
                if bearers := self._bearers(text, name):
                    fitting = (e for e in bearers if self._fits(e, name, [*names.values()]))
                    found[cluster, text] = list(fitting)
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
            if self._bearers(text, read_spelling(text, m.type, self.lexicon)):
                return m._replace(name=text)
        return m

    def _with_suffix(self, m: Found, after: Found | None) -> Found:
        """The suffix of "Carl Voss, Jr." is often read as a name of its own."""
        suffix = after.name if after and m.name and after.start - m.end <= len(", ") else ""
        is_suffix = suffix.lower().rstrip(".") in self.lexicon.suffixes
        return m._replace(name=f"{m.name} {suffix}") if is_suffix else m

    def _keys(self, texts: Iterable[str]) -> list[str]:
        """Coarser than `read_name`, and far cheaper: the texts are folded all at once."""
        plain = unicodedata.normalize("NFKD", "\n".join(texts)).casefold()
        marks = {c: "" if c in ".'’" or unicodedata.combining(c) else " " for c in set(plain)}
        for mark in marks.keys() - {*filter(str.isalnum, marks), "|", "\n"}:
            plain = plain.replace(mark, marks[mark])
        found = plain.replace("|", " | ").replace("\n", " \n ").split(" ")
        return "".join(filterfalse(self._ignored.__contains__, found)).replace("s", "").split("\n")

    def _texts(self, entry: Entry) -> list[str]:
        """Its name and aliases, and "Helen Varga" for "Varga, Helen"."""
        texts = [entry.name, *filter(None, entry.aliases.split("|"))]
        for parts in [_SURNAME_FIRST.fullmatch(text) for text in texts if "," in text]:
            personal = parts and _type(entry) in ("", "person")
            if parts and personal and self.lexicon.legal.isdisjoint(words(parts[2])):
                texts.append(" ".join(filter(None, parts.group(2, 1, 3))))
        return texts

    def _spellings(self, entry: Entry, type_: str) -> list[Spelling]:
        type_ = _type(entry) or type_
        return [read_spelling(text, type_, self.lexicon) for text in self._texts(entry)]

    def _bearers(self, text: str, written: Spelling) -> list[Entry]:
        """The entries that have these words among their names."""
        name, keys = written.name, self._keys([text, " ".join(written.name.words)])
        alike = dict.fromkeys(entry for key in keys for entry in self._listed.get(key, ()))
        spellings = {entry: self._spellings(entry, name.type) for entry in alike}
        same = [
            entry
            for entry, listed in spellings.items()
            if any(relation(name, other.name) in (SAME, VARIANT) for other in listed)
        ]
        # Only the legal form tells "Acme Inc" from a plain "Acme".
        spelt = [entry for entry in same if words(text) in map(words, self._texts(entry))]
        return spelt if spelt and len(words(text)) > len(name.words) else same

    def _fits(self, entry: Entry, written: Spelling, cluster: list[Spelling]) -> bool:
        """Whether the cluster's names in this document allow that this one is the entry's. The
        "Varga" of a "Tom Varga" is not Helen Varga."""
        name = written.name
        listed = self._spellings(entry, name.type)
        if all(_is_other_surname(name, other.name) for other in listed):
            return False
        for other in [written] if written.legal_forms or name.suffix else cluster:
            if _is_namesake_of_all(listed, other):
                return False
        other_type = name.type in _TYPES.values() and _type(entry) not in ("", name.type)
        fuller = [s.name for s in cluster if len(s.name.words) > len(name.words)]
        if fuller := [full for full in fuller if relation(name, full) == SHORT]:
            if longer := [s.name for s in listed if len(s.name.words) > len(name.words)]:
                return any(relation(a, b) != DIFFERENT for a in fuller for b in longer)
            return not (other_type or any(extends_to_another(name, full) for full in fuller))
        # A firm is often taken for the person or place that it is named after.
        return not other_type or len(name.words) > 1 or _type(entry) == ORGANIZATION


def _is_other_surname(name: Name, listed: Name) -> bool:
    """A firm's plural does not count, but Helen Vargas is not Helen Varga."""
    differs = "".join(name.words) != "".join(listed.words) and name.words[-1:] != listed.words[-1:]
    return differs and listed.type == "person"


def _is_namesake_of_all(listed: list[Spelling], other: Spelling) -> bool:
    """A bare alias beside "Acme Inc" does not make "Acme Ltd" the same firm."""
    alike = [s for s in listed if s.name.words == other.name.words]
    marked = [s for s in alike if s.legal_forms or s.name.suffix] or alike
    return bool(marked) and all(is_namesake(spelling, other) for spelling in marked)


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
    spellings = [read_spelling(m.name, m.type, lexicon) for m in mentions] if any(ids) else []
    ids, has_namesakes = _without_namesakes(spellings, ids) if spellings else (ids, False)
    if not (votes := Counter(filter(None, ids))):
        return (main := UNSETTLED if UNSETTLED in ids else None), [main] * len(ids)
    names = [spelling.name for spelling in spellings]
    listed = {name for name, id_ in zip(names, ids, strict=True) if id_}
    foreign = {n for n in set(names) if all(relation(n, own) == DIFFERENT for own in listed)}
    if sum(name in foreign for name in names) >= _OUTNUMBERED * votes.total():
        ids = [UNSETTLED if name in foreign else id_ for name, id_ in zip(names, ids, strict=True)]
        main = UNSETTLED
    elif len(votes) == 1 and not has_namesakes:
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


def _without_namesakes(
    spellings: list[Spelling], ids: Sequence[str | None]
) -> tuple[list[str | None], bool]:
    """A cluster's ids, with UNSETTLED for the names that only resemble a listed one, and whether
    there are any. Beside an "Ida Tarn", another article's bare "Tarn" is probably she."""
    listed = list({spelling for spelling, id_ in zip(spellings, ids, strict=True) if id_})

    def is_another(other: Spelling) -> bool:
        alike = [s.name for s in listed if relation(s.name, other.name) != DIFFERENT]
        extends = bool(alike) and all(extends_to_another(name, other.name) for name in alike)
        marked = bool(other.legal_forms or other.name.suffix)
        return extends or (marked and any(s.name.words == other.name.words for s in listed))

    others = set(filter(is_another, {s for s, id_ in zip(spellings, ids, strict=True) if not id_}))
    doubted = set(others)
    if others and not any(s.legal_forms or len(s.name.words) > 1 for s in listed):
        rare = _OUTNUMBERED * sum(s in others for s in spellings) <= sum(map(bool, ids))
        if not rare or any(s.name.type == "person" for s in others):
            doubted.update(listed)
    kept = [UNSETTLED if s in doubted else id_ for s, id_ in zip(spellings, ids, strict=True)]
    return kept, bool(others)
