"""Actions as they are stored, and the marks that come of them."""

import json
from dataclasses import replace

import pytest

from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import UNMARKED, Marks, Other
from paperreader.store.deleted import Deleted, erase_deleted_text
from paperreader.store.log import actions
from paperreader.store.log.actions import (
    AddSource,
    Arrival,
    SetHighlight,
    SetMark,
    SetNote,
    SetTag,
    Settle,
    Use,
)
from paperreader.store.log.change import Change, anchor_of, in_shared_order
from paperreader.store.log.encoding import decode, encode
from paperreader.store.log.marks import differences, paragraphs_by_checksum, with_changes
from paperreader.text.identifiers import Kind
from tests.store.stores import OTHER_TITLE, TITLE, add, add_one, mark, paper

SENTENCE = Highlight("a", "Herons stand still.")
COMMENTED = SENTENCE._replace(comment="Why?")


def checksums(text):
    return tuple(paragraphs_by_checksum(text))


def changes(before, after, cause=None):
    return [Change(5000, "here", cause, action) for action in differences(before, after).values()]


@pytest.mark.parametrize(
    ("action", "field"),
    [
        (AddSource(7, 20), "record"),
        (AddSource(7, 20, Arrival.KEPT, is_filed=True), "kept"),
        (actions.Correct(7, 20), "correction"),
        (actions.KeepRecord(7, 20), "attached"),
        (actions.UseKey("Mine", Use.CITED, True), "key:mine"),
        (actions.AddAlias(Kind.DOI, "10.5555/a", True), "alias:10.5555/a"),
        (actions.AttachPdf("one", "a.pdf", True), "pdf:one"),
        (actions.AddFingerprints((1, 2)), "fingerprints"),
        (actions.Remove({"desk": 5}, True), "removed"),
        (actions.BringBack(), "returned"),
        (actions.AskFor(), "asked_for"),
        (Settle("note", (1,)), "settled:note"),
        (SetMark("read", True), "read"),
        (SetTag("sea", "Sea"), "tag:sea"),
        (actions.OrderTags(("b", "a")), "tags"),
        (SetNote("Mine.", (1,)), "note"),
        (SetHighlight("a", {"text": "Words."}, (1,)), "highlight:a"),
        (actions.SetColleague("bo", Other("Bo", True)), "from:bo"),
        (actions.SetColleague("bo", None), "from:bo"),
    ],
)
def test_an_action_reads_back_from_its_field(action, field):
    name, value = encode(action)
    read = decode(name, json.loads(json.dumps(value)), 7, 20)
    assert (name, type(read), vars(read)) == (field, type(action), vars(action))


MARKS = [
    UNMARKED,
    Marks(bookmarked=True, tags=("a", "b"), note="One.\n\nTwo.", highlights=(COMMENTED,)),
    Marks(
        dismissed=True, tags=("B", "a"), note="Two.", highlights=(SENTENCE,), others=(Other("Bo"),)
    ),
    Marks(read=True, progress=5, tags=("b", "a"), others=(Other("Bo", True), Other("Eva"))),
]


@pytest.mark.parametrize("before", MARKS)
def test_the_differences_lead_from_any_marks_to_any_others(before):
    assert [with_changes(before, changes(before, after)) for after in MARKS] == MARKS
    assert differences(before, before) == {}


@pytest.mark.parametrize(
    ("seen", "wanted", "present", "result"),
    [
        (
            Marks(note="One."),
            Marks(note="New."),
            Marks(note="One.\n\nUnseen."),
            Marks(note="Unseen.\n\nNew."),
        ),
        (UNMARKED, Marks(bookmarked=True), Marks(dismissed=True), Marks(bookmarked=True)),
        (Marks(bookmarked=True), UNMARKED, Marks(dismissed=True), Marks(dismissed=True)),
        (UNMARKED, Marks(read=True), Marks(dismissed=True), Marks(dismissed=True, read=True)),
        (
            Marks(highlights=(SENTENCE,)),
            UNMARKED,
            Marks(highlights=(COMMENTED,)),
            Marks(highlights=(COMMENTED,)),
        ),
        (Marks(highlights=(SENTENCE,)), UNMARKED, UNMARKED, UNMARKED),
    ],
)
def test_an_edit_meets_marks_that_its_writer_had_not_seen(seen, wanted, present, result):
    assert with_changes(present, changes(seen, wanted)) == result


def test_an_import_only_adds_marks_and_dates_its_bookmark():
    assert with_changes(MARKS[1], changes(MARKS[1], UNMARKED, cause=1)) == MARKS[1]
    assert (
        with_changes(UNMARKED, changes(UNMARKED, Marks(bookmarked=True), cause=1)).bookmarked_at
        == 5
    )


def test_all_devices_sort_changes_alike():
    ours, theirs = (
        Change(1, "d", None, SetMark("read", True), number=2),
        Change(1, "d", None, SetMark("seen", True), parcel="1/b", number=1, first_number=9),
    )
    earlier = ours._replace(number=7, first_number=1)
    assert in_shared_order([theirs, ours, earlier], "a") == [earlier, ours, theirs]
    assert in_shared_order([ours, theirs], "c") == [theirs, ours]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({}, 0),
        ({"paper": "b"}, 1),
        ({"paper": "a", "time": 2}, 2),
        ({"paper": "a", "anchor_time": 3}, 3),
    ],
)
def test_a_change_follows_the_record_of_its_import_or_of_its_id(change, place):
    sources = [
        Change(time, "here", 1, AddSource(1, 20), id)
        for time, id in zip((1, 2, 2, 3), "abcd", strict=True)
    ]
    assert (
        anchor_of(Change(9, "here", None, SetMark("read", True))._replace(**change), sources)
        == sources[place]
    )


