"""Renders part of a page as a picture."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image, ImageChops

from paperreader.document.opening import opened
from paperreader.domain.document import Box, Cutout

_PADDING = 2.5


class Room(NamedTuple):
    """The space for a picture in pixels. `zoom` is the largest number of pixels per point."""

    width: int
    height: int
    zoom: float


def picture_of(path: Path, cutout: Cutout, room: Room) -> Image.Image:
    with opened(path) as pdf, closing(pdf[cutout.page - 1]) as page:
        width, height = page.get_size()
        left, top, right, bottom = cutout.box
        padding = _PADDING if cutout.is_trimmed else 0
        box = Box(
            max(0, left - padding), max(0, top - padding),
            min(width, right + padding), min(height, bottom + padding),
        )  # fmt: skip
        if box.width < 1 or box.height < 1:
            box = Box(0, 0, width, height)
        box = _inked(page, box) if cutout.is_trimmed else box
        image = _rendered(
            page, box, min(room.width / box.width, room.height / box.height, room.zoom)
        )
        return image.crop((0, 0, min(image.width, room.width), min(image.height, room.height)))


def _rendered(page: pypdfium2.PdfPage, box: Box, scale: float) -> Image.Image:
    width, height = page.get_size()
    crop = box.left, height - box.bottom, width - box.right, box.top
    scale = max(scale, 4 / min(box.width, box.height))
    image: Image.Image = page.render(scale, crop=crop, may_draw_forms=False).to_pil()
    return image.convert("RGB")


def _inked(page: pypdfium2.PdfPage, box: Box) -> Box:
    """Shrink a box to leave out its blank margins, which would waste space on the screen."""
    sketch = _rendered(page, box, min(1, 400 / max(box.width, box.height))).convert("L")
    edges = ImageChops.invert(sketch).point(lambda darkness: darkness > 12).getbbox()
    if not edges:
        return box
    left, top, right, bottom = (edge * box.width / sketch.width for edge in edges)
    margin = 2 * _PADDING
    return Box(
        max(box.left, box.left + left - margin), max(box.top, box.top + top - margin),
        min(box.right, box.left + right + margin), min(box.bottom, box.top + bottom + margin),
    )  # fmt: skip
