"""Removing papers, and taking back imports and removals."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from paperreader.domain.paper import ARXIV
from paperreader.domain.records import Cause, Done
from paperreader.domain.venues import read_placement
from paperreader.library.changes import Announcer, Changed
from paperreader.store import Store
from paperreader.store.history import Fate, bring_back, remove_papers, take_back
from paperreader.store.touched import Touch, touches_by_row
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

_MARKED_OR_CITED = Touch.MARKED | Touch.DISMISSED | Touch.CORRECTED | Touch.CITED | Touch.FILED
# The reasons for which a paper stays when its venue is removed, the weightiest first.
_REASONS_TO_STAY = {
    _MARKED_OR_CITED: "that you marked or cited",
    Touch.ATTACHED: "whose PDF you brought",
    Touch.ASKED_FOR: "that you added by link or put in a hand-out",
}


class History:
    def __init__(self, store: Store, changes: Announcer) -> None:
        self._store, self._changes, self._papers = store, changes, store.papers

    def causes(self) -> list[Cause]:
        """The oldest first."""
        return self._store.log.causes()

    def undo(self, number: int | None) -> Done:
        """Take back an import, restore or removal. With no `number`, the latest of those."""
        with self._changing():
            cause = self._standing(number)
            return self._bring_back(cause) if cause.kind == "removal" else self._take_back(cause)

    def remove(self, names: Iterable[str], force: bool) -> Done:
        with self._changing():
            if not (rows := self._papers.rows_of(names)):
                return Done("Removed 0 papers.")
            touched = touches_by_row(self._store, rows)
            wanted = [row for row in rows if touched[row] & _MARKED_OR_CITED]
            if wanted and not force:
                keys = ", ".join(paper.key for paper in self._papers.at(sorted(wanted)[:5]))
                raise PaperReaderError(
                    f"You have marked or cited {counted(len(wanted), 'paper')} ({keys}"
                    f"{', …' if len(wanted) > 5 else ''}). Nothing was removed; --force removes "
                    "them too."
                )
            (first,) = self._papers.at(rows[:1])
            more = f" and {len(rows) - 1:,} more" if rows[1:] else ""
            number = remove_papers(self._store, rows, f"“{first.title}”{more}")
        marked = f" ({len(wanted):,} marked or cited)" if wanted else ""
        return Done(f"Removed {counted(len(rows), 'paper')}{marked}.", number)

    def remove_venue(self, name: str) -> Done:
        """Remove a venue's papers, except those that the user has touched."""
        venue, year, _, _ = read_placement(name)
        is_all_arxiv = name.strip().casefold() == ARXIV.casefold()
        here = [
            edition
            for edition in self._papers.editions()
            if name.casefold() == " ".join(str(part) for part in edition if part).casefold()
            or (is_all_arxiv and edition[0] == ARXIV)
            or (venue and (str(edition[0]).casefold(), edition[1]) == (venue.casefold(), year))
        ]
        if not here:
            raise PaperReaderError(
                f"The library has no venue {name!r}. `paperreader venues` lists them."
            )
        with self._changing():
            rows = [row for edition in here for row in self._papers.of_edition(*edition)]
            reasons = {
                row: next((reason for reason in _REASONS_TO_STAY if touch & reason), None)
                for row, touch in touches_by_row(self._store, rows).items()
            }
            rows = [row for row in rows if not reasons[row]]
            subject = ARXIV if is_all_arxiv else " ".join(str(part) for part in here[0] if part)
            number = remove_papers(self._store, rows, subject, is_local=True) if rows else None
        counts = Counter(reasons.values())
        kept = ", and ".join(
            f"{counts[reason]:,} {words}"
            for reason, words in _REASONS_TO_STAY.items()
            if counts[reason] or reason is _MARKED_OR_CITED
        )
        return Done(f"Removed {counted(len(rows), 'paper')}; kept {kept}.", number)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._store.database.large_transaction():
            yield
        self._store.database.vacuum()
        self._changes.announce(Changed.PAPERS)

    def _standing(self, number: int | None) -> Cause:
        known = self.causes()
        if number is None:
            if standing := [one for one in known if not one.is_undone]:
                return standing[-1]
            raise PaperReaderError("There is no import, restore or removal to take back.")
        cause = next((one for one in known if one.number == number), None)
        if cause is None or cause.is_undone:
            state = "has been taken back already" if cause else "is not among `paperreader imports`"
            raise PaperReaderError(f"Number {number} {state}.")
        return cause

    def _bring_back(self, removal: Cause) -> Done:
        ids = tuple(self._papers.ids(bring_back(self._store, removal.number)).values())
        if not ids:
            return Done(f"Nothing came back: the import of {removal.subject} has been taken back.")
        return Done(f"Restored {removal.subject}.", ids=ids)

    def _take_back(self, cause: Cause) -> Done:
        fates = take_back(self._store, cause.number)
        parts = [
            f"{counted(fates[Fate.REMOVED], 'paper')} removed",
            f"{fates[Fate.REVERTED]:,} put back as before",
        ]
        if later := fates[Fate.IMPORTED_SINCE]:
            parts.append(f"{later:,} left as a later import has them")
        if shared := fates[Fate.ON_ANOTHER_DEVICE]:
            parts.append(f"{shared:,} left, since another device has imported them too")
        if kept := fates[Fate.KEPT]:
            parts.append(f"{kept:,} kept, since you have marked or cited them")
        return Done(f"Took back {cause.subject}: {', '.join(parts)}.")
