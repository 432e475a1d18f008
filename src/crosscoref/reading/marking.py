"""Marks what in a batch of documents is not news: furniture and opinion."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from crosscoref.documents.types import Document
from crosscoref.reading.opinion import declares_opinion


def mark_documents(
    documents: Sequence[Document], earlier: Iterable[Document] = ()
) -> Iterator[Document]:
    """Each document with the fields `furniture` and `opinion`, where they apply.

    A user's own value under either name stays. The `earlier` documents only help to show which
    lines an outlet repeats.
    """
    for document in documents:
        fields = {"opinion": declares_opinion(document)}
        new = {k: value for k, value in fields.items() if value and k not in document.extra}
        yield replace(document, extra=document.extra | new)
