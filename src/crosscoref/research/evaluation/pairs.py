"""Reads a key and a response whose mentions are character offsets: JSON Lines and CorefUD."""

import logging
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from crosscoref.documents.folders import FORMATS
from crosscoref.documents.readers import read_documents
from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.conll import read_pair
from crosscoref.research.corpora.corefud import read_corefud
from crosscoref.research.corpora.labelled import read_labelled
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.heads import head_chains
from crosscoref.research.evaluation.protocol import chains, key_chains

log = logging.getLogger(__name__)


def read_sides(key: Path, response: Path, kind: str | None, *, heads: bool) -> Sequence[Any]:
    """The two clusterings. With no `kind`, all the kinds that the key has are scored together."""
    if conll := [path for path in (key, response) if _is_conll(path)]:
        if len(conll) == 1 or heads or kind:
            raise CrosscorefError(
                f"{conll[0]}: CoNLL is scored only against CoNLL, and without --heads or --kind"
            )
        return read_pair(key, response)
    gold = read_corefud(key) if _is_corefud(key) else read_labelled(key)
    kinds = {mention.kind for document in gold for mention in document.mentions}
    if not kinds or kind not in (None, *kinds):
        raise CrosscorefError(f"{key}: the key has no {kind or 'labelled'} mention")
    kind = kind or (kinds.pop() if len(kinds) == 1 else "all")
    found = read_response(response, gold)
    if heads:
        return head_chains(gold, found, kind)
    return key_chains(gold, kind), chains(gold, found, kind)


def read_response(path: Path, gold: Sequence[CorpusDocument]) -> dict[str, list[Mention]]:
    """The response's mentions by the key's documents, with offsets into the key's text."""
    documents = read_corefud(path) if _is_corefud(path) else read_documents([path])
    response = {document.id: document for document in documents}
    found = {}
    for wanted in gold:
        document = response.pop(wanted.id, None) or response.pop(f"{wanted.id}.txt", None)
        if not document:
            raise CrosscorefError(f"{path}: the key's document {wanted.id} is missing")
        if "".join(document.text.split()) != "".join(wanted.text.split()):
            raise CrosscorefError(f"{path}: document {wanted.id} has other text than in the key")
        # CoNLL-U does not keep white space, so offsets are matched by the other characters.
        in_key, in_response = (
            [c.start() for c in re.finditer(r"\S", d.text)] for d in (wanted, document)
        )
        found[wanted.id] = [
            replace(
                m,
                start=in_key[bisect_left(in_response, m.start)],
                end=in_key[bisect_left(in_response, m.end) - 1] + 1,
                cluster=m.cluster or f"{wanted.id}/{m.start}-{m.end}",
            )
            for m in document.mentions or ()
        ]
    if response:
        notice = "%s: %d documents, such as %s, are not in the key, and are not scored"
        log.warning(notice, path, len(response), next(iter(response)))
    return found


def _is_corefud(path: Path) -> bool:
    return path.suffix.lower() == ".conllu"


def _is_conll(path: Path) -> bool:
    return not (_is_corefud(path) or path.is_dir() or FORMATS.get(path.suffix.lower()) == "json")
