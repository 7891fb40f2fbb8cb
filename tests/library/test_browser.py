"""Marks, undo and what follows them, with no terminal."""

from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader.domain.marks import MarkChange, Marks
from paperreader.library.changes import Changed
from paperreader.library.finding.view_types import BookmarksView, RecommendedView, SearchView
from paperreader.library.marking import Marking
from paperreader.library.workspace import Workspace
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from tests.locks import write_lock
from tests.samples import import_paths

OTTERS = "Kelp000002"


@pytest.fixture
def browser(workspace):
    browser = Browser(workspace)
    browser.navigator.search("otters")
    yield browser
    browser.close()


@pytest.fixture
def other(workspace):
    """As another process would be."""
    with closing(Workspace(workspace.folders)) as opened:
        yield opened


def saved(browser):
    browser.wait()
    assert browser.catch_up() == []
    return browser.views.paper(OTTERS).marks


def write_note(browser, text):
    draft = browser.note()
    for end in range(len(draft.text), len(text) + 1):
        draft.write(text[:end])
    draft.finish()


def test_undo_and_redo_walk_both_ways_and_a_new_mark_ends_redo(browser):
    triage, states = browser.triage, [Marks()]
    for act in (
        lambda: triage.toggle("bookmarked"),
        lambda: write_note(browser, "a b"),
        lambda: triage.toggle("dismissed"),
    ):
        act()
        states.append(saved(browser))
    assert states[-1] == Marks(dismissed=True, note="a b")
    assert [triage.undo() and saved(browser) for _ in range(4)] == [*states[2::-1], None]
    assert [triage.redo() and saved(browser) for _ in range(2)] == states[1:3]
    triage.toggle("read")
    assert triage.redo() is None


def test_undo_leaves_a_mark_that_another_process_made_first(browser, other):
    other.marks.change([OTTERS], lambda marks: marks.with_bookmark(True))
    browser.triage.toggle("bookmarked")
    browser.triage.undo()
    assert saved(browser).bookmarked


def test_undo_leaves_a_later_verdict_and_says_so(browser, other):
    browser.triage.toggle("bookmarked")
    saved(browser)
    other.marks.change([OTTERS], lambda marks: marks.with_dismissal(True))
    saved(browser)
    assert browser.triage.undo().changes == {} and saved(browser) == Marks(dismissed=True)


def test_two_notes_typed_at_once_are_both_kept(browser, other):
    second = Browser(other)
    second.navigator.search("otters")
    drafts = {browser: browser.note(), second: second.note()}
    for end in range(1, 4):
        for (one, draft), text in zip(drafts.items(), ("abc", "abd"), strict=True):
            draft.write(text[:end])
            one.wait()
    second.close()
    assert sorted(saved(browser).note.split()) == ["abc", "abd"]


def test_a_note_that_was_undone_behind_a_lock_does_not_come_back(browser, workspace):
    with write_lock(workspace.folders.data):
        write_note(browser, "first")
        browser.triage.undo()
        assert browser.note().text == ""
        write_note(browser, "second")
    assert saved(browser).note == "second"


def test_views_follow_marks_that_are_not_yet_saved(browser, workspace):
    with write_lock(workspace.folders.data):
        browser.triage.toggle("bookmarked")
        browser.navigator.enter(BookmarksView())
        assert browser.listing.paper.id == OTTERS
        browser.navigator.enter(RecommendedView())
        assert browser.listing.paper.id in ("Kelp000001", "Kelp000003")
        assert workspace.marks.all() == {}


def test_a_failed_mark_is_no_step_and_a_failed_undo_can_be_tried_again(browser, monkeypatch):
    def refuse(*_):
        raise PaperReaderError("The disk is full.")

    browser.navigator.search("title:otters")
    browser.triage.toggle("bookmarked")
    saved(browser)
    for act in (lambda: browser.triage.toggle("dismissed"), browser.triage.undo):
        with monkeypatch.context() as patch:
            patch.setattr(Marking, "change_each", refuse)
            act()
            browser.wait()
        assert browser.catch_up() == ["Not saved. The disk is full."]
        assert browser.listing.marks_of(browser.listing.row) == Marks(bookmarked=True)
    browser.triage.undo()
    assert saved(browser) == Marks() and browser.triage.undo() is None


