"""The functions of pdfium that are called for every character or object of a page."""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import pypdfium2
from pypdfium2 import raw

from paperreader.domain.document import Box


def _direct(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Wrap a pdfium function to take plain addresses, which makes a call three times as fast."""
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


code = _direct(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
owner = _direct(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
loose_box = _direct(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
tight_box = _direct(raw.FPDFText_GetCharBox, c_int, c_void_p, c_int, *[c_void_p] * 4)
matrix = _direct(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
origin = _direct(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
font_size = _direct(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
font = _direct(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
font_name = _direct(raw.FPDFFont_GetBaseFontName, c_size_t, c_void_p, c_void_p, c_size_t)
page_object = _direct(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _direct(raw.FPDFFormObj_GetObject, c_void_p, c_void_p, ctypes.c_ulong)
form_length = _direct(raw.FPDFFormObj_CountObjects, c_int, c_void_p)
object_kind = _direct(raw.FPDFPageObj_GetType, c_int, c_void_p)
object_matrix = _direct(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
is_unmapped = _direct(raw.FPDFText_HasUnicodeMapError, c_int, c_void_p, c_int)
object_bounds = _direct(raw.FPDFPageObj_GetBounds, c_int, c_void_p, *[c_void_p] * 4)


def placed(by: pypdfium2.PdfMatrix, x0: float, y0: float, x1: float, y1: float) -> Box:
    """Return the box between two points of the page, as it is shown."""
    xs = by.a * x0 + by.c * y0 + by.e, by.a * x1 + by.c * y1 + by.e
    ys = by.b * x0 + by.d * y0 + by.f, by.b * x1 + by.d * y1 + by.f
    return Box(min(xs), min(ys), max(xs), max(ys))
