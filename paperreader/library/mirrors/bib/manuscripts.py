"""Finding which keys the manuscripts of a .bib file cite, so that pruning keeps their entries."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from paperreader.system.errors import PaperReaderError, explaining

_TEX = (".tex", ".ltx", ".rnw")
# These cite as @key.
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".typ")
_PARENTS_SEARCHED, _PROJECT_DEPTH, _MOST_MANUSCRIPTS = 3, 4, 5000
_TEX_WORD = re.compile(r"[^\s,{}]+")
_MARKDOWN_CITATION = re.compile(r"@\{?([^\s,;{}\[\]]*\w)")
_PATH = re.compile(r"[^\s,{}\[\]()\"']+")


def cited_in_manuscripts(bib: Path, keys: Collection[str]) -> dict[str, Path]:
    """Return each of these keys that a manuscript cites, with that manuscript."""
    wanted, cited = {key.lower(): key for key in keys}, dict[str, Path]()
    for count, manuscript in enumerate(_manuscripts_of(bib) if keys else ()):
        if count >= _MOST_MANUSCRIPTS:
            raise PaperReaderError(
                f"There are over {_MOST_MANUSCRIPTS:,} manuscripts near {bib}, too many to see "
                "what they cite. Nothing was removed."
            )
        with explaining(f"read {manuscript}, which may cite what --prune would remove"):
            text = manuscript.read_text("utf-8", "replace").lower()
        pattern = _TEX_WORD if manuscript.suffix.lower() in _TEX else _MARKDOWN_CITATION
        for key in wanted.keys() & pattern.findall(text):
            cited.setdefault(wanted[key], manuscript)
    return cited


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
            if path.suffix.lower() in (*_TEX, *_MARKDOWN) and os.path.isfile(path):
                yield path
            elif depth > 1 and not path.name.startswith(".") and os.path.isdir(path):
                yield from _below(path, depth - 1)


def _names(manuscript: Path, bib: Path) -> bool:
    """Whether a manuscript has a path that leads to the file, with or without its ending."""
    with suppress(OSError, ValueError):
        words = set(_PATH.findall(manuscript.read_text("utf-8", "replace")))
        paths = (word.removesuffix(bib.suffix) + bib.suffix for word in words)
        named = (path for path in paths if os.path.basename(path) == bib.name)
        return any((manuscript.parent / path).resolve() == bib.resolve() for path in named)
    return False
