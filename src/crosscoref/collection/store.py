"""Opens a collection's file for one transaction, and turns SQLite's errors into one line."""

import json
import logging
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from crosscoref.collection.database import APPLICATION, FORMAT, Database
from crosscoref.errors import CrosscorefError, first_line

log = logging.getLogger(__name__)
WAIT = 10.0  # seconds that a writer waits for another
_CHECKED_PAGES = 4096  # up to 16 MB, checking the whole file costs less than anyone notices
_OLDEST_SQLITE = (3, 32)  # the first with `iif`


def is_database(path: Path) -> bool:
    """Whether its name or first bytes say so. A damaged collection then gets the right message."""
    if path.suffix.lower() in (".db", ".sqlite"):
        return True
    if not path.is_file():
        return False  # a pipe can be read only once
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def create(path: Path) -> None:
    """Makes a missing or empty file an empty collection."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connected(path, write=not (path.exists() and path.stat().st_size)) as db:
        if _is_blank(db):
            db.run("PRAGMA journal_mode = WAL")  # readers go on while a writer works
            db.run("BEGIN IMMEDIATE")
        if db.in_transaction and _is_blank(db):  # unless another process came first
            db.create_tables()
            db.commit()
        _check_format(db, path)


@contextmanager
def transaction(path: Path, *, write: bool = False, thorough: bool = False) -> Iterator[Database]:
    """One unchanging view of the file. What is written takes effect whole, or not at all."""
    if not path.is_file():
        raise CrosscorefError(f"{path}: no such collection")
    with _connected(path, write=write) as db, ExitStack() as stack:
        _check_format(db, path)
        db.run("PRAGMA foreign_keys = ON")
        db.run("PRAGMA secure_delete = ON")
        db.run("BEGIN IMMEDIATE" if write else "BEGIN")
        checked = thorough or db.one("PRAGMA page_count") <= _CHECKED_PAGES
        if checked and (fault := db.one("PRAGMA quick_check(1)")) != "ok":
            raise sqlite3.DatabaseError(fault.splitlines()[-1])
        if not write and db.one("PRAGMA user_version") < FORMAT:
            # A reader must not change the file, so it converts a private copy.
            stored, db = db, stack.enter_context(closing(_scratch()))
            stored.backup(db)
            db.run("BEGIN")
        if db.one("PRAGMA user_version") < FORMAT:
            from crosscoref.collection.migration import migrate  # loads NumPy

            migrate(db)
        migrated = db.total_changes
        yield db
        # An older file keeps its format until something in it changes.
        db.run("COMMIT" if db.total_changes > migrated else "ROLLBACK")
        if write and db.setting("unscrubbed"):
            _scrub(db, path)


def _scrub(db: Database, path: Path) -> None:
    """Leaves no trace of deleted rows, which linger in the log and in the slack of pages."""
    try:
        db.run("VACUUM")
        if db.one("PRAGMA wal_checkpoint(TRUNCATE)"):
            log.warning("%s: the removed text stays on disk until its readers close it", path)
        db.run("DELETE FROM settings WHERE name = 'unscrubbed'")
    except sqlite3.DatabaseError as error:
        cause = _cause(error)
        log.warning("%s: traces of removed text stay until its next change: %s", path, cause)


def _is_blank(db: Database) -> bool:
    return not db.one("SELECT count(*) FROM sqlite_master")


def _check_format(db: Database, path: Path) -> None:
    if db.one("PRAGMA application_id") != APPLICATION:
        raise CrosscorefError(f"{path}: not a crosscoref collection")
    if (version := db.one("PRAGMA user_version")) > FORMAT:
        raise CrosscorefError(f"{path}: format {version} needs a newer crosscoref; upgrade it")


@contextmanager
def _connected(path: Path, *, write: bool) -> Iterator[Database]:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise CrosscorefError(f"{path}: needs SQLite {needed}; Python has {sqlite3.sqlite_version}")
    real = path.resolve()
    files = real, real.parent, Path(f"{real}-wal"), Path(f"{real}-shm")
    unwritable = next((p for p in files if p.exists() and not os.access(p, os.W_OK)), None)
    if unwritable and write:
        raise CrosscorefError(f"{path}: no permission to write to {unwritable}")
    try:
        with ExitStack() as stack:
            if unwritable:
                # Even to read, SQLite makes side files, and this user's would lock the owner out.
                real = _copied(real, stack.enter_context(TemporaryDirectory()))
            db = stack.enter_context(closing(_open(real)))
            try:
                _is_blank(db)
            except sqlite3.OperationalError as error:
                if write or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_IOERR:
                    raise
                db.close()
                db = stack.enter_context(closing(_open(real)))
                db.run("PRAGMA locking_mode = EXCLUSIVE")  # needs no room on a full disk
            yield db
    except (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError) as error:
        raise CrosscorefError(f"{path}: {_cause(error)}") from None


def _open(path: Path | str) -> Database:
    db = sqlite3.connect(path, WAIT, isolation_level=None, factory=Database)
    db.row_factory = sqlite3.Row
    return db


def _scratch() -> Database:
    """In memory up to 256 MB, and beyond that in a temporary file."""
    db = _open("")
    db.executescript("PRAGMA cache_size = -256000; PRAGMA journal_mode = MEMORY")
    return db


def _copied(path: Path, folder: str) -> Path:
    """Copies the file and its write-ahead log into `folder`, retrying if they change meanwhile."""
    copy, log = Path(folder, "copy"), Path(f"{path}-wal")

    def state() -> tuple[object, ...]:
        with suppress(FileNotFoundError), log.open("rb") as file:
            return path.stat().st_mtime_ns, file.read(32)
        return path.stat().st_mtime_ns, None

    for _ in range(5):
        before = state()
        shutil.copyfile(path, copy)
        Path(f"{copy}-wal").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(log, f"{copy}-wal")
        if state() == before:
            return copy
    raise CrosscorefError(f"{path}: it keeps changing while it is read; try again")


def _cause(error: Exception) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return "another process is writing to it; try again when that has finished"
        case sqlite3.SQLITE_NOTADB:
            return "not a crosscoref collection, or a damaged one"
        case 0 | sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR:
            return f"damaged: {first_line(error)}"
    return first_line(error)
