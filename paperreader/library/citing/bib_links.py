"""Keeping .bib files in step with a query."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from paperreader.cite.bib_file import BibChange, BibFile, checksum
from paperreader.store.database import Database
from paperreader.store.keys import Keys, Use
from paperreader.store.papers import Papers
from paperreader.store.preferences import Preferences
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically

if TYPE_CHECKING:
    from paperreader.cite.bibtex import WrittenEntry

_LARGEST_BIB = 100_000_000
_NOT_BIBLIOGRAPHIES = (
    ".tex", ".ltx", ".sty", ".cls", ".bbl", ".bst", ".md", ".typ", ".qmd", ".rmd",
)  # fmt: skip
_MOST_MANUSCRIPTS = 200


@dataclass
class _Memo:
    """What was worked out for a file last time, so that one more bookmark costs one entry."""

    # The papers' revision at which our entries were written.
    written_at: int = 0
    # The rows that the user's own entries are of, with their keys, and what that was found from.
    held: list[tuple[int, str]] = field(default_factory=list)
    held_from: str = ""


class BibLinks:
    def __init__(self, database: Database, matching: Callable[[str], Sequence[int]]) -> None:
        self._database, self._matching = database, matching
        self._papers, self._keys = Papers(database), Keys(database)
        self._preferences = Preferences(database)

    def queries(self) -> dict[str, str]:
        """Of each file that is kept in step, by its path."""
        return dict(self._preferences.get("bib_files", {}))

    def link(self, path: Path, query: str, prune: bool = False) -> BibChange:
        change = self._update(path, self._matching(query), _Memo(), Use.CITED, prune)
        with self._database.transaction():
            self._preferences.set("bib_files", self.queries() | {os.path.abspath(path): query})
        return change

    def unlink(self, path: Path) -> None:
        with self._database.transaction():
            links = self.queries()
            if links.pop(os.path.abspath(path), None) is None:
                raise PaperReaderError(f"{path} is not being kept up to date.")
            self._preferences.set("bib_files", links)

    def refresh(self) -> list[str]:
        """Update every linked file. Returns warnings: a file's failure undoes no mark."""
        warnings: list[str] = []
        for name, query in self.queries().items():
            try:
                memo = _Memo(**self._preferences.recalled(f"bib:{name}", {}))
                warnings += self._update(
                    Path(name), self._matching(query), memo, Use.FILED
                ).warnings
            except PaperReaderError as error:
                warnings.append(f"{error} To stop updating it: paperreader bib --stop {name}")
        return warnings

    def clear_keys(self, rows: Sequence[int], use: Use) -> None:
        """Hand out keys that agree with those that the linked files already use."""
        avoid: set[str] = set()
        for name in self.queries() if not all(map(self._keys.fixed, rows)) else ():
            with suppress(PaperReaderError):  # reported when the file is next updated
                file = _read(Path(name))
                memo = _Memo(**self._preferences.recalled(f"bib:{name}", {}))
                text = file.apart_from(self._keys.rows_of(file.ours))
                self._take_their_keys(self._held(text, memo), rows, use)
                self._preferences.remember(f"bib:{name}", vars(memo))
                avoid |= file.keys
        self._keys.hand_out(rows, use, avoid)

    def _update(
        self, path: Path, rows: Sequence[int], memo: _Memo, use: Use, prune: bool = False
    ) -> BibChange:
        """Entries that the user has asked for are cited. Those that merely follow are filed."""
        while True:
            # The slow part is done outside the lock, and again if the file changed meanwhile.
            file, revision, earlier = _read(path), self._papers.revision(), vars(memo).copy()
            before = bytes(file)
            change = self._revise(file, path, rows, memo, use, prune)
            memo.written_at = revision
            if bytes(file) == before and vars(memo) == earlier and path.exists():
                return change
            with self._database.transaction():  # also keeps two writers off one file
                if _bytes(path) == before:
                    if bytes(file) != before or not path.exists():
                        write_atomically(path, [bytes(file)])
                    self._preferences.remember(f"bib:{os.path.abspath(path)}", vars(memo))
                    return change
            memo = _Memo(**earlier)

    def _revise(
        self,
        file: BibFile,
        path: Path,
        rows: Sequence[int],
        memo: _Memo,
        use: Use,
        prune: bool,
    ) -> BibChange:
        ours, removed = self._keys.rows_of(file.ours), 0
        warnings: list[str] = []
        present = set(ours.values())
        missing = [row for row in rows if row not in present]
        if missing and (held := self._held(file.apart_from(ours), memo)):
            warnings += self._take_their_keys(held, missing, use)
            missing = [row for row in missing if row not in held]
            ours = self._keys.rows_of(file.ours)
        if prune:
            wanted = set(rows)
            idle = {key for key, row in ours.items() if row not in wanted}
            cited = _cited_beside(path, {file.ours[key] for key in idle})
            removed = file.remove({key for key in idle if file.ours[key] not in cited})
            warnings += [f"{key} stays, since a .tex file beside {path} cites it." for key in cited]
        changed = set(self._papers.changed_since(memo.written_at))
        stale = {key: row for key, row in ours.items() if row in changed}
        updated = file.refresh(self._entries(stale, file, lambda _: None))
        self._keys.hand_out(missing, use, avoid=file.keys)
        new = {self._keys.current(row): row for row in missing}
        for key, cited_as in file.add(self._entries(new, file, warnings.append)).items():
            if cited_as != key:
                warnings.append(f"The file has another entry {key}: cite ours as {cited_as} there.")
        return BibChange(len(new), updated, removed, tuple(warnings))

    def _entries(
        self, rows: dict[str, int], file: BibFile, warn: Callable[[str], object]
    ) -> "dict[str, WrittenEntry]":
        """By key."""
        if not rows:
            return {}
        from paperreader.cite.styles import linked_entry
        from paperreader.library.citing.keyed import under_key

        entries, papers = {}, self._papers.by_row(rows.values())
        others = self._keys.others(list(papers))
        for key, row in rows.items():
            if paper := papers.get(row):
                paper = under_key(self._database, row, paper, key) if row in others else paper
                entries[key] = linked_entry(paper, warn)
        return entries

    def _held(self, text: str, memo: _Memo) -> dict[int, str]:
        if "@" not in text:
            return {}
        source = f"{checksum(text)} {self._papers.revision()}"
        if memo.held_from != source:
            from paperreader.library.citing.keyed import rows_in_bibtex

            memo.held, memo.held_from = rows_in_bibtex(self._database, text), source
        return dict(reversed(memo.held))

    def _take_their_keys(self, held: dict[int, str], rows: Sequence[int], use: Use) -> list[str]:
        warnings = []
        known = self._keys.rows_of(held.values())
        for row in rows:
            if (key := held.get(row)) and (known.get(key) != row or not self._keys.fixed(row)):
                is_taken = self._keys.choose(row, key, max(use, Use.FILED))
                if is_taken and (own := self._keys.current(row)).lower() != key.lower():
                    warnings.append(f"The file already has {own}, as {key}: cite it so there.")
        return warnings


