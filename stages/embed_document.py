"""A vector for each document, and how well those of dev tell its stories apart."""

import numpy as np

from crosscoref.files import write_json
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features import documents
from crosscoref.research.features.parses import read_parsed
from crosscoref.research.features.store import read_vectors, write_vectors
from crosscoref.research.sections import split_revision

from common import DOCUMENTS, FEATURES, METRICS, SYNTAX, gold_path


def embed(plan: Plan, parsed: dict[str, Parsed]) -> np.ndarray:
    tokens = {id_: documents.tokens_in_scope(p, plan.features.scope) for id_, p in parsed.items()}
    if plan.features.document == "sbert":
        texts = [p.join(tokens[id_])[0] for id_, p in parsed.items()]
        return documents.sbert_vectors(texts, *split_revision(plan.features.sbert))
    words = {id_: [p.word[token] for token in tokens[id_]] for id_, p in parsed.items()}
    if plan.features.document == "average":
        return documents.average_vectors([*words.values()], read_vectors(FEATURES / "word.parquet"))
    train = [words[d.id] for d in read_corpus(DOCUMENTS) if d.split == "train"]
    return documents.doc2vec_vectors([*words.values()], train, plan.seed, **dict(plan.doc2vec))


def main(plan: Plan) -> None:
    vectors, scores, about = {}, {}, {}
    if plan.features.document != "none":
        from crosscoref.research.features.probes import probe

        parsed, dev = read_parsed(SYNTAX), read_corpus(gold_path("dev"))
        vectors = dict(zip(parsed, embed(plan, parsed), strict=True))
        matrix = np.array([vectors[document.id] for document in dev])
        scores = {"document_probes": probe(matrix, [d.group for d in dev], plan.probes.folds)}
    if plan.features.document == "sbert":
        from crosscoref.research.features.pretrained import cached_revision

        name, revision = split_revision(plan.features.sbert)
        about["encoder"] = {"name": name, "revision": cached_revision(name, revision)}
    write_vectors(FEATURES / "document.parquet", vectors, **about)
    write_json(METRICS / "document.json", scores)
