"""Files to records. A new format is one module and one line in kinds.READERS."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from paperreader.document.checks import is_pdf
from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.domain.venues import Placement, read_placement
from paperreader.formats.input_file import STANDARD_INPUT, InputFile, opened
from paperreader.formats.kinds import READERS, reader_for, suffix_of
from paperreader.formats.named_files import NamedFiles
from paperreader.formats.programme import take_programme
from paperreader.system.errors import PaperReaderError, explaining


def read_paths(
    paths: Sequence[Path],
    venue: str | None = None,
    encoding: str | None = None,
    find: Callable[[str], int | None] = lambda _: None,
) -> Iterator[Batch]:
    """A batch for each file that is no PDF. `venue` is given to the papers that name none."""
    placement = read_placement(venue or "")
    files = [one for path in paths for one in _files(path)]
    among_pdfs = [path for path in paths if pdfs_in(path)]
    bibs = [file for file, _ in files if READERS.get(suffix_of(file.name)) == "bibtex"]

    @cache
    def companions() -> str:
        return "\n".join(_text(file, encoding) for file in bibs if bibs[1:])

    def informed(given: InputFile) -> InputFile:
        return replace(given, companions=companions, find=find)

    for file, is_named in files:
        # A .bib among others may hold only their abbreviations.
        must_hold_papers = is_named and not (file in bibs and "@string" in companions().lower())
        batch = _batch(file, placement, encoding, informed, must_hold_papers)
        # A folder of downloads holds all sorts, and none of that must stop its PDFs.
        is_stray = not is_named and any(map(file.is_relative_to, among_pdfs))
        yield _or_skipped(batch, file) if is_stray else batch


def pdfs_in(path: Path) -> list[Path]:
    """In a folder, at any depth; or the file itself."""
    if path.is_dir():
        return [file for file in _visible_files(path) if is_pdf(file)]
    return [path] if path != STANDARD_INPUT and is_pdf(path) else []


def placed_batch(batch: Batch, venue: str | None) -> Batch:
    placement = read_placement(venue or "")
    entries = (one if isinstance(one, Skip) else _placed(one, placement) for one in batch.entries)
    return batch._replace(entries=entries)


def _visible_files(folder: Path) -> list[Path]:
    with explaining(f"read {folder}"):
        os.listdir(folder)  # a walk says nothing of a folder that it may not read
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "~$"))]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(files)


def _or_skipped(batch: Batch, file: Path) -> Batch:
    try:
        return batch._replace(entries=list(batch.entries))
    except PaperReaderError as error:
        reason = re.sub(r" ?Nothing was imported[.:] ?", "", str(error)).replace(str(file), "it")
        return batch._replace(entries=[Skip(str(file), reason.rstrip("."))])


def _files(path: Path) -> list[tuple[Path, bool]]:
    """Each with whether the user named it."""
    if path == STANDARD_INPUT or not path.is_dir():
        return [] if pdfs_in(path) else [(path, True)]
    files = list(filter(_is_list, _visible_files(path)))
    if not (files or pdfs_in(path)):
        raise PaperReaderError(f"{path} holds no file of a known kind: .pdf, {', '.join(READERS)}.")
    return [(file, False) for file in files]


def _text(path: Path, encoding: str | None) -> str:
    with opened(path, encoding, skip_empty=True) as given:
        return given.read_text()


def _is_list(file: Path) -> bool:
    is_readme = file.stem.lower() in ("readme", "license", "licence")
    return suffix_of(file.name) in READERS and file.is_file() and not is_readme


def _batch(
    path: Path,
    placement: Placement,
    encoding: str | None,
    informed: Callable[[InputFile], InputFile],
    must_hold_papers: bool,
) -> Batch:
    remarks: list[str] = []

    def entries() -> Iterator[Entry]:
        papers, first_skip, files = 0, None, NamedFiles(path)
        with opened(path, encoding, skip_empty=not must_hold_papers) as given:
            for entry in reader_for(given)(informed(given)) if given.size else ():
                place = ", ".join(filter(None, (given.name, entry.place)))
                if isinstance(entry, Skip):
                    first_skip = first_skip or entry
                    yield entry._replace(place=place)
                else:
                    papers += 1
                    yield files.found_for(_placed(entry, placement))._replace(place=place)
        remarks.extend(files.remarks(given.name))
        if not papers and must_hold_papers:
            cause = f" ({': '.join(filter(None, first_skip))})" if first_skip else ""
            raise PaperReaderError(f"{given.name} holds no papers{cause}.")
        if not papers and not first_skip:
            yield Skip(given.name, "it holds no papers")

    return Batch(f"file:{path.absolute()}", Trust.FILE, entries(), remarks=remarks)


def _placed(record: Record, placement: Placement) -> Record:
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
    if record.remark and (paper.talks or paper.posters):  # its day may have lacked only the year
        unused = dict(record.unused)
        talks, posters, remark = take_programme(unused, None, paper.year, paper.decision == "oral")
        if talks or posters:
            paper = replace(paper, talks=talks, posters=posters)
            record = record._replace(unused=unused, remark=remark)
    return record._replace(paper=paper)
