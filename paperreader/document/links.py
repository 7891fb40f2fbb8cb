"""Reads the links that lead from one place of a PDF to another, and finds their words."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2
from pypdfium2 import raw

from paperreader.document.page import FileLink, Line, Target
from paperreader.document.pdfium_calls import placed
from paperreader.domain.document import Link
from paperreader.maths.symbols import SUPERSCRIPTS

_MOST_LINKS = 2000


def links_on(page: pypdfium2.PdfPage, to_screen: pypdfium2.PdfMatrix) -> Iterator[FileLink]:
    position, link, edges = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while position.value < _MOST_LINKS and raw.FPDFLink_Enumerate(page, position, link):
        target = target_of(page.pdf, raw.FPDFLink_GetDest(page.pdf, link))
        if target and raw.FPDFLink_GetAnnotRect(link, edges):
            yield FileLink(
                placed(to_screen, edges.left, edges.bottom, edges.right, edges.top), target
            )


def target_of(pdf: pypdfium2.PdfDocument, destination: Any) -> Target | None:
    """Return the page and the point of a destination, or None if it names no point."""
    place = pypdfium2.PdfDest(destination, pdf) if destination else None
    if not place or (index := place.get_index()) is None or len(view := place.get_view()[1]) < 2:
        return None
    return index + 1, round(view[0], 1), round(pdf.get_page_size(index)[1] - view[1], 1)


def links_in(
    line: Line, links: Sequence[FileLink], text: str, start: int, end: int
) -> Iterator[Link]:
    """Yield the links of a line, whose words are in `text` from `start` to `end`."""
    for box, target in links:
        if not (box.top < line.baseline - 0.3 * line.size < box.bottom + 0.2 * line.size):
            continue
        words = _words_under(line, box.left, box.right)
        raised = "".join(SUPERSCRIPTS.get(char, char) for char in words)
        pattern = re.compile(rf"(?<![\d.]){re.escape(words)}(?!\.?\d)|{re.escape(raised)}")
        expected = start + (end - start) * (box.left - line.left) / max(1, line.width)
        found = pattern.finditer(text, start, end) if words else ()
        if best := min(found, key=lambda match: abs(match.start() - expected), default=None):
            yield Link(best.start(), best.end(), *target)


def _words_under(line: Line, left: float, right: float) -> str:
    chars = (
        char
        for run in line.runs
        if run.left < right and run.right > left and not run.parts
        for char, start, end in zip(*run.characters[:3], strict=False)
        if left < (start + end) / 2 < right
    )
    return "".join(chars).strip(" ()\0")
