"""A static vector for each word of the corpus."""

from typing import Any

from crosscoref.errors import CrosscorefError
from crosscoref.features.store import write_vectors
from crosscoref.features.words import word_vectors
from crosscoref.syntax.parsed import read_parsed

from common import FEATURES, SYNTAX, stage, stand_in_advice


def main(plan: Any) -> None:
    vectors = {}
    if plan.source != "none":
        words = (word for parsed in read_parsed(SYNTAX).values() for word in parsed.word)
        try:
            vectors = word_vectors(plan.source, words)
        except CrosscorefError as error:
            raise stand_in_advice(error) if plan.source == "glove" else error from None
    write_vectors(FEATURES / "word.parquet", vectors, source=plan.source)


stage(main, "embed_word")
