"""Reads CorefUD: CoNLL-U whose last column has `Entity=` brackets, as in GUM (Zeldes 2017)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from crosscoref.documents.types import ENTITY, EVENT, CorpusDocument, Mention, Range, distinct
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_text

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")


@dataclass
class _Draft:
    """A document as far as it has been read."""

    id: str
    text: str = ""
    tokens: list[Range] = field(default_factory=list)
    sentences: list[Range] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)  # by cluster


def read_corefud(path: Path) -> list[CorpusDocument]:
    """Each mention's `extra` has its head's offset and lemma. A document is its own story."""
    drafts: list[_Draft] = []
    fields, gap = ["eid", "etype"], ""
    for comments, rows in _sentences(path):
        if "newdoc id" in comments or "newdoc" in comments or not drafts:
            drafts.append(_Draft(comments.get("newdoc id") or f"{path.stem}:{len(drafts) + 1}"))
        draft = drafts[-1]
        fields = comments["global.Entity"].split("-") if "global.Entity" in comments else fields
        if draft.text:
            draft.text += "\n\n" if any(key.startswith("newpar") for key in comments) else gap
        gap = _add_words(draft, rows)
        _add_mentions(draft, rows, fields, path)
    return [
        CorpusDocument(
            d.id, d.text, distinct(d.mentions), d.tokens, d.sentences, d.sentences, "", d.id, d.id
        )
        for d in drafts
    ]


def _sentences(path: Path) -> Iterator[tuple[dict[str, str], dict[int, list[str]]]]:
    """Each sentence's comments, and its rows by line number."""
    comments: dict[str, str] = {}
    rows: dict[int, list[str]] = {}
    for number, line in enumerate([*re.split(r"\r\n?|\n", read_text(path)), ""], 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line.strip():
            rows[number] = line.strip().split("\t")
            if len(rows[number]) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", rows[number][0]):
                raise CrosscorefError(f"{path}:{number}: expected CoNLL-U's ten columns")
        elif any(row[0].isdecimal() for row in rows.values()):
            yield comments, rows
            comments, rows = {}, {}


def _add_words(draft: _Draft, rows: dict[int, list[str]]) -> str:
    """Returns what follows the sentence's last word."""
    start, gap, fused, fused_gap = len(draft.text), "", range(0), ""
    for row in rows.values():
        after = "" if "SpaceAfter=No" in row[9] else " "
        if "-" in row[0]:  # "I'm", whose words follow
            first, last = map(int, row[0].split("-"))
            fused, fused_gap = range(first, last + 1), after
        elif row[0].isdecimal():
            draft.text += gap + row[1]
            draft.tokens.append((len(draft.text) - len(row[1]), len(draft.text)))
            number = int(row[0])
            gap = after if number not in fused else fused_gap if number == fused[-1] else ""
    draft.sentences.append((start, len(draft.text)))
    return gap


def _add_mentions(draft: _Draft, rows: dict[int, list[str]], fields: list[str], path: Path) -> None:
    words = [row for row in rows.values() if row[0].isdecimal()]
    ranges, opened, seen = draft.tokens[-len(words) :], defaultdict(list), 0
    for line, row in rows.items():
        first, seen = seen, seen + row[0].isdecimal()
        cell = re.search(r"(?:^|\|)Entity=([^|]+)", row[9])
        for opens, single, closes in _BRACKET.findall(cell[1]) if cell else ():
            values = dict(zip(fields, (opens or closes).split("-"), strict=False))
            id_, _, part = values[fields[0]].partition("[")
            # GUM numbers each document's clusters afresh; CorefUD's `eid` holds across them.
            cluster = id_ if fields[0] == "eid" else f"{draft.id}/{id_}"
            if opens:
                opened[cluster].append((first, line))
                draft.types.setdefault(cluster, values.get("etype", ""))
            if closes and not opened[cluster]:
                raise CrosscorefError(f"{path}:{line}: closes entity {id_}, which is not open")
            inside = range(opened[cluster].pop()[0], seen) if single or closes else ()
            # Zero mentions have no text, and a discontinuous one is known by its first part.
            if inside and part[:1] in ("", "1"):
                numbers = {words[word][0] for word in inside}
                head = next((w for w in inside if words[w][6] not in numbers), inside[-1])
                type_, lemma = draft.types[cluster], words[head][2].lower()
                extra = {"type": type_, "head": ranges[head][0], "lemma": lemma}
                kind = EVENT if type_ == "event" else ENTITY
                span = ranges[inside[0]][0], ranges[inside[-1]][1]
                draft.mentions.append(Mention(*span, kind, cluster, extra=extra))
    for _, line in (still for found in opened.values() for still in found):
        raise CrosscorefError(f"{path}:{line}: opens an entity that its sentence never closes")
