"""Gets a page's characters, fonts and graphics from pdfium."""

import ctypes
import math
import re
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from ctypes import c_double, c_int, c_size_t, c_uint, c_void_p
from itertools import groupby, repeat
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from paperreader.document.fonts import Font
from paperreader.document.page import TextRun, union
from paperreader.domain.document import Box

# A plot may have a path for each of its points. Graphics beyond this number are merged into one
# box.
_MOST_GRAPHICS = 1500
_SPACES = re.compile(" +")


def _direct(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Wrap a pdfium function to take plain addresses, which makes a call three times as fast."""
    return ctypes.PYFUNCTYPE(result, *arguments)(_address(function))


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


_code = _direct(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_owner = _direct(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_loose_box = _direct(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_tight_box = _direct(raw.FPDFText_GetCharBox, c_int, c_void_p, c_int, *[c_void_p] * 4)
_matrix = _direct(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_origin = _direct(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_font_size = _direct(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
_font = _direct(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
_font_name = _direct(raw.FPDFFont_GetBaseFontName, c_size_t, c_void_p, c_void_p, c_size_t)
_page_object = _direct(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
_form_object = _direct(raw.FPDFFormObj_GetObject, c_void_p, c_void_p, ctypes.c_ulong)
_form_length = _direct(raw.FPDFFormObj_CountObjects, c_int, c_void_p)
_object_kind = _direct(raw.FPDFPageObj_GetType, c_int, c_void_p)
_object_matrix = _direct(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
_object_bounds = _direct(raw.FPDFPageObj_GetBounds, c_int, c_void_p, *[c_void_p] * 4)


class Contents(NamedTuple):
    """What pdfium finds on a page. `turned` holds the text that is not horizontal."""

    width: float
    height: float
    # The runs are in the order in which they are drawn.
    runs: list[TextRun]
    turned: list[TextRun]
    graphics: list[Box]


def contents_of(pdf: pypdfium2.PdfDocument, index: int, gap: float = 0.85) -> Contents:
    """Read the page at `index`. A run ends at a space that is wider than `gap` ems."""
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        reader = _PageReader(page, gap)
        handle = _address(page.raw)
        objects = map(_page_object, repeat(handle), range(raw.FPDFPage_CountObjects(page)))
        reader.read_objects(objects, reader.to_screen)
        reader.read_characters(_address(text.raw), text.count_chars())
    reader.runs.sort(key=lambda run: run.order)
    graphics = reader.graphics
    if rest := graphics[_MOST_GRAPHICS:]:
        graphics[_MOST_GRAPHICS:] = [union(rest)]
    return Contents(reader.width, reader.height, reader.runs, reader.turned, graphics)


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


def _placed(by: pypdfium2.PdfMatrix, x0: float, y0: float, x1: float, y1: float) -> Box:
    xs = by.a * x0 + by.c * y0 + by.e, by.a * x1 + by.c * y1 + by.e
    ys = by.b * x0 + by.d * y0 + by.f, by.b * x1 + by.d * y1 + by.f
    return Box(min(xs), min(ys), max(xs), max(ys))


class _PageReader:
    def __init__(self, page: pypdfium2.PdfPage, gap: float) -> None:
        self._gap = gap
        self.width, self.height = page.get_size()
        self.to_screen = to_screen(page)
        self.runs: list[TextRun] = []
        self.turned: list[TextRun] = []
        self.graphics: list[Box] = []
        self._orders: dict[int, int] = {}
        self._fonts: dict[int, Font] = {}
        # pdfium writes its answers here.
        self._floats = array("f", bytes(24))
        self._doubles = array("d", bytes(32))
        self._float_at = [self._floats.buffer_info()[0] + 4 * place for place in range(4)]
        self._double_at = [self._doubles.buffer_info()[0] + 8 * place for place in range(4)]

    def read_objects(self, objects: Iterator[int], by: pypdfium2.PdfMatrix, depth: int = 0) -> None:
        for handle in objects:
            if (kind := _object_kind(handle)) == raw.FPDF_PAGEOBJ_TEXT:
                self._orders[handle] = len(self._orders)
                continue
            _object_bounds(handle, *self._float_at)
            box = _placed(by, *self._floats[:4])
            is_page = box.height > 0.72 * self.height and box.width > 0.55 * self.width
            # Stamping a file, or joining it to others, wraps each of its pages in a form.
            if kind == raw.FPDF_PAGEOBJ_FORM and is_page and depth < 5:
                _object_matrix(handle, self._float_at[0])
                inner = map(_form_object, repeat(handle), range(_form_length(handle)))
                self.read_objects(inner, pypdfium2.PdfMatrix(*self._floats).multiply(by), depth + 1)
            elif math.isfinite(sum(box)):
                self.graphics.append(box)

    def read_characters(self, handle: int, count: int) -> None:
        places = range(max(0, count))
        codes = array("I", map(_code, repeat(handle), places))
        text = "".join([chr(code) if code < 0x110000 else " " for code in codes])
        boxes = array("f", bytes(16 * len(places)))
        first = boxes.buffer_info()[0]
        deque(map(_loose_box, repeat(handle), places, range(first, first + 16 * count, 16)), 0)
        end = order = 0
        for owner, same in groupby(map(_owner, repeat(handle), places)):
            start, end = end, end + len(list(same))
            if owner:
                order = self._orders.get(owner, order)
                self._read_object(handle, owner, order, text, boxes, range(start, end))

    def _read_object(
        self, handle: int, owner: int, order: int, text: str, boxes: Sequence[float], at: range
    ) -> None:
        """Add a text object as one run, or as several if it has gaps, like a table's row."""
        whole = text[at.start : at.stop]
        if not whole.strip(" \xa0"):
            return
        start, end = at.stop - len(whole.lstrip(" ")), at.start + len(whole.rstrip(" "))
        by, font = self.to_screen, self._font_of(owner)
        _matrix(handle, start, self._float_at[0])
        a, b, c, d = self._floats[:4]
        nominal = _font_size(handle, start)
        across, down = (by.a * a + by.c * b) * nominal, (by.b * a + by.d * b) * nominal
        is_level = across > abs(down) * 8
        size = abs(nominal * (a * d - b * c)) / (math.hypot(a, b) or 1)
        _origin(handle, start, *self._double_at[:2])
        baseline = by.b * self._doubles[0] + by.d * self._doubles[1] + by.f
        if size < 2:  # a bitmap font has its size in its glyphs
            size = max(_placed(by, *boxes[4 * start : 4 * start + 4]).height, 1)
            if self.runs and abs(self.runs[-1].baseline - baseline) < size / 2:
                size = min(size, self.runs[-1].size)
        is_inset = owner not in self._orders
        widest = self._gap * size if by.a > 0 else math.inf
        for first, last in _stretches(text, boxes, start, end, widest):
            box = _between(by, boxes, first, last - 1, is_level)
            if not (box.right > 0 < box.bottom and box.left < self.width and box.top < self.height):
                continue
            top, bottom = baseline - 0.78 * size, baseline + 0.22 * size
            if font.is_extension:
                _tight_box(handle, first, *self._double_at)
                x0, x1, y0, y1 = self._doubles
                _, top, _, bottom = _placed(by, x0, y0, x1, y1)
            elif not is_level:
                top, bottom = box.top, box.bottom
            if not (decoded := font.decoded(text[first:last]).strip(" ")):
                continue
            follows_space = text[first - 1 : first] == " "
            (self.runs if is_level else self.turned).append(
                TextRun(
                    decoded, font, size, box.left, box.right, baseline, top, bottom, order,
                    follows_space, is_inset,
                )
            )  # fmt: skip

    def _font_of(self, owner: int) -> Font:
        handle = _font(owner)
        if handle not in self._fonts:
            name = ctypes.create_string_buffer(200)
            _font_name(handle, name, len(name))
            self._fonts[handle] = Font.named(name.value.decode(errors="replace") or str(handle))
        return self._fonts[handle]


def _between(
    by: pypdfium2.PdfMatrix, boxes: Sequence[float], first: int, last: int, is_level: bool
) -> Box:
    """Return the box that reaches from the character `first` to the character `last`."""
    left, top, _, bottom = boxes[4 * first : 4 * first + 4]
    if is_level and by.a > 0:  # This is a fast path for the usual case.
        return Box(left + by.e, by.f - top, boxes[4 * last + 2] + by.e, by.f - bottom)
    return union([_placed(by, *boxes[4 * index : 4 * index + 4]) for index in (first, last)])


def _stretches(
    text: str, boxes: Sequence[float], start: int, end: int, widest: float
) -> Iterator[tuple[int, int]]:
    """Split a range of characters at each space that is wider than `widest`."""
    for spaces in _SPACES.finditer(text, start, end):
        before, after = spaces.span()
        if boxes[4 * after] - boxes[4 * before - 2] > widest:
            yield start, before
            start = after
    yield start, end
