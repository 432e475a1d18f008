"""Reads CorefUD: CoNLL-U whose last column has `Entity=` brackets, as in GUM (Zeldes 2017)."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from crosscoref.documents.types import ENTITY, EVENT, Mention, Range
from crosscoref.errors import CrosscorefError, counted
from crosscoref.files import read_text
from crosscoref.research.corpora.types import CorpusDocument, distinct

log = logging.getLogger(__name__)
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
    zeros: int = 0  # mentions of empty nodes alone


def read_corefud(path: Path) -> list[CorpusDocument]:
    """Reads each document as a story of its own. A mention's `extra` has its head and lemma."""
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
    if zeros := sum(draft.zeros for draft in drafts):
        log.warning("%s: left out %s, having no text", path, counted(zeros, "zero mention"))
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
    """Appends a sentence's words to the draft. Returns the space, if any, after the last."""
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
    lines = [line for line, row in rows.items() if row[0].isdecimal()]
    ranges = dict(zip(lines, draft.tokens[-len(lines) :], strict=True))
    for values, parts in _mentions(rows, fields, path):
        # GUM numbers each document's clusters afresh; CorefUD's `eid` holds across them.
        cluster = values["id"] if "eid" in fields else f"{draft.id}/{values['id']}"
        type_ = draft.types.setdefault(cluster, values.get("etype") or values.get("entity", ""))
        nodes = [line for part in parts for line in part]
        if not (words := [line for line in nodes if line in ranges]):
            draft.zeros += 1
            continue
        # The head's number counts the empty nodes too, and runs on through the parts.
        numbered = {str(number): line for number, line in enumerate(nodes, 1)}
        if (given := values.get("head")) and given not in numbered:
            raise CrosscorefError(f"{path}:{nodes[0]}: the mention has no word {given} for a head")
        if (head := numbered.get(given or "", 0)) not in ranges:
            numbers = {rows[line][0] for line in words}
            head = next((line for line in words if rows[line][6] not in numbers), words[-1])
        # Our mentions have no gaps, so a discontinuous one is known by the part with its head.
        span = [ranges[line] for part in parts if head in part for line in part if line in ranges]
        extra = {"type": type_, "head": ranges[head][0], "lemma": rows[head][2].lower()}
        kind = EVENT if type_ == "event" else ENTITY
        draft.mentions.append(Mention(span[0][0], span[-1][1], kind, cluster, extra=extra))


def _mentions(
    rows: dict[int, list[str]], fields: list[str], path: Path
) -> Iterator[tuple[dict[str, str], list[list[int]]]]:
    """Each mention's fields and parts. A part is the lines of its words and empty nodes."""
    nodes = [line for line, row in rows.items() if "-" not in row[0]]
    id_field = next((name for name in ("eid", "GRP") if name in fields), fields[0])
    opened, unfinished = defaultdict(list), defaultdict[str, list[list[list[int]]]](list)
    for at, line in enumerate(nodes):
        cell = re.search(r"(?:^|\|)Entity=([^|]+)", rows[line][9])
        for opens, single, closes in _BRACKET.findall(cell[1]) if cell else ():
            values = dict(zip(fields, (opens or closes).split("-"), strict=False))
            # A closing bracket has the id alone, though early GUM repeats every field.
            id_, _, count = values.get(id_field, opens or closes).partition("[")
            part, _, total = (count.rstrip("]") or "1/1").partition("/")
            if opens:
                opened[id_].append((at, values))
                if not single:
                    continue
            if not opened[id_]:
                raise CrosscorefError(f"{path}:{line}: closes entity {id_}, which is not open")
            start, values = opened[id_].pop()
            earlier = unfinished[id_].pop() if part != "1" and unfinished[id_] else []
            parts = [*earlier, nodes[start : at + 1]]
            if part == total:
                yield values | {"id": id_}, parts
            else:
                unfinished[id_].append(parts)
    starts = [nodes[start] for found in opened.values() for start, _ in found]
    for line in starts + [parts[0][0] for found in unfinished.values() for parts in found]:
        raise CrosscorefError(f"{path}:{line}: opens an entity that its sentence never closes")
