"""Brings the files of an older model folder up to today's format, as they are opened."""

from pathlib import Path
from typing import Any

# A folder of format 1 or 2 takes this one's word lists, and its weights for stories' terms.
SHIPPED_FOLDER = Path(__file__).parents[1] / "models" / "accurate"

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


def upgraded(part: str, stored: dict[str, Any]) -> dict[str, Any]:
    """A part's settings as they would be stored today."""
    return _LEFT_OUT.get(part, {}) | stored
