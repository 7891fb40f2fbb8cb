"""Reads the highlights and comments that a viewer has written into a PDF."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2 import raw

from paperreader.document.opening import opened
from paperreader.domain.document import Annotation
from paperreader.spans import one_line, printable
from paperreader.system.progress import SILENT, Progress
from paperreader.text.folding import letters

_MARKUP = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)
# Annotations of these kinds count only if they have a comment.
_WITH_COMMENT = (
    raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_CARET,
    raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_POLYLINE, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_STAMP,
)  # fmt: skip
_MOST_ON_A_PAGE = 5000
_CONTEXT = 80
# Left, bottom, right and top, in the page's own coordinates.
_Area = tuple[float, float, float, float]


def annotations_of(path: Path, progress: Progress = SILENT) -> list[Annotation]:
    annotations: list[Annotation] = []
    with opened(path) as pdf:
        for index in range(len(pdf)):
            progress.step(f"Reading {path.name}", index, len(pdf))
            with closing(pdf[index]) as page:
                if marked := list(_marked(page)):
                    with closing(page.get_textpage()) as text:
                        characters = _Characters(text, index + 1)
                    annotations += [characters.annotation(*mark) for mark in marked]
    return annotations


def _marked(page: pypdfium2.PdfPage) -> Iterator[tuple[list[_Area], _Area, str]]:
    """Yield, for each annotation, the lines that it marks, its box and its comment.

    A reply takes the position of the annotation that it answers.
    """
    for index in range(min(_MOST_ON_A_PAGE, raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        comment = _comment(annotation) if kind in (*_MARKUP, *_WITH_COMMENT) else ""
        if kind in _MARKUP or comment:
            answered = raw.FPDFAnnot_GetLinkedAnnot(annotation, b"IRT")
            yield _lines(answered or annotation), _box(answered or annotation), comment
            raw.FPDFPage_CloseAnnot(answered)
        raw.FPDFPage_CloseAnnot(annotation)


def _comment(annotation: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return printable(bytes(buffer).decode("utf-16-le", "replace")).strip()


def _box(annotation: Any) -> _Area:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, ctypes.byref(box))
    return _area([box.left, box.right], [box.top, box.bottom])


def _lines(annotation: Any) -> list[_Area]:
    areas, quad = [], raw.FS_QUADPOINTSF()
    for index in range(min(_MOST_ON_A_PAGE, raw.FPDFAnnot_CountAttachmentPoints(annotation))):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, ctypes.byref(quad))
        xs, ys = [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]
        areas.append(_area(xs, ys))
    is_markup = raw.FPDFAnnot_GetSubtype(annotation) in _MARKUP
    return areas or ([_box(annotation)] if is_markup else [])


def _area(xs: Sequence[float], ys: Sequence[float]) -> _Area:
    return min(xs), min(ys), max(xs), max(ys)


class _Characters:
    """The characters of a page with their positions, to find the text that is marked."""

    def __init__(self, text: pypdfium2.PdfTextPage, page: int) -> None:
        codes = [raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars())]
        self._page = page
        self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        boxes = ((n, text.get_charbox(n, loose=True)) for n, c in enumerate(self._text) if c > " ")
        self._centres = {n: ((x0 + x1) / 2, (y0 + y1) / 2) for n, (x0, y0, x1, y1) in boxes}

    def annotation(self, lines: Sequence[_Area], box: _Area, comment: str) -> Annotation:
        # A viewer lists the lines in the order in which the user marked them.
        marked = filter(None, map(self._within, lines))
        stretches = sorted({(inside[0], inside[-1] + 1) for inside in marked})
        is_beside = not stretches
        stretches = stretches or self._line_beside(box)
        if not stretches:
            return Annotation(self._page, "", comment)
        # pdfium gives a control character for a hyphen that breaks a word.
        pieces = (self._text[start:end] for start, end in stretches)
        text = one_line(" ".join(pieces).replace("\x02 ", "").replace("\ufffe ", ""))
        start, end = stretches[0][0], stretches[-1][1]
        before, after = self._text[max(0, start - _CONTEXT) : start], self._text[end:][:_CONTEXT]
        # Some viewers copy the marked words into the comment.
        comment = "" if letters(comment) == letters(text) != "" else comment
        return Annotation(self._page, text, comment, letters(before), letters(after), is_beside)

    def _within(self, area: _Area) -> list[int]:
        left, bottom, right, top = area
        return [
            n for n, (x, y) in self._centres.items() if left <= x <= right and bottom <= y <= top
        ]

    def _line_beside(self, box: _Area) -> list[tuple[int, int]]:
        """Return the range of text from the word nearest to the box to the end of its line."""
        left, _, _, top = box

        def distance(index: int) -> float:
            x, y = self._centres[index]
            return float(abs(x - left) + 3 * abs(y - top + 6))

        if (nearest := min(self._centres, key=distance, default=None)) is None:
            return []
        start = max(self._text.rfind(gap, 0, nearest) for gap in " \n") + 1
        return [(start, min(len(self._text), f"{self._text}\r".find("\r", nearest), start + 60))]
