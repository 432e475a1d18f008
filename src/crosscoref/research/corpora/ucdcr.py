"""Zhukova et al.'s layouts: mention JSON, with its text in CoNLL, in Parquet, or in itself."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from crosscoref.documents.rows import json_rows
from crosscoref.documents.types import KINDS, Mention
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.research.corpora.conll import read_conll
from crosscoref.research.corpora.detokenize import detokenize
from crosscoref.research.corpora.types import CorpusDocument, distinct

_LINE_BREAK = "//n"  # a token in the conversion of GVC
_TEXTS = "all_documents.parquet"
_COLUMNS = ["topic/subtopic_name/doc", "sent_id", "token_id", "token"]
Words = dict[tuple[str, int], str]  # a document's, by sentence and token number
Records = list[tuple[Path, str, dict[str, Any]]]  # a document's mentions: file, kind and fields


def read_conll_corpus(path: Path) -> list[CorpusDocument]:
    """Rows are key, sentence, token, word; keys are topic/subtopic/document or just a name."""
    words: dict[str, Words] = defaultdict(dict)
    for document in read_conll(path).values():
        for row, line in zip(document.rows, document.lines, strict=True):
            if len(row) < 5 or not row[2].isdecimal():
                raise CrosscorefError(
                    f"{path}:{line}: expected key, sentence, token, word, cluster"
                )
            words[row[0]][row[1], int(row[2])] = row[3]
    return _documents(words, _records(path.parent), path.name)


def read_ucdcr(folder: Path) -> list[CorpusDocument]:
    """One split's folder. Where the texts are not public, the mentions' contexts stand for them."""
    listed = _records(folder)
    tables = (place / _TEXTS for place in (folder, folder.resolve().parent))
    if not (path := next(filter(Path.exists, tables), None)):
        inclusive = _ends_are_inclusive(listed)
        texts = {key: _from_contexts(key, records, inclusive) for key, records in listed.items()}
        return _documents(texts, listed, "")
    words: dict[str, Words] = defaultdict(dict)
    try:
        table = pq.read_table(path, columns=_COLUMNS, filters=[(_COLUMNS[0], "in", [*listed, ""])])
        for key, sentence, number, word in zip(*table.to_pydict().values(), strict=True):
            words[key][str(sentence), int(number)] = word or ""
    except (pa.ArrowException, OSError, TypeError, ValueError) as error:
        raise CrosscorefError(f"{path}: not uCDCR's documents: {first_line(error)}") from None
    return _documents(words, listed, _TEXTS)


def _records(folder: Path) -> dict[str, Records]:
    listed = defaultdict(list)
    for kind in KINDS:
        if (source := folder / f"{kind}_mentions.json").exists():
            for place, record in json_rows(source, str(source)):
                if not isinstance(record, dict):
                    raise CrosscorefError(f"{place}: expected a list of mention objects")
                key = record.get("conll_doc_key", record.get("doc_id"))
                listed[str(key)].append((source, kind, record))
    return listed


@contextmanager
def _fields_of(key: str, source: Path) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        cause = f"a mention of {key} lacks this field or token: {error}"
        raise CrosscorefError(f"{source}: {cause}") from None


def _ends_are_inclusive(listed: dict[str, Records]) -> bool:
    """Whether a sentence's end is its last token, as in NewsWCL50, or the token after that. It is
    judged by where the full stops are."""
    votes = 0
    for key, records in listed.items():
        for source, _, record in records:
            with _fields_of(key, source):
                for end in record.get("mention_sentence_start_end", ())[1:]:
                    context = record["mention_context"]
                    votes += context[end : end + 1].count(".") - context[end - 1 : end].count(".")
    return votes > 0


def _from_contexts(key: str, records: Records, inclusive: bool) -> Words:
    """Rebuilds a document from its mentions' contexts, and renumbers the records to match."""
    words: dict[int, str] = {}
    cuts, inside_mentions = set(), set()
    for source, _, record in records:
        with _fields_of(key, source):
            base, context = record["context_start_end_global_id"][0], record["mention_context"]
            if any(words.setdefault(n, w) != w for n, w in enumerate(map(str, context), base)):
                raise CrosscorefError(f"{source}: two contexts of {key} disagree on its words")
            numbers = record["tokens_number"] = [base + n for n in record["tokens_number_context"]]
            head = record.get("mention_head_id_context")
            record["mention_head_id"] = -1 if head is None else base + head
            start, end = record.get("mention_sentence_start_end") or (0, len(context) - inclusive)
            cuts |= {base + edge for edge in (0, start, end + inclusive, len(context))}
            inside_mentions |= {*range(min(numbers) + 1, max(numbers) + 1)}
    starts = sorted(cuts - inside_mentions)
    for _, _, record in records:
        record["sent_id"] = bisect_right(starts, record["tokens_number"][0])
    return {(str(bisect_right(starts, n)), n): words[n] for n in sorted(words)}


def _sentences(words: Words) -> list[list[str]]:
    """A line break ends a sentence, and becomes the empty one that `detokenize` takes for it."""
    runs = groupby(words, key=lambda token: (token[0], words[token] == _LINE_BREAK))
    return [
        [] if is_break else [words[token].strip() or "-" for token in run]
        for (_, is_break), run in runs
    ]


def _documents(
    words: dict[str, Words], listed: dict[str, Records], origin: str
) -> list[CorpusDocument]:
    documents = []
    # A subtopic of one document, as in MEANTIME, is no story: its chains hold across the topic.
    depth = 1 if len({key.rpartition("/")[0] for key in words}) == len(words) else None
    for key, document_words in words.items():
        text, ranges = detokenize(_sentences(document_words))
        tokens = [token for sentence in ranges for token in sentence]
        range_of = dict(
            zip(
                (t for t in document_words if document_words[t] != _LINE_BREAK), tokens, strict=True
            )
        )
        *path_to, name = key.split("/")
        mentions = []
        for source, kind, record in listed.pop(key, None) or listed.pop(name, []):
            with _fields_of(key, source):
                spans = sorted(range_of[str(record["sent_id"]), n] for n in record["tokens_number"])
                head = range_of.get((str(record["sent_id"]), record.get("mention_head_id", -1)))
                lemma = str(record.get("mention_head_lemma")).lower()
                extra = {"head": head[0], "lemma": lemma} if head else {}
                cluster = str(record["coref_chain"])
                mentions.append(Mention(spans[0][0], spans[-1][1], kind, cluster, extra=extra))
        bounds = [(sentence[0][0], sentence[-1][1]) for sentence in ranges]
        # Such corpora may label only some sentences, and do not say which.
        annotated = [(a, b) for a, b in bounds if any(a <= m.start < b for m in mentions)]
        topic, group = "/".join(path_to[:1]), "/".join(path_to[:depth])
        mentions = distinct(mentions)
        documents.append(
            CorpusDocument(key, text, mentions, tokens, bounds, annotated, "", topic, group)
        )
    for key, [(source, _, _), *_] in listed.items():
        raise CrosscorefError(f"{source}: it names the document {key!r}, which {origin} lacks")
    return documents
