"""The reader's long jobs. Each runs in a process of its own, and opens the library there."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from paperreader.domain.marks import Marks
from paperreader.domain.records import ImportReport
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.adder import Added
    from paperreader.library.importer import Request


def index(folders: Folders, progress: Progress) -> int:
    with closing(Workspace(folders)) as workspace:
        return workspace.update_index(progress)


def fetch_model(folders: Folders, progress: Progress) -> None:
    with closing(Workspace(folders)) as workspace:
        workspace.meaning.fetch(progress)


def embed(folders: Folders, progress: Progress) -> int:
    with closing(Workspace(folders)) as workspace:
        return workspace.meaning.embed(progress)


def import_(
    folders: Folders, request: "Request", is_trial: bool, progress: Progress
) -> ImportReport:
    with closing(Workspace(folders)) as workspace:
        return workspace.importer.run(request, progress, is_trial)


def sync(folders: Folders, name: str, source: str | None, progress: Progress) -> ImportReport:
    with closing(Workspace(folders)) as workspace:
        return workspace.downloader.sync(name, source, progress)


def add(
    folders: Folders, texts: list[str], marks: Marks, token: str | None, progress: Progress
) -> tuple["Added", str | None]:
    with closing(Workspace(folders)) as workspace:
        workspace.login.token = token
        return workspace.adder.add(texts, marks, progress), workspace.login.token


def reviews(folders: Folders, row: int, token: str | None, progress: Progress) -> str | None:
    """Returns OpenReview's token, so that the user logs in once for the evening."""
    with closing(Workspace(folders)) as workspace:
        workspace.login.token = token
        workspace.documents.fetch_reviews(row, progress)
        return workspace.login.token


def pdfs(
    folders: Folders, rows: list[int], token: str | None, progress: Progress
) -> tuple[dict[int, Path], str | None]:
    with closing(Workspace(folders)) as workspace:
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
