"""One pass over a vault: where its notes are, and writing those that are due."""

import os
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from paperreader.domain.paper import Paper, labelled_title
from paperreader.library.finding.views import Views
from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.mirror import rewrite
from paperreader.library.mirrors.vault import contents, folder
from paperreader.library.mirrors.vault.note_file import NoteFile
from paperreader.library.mirrors.vault.revising import Revision
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.store import Store
from paperreader.store.matching.references import ReferenceMatcher
from paperreader.store.preferences import Memo
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, counted
from paperreader.text.folding import letters
from paperreader.text.identifiers import Kind

# So much of a title is looked for among references, to see which notes may need a new link.
_TITLE_START = 20
StoredState = tuple[int, list[tuple[int, str]], list[tuple[int, int]]]


@dataclass
class VaultChange:
    added: int = 0
    updated: int = 0
    # How many of the papers that match have their note outside the folder.
    elsewhere: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        moved = f", {self.elsewhere:,} followed elsewhere in the vault" if self.elsewhere else ""
        return f"{counted(self.added, 'note')} added, {self.updated:,} updated{moved}"


@dataclass
class VaultState:
    """What was done last time, by row. Without it every note is looked at again."""

    # The papers' revision then.
    revision: int = -1
    # "" for a note that the user has deleted: it comes back when its paper changes.
    paths: dict[int, str] = field(default_factory=dict)
    # A checksum of the marks and the PDF that each note was written from.
    states: dict[int, int] = field(default_factory=dict)

    def stored(self) -> StoredState:
        return self.revision, list(self.paths.items()), list(self.states.items())


class _Rank(NamedTuple):
    """Of several notes on one paper, the one that ranks highest is kept up to date."""

    has_our_part: bool
    was_followed_so_far: bool
    shortness_of_name: int