def _cited_beside(path: Path, keys: Collection[str]) -> list[str]:
    folder, named = path.absolute().parent, set()
    manuscripts = chain(folder.glob("*.tex"), folder.glob("*/*.tex")) if keys else iter(())
    for manuscript in islice(manuscripts, _MOST_MANUSCRIPTS):
        with suppress(OSError):
            named |= set(re.split(r"[\s,{}]+", manuscript.read_text("utf-8", "replace")))
    return sorted(named.intersection(keys))


def _bytes(path: Path) -> bytes:
    with explaining(f"read {path}"):
        if not path.exists():
            return b""
        if path.stat().st_size > _LARGEST_BIB:
            raise PaperReaderError(f"{path} is larger than the limit of 100 MB.")
        return path.read_bytes()


def _read(path: Path) -> BibFile:
    data = _bytes(path)
    file = BibFile(data)
    suffixes = {path.suffix.lower(), path.resolve().suffix.lower()}
    is_other_text = file.theirs and not file.keys and not suffixes & {".bib", ".bibtex"}
    if suffixes.intersection(_NOT_BIBLIOGRAPHIES) or file.is_manuscript or is_other_text:
        raise PaperReaderError(f"{path} is not a .bib file, and was left as it is.")
    if b"\0" in data:
        raise PaperReaderError(f"{path} is not a .bib file that BibTeX can read. Save it as UTF-8.")
    return file
