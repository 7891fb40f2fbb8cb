"""Finds the PDFs that a reference manager's export names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from paperreader.document.checks import digest_of
from paperreader.domain.records import PdfFile, Record
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted, first_few
from paperreader.text.markup import plain_line

_MOST_FILES = 20
_ESCAPED = re.compile(r"\\([\\:;_&%#${}~])")
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")
_FILE_LINK = re.compile(r"(?i)file:(?://(?:localhost)?)?(?:/(?=\w:))?|internal-pdf://")
_SUPPLEMENT = re.compile(
    r"(?i)(?<![a-z])(?:supp(?:l|mat|lement(?:a\w+)?|orting information)?|appendix|slides|poster"
    r"|erratum|mmc\d|moesm\d+|esm)(?![a-z])|补充|附录"
)
_JABREF_FOLDER = re.compile(r"jabref-meta: ?fileDirectory[^:]{0,200}:([^;]{1,1000});")


def is_supplement(name: str) -> bool:
    """Whether a file's name or title shows that it is not the paper itself."""
    return bool(_SUPPLEMENT.search(name))


def names_in_bibtex(field: str) -> tuple[str, ...]:
    """Return the paths in a BibTeX `file` field, with supplements last.

    Zotero, JabRef and Mendeley write `title:path:type;…`. Other programs write only the paths.
    """
    if not field:
        return ()
    field = field.replace("$\\backslash$", "\\")
    names = []
    items = re.split(r"(?<!\\);", re.sub(r"\s*\n\s*", " ", field))
    for item in sorted(items, key=lambda item: is_supplement(item.partition(":")[0])):
        parts = re.split(r"(?<!\\):(?!//)", item.strip())
        is_bare = len(parts) < 3 or _DRIVE.match(item.strip())
        name = item.strip().lstrip(":") if is_bare else parts[1]
        if not is_bare and len(name) == 1:  # This is a drive letter whose colon was not escaped.
            name = ":".join(parts[1:3])
        names.append(_ESCAPED.sub(r"\1", re.sub(r"\{(\\[_&%#$])\}", r"\1", name)))
    return tuple(names)


class NamedFiles:
    """Finds the PDFs that one export names. A relative path starts from the export's folder."""

    def __init__(self, export: Path) -> None:
        self._export = export.absolute()
        self._missing: list[str] = []

    def with_pdfs(self, record: Record) -> Record:
        """Return the record with the PDFs that it names, and remember those that are missing."""
        names = [name for name in record.file_names[:_MOST_FILES] if _is_local_pdf(name)]
        names.sort(key=lambda name: is_supplement(re.split(r"[/\\]", name)[-1]))
        pdfs = {name: self._find(name) for name in names}
        self._missing += [name for name, pdf in pdfs.items() if not pdf]
        return record._replace(pdfs=tuple(filter(None, pdfs.values()))) if pdfs else record

    def remarks(self, name: str) -> list[str]:
        """Return a message about the missing PDFs of the export called `name`, if any."""
        if not self._missing:
            return []
        return [
            f"{name} names {counted(len(self._missing), 'PDF')} missing or unreadable here: "
            f"{first_few(self._missing)}. Importing the folder that has a PDF attaches it."
        ]

    def _find(self, name: str) -> PdfFile | None:
        for path in self._candidate_paths(name):
            with suppress(PaperReaderError, ValueError):  # a name may hold a NUL
                return PdfFile(digest_of(path), os.path.abspath(path))
        return None

    def _candidate_paths(self, name: str) -> Iterator[Path]:
        if link := _FILE_LINK.match(name):
            name = unquote(name[link.end() :], errors="surrogateescape")
        # Mendeley writes accents as TeX does.
        for spelling in dict.fromkeys([name, name.replace("\\", "/"), plain_line(name)]):
            for folder in self._folders:
                path = folder / os.path.expanduser(spelling)
                # Looking at another machine's share would be a use of the network.
                if len(path.drive) <= len("C:") or path.drive == self._export.drive:
                    yield path

    @cached_property
    def _folders(self) -> list[Path]:
        """The folders to search: the export's, those that JabRef or EndNote use, and the root.

        The root is included because Mendeley drops the first slash of a path.
        """
        export, stated = self._export, []
        if export.suffix.lower() == ".bib" and export.is_file():
            stated = _JABREF_FOLDER.findall(export.read_text("utf-8", "replace"))
        return [
            export.parent,
            *(export.parent / _ESCAPED.sub(r"\1", folder.replace("\n", "")) for folder in stated),
            export.parent / f"{export.stem}.Data" / "PDF",
            Path(export.anchor),
        ]


def _is_local_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf") and not name.lower().startswith(("http:", "https:"))
