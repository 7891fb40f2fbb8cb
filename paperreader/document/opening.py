"""Opens a PDF, or explains why it cannot be read."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2

from paperreader.document.checks import check_file
from paperreader.system.errors import PaperReaderError

MOST_PAGES = 2000


@contextmanager
def opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    check_file(path)
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            if len(pdf) > MOST_PAGES:
                raise PaperReaderError(
                    f"{path} has {len(pdf):,} pages, more than the limit of {MOST_PAGES:,}."
                )
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            advice = "Open it in a viewer with its password, and save a copy without one"
            raise PaperReaderError(f"{path} is encrypted. {advice}.") from error
        raise PaperReaderError(f"{path} is damaged.") from error
