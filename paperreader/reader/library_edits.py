"""Papers coming and going while the user browses, each time as one step of undo."""

from collections.abc import Sequence

from paperreader.domain.records import Done, ImportReport
from paperreader.library.ingest.request import Request
from paperreader.library.workspace import Workspace
from paperreader.reader.listing import Listing
from paperreader.reader.mark_queue import LibraryEdit, MarkQueue
from paperreader.reader.navigator import Navigator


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
        edit = self._removal(list(targets.values()))
        self._queue.perform(edit)
        return edit

    def restore_earlier(self) -> LibraryEdit | None:
        """Undo a removal from the shell or another evening, if nothing was imported since."""
        standing = [
            cause for cause in self._workspace.editing.history.causes() if not cause.is_undone
        ]
        if not (standing and standing[-1].kind == "removal"):
            return None
        edit = self._removal((), standing[-1].number)
        self._queue.perform(edit, is_undoing=True)
        return edit

    def _removal(self, ids: Sequence[str], cause: int | None = None) -> LibraryEdit:
        history = self._workspace.editing.history
        done = Done("", cause, tuple(ids))
        return LibraryEdit(lambda ids: history.remove(ids, force=True), history.undo, done)

    def record(self, request: Request, report: ImportReport) -> None:
        """After an import: make it a step of undo."""

        def repeat(_ids: Sequence[str]) -> Done:
            report = self._workspace.editing.importer.run(request)
            return Done(f"{request.name}: {report}.", report.details.number)

        if cause := report.details.number:  # or else all were here, and nothing changed
            undo = self._workspace.editing.history.undo
            self._queue.record(LibraryEdit(repeat, undo, Done("", cause), is_import=True))

    def take_in(self, request: Request, report: ImportReport) -> None:
        """And show its papers."""
        self.record(request, report)
        if view := self._workspace.views.of_import(request.name, report.details.rows):
            self._navigator.enter(view)

    def follow(self, edit: LibraryEdit) -> None:
        """Once it has had its turn."""
        place = self._listing.place
        if edit.is_import and place.view.ends_with_import:
            self._navigator.leave()
        elif row := edit.done.ids and self._workspace.views.find(edit.done.ids[0]):
            self._navigator.show(place._replace(row=row))
        else:
            self._navigator.reload()
