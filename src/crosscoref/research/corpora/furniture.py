"""Lines that are model-labelled as furniture or news. `labels/furniture.md` is their guide."""

from collections import defaultdict
from pathlib import Path

from crosscoref.documents.types import Range
from crosscoref.files import read_text

_LABELS = Path(__file__).parent / "labels"


def line_labels(path: Path = _LABELS / "furniture.tsv") -> dict[str, dict[Range, str]]:
    """Each line's label, by article and character range: "furniture", "news" or "unsure"."""
    labels: dict[str, dict[Range, str]] = defaultdict(dict)
    for row in read_text(path).splitlines():
        id_, start, end, label = row.split("\t")
        labels[id_][int(start), int(end)] = label
    return labels


def invented_lines() -> dict[str, str]:
    """Maps each invented line to its label."""
    rows = read_text(_LABELS / "furniture-invented.tsv").splitlines()
    return {line: label for label, line in (row.split("\t") for row in rows)}
