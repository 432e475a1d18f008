"""Remembers how a collection is made: its options, and its model."""

import json
import logging
from pathlib import Path
from typing import Any

from crosscoref.collection.database import Database
from crosscoref.errors import CrosscorefError
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.found import READING_FORMAT
from crosscoref.resolve.model import SHIPPED, Model
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)
_USUAL = {"threshold": None, "groups": "auto", "link_names": True}


def options(db: Database, **given: Any) -> dict[str, Any]:
    """The collection's stored options, overridden by the `given` ones that are not None."""
    given = {name: value for name, value in given.items() if value is not None}
    return _USUAL | json.loads(db.setting("options") or "{}") | given


def remember(db: Database, used: dict[str, Any], *, first: bool) -> None:
    """Stores the options of the `first` add, and warns when a later one uses others."""
    if first:
        db.set_setting("options", json.dumps(used))
    for name, usual in json.loads(db.setting("options") or "{}").items():
        if used[name] != usual:
            message = "%s is %s for this add only; the collection's is %s"
            log.warning(message, name, used[name], "the model's own" if usual is None else usual)


def check_model(db: Database, model: Model, path: Path) -> None:
    """Refuses another model. A shipped model's new weights pass, so that a daily job survives a
    release."""
    name, fingerprint = db.setting("model"), db.setting("fingerprint")
    if fingerprint not in (None, model.fingerprint) and not (name == model.name in SHIPPED):
        cause = f"other weights of {name}" if name == model.name else f"{name}, not {model.name}"
        advice = "`crosscoref upgrade` changes its model, and keeps its ids"
        raise CrosscorefError(f"{path}: it was made with {cause}; {advice}")


def adopt_model(db: Database, run: Run) -> None:
    """Makes this run's model the collection's, and drops what other weights made. A document is
    then read again when its story next grows."""
    model = run.model
    if (db.setting("fingerprint"), db.setting("readings")) != (model.fingerprint, READING_FORMAT):
        from crosscoref.collection.placing import index_again  # slow to import

        db.run("DELETE FROM chains")
        index_again(db, run)
        store_lexicon(db, model.lexicon)
    db.set_setting("model", model.name)
    db.set_setting("fingerprint", model.fingerprint)
    db.set_setting("readings", READING_FORMAT)


def store_lexicon(db: Database, lexicon: Lexicon) -> None:
    """Stores the word lists, without the senses, which are large and not needed for names."""
    db.set_setting("lexicon", json.dumps(lexicon.stored() | {"senses": {}}))
