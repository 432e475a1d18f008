"""Writes the brief: a chronology as a small file that can be forwarded."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from crosscoref.answers.brief import markdown, page, table, word
from crosscoref.answers.brief.content import compose
from crosscoref.chronology.types import Development
from crosscoref.documents.outputs import BRIEF, replacing
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError

_FORMATS = {
    ".html": page.render,
    ".md": markdown.render,
    ".docx": word.render,
    ".csv": table.render,
}
BRIEF_ENDINGS = tuple(_FORMATS)


def write_brief(
    path: Path,
    sections: Iterable[tuple[str, Sequence[Development]]],
    documents: Iterable[Document],
    *,
    since: str | None = None,
    until: str | None = None,
) -> None:
    """Write titled lists of developments, in the order given, in the format of the path's ending.

    `since` and `until` select nothing here: they tell the reader which period was asked for.
    """
    if path.suffix.lower() not in _FORMATS:
        raise CrosscorefError(f"{path}: a brief's name must end in {', '.join(BRIEF_ENDINGS)}")
    content = _FORMATS[path.suffix.lower()](compose(sections, documents, since, until))
    with replacing(path, BRIEF) as scratch:
        scratch.write_bytes(content)
