"""Gets a page's characters, fonts and graphics from pdfium."""

import ctypes
import math
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_int
from itertools import groupby, repeat
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from paperreader.document import pdfium_calls as calls
from paperreader.document.fonts import Font
from paperreader.document.glyphs import is_large
from paperreader.document.links import links_on
from paperreader.document.page import FileLink, TextRun, union
from paperreader.document.page_text import PageText
from paperreader.document.pdfium_calls import placed
from paperreader.domain.document import Box
from paperreader.maths.glyphs import Rule

# A plot may have a path for each of its points. Graphics beyond this number are merged into one
# box.
_MOST_GRAPHICS = 1500
_THICKEST_RULE = 2.6
_SPACES, _BETWEEN_TWO = re.compile(" +"), re.compile("(?<=[^ ])(?=[^ ])")


class Contents(NamedTuple):
    """What pdfium finds on a page. `turned` holds the text that is not horizontal."""

    width: float
    height: float
    # The runs are in the order in which they are drawn.
    runs: list[TextRun]
    turned: list[TextRun]
    graphics: list[Box]
    rules: list[Rule]
    links: Sequence[FileLink] = ()


def contents_of(
    pdf: pypdfium2.PdfDocument, index: int, gap: float = 0.85, is_recoded: bool = False
) -> Contents:
    """Read the page at `index`. A run ends at a space that is wider than `gap` ems.

    `is_recoded` means that a glyph's code is not the one that its font has for it.
    """
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        reader = _PageReader(page, gap)
        handle = calls.address(page.raw)
        objects = map(calls.page_object, repeat(handle), range(raw.FPDFPage_CountObjects(page)))
        reader.read_objects(objects, reader.to_screen)
        reader.read_characters(PageText(text, reader.to_screen, is_recoded))
        links = list(links_on(page, reader.to_screen))
    reader.runs.sort(key=lambda run: run.order)
    graphics = reader.graphics
    if rest := graphics[_MOST_GRAPHICS:]:
        graphics[_MOST_GRAPHICS:] = [union(rest)]
    return Contents(
        reader.width, reader.height, reader.runs, reader.turned, graphics, reader.rules, links
    )


def to_screen(page: pypdfium2.PdfPage) -> pypdfium2.PdfMatrix:
    """Return the matrix that maps the page's own coordinates to those of a `Box`."""
    left, bottom, right, top = page.get_bbox()
    values = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return pypdfium2.PdfMatrix(*values[page.get_rotation()])


