"""Reads a paper's talks and posters from the columns of a file or the events of a site."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from paperreader.domain.events import ORAL, POSTER, UNSCHEDULED, WORKSHOP, Event
from paperreader.formats.cells import is_blank, line_in, numeral_in
from paperreader.formats.moments import UnclearError, read_span
from paperreader.text.folding import squeezed

_NAMES = {
    "session": "session session_name session_title poster_session oral_session 分会场 场次",
    "room": "room room_name session_room hall 会场 房间",
    "position": "poster_position poster_number poster_no board board_number poster_board 展板",
    "start": "starttime session_start session_start_time session_time 开始时间",
    "end": "endtime session_end session_end_time 结束时间",
    "day": "session_date session_day",
}
# These names are ambiguous. They count only if the file also has one of the columns above.
_PLAIN_NAMES = {
    "room": "location 地点",
    "position": "position pos",
    "start": "start time 时间",
    "end": "end",
    "day": "day 日期",
    "kind": "type kind eventtype",
    "zone": "timezone tz zone 时区",
}
_PARTS = {
    squeezed(name): (part, table is _NAMES)
    for table in (_PLAIN_NAMES, _NAMES)
    for part, names in table.items()
    for name in names.split()
}
_LONGEST_TALK = timedelta(minutes=30)
_LONGEST_TEXT, _MOST_EVENTS = 200, 20


class Appearances(NamedTuple):
    """A paper's talks and posters at a conference."""

    talks: tuple[Event, ...] = ()
    posters: tuple[Event, ...] = ()
    # Explains why a time was left out, if one was.
    remark: str = ""


def take_programme(
    values: dict[str, Any], date: object, year: int | None, is_oral: bool
) -> Appearances:
    """Read a paper's talks and posters, and remove the columns that were used from `values`.

    `date` is the record's own date field, which may be the day of the event.
    """
    if isinstance(listed := values.get("events"), list) and all(
        isinstance(event, dict) for event in listed
    ):
        return programme_of(values.pop("events"), year)
    columns = _columns(values)
    if not any(_part(name)[1] for name in columns.values()):
        return Appearances()
    parts = {part: values[name] for part, name in columns.items()}
    is_timed = "start" in parts or re.search(r"\d:\d\d", str(date))
    programme = _joined([_read({"day": date} | parts if is_timed else parts, year, is_oral)])
    if not programme.remark:
        for name in columns.values():
            if squeezed(name) != "type":  # "type" may say more than the kind of event
                del values[name]
    elif is_timed and date and "day" not in parts:
        values["day"] = date  # keep it for another try, once the year is known
    return programme


def programme_of(events: Iterable[Mapping[str, Any]], year: int | None) -> Appearances:
    """Read a paper's talks and posters from a list of events."""
    named = ({part: event[name] for part, name in _columns(event).items()} for event in events)
    return _joined([_read(parts, year, is_oral=False) for parts in named][:_MOST_EVENTS])


@lru_cache(maxsize=512)
def _part(name: str) -> tuple[str, bool]:
    """Return which part of an event a column holds, and whether its name is unambiguous."""
    return _PARTS.get(squeezed(name[:80]), ("", False))


def _columns(values: Mapping[str, Any]) -> dict[str, str]:
    named = [name for name in values if _part(name)[0] and not is_blank(values[name])]
    return {_part(name)[0]: name for name in sorted(named, key=lambda name: _part(name)[1])}


def _read(parts: Mapping[str, Any], year: int | None, is_oral: bool) -> tuple[str, Event, str]:
    """Return an event's kind (oral or poster), the event, and a remark if its time is unclear."""
    session, room, position, day, start, end, kind, zone = (
        line_in(parts.get(part))[:_LONGEST_TEXT]
        for part in ("session", "room", "position", "day", "start", "end", "kind", "zone")
    )
    times, remark = ("", ""), ""
    try:
        times = _span(day, start, end, year, zone) if day or start else times
    except UnclearError as error:
        remark = (
            f"its time, “{' '.join(filter(None, (day, start)))}”, is left out, since it {error}"
        )
    event = Event(session, *times, room, numeral_in(position))
    if kind.lower() == WORKSHOP:
        return ORAL, event._replace(kind=WORKSHOP), remark
    return _kind(kind, event, is_oral), event, remark


_span = lru_cache(maxsize=1024)(read_span)


def _kind(stated: str, event: Event, is_oral: bool) -> str:
    for text in (stated.lower(), event.session.lower()):
        if "poster" in text or "海报" in text:
            return POSTER
        if re.search(r"\boral|talk|spotlight|口头", text):
            return ORAL
    if event.end:
        length = datetime.fromisoformat(event.end) - datetime.fromisoformat(event.start)
        is_oral = is_oral or length <= _LONGEST_TALK
    return ORAL if is_oral and not event.position else POSTER


def _joined(read: list[tuple[str, Event, str]]) -> Appearances:
    def of(wanted: str) -> tuple[Event, ...]:
        events = dict.fromkeys(event for kind, event, _ in read if kind == wanted)
        return tuple(event for event in events if event != UNSCHEDULED) or tuple(events)

    return Appearances(of(ORAL), of(POSTER), next((remark for *_, remark in read if remark), ""))
