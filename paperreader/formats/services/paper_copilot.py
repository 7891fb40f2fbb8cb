"""Reads Paper Copilot's rows. Only the fields named here are kept: the rest describe people."""

import re
from collections.abc import Mapping
from typing import Any

from paperreader.domain.records import Entry
from paperreader.domain.venues import Placement, read_placement, read_year
from paperreader.formats.fields import record_from
from paperreader.formats.services.stated_outlet import with_stated_outlet

_KEPT = (
    "id", "title", "abstract", "authors", "author", "status", "track", "keywords", "primary_area",
    "tldr", "pdf", "github", "doi", "arxiv", "venue", "year",
)  # fmt: skip
# The best link is first. `oa` is the page in the proceedings, and `site` is often only the page in
# the programme.
_PAGES = ("openreview", "oa", "site", "url_paper")
_BOOKTITLE = re.compile(r'booktitle\s*=\s*(?:\{((?:[^{}]|\{[^{}]*\})+)\}|"([^"]+)")', re.I)
_YEAR = re.compile(r'year\s*=\s*[{"]\d+', re.I)
_FOOTNOTE = re.compile(r"\(?[*†‡]+\)?")


def is_row(value: Mapping[str, Any]) -> bool:
    return "status" in value and "track" in value and "title" in value


def read_row(row: Mapping[str, Any], place: str, edition: Placement) -> Entry:
    values = {name: row.get(name) for name in _KEPT}
    average = row.get("rating_avg")
    mean = average[0] if isinstance(average, list) and average else average
    values["rating"] = mean or row.get("rating")  # a mean of 0 stands for "no reviews"
    pages = [page for name in _PAGES if isinstance(page := row.get(name), str) and page]
    values["url"] = min(pages, key=lambda page: "openreview.net/" not in page, default=None)
    if isinstance(authors := values["author"], str):
        authors = _FOOTNOTE.sub("", authors)
        values["author"] = authors if "," in authors else re.split(";| and ", authors)
    # The ECCV lists quote a title that has a comma, and ICLR's early links to code are Markdown.
    if quoted := re.fullmatch(r'"([^"]*,[^"]*)"', str(values["title"])):
        values["title"] = quoted[1]
    if linked := re.search(r"\]\((https://[^\s)]+)", str(values["github"])):
        values["github"] = linked[1]
    bibtex = str(row.get("bibtex") or "")
    if not edition.venue:
        booktitle, year = _BOOKTITLE.search(bibtex), _YEAR.search(bibtex)
        title = booktitle and " ".join(re.sub("[{}]", "", booktitle[1] or booktitle[2]).split())
        edition = Placement(read_placement(title or "").venue, read_year(year[0]) if year else None)
    return with_stated_outlet(record_from(values, place, edition), bibtex)
