"""The sessions of all the programmes in the library, and the papers in each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from paperreader.domain.agenda import Session
from paperreader.domain.events import ORAL, Slot, instant

# Talks in one room with no session's name are one session until a longer pause.
_BREAK_SECONDS = timedelta(minutes=25).total_seconds()

Booking = tuple[int, Slot]


class Programme:
    """The papers of each session, and the sessions of each paper."""

    def __init__(self, papers: Iterable[tuple[int, str, list[Slot]]]) -> None:
        groups: dict[tuple[object, ...], list[Booking]] = defaultdict(list)
        for row, edition, slots in papers:
            for slot in slots:
                groups[edition, *_shared(slot)].append((row, slot))
        self.sessions: dict[Session, list[Booking]] = {}
        self.of_paper: dict[int, list[tuple[Session, Slot]]] = {}
        for (edition_name, *_), group in groups.items():
            for bookings in _sittings(group):
                session = _session(str(edition_name), [slot for _, slot in bookings])
                self.sessions.setdefault(session, []).extend(bookings)
                for row, slot in bookings:
                    self.of_paper.setdefault(row, []).append((session, slot))
        self.sessions = dict(sorted(self.sessions.items(), key=lambda pair: pair[0].order))


def _shared(slot: Slot) -> tuple[object, ...]:
    """Return what the slots of one session have in common."""
    if slot.kind == ORAL:
        return slot.kind, slot.session, slot.times.day, slot.room
    return slot.kind, slot.session, slot.times.order, "" if slot.session else slot.room


def _sittings(group: list[Booking]) -> Iterator[list[Booking]]:
    """Split a group of talks into sessions, at each long pause."""
    if group[0][1].kind != ORAL:
        yield group
        return
    sitting: list[Booking] = []
    until = 0.0
    for row, slot in sorted(group, key=lambda booking: booking[1].times.order):
        start, end = slot.times.start, slot.times.end
        if sitting and start and not slot.session and instant(start) > until + _BREAK_SECONDS:
            yield sitting
            sitting = []
        sitting.append((row, slot))
        until = instant(end or start) if start else until
    yield sitting


def _session(edition: str, slots: list[Slot]) -> Session:
    first = slots[0]
    end = max({slot.times.end for slot in slots if slot.times.end}, key=instant, default=None)
    rooms = ", ".join(sorted({slot.room for slot in slots if slot.room}))
    return Session(edition, first.kind, first.session, first.times._replace(end=end), rooms)
