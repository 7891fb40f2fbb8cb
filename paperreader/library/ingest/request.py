"""What the user asks to have imported."""

from pathlib import Path
from typing import NamedTuple

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.records import PRINTED, Batch

PASTED = "pasted text"


class Request(NamedTuple):
    """One import: where its papers come from, and what is done to them."""

    paths: tuple[Path, ...] = ()
    # The venue of the papers that name none.
    venue: str | None = None
    encoding: str | None = None
    # The marks that each of its papers gets.
    marks: Marks = UNMARKED
    # Pasted text, or the answers of a service, in place of files.
    text: str = ""
    looked_up: tuple[Batch, ...] = ()
    # The name of the colleague whose export it is.
    colleague: str | None = None

    @property
    def name(self) -> str:
        if self.looked_up and self.looked_up[0].origin == PRINTED:
            return "a reference"
        names = ", ".join(path.name or str(path) for path in self.paths[:3])
        return names or ("links" if self.looked_up else PASTED)
