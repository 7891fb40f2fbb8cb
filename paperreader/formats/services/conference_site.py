"""Reads the two files of a conference's site: its events, and their abstracts by event id."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import Any
from urllib.parse import urljoin

from paperreader.domain.records import Entry, Record, Skip
from paperreader.domain.venues import (
    Placement,
    known_venue,
    read_decision,
    read_placement,
    read_track,
)
from paperreader.formats.cells import link_in, names_in
from paperreader.formats.fields import record_from
from paperreader.formats.programme import programme_of
from paperreader.text.folding import squeezed
from paperreader.text.names import recased

SiteEvent = Mapping[str, Any]
_GROUP = re.compile(r"openreview\.net/group\?id=([^&#]+)")

# A second city has a group of its own, such as Conference-cdmx.
_MAIN_TRACK = re.compile(r"/Conference(?:-\w+)?$")
_SESSION = re.compile(r"(?i)\b(?:oral|poster|spotlight)s?\s+(?:session|\d)")


def is_event(value: SiteEvent) -> bool:
    return "name" in value and ("eventtype" in value or "virtualsite_url" in value)


def is_abstracts(value: object) -> bool:
    """Whether a JSON value is a site's file of abstracts, which maps event ids to text."""
    if not (isinstance(value, dict) and value):
        return False
    return all(key.isdigit() and isinstance(text, str | None) for key, text in value.items())


def read_abstracts(abstracts: Mapping[str, Any], edition: Placement) -> Iterator[Entry]:
    for event, abstract in abstracts.items():
        entry = record_from({"abstract": abstract}, f"event {event}", edition)
        yield entry._replace(events=(event,)) if isinstance(entry, Record) else entry


def read_events(
    events: Sequence[SiteEvent], abstracts: Mapping[str, Any], edition: Placement
) -> Iterator[Entry]:
    """Yield one record for each paper, combining all of its posters and talks."""
    groups = {match[1] for event in events if (match := _GROUP.search(_text(event, "sourceurl")))}
    main = sorted(filter(_MAIN_TRACK.search, groups))
    if main and not edition.venue:
        edition = read_placement(main[0])
    for event in filter(_is_session, events):
        yield Skip(f"event {event.get('id')}", "it is a session, and not a paper")
    papers = _by_paper(list(filterfalse(_is_session, events)))
    uses = Counter(id for twins in papers for id in {_text(event, "id") for event in twins})
    for twins in papers:
        place = f"event {twins[0].get('id')}"
        kind = _text(twins[0], "eventtype")
        if all(event.get("visible") is False for event in twins):
            yield Skip(place, "the site hides it")
        elif kind and not read_decision(kind) and not twins[0].get("paper_url"):
            yield Skip(place, f"it is not a paper ({kind})")
        else:
            # If two papers share an id, it is unknown which of them the abstract belongs to.
            ids = (id for event in twins if uses[id := _text(event, "id")] == 1)
            yield _entry(twins, place, tuple(dict.fromkeys(ids)), abstracts, edition, bool(main))


def _text(event: SiteEvent, name: str) -> str:
    return str(event.get(name) or "")


def _is_session(event: SiteEvent) -> bool:
    name = _text(event, "name")
    is_named_so = _SESSION.search(name) or name == event.get("session")
    is_like_one = is_named_so or "session" in _text(event, "eventtype").lower()
    return bool(is_like_one) and not link_in(event.get("paper_url"))


def _is_talk(event: SiteEvent) -> bool:
    return read_decision(_text(event, "eventtype")) in ("oral", "spotlight")


def _related(event: SiteEvent) -> list[str]:
    related = event.get("related_events_ids")
    return [str(id) for id in related] if isinstance(related, list) else []


def _by_paper(events: Sequence[SiteEvent]) -> list[list[SiteEvent]]:
    """Group the events by paper: its posters, in any city, and its talks.

    Either the poster or the talk may hold the link to the other.
    """
    papers: dict[tuple[str, str], list[SiteEvent]] = {}
    keys: dict[tuple[str, str], tuple[str, str]] = {}
    for poster in filterfalse(_is_talk, events):
        key = _key(poster)
        identity = link_in(poster.get("paper_url")) or ", ".join(_authors(poster.get("authors")))
        first = keys.setdefault((key[1], identity), key) if identity else key
        papers.setdefault(first, []).append(poster)
    by_id = {_text(event, "id"): twins for twins in papers.values() for event in twins}
    titled = {title: twins for (_, title), twins in papers.items()}
    claimed = {
        talk: twins for twins in papers.values() for event in twins for talk in _related(event)
    }
    for talk in filter(_is_talk, events):
        linked = [by_id[id] for id in _related(talk) if id in by_id]
        same_title = titled.get(_key(talk)[1])
        if same_title and _text(same_title[0], "id") in _related(talk):
            linked = [same_title]
        twins = linked[0] if linked else claimed.get(_text(talk, "id"), same_title)
        (twins or papers.setdefault(_key(talk), [])).append(talk)
    return list(papers.values())


def _key(event: SiteEvent) -> tuple[str, str]:
    """Return a key for an event.

    The id is not enough, since even different papers may share one.
    """
    return _text(event, "id"), squeezed(_text(event, "name"))


def _entry(
    twins: list[SiteEvent],
    place: str,
    ids: tuple[str, ...],
    abstracts: Mapping[str, Any],
    edition: Placement,
    has_main_track: bool,
) -> Entry:
    """Build the record of one paper from `twins`, which are all of its events."""

    def first(name: str) -> Any:
        return next(filter(None, (event.get(name) for event in twins)), None)

    forum = next(filter(None, (link_in(event.get("paper_url")) for event in twins)), None)
    venue = known_venue(edition.venue)
    page = first("virtualsite_url")
    values = {
        "title": first("name"),
        "abstract": first("abstract") or next(filter(None, map(abstracts.get, ids)), None),
        "authors": _authors(first("authors")),
        "area": str(first("topic") or "").replace("->", " › "),
        "keywords": first("keywords"),
        "url": forum or (page and venue and urljoin(venue.site or "", str(page))),
        "pdf_url": first("paper_pdf_url"),
    }
    entry = record_from(values, place, edition)
    if isinstance(entry, Skip):
        return entry
    shown = [read_decision(_text(event, "eventtype")) for event in reversed(twins)]
    decided = read_decision(str(first("decision") or ""))
    # ICML 2026 calls its orals spotlights, and gives them an Oral event.
    best = (level for level in ("oral", "spotlight") if level in (decided, *shown))
    decision = next(best, shown[0] or decided)
    track = _track(str(first("sourceurl") or ""), str(first("eventtype")), has_main_track)
    talks, posters, remark = programme_of(twins, edition.year)
    paper = replace(entry.paper, decision=decision, track=track, talks=talks, posters=posters)
    return Record(paper, entry.place, ids, remark=remark)


def _authors(given: object) -> list[str]:
    """Return the authors' names, recased: many people type their profile name in one case."""
    return [recased(str(name)) for name in names_in(given)]


def _track(source: str, kind: str, has_main_track: bool) -> str | None:
    if _MAIN_TRACK.search(source):
        return None
    return read_track(f"{source} {kind}") or ("other track" if source and has_main_track else None)
