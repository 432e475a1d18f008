"""Marks what in a batch of documents is not news: furniture and opinion."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from crosscoref.documents.types import Document
from crosscoref.reading.furniture import Habits, find_furniture, shipped_furniture_model
from crosscoref.reading.opinion import declares_opinion


def mark_documents(
    documents: Sequence[Document], earlier: Iterable[Document] = ()
) -> Iterator[Document]:
    """Each document with the fields `furniture` and `opinion`, where they apply.

    A user's own value under either name stays. The `earlier` documents only help to show which
    lines an outlet repeats.
    """
    habits, model = Habits(chain(earlier, documents)), shipped_furniture_model()
    for document in documents:
        furniture = [list(span) for span in find_furniture(document, habits, model)]
        fields = {"furniture": furniture, "opinion": declares_opinion(document)}
        new = {
            name: value for name, value in fields.items() if value and name not in document.extra
        }
        yield replace(document, extra=document.extra | new)
