"""Parses every document."""

from tqdm import tqdm

from crosscoref.lexicon.lists import Lexicon
from crosscoref.research.corpora.parsing import parse_corpus_document
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.parses import write_parsed

from common import DOCUMENTS, LEXICON, SYNTAX


def main(plan: Plan) -> None:
    own_tokens = plan.syntax.tokens == "corpus"
    documents = tqdm(read_corpus(DOCUMENTS), desc="Parsing", unit="doc", mininterval=2)
    lexicon = Lexicon.load(LEXICON)
    parsed = {d.id: parse_corpus_document(d, lexicon, own_tokens=own_tokens) for d in documents}
    write_parsed(SYNTAX, parsed)
