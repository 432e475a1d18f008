"""What a collection remembers of how it is made: its options, and its model."""

import json
import logging
from pathlib import Path
from typing import Any

from crosscoref.collection.database import Database
from crosscoref.collection.ledger import Ledger
from crosscoref.errors import CrosscorefError
from crosscoref.lexicon.lists import Lexicon
from crosscoref.resolve.model import SHIPPED, Model
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)
_USUAL = {"threshold": None, "groups": "auto", "link_names": True}


def options(db: Database, **given: Any) -> dict[str, Any]:
    """The collection's own, but for those that are `given` a value."""
    given = {name: value for name, value in given.items() if value is not None}
    return _USUAL | json.loads(db.setting("options") or "{}") | given


def remember(db: Database, used: dict[str, Any], *, first: bool) -> None:
    """Stores the options of the `first` add, and warns when a later one uses others."""
    if first:
        db.set_setting("options", json.dumps(used))
    for name, usual in json.loads(db.setting("options") or "{}").items():
        if used[name] != usual:
            shown = "the model's own" if usual is None else usual
            log.warning(
                "%s is %s for this add only; the collection's is %s", name, used[name], shown
            )


def _differs(db: Database, model: Model) -> bool:
    return db.setting("fingerprint") not in (None, model.fingerprint)


def adopt(ledger: Ledger, run: Run) -> None:
    """Makes this run's model the collection's."""
    db, model = ledger.db, run.model
    if _differs(db, model):
        _forget_weights(db, run)
    if db.setting("fingerprint") != model.fingerprint or db.setting("lexicon") is None:
        store_lexicon(db, model.lexicon)
    ledger.linked, ledger.lexicon = model.finds_chains, model.lexicon
    db.set_setting("model", model.name)
    db.set_setting("fingerprint", model.fingerprint)
    db.set_setting("linked", ledger.linked)


def store_lexicon(db: Database, lexicon: Lexicon) -> None:
    """Without its senses, which are large and play no part in reading names."""
    db.set_setting("lexicon", json.dumps(lexicon.stored() | {"senses": {}}))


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
    """Refuses another model. A shipped model's new weights pass, so that a daily job survives a
    release."""
    stored = db.setting("model")
    if _differs(db, model) and not (stored == model.name and stored in SHIPPED):
        same_name = stored == model.name
        cause = f"other weights of {stored}" if same_name else f"{stored}, not {model.name}"
        advice = "`crosscoref upgrade` changes its model, and keeps its ids"
        raise CrosscorefError(f"{path}: it was made with {cause}; {advice}")
