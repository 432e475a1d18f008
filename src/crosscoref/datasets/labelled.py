"""Labelled corpora other than ECB+: JSON Lines, CoNLL with mention JSON, and the sample."""

import re
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from crosscoref.datasets.detokenize import detokenize
from crosscoref.documents.conll import read_conll
from crosscoref.documents.records import from_record
from crosscoref.documents.rows import json_rows
from crosscoref.documents.tokens import word_tokens
from crosscoref.documents.types import (
    ENTITY,
    EVENT,
    KINDS,
    SPLITS,
    CorpusDocument,
    Mention,
    distinct,
)
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_text

_MARKED = re.compile(r"([\[{])([^|\]}]+)(?:\|([\w-]+))?[\]}]")


def read_labelled(path: Path) -> list[CorpusDocument]:
    """A file or a folder. Parts named train, dev (or val) and test give the splits."""
    sources = [path]
    if path.is_dir():
        sources = sorted(p for p in path.rglob("*") if p.suffix in (".jsonl", ".conll"))
    documents: dict[str, CorpusDocument] = {}
    for source in sources:
        names = (source.stem, source.parent.name if source.parent != path else "")
        split = next((s for name in names if (s := name.replace("val", "dev")) in SPLITS), "")
        for document in (
            read_conll_corpus(source) if source.suffix == ".conll" else _read_json(source)
        ):
            if document.id in documents:
                raise CrosscorefError(f"{source}: the id {document.id!r} is used twice")
            documents[document.id] = replace(document, split=document.split or split)
    if not any(document.mentions for document in documents.values()):
        raise CrosscorefError(f"{path}: found no labelled mention in a .jsonl or .conll file")
    return list(documents.values())


def with_splits(documents: list[CorpusDocument], source: Path) -> list[CorpusDocument]:
    """Deal out the topics that have no split: a sixth each to test and dev, the rest to train."""
    given = {document.split for document in documents}
    free = "" if "" in given else "train"  # a missing dev or test split is taken from train
    topics = sorted({d.topic for d in documents if d.split == free}, key=_shuffled)
    cycle = [split if split not in given else "train" for split in ("test", "dev")] + ["train"] * 4
    dealt = {topic: cycle[number % len(cycle)] for number, topic in enumerate(topics)}
    documents = [replace(d, split=dealt[d.topic]) if d.split == free else d for d in documents]
    if empty := [s for s in SPLITS if not any(d.split == s and d.mentions for d in documents)]:
        raise CrosscorefError(
            f"{source}: the {empty[0]} split has no mention; give three stories or more, "
            "or set each document's split"
        )
    return documents


def read_sample(path: Path) -> list[CorpusDocument]:
    """Lines of `# split topic story`, each followed by its documents, one a line.

    Entities are written [text|cluster] and events {text|cluster}; singletons name no cluster.
    """
    documents: list[CorpusDocument] = []
    for line in filter(None, read_text(path).splitlines()):
        if line.startswith("#"):
            split, topic, group = line[1:].split()
            continue
        id_, text, mentions, at = f"{group}-{len(documents)}", "", [], 0
        for found in _MARKED.finditer(line):
            text += line[at : found.start()] + found[2]
            cluster = f"{group}/{found[3] or f'{id_}/{len(text)}'}"
            kind = EVENT if found[1] == "{" else ENTITY
            mentions.append(Mention(len(text) - len(found[2]), len(text), kind, cluster))
            at = found.end()
        text += line[at:]
        tokens, whole = word_tokens(text, mentions), [(0, len(text))]
        documents.append(
            CorpusDocument(id_, text, mentions, tokens, [], whole, split, topic, group)
        )
    return documents


def _shuffled(name: str) -> tuple[int, str]:
    return zlib.crc32(name.encode()), name


