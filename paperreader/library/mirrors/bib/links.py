"""Keeping .bib files in step with a query."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.bib.agreeing import LinkedKeys
from paperreader.library.mirrors.bib.survey import MOST_MEGABYTES, Survey, survey_of
from paperreader.library.mirrors.bib.update import BibChange, BibUpdate
from paperreader.library.mirrors.mirror import Mirror, read_text, rewrite
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.store.preferences import BIB_FILES, Memo
from paperreader.system.errors import PaperReaderError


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
        self._matching, self._papers = matching, store.papers

    def link(self, path: Path, query: str, prune: bool = False) -> BibChange:
        change = self._update(path, query, _Pass(Use.CITED, prunes=prune))
        self._note_link(path, query)
        return change

    def linked_keys(self) -> LinkedKeys:
        return LinkedKeys(self._store, list(self._surveys()))

    def assign_keys(self, rows: Sequence[int], use: Use) -> list[str]:
        """Hand out keys that agree with those in the linked files, and return warnings."""
        warnings = self.linked_keys().agree(rows)
        self._store.keys.hand_out(rows, use)
        return warnings

    def _follow(self, name: str, query: str) -> list[str]:
        since = self._preferences.get(_revision_written(name))
        return self._update(Path(name), query, _Pass(since=since)).warnings

    def _claim(self, name: str, query: str) -> list[str]:
        if not os.path.isfile(name):
            raise PaperReaderError(f"{name} is not there.")
        return self._update(Path(name), query, _Pass(is_from_format_3=True)).warnings

    def _surveys(self, but_for: Path | None = None) -> Iterator[Survey]:
        for path in map(Path, self.queries()):
            if not (but_for and path.resolve() == but_for.resolve()):
                with suppress(PaperReaderError):  # it is reported when that file is updated
                    text = read_text(path, MOST_MEGABYTES) or ""
                    yield survey_of(self._store, self._authorship(), path, text)

    def _authorship(self) -> Authorship:
        return Authorship(self._store, self.command)

    def _update(self, path: Path, query: str, how: _Pass) -> BibChange:
        rows, revision = self._matching(query), self._papers.revision()
        changes: list[BibChange] = []

        def revise(text: str) -> str:
            authorship = self._authorship()
            survey = survey_of(self._store, authorship, path, text)
            linked = LinkedKeys(self._store, [survey, *self._surveys(but_for=path)])
            update = BibUpdate(self._store, authorship, survey, linked)
            update.agree_on_keys(rows)
            update.adopt(how.is_from_format_3)
            if how.prunes:
                update.prune(set(rows))
            update.refresh(set(self._papers.changed_since(how.since)))
            update.add(rows, how.use)
            update.record()
            changes.append(update.change)
            return str(survey.file)

        rewrite(path, MOST_MEGABYTES, revise)
        if revision != how.since:
            self._preferences.set(_revision_written(os.path.abspath(path)), revision)
        # A key that changed in an attempt that had to be repeated has changed all the same.
        changes[-1].warnings = list({text: None for change in changes for text in change.warnings})
        return changes[-1]
