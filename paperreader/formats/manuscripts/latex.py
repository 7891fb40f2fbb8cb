"""Reads a LaTeX manuscript much as TeX would, but only for its prose, citations and files."""

from pathlib import Path

from paperreader.formats.manuscripts.manuscript import Manuscript, Place
from paperreader.formats.manuscripts.tex_citations import (
    is_citing,
    is_standard,
    keys_after,
    keys_in,
)
from paperreader.formats.manuscripts.tex_cursor import Cursor, without_comments
from paperreader.formats.manuscripts.tex_macros import DEFINERS, Conditions, Macros
from paperreader.system.errors import PaperReaderError
from paperreader.text.markup import plain

SUFFIXES = (".tex", ".ltx", ".rnw")
# These may be included too: a list of references, and drawings.
_INCLUDED_SUFFIXES = (*SUFFIXES, ".bbl", ".tikz", ".pgf", ".pdf_tex")
_INPUTS = (
    "input",
    "include",
    "subfile",
    "subfileinclude",
    "includestandalone",
    "InputIfFileExists",
)
# These take a folder and a file. With "sub", the folder is below that of the last import.
_IMPORTS = ("import", "inputfrom", "includefrom", "subimport", "subinputfrom", "subincludefrom")
_BIBLIOGRAPHIES = ("bibliography", "nobibliography", "addbibresource", "addglobalbib")
# The first argument of these is a name, and not prose.
_NAMING = ("label", "includegraphics", "usepackage", "bibliographystyle", "vspace", "hspace")
_DEEPEST = 60
# A macro that doubles at each step would otherwise fill the memory.
_MOST_EXPANDED_CHARACTERS, _COST_OF_A_MACRO = 50_000_000, 100


def read(path: Path) -> Manuscript:
    reader = _Reader(path)
    reader.read_file(path, reader.manuscript.open(path))
    return reader.manuscript


class _Reader:
    """Goes through the commands of a main file, and of each file and macro that it uses."""

    def __init__(self, main: Path) -> None:
        self.manuscript = Manuscript()
        self._main = main
        self._macros = Macros()
        self._conditions = Conditions()
        # Where files are looked for, the last first: the main file's folder, then each import's.
        self._folders = [main.parent]
        # The files and macros that are being read, the outermost first.
        self._inside: list[Path | str] = []
        # How many documents have begun and not ended. A subfile is a document of its own.
        self._documents = 0
        self._is_preamble = self._has_ended = False
        self._expanded = 0

    def read_file(self, path: Path, text: str) -> None:
        self.manuscript.sources.append(source := without_comments(text))
        self._read(path, Cursor(source, Place(path, 1)))

    def _read(self, name: Path | str, cursor: Cursor) -> None:
        self._inside.append(name)
        while not (cursor.is_at_end or self._has_ended):
            text, command = cursor.next_command()
            if not self._is_preamble:
                self.manuscript.prose.append(text)
            if command:
                self._carry_out(command, cursor)
        self._inside.pop()

    def _carry_out(self, written: str, cursor: Cursor) -> None:
        name = written if is_standard(written) else self._macros.meaning_of(written)
        if name in DEFINERS:
            self._macros.define(name, cursor)
        elif self._conditions.follow(name, cursor) or self._follow_structure(name, cursor):
            return
        elif name in self._macros.defined and not is_standard(name):
            self._expand(name, cursor)
        elif is_citing(name):
            self._cite(name, cursor)
        elif name in _NAMING or name.endswith("ref"):
            cursor.skip_options()
            cursor.argument()

    def _follow_structure(self, name: str, cursor: Cursor) -> bool:
        """Carry out a command if it names a file or a part of the document. Return whether so."""
        if name in _INPUTS or name in _IMPORTS:
            self._include(name, cursor)
        elif name in _BIBLIOGRAPHIES:
            self._name_bibliographies(cursor)
        elif name in ("begin", "end"):
            self._environment(name, cursor)
        elif name in ("title", "icmltitle"):
            self.manuscript.title = self.manuscript.title or plain(self._argument(cursor))
        elif name == "bibitem":
            self.manuscript.own_keys.add(self._argument(cursor))
        elif name == "documentclass":
            self._is_preamble = True
        elif name == "endinput":
            cursor.skip_rest()
        else:
            return False
        return True

    def _argument(self, cursor: Cursor) -> str:
        cursor.skip_options()
        return self._macros.written_out(cursor.argument() or "").strip().strip('"')

    def _environment(self, edge: str, cursor: Cursor) -> None:
        name = cursor.argument()
        if name == "document" and edge == "begin":
            self._documents, self._is_preamble = self._documents + 1, False
        elif name == "document":
            self._documents -= 1
            self._has_ended = self._documents <= 0
            cursor.skip_rest()
        elif name == "displaycquote" and edge == "begin":
            self._cite("cite", cursor)

    def _cite(self, name: str, cursor: Cursor) -> None:
        place = cursor.place()
        for listed in keys_after(name, cursor):
            for key in keys_in(self._macros.written_out(listed)):
                # A long list of keys may run over several lines.
                lines_down = listed.count("\n", 0, max(0, listed.find(key)))
                self.manuscript.cited.setdefault(key, Place(place.path, place.line + lines_down))

    def _expand(self, name: str, cursor: Cursor) -> None:
        if name in self._inside or len(self._inside) >= _DEEPEST:
            return  # its arguments are then read as ordinary text
        place, text = cursor.place(), self._macros.defined[name].expanded(cursor)
        self._expanded += len(text) + _COST_OF_A_MACRO
        if self._expanded > _MOST_EXPANDED_CHARACTERS:
            raise PaperReaderError(
                f"{place}: the macros expand past the limit of "
                f"{_MOST_EXPANDED_CHARACTERS:,} characters."
            )
        self._read(name, Cursor(text, place, is_file=False))

    def _include(self, command: str, cursor: Cursor) -> None:
        place, folders = cursor.place(), self._folders
        if command in _IMPORTS:
            start = folders[-1] if command.startswith("sub") else folders[0]
            folders = [*folders, start / self._argument(cursor)]
        name = self._argument(cursor) or cursor.take(r"[\w./-]+")
        if not name or "#" in name:  # it stands in a kind of definition that we do not read
            return
        if len(self._inside) >= _DEEPEST:
            raise PaperReaderError(f"{place}: files include each other over {_DEEPEST} deep.")
        names = [name] if Path(name).suffix.lower() in _INCLUDED_SUFFIXES else [f"{name}.tex", name]
        candidates = [folder / file for folder in self._places(folders, place) for file in names]
        if command == "InputIfFileExists" and not self.manuscript.first_of(candidates).is_file():
            return
        if found := self.manuscript.included(candidates, _INCLUDED_SUFFIXES, place):
            outer, was_preamble = self._folders, self._is_preamble
            self._folders = [*folders, found[0].parent] if "subfile" in command else folders
            self.read_file(*found)
            self._folders = outer
            self._is_preamble = self._is_preamble and (was_preamble or not self._documents)

    def _name_bibliographies(self, cursor: Cursor) -> None:
        place = cursor.place()
        for name in filter(None, map(str.strip, self._argument(cursor).split(","))):
            file = name.replace(r"\jobname", self._main.stem).removesuffix(".bib") + ".bib"
            candidates = [folder / file for folder in self._places(self._folders, place)]
            self.manuscript.bibliographies.setdefault(self.manuscript.first_of(candidates), place)

    @staticmethod
    def _places(folders: list[Path], place: Place) -> list[Path]:
        """Return the folders in which to look for a file that is named at this place."""
        return [*reversed(folders), place.path.parent]
