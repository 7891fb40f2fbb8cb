"""Chooses the reader for a file, by the file's name and by how it starts."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from paperreader.domain.records import Entry
from paperreader.formats import bibtex, delimited, endnote, json_papers, ris
from paperreader.formats.input_file import InputFile
from paperreader.spans import as_seen
from paperreader.system.errors import PaperReaderError

Reader = Callable[[InputFile], Iterator[Entry]]


# These two readers need a library that is slow to import, so they load when they are first used.
def _read_workbook(given: InputFile) -> Iterator[Entry]:
    from paperreader.formats import workbook  # It imports openpyxl.

    return workbook.read(given)


def _read_list(given: InputFile) -> Iterator[Entry]:
    from paperreader.formats import lists  # It imports markdown-it.

    return lists.read(given)


READERS: dict[str, Reader | None] = {
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".tab": delimited.read,
    ".xlsx": _read_workbook,
    ".json": json_papers.read,
    ".jsonl": json_papers.read,
    ".ndjson": json_papers.read,
    ".bib": bibtex.read,
    ".bibtex": bibtex.read,
    ".ris": ris.read,
    ".enw": endnote.read,
    ".nbib": endnote.read,
    ".md": _read_list,
    ".markdown": _read_list,
    ".txt": None,  # a text file may hold any format
}
_CONTENT_PATTERNS: dict[Reader, str] = {
    json_papers.read: r'\A\s*(?:\[\s*[\[{\]]|\{\s*["}])',
    bibtex.read: r"(?m)^\s*@[a-zA-Z]+\s*[{(][^\s,]*\s*,|^\s*@\w+\s*\{\s*$",
    ris.read: r"(?m)^(?:TY|ER)[ \xa0]{1,3}[-–—]",
    endnote.read: r"(?ms)^%0 \w.*?^%[TA] |^RT \w.*?^(?:T1|A1) |^PMID[-–]\s\d",
}
_MARKDOWN_TABLE = re.compile(r"(?m)^\|?[ :]*-+[ :]*\|[ :|-]*$")
_MARKDOWN_CODE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)")
_AS_RIS = "Export it as RIS, BibTeX or CSV."
_AS_TEXT = "Save its list of papers as text, Markdown or CSV."
_UNSUPPORTED_BYTES = {
    b"%PDF": "a PDF. To import it, give it a name that ends in .pdf.",
    b"PK\x03\x04": f"a Word document or another zip archive. {_AS_TEXT}",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file. Save it as .xlsx or CSV.",
    b"{\\rtf": f"an RTF document. {_AS_TEXT}",
    b"SQLite format": f"a database. {_AS_RIS}",
    b"\x89PNG": "an image.",
    b"\xff\xd8\xff": "an image.",
    b"PAR1": "a Parquet file. Save it as CSV or JSON Lines.",
}
_HANDOUT = "a hand-out, which leaves much out. Ask for the same papers as JSON or BibTeX."
_UNSUPPORTED_TEXT = {
    r"(?s)\A<!DOCTYPE html>.{,300}<title>(?:Reading list|Agenda)\b.*class=\"quiet\">\d": _HANDOUT,
    # Hand-outs from earlier releases lack the comment that marks them.
    r"(?s)\A# Reading list\b.*?\n\n(?:<!-- a hand-out |[^\n#>]* · rated [\d.]+\n|\*\*(?:TL;DR:\*\* "
    r"[^\n]*\n\n\[Paper\]\(|From the abstract:|Model-written summary:))": _HANDOUT,
    r"(?i)\A\s*<(?:!doctype|html|\?xml|xml|rdf:|mods|records)": f"a web page or XML. {_AS_RIS}",
    r"(?ms)\A\s*FN (?:Clarivate|Thomson|ISI)|^PT [JBSCP]\s*$.*?^ER\s*$|\APT\tAU\t": (
        f"Web of Science's own format. {_AS_RIS}"
    ),
    r"\A\s*Scopus\s+EXPORT DATE(?![^\n]*\s+@)": f"Scopus's plain text. {_AS_RIS}",
    r"(?m)^\{Reference Type\}:": "NoteExpress's format. Export it as EndNote or RefWorks.",
    r"(?m)^(?:DataType: ?\d|SrcDatabase-)": "CNKI's own format. Export it as EndNote or RefWorks.",
    r"(?m)^\s*\\(?:documentclass|begin\{thebibliography\}|bibitem|refsection|entry\{)": (
        "LaTeX, not a .bib file. `paperreader recommend --draft` reads a manuscript."
    ),
    r"(?m)^cff-version:|\A(?:---\s*)?(?:nocite:.*\s*)?references:\s*- ": f"YAML. {_AS_RIS}",
    r"\A\s*\{\s*\"paperreader_backup\"": "a backup, for `paperreader restore`.",
    r"\ABEGIN:VCALENDAR": "a calendar.",
    r"\A#!/": "a program.",
}
_UNSUPPORTED_SUFFIXES = (
    ".tex", ".bbl", ".aux", ".cls", ".sty", ".bst", ".csl", ".xml", ".rdf", ".html", ".htm",
    ".ciw", ".yaml", ".yml", ".toml", ".ini", ".py", ".js", ".css", ".sh", ".ipynb",
    ".log", ".svg", ".sql", ".eml", ".enl",
)  # fmt: skip


def suffix_of(name: str) -> str:
    """Return a file name's suffix in lower case, ignoring a final ".gz"."""
    return Path(name.lower().removesuffix(".gz")).suffix


def is_bibtex(name: str) -> bool:
    return READERS.get(suffix_of(name)) is bibtex.read


def reader_for(given: InputFile) -> Reader:
    """Return the function that reads this file. Raise an error if its format is unsupported."""
    by_name = READERS.get(suffix_of(given.name))
    return _read_workbook if by_name is _read_workbook else _text_reader(given, by_name)


def _text_reader(given: InputFile, by_name: Reader | None) -> Reader:
    given.data.seek(0)
    head = given.data.read(16)
    for magic, kind in _UNSUPPORTED_BYTES.items():
        if head.startswith(magic):
            raise _unsupported(given, kind)
    start = as_seen(given.start())
    matching = (read for read, pattern in _CONTENT_PATTERNS.items() if re.search(pattern, start))
    by_content = next(matching, None)
    # An abstract in a table, JSON or BibTeX may quote anything, so check only their very start.
    sample = start[:200] if by_name in (delimited.read, json_papers.read, bibtex.read) else start
    sample = _MARKDOWN_CODE.sub("", sample)  # and so may a block of code
    for pattern, kind in _UNSUPPORTED_TEXT.items():
        if re.search(pattern, sample):
            raise _unsupported(given, kind)
    if not by_content and (suffix := suffix_of(given.name)) in _UNSUPPORTED_SUFFIXES:
        raise _unsupported(given, f"a {suffix} file. These can be read: {' '.join(READERS)}.")
    # Databases use .ris, .enw and .nbib for any tagged text, so there the content decides.
    if by_name and not (by_content and by_name in (ris.read, endnote.read)):
        return by_name
    has_header = delimited.find_delimiter(start, least_columns=2)
    is_table = has_header and not _MARKDOWN_TABLE.search(start)
    return by_content or (delimited.read if is_table else _read_list)


def _unsupported(given: InputFile, kind: str) -> PaperReaderError:
    return PaperReaderError(f"Nothing was imported: {given.name} is {kind}")
