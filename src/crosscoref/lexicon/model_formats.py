"""Brings the files of an older model folder up to today's format, as they are opened."""

from pathlib import Path
from typing import Any

# The word lists of a folder of format 1 or 2, which holds none.
SHIPPED_LEXICON = Path(__file__).parents[1] / "models" / "fast" / "lexicon.json"

# By part: the settings that its older files leave out, with the values that they were trained with.
_LEFT_OUT: dict[str, dict[str, Any]] = {
    "chain": {
        "vetoes": "names quantity count gender measure generic day "
        "date weekday amount status speech participants opposites".split(),
        "growth": 0,
    },
    "linker": {"vetoes": ["names", "quantity", "gender", "number"], "eagerness": 1.0},
    "roles": {"n_roles": 4},
}
_DROPPED = {"lexicon": ("edition", "opposites")}


def upgraded(part: str, stored: dict[str, Any]) -> dict[str, Any]:
    """A part's settings as they would be stored today."""
    kept = {name: value for name, value in stored.items() if name not in _DROPPED.get(part, ())}
    return _LEFT_OUT.get(part, {}) | kept
