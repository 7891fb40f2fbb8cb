"""Checks a file for obvious faults before pdfium opens it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from paperreader.system.errors import PaperReaderError, explaining

MOST_BYTES = 200_000_000
# Some servers and scanners put bytes before a PDF's start, and after its end.
_START, _END = 1024, 1 << 16


def check_file(path: Path) -> None:
    with explaining(f"read {path}"):
        if not path.is_file():
            raise PaperReaderError(f"{path} is {'not a file' if path.exists() else 'missing'}.")
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(_START)
            file.seek(max(0, size - _END))
            end = file.read()
    if fault := fault_of(start, end, size):
        raise PaperReaderError(f"{path} {fault}.")


def fault_of(start: bytes, end: bytes, size: int) -> str:
    """Describe what is wrong with a file, judging by its size and its two ends, or return "".

    The result completes a sentence that starts with the file's name.
    """
    if size > MOST_BYTES:
        return f"has {size // 10**6:,} MB, more than the limit of {MOST_BYTES // 10**6} MB"
    if b"%PDF-" not in start[:_START]:
        is_page = start.lstrip().startswith(b"<")
        return "is a web page, not a PDF" if is_page else "is not a PDF" if start else "is empty"
    return "" if b"%%EOF" in end[-_END:] else "is cut off before its end"


def digest_of(path: Path) -> str:
    """Return a hash of a PDF's content, which identifies the file wherever it is stored."""
    check_file(path)
    with explaining(f"read {path}"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def is_pdf(path: Path) -> bool:
    """Whether a file is a PDF, by its suffix or else by its first bytes.

    A browser may save an arXiv paper with no suffix, as 2401.01234v2.
    """
    if path.suffix[1:].isalpha():
        return path.suffix.lower() == ".pdf"
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(5) == b"%PDF-"
    return False
