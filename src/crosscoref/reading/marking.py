"""Marks what in a batch of documents is not news: furniture and opinion."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from crosscoref.documents.fields import with_marks
from crosscoref.documents.types import Document
from crosscoref.reading.furniture import Habits, find_furniture, shipped_furniture_model
from crosscoref.reading.opinion import declares_opinion


def marks_of(
    documents: Sequence[Document], earlier: Iterable[Document] = ()
) -> Iterator[dict[str, Any]]:
    """Each document's `furniture` and `opinion`, where it has any.

    The `earlier` documents only help to show which lines an outlet repeats.
    """
    habits, model = Habits(chain(earlier, documents)), shipped_furniture_model()
    for document in documents:
        furniture = [list(span) for span in find_furniture(document, habits, model)]
        marks = {"furniture": furniture, "opinion": declares_opinion(document)}
        yield {name: mark for name, mark in marks.items() if mark}


def mark_documents(documents: Sequence[Document]) -> Iterator[Document]:
    return map(with_marks, documents, marks_of(documents))
