"""Writes citations in the style of any .csl file, with citeproc-py."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import citeproc
from citeproc.source.json import CiteProcJSON

from paperreader.cite.citation import separated
from paperreader.domain.paper import Paper
from paperreader.domain.reference import ROLES
from paperreader.spans import one_line
from paperreader.system.errors import PaperReaderError, explaining

_LARGEST_STYLE = 5_000_000


@lru_cache(maxsize=16)
def _style(path: Path, _modified: int) -> Any:
    return citeproc.CitationStylesStyle(str(path), validate=False)


@contextmanager
def _bibliography(items: list[dict[str, Any]], style: Path) -> Iterator[Any]:
    with explaining(f"read {style}"):
        stat = style.stat()
    if stat.st_size > _LARGEST_STYLE:
        raise PaperReaderError(f"{style} is larger than the limit of 5 MB for a style.")
    try:
        with warnings.catch_warnings(action="ignore"):
            yield citeproc.CitationStylesBibliography(
                _style(style, stat.st_mtime_ns), CiteProcJSON(items), citeproc.formatter.plain
            )
    except Exception as error:  # citeproc-py can raise any error for a bad style.
        raise PaperReaderError(f"{style} is not a CSL style that can be used: {error}") from error


def rendered(papers: Iterable[Paper], style: Path) -> Iterator[str]:
    items = [_item(paper) for paper in papers]
    with _bibliography(items, style) as bibliography:
        cited = [citeproc.Citation([citeproc.CitationItem(item["id"])]) for item in items]
        for citation in cited:
            bibliography.register(citation)
        if bibliography.style.has_bibliography():
            bibliography.sort()
            entries = bibliography.bibliography()
        else:
            entries = [bibliography.cite(citation, lambda _: None) for citation in cited]
    return separated((one_line(str(entry)) for entry in entries), "\n")


def in_text(paper: Paper, page: str, style: Path) -> str:
    """Return the citation as it would stand in a sentence, with its page."""
    item, where = _item(paper), {"locator": citeproc.Locator("page", page)} if page else {}
    with _bibliography([item], style) as bibliography:
        citation = citeproc.Citation([citeproc.CitationItem(item["id"], **where)])
        bibliography.register(citation)
        return one_line(str(bibliography.cite(citation, lambda _: None)))


def _item(paper: Paper) -> dict[str, Any]:
    item = paper.reference
    for name in (name for role in ROLES for name in item.get(role, ())):
        if "literal" in name:
            name["family"] = "et al." if name["literal"] == "others" else name["literal"]
            del name["literal"]
    return item