def own_changes(store, row):
    return [change.action for change in store.log.of_row(row) if change.cause is None]


def test_typing_on_leaves_one_change_that_replaces_only_the_note_from_before(store):
    row = add_one(store, marks=Marks(note="Old."))
    for note in ("N", "Ne", "New."):
        mark(store, row, note=note)
    assert own_changes(store, row) == [SetNote("New.", checksums("Old."))]
    mark(store, row, read=True)
    mark(store, row, note="Last.")
    assert own_changes(store, row) == [
        SetMark("read", True),
        SetNote("Last.", checksums("Old.\n\nNew.")),
    ]


def test_a_change_from_before_an_import_is_kept(store):
    mark(store, row := add_one(store), progress=1)
    add(store, present=[store.papers.one(row).id], marks=Marks(tags=("group",)))
    mark(store, row, progress=2)
    assert own_changes(store, row) == [SetMark("progress", 1), SetMark("progress", 2)]


def test_a_mark_that_an_import_gave_is_the_users_once_they_ask_for_it(store):
    row = add_one(store, marks=Marks(tags=("group",), note="From the file."))
    before = store.marks.revision()
    assert store.marks.change({row: lambda marks: marks.with_tags(["group"])}) == {}
    assert (
        own_changes(store, row) == [SetTag("group", "group")] and store.marks.revision() == before
    )


@pytest.mark.parametrize(
    ("parcel", "cleared"), [(None, {"bookmarked"}), ("1/desk", {"bookmarked", "dismissed"})]
)
def test_clearing_a_bookmark_also_clears_another_devices_dismissal(store, parcel, cleared):
    row = add_one(store)
    store.log.write(store.log.now().change(SetMark("seen", True))._replace(parcel=parcel), row)
    mark(store, row, read=True)
    mark(store, row, bookmarked=True)
    assert all(action.value for action in own_changes(store, row))
    mark(store, row, bookmarked=False)
    assert {action.name for action in own_changes(store, row) if not action.value} == cleared


def test_all_marks_are_current_whoever_wrote_them(store, new_store):
    first, second = add(store, paper(TITLE), paper(OTHER_TITLE)).details.rows
    assert store.marks.all() is store.marks.all()
    mark(new_store("home"), first, read=True)
    mark(store, second, note="Mine.")
    assert store.marks.all() == {first: Marks(read=True), second: Marks(note="Mine.")}
    assert [is_kept for _, is_kept in store.marks.checksums().values()] == [False, True]
    mark(store, second, note="")
    assert store.marks.all() == {first: Marks(read=True)} and store.marks.checksums().keys() == {
        first
    }
    with store.database.transaction():
        store.marks.put(first, UNMARKED)
        assert store.marks.all() == {}


OFFERED = Marks(tags=("Sea", "air"), note="One.\n\nTwo.", highlights=(COMMENTED,))


@pytest.mark.parametrize(
    "lacking",
    [{"tags": ("air",)}, {"note": "Two."}, {"highlights": ()}, {"highlights": (SENTENCE,)}],
    ids=str,
)
def test_what_the_user_deleted_is_taken_out_unless_it_is_back(lacking):
    current = replace(OFFERED, **lacking)
    deleted = Deleted(changes(OFFERED, current))
    assert deleted.taken_from(OFFERED, current) == current
    assert deleted.taken_from(OFFERED, OFFERED) == OFFERED
    assert Deleted(changes(OFFERED, current, cause=1)).taken_from(OFFERED, current) == OFFERED


def test_adding_a_tag_or_more_words_deletes_nothing():
    current = replace(OFFERED, note="One. And more.\n\nTwo.")
    assert Deleted(changes(OFFERED, current)).taken_from(OFFERED, current) == OFFERED
    assert Deleted(changes(UNMARKED, Marks(tags=("sea",)))).settled == {}


def test_a_backup_says_what_was_deleted():
    deleted = Deleted([Change(1, "here", 1, Settle("tag:sea", ()))])
    assert deleted.taken_from(OFFERED, UNMARKED) == replace(OFFERED, tags=("air",))


@pytest.mark.parametrize(
    ("highlights", "fields"), [((), {}), ((SENTENCE,), {"text": SENTENCE.text, "comment": ""})]
)
def test_deleted_text_is_erased_from_this_devices_earlier_changes(store, highlights, fields):
    row = add_one(store)
    mark(store, row, note="Kind.\n\nHarsh.", highlights=(COMMENTED,))
    assert erase_deleted_text(store, [row]) == set()
    theirs = store.log.now().change(SetNote("Harsh.", ()))._replace(parcel="1/desk")
    store.log.write(theirs, row)
    mark(store, row, note="Kind.", highlights=highlights)
    assert erase_deleted_text(store, [row]) == {row}
    assert own_changes(store, row)[:3] == [
        SetNote("Kind.", ()),
        SetHighlight("a", fields, ()),
        theirs.action,
    ]


def test_a_mark_that_an_earlier_import_logged_is_the_users_once_they_ask_for_it(store):
    add(store, paper(TITLE), marks=Marks(tags=("group",)))
    store.marks.change({1: lambda marks: marks.with_tags(["group"])})
    assert own_changes(store, 1) == [SetTag("group", "group")]


def test_an_edit_does_not_read_all_marks_again(store):
    first, second = add(store, paper(TITLE), paper(OTHER_TITLE)).details.rows
    mark(store, first, note="One.")
    store.marks.all()
    (changed,) = mark(store, second, note="Two.").values()
    assert store.marks.all()[second] is changed.after
