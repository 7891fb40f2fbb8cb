"""Reads arXiv's two feeds: the Atom feed of its API, and the RSS feed of each day."""

import io
import re
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import feedparser

from paperreader.domain.paper import ARXIV
from paperreader.domain.records import Entry, Record, Skip
from paperreader.domain.venues import Placement
from paperreader.formats.cells import names_in
from paperreader.formats.fields import record_from
from paperreader.formats.input_file import InputFile
from paperreader.formats.references import iso_date, reference_from
from paperreader.system.errors import PaperReaderError
from paperreader.text.identifiers import Kind, public_id

_ANNOUNCEMENT = re.compile(r"\s*arXiv:\S+\s+Announce Type:\s*\S*\s+Abstract:")
_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_MONTH = re.compile(r"(?:.*/)?(\d\d)(\d\d)")
_FIRST_YEAR = 91
# A day's feed has at most this many items. Revisions come first, so new papers are the ones left
# out.
MOST_IN_FEED = 2000
# Matches control characters, literal or as entities. One in a title would make the whole feed
# invalid.
_NOT_XML = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
    rb"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));"
)


class QueryError(PaperReaderError):
    """The API has rejected a request."""


class Feed(NamedTuple):
    """The contents of a day's feed, or of one page of the API's answer."""

    entries: list[Entry]
    # In a day's feed, the new versions of earlier papers. They are not in `entries`.
    revisions: list[Entry]
    day: date | None
    # In the API's answer, the number of entries on all its pages.
    total: int | None
    # True if a day's feed has reached its limit, so that new papers may be missing.
    is_cut: bool = False


def read(given: InputFile) -> Feed:
    given.data.seek(0)
    data = _NOT_XML.sub(b" ", given.data.read())
    # Sanitising as HTML would remove everything from the < of one formula to the > of the next.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if feed.bozo or not feed.get("version"):
        raise PaperReaderError("The reply from arXiv is not a whole feed. Try again later.")
    entries: list[Entry] = []
    revisions: list[Entry] = []
    for number, item in enumerate(feed.entries, 1):
        if item.get("title") == "Error" and not _id_of(item):
            raise QueryError(f"arXiv answered: {item.get('summary', 'an error')[:200]}.")
        kind = item.get("arxiv_announce_type") or item.get("summary", "")[:80]
        is_revision = re.match(r"(?:\s*arXiv:\S+\s+Announce Type:)?\s*replace", kind)
        (revisions if is_revision else entries).append(_entry(item, f"entry {number}"))
    dated = (source.get("published_parsed") for source in (*feed.entries[:1], feed.feed))
    day = next((date(*parts[:3]) for parts in dated if parts), None)
    total = str(feed.feed.get("opensearch_totalresults", ""))
    is_cut = len(feed.entries) >= MOST_IN_FEED
    return Feed(entries, revisions, day, int(total[:9]) if total.isdecimal() else None, is_cut)


def _id_of(item: Any) -> str:
    ids = (public_id(item.get(name) or "") for name in ("link", "id"))
    return next((id[1] for id in ids if id and id[0] is Kind.ARXIV), "")


def _entry(item: Any, place: str) -> Entry:
    if not (id := _id_of(item)):
        return Skip(place, "it has no arXiv id")
    summary = item.get("summary", "")
    names = [author.get("name", "") for author in item.get("authors", ())]
    issued = iso_date(item.get("published", ""))
    if announcement := _ANNOUNCEMENT.match(summary):
        summary, issued = summary[announcement.end() :], ""  # the date is only the announcement's
    if announcement or "arxiv_announce_type" in item:
        names = _AFFILIATION.sub("", ",".join(names)).split(",")
    categories = [tag.get("term") for tag in item.get("tags", ())]
    values = {
        "title": " ".join(item.get("title", "").split()),
        "abstract": " ".join(summary.split()),
        "url": f"https://arxiv.org/abs/{id}",
        "area": item.get("arxiv_primary_category", {}).get("term") or next(iter(categories), ""),
    }
    variables = {"type": "article", "eprint": f"arXiv:{id}", "issued": issued or _month_of(id)}
    reference = reference_from(variables, {"author": names_in(names)})
    entry = record_from(values, f"arXiv:{id}", Placement(ARXIV), reference)
    if not isinstance(entry, Record):
        return entry
    # Its DOI is the published version's, which the preprint's citation must not claim.
    others = {
        "published_doi": item.get("arxiv_doi"),
        "published_in": item.get("arxiv_journal_ref") or item.get("arxiv_journal_reference"),
        "comment": item.get("arxiv_comment"),
        "categories": categories[1:] and categories,
    }
    unused = {name: value for name, value in others.items() if value}
    return entry._replace(paper=replace(entry.paper, id=f"arXiv:{id}"), unused=unused)


def _month_of(id: str) -> str:
    """Return the year and month of a paper's first version, which its id starts with."""
    match = _MONTH.match(id)
    assert match
    return iso_date(f"{19 if int(match[1]) >= _FIRST_YEAR else 20}{match[1]}-{match[2]}")
