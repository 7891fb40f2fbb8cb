"""Reads a PDF's pages and makes a document of them."""

import gc
from contextlib import ExitStack, closing
from pathlib import Path

import pypdfium2

from paperreader.document.assembly import Assembler, page_block
from paperreader.document.extraction import contents_of
from paperreader.document.hints import hints_of
from paperreader.document.lines import page_from
from paperreader.document.opening import opened
from paperreader.document.page_labels import page_labels
from paperreader.document.recoding import mended_copy
from paperreader.domain.document import Document
from paperreader.system.progress import SILENT, Progress


def parse(path: Path, first_pages: int | None = None, progress: Progress = SILENT) -> Document:
    """Parse a PDF, or only its `first_pages` pages."""
    was_collecting = gc.isenabled()
    gc.disable()  # there are no cycles, and each pass would go through all the earlier pages
    try:
        return _parsed(path, first_pages, progress)
    finally:
        if was_collecting:
            gc.enable()


def _parsed(path: Path, first_pages: int | None, progress: Progress) -> Document:
    with opened(path) as pdf, ExitStack() as stack:
        count, pages = len(pdf), []
        copy = mended_copy(pdf, path)
        mended = stack.enter_context(closing(pypdfium2.PdfDocument(copy))) if copy else None
        for index in range(min(count, first_pages or count)):
            progress.step(f"Reading {path.name}", index, count)
            pages.append(
                page_from(contents_of(mended or pdf, index, is_recoded=bool(mended)), index + 1)
            )
        hints = hints_of(pdf)
        stated_labels = list(map(pdf.get_page_label, range(len(pages))))
    scanned = sum(page.is_scan for page in pages)
    blocks = Assembler(pages, hints, lambda: progress.step(f"Reading {path.name}", 1, 1)).blocks()
    blocks = blocks or [page_block(pages[0])]
    labels = page_labels(pages, stated_labels)
    return Document(count, tuple(blocks), scanned, len(pages) == count, labels)
