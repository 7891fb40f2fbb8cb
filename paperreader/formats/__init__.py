"""Reads files into records. To add a format, write a module and list it in `kinds.READERS`."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from paperreader.document.checks import is_pdf
from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.domain.venues import Placement, read_placement
from paperreader.formats.input_file import STANDARD_INPUT, InputFile, opened
from paperreader.formats.kinds import READERS, is_bibtex, reader_for, suffix_of
from paperreader.formats.named_files import NamedFiles
from paperreader.formats.programme import take_programme
from paperreader.formats.zotero.folder import DATABASE
from paperreader.system.errors import PaperReaderError, explaining


def read_paths(
    paths: Sequence[Path],
    venue: str | None = None,
    encoding: str | None = None,
    find: Callable[[str], int | None] = lambda _: None,
) -> Iterator[Batch]:
    """Yield a batch of records for each file that is not a PDF.

    `venue` is given to the papers that name none. `find` looks up a title or link in the library.
    """
    placement = read_placement(venue or "")
    files = [file for path in paths for file in _files(path)]
    among_pdfs = [path for path in paths if pdfs_in(path) or zotero_folders_in(path)]
    bibs = [file for file, _ in files if is_bibtex(file.name)]

    @cache
    def companions() -> str:
        return "\n".join(_text(file, encoding) for file in bibs if bibs[1:])

    def with_context(given: InputFile) -> InputFile:
        return replace(given, companions=companions, find=find)

    for file, is_named in files:
        # A .bib file may hold only the abbreviations that the other .bib files use.
        must_hold_papers = is_named and not (file in bibs and "@string" in companions().lower())
        batch = _batch(file, placement, encoding, with_context, must_hold_papers)
        # A folder of downloads holds all kinds of files. An unreadable one must not stop the import
        # of the PDFs.
        is_stray = not is_named and any(map(file.is_relative_to, among_pdfs))
        yield _skip_if_unreadable(batch, file) if is_stray else batch


def pdfs_in(path: Path) -> list[Path]:
    """Return the PDFs in a folder, at any depth, or the path itself if it is a PDF."""
    if path.is_dir():
        return [file for file in _visible_files(path) if is_pdf(file)]
    return [path] if path != STANDARD_INPUT and is_pdf(path) else []


def placed_batch(batch: Batch, venue: str | None) -> Batch:
    """Return the batch with `venue` given to the papers that name none."""
    placement = read_placement(venue or "")
    entries = (
        entry if isinstance(entry, Skip) else _with_placement(entry, placement)
        for entry in batch.entries
    )
    return batch._replace(entries=entries)


def zotero_folders_in(path: Path) -> list[Path]:
    """Return Zotero's data folders, at any depth. The path may also be Zotero's database."""
    if path.is_dir():
        return [file.parent for file in _visible_files(path) if file.name == DATABASE]
    return [path.parent] if path.name == DATABASE and path.is_file() else []


def left_out_of(name: str, counts: Counter[str]) -> list[str]:
    """Return a remark on the kinds of things that were left out of a file, if there were any."""
    kinds = ", ".join(f"{kind} ({count:,})" for kind, count in (+counts).items())
    return [f"Left out of {name}: {kinds}."] if kinds else []


def _visible_files(folder: Path) -> list[Path]:
    """Return the files at any depth. Of Zotero's folder, only its database says which count."""
    with explaining(f"read {folder}"):
        # os.walk ignores a folder that it may not read, so check that first.
        os.listdir(folder)
    files = []
    for parent, folders, names in os.walk(folder):
        if DATABASE in names:
            folders[:], names = [], [DATABASE]
        folders[:] = [name for name in folders if not name.startswith((".", "~$"))]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(files)


def _skip_if_unreadable(batch: Batch, file: Path) -> Batch:
    try:
        return batch._replace(entries=list(batch.entries))
    except PaperReaderError as error:
        reason = re.sub(r" ?Nothing was imported[.:] ?", "", str(error)).replace(str(file), "it")
        return batch._replace(entries=[Skip(str(file), reason.rstrip("."))])


def _files(path: Path) -> list[tuple[Path, bool]]:
    """Return the files to read, each with whether the user named it directly."""
    if path == STANDARD_INPUT or not path.is_dir():
        return [] if pdfs_in(path) or zotero_folders_in(path) else [(path, True)]
    files = list(filter(_is_importable, _visible_files(path)))
    if not (files or pdfs_in(path) or zotero_folders_in(path)):
        raise PaperReaderError(f"{path} holds no file of a known kind: .pdf, {', '.join(READERS)}.")
    return [(file, False) for file in files]


def _text(path: Path, encoding: str | None) -> str:
    with opened(path, encoding, skip_empty=True) as given:
        return given.read_text()


def _is_importable(file: Path) -> bool:
    is_readme = file.stem.lower() in ("readme", "license", "licence")
    return suffix_of(file.name) in READERS and file.is_file() and not is_readme


def _batch(
    path: Path,
    placement: Placement,
    encoding: str | None,
    with_context: Callable[[InputFile], InputFile],
    must_hold_papers: bool,
) -> Batch:
    """Return a batch that reads the file only when its entries are iterated."""
    remarks: list[str] = []

    def entries() -> Iterator[Entry]:
        papers, first_skip, files = 0, None, NamedFiles(path)
        with opened(path, encoding, skip_empty=not must_hold_papers) as given:
            for entry in reader_for(given)(with_context(given)) if given.size else ():
                place = ", ".join(filter(None, (given.name, entry.place)))
                if isinstance(entry, Skip):
                    first_skip = first_skip or entry
                    yield entry._replace(place=place)
                else:
                    papers += 1
                    yield files.with_pdfs(_with_placement(entry, placement))._replace(place=place)
        remarks.extend([*files.remarks(given.name), *left_out_of(given.name, given.left_out)])
        if not papers and must_hold_papers:
            cause = f" ({': '.join(filter(None, first_skip))})" if first_skip else ""
            raise PaperReaderError(f"{given.name} holds no papers{cause}.")
        if not papers and not first_skip:
            yield Skip(given.name, "it holds no papers")

    return Batch(f"file:{path.absolute()}", Trust.FILE, entries(), remarks=remarks)


def _with_placement(record: Record, placement: Placement) -> Record:
    """Fill in the venue, year, decision and track, unless the paper names another venue."""
    paper = record.paper
    if not placement.venue or paper.venue not in (None, placement.venue):
        return record
    paper = replace(
        paper,
        venue=placement.venue,
        year=(paper.year or placement.year) if paper.venue else (placement.year or paper.year),
        decision=paper.decision or placement.decision,
        track=paper.track or placement.track,
    )
    # The day of an event may have been unreadable only because the year was unknown.
    if record.remark and (paper.talks or paper.posters):
        unused = dict(record.unused)
        talks, posters, remark = take_programme(unused, None, paper.year, paper.decision == "oral")
        if talks or posters:
            paper = replace(paper, talks=talks, posters=posters)
            record = record._replace(unused=unused, remark=remark)
    return record._replace(paper=paper)
