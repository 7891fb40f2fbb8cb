"""The one list of what must catch up when the library changes.

The shell and `Library` call `keep_up`. The reader does the same chores in the background.
"""

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from paperreader.library.changes import Announcer, Changed
from paperreader.library.finding.indexer import Indexer
from paperreader.library.finding.meaning import Meaning
from paperreader.store import Store
from paperreader.store.preferences import BIB_FILES, DRAFT_STAMPS, PAIRING, UNCLAIMED_LINKS, VAULTS
from paperreader.system.files import stamp_of
from paperreader.system.progress import SILENT, Progress

if TYPE_CHECKING:
    from paperreader.library.devices import Devices
    from paperreader.library.writing import Writing


class Chore(Enum):
    """Something that follows the library. The value is what the user sees while it runs."""

    INDEX = "Indexing"
    VECTORS = "Reading for meaning"
    PDF_TEXTS = "Indexing PDFs"
    LINKED_FILES = "Updating linked files"
    EXCHANGE = "Exchanging changes"


class _Duty(NamedTuple):
    """How to tell that a chore is due, and how to do it. `do` may return a list of warnings."""

    is_due: Callable[[], object]
    do: Callable[[Progress], list[str] | int]


class Upkeep:
    """Knows which chores are due, and does them."""

    def __init__(
        self,
        store: Store,
        changes: Announcer,
        indexer: Indexer,
        meaning: Meaning,
        writing: Callable[[], "Writing"],
        devices: Callable[[], "Devices"],
    ) -> None:
        """`writing` and `devices` are called only if something is linked or paired."""
        self._store = store
        self._indexer = indexer
        self._meaning = meaning
        self._writing = writing
        self._duties = {
            Chore.INDEX: _Duty(indexer.is_behind, indexer.update),
            Chore.VECTORS: _Duty(meaning.missing, meaning.embed),
            Chore.PDF_TEXTS: _Duty(indexer.unindexed_pdfs, indexer.update_texts),
            Chore.LINKED_FILES: _Duty(self._have_links_news, self._refresh_links),
            Chore.EXCHANGE: _Duty(self._is_paired, lambda progress: devices().exchange(progress)),
        }
        self._have_papers_changed = False
        self._has_anything_changed = False
        self._marks_followed = store.marks.revision()
        self._unreported: list[str] = []
        changes.subscribe(self._note)

    def claim_earlier_links(self) -> None:
        """Take over the files that were linked under format 3, before any paper can change."""
        if self._store.preferences.get(UNCLAIMED_LINKS):
            self._unreported = self._writing().claim_earlier_links()

    def is_due(self, chore: Chore) -> bool:
        return bool(self._duties[chore].is_due())

    def catch_up(self, chore: Chore, progress: Progress = SILENT) -> list[str]:
        """Do a chore if it is due, and return warnings."""
        outcome = self._duties[chore].do(progress) if self.is_due(chore) else 0
        return outcome if isinstance(outcome, list) else []

    def keep_up(self, progress: Progress = SILENT) -> list[str]:
        """Do the chores that this process's changes have made due, and return warnings."""
        # A linked file may fix a key, which must then be sent. What arrives must be followed too.
        warnings = self._follow_changes(progress) + self.catch_up(Chore.EXCHANGE, progress)
        return warnings + self._follow_changes(progress)

    def prepare_search(self, progress: Progress = SILENT, query: str = "") -> None:
        """Do what a search should wait for. Vectors are added only if few are missing."""
        self.catch_up(Chore.INDEX, progress)
        self._meaning.embed_a_few(progress)
        self._indexer.prepare_texts(query, progress)

    def _follow_changes(self, progress: Progress) -> list[str]:
        if self._have_papers_changed:
            self._have_papers_changed = False
            self.prepare_search(progress)
        return self.catch_up(Chore.LINKED_FILES, progress)

    def _note(self, change: Changed) -> None:
        if change is Changed.PAPERS:
            self._have_papers_changed = True
        if change in Changed.PAPERS | Changed.MARKS:
            self._has_anything_changed = True

    def _is_paired(self) -> bool:
        return bool(self._store.preferences.get(PAIRING).get("folder"))

    def _have_links_news(self) -> bool:
        # Citing announces nothing, but it may give a paper a key that a linked file must get.
        has_new_keys = self._store.marks.revision() != self._marks_followed
        has_news = self._has_anything_changed or has_new_keys or bool(self._unreported)
        return has_news or self.has_a_draft_changed()

    def has_a_draft_changed(self) -> bool:
        """Whether a manuscript that a .bib file follows has been saved since it was last read."""
        by_link = self._store.preferences.get(DRAFT_STAMPS).values()
        return any(stamp_of(path) != stamp for stamps in by_link for path, stamp in stamps.items())

    def _refresh_links(self, _progress: Progress) -> list[str]:
        warnings, self._unreported = self._unreported, []
        self._has_anything_changed = False
        preferences = self._store.preferences
        if preferences.get(BIB_FILES) or preferences.get(VAULTS):
            warnings += self._writing().refresh()
        self._marks_followed = self._store.marks.revision()
        return warnings
