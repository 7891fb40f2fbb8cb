"""Removing papers, and taking back imports and removals."""

from collections.abc import Iterable
from typing import NamedTuple

from paperreader.domain.paper import ARXIV
from paperreader.domain.records import Deed
from paperreader.domain.venues import read_placement
from paperreader.library.changes import Change, Changes
from paperreader.store.database import Database
from paperreader.store.history import deeds, open_deed
from paperreader.store.papers import Papers
from paperreader.store.removal import bring_back, remove_editions, remove_papers, wanted_among
from paperreader.store.undoing import undo_import
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted


class Done(NamedTuple):
    message: str
    # Under which it can be taken back.
    number: int | None = None
    # Papers that have come back.
    ids: tuple[str, ...] = ()


class History:
    def __init__(self, database: Database, changes: Changes) -> None:
        self._database, self._changes, self._papers = database, changes, Papers(database)

    def deeds(self) -> list[Deed]:
        return deeds(self._database)

    def undo(self, number: int | None) -> Done:
        """With no `number`, the last import."""
        with self._database.transaction():
            deed = open_deed(self._database, number)
            done = self._bring_back(deed) if deed.is_removal else self._take_back(deed)
        self._changes.announce(Change.PAPERS)
        return done

    def _bring_back(self, deed: Deed) -> Done:
        papers = self._papers.each(bring_back(self._database, deed.number))
        return Done(f"Restored {deed.subject}.", ids=tuple(paper.id for _, paper in papers))

    def _take_back(self, deed: Deed) -> Done:
        removed, reverted, kept = undo_import(self._database, deed.number)
        parts = [f"{counted(removed, 'paper')} removed", f"{reverted:,} put back as before"]
        parts += [f"{kept:,} kept, since you have marked or cited them"] * bool(kept)
        return Done(f"Took back {deed.subject}: {', '.join(parts)}.")

    def remove(self, names: Iterable[str], force: bool) -> Done:
        with self._database.transaction():
            if not (rows := self._papers.rows_of(names)):
                return Done("Removed 0 papers.")
            wanted = wanted_among(self._database, rows)
            if wanted and not force:
                keys = ", ".join(paper.key for paper in self._papers.at(sorted(wanted)[:5]))
                raise PaperReaderError(
                    f"You have marked or cited {counted(len(wanted), 'paper')} ({keys}"
                    f"{', …' * (len(wanted) > 5)}). Nothing was removed; --force removes them too."
                )
            number = remove_papers(self._database, rows)
        self._changes.announce(Change.PAPERS)
        marked = f" ({len(wanted):,} marked or cited)" * bool(wanted)
        return Done(f"Removed {counted(len(rows), 'paper')}{marked}.", number)

    def remove_venue(self, name: str) -> tuple[int, int]:
        """Remove a venue. Returns how many papers went, and how many marked ones stayed."""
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
        counts = remove_editions(self._database, here)
        self._changes.announce(Change.PAPERS)
        return counts
