"""A picture as the reader asks for it, and as the terminal must be sent it."""

from typing import Literal, NamedTuple

from paperreader.domain.document import Cutout


class Display(NamedTuple):
    """What the terminal has said about its pictures. The sizes are in pixels."""

    protocol: Literal["", "kitty", "sixel"] = ""
    cell: tuple[int, int] = (10, 20)
    largest: tuple[int, int] = (4000, 4000)
    colours: int = 128


class PictureRequest(NamedTuple):
    """A part of a page, and the cells that there are for it."""

    cutout: Cutout
    columns: int
    rows: int
    # How many rows a line of its text may take at most.
    zoom: float
    display: Display


class Encoded(NamedTuple):
    """A picture as escape sequences, and the cells that it covers."""

    columns: int
    rows: int
    # What to send with the cursor at the start of each row. Sixel needs only the first.
    lines: list[str]
    # What to send when it is no longer shown.
    removal: str = ""
