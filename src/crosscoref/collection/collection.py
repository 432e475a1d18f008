"""The door to a collection. Each method is one transaction, and imports only what it needs."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from crosscoref.chronology.developments import date_order
from crosscoref.chronology.types import Development
from crosscoref.collection import corrections, developments, history, reading, settings, store
from crosscoref.collection import known as listing
from crosscoref.collection.documents import take_out
from crosscoref.collection.hashes import hashed
from crosscoref.collection.history import Correction, recording
from crosscoref.collection.identifying import Incoming, Unnumbered, reconcile
from crosscoref.collection.ledger import CLUSTERS, STORIES, Ledger
from crosscoref.documents.dates import document_dates
from crosscoref.documents.spool import Spool
from crosscoref.errors import CrosscorefError, and_more
from crosscoref.inference.entries import read_entries
from crosscoref.inference.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)


class _Ids(NamedTuple):
    added: list[str]
    replaced: list[str]
    updated: list[str]  # only fields of the user's own had changed
    unchanged: list[str]


class Added(_Ids):
    """The ids of the documents that were given to `add`; and, outside the tuple, what is new."""

    developments: list[Development]  # those that it brought, by date
    new_stories: list[str]
    story_titles: dict[str | None, str]  # of the stories that changed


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
        groups: Literal["auto", "one"] | None = None,
        link_names: bool | None = None,
        known: Any = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | None = None,
        text_column: str = "text",
        id_column: str | None = None,
        title_column: str | None = None,
        date_column: str = "date",
        group_column: str | None = None,
    ) -> Added:
        """Put documents into the stories and clusters that there are, or into new ones.

        The arguments are those of `Resolver.resolve`, and the column that holds given groups. If
        `threshold`, the groups or `link_names` are not given, they are as in the first call.
        `known` replaces the list of names, for the stored documents too. A killed call changes
        nothing, and the same call then goes on where it was.
        """
        entries = None if known is None else read_entries(known)
        with self._changing() as ledger:
            db, model = ledger.db, self._opened(ledger.db)
            options = settings.options(
                db, threshold=threshold, groups=group_column or groups, link_names=link_names
            )
            column = None if options["groups"] in ("auto", "one") else options["groups"]
            grouping = groups or ("auto" if column else options["groups"])
            run = Run(model, options["threshold"], grouping, workers, scheduler, progress)
            settings.check_model(db, model, self.path)
            names = Unnumbered(text_column, id_column, column, title_column, date_column)
            spool = run.accept(incoming := Incoming(db, documents, names))
            dates, new = document_dates(spool, date_column), []
            report = Added([], [], [], list(incoming.emptied))
            for index, document in enumerate(spool):
                state = reconcile(db, document, dates[index])
                getattr(report, state).append(document.id)
                if state in ("added", "replaced"):
                    new.append(index)
            settings.remember(db, options, first=bool(new) and db.next_number("documents") == 1)
            if entries is not None:
                listing.adopt(ledger, run, entries, link_names=options["link_names"])
                ledger.settle()
            first = db.next_number("stories")
            if new or db.one("SELECT 1 FROM documents WHERE unread"):
                from crosscoref.collection import adding  # loads PyTorch

                batch = Spool(spool[index] for index in new), [dates[index] for index in new]
                adding.add(ledger, run, *batch, self._work_dir, link_names=options["link_names"])
            _tell_news(report, ledger, first)
            origins = ((incoming.origins[id_], id_) for id_ in report.added + report.replaced)
            db.executemany("UPDATE documents SET origin = ? WHERE id = ?", origins)
            if ledger.stories:
                shutil.rmtree(self._work_dir, ignore_errors=True)
        if incoming.emptied:
            log.warning(
                "skipped %s: no text came, so the stored one stays", _some(incoming.emptied)
            )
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
                if not db.has_document(id_):
                    raise CrosscorefError(f"{self.path}: no document has the id {id_!r}")
                take_out(ledger, id_)
            _settle(ledger)
            store.ask_for_scrub(db)
            shutil.rmtree(self._work_dir, ignore_errors=True)  # a killed `add` may have read them
            unread = db.one("SELECT 1 FROM documents WHERE unread")
        if copies:
            log.warning("copies of the removed text stay in the collection: %s", _some(copies))
        if unread:
            try:  # the text is erased by now, whether or not the model is at hand
                self.add([])
            except CrosscorefError as error:
                log.warning("the next `add` reads what those copies alone say: %s", error)

    def merge(self, *ids: str | Iterable[str]) -> str:
        """Make one cluster or story of several, now and in later additions. Returns its id, the
        oldest."""
        if len(listed := _listed(ids)) < 2:
            raise CrosscorefError(
                "merging needs the ids of two clusters or more, or of two stories"
            )
        with self._changing() as ledger:
            what, numbers = self._named(ledger, listed)
            with self._blaming(listed), recording(ledger, "merge", what, numbers) as record:
                if what == STORIES:
                    kept = record["subject"] = ledger.join_stories(numbers)
                else:
                    kept = record["subject"] = corrections.merge(ledger, numbers)
            return _settled(ledger, what, kept)

    def split(
        self, id: str, *wordings: str | Iterable[str], documents: str | Iterable[str] = ()
    ) -> str:
        """Move a cluster's mentions with these wordings or names, or in these documents, to a new
        cluster, now and in later additions. Returns its id."""
        texts, ids = _listed(wordings), _listed((documents,))
        if not (texts or ids):
            raise CrosscorefError("splitting needs a wording, or documents")
        with self._changing() as ledger:
            what, [cluster] = self._named(ledger, [id])
            if what == STORIES:
                raise CrosscorefError(f"{self.path}: {id}: a story cannot be split")
            with self._blaming([id]), recording(ledger, "split", what, [cluster]) as record:
                going = corrections.chosen(ledger.db, cluster, texts, ids)
                keys = corrections.named(going, texts)
                new = corrections.split(ledger, cluster, going, () if ids else keys)
                record.update(subject=new, wordings=keys, documents=[hashed([i]) for i in ids])
            return _settled(ledger, what, new)

    def rename(self, id: str, label: str) -> str:
        """Give a cluster its label, or a story its title. Returns its id."""
        if not (label := " ".join(label.split())):
            raise CrosscorefError("renaming needs a label")
        with self._changing() as ledger:
            what, [number] = self._named(ledger, [id])
            with recording(ledger, "rename", what, [number]) as record:
                record.update(subject=number, label=label)
            (ledger.stories if what == STORIES else ledger.clusters).add(number)
            return _settled(ledger, what, number)

    def undo(self) -> Correction:
        """Take back the last merge, split or rename, which is returned."""
        with self._changing() as ledger, self._blaming([]):
            undone = history.undo(ledger)
            _settle(ledger, corrected=True)
            return undone

    def corrections(self) -> list[Correction]:
        """The merges, splits and renames that stand, oldest first."""
        with store.transaction(self.path) as db:
            return history.listed(Ledger(db))

    @property
    def options(self) -> dict[str, Any]:
        """The `threshold`, `groups` and `link_names` that `add` uses if it is given none."""
        with store.transaction(self.path) as db:
            return settings.options(db)

    def upgrade(self, *, progress: bool | None = None) -> None:
        """Make this model the collection's. Mentions, clusters, ids and corrections stay."""
        with self._changing(thorough=True) as ledger:
            settings.adopt(ledger, Run(self._opened(ledger.db), progress=progress))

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
            raise CrosscorefError(
                ": ".join(filter(None, [str(self.path), ", ".join(ids), str(error)]))
            ) from None

    def _named(self, ledger: Ledger, ids: list[str]) -> tuple[str, list[int]]:
        """Whether these are clusters or stories, and their present numbers."""
        clusters = [reading.cluster_number(ledger.db, id_) or 0 for id_ in ids]
        stories = [ledger.story_number(id_.strip()) or 0 for id_ in ids]
        for what, numbers in ((CLUSTERS, clusters), (STORIES, stories)):
            if all(numbers):
                return what, [*dict.fromkeys(ledger.present(number, what) for number in numbers)]
        for id_, *known in zip(ids, clusters, stories, strict=True):
            if not any(known):
                advice = "nor has a story; `find` lists ids"
                raise CrosscorefError(f"{self.path}: no cluster has the id {id_!r}, {advice}")
        raise CrosscorefError(f"{self.path}: a cluster and a story cannot be merged")

    def _opened(self, db: store.Database) -> Model:
        self._model = self._model or Model(self._choice or db.setting("model") or "accurate")
        return self._model


