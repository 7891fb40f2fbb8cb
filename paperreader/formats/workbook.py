"""Reads every sheet of an Excel workbook that has a header."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator

import openpyxl

from paperreader.domain.records import Entry
from paperreader.formats import limits
from paperreader.formats.input_file import InputFile
from paperreader.formats.table import read_rows
from paperreader.system.errors import PaperReaderError

_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, SyntaxError, EOFError)


def read(given: InputFile) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(given.data) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
                raise limits.too_many_bytes("unpacks to")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about unknown styles
            book = openpyxl.load_workbook(given.data, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write a wrong size
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            for entry in read_rows(((f"row {n}", cells) for n, cells in rows), strict_width=False):
                yield entry._replace(place=f"sheet {sheet.title}, {entry.place}")
    except _DAMAGE as error:
        raise PaperReaderError(
            f"{given.name} is not an .xlsx workbook, or is damaged. Save it again, or as CSV."
        ) from error