class VaultUpdate:
    """Finds, names and writes the notes of one linked folder, and keeps its memo."""

    def __init__(
        self, root: Path, memo: VaultState, store: Store, views: Views, cache: Path
    ) -> None:
        self._root, self._memo, self._views, self._cache = root, memo, views, cache
        self._papers, self._preferences = store.papers, store.preferences
        self._authorship = Authorship(store, "vault")
        # The papers whose notes are new, have moved or have another title: links to them change.
        self._targets: set[int] = set()
        self.change = VaultChange()

    def locate(self, other_folders: Collection[Path]) -> None:
        """Look through the vault if a note has moved, or papers may have changed their rows."""
        memo, revision = self._memo, self._papers.revision()
        if memo.revision == revision and folder.are_in_place(filter(None, memo.paths.values())):
            return
        found = {row: path for _, row, path in sorted(self._notes(other_folders))}
        paths = dict.fromkeys(self._papers.ids(memo.paths), "") | found
        moved = {row for row, path in paths.items() if path != memo.paths.get(row)}
        changed = paths.keys() & self._papers.changed_since(memo.revision)
        for row in changed | (moved & found.keys()) | (memo.states.keys() - paths.keys()):
            memo.states.pop(row, None)
        self._targets |= moved | changed
        memo.revision, memo.paths = revision, paths

    def _notes(self, other_folders: Collection[Path]) -> Iterator[tuple[_Rank, int, str]]:
        """Yield each note's rank among those of its paper, its row and its path."""
        for path, note in folder.notes_in(self._root, other_folders):
            signatures = [part.signature for part in note.parts] or [""]
            has_our_part = any(map(self._authorship.may_be_ours, signatures))
            # Outside the folder, only the notes that the user has moved there are ours to follow.
            if (has_our_part or path.is_relative_to(self._root)) and (row := self._row_of(note)):
                is_followed = str(path) == self._memo.paths.get(row)
                yield _Rank(has_our_part, is_followed, -len(path.name)), row, str(path)

    def _row_of(self, note: NoteFile, by_title_too: bool = False) -> int | None:
        """Return the paper that a note is about. Its properties are slow to read, so come last."""
        authorship = self._authorship
        theirs = {
            part.paper_id for part in note.parts if not authorship.may_be_ours(part.signature)
        }
        ours = [part.paper_id for part in note.parts if authorship.may_be_ours(part.signature)]
        for written in authorship.ledger.under({*note.paper_ids} - theirs | {*ours}).values():
            return written.row
        if row := next(filter(None, map(authorship.row_with_public_id, note.paper_ids)), None):
            return row
        known_id = next(filter(self._papers.with_alias, note.paper_ids), "")
        if not (known_id or by_title_too):
            return None
        described = contents.paper_described_by(note.properties())
        return next(iter(authorship.rows_described(described, known_id)), None)

    def name_notes(self, rows: Sequence[int]) -> None:
        taken = {path.casefold() for path in self._memo.paths.values()}
        for row, paper in self._papers.each(rows):
            for path in folder.paths_for(self._root, paper.key):
                is_free = not (os.path.lexists(path) or str(path).casefold() in taken)
                if is_free or self._is_note_of(row, path):
                    break
            if is_free and path != next(folder.paths_for(self._root, paper.key)):
                self.change.warnings.append(
                    f"The vault has another file named after {paper.key}. Its note is {path.name}."
                )
            self._memo.paths[row] = str(path)
            taken.add(str(path).casefold())
        self._targets.update(rows)

    def _is_note_of(self, row: int, path: Path) -> bool:
        note = folder.marked_note_at(path)
        return note is not None and self._row_of(note, by_title_too=True) == row

    def write(
        self,
        rows: Sequence[int],
        wanted: Container[int],
        with_pdfs: Collection[int],
        progress: Progress,
    ) -> Iterator[int]:
        """Yield the rows that are now up to date. The notes of papers not `wanted` only shrink."""
        if not (rows or self._targets):
            return
        # For each row, the letters of its references.
        saved = Memo[list[tuple[int, str]]](f"vault-references:{self._root}", [])
        references = dict(self._preferences.get(saved)) if with_pdfs else {}
        earlier = references.copy()
        due = list(dict.fromkeys([*rows, *self._citing(references)]))
        for done, row in enumerate(due):
            progress.step("Writing notes", done, len(due))
            for paper in self._views.papers([row]):
                entries = self._references(paper)
                references |= {row: letters("".join(entries))} if paper.pdf_path else {}
                try:
                    self._write(row, paper, self._cited(row, entries), row in wanted)
                except PaperReaderError as error:
                    self.change.warnings.append(str(error))
                else:
                    yield row
        if references != earlier:
            self._preferences.set(saved, list(references.items()))

    def _citing(self, references: dict[int, str]) -> list[int]:
        """A quick guess, by the letters of each paper's references."""
        signs = []
        for row, paper in self._papers.each(list(self._targets) if references else []):
            ids = (id for kind, id in self._papers.aliases(row) if kind <= Kind.ARXIV)
            signs += [letters(paper.title)[:_TITLE_START], *(letters(id)[-9:] for id in ids)]
        noted = ((row, text) for row, text in references.items() if self._memo.paths.get(row))
        return [row for row, text in noted if any(sign in text for sign in signs)]

    def _references(self, paper: Paper) -> list[str]:
        if paper.pdf_path:
            reader = PdfReader(Path(paper.pdf_path), self._cache)
            with suppress(PaperReaderError), closing(reader):  # `p` and `doctor` say why
                return [block.text for block in reader.whole().blocks if block.kind == "reference"]
        return []

    def _cited(self, row: int, entries: Sequence[str]) -> list[tuple[str, str]]:
        if not entries:
            return []
        paths, matched = self._memo.paths, map(ReferenceMatcher(self._papers).row_of, entries)
        rows = [one for one in dict.fromkeys(matched) if one and one != row and paths.get(one)]
        return [
            (Path(paths[one]).stem, labelled_title(paper)) for one, paper in self._papers.each(rows)
        ]

    def _write(
        self, row: int, paper: Paper, cited: Sequence[tuple[str, str]], is_wanted: bool
    ) -> None:
        path = Path(self._memo.paths[row])
        is_new = not os.path.lexists(path)
        if not (is_new or self._is_note_of(row, path)):  # the user has made it their own
            self._memo.paths[row] = ""
            if is_wanted:
                self.name_notes([row])
                self._write(row, paper, cited, is_wanted)
            return
        if is_new and not is_wanted:
            return
        properties, lines = contents.properties_of(paper), contents.lines_of(paper, cited)

        def revise(text: str) -> str:
            revision = Revision(self._authorship, note := NoteFile(text), row, properties, lines)
            if is_wanted or revision.limit_to_deletions():
                revision.write(paper.id)
            if revision.has_unreadable_properties:
                self.change.warnings.append(
                    f"The properties of {path} cannot be read, and were left."
                )
            return str(note)

        if rewrite(path, folder.MOST_MEGABYTES, revise):
            self.change.added += is_new
            self.change.updated += not is_new
