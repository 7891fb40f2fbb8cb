"""The proceedings sites of ICLR, NeurIPS and PMLR, which give PDFs without a login."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from paperreader.domain.paper import Paper
from paperreader.domain.records import Batch, Entry, Skip, Trust
from paperreader.domain.reference import UNPUBLISHED
from paperreader.domain.venues import (
    Edition,
    Placement,
    edition_named,
    editions,
    known_venue,
    names_edition,
)
from paperreader.formats.services import proceedings_index
from paperreader.formats.services.proceedings_index import IndexEntry
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.retitled import find_retitled
from paperreader.sources.source import Context, Source
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind, public_id
from paperreader.text.markup import plain_line
from paperreader.text.names import last_name
from paperreader.text.pasted_ids import proceedings_page

# A list that lacks a paper is fetched again, but no sooner than this.
_FRESH_SECONDS = 24 * 3600
_MOST_VOLUMES = 12
_UNLISTED = "the proceedings do not list it"


def index_address(paper: Paper) -> str | None:
    venue = known_venue(paper.venue)
    if not venue or not paper.year or paper.decision in UNPUBLISHED:
        return None
    return mirrored(address) if (address := venue.proceedings_page(paper.year)) else None


def mirrored(address: str) -> str:
    parts = urlsplit(address)
    return base_url("PROCEEDINGS", f"{parts.scheme}://{parts.netloc}") + parts.path


class Proceedings(Source):
    """Downloads from a proceedings site. It fetches each volume's list only once."""

    title, trust = "the proceedings", Trust.REGISTRY

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._answers: dict[str, list[IndexEntry] | PaperReaderError] = {}

    @staticmethod
    def offers(name: str) -> bool:
        edition = edition_named(name) if names_edition(name) else None
        return bool(edition and edition.venue.proceedings_page(edition.year))

    @staticmethod
    def has_page(link: str) -> bool:
        return bool(proceedings_page(link)[0])

    def download(self, name: str) -> Batch:
        venue, year = edition = edition_named(name)
        if not (address := venue.proceedings_page(year)):
            raise PaperReaderError(f"No proceedings site is known for {edition}.")
        listed = self._fetched(mirrored(address))
        self.progress.note(
            "The proceedings give titles and authors, but no abstracts. A later download from "
            "the site or Paper Copilot fills those in."
        )
        entries = [paper.entry(Placement(venue.short, year), address) for paper in listed]
        return Batch(f"proceedings:{edition}", self.trust, entries)

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        """Look up papers by the links to their pages or PDFs."""
        for link in ids:
            address, name = proceedings_page(link)
            edition = next((known for known in editions() if _is_at(known, address)), None)
            placement = Placement(edition.venue.short, edition.year) if edition else Placement()
            listed = self._search(mirrored(address), partial(_named, name))
            yield link, listed.entry(placement, address) if listed else Skip(link, _UNLISTED)

    def pdf_link(self, paper: Paper, address: str) -> str:
        found = self._search(address, partial(_listed, paper)) or self._retitled(paper, address)
        if not found:
            raise PaperReaderError(
                f"The list of {paper.venue} {paper.year} does not have this paper."
            )
        return mirrored(found.pdf)

    def _retitled(self, paper: Paper, address: str) -> IndexEntry | None:
        listed = _cached(self._file(address), address)[0] or self._fetched(address)
        if found := find_retitled(paper, listed, self._page_text):
            self.progress.note(f"The proceedings have “{paper.title}” as “{found.title}”.")
        return found

    def _page_text(self, entry: IndexEntry) -> str:
        with suppress(PaperReaderError):
            return self._html(mirrored(entry.page), "Comparing abstracts") if entry.page else ""
        return ""

    def _html(self, address: str, label: str) -> str:
        with fetch(HttpRequest(address, label), self.progress) as reply:
            return reply.start(reply.file.size).decode(errors="replace")

    def _search(
        self, address: str, find: Callable[[list[IndexEntry]], IndexEntry | None]
    ) -> IndexEntry | None:
        kept, is_fresh = _cached(self._file(address), address)
        return find(kept) or (None if is_fresh else find(self._fetched(address)))

    def _file(self, address: str) -> Path:
        return self.context.cache / "proceedings" / f"{squeezed(address)[-60:]}.json"

    def _fetched(self, address: str) -> list[IndexEntry]:
        if address not in self._answers:
            try:
                self._answers[address] = self._download(address, self._file(address))
            except PaperReaderError as error:
                self._answers[address] = error
        answer = self._answers[address]
        if isinstance(answer, PaperReaderError):
            raise answer
        return answer

    def _download(self, address: str, file: Path) -> list[IndexEntry]:
        label = "Downloading the list of the proceedings"
        papers, volumes = proceedings_index.read(self._html(address, label), address)
        if len(volumes) > _MOST_VOLUMES:
            raise PaperReaderError(f"{address} links to more than {_MOST_VOLUMES} volumes.")
        for volume in volumes:
            papers += proceedings_index.read(self._html(volume, label), volume).papers
        if not (papers := list(dict.fromkeys(papers))):
            raise PaperReaderError(f"{address} lists no papers. They may not be published yet.")
        with suppress(OSError, PaperReaderError):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, [json.dumps({address: papers}).encode()])
        return papers


def _is_at(edition: Edition, address: str) -> bool:
    return edition.venue.proceedings_page(edition.year) == address


def _named(name: str, papers: list[IndexEntry]) -> IndexEntry | None:
    return next(
        (entry for entry in papers if re.search(rf"/{re.escape(name)}[-.]", entry.page)), None
    )


def _cached(file: Path, address: str) -> tuple[list[IndexEntry], bool]:
    """Return the cached list of a volume, and whether it is fresh."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        papers = [IndexEntry(*fields) for fields in json.loads(file.read_bytes())[address]]
        return papers, time.time() - file.stat().st_mtime < _FRESH_SECONDS
    return [], False


def _plain_title(entry: IndexEntry) -> str:
    return plain_line(entry.title) if "$" in entry.title or "\\" in entry.title else entry.title


def _listed(paper: Paper, papers: list[IndexEntry]) -> IndexEntry | None:
    """Find a paper by its id, or else by its title if the entry names one of its authors."""
    ids = filter(None, (public_id(paper.url or ""), public_id(paper.id)))
    forums = {name for kind, name in ids if kind is Kind.OPENREVIEW}
    if found := next((entry for entry in papers if entry.forum in forums), None):
        return found
    title = squeezed(paper.title)
    names = {word for author in paper.authors for word in words(last_name(author))}
    same = [
        entry
        for entry in papers
        if squeezed(_plain_title(entry)) == title
        and (not (names and entry.authors) or names.intersection(words(entry.authors)))
    ]
    return same[0] if len(same) == 1 else None
