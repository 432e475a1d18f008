"""A static vector for each word of the corpus."""

from crosscoref.errors import CrosscorefError
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.parses import read_parsed
from crosscoref.research.features.store import write_vectors
from crosscoref.research.features.words import word_vectors

from common import FEATURES, SYNTAX, stand_in_advice


def main(plan: Plan) -> None:
    source, vectors = plan.features.word, {}
    if source != "none":
        words = (word for parsed in read_parsed(SYNTAX).values() for word in parsed.word)
        try:
            vectors = word_vectors(source, words)
        except CrosscorefError as error:
            raise stand_in_advice(error) if source == "glove" else error from None
    write_vectors(FEATURES / "word.parquet", vectors, source=source)
