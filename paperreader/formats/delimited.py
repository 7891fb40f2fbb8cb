"""Reads CSV and TSV files, with whichever separator the header uses."""

import csv
from collections.abc import Iterable, Iterator

from paperreader.domain.records import Entry
from paperreader.formats import limits
from paperreader.formats.headers import fields_by_header, is_header
from paperreader.formats.input_file import InputFile
from paperreader.formats.table import HEADER_SEARCH_ROWS, Row, read_rows
from paperreader.system.errors import PaperReaderError


def find_delimiter(start: str, least_columns: int = 1) -> str | None:
    """Return the separator with which one of the first lines names the most fields.

    Return None if no line is a header that names at least `least_columns` fields.
    """
    lines = [line[:4000] for line in start.splitlines() if line.strip(" ,;\t")][:HEADER_SEARCH_ROWS]
    headers = [
        (len(fields_by_header(cells)), len(cells), delimiter)
        for delimiter in ",;\t|"
        for cells in (next(csv.reader([line], delimiter=delimiter)) for line in lines)
        if is_header(cells, least_columns)
    ]
    if not headers:
        return None
    _, columns, delimiter = max(headers)
    return delimiter if columns > 1 else "\x1f"  # a single column has no separator


def read(given: InputFile) -> Iterator[Entry]:
    delimiter = find_delimiter(given.start()) or ","
    with given.text(newline="") as text:
        yield from read_rows(_rows(text, delimiter, given.name), strict_width=True)


def _rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS))
    # In a TSV a title may simply start with a quotation mark.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
    line = 1
    try:
        for cells in reader:
            yield f"line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_long(f"line {line} (a quote may be left open)") from error
        raise PaperReaderError(
            f"{name} has a quote that is left open or not doubled, or is cut off, in the row at "
            f"line {line}. Nothing was imported."
        ) from error
