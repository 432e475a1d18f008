"""Document vectors: the three kinds of Nelissen (2022), section 4.4."""

import itertools
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from crosscoref.reading.syntax.parsed import Parsed


def tokens_in_scope(parsed: Parsed, scope: str) -> list[int]:
    tokens = np.flatnonzero(parsed.annotated).tolist() if scope == "annotated" else []
    return tokens or list(range(len(parsed)))


def average_vectors(documents: list[list[str]], words: Mapping[str, np.ndarray]) -> np.ndarray:
    """Each document's mean word vector: [n_documents, dim]."""
    zeros = np.zeros_like(next(iter(words.values())))
    return np.array([sum((words[w] for w in d), zeros) / max(len(d), 1) for d in documents])


def doc2vec_vectors(
    documents: list[list[str]], train: list[list[str]], seed: int, **settings: Any
) -> np.ndarray:
    """[n_documents, vector_size]. Every split is inferred, so that all have one distribution."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument
    from gensim.models.doc2vec_inner import train_document_dbow, train_document_dm

    tagged = [TaggedDocument([w.lower() for w in words], [n]) for n, words in enumerate(train)]
    model = Doc2Vec(tagged, seed=seed, workers=1, **settings)
    step = train_document_dm if model.dm else train_document_dbow

    def infer(words: list[str]) -> np.ndarray:
        # gensim's infer_vector seeds itself from Python's salted hash, so it is not repeatable.
        model.random = np.random.RandomState(zlib.crc32(" ".join(words).encode(), seed))
        vector = ((model.random.rand(1, model.vector_size) - 0.5) / model.vector_size).astype("f4")
        frozen_model = {
            "learn_words": False,
            "learn_hidden": False,
            "doctags_lockf": np.ones(1, "f4"),
        }
        for rate in np.linspace(model.alpha, model.min_alpha, model.epochs):
            step(model, words, [0], rate, doctag_vectors=vector, **frozen_model)
        return vector[0]

    return np.array([infer([word.lower() for word in words]) for words in documents])


def sbert_vectors(texts: list[str], name: str, revision: str | None = None) -> np.ndarray:
    """[n_documents, dim]. A text longer than the model's window is the mean of its pieces."""
    from sentence_transformers import SentenceTransformer

    from crosscoref import hardware
    from crosscoref.research.features.pretrained import pretrained

    device = hardware.device()
    # Without its list of modules, a model cached as a bare encoder would pool differently.
    model = pretrained(
        SentenceTransformer, name, revision, needs="modules.json", device=str(device)
    )
    model.to(hardware.precision(device))
    size = int(model.max_seq_length or 512) - 8  # a piece may tokenise a little differently
    pieces, owners = [], []
    for owner, text in enumerate(texts):
        offsets = model.tokenizer(text, return_offsets_mapping=True, add_special_tokens=False)
        cuts = [0, *(start for start, _ in offsets["offset_mapping"][size::size]), len(text)]
        pieces += [text[start:end] for start, end in itertools.pairwise(cuts)]
        owners += [owner] * (len(cuts) - 1)
    encoded = model.encode(pieces, batch_size=16, show_progress_bar=True)
    vectors = np.zeros((len(texts), encoded.shape[1]), dtype=np.float32)
    np.add.at(vectors, owners, encoded * np.array([len(piece) + 1 for piece in pieces])[:, None])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
