"""An agenda: the stops of one person's way through a programme, in order."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from paperreader.domain.events import ORAL, POSTER, Slot, Times


class Session(NamedTuple):
    """Talks that follow each other in one room, or posters that hang at one time."""

    edition: str
    kind: str
    name: str
    times: Times
    rooms: str

    @property
    def title(self) -> str:
        return self.name or ("Talks" if self.kind == ORAL else f"{self.kind.title()}s")

    @property
    def order(self) -> tuple[object, ...]:
        day, start = self.times.order
        return day, self.edition, start, self.kind, naturally(self.name), naturally(self.rooms)

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.times.span, self.title, self.rooms)))


class Stop(NamedTuple):
    """One paper at one time of an agenda. A paper with no slot has no session either."""

    row: int
    session: Session | None = None
    slot: Slot | None = None
    is_suggestion: bool = False
    # For a talk: the rows of the user's other talks at that time, and its own paper's poster.
    clashes: tuple[int, ...] = ()
    poster: Slot | None = None

    @property
    def place(self) -> str:
        """Where it is within its session: a talk's time, or a poster's board."""
        if not (self.slot and self.session):
            return ""
        if self.slot.kind != POSTER:
            return f"{self.slot.times.start:%H:%M}" if self.slot.times.start else ""
        room = self.slot.room if self.slot.room != self.session.rooms else ""
        return f"{room} {self.slot.position}".strip()

    @property
    def day(self) -> str:
        """The heading of its day."""
        if not self.session:
            return "No slot in the programme"
        return " · ".join(filter(None, (_day_name(self.session.times.day), self.session.edition)))

    @property
    def warning(self) -> str:
        if not self.clashes:
            return ""
        others = f"{len(self.clashes) if self.clashes[1:] else 'another'} of your talks"
        way_out = f"Its poster: {self.poster}" if self.poster else "No poster slot is known"
        return f"Overlaps {others}. {way_out}."


def naturally(text: str) -> list[str | int]:
    """Return a sort key by which board 900 comes before board 1000."""
    parts = re.split(r"(\d{1,9})", re.sub(r"[#\s]", "", text).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _day_name(day: date | None) -> str:
    return f"{day:%A} {day.day} {day:%B}" if day else "Day not known"


def by_session(stops: Iterable[Stop]) -> Iterator[tuple[Session | None, list[Stop]]]:
    return (
        (session, list(of_session))
        for session, of_session in groupby(stops, lambda stop: stop.session)
    )
