"""The parts of a query that test a slot in the programme: day:, session: and room:."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from paperreader.domain.events import Slot, Times
from paperreader.index.programme import Programme
from paperreader.search.query import AllOf, Filter, Query
from paperreader.text.folding import fold

NAMES = ("day", "session", "room")
_RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}


def rows_passing(test: Filter, programme: Programme) -> list[int]:
    passes = _slot_test(test)
    return [
        row for bookings in programme.sessions.values() for row, slot in bookings if passes(slot)
    ]


def slot_filter(query: Query) -> Callable[[Slot], bool]:
    """Return the query's test for slots, so that one day's agenda omits slots on other days."""
    parts = query.parts if isinstance(query, AllOf) else (query,)
    tests = [_slot_test(part) for part in parts if isinstance(part, Filter) and part.name in NAMES]
    return lambda slot: all(passes(slot) for passes in tests)


def values_of(name: str, programme: Programme) -> list[str]:
    """Return the days, sessions or rooms. Days and sessions are in the programme's order."""
    sessions = programme.sessions
    if name == "room":
        found = sorted({slot.room for booked in sessions.values() for _, slot in booked})
    elif name == "session":
        found = [session.name for session in sessions]
    else:
        found = [str(session.times.day or "") for session in sessions]
    return list(filter(None, dict.fromkeys(found)))


def _slot_test(test: Filter) -> Callable[[Slot], bool]:
    answers: dict[object, bool] = {}

    def passes(slot: Slot) -> bool:
        value = slot.times.day if test.name == "day" else getattr(slot, test.name)
        if value not in answers:
            answers[value] = (
                _is_on(slot.times, test.value)
                if test.name == "day"
                else _has_words(str(value), test.value)
            )
        return answers[value]

    return passes


def _is_on(times: Times, typed: str) -> bool:
    """Whether the typed date, part of a date, weekday or word such as "today" names this day."""
    if not (day := times.day):
        return False
    typed = fold(typed).strip()
    if typed in _RELATIVE:
        now = datetime.now(times.start.tzinfo if times.start else None)
        return day == now.date() + timedelta(_RELATIVE[typed])
    if numbers := [int(digits) for digits in re.findall(r"\d{1,4}", typed)]:
        return _has_numbers(day, numbers, typed)
    return f"{day:%A}".lower().startswith(typed)


def _has_numbers(day: date, numbers: list[int], typed: str) -> bool:
    if month := re.search("[a-z]{3,}", typed):
        return f"{day:%B}".lower().startswith(month[0]) and day.day in numbers
    parts = [day.year, day.month, day.day]
    return numbers in (parts, parts[1:], parts[2:]) or (
        day.isoformat().startswith(typed) and len(typed) > 3
    )


def _has_words(name: str, typed: str) -> bool:
    """Whether the name has the typed words in a row. A number must match whole: 1 is not 10."""
    known, wanted = (" ".join(re.findall(r"\d+|[^\W\d_]+", fold(text))) for text in (name, typed))
    is_whole = wanted[-1:].isdigit() or len(wanted.rpartition(" ")[2]) == 1 < len(wanted)
    return bool(name) and (f" {wanted} " if is_whole else f" {wanted}") in f" {known} "
