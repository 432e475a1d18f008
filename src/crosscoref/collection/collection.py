"""Defines `Collection`. Each of its methods is one transaction."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date as Date
from pathlib import Path
from typing import Any, Literal, Self

from crosscoref.chronology.developments import checked_date
from crosscoref.collection import corrections, edits, history, quotes, results, settings, store
from crosscoref.collection.batch import store_batch
from crosscoref.collection.database import AMONG, CLUSTERS, DEVELOPMENTS, STORIES, Database
from crosscoref.collection.events import hold_merges
from crosscoref.collection.history import Correction
from crosscoref.collection.incoming import Incoming, NotingColumns
from crosscoref.collection.known import replace_list
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import cluster_number
from crosscoref.collection.names import join_clusters
from crosscoref.collection.news import Added, note_news
from crosscoref.collection.rules import hold_splits
from crosscoref.collection.settling import settle
from crosscoref.documents.readers import as_documents
from crosscoref.environment import collecting_seldom
from crosscoref.errors import CrosscorefError, and_more
from crosscoref.linking.entries import Entry, read_entries
from crosscoref.linking.naming import names_pass
from crosscoref.resolve.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run

log = logging.getLogger(__name__)
_ONE = {CLUSTERS: "a cluster", STORIES: "a story", DEVELOPMENTS: "a development"}


class Collection:
    """Documents and their clusters in one file, which you add to as articles arrive.

    Every id lasts, and so do your corrections. Each change takes effect whole or not at all.

    Args:
        path: The SQLite file, which is made if it is missing.
        model: `"accurate"`, `"fast"` or the folder of a model that you trained. By default the
            collection's own, or `"accurate"` for a new one.
    """

    def __init__(self, path: str | Path, model: str | Path | None = None) -> None:
        self.path, self._choice = Path(path), model
        self._model = None if model is None else Model(model)
        store.create(self.path)

    @collecting_seldom()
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

        It takes the arguments of `Resolver.resolve`, but for `work_dir`. If you leave out
        `threshold`, the groups or `link_names`, they are as in the first call. A killed call
        changes nothing, and the same call then goes on where it was.

        Args:
            known: Replaces the list of names, for the stored documents too. `[]` forgets it.
            group_column: The field or column that holds each document's story.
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
            columns = NotingColumns(text_column, id_column, column, title_column, date_column)
            incoming = Incoming(db, as_documents(documents, columns, encoding), date_column)
            given, report = run.accept(incoming), Added([], [], [], list(incoming.emptied))
            is_empty, first_story = db.next_number("documents") == 1, db.next_number("stories")
            with run.step("Comparing with the stored documents"):
                store_batch(ledger, given, incoming.origins, date_column, report)
            settings.remember(db, options, first=is_empty and bool(report.added))
            self._resolve(ledger, run, entries, link_names=options["link_names"])
            with run.step("Finding developments"):
                note_news(report, db, settle(ledger), ledger.stories, first_story)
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
                if not (row := db.document(id_)):
                    raise CrosscorefError(f"{self.path}: no document has the id {id_!r}")
                ledger.take_out(row)
            try:
                settle(ledger)
            except CrosscorefError as error:  # the text must go, though the encoder is not at hand
                log.warning("their stories are ranked by words alone until they grow: %s", error)
                settle(ledger, encoded=False)
            quotes.forget_displays(db, ledger.stories)
            edits.forget_texts(db, texts)
            db.ask_for_scrub()
            shutil.rmtree(self._work_dir, ignore_errors=True)  # a killed `add` may have read them
        if copies:
            log.warning("copies of the removed text stay in the collection: %s", _some(copies))
            try:  # the text is erased by now, whether or not the model is at hand
                self.add([])
            except CrosscorefError as error:
                log.warning("the next `add` reads what those copies alone say: %s", error)

    def merge(self, *ids: str | Iterable[str]) -> str:
        """Make one cluster, story or development of several, now and in later additions.

        Returns:
            Its id, which is the oldest. The others still find it.
        """
        if len(listed := _listed(ids)) < 2:
            raise CrosscorefError(
                "merging needs the ids of two clusters or more, or of stories, or of developments"
            )
        with self._changing() as ledger:
            what, numbers = self._named(ledger, listed)
            with self._blaming(listed):
                if what == CLUSTERS:
                    return _settled(ledger, what, corrections.merge(ledger, numbers))
                if what == STORIES:
                    kept = ledger.join_stories(numbers)
                else:
                    kept = edits.kept_in_merge(ledger.db, numbers)
            history.record(ledger, "merge", what, numbers, kept)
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
        """Correct a development, now and in later additions, and return its id.

        Args:
            id: The development's id.
            hide: Leave it out of every chronology and export.
            pin: Always show it. So does a `date` or a `text`, unless it is hidden.
            date: A day, a month or a year, such as `"2024-03"`.
            text: Your own words, as its `display`.
        """
        if hide and pin:
            raise CrosscorefError("a development cannot be both hidden and pinned")
        if not (hide or pin or date is not None or text is not None):
            raise CrosscorefError("editing needs --hide, --pin, a --date or a --text")
        if text is not None and not (text := " ".join(text.split())):
            raise CrosscorefError("the text is empty; to leave a development out, use --hide")
        asked: Any = {"hide": bool(hide), "pin": bool(pin), "date": checked_date(date, "date")}
        with self._changing() as ledger:
            if not (number := edits.number_of(ledger.db, str(id))):
                advice = "`chronology` lists ids"
                raise CrosscorefError(f"{self.path}: no development has the id {id!r}; {advice}")
            history.record(ledger, "edit", DEVELOPMENTS, [number], number, label=text, **asked)
            return f"d{number}"

    def split(
        self, id: str, *wordings: str | Iterable[str], documents: str | Iterable[str] = ()
    ) -> str:
        """Move some of a cluster's mentions to a new one, for good, and return the new id.

        Args:
            id: The cluster's id.
            wordings: The wordings or names that do not belong in it.
            documents: The ids of the documents in which it is someone or something else.
        """
        texts, ids = _listed(wordings), _listed((documents,))
        if not (texts or ids):
            raise CrosscorefError("splitting needs a wording, or documents")
        with self._changing() as ledger:
            what, [cluster] = self._named(ledger, [id])
            if what != CLUSTERS:
                raise CrosscorefError(f"{self.path}: {id}: {_ONE[what]} cannot be split")
            with self._blaming([id]):
                new = corrections.split(ledger, cluster, texts, ids)
            return _settled(ledger, what, new)

    def rename(self, id: str, label: str) -> str:
        """Give a cluster its label, or a story its title, and return its id."""
        if not (label := " ".join(label.split())):
            raise CrosscorefError("renaming needs a label")
        with self._changing() as ledger:
            what, [number] = self._named(ledger, [id])
            if what == DEVELOPMENTS:
                raise CrosscorefError(f"{self.path}: {id}: reword a development with `edit --text`")
            history.record(ledger, "rename", what, [number], number, label=label)
            (ledger.stories if what == STORIES else ledger.clusters).add(number)
            return _settled(ledger, what, number)

    def undo(self) -> Correction:
        """Take back the last correction, which is returned."""
        with self._changing() as ledger, self._blaming([]):
            undone = history.undo(ledger)
            settle(ledger)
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
            settings.adopt_model(ledger.db, Run(self._opened(ledger.db), progress=progress))

    def result(self) -> Result:
        """The collection as it is now, with documents in the order in which they were added."""
        with store.transaction(self.path) as db:
            return results.everything(db)

    def close(self) -> None:
        """Free the model. The file is open only during a call."""
        self._model = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Collection({str(self.path)!r})"

    def _resolve(
        self, ledger: Ledger, run: Run, entries: list[Entry] | None, *, link_names: bool
    ) -> None:
        """Takes in the unread documents, and a new list of names if there is one."""
        together = []
        if unread := ledger.db.one("SELECT 1 FROM documents WHERE unread"):
            settings.adopt_model(ledger.db, run)
        if entries is not None:
            replace_list(ledger, run, entries)
        if unread:
            from crosscoref.collection.adding import read_the_unread  # loads SciPy

            together = read_the_unread(ledger, run, self._work_dir)
        if ledger.clusters:
            with run.step("Linking names"):
                join_clusters(ledger, together, link_names=link_names and names_pass(run.threshold))
                hold_merges(ledger)
                hold_splits(ledger)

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
    """Flattens values that were given one by one or in lists, and drops repeats."""
    lists = (v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in values)
    return [*dict.fromkeys(str(value) for values in lists for value in values)]


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + and_more(len(ids) - 5)


def _settled(ledger: Ledger, what: str, number: int) -> str:
    settle(ledger)
    return ledger.db.one(f"SELECT id FROM {what} WHERE number = ?", number)
