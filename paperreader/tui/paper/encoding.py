"""A picture as the reader asks for it, and as the terminal must be sent it."""

from typing import NamedTuple

from paperreader.domain.document import Cutout
from paperreader.system.desktop.pictures import Display

# kitty's protocol cannot number many more rows or columns than this.
_MOST_CELLS = 290
_SIXEL_BAND = 6


def pixels_for(columns: int, rows: int, display: Display) -> tuple[int, int]:
    """Return the width and the height of the largest picture that these cells can show."""
    across, down = display.cell
    width = min(columns, _MOST_CELLS) * across
    # Sixel draws in bands, and a band that reaches the last row would scroll the screen.
    height = min(rows, _MOST_CELLS) * down // _SIXEL_BAND * _SIXEL_BAND
    return max(1, width), max(1, height)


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
    # What to send, each with the column and the row of the picture at which the cursor must be.
    parts: list[tuple[int, int, str]]
    # What to send when it is no longer shown.
    removal: str = ""
    # Its height in rows, before that was rounded up.
    height: float = 0
