"""What linked .bib files and vaults have in common: their links, and the way a file is changed."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from paperreader.store import Store
from paperreader.store.preferences import UNCLAIMED_LINKS, Preference
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import folder_lock, write_atomically

_TRIES = 5


class Mirror(ABC):
    """Keeps the paths of one kind in step with their queries."""

    # The preference that lists the paths, and the command that links one.
    preference: ClassVar[Preference[dict[str, str]]]
    command: ClassVar[str]

    def __init__(self, store: Store) -> None:
        self._store, self._preferences = store, store.preferences

    @abstractmethod
    def _follow(self, name: str, query: str) -> Sequence[str]:
        """Bring one linked path up to date, and return warnings."""

    @abstractmethod
    def _claim(self, name: str, query: str) -> Sequence[str]:
        """The same for a path linked under format 3, in which our pieces must first be found."""

    def queries(self) -> dict[str, str]:
        """Return the query that each linked path follows."""
        return dict(self._preferences.get(self.preference))

    def _note_link(self, path: Path, query: str) -> None:
        with self._store.database.transaction():
            self._preferences.set(self.preference, self.queries() | {os.path.abspath(path): query})

    def unlink(self, path: Path) -> None:
        with self._store.database.transaction():
            links = self.queries()
            if links.pop(os.path.abspath(path), None) is None:
                raise PaperReaderError(f"{path} is not being kept up to date.")
            self._preferences.set(self.preference, links)
            self._note_claimed(os.path.abspath(path))

    def refresh(self) -> list[str]:
        """Update every linked path. A failure is only a warning, and undoes no mark."""
        warnings: list[str] = []
        for name, query in self.queries().items():
            try:
                warnings += self._follow(name, query)
            except PaperReaderError as error:
                advice = f"To stop updating it: paperreader {self.command} --stop {name}"
                warnings.append(f"{error} {advice}")
        return warnings

    def claim_earlier_links(self) -> list[str]:
        """Find our pieces in what format 3 wrote, and return warnings.

        They are known by saying what the library says, so this must run before any paper changes.
        """
        unclaimed, warnings = self._preferences.get(UNCLAIMED_LINKS), list[str]()
        for name, query in self.queries().items():
            if name in unclaimed:
                with suppress(PaperReaderError):  # `refresh` reports it, and this is tried again
                    warnings += self._claim(name, query)
                    self._note_claimed(name)
        return warnings

    def _note_claimed(self, name: str) -> None:
        unclaimed = self._preferences.get(UNCLAIMED_LINKS)
        self._preferences.set(UNCLAIMED_LINKS, [other for other in unclaimed if other != name])


def read_text(path: Path, most_megabytes: int) -> str | None:
    """Return a file's text, or None if it is not there. Bytes that are not UTF-8 are kept."""
    with explaining(f"read {path}"):
        if not path.exists():
            return None
        if path.stat().st_size > most_megabytes * 10**6:
            raise PaperReaderError(f"{path} is larger than the limit of {most_megabytes} MB.")
        return path.read_bytes().decode(errors="surrogateescape")


def rewrite(path: Path, most_megabytes: int, revise: Callable[[str], str]) -> bool:
    """Give a file the text that `revise` makes of it, and return whether that changed it.

    If an editor or another library saves the file meanwhile, `revise` is called again.
    """
    for _ in range(_TRIES):
        old = read_text(path, most_megabytes)
        if (new := revise(old or "")) == old:
            return False
        with folder_lock(path.resolve().parent):
            if read_text(path, most_megabytes) == old:
                # A vault has thousands of files, too many to look through for each new note.
                is_swept = path.suffix != ".md"
                write_atomically(path, [new.encode(errors="surrogateescape")], sweep=is_swept)
                return True
    raise PaperReaderError(f"{path} keeps changing, and was left as it is.")
