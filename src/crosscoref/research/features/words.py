"""Static word vectors: spaCy's, GloVe through gensim, or the user's own file."""

import gzip
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from sys import stderr
from typing import IO, Any

import numpy as np
from tqdm import tqdm

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.reading.syntax.spacy_model import load_spacy

GLOVE = "glove-wiki-gigaword-300"
UNKNOWN = "unk"


def word_vectors(source: str, words: Iterable[str]) -> dict[str, np.ndarray]:
    """A vector for each word: its own, else its lower case's, else that of "unk", else zeros."""
    forms = {word: (word, _bare(word), _bare(word).lower(), UNKNOWN) for word in sorted(set(words))}
    wanted = {form for options in forms.values() for form in options}
    known: Mapping[str, Any]
    if source == "spacy":
        vocab = load_spacy().vocab
        known = {form: vocab.get_vector(form) for form in wanted if vocab.has_vector(form)}
        dim = vocab.vectors_length
    else:
        known, dim = read_word_vectors(find_glove() if source == "glove" else Path(source), wanted)
    zeros = np.zeros(dim, dtype=np.float32)
    return {
        word: next((known[form] for form in options if form in known), zeros)
        for word, options in forms.items()
    }


def _bare(word: str) -> str:
    return word.removesuffix("'s").strip("'\"") or word


def find_glove() -> Path:
    import gensim.downloader

    # gensim asks the network for its catalogue even when it has the file.
    cached = Path(gensim.downloader.BASE_DIR, GLOVE, f"{GLOVE}.gz")
    try:
        with redirect_stdout(stderr):
            return cached if cached.exists() else Path(gensim.downloader.load(GLOVE, True))
    except Exception as error:  # gensim raises a bare Exception for a bad checksum
        raise CrosscorefError(f"could not download {GLOVE}: {first_line(error)}") from None


def read_word_vectors(path: Path, wanted: set[str]) -> tuple[dict[str, np.ndarray], int]:
    """The wanted words of a GloVe or word2vec text file, and its dimension."""
    vectors: dict[str, np.ndarray] = {}
    dim = 0
    for number, line in enumerate(tqdm(_lines(path), desc=path.name, delay=2), 1):
        fields = line.removeprefix(b"\xef\xbb\xbf").split()
        if not fields or (not dim and len(fields) == 2 and all(map(bytes.isdigit, fields))):
            continue
        is_first, dim = not dim, dim or len(fields) - 1
        # Some published words contain spaces, so the numbers are counted from the end.
        word = b" ".join(fields[: -dim or None]).decode("utf-8", "replace")
        try:
            if not dim or not word:
                raise ValueError
            if is_first or word in wanted:
                vector = np.array(fields[-dim:], dtype=np.float32)
                if not np.isfinite(vector).all():
                    raise ValueError
                if word in wanted:
                    vectors.setdefault(word, vector)
        except ValueError:
            expected = f"a word and {dim or 'its'} numbers, as UTF-8 text"
            raise CrosscorefError(f"{path}:{number}: expected {expected}") from None
    if not vectors:
        raise CrosscorefError(f"{path}: it has a vector for none of the corpus's words")
    return vectors, dim


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with ExitStack() as stack:
            file: IO[bytes] | gzip.GzipFile = stack.enter_context(path.open("rb"))
            magic = file.read(4)
            file.seek(0)
            if magic.startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.open(file))
            elif magic == b"PK\x03\x04":
                archive = stack.enter_context(zipfile.ZipFile(file))
                file = stack.enter_context(archive.open(_member(path, archive.namelist())))
            yield from file
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise CrosscorefError(f"{path}: cannot be read: {first_line(error)}") from None


def _member(path: Path, names: list[str]) -> str:
    """The only file in a zip, or the 300-dimensional one of several, as in glove.6B.zip."""
    names = [name for name in names if not name.endswith("/") and "__MACOSX" not in name]
    chosen = names if len(names) == 1 else [name for name in names if "300d" in name]
    if len(chosen) != 1:
        raise CrosscorefError(f"{path}: holds {len(names)} files; unzip the one that you want")
    return chosen[0]
