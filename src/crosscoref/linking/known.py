"""Finds the entry of the user's list that each name in a document stands for."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from crosscoref.documents.search import words
from crosscoref.documents.types import ENTITY, ORGANIZATION
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.entries import TYPES, Entry
from crosscoref.linking.namesakes import Spelling, extends_to_another, is_namesake, read_spelling
from crosscoref.reading.found import Found
from crosscoref.reading.names import DIFFERENT, SAME, SHORT, VARIANT, Name, relation

UNSETTLED = ""  # in place of an id: the name is listed, but here it is no one entry's
_SURNAME_FIRST = re.compile(r"([^,]+), ([^,]+?)(?:,? ([JS]r\.?))?")


class Known:
    """The user's list of names, indexed by their words."""

    def __init__(self, entries: Sequence[Entry], lexicon: Lexicon) -> None:
        self.entries, self.lexicon = {entry.id: entry for entry in entries}, lexicon
        self._ignored = lexicon.legal | lexicon.titles | {"the", "and"}
        self._by_key = defaultdict(list)
        all_keys = self._keys("|".join(self._names(entry)) for entry in entries)
        for entry, keys in zip(entries, all_keys, strict=False):
            for key in keys.split("|"):
                self._by_key[key].append(entry)
        for short, usual in map(self._keys, lexicon.usual.items()):
            if short != usual:
                self._by_key[usual] += self._by_key[short]

    def entries_of(self, mentions: Sequence[Found]) -> list[str | None]:
        """For each of one document's linked mentions: an entry's id, UNSETTLED or None."""
        mentions = [*map(self._with_suffix, mentions, [*mentions[1:], None])]
        mentions = [*map(self._with_owner, [None, *mentions], mentions)]
        named = defaultdict(list)
        for mention in mentions:
            if mention.name and mention.kind == ENTITY:
                named[mention.cluster].append(mention)
        types, fitting = {}, {}  # by cluster, and by cluster and name
        for cluster, members in named.items():
            [(types[cluster], _)] = Counter(m.type for m in members).most_common(1)
            names = {m.name: read_spelling(m.name, types[cluster], self.lexicon) for m in members}
            for text, name in names.items():
                if entries := self._entries_named(text, name):
                    in_cluster = [*names.values()]
                    fitting[cluster, text] = [e for e in entries if self._fits(e, name, in_cluster)]
        sure = {entries[0] for entries in fitting.values() if len(entries) == 1}

        def settled(cluster: int, entries: list[Entry]) -> str:
            """Picks among entries of one name: by the document's other names, or else by type."""
            of_its_type = [e for e in entries if e.entity_type in ("", types[cluster])]
            left = [entry for entry in entries if entry in sure] or of_its_type
            return left[0].id if len(left) == 1 else UNSETTLED

        ids = {key: settled(key[0], entries) for key, entries in fitting.items()}
        return [ids.get((mention.cluster, mention.name)) for mention in mentions]

    def _with_owner(self, before: Found | None, mention: Found) -> Found:
        """Rejoins a listed name that was read as two at a possessive, such as "Miners' Bank"."""
        if before and before.name and mention.name:
            possessive = {2: "'", 3: "'s"}.get(mention.start - before.end)
            text = f"{before.name}{possessive} {mention.name}"
            if possessive and self._entries_named(text, self._spelling(text, mention.type)):
                return mention._replace(name=text)
        return mention

    def _with_suffix(self, mention: Found, after: Found | None) -> Found:
        """Rejoins a suffix that was read as a name of its own, as in "Carl Voss, Jr"."""
        is_adjacent = after and mention.name and after.start - mention.end <= len(", ")
        if after and is_adjacent and after.name.lower().rstrip(".") in self.lexicon.suffixes:
            return mention._replace(name=f"{mention.name} {after.name}")
        return mention

    def _keys(self, texts: Iterable[str]) -> list[str]:
        """Each text's index key. Coarser than `read_name`, but far faster on a long list."""
        plain = unicodedata.normalize("NFKD", "\n".join(texts)).casefold()
        for mark in set(filterfalse(str.isalnum, set(plain))) - {"|", "\n"}:
            plain = plain.replace(mark, "" if mark in ".'’" or unicodedata.combining(mark) else " ")
        tokens = plain.replace("|", " | ").replace("\n", " \n ").split(" ")
        return "".join(filterfalse(self._ignored.__contains__, tokens)).replace("s", "").split("\n")

    def _names(self, entry: Entry) -> list[str]:
        """Its name and aliases, and "Helen Varga" for "Varga, Helen"."""
        texts = [entry.name, *filter(None, entry.aliases.split("|"))]
        for parts in [_SURNAME_FIRST.fullmatch(text) for text in texts if "," in text]:
            may_be_person = parts and entry.entity_type in ("", "person")
            if parts and may_be_person and self.lexicon.legal.isdisjoint(words(parts[2])):
                texts.append(" ".join(filter(None, parts.group(2, 1, 3))))
        return texts

    def _spelling(self, text: str, type_: str) -> Spelling:
        return read_spelling(text, type_, self.lexicon)

    def _spellings(self, entry: Entry, type_: str) -> list[Spelling]:
        return [self._spelling(text, entry.entity_type or type_) for text in self._names(entry)]

    def _entries_named(self, text: str, written: Spelling) -> list[Entry]:
        """The entries that have these words among their names."""
        name, keys = written.name, self._keys([text, " ".join(written.name.words)])
        same = [
            entry
            for entry in dict.fromkeys(e for key in keys for e in self._by_key.get(key, ()))
            if any(
                relation(name, listed.name) in (SAME, VARIANT)
                for listed in self._spellings(entry, name.type)
            )
        ]
        # Only the legal form tells "Acme Inc" from a plain "Acme".
        exact = [entry for entry in same if words(text) in map(words, self._names(entry))]
        return exact if exact and len(words(text)) > len(name.words) else same

    def _fits(self, entry: Entry, written: Spelling, in_cluster: list[Spelling]) -> bool:
        """Whether the cluster's names in this document allow that this one is the entry's. The
        "Varga" of a "Tom Varga" is not Helen Varga."""
        name = written.name
        listed = self._spellings(entry, name.type)
        if all(_is_other_surname(name, other.name) for other in listed):
            return False
        for other in [written] if written.legal_forms or name.suffix else in_cluster:
            if _is_namesake_of_all(listed, other):
                return False
        other_type = name.type in TYPES.values() and entry.entity_type not in ("", name.type)
        fuller = [s.name for s in in_cluster if len(s.name.words) > len(name.words)]
        if fuller := [full for full in fuller if relation(name, full) == SHORT]:
            if longer := [s.name for s in listed if len(s.name.words) > len(name.words)]:
                return any(relation(a, b) != DIFFERENT for a in fuller for b in longer)
            return not (other_type or any(extends_to_another(name, full) for full in fuller))
        # A firm is often taken for the person or place that it is named after.
        return not other_type or len(name.words) > 1 or entry.entity_type == ORGANIZATION


def _is_other_surname(name: Name, listed: Name) -> bool:
    """Whether a listed person has another surname. Unlike for a firm, a final "s" counts."""
    differs = "".join(name.words) != "".join(listed.words) and name.words[-1:] != listed.words[-1:]
    return differs and listed.type == "person"


def _is_namesake_of_all(listed: list[Spelling], other: Spelling) -> bool:
    """Whether `other` is a namesake of all the listed spellings that have its words.

    A bare alias beside "Acme Inc" does not make "Acme Ltd" the same firm.
    """
    alike = [s for s in listed if s.name.words == other.name.words]
    marked = [s for s in alike if s.legal_forms or s.name.suffix] or alike
    return bool(marked) and all(is_namesake(spelling, other) for spelling in marked)
