"""Reads the page on which a proceedings site lists the papers of a volume."""

import re
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from paperreader.domain.records import Entry
from paperreader.domain.venues import Placement, read_track
from paperreader.formats.fields import record_from
from paperreader.spans import one_line
from paperreader.text.identifiers import forum_url

_ABSTRACT_PAGE = re.compile(r"/hash/(\w+)-Abstract([\w-]*)\.html$")
# NeurIPS's page for a year may list one small track, and link to the volume with all the rest.
_VOLUME_PAGE = re.compile(r".*(?P<year>/paper/\d{4})/(?P<volume>[\w-]+)/?")
_PMLR_PAGE = re.compile(r"/v\d+/([\w.-]+)\.html$")


class IndexEntry(NamedTuple):
    """One paper as an index page lists it, with the addresses of its page and its PDF."""

    title: str
    authors: str = ""
    page: str = ""
    pdf: str = ""
    # The paper's OpenReview id, which only PMLR gives.
    forum: str = ""

    def entry(self, edition: Placement, address: str) -> Entry:
        """Build a record. Its links lead to the site at `address`, even if a mirror answered."""
        page, pdf = (urljoin(address, urlsplit(link).path) for link in (self.page, self.pdf))
        is_beside = urlsplit(self.pdf).netloc == urlsplit(self.page).netloc
        track = read_track(page.partition("-Abstract")[2])
        values = {
            "title": self.title,
            "authors": [name for name in self.authors.split(",") if name.strip()],
            "url": forum_url(self.forum) if self.forum else page,
            "pdf_url": pdf if is_beside else self.pdf,
        }
        return record_from(values, page, edition._replace(decision="accepted", track=track))


class IndexPage(NamedTuple):
    """The papers that one page lists, and the addresses of the same year's other volumes."""

    papers: list[IndexEntry]
    volumes: list[str]


def read(html: str, address: str) -> IndexPage:
    parser = _IndexParser(address)
    parser.feed(html)
    papers = [
        paper._replace(title=one_line(paper.title), authors=one_line(paper.authors))
        for paper in parser.papers
        if paper.title.strip() and paper.pdf
    ]
    return IndexPage(papers, list(dict.fromkeys(parser.volumes)))


def _volume_at(link: str, address: str) -> str | None:
    """Return the address of the volume that a link on a year's page leads to, if any."""
    match = _VOLUME_PAGE.fullmatch(urlsplit(urljoin(address, link)).path)
    is_same_year = match and urlsplit(address).path.rstrip("/").endswith(match["year"])
    return f"{address.rstrip('/')}/{match['volume']}" if match and is_same_year else None


class _IndexParser(HTMLParser):
    """Collects the papers and the links to other volumes from an index page.

    ICLR and NeurIPS link each title, with the authors after it. PMLR marks both with CSS classes.
    """

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = address
        self.papers: list[IndexEntry] = []
        self.volumes: list[str] = []
        # The field that text belongs to, and the tag that ends it.
        self._open: tuple[str, str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        link, kind = values.get("href") or "", values.get("class") or ""
        if self._open and self._open[0] == "title" and tag != "a":
            return
        if tag == "a" and (volume := _volume_at(link, self._address)):
            self.volumes.append(volume)
        elif tag == "a" and _ABSTRACT_PAGE.search(link):
            page = urljoin(self._address, link)
            pdf = _ABSTRACT_PAGE.sub(r"/file/\1-Paper\2.pdf", page)
            self.papers.append(IndexEntry("", "", page, pdf))
            self._open = "title", tag
        elif tag == "p" and kind == "title":
            self.papers.append(IndexEntry(""))
            self._open = "title", tag
        elif self.papers and not self.papers[-1].authors and (tag == "i" or "authors" in kind):
            self._open = "authors", tag
        elif self.papers and tag == "a":
            self._take_link(urljoin(self._address, link))

    def _take_link(self, link: str) -> None:
        last = self.papers[-1]
        if (match := _PMLR_PAGE.search(link)) and not last.page:
            last = last._replace(page=link, pdf=f"{link.removesuffix('.html')}/{match[1]}.pdf")
        elif (
            link.endswith(".pdf")
            and "/hash/" not in last.page
            and not re.search(r"-supp\w*\.pdf$", link)
        ):
            last = last._replace(pdf=link)
        elif "openreview.net/forum?id=" in link:
            last = last._replace(forum=link.partition("id=")[2])
        self.papers[-1] = last

    def handle_endtag(self, tag: str) -> None:
        if self._open and tag == self._open[1]:
            self._open = None

    def handle_data(self, data: str) -> None:
        if self._open:
            last = self.papers[-1]
            is_title = self._open[0] == "title"
            self.papers[-1] = (
                last._replace(title=last.title + data)
                if is_title
                else last._replace(authors=last.authors + data)
            )
