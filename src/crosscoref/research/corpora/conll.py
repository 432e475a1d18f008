"""Reads the CoNLL-2012 format: one token a line, with brackets in the last column."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import open_text

log = logging.getLogger(__name__)
_BRACKET = re.compile(r"\(([^()|]+)\)|\(([^()|]+)|([^()|]+)\)")
_NUMBERED = re.compile(r"(\(\d+\)|\(\d+|\d+\)|[-_|])+")
_BEGIN = re.compile(r"#\s*begin document\s*(.*)")


@dataclass
class ConllDocument:
    name: str
    line: int
    rows: list[list[str]] = field(default_factory=list)  # each token's columns
    lines: list[int] = field(default_factory=list)

    def mentions(self, path: Path) -> dict[tuple[int, int], str]:
        """(first token, last token) -> cluster."""
        spans: dict[str, list[tuple[int, int]]] = {}
        opened: dict[str, list[int]] = defaultdict(list)
        for token, row in enumerate(self.rows):
            cell, place = row[-1], f"{path}:{self.lines[token]}"
            if _BRACKET.sub("", cell).strip("-_*|"):
                expected = "brackets such as (1), (1 or 1), or -, in the last column"
                raise CrosscorefError(f"{place}: expected {expected}, not {cell!r}")
            found = _BRACKET.findall(cell)
            # In the official scorer's order, whatever the cell's: "1)|(1" opens, then closes.
            for single in (single for single, _, _ in found if single):
                spans.setdefault(single, []).append((token, token))
            for opens in (opens for _, opens, _ in found if opens):
                spans.setdefault(opens, [])
                opened[opens].append(token)
            for closes in (closes for _, _, closes in found if closes):
                if not opened[closes]:
                    raise CrosscorefError(f"{place}: closes cluster {closes}, which is not open")
                spans[closes].append((opened[closes].pop(), token))
        for cluster, tokens in opened.items():
            if tokens:
                place = f"{path}:{self.lines[tokens[0]]}"
                raise CrosscorefError(f"{place}: opens cluster {cluster}, which is never closed")
        mentions: dict[tuple[int, int], str] = {}
        repeats = []
        for cluster, found_spans in spans.items():
            for span in found_spans:
                if span in mentions:
                    repeats.append(self.lines[span[0]])
                mentions.setdefault(span, cluster)
        if repeats:
            message = (
                "%s:%d: a mention is repeated (%d in all); it counts once, in its first cluster"
            )
            log.warning(message, path, repeats[0], len(repeats))
        return mentions

    def words(self) -> list[str]:
        """The first column that is mostly not numbers and changes from row to row, if any is."""
        for column in zip(*(row[:-1] for row in self.rows), strict=False):
            changes = sum(a != b and not b.isdecimal() for a, b in pairwise(column))
            if 2 * changes >= len(column):
                return list(column)
        return []


def read_conll(path: Path) -> dict[str, ConllDocument]:
    documents: dict[str, ConllDocument] = {}
    current = None
    with open_text(path) as file:
        for number, raw_line in enumerate(file, 1):
            line = raw_line.strip()
            if begin := _BEGIN.match(line):
                name = " ".join(begin[1].split())
                if name in documents:
                    raise CrosscorefError(f"{path}:{number}: document {name} begins a second time")
                current = documents[name] = ConllDocument(name, number)
            elif re.match(r"#\s*end document", line):
                current = None
            elif line and not line.startswith("#"):
                if current is None:
                    raise CrosscorefError(f"{path}:{number}: expected '#begin document' first")
                row = line.split("\t") if "\t" in line else line.split()
                row[-1] = row[-1].split()[-1]
                blank = raw_line.rstrip("\r\n").endswith("\t") and not _BRACKET.search(row[-1])
                current.rows.append(row + ["-"] * (blank and row[-1] != "-"))
                current.lines.append(number)
    return documents


def read_pair(key_path: Path, response_path: Path) -> list[dict[object, object]]:
    """The key's and the response's clusterings. Clusters do not cross CoNLL documents."""
    key, response = read_conll(key_path), read_conll(response_path)
    if not key:
        raise CrosscorefError(f"{key_path}: the key has no document")
    for name, document in response.items():
        place = f"{response_path}:{document.line}"
        if name not in key:
            raise CrosscorefError(f"{place}: document {name} is not in the key")
        _check_tokens(key[name], document, response_path)
    return [_clustering(key, key_path), _clustering(response, response_path)]


def _check_tokens(key: ConllDocument, response: ConllDocument, path: Path) -> None:
    """Rejects a response whose words do not line up with the key's. A few other spellings, such as
    -LRB-, only cause a warning."""
    counts = len(response.rows), len(key.rows)
    words = list(zip(response.lines, response.words(), key.words(), strict=False))
    if differing := [(line, word, wanted) for line, word, wanted in words if word != wanted]:
        line, word, wanted = differing[0]
        message = (
            f"{path}:{line}: {word!r} where the key has {wanted!r}; {len(differing)} words differ"
        )
        if 2 * len(differing) > len(words) or counts[0] != counts[1]:
            raise CrosscorefError(message)
        log.warning("%s", message)
    elif 0 != counts[0] != counts[1]:
        message = "%s:%d: %d tokens against the key's %d, so they may not align"
        log.warning(message, path, response.line, *counts)


def _clustering(documents: dict[str, ConllDocument], path: Path) -> dict[object, object]:
    found = {name: document.mentions(path) for name, document in documents.items()}
    previous_column = {row[-2] for d in documents.values() for row in d.rows if len(row) > 1}
    if all(map(_NUMBERED.fullmatch, previous_column)) and "(" in "".join(previous_column):
        message = f"{path}: only the last column is read, but the one before it has brackets"
        if not any(found.values()):
            raise CrosscorefError(message)
        log.warning("%s too", message)
    parts = Counter(cluster for mentions in found.values() for cluster in set(mentions.values()))
    if shared := sorted(cluster for cluster in parts if parts[cluster] > 1):
        message = "%s: chain %s is in %d '#begin document' parts, which are scored apart"
        log.warning(message, path, shared[0], parts[shared[0]])
    return {(name, span): (name, found[name][span]) for name in found for span in found[name]}


def has_singletons(clustering: Mapping[object, object]) -> bool:
    return 1 in Counter(clustering.values()).values()
