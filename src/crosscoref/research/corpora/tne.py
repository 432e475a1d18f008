"""Reads the coreference of TNE (Elazar et al. 2022): base noun phrases in Wikinews articles."""

import gzip
import json
from pathlib import Path

from crosscoref.documents.types import ENTITY, Mention
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.research.corpora.labelled import untokenised
from crosscoref.research.corpora.types import CorpusDocument, distinct


def read_tne(path: Path) -> list[CorpusDocument]:
    documents: list[CorpusDocument] = []
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                id_, text = record["id"], record["text"]
                cluster = {np: chain["id"] for chain in record["coref"] for np in chain["members"]}
                mentions = distinct(
                    Mention(np["first_char"], np["last_char"], ENTITY, f"{id_}/{cluster[np['id']]}")
                    for np in record["nps"]
                    if np["id"] in cluster
                )
                documents.append(untokenised(id_, text, mentions, topic=id_, group=id_))
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        place = f"{path}:{len(documents) + 1}"
        raise CrosscorefError(f"{place}: not a TNE record: {first_line(error)}") from None
    return documents
