"""The reader's long jobs. Each runs in a process of its own, through `in_workspace`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from paperreader.domain.marks import Marks
from paperreader.domain.records import ImportReport
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.adder import Added
    from paperreader.library.importer import Request

T = TypeVar("T")


def in_workspace(folders: Folders, job: Callable[..., T], *arguments: object) -> T:
    with closing(Workspace(folders)) as workspace:
        return job(workspace, *arguments)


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


def add(
    workspace: Workspace, texts: list[str], marks: Marks, token: str | None, progress: Progress
) -> tuple["Added", str | None]:
    workspace.login.token = token
    return workspace.adder.add(texts, marks, progress), workspace.login.token


def reviews(workspace: Workspace, row: int, token: str | None, progress: Progress) -> str | None:
    """Returns OpenReview's token, so that the user logs in once for the evening."""
    workspace.login.token = token
    workspace.documents.fetch_reviews(row, progress)
    return workspace.login.token


def pdfs(
    workspace: Workspace, rows: list[int], token: str | None, progress: Progress
) -> tuple[dict[int, Path], str | None]:
    workspace.login.token = token
    paths = {}
    for row in rows:
        try:
            paths[row] = workspace.documents.pdf(row, workspace.settings.pdf_folder, progress)
        except PaperReaderError as error:
            if len(rows) == 1:
                raise
            progress.note(str(error))
    return paths, workspace.login.token
