"""Writing a file that the user has named, but never over one that cannot be made again."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from paperreader.store.preferences import BIB_FILES, DRAFT_STAMPS, Preferences
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders

MANUSCRIPT_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".typ", ".qmd", ".rmd", ".docx", ".odt")
# What a file's first bytes show it to be.
_SIGNS = {
    "a database": re.compile(rb"\ASQLite format 3\0"),
    "a PDF": re.compile(rb"\A.{0,1024}%PDF-\d", re.DOTALL),
    "a note of a vault": re.compile(rb"^<!-- paperreader begin ", re.MULTILINE),
    "a manuscript": re.compile(rb"^(?:\\documentclass\b|bibliography: )", re.MULTILINE),
}
# What the export format `latex` writes.
_ONE_CITATION = re.compile(rb"(?:\\cite\{[^{}]*\}?)?\s*")
# "[@key]" or "[see @key, p. 3]", but no link such as "[@name](address)".
_PANDOC_CITATION = re.compile(rb"\[(?:[^\[\]\n]{0,80} )?-?@\w[^\[\]]{0,300}\](?!\()")
_BYTES_LOOKED_AT = 100_000


class Outputs:
    """Writes exports, agendas and backups. Not even --force replaces a precious file."""

    def __init__(self, folders: Folders, preferences: Preferences) -> None:
        self._folders = folders
        self._preferences = preferences

    def write(self, path: Path, pieces: Iterable[bytes], overwrite: bool) -> None:
        self.check(path)
        write_atomically(path, pieces, overwrite)

    def check(self, path: Path) -> None:
        """Raise an error if this file must not be replaced."""
        with explaining(f"write {path}"):
            kind = self._kind_by_place(path.resolve()) or _kind_by_content(path)
        if kind:
            raise PaperReaderError(f"{path} is {kind}, and was left as it is. Choose another name.")

    def _kind_by_place(self, path: Path) -> str:
        database = self._folders.database.resolve()
        if path.parent == database.parent and path.name.lower().startswith(database.name):
            return "part of the library"
        if path == self._folders.config_file.resolve():
            return "your settings"
        linked = (Path(name).resolve() for name in self._preferences.get(BIB_FILES))
        if path in linked:
            return "a linked .bib file, which is up to date already"
        followed = chain.from_iterable(self._preferences.get(DRAFT_STAMPS).values())
        is_followed = path.exists() and path in (Path(name).resolve() for name in followed)
        return "a manuscript or one of its files" if is_followed else ""


def _kind_by_content(path: Path) -> str:
    start = start_of(path)
    if path.suffix.lower() in MANUSCRIPT_SUFFIXES and not _ONE_CITATION.fullmatch(start):
        return "a manuscript"
    if path.suffix.lower() in (".md", ".markdown") and _PANDOC_CITATION.search(start):
        return "a manuscript"
    return next((kind for kind, sign in _SIGNS.items() if sign.search(start)), "")


def start_of(path: Path) -> bytes:
    """Return the first bytes of a file, or none if there is no such file."""
    with explaining(f"read {path}"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(_BYTES_LOOKED_AT)
