"""The parts of a query that test a fact or a mark: is:, has:, tag:, year:, rating:, day:…."""

import operator
import re
from collections.abc import Callable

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


# Any other of the STATES is a flag of Marks.
_TESTS: dict[str, Callable[[Marked], Mask]] = {
    "unread": lambda marked: ~marked.having("read"),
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
    """What to tell the user, if an is: or a has: names nothing."""
    for test in leaves(query, negated=True):
        if isinstance(test, Filter) and test.name in STATES and not test.state:
            known = ", ".join(STATES[test.name])
            return f"There is no {test.name}:{test.value[:40]}. After {test.name}: come {known}."
    return ""


def passing(test: Filter, marked: Marked) -> Mask:
    """Those that ask of PDFs are the `Scorer`'s."""
    if test.name == "tag":
        return marked.tagged(test.value)
    if test.name in schedule.NAMES:
        return marked.columns.mask(schedule.rows_passing(test, marked.columns.programme))
    if test.name in ("year", "rating"):
        return _compared(getattr(marked.columns, test.name), test.value)
    if not (state := test.state):
        return marked.columns.mask([])
    return _TESTS[state](marked) if state in _TESTS else marked.having(state)


def _compared(values: NDArray[np.float64], text: str) -> Mask:
    text = text.replace(",", ".")
    if span := re.fullmatch(rf"{_NUMBER}(?:\.\.|-){_NUMBER}", text):
        return (values >= float(span[1])) & (values <= float(span[2]))
    if test := re.fullmatch(rf"([<>]=?|[≥≤=]?){_NUMBER}(\+?)", text):
        passed: Mask = _COMPARISONS[">=" if test[3] else test[1]](values, float(test[2]))
        return passed
    return np.full(len(values), text in _COMPARISONS)  # half typed, it excludes nothing yet
