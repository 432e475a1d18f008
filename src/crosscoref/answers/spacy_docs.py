"""Turns resolved documents into spaCy's Docs, with a span group for each cluster."""

import re
from collections.abc import Iterable, Iterator

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from crosscoref.documents.fields import cluster_id
from crosscoref.documents.types import Document


def spacy_docs(documents: Iterable[Document], nlp: Language | None) -> Iterator[Doc]:
    tokenize = (nlp or spacy.blank("en")).tokenizer
    for document in documents:
        doc = tokenize(re.sub("[\ud800-\udfff]", "\ufffd", document.text))  # spaCy needs UTF-8
        doc.user_data |= {"id": document.id, "group": document.group}
        for mention in document.mentions or ():
            span = doc.char_span(mention.start, mention.end, mention.kind, alignment_mode="expand")
            doc.spans.setdefault(cluster_id(document, mention)).append(span)
        yield doc
