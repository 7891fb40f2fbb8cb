"""Papers coming and going while the user browses, each time as one step of undo."""

from paperreader.domain.records import ImportReport
from paperreader.library.browsing.acts import Import, Removal
from paperreader.library.browsing.listing import Listing
from paperreader.library.browsing.mark_queue import Act, MarkQueue
from paperreader.library.browsing.navigator import Navigator
from paperreader.library.importer import Request
from paperreader.library.workspace import Workspace


class Stock:
    def __init__(
        self, workspace: Workspace, listing: Listing, queue: MarkQueue, navigator: Navigator
    ) -> None:
        self._workspace, self._listing = workspace, listing
        self._queue, self._navigator = queue, navigator

    def remove(self) -> Act | None:
        if not (targets := self._listing.targets()):
            return None
        self._listing.selection.clear()
        self._listing.hide(targets)
        act = Removal(self._workspace.history, list(targets.values()))
        self._queue.perform(act)
        return act

    def restore_earlier(self) -> Act | None:
        """Undo a removal from the shell or another evening, if nothing was imported since."""
        history = self._workspace.history
        standing = [cause for cause in history.causes() if not cause.is_undone]
        if not (standing and standing[-1].kind == "removal"):
            return None
        act = Removal(history, (), standing[-1].number)
        self._queue.perform(act, is_undoing=True)
        return act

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

    def follow(self, act: Act) -> None:
        """Once it has had its turn."""
        place = self._listing.place
        if isinstance(act, Import) and place.view.kind == "imported":
            self._navigator.leave()
        elif row := act.shown_id and self._workspace.views.find(act.shown_id):
            self._navigator.show(place._replace(row=row))
        else:
            self._navigator.reload()
