"""Downloading a paper's PDF, and checking that it is one."""

import os
from pathlib import Path

from paperreader.domain.paper import Paper
from paperreader.formats.pdf_text import is_whole_pdf
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.openreview import OpenReview
from paperreader.sources.source import Context
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.text.identifiers import Kind, public_id

_OPENREVIEW = "https://openreview.net"


def pdf_link(paper: Paper) -> str:
    if paper.pdf_url:
        return paper.pdf_url
    kind, name = public_id(paper.url or "") or public_id(paper.id) or (None, "")
    if kind is Kind.OPENREVIEW:
        return f"{_OPENREVIEW}/pdf?id={name}"
    if kind is Kind.ARXIV:
        return f"https://arxiv.org/pdf/{name}"
    if paper.url and paper.url.endswith(".pdf"):
        return paper.url
    page = f" Its page is {paper.url}" if paper.url else " Download its venue to get one."
    raise PaperReaderError(f"{paper.key} has no link to a PDF.{page}")


def _fetched(paper: Paper, link: str, label: str, context: Context) -> bytes:
    forum = public_id(paper.url or "")
    is_on_openreview = link.startswith(f"{_OPENREVIEW}/")
    if is_on_openreview and forum and os.environ.get("OPENREVIEW_USERNAME"):
        return OpenReview(context).pdf(forum[1], label)
    if is_on_openreview:
        link = base_url("OPENREVIEW", _OPENREVIEW) + link.removeprefix(_OPENREVIEW)
    with fetch(HttpRequest(link, label), context.progress) as reply:
        return reply.start(reply.file.size)


def download_pdf(paper: Paper, path: Path, context: Context) -> None:
    link = pdf_link(paper)
    try:
        data = _fetched(paper, link, f"Downloading {path.name}", context)
        if not is_whole_pdf(data):
            cause = "a cut-off or damaged PDF" if b"%PDF-" in data[:1024] else "a page, not a PDF"
            raise PaperReaderError(f"The reply for {paper.key} is {cause}.")
    except PaperReaderError as error:
        offer = "" if link in str(error) else f" Open it in a browser: {link}"
        raise PaperReaderError(f"{error}{offer}") from error
    with explaining(f"create {path.parent}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, [data])
