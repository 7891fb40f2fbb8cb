"""What the child process that holds a PDF can be asked to do.

Each function imports its module when it runs, so that pdfium is loaded only in the child.
"""

from pathlib import Path

from paperreader.domain.document import Annotation, Document, FirstPage
from paperreader.system.progress import Progress


def read_blocks(path: Path, first_pages: int | None, progress: Progress) -> Document:
    """Parse the whole file, or only its first pages."""
    from paperreader.document.parsing import parse

    return parse(path, first_pages, progress)


def read_first_page(path: Path, progress: Progress) -> FirstPage:
    from paperreader.document.first_page import first_page_of

    return first_page_of(path, progress)


def read_annotations(path: Path, progress: Progress) -> list[Annotation]:
    from paperreader.document.annotations import annotations_of

    return annotations_of(path, progress)
