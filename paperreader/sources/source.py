"""What every source is. A new one is a module with a subclass, and a line in table.py."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from paperreader.domain.records import Batch, Entry, Trust
from paperreader.system.progress import Progress
from paperreader.text.identifiers import Kind


@dataclass
class Login:
    """OpenReview's token, for the next request of this run. It is never stored."""

    token: str | None = None


@dataclass(frozen=True)
class Context:
    progress: Progress
    cache: Path
    etags: Mapping[str, str] = field(default_factory=dict)
    login: Login = field(default_factory=Login)
    # Whether the library has the paper of an id.
    has: Callable[[str], object] = lambda _: False

    @property
    def pace_folder(self) -> Path:
        """Where each service's last request is noted, so that all processes keep its pace."""
        return self.cache / "paces"


class Source:
    """A service that has lists of papers, or single papers by their ids, or both."""

    title: ClassVar[str]
    trust: ClassVar[Trust]
    has_lists: ClassVar[bool] = True
    id_kind: ClassVar[Kind | None] = None

    def __init__(self, context: Context) -> None:
        self.context, self.progress = context, context.progress

    @staticmethod
    def offers(name: str) -> bool:
        """Whether to try it for this list when the user has named no source."""
        return False

    @staticmethod
    def has_page(link: str) -> bool:
        """Whether `look_up` takes this link, which holds no public id."""
        return False

    def download(self, name: str) -> Batch | None:
        """A list; None if it has not changed since the context's ETags."""
        raise NotImplementedError

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        """Each id with its paper, or why there is none. An error leaves the rest unanswered."""
        raise NotImplementedError
