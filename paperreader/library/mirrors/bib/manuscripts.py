"""Finding the manuscripts near a .bib file, so that pruning keeps the entries that they cite."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from paperreader.formats.manuscripts import SUFFIXES, read_manuscript
from paperreader.system.errors import PaperReaderError

_PARENTS_SEARCHED, _PROJECT_DEPTH, _MOST_MANUSCRIPTS = 3, 4, 5000


def cited_in_manuscripts(
    bib: Path, keys: Collection[str], drafts: Sequence[Path] = ()
) -> dict[str, Path]:
    """Return each of these keys that one of the `drafts` or a nearby manuscript cites, with it."""
    wanted, cited = {key.lower(): key for key in keys}, dict[str, Path]()
    paths = list(dict.fromkeys([*drafts, *_manuscripts_of(bib)])) if keys else []
    if len(paths) > _MOST_MANUSCRIPTS:
        raise PaperReaderError(
            f"There are over {_MOST_MANUSCRIPTS:,} manuscripts near {bib}, too many to see "
            "what they cite. Nothing was removed."
        )
    for path in paths:
        for key in wanted.keys() & _all_that_it_may_cite(path):
            cited.setdefault(wanted[key], path)
    return cited


def _all_that_it_may_cite(path: Path) -> set[str]:
    try:
        manuscript = read_manuscript(path)
        if manuscript.is_incomplete:
            raise PaperReaderError(" ".join(manuscript.troubles[:3]))
    except PaperReaderError as error:
        raise PaperReaderError(
            f"{error} It may cite what --prune would remove, so nothing was removed."
        ) from error
    return manuscript.may_cite()


def _manuscripts_of(bib: Path) -> Iterator[Path]:
    """Yield those beside the file, and those of each nearby project that names it."""
    folder = Path(os.path.abspath(bib)).parent
    yield from _below(folder, 2)
    nearby = {
        manuscript
        for parent in (folder, *folder.parents[:_PARENTS_SEARCHED])
        for manuscript in _below(parent, 2)
    }
    for project in sorted({path.parent for path in nearby if _names(path, bib)}):
        yield from _below(project, _PROJECT_DEPTH)


def _below(folder: Path, depth: int) -> Iterator[Path]:
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in SUFFIXES and os.path.isfile(path):
                yield path
            elif depth > 1 and not path.name.startswith(".") and os.path.isdir(path):
                yield from _below(path, depth - 1)


def _names(manuscript: Path, bib: Path) -> bool:
    with suppress(PaperReaderError):
        return read_manuscript(manuscript).names(bib)
    return False
