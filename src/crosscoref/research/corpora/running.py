"""TNE's train split, with the running stories that are model-labelled among its articles."""

from dataclasses import replace
from pathlib import Path

from crosscoref.files import read_text
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.types import CorpusDocument

_LABELS = Path(__file__).parent / "labels" / "tne-stories.txt"


def running_stories() -> list[CorpusDocument]:
    """An article's `group` is its story, and empty where that is in doubt."""
    lines = [line.split() for line in read_text(_LABELS).splitlines()]
    story = {id_: "" if ids[0] == "?" else ids[0] for ids in lines for id_ in ids}
    return [replace(d, group=story.get(d.id, d.group)) for d in load_corpus("tne", "train")]
