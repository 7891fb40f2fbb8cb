"""An agenda as an iCalendar file: an event for each talk, and one for each poster session."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import blake2b

import icalendar

from paperreader.domain.agenda import Session, Stop, by_session
from paperreader.domain.events import POSTER, Times
from paperreader.domain.paper import Paper
from paperreader.spans import printable
from paperreader.system.progress import counted

PRODUCT = "-//paperreader//agenda//EN"
_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)


def events(
    stops: Sequence[Stop], papers: Mapping[int, Paper], lasting_ids: Mapping[int, str]
) -> Iterator[icalendar.Event]:
    """Yield the events. Their ids do not depend on their times, so a moved event is updated."""
    occurrences: Counter[str] = Counter()
    for session, session_stops in by_session(stop for stop in stops if is_timed(stop)):
        assert session
        events_of = _posters if session.kind == POSTER else _talks
        for name, event in events_of(session, session_stops, papers, lasting_ids):
            occurrences[name] += 1  # A talk may be given in two cities.
            digest = blake2b(
                f"{session.edition} {name} {occurrences[name]}".encode(), digest_size=16
            )
            event.add("uid", f"{digest.hexdigest()}@paperreader")
            yield event


def is_timed(stop: Stop) -> bool:
    return bool(stop.slot and stop.slot.times.start)


def calendar(found: Sequence[icalendar.Event]) -> bytes:
    whole = icalendar.Calendar()
    whole.add("prodid", PRODUCT)
    whole.add("version", "2.0")
    for event in found:
        whole.add_component(event)
    return bytes(whole.to_ical())


def _talks(
    session: Session, stops: list[Stop], papers: Mapping[int, Paper], ids: Mapping[int, str]
) -> Iterator[tuple[str, icalendar.Event]]:
    for stop in stops:
        paper = papers[stop.row]
        assert stop.slot
        lines = (
            ", ".join(paper.authors),
            f"{session.edition} {session.name}",
            stop.warning,
            paper.note,
            paper.url,
        )
        text = "\n".join(line.strip() for line in lines if line)
        yield f"talk {ids[stop.row]}", _event(paper.title, stop.slot.times, stop.slot.room, text)


def _posters(
    session: Session, stops: list[Stop], papers: Mapping[int, Paper], _ids: Mapping[int, str]
) -> Iterator[tuple[str, icalendar.Event]]:
    placed = [(stop.place, papers[stop.row]) for stop in stops]
    boards = (f"{place} {paper.title}\n{paper.note or ''}".strip() for place, paper in placed)
    title = f"{session.edition} {session.title}: {counted(len(stops), 'poster')}".strip()
    name = f"{session.edition} {session.name or f'{session.times.start} {session.rooms}'}"
    yield name, _event(title, session.times, session.rooms, "\n".join(boards))


def _event(title: str, times: Times, room: str, text: str) -> icalendar.Event:
    event, now = icalendar.Event(), datetime.now(UTC).replace(microsecond=0)
    for name, time in (("dtstart", times.start), ("dtend", times.end), ("dtstamp", now)):
        if time:
            event.add(name, time.astimezone(UTC) if time.tzinfo else time)
    # A calendar treats a second import as an update only if this number has grown.
    event.add("sequence", max(0, int((now - _EPOCH).total_seconds())))
    for name, value in (("summary", title), ("location", room), ("description", text)):
        if value:
            event.add(name, printable(value))
    return event
