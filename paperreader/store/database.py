"""Opening the library file, transactions, and SQLite's failures in plain words."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, Literal

from paperreader.store import schema
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.settings import Folders

Counter = Literal["papers", "marks"]
_PATIENCE_SECONDS = 1800


class Database:
    """One connection for each thread, so that a search never waits for a write."""

    def __init__(self, folders: Folders, seed: Callable[["Database"], object]) -> None:
        self.path = folders.database
        self._backups = folders.backups
        self._connections: dict[int, sqlite3.Connection] = {}
        with explaining(f"create {folders.data}"):
            folders.data.mkdir(parents=True, exist_ok=True)
        try:
            if self._version() < len(schema.MIGRATIONS):
                self._migrate(seed)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _connection(self) -> sqlite3.Connection:
        thread = threading.get_ident()
        if thread not in self._connections:
            connection = sqlite3.connect(
                self.path, timeout=1, isolation_level=None, check_same_thread=False
            )
            connection.execute("PRAGMA foreign_keys = ON")
            self._connections[thread] = connection
        return self._connections[thread]

    def all(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Run a statement. It waits in short spells for other writers, so ctrl+c still works."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                return self._connection().execute(sql, values).fetchall()
            except sqlite3.Error as error:
                if not _code(error).startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise self._explained(error) from error
                time.sleep(0.01)

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self.all(sql, values)
        return rows[0][0] if rows else None

    def each(self, sql: str, values: Iterable[Sequence[object]]) -> None:
        try:
            self._connection().executemany(sql, values)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    @contextmanager
    def transaction(self, writing: bool = True, is_trial: bool = False) -> Iterator[None]:
        if self._connection().in_transaction:
            yield
            return
        self.all("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
            self.all("ROLLBACK" if is_trial else "COMMIT")
        finally:
            self._connection().rollback()

    @contextmanager
    def large_transaction(self, is_trial: bool = False) -> Iterator[None]:
        """One that gives back the room that it took in the log, even if it filled the disk."""
        self._empty_log()  # on a full disk, earlier commits could not be moved out of it
        self.all("PRAGMA cache_size = -49152")
        try:
            with self.transaction(is_trial=is_trial):
                yield
                if not is_trial:
                    self._check_room()
        finally:
            self._empty_log()
            self.all("PRAGMA cache_size = -2000")
            self.all("PRAGMA shrink_memory")

    def _check_room(self) -> None:
        """A commit that fits the log, but not the library's file too, would keep the disk full."""
        size = self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        logged = sum(log.stat().st_size for log in self.path.parent.glob(f"{self.path.name}-wal"))
        needed = 2 * (size - self.path.stat().st_size) - logged
        if (lacking := needed - shutil.disk_usage(self.path.parent).free) > 0:
            raise PaperReaderError(
                f"The disk of {self.path} is too full. Nothing was changed: free at least "
                f"{lacking / 1e6 + 1:,.0f} MB, and try again."
            )

    def _empty_log(self) -> None:
        with suppress(sqlite3.Error):  # the log is then emptied later, and loses nothing
            self._connection().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def revision(self, counter: Counter) -> int:
        """A number that grows whenever any process changes the papers, or the marks."""
        return int(self.value("SELECT value FROM meta WHERE name = ?", (counter,)))

    def advance(self, counter: Counter) -> int:
        """Move a revision on. Its random tail tells apart copies of a library that diverged."""
        revision = ((self.revision(counter) >> 24) + 1 << 24) + int.from_bytes(os.urandom(3))
        self.all("UPDATE meta SET value = ? WHERE name = ?", (revision, counter))
        return revision

    def damage(self) -> str | None:
        verdict = self.value("PRAGMA quick_check(1)")
        return None if verdict == "ok" else str(self._damaged(verdict))

    def _version(self) -> int:
        owner, version, tables = self.all(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )[0]
        if tables and owner != schema.APPLICATION_ID:
            raise self._damaged("it is another program's database")
        if version > len(schema.MIGRATIONS):
            raise PaperReaderError(
                f"{self.path} is from a newer version of paperreader (format {version}), and was "
                "left as it is. Upgrade paperreader to open it."
            )
        return int(version)

    def _migrate(self, seed: Callable[["Database"], object]) -> None:
        if version := self._version():
            with explaining(f"back up the library to {self._backups}"):
                self._backups.mkdir(exist_ok=True)
            try:
                with closing(sqlite3.connect(self._backups / f"format-{version}.sqlite")) as copy:
                    self._connection().backup(copy)
            except sqlite3.Error as error:
                raise self._explained(error) from error
        self.all("PRAGMA journal_mode = WAL")
        with self.transaction():
            version = self._version()  # another process may have been first
            for step in schema.MIGRATIONS[version:]:
                for statement in step.split(";"):
                    self.all(statement)
            self.all(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.all(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
            if version == 0:
                seed(self)

    def _damaged(self, cause: object) -> PaperReaderError:
        return PaperReaderError(
            f"{self.path} is damaged ({cause}), and was left as it is. Move it away, then run "
            f"`paperreader restore` on the newest file in {self._backups}."
        )

    def _explained(self, error: sqlite3.Error) -> PaperReaderError:
        code = _code(error)
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged(error)
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "The disk may be full: free some space and try again."
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            advice = "Its folder may be read-only: make it writable, or set PAPERREADER_HOME."
        else:
            advice = "Run `paperreader doctor`."
        return PaperReaderError(f"Cannot use {self.path}: {error}. Nothing was changed. {advice}")


def _code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
