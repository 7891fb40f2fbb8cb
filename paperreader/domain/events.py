"""When and where a paper is presented."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from paperreader.domain.venues import known_venue

ORAL, POSTER, WORKSHOP = "oral", "poster", "workshop"


class Event(NamedTuple):
    """As a source gave it. Times are ISO 8601: with no offset they are the venue's own."""

    session: str = ""
    # It may be only a date.
    start: str = ""
    end: str = ""
    room: str = ""
    position: str = ""
    # For one among the talks that is no paper's own: a workshop.
    kind: str = ""


# A source's word that there is no slot, which overrules an earlier one.
UNSCHEDULED = Event()


class Times(NamedTuple):
    """In the venue's zone if that is known, and otherwise as given."""

    day: date | None = None
    start: datetime | None = None
    end: datetime | None = None
    # What must be said of them where the zone is not known, such as "UTC-07:00".
    offset: str = ""

    @property
    def span(self) -> str:
        clock = "–".join(f"{time:%H:%M}" for time in (self.start, self.end) if time)
        return f"{clock} {self.offset}".strip() if self.start else ""

    @property
    def order(self) -> tuple[date, float]:
        return self.day or date.max, instant(self.start) if self.start else float("inf")


class Slot(NamedTuple):
    kind: str
    session: str
    times: Times
    room: str
    position: str

    @property
    def when(self) -> str:
        day = self.times.day
        return f"{f'{day:%a} {day.day} {day:%b}' if day else ''} {self.times.span}".strip()

    def __str__(self) -> str:
        board = self.position and f"board {self.position}"
        return " · ".join(filter(None, (self.when, self.session, self.room, board)))

    def as_json(self) -> dict[str, str | None]:
        day, start, end, _ = self.times
        times = {"start": start or day, "end": end}
        return {
            "kind": self.kind,
            "session": self.session or None,
            **{name: time.isoformat() if time else None for name, time in times.items()},
            "room": self.room or None,
            "position": self.position or None,
        }


def instant(time: datetime) -> float:
    """For ordering. A time of no known zone stands as if in UTC."""
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def slots_of(
    talks: Iterable[Event], posters: Iterable[Event], venue: str | None, year: int | None
) -> list[Slot]:
    return [
        Slot(
            own or kind, session, _times(start, end, venue, year, f"{session} {room}"), room, board
        )
        for kind, events in ((ORAL, talks), (POSTER, posters))
        for session, start, end, room, board, own in filter(UNSCHEDULED.__ne__, events)
    ]


@lru_cache(maxsize=1024)  # hundreds of posters share their times
def _times(start: str, end: str, venue: str | None, year: int | None, place: str) -> Times:
    if "T" not in start:
        return Times(date.fromisoformat(start) if start else None)
    first = datetime.fromisoformat(start)
    known = _zone(venue, year, place)

    def local(time: datetime) -> datetime:
        zone = known or first.tzinfo
        return time.astimezone(zone) if time.tzinfo and zone else time.replace(tzinfo=zone)

    first = local(first)
    offset = "" if known else _offset_name(first.utcoffset())
    return Times(first.date(), first, local(datetime.fromisoformat(end)) if end else None, offset)


def _zone(venue: str | None, year: int | None, place: str) -> tzinfo | None:
    name = (known := known_venue(venue)) and known.zone(year, place)
    return ZoneInfo(name) if name else None


def _offset_name(offset: timedelta | None) -> str:
    if offset is None:
        return "local time"
    hours, minutes = divmod(abs(int(offset.total_seconds())) // 60, 60)
    sign = "-" if offset < timedelta() else "+"
    return f"UTC{sign}{hours:02}:{minutes:02}" if offset else "UTC"
