"""Labelled corpora other than ECB+: a user's files in any known layout, and the sample."""

import re
from dataclasses import replace
from pathlib import Path

from crosscoref.answers.conll import word_tokens
from crosscoref.documents.records import from_record
from crosscoref.documents.rows import json_rows
from crosscoref.documents.types import ENTITY, EVENT, KINDS, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_text
from crosscoref.research.corpora.corefud import read_corefud
from crosscoref.research.corpora.splits import crossing
from crosscoref.research.corpora.types import SPLITS, CorpusDocument, distinct
from crosscoref.research.corpora.ucdcr import read_conll_corpus, read_ucdcr

_MARKED = re.compile(r"([\[{])([^|\]}]+)(?:\|([\w-]+))?[\]}]")


def untokenised(id_: str, text: str, mentions: list[Mention], **about: str) -> CorpusDocument:
    """A document that comes without tokens or sentences, and is annotated throughout."""
    tokens = word_tokens(text, mentions)
    return CorpusDocument(id_, text, mentions, tokens, [], [(0, len(text))], **about)


def read_labelled(path: Path) -> list[CorpusDocument]:
    """Reads a file or a folder. Files and folders named train, dev (or val) and test give the
    splits."""
    documents: dict[str, CorpusDocument] = {}
    for source in _sources(path) if path.is_dir() else [path]:
        # CorefUD's files are named like en_gum-corefud-train.conllu.
        stem = source.stem.rpartition("-")[2] if source.suffix == ".conllu" else source.stem
        names = (
            name.replace("val", "dev") for name in (stem, *source.relative_to(path).parts[::-1])
        )
        split = next((name for name in names if name in SPLITS), "")
        read = {".conll": read_conll_corpus, ".conllu": _read_conllu}.get(source.suffix, _read_json)
        for document in (read_ucdcr if source.is_dir() else read)(source):
            if document.id in documents:
                raise CrosscorefError(f"{source}: the id {document.id!r} is used twice")
            documents[document.id] = replace(document, split=document.split or split)
    if not any(document.mentions for document in documents.values()):
        kinds = ".jsonl, .conll, .conllu or *_mentions.json"
        raise CrosscorefError(f"{path}: found no labelled mention in a {kinds} file")
    return list(documents.values())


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
        documents.append(untokenised(id_, text, mentions, split=split, topic=topic, group=group))
    return documents


def _sources(folder: Path) -> list[Path]:
    """Files, and the folders that hold mention JSON without CoNLL."""
    files = {p for p in folder.rglob("*") if p.suffix in (".jsonl", ".conll", ".conllu")}
    listed = {p.parent for kind in KINDS for p in folder.rglob(f"{kind}_mentions.json")}
    return sorted(files | (listed - {p.parent for p in files}))


def _read_conllu(path: Path) -> list[CorpusDocument]:
    """Reads CorefUD, with cluster ids made unique to the file. If a cluster crosses documents,
    stories are left blank, to be found later."""
    documents = [
        replace(d, mentions=[replace(m, cluster=f"{path.stem}/{m.cluster}") for m in d.mentions])
        for d in read_corefud(path)
    ]
    across = crossing(documents, "id")
    return [replace(d, topic="", group="") for d in documents] if across else documents


def _read_json(path: Path) -> list[CorpusDocument]:
    documents = []
    for number, (place, record) in enumerate(json_rows(path, str(path)), 1):
        document = from_record(record, place, f"{path.name}:{number}")
        if document.mentions is None:
            raise CrosscorefError(f"{place}: a labelled document needs 'mentions', even if empty")
        if (split := document.extra.get("split") or "") not in ("", *SPLITS):
            raise CrosscorefError(f"{place}: split must be train, dev or test, not {split!r}")
        try:
            ranges = document.extra.get("annotated", [(0, len(document.text))])
            annotated = sorted((int(start), int(end)) for start, end in ranges)
        except (TypeError, ValueError):
            raise CrosscorefError(f"{place}: 'annotated' must list [start, end] pairs") from None
        mentions = distinct(
            Mention(m.start, m.end, m.kind, m.cluster or f"{document.id}/{m.start}-{m.end}")
            for m in document.mentions
        )
        about = {
            "split": split,
            "topic": str(document.extra.get("topic", "")),
            "group": document.group or "",
        }
        documents.append(
            replace(untokenised(document.id, document.text, mentions, **about), annotated=annotated)
        )
    return documents
