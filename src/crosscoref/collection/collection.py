"""The door to a collection. Each method is one transaction, and imports only what it needs."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from crosscoref.collection import corrections, reading, store
from crosscoref.collection.documents import Unnumbered, columns, compare, identified, take_out
from crosscoref.collection.ledger import Ledger
from crosscoref.documents.dates import document_dates
from crosscoref.documents.spool import Spool
from crosscoref.errors import CrosscorefError
from crosscoref.inference.model import SHIPPED, Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)


class Added(NamedTuple):
    """The ids of the documents that were given to `add`."""

    added: list[str]
    replaced: list[str]
    updated: list[str]  # only fields of the user's own had changed
    unchanged: list[str]


class Collection:
    """Documents and their clusters in one SQLite file, which is made if it is missing.

    model: "accurate", "fast" or an exported model's folder. By default the collection's own, or
        "accurate" for a new one.
    """

    def __init__(self, path: str | Path, model: str | Path | None = None) -> None:
        self.path, self._choice = Path(path), model
        self._model = None if model is None else Model(model)
        store.create(self.path)

    def add(
        self,
        documents: Any,
        *,
        threshold: float | None = None,
        groups: Literal["auto", "one"] = "auto",
        link_names: bool = True,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
        text_column: str = "text",
        id_column: str | None = None,
        title_column: str | None = None,
        date_column: str = "date",
    ) -> Added:
        """Put documents into the stories and clusters that there are, or into new ones.

        The arguments are those of `Resolver.resolve`. A killed call changes nothing, and the same
        call then goes on where it was.
        """
        with self._changing() as ledger:
            db = ledger.db
            run = Run(self._opened(db), threshold, groups, workers, scheduler, progress)
            self._check_model(db, run.model)
            names = Unnumbered(text_column, id_column, title=title_column, date=date_column)
            spool = run.accept(identified(documents, names))
            dates, report, new = document_dates(spool, date_column), Added([], [], [], []), []
            for index, document in enumerate(spool):
                state = compare(db, document, dates[index])
                getattr(report, state).append(document.id)
                if state == "updated":
                    fields = columns(document, None)["fields"]
                    db.run("UPDATE documents SET fields = ? WHERE id = ?", fields, document.id)
                elif state != "unchanged":
                    new.append(index)
            if new:
                from crosscoref.collection import adding  # loads PyTorch

                _adopt(ledger, run)
                batch = Spool(spool[index] for index in new), [dates[index] for index in new]
                adding.add(ledger, run, *batch, self._work_dir, link_names=link_names)
                ledger.settle()
                shutil.rmtree(self._work_dir, ignore_errors=True)
        if report.replaced:
            log.warning("replaced the earlier version of %s", _some(report.replaced))
        return report

    def remove(self, *ids: str | Iterable[str]) -> None:
        """Take documents out, and erase their text from the file."""
        with self._changing(thorough=True) as ledger:
            db, listed = ledger.db, _listed(ids)
            copies = db.column(
                f"""SELECT d.id FROM documents d JOIN documents o ON o.number = d.original
                WHERE o.id {store.AMONG} AND d.id NOT {store.AMONG} ORDER BY d.number""",
                *(listed, listed),
            )
            for id_ in listed:
                if not db.one("SELECT 1 FROM documents WHERE id = ?", id_):
                    raise CrosscorefError(f"{self.path}: no document has the id {id_!r}")
                take_out(ledger, id_)
            ledger.settle()
            store.ask_for_scrub(db)
            shutil.rmtree(self._work_dir, ignore_errors=True)  # a killed `add` may have read them
        if copies:
            log.warning("copies of the removed text stay in the collection: %s", _some(copies))

    def merge(self, *ids: str | Iterable[str]) -> str:
        """Make one cluster of several, now and in later additions. Returns its id, the oldest."""
        if len(listed := _listed(ids)) < 2:
            raise CrosscorefError("merging needs the ids of two clusters or more")
        with self._changing() as ledger:
            clusters = [self._cluster(ledger.db, id_) for id_ in listed]
            with self._blaming(listed):
                return _settled(ledger, corrections.merge(ledger, clusters))

    def split(self, id: str, *wordings: str | Iterable[str]) -> str:
        """Move a cluster's mentions with these wordings or names, now and in later additions, to
        a new cluster. Returns its id."""
        if not (listed := _listed(wordings)):
            raise CrosscorefError("splitting needs a wording")
        with self._changing() as ledger:
            cluster = self._cluster(ledger.db, id)
            with self._blaming([id]):
                return _settled(ledger, corrections.split(ledger, cluster, listed))

    def upgrade(self, *, progress: bool | None = None) -> None:
        """Make this model the collection's. Mentions, clusters, ids and corrections stay."""
        with self._changing(thorough=True) as ledger:
            _adopt(ledger, Run(self._opened(ledger.db), progress=progress))

    def result(self) -> Result:
        """The collection as it is now, with documents in the order in which they were added."""
        with store.transaction(self.path) as db:
            return reading.everything(db)

    def close(self) -> None:
        """Frees the model. The file is open only during a call."""
        self._model = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Collection({str(self.path)!r})"

    @property
    def _work_dir(self) -> Path:
        return self.path.with_name(f".{self.path.name}.work")

    @contextmanager
    def _changing(self, *, thorough: bool = False) -> Iterator[Ledger]:
        with store.transaction(self.path, write=True, thorough=thorough) as db:
            yield Ledger(db)

    @contextmanager
    def _blaming(self, ids: list[str]) -> Iterator[None]:
        try:
            yield
        except CrosscorefError as error:
            raise CrosscorefError(f"{self.path}: {', '.join(ids)}: {error}") from None

    def _cluster(self, db: store.Database, id_: str) -> int:
        if not (number := reading.cluster_number(db, id_)):
            raise CrosscorefError(f"{self.path}: no cluster has the id {id_!r}; `find` lists ids")
        return number

    def _opened(self, db: store.Database) -> Model:
        self._model = self._model or Model(self._choice or db.setting("model") or "accurate")
        return self._model

    def _check_model(self, db: store.Database, model: Model) -> None:
        """A shipped model's new weights are welcome, so that a daily job survives a release."""
        own = db.setting("model")
        if _differs(db, model) and not (own == model.name and own in SHIPPED):
            cause = f"other weights of {own}" if own == model.name else f"{own}, not {model.name}"
            advice = "`crosscoref upgrade` changes its model, and keeps its ids"
            raise CrosscorefError(f"{self.path}: it was made with {cause}; {advice}")


def _listed(values: tuple[Any, ...]) -> list[str]:
    """Given one by one, or in a list. Repeats are dropped."""
    lists = (v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in values)
    return [*dict.fromkeys(str(value) for own in lists for value in own)]


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + f" and {len(ids) - 5:,} more" * (len(ids) > 5)


def _settled(ledger: Ledger, cluster: int) -> str:
    ledger.settle()
    return ledger.db.one("SELECT id FROM clusters WHERE number = ?", cluster)


def _differs(db: store.Database, model: Model) -> bool:
    return db.setting("fingerprint") not in (None, model.fingerprint)


def _adopt(ledger: Ledger, run: Run) -> None:
    db, model = ledger.db, run.model
    if _differs(db, model):
        from crosscoref.collection.adding import forget_weights

        forget_weights(db, run)
    ledger.linked = model.has("linker")
    values = {"model": model.name, "fingerprint": model.fingerprint, "linked": ledger.linked}
    db.executemany("REPLACE INTO settings VALUES (?, ?)", values.items())
