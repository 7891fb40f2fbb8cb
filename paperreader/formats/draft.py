"""What the user's manuscript or bibliography is about, for suggesting related work."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.formats.bibtex import read_text
from paperreader.formats.limits import TooLargeError
from paperreader.formats.manuscripts import read_manuscript
from paperreader.formats.manuscripts.manuscript import (
    BIBTEX_SUFFIXES,
    MOST_BIBLIOGRAPHY_MEGABYTES,
    Manuscript,
)
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import words
from paperreader.text.scanner import URL, trimmed_url


class Draft(NamedTuple):
    """A manuscript's subject. `references` are the cited entries of its .bib files."""

    title: str = ""
    text: str = ""
    # The cited keys that its .bib files lack, and all its links and ids.
    citations: tuple[str, ...] = ()
    references: tuple[Paper, ...] = ()
    # A sentence for each of its files that could not be read.
    troubles: tuple[str, ...] = ()


def read_draft(path: Path) -> Draft:
    if path.suffix.lower() in BIBTEX_SUFFIXES:
        entries = _entries_in(path, Manuscript().open(path, MOST_BIBLIOGRAPHY_MEGABYTES))
        draft = Draft(citations=_links(entries.values()), references=tuple(entries.values()))
    else:
        draft = _draft_of(read_manuscript(path))
    if not (words(draft.text) or draft.references):
        raise PaperReaderError(
            " ".join(draft.troubles[:3])
            or f"{path} has no text outside its comments and preamble. Write a title and a "
            "paragraph on the subject, then try again."
        )
    return draft


def _draft_of(manuscript: Manuscript) -> Draft:
    entries: dict[str, Paper] = {}
    for path, text in manuscript.bibliography_texts():
        if path.suffix.lower() in BIBTEX_SUFFIXES:
            entries = _entries_in(path, text) | entries
    references = [entries[key.lower()] for key in manuscript.cited if key.lower() in entries]
    keys = [key for key in manuscript.cited if key.lower() not in entries]
    links = (url for source in manuscript.sources for url in re.findall(URL, source))
    urls = [trimmed_url(re.split(r"[)}]", url)[0]) for url in links]
    prose = re.sub(URL, " ", printable(" ".join(manuscript.prose))).strip()
    citations = (*keys, *_links(references), *urls)
    return Draft(manuscript.title, prose, citations, tuple(references), tuple(manuscript.troubles))


def _entries_in(path: Path, text: str) -> dict[str, Paper]:
    """Return the entries of a .bib file, by their keys in lower case."""
    try:
        papers = [entry.paper for entry in read_text(text) if isinstance(entry, Record)]
    except TooLargeError as error:
        raise PaperReaderError(f"{path} {error}.") from error
    return {paper.key.lower(): paper for paper in papers}


def _links(papers: Iterable[Paper]) -> tuple[str, ...]:
    return tuple(link for paper in papers for link in (paper.id, paper.url, paper.doi) if link)
