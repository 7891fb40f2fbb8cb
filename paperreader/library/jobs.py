"""The reader's long jobs. Each runs in a process of its own, through `in_workspace`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from paperreader.domain.marks import UNMARKED
from paperreader.domain.records import ImportReport
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.adder import Added
    from paperreader.library.importer import Request

T = TypeVar("T")


def in_workspace(
    folders: Folders, token: str | None, job: Callable[..., T], *arguments: object
) -> tuple[T, str | None]:
    """OpenReview's token goes in and comes back, so that the user logs in once for the evening."""
    with closing(Workspace(folders)) as workspace:
        workspace.login.token = token
        return job(workspace, *arguments), workspace.login.token


def index(workspace: Workspace, progress: Progress) -> int:
    return workspace.indexer.update(progress)


def fetch_model(workspace: Workspace, progress: Progress) -> None:
    workspace.meaning.fetch(progress)


def embed(workspace: Workspace, progress: Progress) -> int:
    return workspace.meaning.embed(progress)


def import_(
    workspace: Workspace, request: "Request", is_trial: bool, progress: Progress
) -> ImportReport:
    return workspace.importer.run(request, progress, is_trial)


def sync(workspace: Workspace, name: str, source: str | None, progress: Progress) -> ImportReport:
    return workspace.downloader.sync(name, source, progress)


def add(workspace: Workspace, texts: list[str], progress: Progress) -> "Added":
    return workspace.adder.add(texts, UNMARKED, progress)


def reviews(workspace: Workspace, row: int, progress: Progress) -> None:
    workspace.documents.fetch_reviews(row, progress)


def pdfs(workspace: Workspace, rows: list[int], progress: Progress) -> dict[int, Path]:
    paths = {}
    for row in rows:
        try:
            paths[row] = workspace.documents.pdf(row, workspace.settings.pdf_folder, progress)
        except PaperReaderError as error:
            if len(rows) == 1:
                raise
            progress.note(str(error))
    return paths
