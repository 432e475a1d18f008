"""The CoNLL-2012 coreference format: one token a line, with brackets in the last column."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import open_text

log = logging.getLogger(__name__)
_BRACKET = re.compile(r"\(([^()|]+)\)|\(([^()|]+)|([^()|]+)\)")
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
            if re.search(r"[()]", _BRACKET.sub("", cell)):
                raise CrosscorefError(f"{place}: cannot read the brackets in {cell!r}")
            found = _BRACKET.findall(cell)
            # Clusters rank by first appearance, single tokens first, as in the official scorer.
            for single in (single for single, _, _ in found if single):
                spans.setdefault(single, []).append((token, token))
            for _, opens, closes in found:
                if opens:
                    spans.setdefault(opens, [])
                    opened[opens].append(token)
                elif closes and not opened[closes]:
                    raise CrosscorefError(f"{place}: closes cluster {closes}, which is not open")
                elif closes:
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


def read_conll(path: Path) -> dict[str, ConllDocument]:
    documents: dict[str, ConllDocument] = {}
    current = None
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            line = line.strip()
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
                current.rows.append(line.split("\t") if "\t" in line else line.split())
                current.rows[-1][-1] = current.rows[-1][-1].split()[-1]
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
        if document.rows and len(document.rows) != len(key[name].rows):
            counts = len(document.rows), len(key[name].rows)
            log.warning("%s: %d tokens against the key's %d, so they may not align", place, *counts)
    sides: list[dict[object, object]] = [
        {
            (name, span): (name, cluster)
            for name, document in documents.items()
            for span, cluster in document.mentions(path).items()
        }
        for path, documents in ((key_path, key), (response_path, response))
    ]
    return sides


def has_singletons(clustering: Mapping[object, object]) -> bool:
    return 1 in Counter(clustering.values()).values()


def conll_lines(
    name: str, words: Iterable[tuple[int, str]], mentions: Mapping[tuple[int, int], int]
) -> Iterator[str]:
    """One document's token lines, from (sentence, word) and (first, last) -> cluster number."""
    closing, single, opening = defaultdict(list), defaultdict(list), defaultdict(list)
    for (first, last), cluster in sorted(mentions.items()):
        if first == last:
            single[first].append(f"({cluster})")
        else:
            opening[first].append(f"({cluster}")
            closing[last].append(f"{cluster})")
    name = re.sub(r"\s|^#", "_", name)
    previous = None
    for token, (sentence, word) in enumerate(words):
        if previous not in (None, sentence):
            yield "\n"
        previous = sentence
        cell = "|".join(closing[token] + single[token] + opening[token]) or "-"
        yield f"{name}\t{sentence}\t{token}\t{'_'.join(word.split()) or '_'}\t{cell}\n"
    yield "\n"
