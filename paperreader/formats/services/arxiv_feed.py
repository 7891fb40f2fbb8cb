"""arXiv's two feeds: its API's Atom, and each day's RSS."""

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
# A day's feed stops here. It has the new versions first, so new papers are the ones left out.
MOST_IN_FEED = 2000
# Control characters, as they are or by number. One in a title would spoil the whole day.
_NOT_XML = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
    rb"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));"
)


class QueryError(PaperReaderError):
    """What the API says of a request that it cannot answer."""


class Feed(NamedTuple):
    entries: list[Entry]
    # Of a day: the new versions of earlier papers, which are not among its `entries`.
    revisions: list[Entry]
    day: date | None
    # Of an answer: how many entries there are on all its pages.
    total: int | None
    # Of a day: whether the feed has stopped at its limit, so that new papers may be missing.
    is_cut: bool = False


def read(given: InputFile) -> Feed:
    given.data.seek(0)
    data = _NOT_XML.sub(b" ", given.data.read())
    # Cleaning it as HTML would take all from the < of one formula to the > of the next.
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
    dated = (one.get("published_parsed") for one in (*feed.entries[:1], feed.feed))
    day = next((date(*one[:3]) for one in dated if one), None)
    total = str(feed.feed.get("opensearch_totalresults", ""))
    is_cut = len(feed.entries) >= MOST_IN_FEED
    return Feed(entries, revisions, day, int(total[:9]) if total.isdecimal() else None, is_cut)


def _id_of(item: Any) -> str:
    ids = (public_id(item.get(name) or "") for name in ("link", "id"))
    return next((found[1] for found in ids if found and found[0] is Kind.ARXIV), "")


def _entry(item: Any, place: str) -> Entry:
    if not (id := _id_of(item)):
        return Skip(place, "it has no arXiv id")
    summary = item.get("summary", "")
    names = [author.get("name", "") for author in item.get("authors", ())]
    issued = iso_date(item.get("published", ""))
    if announcement := _ANNOUNCEMENT.match(summary):
        summary, issued = summary[announcement.end() :], ""  # its date is that of the day's news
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
    """An id starts with the year and the month of the first version."""
    match = _MONTH.match(id)
    assert match
    return iso_date(f"{19 if int(match[1]) >= _FIRST_YEAR else 20}{match[1]}-{match[2]}")
