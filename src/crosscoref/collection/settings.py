"""What a collection remembers of how it is made: its options, and its model."""

import json
import logging
from pathlib import Path
from typing import Any

from crosscoref.collection.ledger import Ledger
from crosscoref.collection.store import Database
from crosscoref.errors import CrosscorefError
from crosscoref.inference.model import SHIPPED, Model
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)
_USUAL = {"threshold": None, "groups": "auto", "link_names": True}


def options(db: Database, **given: Any) -> dict[str, Any]:
    """The collection's own, but for those that are `given` a value."""
    given = {name: value for name, value in given.items() if value is not None}
    return _USUAL | json.loads(db.setting("options") or "{}") | given


def remember(db: Database, used: dict[str, Any], *, first: bool) -> None:
    """A collection that began in format 1 has no options of its own."""
    if first:
        db.run("REPLACE INTO settings VALUES ('options', ?)", json.dumps(used))
    for name, own in json.loads(db.setting("options") or "{}").items():
        if used[name] != own:
            told = "the model's own" if own is None else own
            log.warning(
                "%s is %s for this add only; the collection's is %s", name, used[name], told
            )


def _differs(db: Database, model: Model) -> bool:
    return db.setting("fingerprint") not in (None, model.fingerprint)


def adopt(ledger: Ledger, run: Run) -> None:
    db, model = ledger.db, run.model
    if _differs(db, model):
        _forget_weights(db, run)
    ledger.linked = model.has("linker")
    ledger.lexicon = model.lexicon
    values = {"model": model.name, "fingerprint": model.fingerprint, "linked": ledger.linked}
    if db.setting("fingerprint") != model.fingerprint:
        values["lexicon"] = json.dumps(model.lexicon.stored() | {"senses": {}})
        values["ranker"] = json.dumps(model.ranker and vars(model.ranker), default=sorted)
    db.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())


def _forget_weights(db: Database, run: Run) -> None:
    """Drops what other weights made. A document is read again when its story next grows."""
    from crosscoref.collection.placing import index_document  # slow to import

    db.run("DELETE FROM chains")
    db.run("UPDATE documents SET encoded = 0 WHERE encoded")
    numbers = db.column("SELECT number FROM documents")
    with run.bar("Indexing documents for new weights", len(numbers)) as bar:
        for number in numbers:
            index_document(db, run.model, number)
            bar.update()


def check_model(db: Database, model: Model, path: Path) -> None:
    """A shipped model's new weights are welcome, so that a daily job survives a release."""
    own = db.setting("model")
    if _differs(db, model) and not (own == model.name and own in SHIPPED):
        cause = f"other weights of {own}" if own == model.name else f"{own}, not {model.name}"
        advice = "`crosscoref upgrade` changes its model, and keeps its ids"
        raise CrosscorefError(f"{path}: it was made with {cause}; {advice}")
