"""Keeping .bib files in step with a query, or with what a manuscript cites."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from paperreader.formats.manuscripts import read_manuscript
from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.bib.agreeing import LinkedKeys
from paperreader.library.mirrors.bib.drafts import Drafts
from paperreader.library.mirrors.bib.survey import MOST_MEGABYTES, Survey, survey_of
from paperreader.library.mirrors.bib.update import BibChange, BibUpdate
from paperreader.library.mirrors.mirror import Mirror, read_text, rewrite
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.store.preferences import BIB_FILES, DRAFT_STAMPS, DRAFTS, Memo, Preference
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import stamp_of

T = TypeVar("T")


class _Pass(NamedTuple):
    """How a file is to be updated."""

    # Entries that the user has asked for are cited. Those that merely follow are filed.
    use: Use = Use.FILED
    # The papers' revision at which our entries were last written.
    since: int = 0
    prunes: bool = False
    is_from_format_3: bool = False


def _revision_written(name: str) -> Memo[int]:
    """Return the memo of the papers' revision at which a linked file was last updated."""
    return Memo(f"bib:{name}", 0)


class BibLinks(Mirror):
    """The linked .bib files. All keys that leave the program are cleared with them first."""

    preference, command = BIB_FILES, "bib"

    def __init__(self, store: Store, matching: Callable[[str], Sequence[int]]) -> None:
        super().__init__(store)
        self._matching = matching
        self._papers = store.papers

    def link(
        self, path: Path, query: str, prune: bool = False, mains: Sequence[Path] = ()
    ) -> BibChange:
        """Make a file follow a query, and the manuscripts with these main files.

        With a manuscript, an empty query adds no paper.
        """
        for main in mains:
            read_manuscript(main)  # one that cannot be read is an error here, and later a warning
        drafts = Drafts(self._store, path, mains)
        change = self._update(path, query, drafts, _Pass(Use.CITED, prunes=prune))
        with self._store.database.transaction():
            self._note_link(path, query)
            self._note(DRAFTS, path, list(map(os.path.abspath, mains)))
            self._watch(path, drafts)
        return change

    def unlink(self, path: Path) -> None:
        with self._store.database.transaction():
            super().unlink(path)
            self._note(DRAFTS, path, [])
            self._note(DRAFT_STAMPS, path, {})

    def drafts_of(self, path: Path) -> list[Path]:
        """Return the main files of the manuscripts that a linked file follows."""
        return list(map(Path, self._preferences.get(DRAFTS).get(os.path.abspath(path), ())))

    def _note(self, preference: Preference[dict[str, T]], path: Path, value: T) -> None:
        """Set a file's value in a preference that has one for each file, or drop it if empty."""
        old = self._preferences.get(preference)
        new = {name: kept for name, kept in (old | {os.path.abspath(path): value}).items() if kept}
        if new != old:
            self._preferences.set(preference, new)

    def linked_keys(self) -> LinkedKeys:
        return LinkedKeys(self._store, list(self._surveys()))

    def assign_keys(self, rows: Sequence[int], use: Use) -> list[str]:
        """Hand out keys that agree with those in the linked files, and return warnings."""
        warnings = self.linked_keys().agree(rows)
        self._store.keys.hand_out(rows, use)
        return warnings

    def _follow(self, name: str, query: str) -> list[str]:
        since = self._preferences.get(_revision_written(name))
        drafts = Drafts(self._store, path := Path(name), self.drafts_of(path))
        try:
            return self._update(path, query, drafts, _Pass(since=since)).warnings
        finally:  # a failure is not tried again until something changes
            if drafts.paths:
                self._watch(path, drafts)

    def _claim(self, name: str, query: str) -> list[str]:
        if not os.path.isfile(name):
            raise PaperReaderError(f"{name} is not there.")
        drafts = Drafts(self._store, path := Path(name), ())
        return self._update(path, query, drafts, _Pass(is_from_format_3=True)).warnings

    def _surveys(self, but_for: Path | None = None) -> Iterator[Survey]:
        for path in map(Path, self.queries()):
            if not (but_for and path.resolve() == but_for.resolve()):
                with suppress(PaperReaderError):  # it is reported when that file is updated
                    text = read_text(path, MOST_MEGABYTES) or ""
                    yield survey_of(self._store, self._authorship(), path, text)

    def _authorship(self) -> Authorship:
        return Authorship(self._store, self.command)

    def _update(self, path: Path, query: str, drafts: Drafts, how: _Pass) -> BibChange:
        rows = self._matching(query) if query or not drafts.paths else []
        revision, changes = self._papers.revision(), list[BibChange]()
        troubles: dict[str, str] = {}

        def revise(text: str) -> str:
            nonlocal troubles
            authorship = self._authorship()
            survey = survey_of(self._store, authorship, path, text)
            linked = LinkedKeys(self._store, [survey, *self._surveys(but_for=path)])
            update = BibUpdate(self._store, authorship, survey, linked)
            cited = update.claim_keys(drafts.rows)
            update.agree_on_keys([*rows, *cited.values()])
            update.adopt(how.is_from_format_3)
            if how.prunes:
                update.prune({*rows, *cited.values()}, drafts.paths)
            update.refresh(set(self._papers.changed_since(how.since)))
            update.add(rows, how.use)
            update.add_cited(cited)
            update.record()
            changes.append(update.change)
            troubles = drafts.troubles(update.keys, linked)
            return str(survey.file)

        rewrite(path, MOST_MEGABYTES, revise)
        if revision != how.since:
            self._preferences.set(_revision_written(os.path.abspath(path)), revision)
        # A key that changed in an attempt that had to be repeated has changed all the same.
        warnings = list({text: None for change in changes for text in change.warnings})
        changes[-1].warnings = self._to_report(path, troubles, how) + warnings
        return changes[-1]

    def _to_report(self, path: Path, troubles: dict[str, str], how: _Pass) -> list[str]:
        """Return the troubles that are new, or all of them if the user has asked for this pass."""
        memo = Memo[list[str]](f"draft-troubles:{os.path.abspath(path)}", [])
        reported = self._preferences.get(memo)
        if reported != list(troubles):
            self._preferences.set(memo, list(troubles))
        known = set() if how.use is Use.CITED else set(reported)
        return [text for name, text in troubles.items() if name not in known]

    def _watch(self, path: Path, drafts: Drafts) -> None:
        """Note the stamps by which `Upkeep` sees that this file is due again."""
        # The file itself is among them, since a checkout or a co-author may take entries out of it.
        stamps = drafts.stamps | {os.path.abspath(path): stamp_of(os.path.abspath(path))}
        with self._store.database.transaction():
            self._note(DRAFT_STAMPS, path, stamps if self.drafts_of(path) else {})
