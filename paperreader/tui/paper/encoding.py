"""A picture as what the terminal must be sent. It runs in the child process that has the PDF."""

import io
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from paperreader.domain.document import Cutout
from paperreader.system.progress import Progress

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_CELLS = 290  # that kitty's protocol can number


class Display(NamedTuple):
    protocol: Literal["", "kitty", "sixel"] = ""
    # In pixels.
    cell: tuple[int, int] = (10, 20)
    largest: tuple[int, int] = (4000, 4000)
    colours: int = 128


class Encoded(NamedTuple):
    columns: int
    rows: int
    # What to send with the cursor at the start of each row; sixel needs only the first.
    lines: list[str]
    # What to send when it is no longer shown.
    removal: str = ""


def encoded(
    path: Path,
    cutout: Cutout,
    columns: int,
    rows: int,
    zoom: float,
    display: Display,
    _progress: Progress,
) -> Encoded:
    """`zoom` is how many rows a line of its text may take at most."""
    from PIL import Image

    from paperreader.document.pictures import Room, picture_of

    across, down = display.cell
    width = min(min(columns, _MOST_CELLS) * across, display.largest[0] // across * across)
    # Sixel draws in bands of six pixels, and one that reaches the last row would scroll the screen.
    height = min(min(rows, _MOST_CELLS) * down, display.largest[1]) // 6 * 6
    image = picture_of(path, cutout, Room(width, height, zoom * down / 12))
    columns, rows = -(-image.width // across), -(-image.height // down)
    if display.protocol == "sixel":
        from textual_image._sixel import SixelOptions, image_to_sixels

        # The commonest colour, the paper's white, must not be averaged with its neighbours.
        image = image.quantize(
            display.colours, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
        sixels = image_to_sixels(image, SixelOptions(display.colours))
        # It takes a colour that it has just defined for chosen, and xterm does not.
        return Encoded(columns, rows, [re.sub(r"(#\d+);2;\d+;\d+;\d+", r"\g<0>\1", sixels)])
    whole = Image.new("RGB", (columns * across, rows * down), "white")
    whole.paste(image)
    os.environ.update(TEXTUAL_CELL_WIDTH=str(across), TEXTUAL_CELL_HEIGHT=str(down))
    return _for_kitty(whole, columns, rows)


def _for_kitty(image: "Image", columns: int, rows: int) -> Encoded:
    """textual-image writes the picture straight to the terminal, and returns cells that show it."""
    from rich.console import Console
    from textual_image._terminal import get_cell_size
    from textual_image.renderable import TGPImage

    vars(get_cell_size).clear()  # it remembers its first answer
    sent, cells = io.StringIO(), io.StringIO()
    sys.__stdout__ = sent  # type: ignore[assignment, misc]
    picture = TGPImage(image, columns, rows)
    console = Console(
        file=cells,
        width=columns,
        height=rows,
        force_terminal=True,
        color_system="truecolor",
        no_color=False,
    )
    console.print(picture, crop=False)
    first, *rest = cells.getvalue().split("\n")[:rows]
    removal = f"\x1b_Ga=d,d=I,i={picture.terminal_image_id},q=2\x1b\\"
    return Encoded(columns, rows, [sent.getvalue() + first, *rest], removal)
