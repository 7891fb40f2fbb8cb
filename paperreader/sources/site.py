"""A conference's own site: a file of events, and a file of their abstracts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from paperreader.domain.events import UNSCHEDULED
from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.domain.venues import Placement, edition_named, event_at, names_edition
from paperreader.formats.services import conference_site
from paperreader.sources.failures import NotFoundError
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.source import Source
from paperreader.system.errors import PaperReaderError

_MOST_PAGES = 200


class _EventsPage(NamedTuple):
    events: list[Mapping[str, Any]]
    count_in_all: int
    next: str
    etag: str


class Site(Source):
    """Downloads a conference's programme from its own site."""

    title, trust = "its own site", Trust.CONFERENCE

    @staticmethod
    def offers(name: str) -> bool:
        return names_edition(name) and (edition := edition_named(name)).venue.has_site(edition.year)

    @staticmethod
    def has_page(link: str) -> bool:
        return bool(event_at(link))

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        """Look up papers by their events' links. The site has only whole lists: fetch each once."""
        site = Site(replace(self.context, etags={}))

        @cache
        def by_event(edition: str) -> dict[str, Entry]:
            batch = site.download(edition)
            entries = batch.entries if batch else ()
            records = (entry for entry in entries if isinstance(entry, Record))
            return {event: record for record in records for event in record.events}

        for link, found in zip(ids, map(event_at, ids), strict=True):
            entry = by_event(found[0].name).get(found[1]) if found else None
            yield link, entry or Skip(link, "the site lists no paper under that number")

    def download(self, name: str) -> Batch | None:
        venue, year = edition = edition_named(name)
        if not venue.site:
            raise PaperReaderError(
                f"{venue.short} has no site to download from: try Paper Copilot."
            )
        stem = f"{base_url('SITE', venue.site)}/static/virtual/data/{venue.short.lower()}-{year}"
        label, known = f"Downloading {edition}", self.context.etags
        listing = HttpRequest(f"{stem}-orals-posters.json", label)
        texts = HttpRequest(f"{stem}-abstracts.json", f"{label}'s abstracts")
        first = self._page(listing._replace(etag=known.get(listing.url)))
        found = self._abstracts(texts if first else texts._replace(etag=known.get(texts.url)))
        if found is None:
            return None
        abstracts, abstracts_tag = found
        events, events_tag, is_whole = self._events(listing, first or self._page(listing))
        if not (abstracts or any(event.get("abstract") for event in events)):
            self.progress.note(
                f"The site has no abstracts for {edition}, so its papers come without abstracts. "
                "Sync again later, or add Paper Copilot's data."
            )
        entries = list(conference_site.read_events(events, abstracts, Placement(venue.short, year)))
        tags = {listing.url: events_tag, texts.url: abstracts_tag}
        entries = list(map(_with_all_its_events, entries)) if is_whole else entries
        return Batch(f"site:{edition}", self.trust, entries, tags, is_whole_programme=is_whole)

    def _events(
        self, request: HttpRequest, page: _EventsPage | None
    ) -> tuple[list[Mapping[str, Any]], str, bool]:
        """Return the events of all pages, an ETag that covers them, and whether none is missing."""
        if not (page and page.events):
            raise PaperReaderError("The site lists no papers yet. Try again later.")
        events, visited, cause = list(page.events), [request.url], ""
        while page and page.next and page.next not in visited and len(visited) < _MOST_PAGES:
            visited.append(page.next)
            try:
                if urlsplit(page.next).hostname != urlsplit(request.url).hostname:
                    raise PaperReaderError(f"It goes on at {page.next}, which is another host.")
                page = self._page(request._replace(url=page.next)) or page
            except PaperReaderError as error:
                cause = f" {error}"
                break
            events += page.events
        missing = page.count_in_all - len(events)
        if missing > 0 or cause:
            count = f"{len(events):,} of {page.count_in_all:,} events came, and {missing:,} are"
            self.progress.note(
                f"The site's list is incomplete: {count if missing > 0 else 'its end is'} "
                f"missing.{cause} Sync again later, or add Paper Copilot's data."
            )
        return events, "" if missing > 0 or visited[1:] else page.etag, missing <= 0 and not cause

    def _page(self, request: HttpRequest) -> _EventsPage | None:
        with fetch(request, self.progress) as reply:
            if reply.status == 304:
                return None
            page = next(reply.json(), None)
        if not (isinstance(page, dict) and isinstance(page.get("results"), list)):
            raise PaperReaderError(f"{request.url} is not a list of events. Try again later.")
        return _EventsPage(
            [event for event in page["results"] if isinstance(event, dict)],
            page["count"] if isinstance(page.get("count"), int) else 0,
            urljoin(request.url, str(page["next"])) if page.get("next") else "",
            reply.etag,
        )

    def _abstracts(self, request: HttpRequest) -> tuple[Mapping[str, Any], str] | None:
        """Return the abstracts and their ETag, or None if unchanged. Earlier years have none."""
        try:
            with fetch(request, self.progress) as reply:
                if reply.status == 304:
                    return None
                abstracts = next(reply.json(), None)
        except NotFoundError:
            return {}, ""
        if not isinstance(abstracts, dict):
            raise PaperReaderError(f"{request.url} is not a file of abstracts. Try again later.")
        return abstracts, reply.etag


def _with_all_its_events(entry: Entry) -> Entry:
    """Record that a paper has no talk or no poster. Only a whole programme can show that."""
    if not isinstance(entry, Record):
        return entry
    paper, none = entry.paper, (UNSCHEDULED,)
    return entry._replace(
        paper=replace(paper, talks=paper.talks or none, posters=paper.posters or none)
    )
