"""Reading a linked .bib file: which paper each key names there, and which entries are ours."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from paperreader.cite.bib_file import BibFile, MarkedEntry, checksum
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.formats.bibtex import read_text
from paperreader.formats.limits import TooLargeError
from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.outputs import MANUSCRIPT_SUFFIXES
from paperreader.store import Store
from paperreader.store.matching.evidence import is_retitled
from paperreader.store.preferences import Memo
from paperreader.system.errors import PaperReaderError

MOST_MEGABYTES = 100
# In place of a row, for a work that this library does not have.
NOT_HERE = 0
_NOT_BIBLIOGRAPHIES = (*MANUSCRIPT_SUFFIXES, ".md", ".bbl", ".bst", ".toml")


class Named(NamedTuple):
    """A key as the file spells it, and the paper that it names there."""

    key: str
    row: int


class Survey(NamedTuple):
    """What one linked file holds, in this library's terms."""

    path: Path
    file: BibFile
    # By key in lower case. BibTeX ignores case, and takes the first of two entries with one key.
    named: dict[str, Named]
    # The entries that this library wrote and that nobody has edited, each with its paper's row.
    ours: dict[MarkedEntry, int]
    # Those of ours that stand below another entry with their key, as after a merge in git.
    shadowed: list[MarkedEntry]
    # The keys of ours whose entries cannot be read, so that their papers are only presumed.
    unreadable: list[str]


def survey_of(store: Store, authorship: Authorship, path: Path, text: str) -> Survey:
    file = _checked(path, text)
    candidates = [entry for entry in file.marked if authorship.may_be_ours(entry.signature)]
    written = authorship.ledger.under(entry.name for entry in candidates)
    ours = {
        entry: written[entry.name].row
        for entry in candidates
        if entry.name in written and checksum(entry.text) in written[entry.name].checksums
    }
    described = _rows_of_others(store, authorship, path, file, file.without(ours))
    unread = (key for key, entry in file.keys if entry not in ours and key.lower() not in described)
    presumed = store.keys.rows_of(unread)
    named: dict[str, Named] = {}
    shadowed = []
    for key, entry in file.keys:
        if key.lower() not in named:
            row = entry and ours.get(entry)
            row = row or described.get(key.lower(), presumed.get(key, NOT_HERE))
            named[key.lower()] = Named(key, row)
        elif entry and entry in ours:
            shadowed.append(entry)
    return Survey(path, file, named, ours, shadowed, list(presumed))


def _checked(path: Path, text: str) -> BibFile:
    file, suffixes = BibFile(text), {path.suffix.lower(), path.resolve().suffix.lower()}
    is_other_text = text.strip() and not file.keys and not suffixes & {".bib", ".bibtex"}
    if suffixes.intersection(_NOT_BIBLIOGRAPHIES) or file.is_manuscript or is_other_text:
        raise PaperReaderError(f"{path} is not a .bib file, and was left as it is.")
    if "\0" in text:
        raise PaperReaderError(f"{path} is not a .bib file that BibTeX can read. Save it as UTF-8.")
    return file


def _rows_of_others(
    store: Store, authorship: Authorship, path: Path, file: BibFile, text: str
) -> dict[str, int]:
    """Match other people's entries with the library. That is slow, so the result is remembered."""
    if "@" not in text:
        return {}
    memo = Memo[tuple[str, dict[str, int]]](f"bib-entries:{path.absolute()}", ("", {}))
    source = f"{checksum(text)} {store.papers.revision()}"
    known_source, rows = store.preferences.get(memo)
    if known_source != source:
        stated_ids = {entry.key.lower(): entry.paper_id for entry in reversed(file.marked)}
        rows = {}
        for entry in _entries_in(path, text):
            if (key := entry.key.lower()) not in rows:
                rows[key] = _row_of(store, authorship, entry, stated_ids.get(key, ""))
        with suppress(PaperReaderError):
            store.preferences.set(memo, (source, rows))
    return dict(rows)


def _entries_in(path: Path, text: str) -> Iterator[Paper]:
    try:
        for entry in read_text(text.encode(errors="replace").decode()):
            if isinstance(entry, Record) and entry.paper.key:
                yield entry.paper
    except TooLargeError as error:
        raise PaperReaderError(f"{path} {error}.") from error


def _row_of(store: Store, authorship: Authorship, entry: Paper, stated_id: str) -> int:
    rows, under_key = authorship.rows_described(entry, stated_id), store.papers.find(entry.key)
    if not under_key:
        return rows[0] if rows else NOT_HERE
    # The user may have reworded their own entry since they imported it.
    imported = store.records.under_key(under_key, entry.key)
    if under_key in rows or (imported and is_retitled(entry, imported)):
        return under_key
    return rows[0] if rows else NOT_HERE
