"""Reads the days and times of a programme, as people and spreadsheets write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from paperreader.cite.bibtex_fields import MONTHS

_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "pst": -8, "pdt": -7, "est": -5, "edt": -4, "brt": -3, "cet": 1,
    "cest": 2, "sgt": 8, "kst": 9, "jst": 9,
}  # fmt: skip
_HALF = r"\s?(?P<half>[ap])\.?\s?m\b\.?"
_CLOCK = re.compile(
    r"(?<![\d:./])(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?|(?=\s?[ap]\.?m\b))"
    rf"(?:{_HALF})?(?:\s?(?!to\b)(?P<zone>[a-z]{{3,4}}|z)\b)?"
)
_OFFSET = re.compile(
    r"(?:(?<=:\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6})|(?<=utc)|(?<=gmt)) ?([+-])(\d\d?):?(\d\d)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_NAMED = re.compile(
    rf"(?:(?<![\d:])(\d\d?)(?:st|nd|rd|th|\.)?[ -])?\b({'|'.join(MONTHS)})[a-z]*\.?"
    r"(?(1)|[ -](\d\d?)(?:st|nd|rd|th)?(?![\d:]))(?:,?[ -](\d{4}))?"
)
_CHINESE_DAY = re.compile(r"(\d\d?)月(\d\d?)日")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YEARS = range(1950, 2200)


class UnclearError(ValueError):
    """A day or time cannot be read with certainty. The message says why."""


def read_span(day: str, start: str, end: str, year: int | None, zone: str = "") -> tuple[str, str]:
    """Return the start and the end of an event in ISO 8601. An unknown end is "".

    Any of `day`, `start` and `end` may hold the date, and `start` may hold both times.
    """
    try:
        days = [_date_and_rest(_normal(text), year) for text in (start, day, end)]
        first_day = days[0][0] or days[1][0]
        clocks = _clocks(days[0][1]) or _clocks(days[1][1], may_be_midnight=False)
        clocks += _clocks(days[2][1])
        if not first_day:
            raise UnclearError("has no day")
        if not clocks:
            return first_day.isoformat(), ""
        if zone:
            clocks = [clock.replace(tzinfo=clock.tzinfo or _zone_named(zone)) for clock in clocks]
        return _joined(first_day, clocks[0], days[2][0], clocks[-1] if clocks[1:] else None)
    except UnclearError:
        raise
    except (ValueError, OverflowError) as error:
        raise UnclearError("is no day and time") from error


def _joined(day: date, start: time, last_day: date | None, end: time | None) -> tuple[str, str]:
    if day.year not in _YEARS or (last_day or day).year not in _YEARS:
        raise ValueError(day)
    first = datetime.combine(day, start, start.tzinfo or (end and end.tzinfo) or None)
    if end is None:
        return first.isoformat(), ""
    last = datetime.combine(last_day or day, end, end.tzinfo or first.tzinfo)
    if last < first and not last_day:
        last += timedelta(days=1)  # the event ends after midnight
    is_sound = timedelta() <= last - first < timedelta(hours=12) or (last_day and last > first)
    return first.isoformat(), last.isoformat() if is_sound else ""


def _normal(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:100]).strip().lower().replace("−", "-")
    # Add the seconds to an ISO time, so that its offset is not mistaken for the end of a range.
    return re.sub(
        r"(?<=\d)t(\d\d:\d\d)(:\d\d)?", lambda time: f" {time[1]}{time[2] or ':00'}", text
    )


def _date_and_rest(text: str, year: int | None) -> tuple[date | None, str]:
    if re.fullmatch(r"[45]\d{4}", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text)), ""
    if match := _YEAR_FIRST.search(text):
        parsed = date(*map(int, match.groups()))
    elif match := _YEAR_LAST.search(text):
        parsed = _either_order(int(match[1]), int(match[3]), int(match[4]), match[2])
    elif match := _NAMED.search(text):
        day = int(match[1] or match[3])
        parsed = date(int(match[4] or _needed(year)), MONTHS.index(match[2]) + 1, day)
    elif match := _CHINESE_DAY.search(text):
        parsed = date(_needed(year), int(match[1]), int(match[2]))
    else:
        return None, text
    return parsed, f"{text[: match.start()]} {text[match.end() :]}".strip()


def _needed(year: int | None) -> int:
    if not year:
        raise UnclearError("has no year: name the venue and its year")
    return year


def _either_order(first: int, second: int, year: int, separator: str) -> date:
    """Read a date such as 23/04/2026 or 04/23/2026. Raise UnclearError if both orders fit."""
    year += 2000 if year < 100 else 0
    if separator == "." or first > 12 or first == second:
        return date(year, second, first)
    if second <= 12:
        raise UnclearError("may have the day or the month first: write it as 2026-04-23")
    return date(year, first, second)


def _clocks(text: str, may_be_midnight: bool = True) -> list[time]:
    """Return the first two times of day in the text."""
    zone = None
    if offset := _OFFSET.search(text):
        zone, text = _offset(offset), text[: offset.start()]
    matches = list(_CLOCK.finditer(text))[:2]
    if not matches and may_be_midnight and re.search(r"\d", text):
        raise ValueError(text)
    clocks = [_clock(match, zone, match["half"]) for match in matches]
    # An example is "3:15-3:25 pm".
    if matches[1:] and matches[1]["half"] and not matches[0]["half"]:
        with suppress(ValueError):
            later = _clock(matches[0], zone, matches[1]["half"])
            clocks[0] = (
                later if later.replace(tzinfo=None) <= clocks[1].replace(tzinfo=None) else clocks[0]
            )
    # A spreadsheet gives every date a time of 00:00.
    return clocks if may_be_midnight or clocks != [time()] else []


def _clock(match: re.Match[str], zone: tzinfo | None, half: str | None) -> time:
    hour = int(match["hour"])
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    if (name := match["zone"]) and not zone:
        zone = _zone_named(name.upper())
    return time(hour, int(match["minute"] or 0), tzinfo=zone)


def _zone_named(name: str) -> tzinfo:
    """Return the time zone for a name such as "PDT", "UTC+8" or "Asia/Seoul"."""
    if name.lower() in _ZONES:
        return timezone(timedelta(hours=_ZONES[name.lower()]))
    if offset := _OFFSET.search(re.sub(r"^(?=[+-])", "utc", _normal(name))):
        return _offset(offset)
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    raise UnclearError(f"has a time zone that is not known, {name}")


def _offset(match: re.Match[str]) -> tzinfo:
    size = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return timezone(-size if match[1] == "-" else size)
