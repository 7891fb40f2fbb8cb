"""The base class of sources. To add one, write a subclass and list it in table.py."""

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
    """What a source needs from the library during one download."""

    progress: Progress
    cache: Path
    etags: Mapping[str, str] = field(default_factory=dict)
    login: Login = field(default_factory=Login)
    # This says whether the library has the paper with an id.
    has: Callable[[str], object] = lambda _: False

    @property
    def pace_folder(self) -> Path:
        """The folder that records each service's last request, so all processes share its limit."""
        return self.cache / "paces"


class Source:
    """A service that has lists of papers, or single papers by their ids, or both."""

    title: ClassVar[str]
    trust: ClassVar[Trust]
    has_lists: ClassVar[bool] = True
    id_kind: ClassVar[Kind | None] = None

    def __init__(self, context: Context) -> None:
        self.context = context
        self.progress = context.progress

    @staticmethod
    def offers(name: str) -> bool:
        """Whether to try it for this list when the user has named no source."""
        return False

    @staticmethod
    def has_page(link: str) -> bool:
        """Whether `look_up` takes this link, which holds no public id."""
        return False

    def download(self, name: str) -> Batch | None:
        """Download a list, or return None if it has not changed since the context's ETags."""
        raise NotImplementedError

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        """Yield each id with its paper or the reason for none. An error ends the answers."""
        raise NotImplementedError
