"""Papers coming and going while the user browses, each time as one step of undo."""

from collections.abc import Sequence
from dataclasses import dataclass

from paperreader.domain.records import ImportReport
from paperreader.library.browsing.listing import Listing
from paperreader.library.browsing.mark_queue import LibraryEdit, MarkQueue
from paperreader.library.browsing.navigator import Navigator
from paperreader.library.history import Done, History
from paperreader.library.importer import Importer, Request
from paperreader.library.workspace import Workspace


@dataclass(eq=False)
class Removal(LibraryEdit):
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
class Import(LibraryEdit):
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


class LibraryEdits:
    def __init__(
        self, workspace: Workspace, listing: Listing, queue: MarkQueue, navigator: Navigator
    ) -> None:
        self._workspace, self._listing = workspace, listing
        self._queue, self._navigator = queue, navigator

    def remove(self) -> LibraryEdit | None:
        if not (targets := self._listing.targets()):
            return None
        self._listing.selection.clear()
        self._listing.hide(targets)
        edit = Removal(self._workspace.history, list(targets.values()))
        self._queue.perform(edit)
        return edit

    def restore_earlier(self) -> LibraryEdit | None:
        """Undo a removal from the shell or another evening, if nothing was imported since."""
        history = self._workspace.history
        standing = [cause for cause in history.causes() if not cause.is_undone]
        if not (standing and standing[-1].kind == "removal"):
            return None
        edit = Removal(history, (), standing[-1].number)
        self._queue.perform(edit, is_undoing=True)
        return edit

    def record(self, request: Request, report: ImportReport) -> None:
        """After an import: make it a step of undo."""
        workspace = self._workspace
        if number := report.details.number:  # or else all were here, and nothing changed
            self._queue.record(Import(workspace.history, workspace.importer, request, number))

    def take_in(self, request: Request, report: ImportReport) -> None:
        """And show its papers."""
        self.record(request, report)
        if view := self._workspace.views.of_import(request.name, report.details.rows):
            self._navigator.enter(view)

    def follow(self, edit: LibraryEdit) -> None:
        """Once it has had its turn."""
        place = self._listing.place
        if isinstance(edit, Import) and place.view.ends_with_import:
            self._navigator.leave()
        elif row := edit.shown_id and self._workspace.views.find(edit.shown_id):
            self._navigator.show(place._replace(row=row))
        else:
            self._navigator.reload()