def _read_json(path: Path) -> list[CorpusDocument]:
    documents = []
    for number, (place, record) in enumerate(json_rows(path, str(path)), 1):
        d = from_record(record, place, f"{path.name}:{number}")
        if d.mentions is None:
            raise CrosscorefError(f"{place}: a labelled document needs 'mentions', even if empty")
        if (split := d.extra.get("split") or "") not in ("", *SPLITS):
            raise CrosscorefError(f"{place}: split must be train, dev or test, not {split!r}")
        try:
            annotated = sorted(
                (int(a), int(b)) for a, b in d.extra.get("annotated", [(0, len(d.text))])
            )
        except (TypeError, ValueError):
            raise CrosscorefError(f"{place}: 'annotated' must list [start, end] pairs") from None
        mentions = distinct(
            [
                Mention(m.start, m.end, m.kind, m.cluster or f"{d.id}/{m.start}-{m.end}")
                for m in d.mentions
            ]
        )
        tokens, topic = word_tokens(d.text, mentions), str(d.extra.get("topic", ""))
        documents.append(
            CorpusDocument(
                d.id, d.text, mentions, tokens, [], annotated, split, topic, d.group or ""
            )
        )
    return documents


def read_conll_corpus(path: Path) -> list[CorpusDocument]:
    """Rows are key, sentence, token, word; keys are topic/subtopic/document or just a name."""
    words: dict[str, dict[tuple[str, int], str]] = defaultdict(dict)
    for document in read_conll(path).values():
        for row, line in zip(document.rows, document.lines, strict=True):
            if len(row) < 5 or not row[2].isdecimal():
                raise CrosscorefError(
                    f"{path}:{line}: expected key, sentence, token, word, cluster"
                )
            words[row[0]][row[1], int(row[2])] = row[3].strip() or "-"
    listed: dict[Any, list[tuple[Path, str, dict[str, Any]]]] = defaultdict(list)
    for kind in KINDS:
        if (source := path.with_name(f"{kind}_mentions.json")).exists():
            for place, record in json_rows(source, str(source)):
                if not isinstance(record, dict):
                    raise CrosscorefError(f"{place}: expected a list of mention objects")
                listed[record.get("conll_doc_key", record.get("doc_id"))].append(
                    (source, kind, record)
                )
    documents = []
    # A subtopic of one document, as in MEANTIME, is no story: its chains hold across the topic.
    depth = 1 if len({key.rpartition("/")[0] for key in words}) == len(words) else None
    for key, found in words.items():
        sentences = [[found[t] for t in run] for _, run in groupby(found, key=lambda t: t[0])]
        text, ranges = detokenize(sentences)
        tokens = [token for sentence in ranges for token in sentence]
        range_of = dict(zip(found, tokens, strict=True))
        *path_to, name = key.split("/")
        mentions = []
        for source, kind, record in listed.pop(key, None) or listed.pop(name, []):
            try:
                spans = sorted(range_of[str(record["sent_id"]), n] for n in record["tokens_number"])
                head = range_of.get((str(record["sent_id"]), record.get("mention_head_id", -1)))
                lemma = str(record.get("mention_head_lemma")).lower()
                extra = {"head": head[0], "lemma": lemma} if head else {}
                cluster = str(record["coref_chain"])
                mentions.append(Mention(spans[0][0], spans[-1][1], kind, cluster, extra=extra))
            except (KeyError, IndexError, TypeError) as error:
                cause = f"a mention of {key} lacks this field or token: {error}"
                raise CrosscorefError(f"{source}: {cause}") from None
        bounds = [(sentence[0][0], sentence[-1][1]) for sentence in ranges]
        # Such corpora may label only some sentences, and do not say which.
        annotated = [(a, b) for a, b in bounds if any(a <= m.start < b for m in mentions)]
        topic, group = "/".join(path_to[:1]), "/".join(path_to[:depth])
        documents.append(
            CorpusDocument(
                key, text, distinct(mentions), tokens, bounds, annotated, "", topic, group
            )
        )
    for key, [(source, _, _), *_] in listed.items():
        raise CrosscorefError(f"{source}: it names the document {key!r}, which {path.name} lacks")
    return documents
