"""`Collection`, the public class. Each of its methods is one transaction."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date as Date
from pathlib import Path
from typing import Any, Literal, Self

from crosscoref.chronology.developments import checked_date
from crosscoref.collection import corrections, edits, history, quotes, reading, settings, store
from crosscoref.collection import known as known_names
from crosscoref.collection.batch import sort_out
from crosscoref.collection.database import AMONG, CLUSTERS, DEVELOPMENTS, STORIES, Database
from crosscoref.collection.documents import take_out
from crosscoref.collection.hashes import hashed
from crosscoref.collection.history import Correction, recording
from crosscoref.collection.identifying import Incoming, NotingColumns
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.news import Added, note_news
from crosscoref.collection.rows import cluster_number
from crosscoref.collection.settling import settle
from crosscoref.documents.readers import as_documents
from crosscoref.errors import CrosscorefError, and_more
from crosscoref.linking.aliases import names_pass
from crosscoref.linking.entries import read_entries
from crosscoref.resolve.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)
_ONE = {CLUSTERS: "a cluster", STORIES: "a story", DEVELOPMENTS: "a development"}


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
        encoding: str | None = None,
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
            by_name = options["link_names"] and names_pass(options["threshold"])
            settings.check_model(db, model, self.path)
            columns = NotingColumns(text_column, id_column, column, title_column, date_column)
            incoming = Incoming(db, as_documents(documents, columns, encoding), date_column)
            spool = run.accept(incoming)
            report = Added([], [], [], list(incoming.emptied))
            with run.step("Comparing with the stored documents"):
                batch = sort_out(ledger, spool, date_column, report)
            is_first = bool(batch.documents) and db.next_number("documents") == 1
            settings.remember(db, options, first=is_first)
            if entries is not None:
                known_names.adopt(ledger, run, entries, link_names=by_name)
                ledger.settle()
            first_story = db.next_number("stories")
            if batch.documents or db.one("SELECT 1 FROM documents WHERE unread"):
                from crosscoref.collection import adding  # loads PyTorch

                adding.add(ledger, run, batch, self._work_dir, link_names=by_name)
            with run.step("Finding developments"):
                found = settle(ledger)
                note_news(report, db, found, ledger.stories, first_story)
            origins = ((incoming.origins[id_], id_) for id_ in report.added + report.replaced)
            db.executemany("UPDATE documents SET origin = ? WHERE id = ?", origins)
            if ledger.stories:
                shutil.rmtree(self._work_dir, ignore_errors=True)
        for message, ids in (
            ("skipped %s: no text came, so the stored one stays", incoming.emptied),
            ("added %s under a new id, since another article has the old one", incoming.renamed),
            ("replaced the earlier version of %s", report.replaced),
        ):
            if ids:
                log.warning(message, _some(ids))
        return report

    def remove(self, *ids: str | Iterable[str]) -> None:
        """Take documents out, and erase their text from the file."""
        with self._changing(thorough=True) as ledger:
            db, listed = ledger.db, _listed(ids)
            copies = db.column(
                f"""SELECT d.id FROM documents d JOIN documents o ON o.number = d.original
                WHERE o.id {AMONG} AND d.id NOT {AMONG} ORDER BY d.number""",
                *(listed, listed),
            )
            texts = db.column(f"SELECT text FROM documents WHERE id {AMONG}", listed)
            for id_ in listed:
                if not db.has_document(id_):
                    raise CrosscorefError(f"{self.path}: no document has the id {id_!r}")
                take_out(ledger, id_)
            try:
                settle(ledger)
            except CrosscorefError as error:  # the text must go, though the encoder is not at hand
                log.warning("their stories are ranked by words alone until they grow: %s", error)
                settle(ledger, encoded=False)
            quotes.forget_displays(db, ledger.stories)
            edits.forget_texts(db, texts)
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
        """Make one cluster, story or development of several, now and in later additions. Returns
        its id, the oldest."""
        if len(listed := _listed(ids)) < 2:
            raise CrosscorefError(
                "merging needs the ids of two clusters or more, or of stories, or of developments"
            )
        with self._changing() as ledger:
            what, numbers = self._named(ledger, listed)
            with self._blaming(listed), recording(ledger, "merge", what, numbers) as record:
                if what == STORIES:
                    kept = ledger.join_stories(numbers)
                elif what == CLUSTERS:
                    kept = corrections.merge(ledger, numbers)
                else:
                    kept = edits.kept_in_merge(ledger.db, numbers)
                record["subject"] = kept
            return f"d{kept}" if what == DEVELOPMENTS else _settled(ledger, what, kept)

    def edit(
        self,
        id: str,
        *,
        hide: bool = False,
        pin: bool = False,
        date: str | Date | None = None,
        text: str | None = None,
    ) -> str:
        """Correct a development, now and in later additions. Returns its id.

        hide: leave it out of every chronology and export.
        pin: always show it. So does a `date` or a `text`, unless it is hidden.
        date: a day, a month or a year, such as "2024-03".
        text: your own words, as its `display`.
        """
        if hide and pin:
            raise CrosscorefError("a development cannot be both hidden and pinned")
        if not (hide or pin or date is not None or text is not None):
            raise CrosscorefError("editing needs --hide, --pin, a --date or a --text")
        if text is not None and not (text := " ".join(text.split())):
            raise CrosscorefError("the text is empty; to leave a development out, use --hide")
        asked = {"hide": bool(hide), "pin": bool(pin), "date": checked_date(date, "date")}
        with self._changing() as ledger:
            if not (number := edits.number_of(ledger.db, str(id))):
                advice = "`chronology` lists ids"
                raise CrosscorefError(f"{self.path}: no development has the id {id!r}; {advice}")
            with recording(ledger, "edit", DEVELOPMENTS, [number]) as record:
                record.update(asked, subject=number, label=text)
            return f"d{number}"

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
            if what != CLUSTERS:
                raise CrosscorefError(f"{self.path}: {id}: {_ONE[what]} cannot be split")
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
            if what == DEVELOPMENTS:
                raise CrosscorefError(f"{self.path}: {id}: reword a development with `edit --text`")
            with recording(ledger, "rename", what, [number]) as record:
                record.update(subject=number, label=label)
            (ledger.stories if what == STORIES else ledger.clusters).add(number)
            return _settled(ledger, what, number)

    def undo(self) -> Correction:
        """Take back the last correction, which is returned."""
        with self._changing() as ledger, self._blaming([]):
            undone = history.undo(ledger)
            settle(ledger, corrected=True)
            return undone

    def corrections(self) -> list[Correction]:
        """The merges, splits, renames and edits that stand, oldest first."""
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
        """Whether these are clusters, stories or developments, and their present numbers."""
        numbers = {
            CLUSTERS: [cluster_number(ledger.db, id_) or 0 for id_ in ids],
            STORIES: [ledger.story_number(id_.strip()) or 0 for id_ in ids],
            DEVELOPMENTS: [edits.number_of(ledger.db, id_) or 0 for id_ in ids],
        }
        for what, found in numbers.items():
            if all(found):
                return what, [*dict.fromkeys(ledger.present(number, what) for number in found)]
        for id_, *found in zip(ids, *numbers.values(), strict=True):
            if not any(found):
                advice = "nor has a story or a development; `find` and `chronology` list ids"
                raise CrosscorefError(f"{self.path}: no cluster has the id {id_!r}, {advice}")
        mixed = " and ".join(_ONE[what] for what, found in numbers.items() if any(found))
        raise CrosscorefError(f"{self.path}: {mixed} cannot be merged")

    def _opened(self, db: Database) -> Model:
        self._model = self._model or Model(self._choice or db.setting("model") or "accurate")
        return self._model


def _listed(values: tuple[Any, ...]) -> list[str]:
    """Given one by one, or in a list. Repeats are dropped."""
    lists = (v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in values)
    return [*dict.fromkeys(str(value) for values in lists for value in values)]


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + and_more(len(ids) - 5)


def _settled(ledger: Ledger, what: str, number: int) -> str:
    settle(ledger, corrected=True)
    number = ledger.present(number, what)
    return ledger.db.one(f"SELECT id FROM {what} WHERE number = ?", number)
