"""Which kind a file is, by its name and by how it starts."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from paperreader.domain.records import Entry
from paperreader.formats.input_file import InputFile
from paperreader.spans import as_seen
from paperreader.system.errors import PaperReaderError

READERS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".xlsx": "workbook",
    ".json": "json_papers",
    ".jsonl": "json_papers",
    ".ndjson": "json_papers",
    ".bib": "bibtex",
    ".bibtex": "bibtex",
    ".ris": "ris",
    ".enw": "endnote",
    ".nbib": "endnote",
    ".md": "lists",
    ".markdown": "lists",
    ".txt": None,  # may hold any of them
}
_SIGNS = {
    "json_papers": r'\A\s*(?:\[\s*[\[{\]]|\{\s*["}])',
    "bibtex": r"(?m)^\s*@[a-zA-Z]+\s*[{(][^\s,]*\s*,|^\s*@\w+\s*\{\s*$",
    "ris": r"(?m)^(?:TY|ER)[ \xa0]{1,3}[-–—]",
    "endnote": r"(?ms)^%0 \w.*?^%[TA] |^RT \w.*?^(?:T1|A1) |^PMID[-–]\s\d",
}
_MARKDOWN_TABLE = re.compile(r"(?m)^\|?[ :]*-+[ :]*\|[ :|-]*$")
_AS_RIS = "Export it as RIS, BibTeX or CSV."
_AS_TEXT = "Save its list of papers as text, Markdown or CSV."
_UNREAD_BYTES = {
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
_UNREAD_TEXT = {
    r"(?s)\A<!DOCTYPE html>.{,300}<title>(?:Reading list|Agenda)\b.*class=\"quiet\">\d": _HANDOUT,
    # Those of earlier releases have no comment.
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
_UNREAD_SUFFIXES = (
    ".tex", ".bbl", ".aux", ".cls", ".sty", ".bst", ".csl", ".xml", ".rdf", ".html", ".htm",
    ".ciw", ".yaml", ".yml", ".toml", ".ini", ".py", ".js", ".css", ".sh", ".ipynb",
    ".log", ".svg", ".sql", ".eml", ".enl",
)  # fmt: skip


def suffix_of(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def reader_for(given: InputFile) -> Callable[[InputFile], Iterator[Entry]]:
    module = READERS.get(suffix_of(given.name))
    if module != "workbook":
        module = _text_module(given, module)
    reader: Callable[[InputFile], Iterator[Entry]] = import_module(f"{__package__}.{module}").read
    return reader


def _text_module(given: InputFile, named: str | None) -> str:
    given.data.seek(0)
    head = given.data.read(16)
    for magic, kind in _UNREAD_BYTES.items():
        if head.startswith(magic):
            raise _unread(given, kind)
    start = as_seen(given.start())
    shown = next((module for module, sign in _SIGNS.items() if re.search(sign, start)), None)
    # An abstract in a table or a .bib may quote anything.
    signs = start[:200] if named in ("delimited", "json_papers", "bibtex") else start
    for sign, kind in _UNREAD_TEXT.items():
        if re.search(sign, signs):
            raise _unread(given, kind)
    if not shown and (suffix := suffix_of(given.name)) in _UNREAD_SUFFIXES:
        raise _unread(given, f"a {suffix} file. These can be read: {' '.join(READERS)}.")
    # Databases give their tagged text any of these names.
    if named and not (shown and named in ("ris", "endnote")):
        return named
    from paperreader.formats.delimited import find_delimiter

    is_table = find_delimiter(start, least_columns=2) and not _MARKDOWN_TABLE.search(start)
    return shown or ("delimited" if is_table else "lists")


def _unread(given: InputFile, kind: str) -> PaperReaderError:
    return PaperReaderError(f"Nothing was imported: {given.name} is {kind}")
