"""Groups documents by TF-IDF, with term weights from the pile itself."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer

from crosscoref.clustering.linkage import average_linkage, renumber
from crosscoref.research.corpora.types import SPLITS, CorpusDocument
from crosscoref.stories.linking import link, normalize

SIMILARITY = 0.18  # chosen on ECB+ train and dev
_UNSEEN_DOCUMENTS = 50
_BLOCK = 2000  # clusters compared all against all
_NAME = re.compile(r"(?<=[a-z,])\s+[A-Z]\w+|\b\d\w+")


def group_documents(
    texts: Iterable[str],
    similarity: float = SIMILARITY,
    block: int = _BLOCK,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Story numbers, [n_documents], by average linkage on TF-IDF cosines.

    Up to `block` documents this is exact. Beyond, each round compares only near neighbours.
    """

    def by_cosine(means: sparse.csr_matrix) -> np.ndarray:
        # The dot product of two clusters' means is the mean cosine of their documents.
        chosen = _compact(means)
        return average_linkage((chosen @ chosen.T).toarray().clip(max=1), similarity)

    return link(tfidf(texts), lambda _, means: partial(by_cosine, means), block, start)


def with_groups(documents: list[CorpusDocument]) -> list[CorpusDocument]:
    """Finds the stories of documents that name none. If there are too few topics to fill the
    splits, each story is its own topic."""
    ungrouped = [document for document in documents if not (document.group or document.topic)]
    numbers = group_documents(document.text for document in ungrouped).tolist() if ungrouped else []
    found = {d.id: f"story-{number}" for d, number in zip(ungrouped, numbers, strict=True)}
    documents = [replace(d, group=d.group or d.topic or found[d.id]) for d in documents]
    enough_topics = len({document.topic for document in documents}) >= len(SPLITS)
    return [replace(d, topic=d.topic if enough_topics and d.topic else d.group) for d in documents]


def tfidf(texts: Iterable[str]) -> sparse.csr_matrix:
    """Unit rows over hashed words and word pairs: [n_documents, n_buckets]."""
    hasher = HashingVectorizer(
        n_features=2**22,
        ngram_range=(1, 2),
        stop_words="english",
        strip_accents="unicode",
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    remaining, parts = iter(texts), []
    while chunk := list(islice(remaining, 1000)):
        words = hasher.transform(chunk)
        words.data = 1 + np.log(words.data)
        # Names and numbers are what tells look-alike stories apart.
        names = hasher.transform(" ".join(_NAME.findall(text)) for text in chunk)
        parts.append(words + 0.5 * words.multiply(names.sign()))
    counts = _compact(sparse.vstack(parts, "csr"))
    if not counts.nnz:
        return sparse.csr_matrix((counts.shape[0], 1), dtype=np.float32)
    frequency = np.bincount(counts.indices)
    # Imagined unrelated documents keep the words that a tiny pile shares from counting as common.
    idf = 1 + np.log((counts.shape[0] + _UNSEEN_DOCUMENTS) / (frequency + 1))
    # A term of one document only lengthens its vector. In a large pile that is noise; in a tiny
    # one it is all that tells two documents apart.
    idf[frequency == 1] *= 0.4 / (1 + counts.shape[0] / _UNSEEN_DOCUMENTS)
    counts.data *= idf.astype("f4")[counts.indices]
    return normalize(counts)


def _compact(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """The matrix without its empty columns."""
    used = np.zeros(matrix.shape[1], dtype=bool)
    used[matrix.indices] = True
    columns = (np.cumsum(used, dtype=np.int32) - 1)[matrix.indices]
    shape = (matrix.shape[0], max(int(used.sum()), 1))
    return sparse.csr_matrix((matrix.data, columns, matrix.indptr), shape)


def kmeans_groups(texts: list[str], k: int, seed: int = 0) -> np.ndarray:
    """The recipe of Barhom et al. (2019), which must be told the number of stories."""
    limits = {"min_df": 3, "max_df": 0.5} if len(texts) >= 20 else {}
    vectors = TfidfVectorizer(ngram_range=(1, 3), stop_words="english", **limits).fit_transform(
        texts
    )
    model = KMeans(min(k, len(texts)), n_init=20, max_iter=200, random_state=seed)
    return renumber(model.fit_predict(vectors))
