"""Reads OpenReview's notes. A content field is {"value": …} in API 2, and a bare value in API 1."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from paperreader.domain.records import Entry, Skip
from paperreader.domain.venues import (
    Placement,
    known_venue,
    read_decision,
    read_placement,
    read_track,
)
from paperreader.formats.fields import record_from
from paperreader.formats.services.stated_outlet import with_stated_outlet
from paperreader.text.identifiers import forum_url

Note = Mapping[str, Any]
_NOT_FACTS = ("venue", "venueid", "authorids", "author_emails", "_bibtex")


def is_note(value: Note) -> bool:
    return isinstance(value.get("content"), dict) and "id" in value


def content_of(note: Note) -> dict[str, Any]:
    """Return a note's content fields as bare values, for either version of the API."""
    return {
        name: field.get("value") if isinstance(field, dict) else field
        for name, field in (note.get("content") or {}).items()
    }


def invitations_of(note: Note) -> list[str]:
    invitations = note.get("invitations") or [note.get("invitation")]
    return [str(name) for name in invitations if name] if isinstance(invitations, list) else []


def read_note(note: Note, place: str) -> Entry:
    if note.get("replyto") or note.get("forum") not in (None, note["id"]):
        return Skip(place, "it is a reply, not a paper")
    content = content_of(note)
    pdf = str(content.get("pdf") or "")
    values = {name: value for name, value in content.items() if name not in _NOT_FACTS}
    values |= {
        "openreview_url": forum_url(str(note["id"])),
        "pdf": f"https://openreview.net{pdf}" if pdf.startswith("/") else pdf,
    }
    entry = record_from(values, place)
    if isinstance(entry, Skip):
        return entry
    venue, year, decision, track = _placement(note, content)
    paper = replace(entry.paper, venue=venue, year=year, decision=decision, track=track)
    return with_stated_outlet(entry._replace(paper=paper), content.get("_bibtex"))


def _verdict(note: Note) -> str:
    """Return the decision from a note's replies, which is where it was stated before 2021.

    The replies come with the note only if the request asked for them.
    """
    details = note.get("details")
    replies = details.get("directReplies") if isinstance(details, dict) else None
    rulings = [
        content_of(reply)
        for reply in (replies if isinstance(replies, list) else ())
        if isinstance(reply, dict) and is_note(reply)
        if any(name.endswith(("Decision", "Meta_Review")) for name in invitations_of(reply))
    ]
    verdicts = (ruling.get(name) for name in ("decision", "recommendation") for ruling in rulings)
    return str(next(filter(None, verdicts), ""))


def _placement(note: Note, content: Mapping[str, Any]) -> Placement:
    label = read_placement(str(content.get("venue") or ""))
    # Until a paper is decided it has only its invitation, such as …/Conference/-/Submission.
    group = str(content.get("venueid") or next(iter(invitations_of(note)), ""))
    filed = read_placement(group)
    decision = label.decision or (None if label.venue else filed.decision)
    if content.get("venueid") and filed.decision:
        decision = filed.decision
    track = filed.track or label.track
    if not content.get("venue") and (verdict := _verdict(note)):
        decision, track = read_decision(verdict), track or read_track(verdict)
    if "/Workshop/" in group and (venue := known_venue(filed.venue)):
        name = group.split("/Workshop/")[1].split("/")[0].replace("_", " ")
        if name != "-":
            return Placement(f"{venue.short} Workshop {name}", filed.year, decision)
    short = filed.venue if known_venue(filed.venue) else label.venue or group.split("/")[0] or None
    return Placement(short, filed.year or label.year, decision, track)
