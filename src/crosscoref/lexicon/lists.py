"""The lists that rules and features consult, and their stored form."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from crosscoref.files import read_json, write_json
from crosscoref.lexicon.model_formats import SHIPPED_LEXICON, upgraded

ORGANIZATION = "organisation"  # as an entity's type; collections store it in this spelling
Words = frozenset[str]
Entries = dict[str, str]  # each value is words, parted by spaces


class Senses(NamedTuple):
    """What WordNet and PropBank know of a noun or verb."""

    family: list[str]  # itself, and the verbs that it is the noun of
    meanings: list[str]  # its family's commonest synsets
    kinds: list[str]  # those, and their hypernyms
    opposites: list[str]  # lemmas


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`lists.toml` says what each list is for. Training adds the last five."""

    titles: Words
    honorifics: Words
    legal: Words
    trades: Words
    generic: Words
    linking: Words
    saying: Words
    weather: Words
    raising: Words
    happens: Words
    stages: Words
    implies: Words
    periods: Words
    elsewhen: Words
    deictic: Words
    nothing: Words
    denies: Words
    prevents: Words
    conditions: Words
    foresees: Words
    foreseen: Words
    factual: Words
    suffixes: Words
    rough: Words
    renaming: Words
    ahead: Words
    genders: Entries
    scales: Entries
    usual: Entries
    common: Words = frozenset()  # words that news mostly writes small
    places: Words = frozenset()  # names that news often writes after "in", with "_" for a space
    nicknames: Entries = field(default_factory=dict)  # the given names that each may stand for
    bearers: Entries = field(default_factory=dict)  # a key that an organization's names share
    senses: Entries = field(default_factory=dict)  # a lemma's own `Senses`, parted by "|"

    def senses_of(self, lemma: str) -> Senses:
        def part(word: str, number: int) -> list[str]:
            return self.senses.get(word, "|||").split("|")[number].split()

        family = [lemma, *part(lemma, 0)]
        meanings, above, opposites = ([x for w in family for x in part(w, n)] for n in (1, 2, 3))
        return Senses(family, meanings, meanings + above, opposites)

    def bare(self, words: Sequence[str]) -> tuple[str, ...]:
        """A name's words, in lower case, without its legal form."""
        while len(words) > 1 and (words[-1] in self.legal or words[-1] == "and"):
            words = words[:-1]
        return tuple(words)

    def stored(self) -> dict[str, Any]:
        values = {own.name: getattr(self, own.name) for own in fields(self)}
        return {
            k: " ".join(sorted(v)) if isinstance(v, frozenset) else v for k, v in values.items()
        }

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Lexicon":
        stored = upgraded("lexicon", stored)
        sets: dict[str, Any] = {
            k: frozenset(v.split()) for k, v in stored.items() if isinstance(v, str)
        }
        return cls(**stored | sets)

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", self.stored())

    @classmethod
    def load(cls, folder: Path | None = None) -> "Lexicon":
        """A model folder's own lists, or else the shipped ones."""
        path = folder / "lexicon.json" if folder else SHIPPED_LEXICON
        path = path if path.exists() else SHIPPED_LEXICON
        return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)  # so that a model's parts share one
def _read(path: Path, modified: int) -> Lexicon:
    return Lexicon.of(read_json(path))


@cache
def packaged(name: str = "lists") -> Lexicon:
    """The lists that training starts from, with those of `name`.toml in place of their own."""
    files = (Path(__file__).with_name(f"{stem}.toml") for stem in ("lists", name))
    usual, chosen = (tomllib.loads(file.read_text("utf-8")) for file in files)
    return Lexicon.of(usual | chosen)
