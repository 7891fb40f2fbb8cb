"""What is known of a manuscript, and the rules for opening the files that it names."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import stamp_of

MOST_FILES = 1000
MOST_MEGABYTES, MOST_BIBLIOGRAPHY_MEGABYTES = 5, 100
BIBTEX_SUFFIXES = (".bib", ".bibtex", ".biblatex")
_BIBLIOGRAPHY_SUFFIXES = (*BIBTEX_SUFFIXES, ".json", ".yaml", ".yml")
_ARGUMENT = re.compile(r"(?<=[{,<])\s*([^\s,{}<>]+)\s*(?=[},>])")


class Place(NamedTuple):
    """A line of a file."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}"


@dataclass
class Manuscript:
    """A main file and all that it includes. Its reader fills this in."""

    title: str = ""
    # The pieces of its text, without commands, citations and comments.
    prose: list[str] = field(default_factory=list)
    # Each cited key, with the first place that cites it.
    cited: dict[str, Place] = field(default_factory=dict)
    # The keys of the references that are written in the manuscript itself, as with \\bibitem.
    own_keys: set[str] = field(default_factory=set)
    # Each bibliography that it names, with the place that names it. The file may not exist.
    bibliographies: dict[Path, Place] = field(default_factory=dict)
    # The text of each file that was read, without comments.
    sources: list[str] = field(default_factory=list)
    # The stamp of each file that was looked for. The manuscript has changed if one of them has.
    stamps: dict[str, str | None] = field(default_factory=dict)
    # A sentence for each file that was not read.
    troubles: list[str] = field(default_factory=list)
    # Whether one of those is there, so that it may cite what we have not seen.
    is_incomplete: bool = False
    _read: set[str] = field(default_factory=set)

    def may_cite(self) -> set[str]:
        """Return its keys in lower case, and all that a command unknown to us might take as one."""
        arguments = (word for source in self.sources for word in _ARGUMENT.findall(source))
        return {key.lower() for key in (*self.cited, *arguments)}

    def open(self, path: Path, most_megabytes: int = MOST_MEGABYTES) -> str:
        """Return the text of a file. Raise an error if it cannot be read."""
        self.stamps[os.path.abspath(path)] = stamp_of(os.path.abspath(path))
        self._read.add(os.path.realpath(path))
        if not os.path.isfile(path):
            raise PaperReaderError(f"There is no file {path}.")
        with explaining(f"read {path}"):
            if path.stat().st_size > most_megabytes * 10**6:
                raise PaperReaderError(f"{path} is larger than the limit of {most_megabytes} MB.")
            text = path.read_text("utf-8-sig", "replace")
        if "\0" in text:
            raise PaperReaderError(f"{path} is not UTF-8 text. Save it as that.")
        return text

    def included(
        self, candidates: Sequence[Path], suffixes: Sequence[str], place: Place
    ) -> tuple[Path, str] | None:
        """Return the first of these files that exists, with its text.

        Returns None if it has been read already, which also ends a circle of inputs. If it cannot
        be read, that is noted in `troubles`.
        """
        path = self.first_of(candidates)
        if os.path.realpath(path) in self._read:
            return None
        try:
            if os.path.isfile(path) and not _leads_to(path, suffixes):
                self.troubles.append(f"{place}: {path} is not a manuscript, and was not read.")
                return None
            if len(self._read) >= MOST_FILES:
                raise PaperReaderError(f"{path} is past the limit of {MOST_FILES:,} files.")
            return path, self.open(path)
        except PaperReaderError as error:
            self.troubles.append(f"{place}: {error}")
            self.is_incomplete |= os.path.isfile(path)
            return None

    def first_of(self, candidates: Sequence[Path]) -> Path:
        """Return the first of these files that exists, or else the first of all."""
        paths = [Path(os.path.normpath(path)) for path in candidates]
        for path in map(os.path.abspath, paths):
            self.stamps.setdefault(path, stamp_of(path))
        return next(filter(os.path.isfile, paths), paths[0])

    def bibliography_texts(self, but_for: Path | None = None) -> Iterable[tuple[Path, str]]:
        """Yield each bibliography with its text. One that cannot be read is noted in `troubles`."""
        for path, place in self.bibliographies.items():
            if but_for and is_same_file(path, but_for):
                continue
            try:
                if not _leads_to(path, _BIBLIOGRAPHY_SUFFIXES):
                    raise PaperReaderError(f"{path} is not a .bib file, and was not read.")
                yield path, self.open(path, MOST_BIBLIOGRAPHY_MEGABYTES)
            except PaperReaderError as error:
                self.troubles.append(f"{place}: {error}")

    def names(self, bibliography: Path) -> bool:
        """Whether this file is one of its bibliographies."""
        return any(is_same_file(path, bibliography) for path in self.bibliographies)


def is_same_file(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def _leads_to(path: Path, suffixes: Sequence[str]) -> bool:
    """Whether the file has one of these endings. A link is judged by what it leads to."""
    return Path(os.path.realpath(path)).suffix.lower() in suffixes
