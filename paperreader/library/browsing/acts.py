"""Steps of undo that add or remove papers."""

from collections.abc import Sequence
from dataclasses import dataclass

from paperreader.library.browsing.mark_queue import Act
from paperreader.library.history import Done, History
from paperreader.library.importer import Importer, Request


@dataclass(eq=False)
class Removal(Act):
    history: History
    ids: Sequence[str]
    # None while the papers are here.
    removed_as: int | None = None

    def flip(self) -> None:
        if self.removed_as is None:
            done = self.history.remove(self.ids, force=True)
        else:
            done = self.history.undo(self.removed_as)
            self.ids = done.ids
        self.message, self.removed_as = done.message, done.number
        self.shown_id = next(iter(done.ids), None)


@dataclass(eq=False)
class Import(Act):
    history: History
    importer: Importer
    request: Request
    # None once it has been taken back.
    imported_as: int | None

    def flip(self) -> None:
        if self.imported_as is None:
            report = self.importer.run(self.request)
            done = Done(f"{self.request.name}: {report}.", report.details.number)
        else:
            done = self.history.undo(self.imported_as)
        self.message, self.imported_as = done.message, done.number
