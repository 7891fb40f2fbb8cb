"""A terminal reader for conference papers. Only what is exported here is public."""

from importlib import import_module
from typing import TYPE_CHECKING

from paperreader.system.errors import PaperReaderError

if TYPE_CHECKING:
    from paperreader.domain.paper import Paper
    from paperreader.library import Library

__all__ = ["Library", "Paper", "PaperReaderError"]
_HOMES = {"Library": "library", "Paper": "domain.paper"}


def __getattr__(name: str) -> object:
    """On first use, so that a child process that only reads a PDF starts in half the time."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
