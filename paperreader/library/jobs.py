"""The long tasks that the reader runs in a child process, each on a workspace of its own."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

from paperreader.domain.marks import UNMARKED
from paperreader.domain.records import ImportReport
from paperreader.library.ingest.request import Request
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.ingest.adder import Added
    from paperreader.library.ingest.inbox import Fetched
    from paperreader.library.mirrors.vault.update import VaultChange

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def run_job(
    folders: Folders,
    token: str | None,
    job: Callable[[Workspace, *Arguments, Progress], T],
    arguments: tuple[*Arguments],
    progress: Progress,
) -> tuple[T, str | None]:
    """Open the library, and run one of the functions below.

    OpenReview's token goes in and comes back, so that the user logs in only once in an evening.
    """
    with closing(Workspace(folders)) as workspace:
        workspace.login.token = token
        return job(workspace, *arguments, progress), workspace.login.token


def catch_up(workspace: Workspace, chore: Chore, progress: Progress) -> list[str]:
    return workspace.upkeep.catch_up(chore, progress)


def import_papers(
    workspace: Workspace, request: Request, is_trial: bool, progress: Progress
) -> ImportReport:
    return workspace.editing.importer.run(request, is_trial, progress)


def add_links(workspace: Workspace, texts: Sequence[str], progress: Progress) -> "Added":
    return workspace.online.adder.add(texts, UNMARKED, progress)


def download_list(
    workspace: Workspace, name: str, source: str | None, progress: Progress
) -> ImportReport:
    return workspace.online.downloader.sync(name, source, progress)


def fetch_model(workspace: Workspace, progress: Progress) -> None:
    workspace.online.fetch_model(workspace.meaning, progress)


def fetch_inbox(workspace: Workspace, progress: Progress) -> "Fetched":
    return workspace.online.inbox.fetch(progress)


def fetch_reviews(workspace: Workspace, row: int, progress: Progress) -> None:
    workspace.online.fetcher.reviews(row, progress)


def fetch_pdfs(workspace: Workspace, rows: Sequence[int], progress: Progress) -> dict[int, Path]:
    return workspace.online.fetcher.pdfs(rows, progress)


def link_vault(workspace: Workspace, path: Path, query: str, progress: Progress) -> "VaultChange":
    return workspace.writing.vaults.link(path, query, progress)
