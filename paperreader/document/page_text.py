"""A page's characters one by one: their boxes, and which sign each glyph of a maths font is."""

import ctypes
from array import array
from collections import deque
from itertools import repeat

import pypdfium2
from pypdfium2 import raw

from paperreader.document import pdfium_calls as calls
from paperreader.document.fonts import Font
from paperreader.document.glyph_names import USUAL_FORMS, names_in, sign_named
from paperreader.document.glyphs import MEASURED
from paperreader.document.page import Characters
from paperreader.domain.document import Box
from paperreader.maths.glyphs import UNKNOWN

_LARGEST_FONT = 1_000_000
# In points. The tallest single bracket is wider than this, even in a footnote.
_NARROWEST_BRACKET = 4


class PageText:
    """The characters of an open page, in pdfium's order."""

    def __init__(
        self, text: pypdfium2.PdfTextPage, to_screen: pypdfium2.PdfMatrix, is_recoded: bool
    ) -> None:
        self.handle = calls.address(text.raw)
        self._to_screen = to_screen
        places = range(max(0, text.count_chars()))
        codes = map(calls.code, repeat(self.handle), places)
        self.chars = "".join([chr(code) if code < 0x110000 else " " for code in codes])
        # The left, top, right and bottom edge of each character, in the page's own coordinates.
        self.boxes = array("f", bytes(16 * len(places)))
        first = self.boxes.buffer_info()[0]
        addresses = range(first, first + 16 * len(places), 16)
        deque(map(calls.loose_box, repeat(self.handle), places, addresses), 0)
        self._is_recoded = is_recoded
        self._glyph_names: dict[int, dict[int, str]] = {}
        self._restored_inks: dict[int, Box] = {}

    def signs(self, owner: int, font: Font, at: range) -> str:
        """Return a text object in a maths font, with a sign for each glyph that has only a code."""
        signs = list(self.chars[at.start : at.stop])
        for offset, char in enumerate(signs):
            place = at.start + offset
            is_code = char < " " or (font.is_extension and char.isascii() and char.isalpha())
            is_code = is_code or (char < "Ā" and calls.is_unmapped(self.handle, place) == 1)
            if is_code or (char == " " and font.is_extension and self._restore(owner, place, at)):
                signs[offset] = self._sign_of(owner, font, ord(char))
        return "".join(signs).translate(USUAL_FORMS)

    def _restore(self, owner: int, place: int, at: range) -> bool:
        """Give its box to a glyph that pdfium took for a space. Return whether there is one.

        TeX's tallest "(" has the code of a space, and pdfium drops it after a real gap.
        """
        edges = array("f", bytes(16))
        calls.object_bounds(owner, *range(edges.buffer_info()[0], edges.buffer_info()[0] + 16, 4))
        _, bottom, right, top = edges
        left, right = self.boxes[4 * place], self.boxes[4 * place + 4] if place + 1 in at else right
        if place == at.start or right - left < _NARROWEST_BRACKET:
            return False
        self.boxes[4 * place + 2] = right
        self._restored_inks[place] = calls.placed(self._to_screen, left, bottom, right, top)
        return True

    def _sign_of(self, owner: int, font: Font, code: int) -> str:
        if self._is_recoded:
            return UNKNOWN
        if code < len(codes := font.codes):
            return codes[code]
        if (handle := calls.font(owner)) not in self._glyph_names:
            self._glyph_names[handle] = names_in(_font_program(handle))
        return sign_named(self._glyph_names[handle].get(code, ""))

    def characters(self, font: Font, letters: str, first: int) -> Characters:
        """Collect the edges of the characters from `first` on, and the ink of signs of maths."""
        by = self._to_screen
        if by.a <= 0:
            return Characters(letters)
        inks = {
            place: self._ink_of(first + place)
            for place, char in enumerate(letters if font.is_maths else "")
            if font.is_extension or char in MEASURED
        }
        edges = self.boxes[4 * first : 4 * (first + len(letters))]
        moved = [edge + by.e for edge in edges] if by.e else edges
        return Characters(letters, moved[::4], moved[2::4], inks)

    def _ink_of(self, place: int) -> Box:
        if place in self._restored_inks:
            return self._restored_inks[place]
        edges = array("d", bytes(32))
        first = edges.buffer_info()[0]
        calls.tight_box(self.handle, place, *range(first, first + 32, 8))
        left, right, bottom, top = edges
        return calls.placed(self._to_screen, left, bottom, right, top)


def _font_program(handle: int) -> bytes:
    """Return an embedded font's file, in which a Type 1 font names its glyphs."""
    font, size = ctypes.cast(handle, raw.FPDF_FONT), ctypes.c_size_t()
    if not raw.FPDFFont_GetFontData(font, None, 0, size) or size.value > _LARGEST_FONT:
        return b""
    data = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, data, size.value, size)
    return bytes(data)
