"""Finds a paper's PDF: at its own link, in the proceedings, at OpenReview, and then at arXiv."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from paperreader.document.checks import fault_of
from paperreader.domain.paper import ARXIV, Paper, page_link
from paperreader.sources.arxiv import Arxiv
from paperreader.sources.failures import OfflineError
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.openreview import OpenReview
from paperreader.sources.proceedings import Proceedings, index_address
from paperreader.sources.source import Context
from paperreader.system.errors import PaperReaderError
from paperreader.text.identifiers import Kind, public_id

_OPENREVIEW = "https://openreview.net"


class FoundPdf(NamedTuple):
    """A downloaded PDF."""

    data: bytes
    # This is true for arXiv's version of a paper that was published elsewhere.
    is_preprint: bool


class PdfFinder:
    """Tries each place that may have a paper's PDF."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._proceedings = Proceedings(context)

    def find(self, paper: Paper, ids: dict[Kind, str], label: str) -> FoundPdf:
        """Download the paper's PDF. If there is none, the error says what each place answered."""
        answers: list[str] = []
        unreachable: list[str] = []
        for place, get in self._places(paper, ids, label):
            try:
                data = get()
                if fault := fault_of(data, data, len(data)):
                    raise PaperReaderError(f"Its reply {fault}.")
                is_published = paper.venue not in (None, ARXIV)
                return FoundPdf(data, place == "arXiv" and is_published)
            except OfflineError:
                unreachable.append(place)
            except PaperReaderError as error:
                answers.append(f"From {place}: {error}")
        if unreachable:
            answers.insert(
                0, f"Cannot connect to {' or '.join(unreachable)}: check your connection or proxy."
            )
        link = f"{_OPENREVIEW}/pdf?id={ids[Kind.OPENREVIEW]}" if Kind.OPENREVIEW in ids else ""
        link = paper.pdf_url or link or page_link(paper) or ""
        raise PaperReaderError(
            " ".join([*answers, f"Get it in a browser{f' from {link}' if link else ''}"])
        )

    def _places(
        self, paper: Paper, ids: dict[Kind, str], label: str
    ) -> Iterator[tuple[str, Callable[[], bytes]]]:
        url = paper.pdf_url or (paper.url if (paper.url or "").endswith(".pdf") else None)
        kind, name = public_id(url or "") or (None, "")
        ids = {kind: name, **ids} if kind else ids
        if url and kind not in (Kind.OPENREVIEW, Kind.ARXIV) and not url.startswith(_OPENREVIEW):
            yield "its link", partial(self._download, url, label)
        if address := index_address(paper):
            yield (
                "the proceedings",
                lambda: self._download(self._proceedings.pdf_link(paper, address), label),
            )
        if Kind.OPENREVIEW in ids or (url or "").startswith(_OPENREVIEW):
            yield "OpenReview", partial(self._from_openreview, ids.get(Kind.OPENREVIEW), url, label)
        arxiv = Arxiv(self._context)
        yield "arXiv", lambda: arxiv.pdf(ids.get(Kind.ARXIV) or arxiv.id_of(paper), label)

    def _download(self, link: str, label: str, statuses: tuple[int, ...] = (200,)) -> bytes:
        with fetch(HttpRequest(link, label, statuses=statuses), self._context.progress) as reply:
            return reply.start(reply.file.size) if reply.status == 200 else b"<"

    def _from_openreview(self, forum: str | None, url: str | None, label: str) -> bytes:
        if forum and os.environ.get("OPENREVIEW_USERNAME"):
            return OpenReview(self._context).pdf(forum, label)
        path = f"/pdf?id={forum}" if forum else str(url).removeprefix(_OPENREVIEW)
        data = self._download(base_url("OPENREVIEW", _OPENREVIEW) + path, label, (200, 401, 403))
        if data.lstrip().startswith(b"<"):
            raise PaperReaderError(
                "It wants a login, which OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD can give."
            )
        return data
