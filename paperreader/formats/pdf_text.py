"""A PDF's text, page by page, in paragraphs that can be wrapped anew."""

import re
from contextlib import closing
from pathlib import Path
from statistics import median

import pypdfium2

from paperreader.system.errors import PaperReaderError
from paperreader.text.spans import printable

_MOST_PAGES = 1000
# pdfium's marks for a hyphen that only breaks a word across lines.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r?\n)?")
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){_LINE_END_HYPHEN.pattern}([\w-]*)")


def is_whole_pdf(data: bytes) -> bool:
    if b"%PDF-" not in data[:1024] or b"%%EOF" not in data[-2048:]:
        return False
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            return len(document) > 0
    except pypdfium2.PdfiumError:
        return False


def read_pages(path: Path) -> list[str]:
    """pdfium follows the order of typesetting, which for TeX is one column after the other."""
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            pages = range(min(len(document), _MOST_PAGES))
            return [_paragraphs(document[page].get_textpage().get_text_range()) for page in pages]
    except (pypdfium2.PdfiumError, OSError) as error:
        raise PaperReaderError(
            f"Cannot read {path}: {error}. Delete it to download it again."
        ) from error


def _paragraphs(text: str) -> str:
    def mend(match: re.Match[str]) -> str:
        """A compound keeps its hyphen: state-of-the-art, Effects-Sensitive."""
        head, tail = match.groups()
        is_compound = "-" in head + tail or not tail.islower() or f"{head}-{tail}" in text
        return f"{head}-{tail}" if is_compound else head + tail

    lines = [
        line.strip()
        for line in printable(_BROKEN_WORD.sub(mend, text)).splitlines()
        if line.strip()
    ]
    full = median(map(len, _LINE_END_HYPHEN.sub("\n", text).splitlines() or [""]))
    # A line that stops well short of the margin ends a paragraph or a heading.
    return "".join(line + ("\n" if len(line) < full * 0.75 else " ") for line in lines).strip()
