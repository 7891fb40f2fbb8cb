"""Opens a copy of one of Zotero's databases, since Zotero locks them and they are not ours."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import stamp_of

# SQLite keeps unfinished and recent changes in files with these endings.
_ENDINGS = ("", "-journal", "-wal")
_ATTEMPTS = 5


@contextmanager
def copy_of(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection to a copy of a database. Its errors become messages for the user."""
    with explaining(f"copy {path}"), tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        if not any(_copied_at_rest(path, copy) for _ in range(_ATTEMPTS)):
            raise PaperReaderError(f"Zotero keeps writing to {path}. Try again when it has synced.")
        try:
            with closing(sqlite3.connect(copy)) as database:
                database.text_factory = lambda data: data.decode(errors="replace")
                yield database
        except sqlite3.Error as error:
            raise PaperReaderError(
                f"Nothing was imported: {path} is damaged, or is not as Zotero writes it ({error})."
                " Zotero can check it, under Advanced in its settings."
            ) from error


def _copied_at_rest(path: Path, copy: Path) -> bool:
    """Copy a database, and return whether it stayed unchanged meanwhile."""
    before = _stamps(path)
    for ending in _ENDINGS:
        Path(f"{copy}{ending}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
    return _stamps(path) == before


def _stamps(path: Path) -> list[str | None]:
    return [stamp_of(f"{path}{ending}") for ending in _ENDINGS]
