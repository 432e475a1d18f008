"""Finds the user's own files that parameters name, such as a corpus or word vectors.

DVC cannot depend on them: a value may be no path, such as "glove", or come from a variant. So
their digests go into the stages' plans. An experiment runs in a temporary copy that holds only
what Git tracks, so its stages read these files from the repository that it came from.
"""

from pathlib import Path
from typing import Any

from crosscoref.environment import CHIRPS, ELMO, PUBLISHED_GROUPS, mirrored
from crosscoref.research.experiments.repository import origin
from crosscoref.research.experiments.variants import ENCODER_KEYS, Flat, flatten, nest
from crosscoref.resolve.model import SHIPPED

_PATH_KEYS = ("corpus.path", "groups.table")
_PATH_OR_NAME_KEYS = ("features.word", "barhom.paraphrases", "article_reader.start", *ENCODER_KEYS)
_MIRRORED = {"elmo": ELMO, "chirps": CHIRPS, "published": PUBLISHED_GROUPS}
_NEVER_PATHS = {"none", "spacy", "glove", "mined", *_MIRRORED, *SHIPPED}


def located(name: str) -> str:
    """`name`, changed if necessary so that it leads to the user's file from the current folder."""
    prefix = "elmo:" if name.startswith("elmo:") else ""
    path = origin() / name.removeprefix(prefix)
    if name in _NEVER_PATHS or origin() == Path.cwd() or not path.exists():
        return name
    return f"{prefix}{path}"


def with_files_located(plan: dict[str, Any]) -> dict[str, Any]:
    """The entries of `corpus.score_on` stay as they are, since they also name splits."""
    values = flatten(plan)
    keys = [key for key in (*_PATH_KEYS, *_PATH_OR_NAME_KEYS) if key in values]
    return nest(values | {key: located(values[key]) for key in keys})


def own_files(values: Flat) -> list[Path]:
    """The files and folders that `values` name. These may be only the values of one stage."""
    names = [values[key] for key in _PATH_OR_NAME_KEYS if key in values]
    names += values.get("corpus.score_on", [])
    optional = [mirrored(_MIRRORED[name]) for name in names if name in _MIRRORED]
    if values.get("groups.method") == "published":
        optional.append(mirrored(PUBLISHED_GROUPS))
    optional.append(SHIPPED.get(values.get("article_reader.start", "")))
    optional += [Path(located(n).removeprefix("elmo:")) for n in names if n not in _NEVER_PATHS]
    # A required file is watched even while it is missing, so that its arrival is noticed.
    required = [Path(located(values[key])) for key in _PATH_KEYS if key in values]
    return list(dict.fromkeys([*required, *(path for path in optional if path and path.exists())]))
