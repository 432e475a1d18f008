"""Open English WordNet, and the aliases of PropBank's frames, from their repositories' archives."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from crosscoref.download import download
from crosscoref.environment import cache, mirrored
from crosscoref.errors import CrosscorefError, first_line

WORDNET = "globalwordnet/english-wordnet", "d94538ad0df3d7a4c77837bde6af69d7a6592c32"
FRAMES = "propbank/propbank-frames", "c66e0ccf28b53f00051b187db83e937b5bee2e32"
Record = dict[str, Any]


class WordNet(NamedTuple):
    senses: dict[str, dict[str, list[Record]]]  # by word and part of speech, commonest first
    synsets: dict[str, Record]  # by id; "file" is its class, such as "noun.act"


def read_wordnet() -> WordNet:
    net = WordNet({}, {})
    for name, data in _files(*WORDNET, r"((?:entries-|noun\.|verb\.)\w+)\.yaml"):
        for key, entry in yaml.load(data, yaml.CBaseLoader).items():
            if name.startswith("entries"):
                net.senses[key] = {
                    pos[0]: lexeme["sense"] for pos, lexeme in reversed(entry.items())
                }
            else:
                net.synsets[key] = entry | {"file": name}
    return net


def read_aliases() -> dict[str, set[str]]:
    """For each predicate, the verbs with which it shares a frame: "acquire" for "acquisition"."""
    verbs = defaultdict[str, set[str]](set)
    for _, data in _files(*FRAMES, r"frames/(\w+)\.xml"):
        for roleset in data.decode("utf-8", "replace").split("<roleset ")[1:]:
            aliases = re.findall(r'<alias pos="([nv])">(\w+)<', roleset)
            for _, word in aliases:
                verbs[word] |= {verb for pos, verb in aliases if pos == "v"}
    return dict(verbs)


def _files(repository: str, commit: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    name = f"lexicon/{repository.partition('/')[2]}-{commit[:7]}.tar.gz"
    if not (path := mirrored(name) or cache() / name).exists():
        download(f"https://github.com/{repository}/archive/{commit}.tar.gz", path)
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                found = re.search(rf"(?:^|/){pattern}$", member.name)
                if found and (file := archive.extractfile(member)):
                    yield found[1], file.read()
    except (tarfile.TarError, EOFError) as error:
        raise CrosscorefError(f"{path}: damaged archive: {first_line(error)}") from None
