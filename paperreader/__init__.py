"""A terminal reader for conference papers. Only what is exported here is public."""

from typing import TYPE_CHECKING

from paperreader.domain.paper import Paper
from paperreader.system.errors import PaperReaderError

if TYPE_CHECKING:
    from paperreader.library import Library

__all__ = ["Library", "Paper", "PaperReaderError"]


def __getattr__(name: str) -> object:
    """Import the library at its first use. A child process that reads a PDF never needs it."""
    if name != "Library":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from paperreader.library import Library

    return Library


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
