"""The user's files that parameters name. DVC cannot depend on them: a value may be no path, such
as "glove", or come from a variant. So their digests go into the stages' plans."""

from pathlib import Path

from crosscoref.environment import CHIRPS, ELMO, PUBLISHED_GROUPS, mirrored
from crosscoref.experiments.variants import Flat

_PATH_OR_NAME = (
    "features.word",
    "features.context",
    "features.sentence",
    "features.sbert",
    "barhom.paraphrases",
    "cross_encoder.name",
    "reader.name",
)
_MIRRORED = {"elmo": ELMO, "chirps": CHIRPS, "published": PUBLISHED_GROUPS}


def own_files(values: Flat) -> list[Path]:
    """The files and folders that exist. `values` may be only those of one stage."""
    names = [values[key].removeprefix("elmo:") for key in _PATH_OR_NAME if values.get(key)]
    names += values.get("corpus.score_on", [])
    if values.get("groups.method") == "published":
        names.append("published")
    paths = (mirrored(_MIRRORED[name]) if name in _MIRRORED else Path(name) for name in names)
    return [path for path in dict.fromkeys(paths) if path and path.exists()]
