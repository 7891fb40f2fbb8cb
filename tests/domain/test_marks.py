import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader.domain.marks import UNMARKED, MarkChange, Marks, joined_notes, rows_by_tag, tags_in

_NOTES = st.lists(st.sampled_from(["relevant", "irrelevant", "see §3"]), unique=True)
MARKS = st.builds(
    lambda verdict, read, tags, note: replace(verdict, read=read, note=note).with_tags(tags),
    st.sampled_from([UNMARKED, Marks(bookmarked=True), Marks(dismissed=True)]),
    st.booleans(),
    st.lists(st.sampled_from(["thesis", "Thesis", "灯"])),
    _NOTES.map("\n\n".join),
)


@given(MARKS)
def test_marks_are_stored_by_name(marks):
    fields = json.loads(json.dumps(marks.as_json()))
    assert Marks.from_json(dict(reversed(fields.items()))) == marks


@given(MARKS, MARKS)
def test_joining_loses_nothing_and_doing_it_again_adds_nothing(ours, theirs):
    joined = ours.joined_with(theirs)
    assert joined.joined_with(theirs) == joined == joined.joined_with(ours)
    assert sorted(map(str.lower, joined.tags)) == sorted({*map(str.lower, ours.tags + theirs.tags)})
    assert set(joined.note.split()) == set(f"{ours.note} {theirs.note}".split())
    assert joined.bookmarked == (ours.bookmarked or theirs.bookmarked)
    assert not (joined.bookmarked and joined.dismissed)


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ("relevant", "irrelevant", "relevant\n\nirrelevant"),
        ("not relevant", "relevant", "not relevant\n\nrelevant"),
        ("See table 1", "See table 12", "See table 1\n\nSee table 12"),
        ("Good.", "Good. Cite it.", "Good. Cite it."),
        ("", "Good.", "Good."),
    ],
)
def test_a_note_is_dropped_only_if_the_other_says_it(one, other, joined):
    assert joined_notes(one, other) == joined


def test_reverting_a_change_leaves_what_was_done_since():
    change = MarkChange(UNMARKED, Marks(bookmarked=True, tags=("ours",)))
    now = Marks(bookmarked=True, read=True, tags=("ours", "theirs"))
    assert change.reverted(now) == Marks(read=True, tags=("theirs",))


def test_a_tag_is_one_in_any_case():
    assert tags_in("#Thesis, thesis，灯") == ("Thesis", "灯")
    assert rows_by_tag({1: Marks(tags=("b", "A")), 2: Marks(tags=("a",))}) == {
        "A": [1, 2],
        "b": [1],
    }
