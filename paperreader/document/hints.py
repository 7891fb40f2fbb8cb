"""Reads a PDF's outline, and the places to which its citations link."""

import ctypes
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from paperreader.document.headings import Bookmark
from paperreader.document.links import target_of
from paperreader.document.page import Target

_MOST = 5000


class Hints(NamedTuple):
    """What a PDF states about its own structure, which helps to find headings and references."""

    outline: list[Bookmark]
    targets: list[Target]


def hints_of(pdf: pypdfium2.PdfDocument) -> Hints:
    outline = [
        Bookmark(mark.get_title(), mark.level + 1, index + 1)
        for mark in islice(pdf.get_toc(), _MOST)
        if (place := mark.get_dest()) and (index := place.get_index()) is not None
    ]
    return Hints(outline, list(_citation_targets(pdf)))


def _citation_targets(pdf: pypdfium2.PdfDocument) -> Iterator[Target]:
    """Yield the targets of citation links, which LaTeX's hyperref names "cite." and the key."""
    name = ctypes.create_string_buffer(1000)
    for number in range(min(_MOST, raw.FPDF_CountNamedDests(pdf))):
        destination = raw.FPDF_GetNamedDest(pdf, number, name, ctypes.c_long(len(name)))
        if not name.raw.startswith("cite.".encode("utf-16-le")):
            if name.raw[:2] > b"c\x00":  # they are in alphabetical order
                return
            continue
        if target := target_of(pdf, destination):
            yield target
