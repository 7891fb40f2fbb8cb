"""What counts as the user's interest in a paper, and what that saves the paper from."""

import pytest

from paperreader.domain.marks import Marks
from paperreader.domain.records import INBOX, Trust
from paperreader.store import expiry
from paperreader.store.log import actions
from paperreader.store.log.actions import AddSource, Arrival, AskFor, SetMark, SetTag, Use, UseKey
from paperreader.store.log.change import Change
from paperreader.store.touched import (
    Touch,
    needs_paper,
    note_asked_for,
    outlasts_its_import,
    touches,
    touches_by_row,
)
from tests.store.stores import OTHER_TITLE, TITLE, add, add_one, mark, paper, titles

BOOKMARK, UNDONE = SetMark("bookmarked", True), SetMark("bookmarked", None)
FILED = UseKey("a", Use.FILED)


def changes(*given, cause=None):
    return [Change(1000, "here", cause, action) for action in given]


@pytest.mark.parametrize(
    ("given", "touch", "outlasts"),
    [
        ([], Touch.NONE, False),
        ([SetMark("seen", True)], Touch.NONE, False),
        ([SetMark("read", True)], Touch.HANDLED, False),
        ([SetMark("dismissed", True)], Touch.DISMISSED, True),
        ([BOOKMARK], Touch.MARKED | Touch.EVER_MARKED, True),
        ([BOOKMARK, UNDONE], Touch.EVER_MARKED, False),
        ([SetTag("a", "A")], Touch.MARKED | Touch.EVER_MARKED, True),
        ([UseKey("a", Use.LISTED)], Touch.NONE, False),
        ([UseKey("a", Use.FIXED)], Touch.HANDLED, False),
        ([FILED], Touch.FILED, False),
        ([BOOKMARK, FILED, UNDONE], Touch.FILED | Touch.EVER_MARKED, True),
        ([UseKey("a", Use.CITED)], Touch.CITED, True),
        ([actions.AttachPdf("digest", "a.pdf")], Touch.ATTACHED, True),
        ([AskFor()], Touch.ASKED_FOR, True),
        ([actions.BringBack()], Touch.ASKED_FOR, True),
        ([actions.Correct(1, Trust.EDIT)], Touch.CORRECTED, True),
        ([actions.Correct(1, Trust.CONFERENCE)], Touch.NONE, False),
        ([AddSource(1, Trust.CONFERENCE)], Touch.NONE, False),
        ([AddSource(1, Trust.LIST)], Touch.IMPORTED, False),
        ([AddSource(1, None, Arrival.RESTORED)], Touch.IMPORTED, False),
        ([AddSource(1, Trust.FILE, is_filed=True)], Touch.IMPORTED | Touch.FILED, False),
        ([actions.AddFingerprints((1,))], Touch.NONE, False),
    ],
)
def test_each_kind_of_change(given, touch, outlasts):
    assert (touches(changes(*given)), outlasts_its_import(changes(*given))) == (touch, outlasts)


def test_an_imports_mark_is_not_the_users_but_needs_its_paper():
    assert not outlasts_its_import(changes(BOOKMARK, cause=1))
    given = [*changes(BOOKMARK, SetMark("read", True), cause=1), *changes(BOOKMARK)]
    assert list(map(needs_paper, given)) == [True, False, False]


def test_marks_that_came_with_a_record_count(store):
    row = add_one(store, marks=Marks(note="From the file."))
    assert touches_by_row(store, [row]) == {row: Touch.IMPORTED | Touch.MARKED}


def test_asking_for_a_paper_is_noted_once_and_in_the_users_own_name(store):
    (row,) = add(store, paper(TITLE), origin="links:").details.rows
    mark(store, row, read=True)
    for _ in range(2):
        note_asked_for(store, [row])
    asked = [change.cause for change in store.log.of_row(row) if isinstance(change.action, AskFor)]
    assert asked == [1, None]


def test_only_old_and_untouched_papers_leave_the_inbox(store, monkeypatch):
    monkeypatch.setattr(expiry, "TEACHING_DISMISSALS", 1)
    names = ["Passed", "Read", "Dismissed first", "Dismissed last"]
    _, read, *dismissed = add(
        store, *map(paper, names), origin=INBOX, trust=Trust.REGISTRY
    ).details.rows
    add(store, paper(OTHER_TITLE), origin=INBOX, trust=Trust.REGISTRY)
    mark(store, read, read=True)
    for row in dismissed:
        mark(store, row, dismissed=True)
    assert [expiry.expire(store, days) for days in (1, -1)] == [0, 3]
    assert titles(store) == ["Dismissed last", "Read"]
    assert (
        len(store.log.causes()) == 1 and store.database.value("SELECT count(*) FROM records") == 2
    )
