"""The connection to the library file, transactions, and SQLite's failures in plain words."""

import json
import os
import shutil
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from paperreader.store import schema
from paperreader.system.errors import LibraryUpgradedError, PaperReaderError
from paperreader.system.settings import Folders

# Tests a column against a JSON list, which is one parameter however long it is.
AMONG = "IN (SELECT value FROM json_each(?))"
Revision = Literal["papers", "marks"]
_PATIENCE_SECONDS = 1800
# Rewriting the file is worth its time if it gives back this share, and this many bytes.
_FREE_SHARE, _FREE_BYTES = 0.1, 200_000


def as_json(value: object, is_sorted: bool = False) -> str:
    return storable(_encoder(is_sorted).encode(value))


@cache
def _encoder(is_sorted: bool) -> json.JSONEncoder:
    return json.JSONEncoder(
        ensure_ascii=False, sort_keys=is_sorted, separators=(",", ":"), default=str
    )


def storable(text: str) -> str:
    """SQLite refuses half a surrogate pair."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _packed(text: str) -> bytes:
    return zlib.compress(text.encode())


def _unpacked(value: str | bytes) -> str:
    return value if isinstance(value, str) else zlib.decompress(value).decode()


class Database:
    """One connection for each thread, so that a search never waits for a write."""

    def __init__(self, folders: Folders) -> None:
        self.path = folders.database
        self._backups = folders.backups
        self._connections: dict[int, sqlite3.Connection] = {}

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
            connection.create_function("packed", 1, _packed)
            connection.create_function("unpacked", 1, _unpacked)
            self._connections[thread] = connection
        return self._connections[thread]

    @property
    def is_in_transaction(self) -> bool:
        """Whether this thread has a transaction open."""
        return self._connection().in_transaction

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
        if self.is_in_transaction:
            yield
            return
        self.all("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            if writing:
                self._refuse_newer()
            yield
            self.all("ROLLBACK" if is_trial else "COMMIT")
        finally:
            self._connection().rollback()

    @contextmanager
    def large_transaction(self, is_trial: bool = False) -> Iterator[None]:
        """One that gives back the room that it took in the WAL, even if it filled the disk."""
        self._empty_wal()  # on a full disk, earlier commits could not be moved out of it
        self.all("PRAGMA cache_size = -49152")
        try:
            with self.transaction(is_trial=is_trial):
                yield
                if not is_trial:
                    self._check_room()
        finally:
            self._empty_wal()
            self.all("PRAGMA cache_size = -2000")
            self.all("PRAGMA shrink_memory")

    def _check_room(self) -> None:
        """A commit that fits the WAL, but not the library's file too, would keep the disk full."""
        size = self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        logged = sum(log.stat().st_size for log in self.path.parent.glob(f"{self.path.name}-wal"))
        needed = 2 * (size - self.path.stat().st_size) - logged
        if (lacking := needed - shutil.disk_usage(self.path.parent).free) > 0:
            raise PaperReaderError(
                f"The disk of {self.path} is too full. Nothing was changed: free at least "
                f"{lacking / 1e6 + 1:,.0f} MB, and try again."
            )

    def vacuum(self) -> None:
        """Shrink the file, if much of it is free. It stays as it is if the disk is too full."""
        sql = "SELECT * FROM pragma_freelist_count, pragma_page_count, pragma_page_size"
        ((free, pages, size),) = self.all(sql)
        if free > pages * _FREE_SHARE and free * size > _FREE_BYTES:
            with suppress(sqlite3.Error):
                self._connection().execute("VACUUM")
            self._empty_wal()

    def copy_to(self, path: Path) -> None:
        """As it was last committed."""
        try:
            with closing(sqlite3.connect(self.path)) as own, closing(sqlite3.connect(path)) as copy:
                own.backup(copy)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _empty_wal(self) -> None:
        with suppress(sqlite3.Error):  # it is then emptied later, and loses nothing
            self._connection().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @cached_property
    def device(self) -> str:
        """The name that its changes carry. A copy of the file has another."""
        name = self.value("SELECT value FROM meta WHERE name = 'device'")
        place = f"{name} {self.path.stat().st_ino} ".encode() + os.fsencode(self.path.resolve())
        return f"{zlib.crc32(place):08x}"

    def revision(self, counter: Revision) -> int:
        """A number that grows whenever any process changes the papers, or the marks."""
        return int(self.value("SELECT value FROM meta WHERE name = ?", (counter,)))

    def advance(self, counter: Revision) -> int:
        """Move a revision on. Its random tail tells apart copies of a library that diverged."""
        revision = ((self.revision(counter) >> 24) + 1 << 24) + int.from_bytes(os.urandom(3))
        self.all("UPDATE meta SET value = ? WHERE name = ?", (revision, counter))
        return revision

    def damage(self) -> str | None:
        verdict = self.value("PRAGMA quick_check(1)")
        return None if verdict == "ok" else str(self._damaged(verdict))

    def format(self) -> int:
        owner, version, tables = self.all(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )[0]
        if tables and owner != schema.APPLICATION_ID:
            raise self._damaged("it is another program's database")
        self._refuse_newer()
        return int(version)

    def _refuse_newer(self) -> None:
        if (version := self.value("PRAGMA user_version")) > len(schema.MIGRATIONS):
            raise LibraryUpgradedError(
                f"{self.path} is from a newer version of paperreader (format {version}), and was "
                "left as it is. Upgrade paperreader to open it."
            )

    def _damaged(self, cause: object) -> PaperReaderError:
        return PaperReaderError(
            f"{self.path} is damaged ({cause}), and was left as it is. Move it away, then run "
            f"`paperreader restore` on the newest file in {self._backups}."
        )

    def _explained(self, error: sqlite3.Error) -> PaperReaderError:
        code = _code(error)
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged(error)
        if code == "SQLITE_ERROR":  # a table or a column may have gone
            self._refuse_newer()
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "The disk may be full: free some space and try again."
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            advice = "Its folder may be read-only: make it writable, or set PAPERREADER_HOME."
        else:
            advice = "Run `paperreader doctor`."
        return PaperReaderError(f"Cannot use {self.path}: {error}. Nothing was changed. {advice}")


def _code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