def _listed(values: tuple[Any, ...]) -> list[str]:
    """Given one by one, or in a list. Repeats are dropped."""
    lists = (v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in values)
    return [*dict.fromkeys(str(value) for own in lists for value in own)]


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + and_more(len(ids) - 5)


def _tell_news(report: Added, ledger: Ledger, first_story: int) -> None:
    """Ends an `add`, and notes what is new. Its own stories are numbered from `first_story`."""
    db = ledger.db
    found = developments.first_reported(db, _settle(ledger), report.added + report.replaced)
    report.developments = sorted(found, key=lambda d: date_order(d.date, d.reported))
    report.new_stories = db.column("SELECT id FROM stories WHERE number >= ?", first_story)
    titles = f"SELECT id, title FROM stories WHERE number {store.AMONG}"
    report.story_titles = dict(db.run(titles, ledger.stories))


def _settle(ledger: Ledger, *, corrected: bool = False) -> list[Development]:
    """Ends a change, and returns the developments with new ids. Corrected events change them."""
    listing.hold(ledger)
    ledger.settle()
    retold = f"""SELECT story FROM parts JOIN clusters c ON c.number = cluster
        WHERE cluster {store.AMONG} AND kind = 'event'"""
    stories = ledger.stories.union(ledger.db.column(retold, ledger.clusters) if corrected else ())
    return developments.renew(ledger.db, sorted(stories), ledger.ranker)


def _settled(ledger: Ledger, what: str, number: int) -> str:
    _settle(ledger, corrected=True)
    number = ledger.present(number, what)
    return ledger.db.one(f"SELECT id FROM {what} WHERE number = ?", number)
