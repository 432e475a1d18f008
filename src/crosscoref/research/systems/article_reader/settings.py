"""The section `article_reader` of params.yaml."""

from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.research.sections import Count, Positive, Section
from crosscoref.resolve.model import SHIPPED


class ArticleReaderSettings(Section):
    start: str
    encoder: str
    depth: Count
    tuned: Count
    rank: Count
    epochs: Count
    learning_rate: Positive


def start_folder(start: str) -> Path | None:
    """The folder of the reader that `article_reader.start` names, if it names one."""
    if start == "none":
        return None
    folder = SHIPPED.get(start, Path(start))
    if not (folder / "reader.json").is_file():
        raise CrosscorefError(
            f"article_reader.start: {start} is not a reader; choose none, accurate, or a folder "
            "that has a reader.json"
        )
    return folder
