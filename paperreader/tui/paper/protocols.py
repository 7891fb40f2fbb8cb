"""Drawing part of a PDF for the terminal. This runs only in the child process that has the PDF."""

import base64
import io
import random
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from PIL import Image
from textual_image._sixel import SixelOptions, image_to_sixels
from textual_image.renderable.tgp import _NUMBER_TO_DIACRITIC

from paperreader.document.pictures import Room, picture_of
from paperreader.system.desktop.pictures import Display
from paperreader.tui.paper.encoding import Encoded, PictureRequest, pixels_for

_KITTY_CHUNK = 4096
_KITTY_PLACEHOLDER = "\U0010eeee"
_POINTS_PER_LINE = 12


def drawn(path: Path, request: PictureRequest) -> Encoded:
    """Draw the part of the page as large as its room allows, in the terminal's protocol."""
    cutout, columns, rows, zoom, display = request
    across, down = display.cell
    width, height = pixels_for(columns, rows, display)
    image = picture_of(path, cutout, Room(width, height, zoom * down / _POINTS_PER_LINE))
    columns, rows = -(-image.width // across), -(-image.height // down)
    if display.protocol == "sixel":
        return Encoded(
            columns, rows, list(_sixel_tiles(image, display)), height=image.height / down
        )
    padded = Image.new("RGB", (columns * across, rows * down), "white")
    padded.paste(image)
    return _for_kitty(padded, columns, rows)._replace(height=image.height / down)


def _sixel_tiles(image: Image.Image, display: Display) -> Iterator[tuple[int, int, str]]:
    """Yield a picture in as many tiles as it needs: xterm shows at most 1,000 pixels each way."""
    (across, down), (widest, tallest) = display.cell, display.largest
    columns, rows = max(1, widest // across), max(1, (tallest - 6) // down)
    for top, left in product(
        range(0, image.height, rows * down), range(0, image.width, columns * across)
    ):
        edges = (
            left,
            top,
            min(image.width, left + columns * across),
            min(image.height, top + rows * down),
        )
        yield left // across, top // down, _sixels(image.crop(edges), display.colours)


def _sixels(image: Image.Image, colours: int) -> str:
    # The commonest colour, the paper's white, must not be averaged with its neighbours.
    image = image.quantize(colours, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    sixels = image_to_sixels(image, SixelOptions(colours))
    # textual-image assumes that defining a colour also selects it. xterm does not.
    return re.sub(r"(#\d+);2;\d+;\d+;\d+", r"\g<0>\1", sixels)


def _for_kitty(image: Image.Image, columns: int, rows: int) -> Encoded:
    """Send the picture under a random id, and show it with placeholder characters.

    A placeholder's colour is the id, and its two accents are its row and column in the picture.
    """
    id = random.randrange(1, 1 << 24)
    image.save(png := io.BytesIO(), "png", compress_level=2)
    data, sending = base64.b64encode(png.getvalue()).decode(), ""
    for start in range(0, len(data), _KITTY_CHUNK):
        end = start + _KITTY_CHUNK
        sending += _kitty(f"i={id},m={int(end < len(data))},f=100,q=2;{data[start:end]}")
    sending += _kitty(f"a=p,i={id},c={columns},r={rows},U=1,q=2")
    colour = f"\x1b[38;2;{id >> 16};{id >> 8 & 255};{id & 255}m"
    accents = [chr(code) for code in _NUMBER_TO_DIACRITIC]
    first, *rest = (
        colour + "".join(_KITTY_PLACEHOLDER + row + at for at in accents[:columns]) + "\x1b[0m"
        for row in accents[:rows]
    )
    parts = [(0, row, line) for row, line in enumerate([sending + first, *rest])]
    return Encoded(columns, rows, parts, _kitty(f"a=d,d=I,i={id},q=2"))


def _kitty(command: str) -> str:
    return f"\x1b_G{command}\x1b\\"