class _PageReader:
    def __init__(self, page: pypdfium2.PdfPage, gap: float) -> None:
        self._gap = gap
        self.width, self.height = page.get_size()
        self.to_screen = to_screen(page)
        self.runs: list[TextRun] = []
        self.turned: list[TextRun] = []
        self.graphics: list[Box] = []
        self.rules: list[Rule] = []
        self._orders: dict[int, int] = {}
        self._fonts: dict[int, Font] = {}
        # pdfium writes its answers here.
        self._floats = array("f", bytes(24))
        self._doubles = array("d", bytes(32))
        self._float_at = [self._floats.buffer_info()[0] + 4 * place for place in range(4)]
        self._double_at = [self._doubles.buffer_info()[0] + 8 * place for place in range(4)]

    def read_objects(self, objects: Iterator[int], by: pypdfium2.PdfMatrix, depth: int = 0) -> None:
        for handle in objects:
            if (kind := calls.object_kind(handle)) == raw.FPDF_PAGEOBJ_TEXT:
                self._orders[handle] = len(self._orders)
                continue
            calls.object_bounds(handle, *self._float_at)
            box = placed(by, *self._floats[:4])
            is_page = box.height > 0.72 * self.height and box.width > 0.55 * self.width
            # Stamping a file, or joining it to others, wraps each of its pages in a form.
            if kind == raw.FPDF_PAGEOBJ_FORM and is_page and depth < 5:
                calls.object_matrix(handle, self._float_at[0])
                inner = map(calls.form_object, repeat(handle), range(calls.form_length(handle)))
                self.read_objects(inner, pypdfium2.PdfMatrix(*self._floats).multiply(by), depth + 1)
            elif math.isfinite(sum(box)):
                self.graphics.append(box)
                if box.height < _THICKEST_RULE and box.width > 1.5 * box.height:
                    # pdfium widens a stroke by half its box's height on every side.
                    pad = (
                        box.height / 2
                        if kind == raw.FPDF_PAGEOBJ_PATH and _is_stroked(handle)
                        else 0
                    )
                    y = (box.top + box.bottom) / 2
                    self.rules.append(Rule(box.left + pad, box.right - pad, y, len(self._orders)))

    def read_characters(self, text: PageText) -> None:
        end = order = 0
        for owner, same in groupby(map(calls.owner, repeat(text.handle), range(len(text.chars)))):
            start, end = end, end + len(list(same))
            if owner:
                order = self._orders.get(owner, order)
                self._read_object(text, owner, order, range(start, end))

    def _read_object(self, text: PageText, owner: int, order: int, at: range) -> None:
        """Add a text object as one run, or as several if it has gaps, like a table's row."""
        by, font, handle, boxes = self.to_screen, self._font_of(owner), text.handle, text.boxes
        whole = text.signs(owner, font, at) if font.is_maths else text.chars[at.start : at.stop]
        if not whole.strip(" \xa0\0"):
            return
        start = at.stop - len(whole.lstrip(" "))
        calls.matrix(handle, start, self._float_at[0])
        a, b, c, d = self._floats[:4]
        nominal = calls.font_size(handle, start)
        across, down = (by.a * a + by.c * b) * nominal, (by.b * a + by.d * b) * nominal
        is_level = across > abs(down) * 8
        size = abs(nominal * (a * d - b * c)) / (math.hypot(a, b) or 1)
        calls.origin(handle, start, *self._double_at[:2])
        baseline = by.b * self._doubles[0] + by.d * self._doubles[1] + by.f
        if size < 2:  # a bitmap font has its size in its glyphs
            size = max(placed(by, *boxes[4 * start : 4 * start + 4]).height, 1)
            if self.runs and abs(self.runs[-1].baseline - baseline) < size / 2:
                size = min(size, self.runs[-1].size)
        is_inset = owner not in self._orders
        widest = self._gap * size if by.a > 0 else math.inf
        for first, last in _stretches(whole, boxes, at.start, widest):
            box = _between(by, boxes, first, last - 1, is_level)
            if not (box.right > 0 < box.bottom and box.left < self.width and box.top < self.height):
                continue
            top, bottom = baseline - 0.78 * size, baseline + 0.22 * size
            letters = whole[first - at.start : last - at.start]
            characters = text.characters(font, letters, first)
            large = [
                ink
                for place, ink in characters.inks.items()
                if is_large(letters[place], ink, font, size)
            ]
            if large or not is_level:
                _, top, _, bottom = union(large or [box])
            if not (decoded := font.decoded(letters).strip(" ")):
                continue
            follows_space = text.chars[first - 1 : first] == " "
            (self.runs if is_level else self.turned).append(
                TextRun(
                    decoded, font, size, box.left, box.right, baseline, top, bottom, order,
                    follows_space, is_inset, characters, bool(large), not is_level,
                )
            )  # fmt: skip

    def _font_of(self, owner: int) -> Font:
        handle = calls.font(owner)
        if handle not in self._fonts:
            name = ctypes.create_string_buffer(200)
            calls.font_name(handle, name, len(name))
            self._fonts[handle] = Font.named(name.value.decode(errors="replace") or str(handle))
        return self._fonts[handle]


def _is_stroked(path: int) -> bool:
    fill, stroke = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(ctypes.cast(path, raw.FPDF_PAGEOBJECT), fill, stroke)
    return bool(stroke.value)


def _between(
    by: pypdfium2.PdfMatrix, boxes: Sequence[float], first: int, last: int, is_level: bool
) -> Box:
    """Return the box that reaches from the character `first` to the character `last`."""
    left, top, _, bottom = boxes[4 * first : 4 * first + 4]
    if is_level and by.a > 0:  # This is a fast path for the usual case.
        return Box(left + by.e, by.f - top, boxes[4 * last + 2] + by.e, by.f - bottom)
    return union([placed(by, *boxes[4 * index : 4 * index + 4]) for index in (first, last)])


def _stretches(
    text: str, boxes: Sequence[float], offset: int, widest: float
) -> Iterator[tuple[int, int]]:
    """Split the characters from `offset` on at each space that is wider than `widest`."""
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    # Two characters may be set apart by their spacing alone, such as a section's number and title.
    for spaces in (_SPACES if end - start != 2 else _BETWEEN_TWO).finditer(text, start, end):
        before, after = spaces.span()
        if boxes[4 * (offset + after)] - boxes[4 * (offset + before) - 2] > widest:
            yield offset + start, offset + before
            start = after
    yield offset + start, offset + end