def test_a_linked_file_is_complete_when_the_browser_closes(workspace, tmp_path):
    workspace.writing.links.link(tmp_path / "refs.bib", "tag:thesis")
    browser = Browser(workspace)
    browser.navigator.search("otters")
    browser.triage.retag(browser.listing.targets(), [], "thesis")
    browser.close()
    assert "Counting Otters" in (tmp_path / "refs.bib").read_text()


def test_each_change_is_announced_once_whoever_made_it(workspace, other, write):
    heard = []
    workspace.changes.subscribe(heard.append)
    workspace.marks.change([OTTERS], lambda marks: replace(marks, read=True))
    workspace.changes.poll()
    import_paths(other, [write("a.json", [{"title": "On Herons"}])])
    other.upkeep.keep_up()
    workspace.changes.poll()
    workspace.changes.poll()
    assert heard == [Changed.MARKS, Changed.PAPERS, Changed.INDEX]


def test_a_draft_in_use_is_not_recovered_and_a_finished_one_is_removed(browser, workspace, other):
    draft = browser.note()
    draft.write("under way")
    assert Browser(other).close() == [] and list(workspace.folders.drafts.glob("*.md"))
    draft.finish()
    saved(browser)
    assert list(workspace.folders.drafts.iterdir()) == []


@pytest.mark.parametrize(
    ("stored", "left"), [("half a tho", "half a thought"), ("theirs", "theirs\n\nhalf a thought")]
)
def test_a_recovered_draft_completes_what_was_stored_of_it(workspace, stored, left):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(note=stored))
    workspace.folders.drafts.mkdir()
    (workspace.folders.drafts / "Kelp000001.0.md").write_text("half a thought")
    assert "Recovered" in Browser(workspace).close()[0]
    assert workspace.views.paper("Kelp000001").note == left


@pytest.mark.parametrize(
    ("before", "after", "now", "left"),
    [
        ("", "ours", "ours\n\ntheirs", "theirs"),
        ("", "ours", "ours and theirs", "and theirs"),
        ("", "cat", "category", "category"),
        ("", "a", "banana", "banana"),
        ("old", "new", "theirs\n\nnew", "theirs\n\nold"),
        ("old", "old ours", "old theirs\n\nold ours", "old theirs"),
        ("old", "", "theirs", "old\n\ntheirs"),
    ],
)
def test_undoing_a_note_takes_out_only_our_text(before, after, now, left):
    assert MarkChange(Marks(note=before), Marks(note=after)).reverted(Marks(note=now)).note == left


TAGS = st.lists(st.sampled_from("abcd"), unique=True).map(tuple)


@given(before=TAGS, after=TAGS, now=TAGS)
def test_undoing_tags_touches_only_those_that_we_changed(before, after, now):
    left = MarkChange(Marks(tags=before), Marks(tags=after)).reverted(Marks(tags=now)).tags
    for tag in "abcd":
        is_ours = (tag in before) != (tag in after)
        assert left.count(tag) == (tag in (before if is_ours else now))


def test_quitting_before_a_view_has_loaded_remembers_its_place_and_not_the_old_cursor(workspace):
    asked = []
    browser = Browser(workspace, lambda work, then: asked.append((work, then)))
    first = browser.listing.row
    browser.navigator.enter(SearchView(query="otters"))
    work, then = asked.pop()
    then(work())
    assert browser.listing.row != first
    browser.navigator.leave()
    browser.close()
    again = Browser(workspace)
    assert again.listing.view == SearchView() and again.listing.row == first
    again.close()
