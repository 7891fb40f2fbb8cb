"""The one reader of the user's own manuscripts, in LaTeX or in pandoc's Markdown."""

from pathlib import Path

from paperreader.formats.manuscripts import latex, markdown
from paperreader.formats.manuscripts.manuscript import Manuscript
from paperreader.system.errors import PaperReaderError

SUFFIXES = (*latex.SUFFIXES, *markdown.SUFFIXES)


def read_manuscript(path: Path) -> Manuscript:
    """Read a manuscript and the files that it includes. Only a fault in `path` is an error."""
    if path.suffix.lower() in latex.SUFFIXES:
        return latex.read(path)
    if path.suffix.lower() in (*markdown.SUFFIXES, ".txt"):
        return markdown.read(path)
    raise PaperReaderError(f"{path} is not a manuscript. Name its main .tex or .md file.")
