"""The parts of a query that test a fact or a mark: is:, has:, tag:, year:, rating:, day:…."""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from paperreader.domain.reference import ACCEPTED, UNPUBLISHED
from paperreader.index.arrays import Mask
from paperreader.search import schedule
from paperreader.search.marked import Marked
from paperreader.search.query import STATES, Filter, Query, leaves


def _decided(*wanted: str) -> Callable[[Marked], Mask]:
    def test(marked: Marked) -> Mask:
        names, codes = marked.columns.decisions
        return np.array([*(name in wanted for name in names), False])[codes]

    return test


# A state that is not listed here is an attribute of Marks.
_TESTS: dict[str, Callable[[Marked], Mask]] = {
    "unread": lambda marked: ~marked.having("read"),
    "seen": lambda marked: marked.having("is_seen"),
    "unseen": lambda marked: ~marked.having("is_seen"),
    "inbox": lambda marked: marked.columns.is_from_inbox & ~marked.having("is_seen"),
    "new": lambda marked: marked.columns.is_new,
    **{decision: _decided(decision) for decision in (*ACCEPTED, *UNPUBLISHED)},
    "accepted": _decided(*ACCEPTED),
    "code": lambda marked: marked.columns.has_code,
    "highlight": lambda marked: marked.having("highlights"),
    "tag": lambda marked: marked.tagged(None),
    "translation": lambda marked: marked.columns.has_translation,
}
_COMPARISONS = {
    ">=": operator.ge, "≥": operator.ge, "<=": operator.le, "≤": operator.le,
    ">": operator.gt, "<": operator.lt, "=": operator.eq, "": operator.eq,
}  # fmt: skip
_NUMBER = r"(\d{1,6}(?:[.,]\d{0,6})?)"


def unknown_state(query: Query) -> str:
    """Return an error message if an is: or has: filter names no known state, or else ""."""
    for test in leaves(query, negated=True):
        if isinstance(test, Filter) and test.name in STATES and not test.state:
            known = ", ".join(STATES[test.name])
            return f"There is no {test.name}:{test.value[:40]}. After {test.name}: come {known}."
    return ""


def passing(test: Filter, marked: Marked) -> Mask:
    """Return the rows that pass a filter. `Scorer` handles the filters that look at PDFs."""
    if test.name == "tag":
        return marked.tagged(test.value)
    if test.name == "from":
        return marked.of_colleague(test.value)
    if test.name in schedule.NAMES:
        return marked.columns.mask(schedule.rows_passing(test, marked.columns.programme))
    if test.name in ("year", "rating"):
        return _compared(getattr(marked.columns, test.name), test.value)
    if test.name == "added":
        return _added(marked.columns.added, test.value)
    if not (state := test.state):
        return marked.columns.mask([])
    return _TESTS[state](marked) if state in _TESTS else marked.having(state)


def _added(times: NDArray[np.float64], text: str) -> Mask:
    """Compare the times with a year, a month or a day, or with a range of them."""
    if ".." in text:
        first, _, last = text.partition("..")
        return _added(times, f">={first}") & _added(times, f"<={last}")
    sign = next(symbol for symbol in _COMPARISONS if text.startswith(symbol))
    start, end = _period(text.removeprefix(sign))
    if not end:
        return np.full(len(times), text == sign)  # A half-typed filter excludes nothing.
    passed: Mask = _COMPARISONS[sign]((times >= start).astype(int) + (times >= end), 1)
    return passed


def _period(text: str) -> tuple[float, float]:
    """Return a period's start and end in milliseconds, or (0, 0) if the text is not a date."""
    if text.lower() in ("today", "yesterday"):
        text = str(date.today() - timedelta(days=int(text.lower() == "yesterday")))
    try:
        year, *rest = map(int, re.split(r"[-/.]", text.rstrip("-/.")))
        month, day = [*rest, 1, 1][:2]
        start = datetime(year, month, day)
        later = start + timedelta(days=(366, 31, 1)[len(rest)])
        end = later if rest[1:] else later.replace(day=1)
        return start.timestamp() * 1000, end.timestamp() * 1000
    except (ValueError, IndexError, OverflowError, OSError):
        return 0, 0


def _compared(values: NDArray[np.float64], text: str) -> Mask:
    text = text.replace(",", ".")
    if span := re.fullmatch(rf"{_NUMBER}(?:\.\.|-){_NUMBER}", text):
        return (values >= float(span[1])) & (values <= float(span[2]))
    if test := re.fullmatch(rf"([<>]=?|[≥≤=]?){_NUMBER}(\+?)", text):
        passed: Mask = _COMPARISONS[">=" if test[3] else test[1]](values, float(test[2]))
        return passed
    return np.full(len(values), text in _COMPARISONS)  # A half-typed filter excludes nothing.
