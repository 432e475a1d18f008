"""Loads the word lists that a model reads names and verbs with."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from crosscoref.files import read_json, write_json
from crosscoref.lexicon.model_formats import SHIPPED_FOLDER

Words = frozenset[str]
Entries = dict[str, str]  # each value is words, with spaces between them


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
    legal: Words
    trades: Words
    generic: Words
    linking: Words
    saying: Words
    happens: Words
    stages: Words
    implies: Words
    suffixes: Words
    genders: Entries
    usual: Entries
    common: Words = frozenset()  # words that news mostly writes in lower case
    places: Words = frozenset()  # names that news often writes after "in", with "_" for a space
    nicknames: Entries = field(default_factory=dict)  # the given names that each may stand for
    bearers: Entries = field(default_factory=dict)  # a key that an organization's names share
    senses: Entries = field(default_factory=dict)  # as "verbs|synsets|hypernyms|opposites"

    def senses_of(self, lemma: str) -> Senses:
        def listed(words: list[str], column: int) -> list[str]:
            entries = (self.senses.get(word, "|||").split("|") for word in words)
            return [value for entry in entries for value in entry[column].split()]

        family = [lemma, *listed([lemma], 0)]
        meanings, hypernyms, opposites = (listed(family, column) for column in (1, 2, 3))
        return Senses(family, meanings, meanings + hypernyms, opposites)

    def bare(self, words: Sequence[str]) -> tuple[str, ...]:
        """Takes the legal form, such as "and co", off the end of a name's lower-case words."""
        while len(words) > 1 and (words[-1] in self.legal or words[-1] == "and"):
            words = words[:-1]
        return tuple(words)

    def stored(self) -> dict[str, Any]:
        """The lists as JSON holds them: each set of words is one string."""
        return {
            name: " ".join(sorted(value)) if isinstance(value, frozenset) else value
            for name, value in vars(self).items()
        }

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Lexicon":
        """The reverse of `stored`. Lists of other names are ignored."""
        names = {list_.name for list_ in fields(cls)}
        lists: dict[str, Any] = {
            name: frozenset(value.split()) if isinstance(value, str) else value
            for name, value in stored.items()
            if name in names
        }
        return cls(**lists)

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", self.stored())

    @classmethod
    def load(cls, folder: Path = SHIPPED_FOLDER) -> "Lexicon":
        """A model folder's lists, or the shipped ones if it has none."""
        path = folder / "lexicon.json"
        path = path if path.exists() else SHIPPED_FOLDER / path.name
        return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)  # so that a model's parts share one
def _read(path: Path, modified: int) -> Lexicon:
    return Lexicon.of(read_json(path))


@cache
def packaged(name: str = "lists") -> Lexicon:
    """The short lists of `lists.toml`, which need no model. Those in `name`.toml replace them."""
    files = (Path(__file__).with_name(f"{stem}.toml") for stem in ("lists", name))
    usual, chosen = (tomllib.loads(file.read_text("utf-8")) for file in files)
    return Lexicon.of(usual | chosen)
