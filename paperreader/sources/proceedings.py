"""The proceedings sites of ICLR, NeurIPS and PMLR, which give PDFs without a login."""

import json
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from paperreader.domain.paper import Paper
from paperreader.domain.reference import UNPUBLISHED
from paperreader.domain.venues import known_venue
from paperreader.formats.services import proceedings_index
from paperreader.formats.services.proceedings_index import Listed
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.source import Context
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind, public_id
from paperreader.text.markup import plain_line
from paperreader.text.names import last_name

# A list that lacks a paper is fetched again, but no sooner than this.
_FRESH_SECONDS = 24 * 3600


def index_address(paper: Paper) -> str | None:
    venue = known_venue(paper.venue)
    if not venue or not paper.year or paper.decision in UNPUBLISHED:
        return None
    return mirrored(address) if (address := venue.proceedings_page(paper.year)) else None


def mirrored(address: str) -> str:
    parts = urlsplit(address)
    return base_url("PROCEEDINGS", f"{parts.scheme}://{parts.netloc}") + parts.path


class Proceedings:
    """It asks for each volume's list once, however many of its papers are wanted."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._answers: dict[str, list[Listed] | PaperReaderError] = {}

    def pdf_link(self, paper: Paper, address: str) -> str:
        file = (
            self._context.cache / "proceedings" / f"{squeezed(f'{paper.venue}{paper.year}')}.json"
        )
        kept, is_fresh = _kept(file, address)
        found = _listed(paper, kept)
        if not (found or is_fresh):
            found = _listed(paper, self._fetched(address, file))
        if not found:
            raise PaperReaderError(
                f"The list of {paper.venue} {paper.year} does not have this paper."
            )
        return mirrored(found.pdf)

    def _fetched(self, address: str, file: Path) -> list[Listed]:
        if address not in self._answers:
            try:
                self._answers[address] = self._download(address, file)
            except PaperReaderError as error:
                self._answers[address] = error
        answer = self._answers[address]
        if isinstance(answer, PaperReaderError):
            raise answer
        return answer

    def _download(self, address: str, file: Path) -> list[Listed]:
        request = HttpRequest(address, "Downloading the list of the proceedings")
        with fetch(request, self._context.progress) as reply:
            html = reply.start(reply.file.size).decode(errors="replace")
        if not (papers := proceedings_index.read(html, address)):
            raise PaperReaderError(f"{address} lists no papers. They may not be published yet.")
        with suppress(OSError, PaperReaderError):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, [json.dumps({address: papers}).encode()])
        return papers


def _kept(file: Path, address: str) -> tuple[list[Listed], bool]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        papers = [Listed(*one) for one in json.loads(file.read_bytes())[address]]
        return papers, time.time() - file.stat().st_mtime < _FRESH_SECONDS
    return [], False


def _listed(paper: Paper, papers: list[Listed]) -> Listed | None:
    """By its id; or by its title, unless none of its authors is named there."""
    ids = filter(None, (public_id(paper.url or ""), public_id(paper.id)))
    forums = {name for kind, name in ids if kind is Kind.OPENREVIEW}
    if found := next((one for one in papers if one.forum in forums), None):
        return found
    title = squeezed(paper.title)
    names = {word for author in paper.authors for word in words(last_name(author))}
    same = [
        one
        for one in papers
        if squeezed(plain_line(one.title) if "$" in one.title or "\\" in one.title else one.title)
        == title
        and (not (names and one.authors) or names.intersection(words(one.authors)))
    ]
    return same[0] if len(same) == 1 else None
