"""A library and a backup of format 2, which every later version must open whole."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from paperreader.domain.marks import Marks
from paperreader.library.workspace import Workspace
from paperreader.store.preferences import ONE_LINE, SAVED_SEARCHES
from paperreader.system.settings import Folders

FORMAT_2 = Path(__file__).with_name("format-2")


@pytest.fixture
def opened(home):
    home.mkdir()
    shutil.copy(FORMAT_2 / "library.sqlite", home)
    with closing(Workspace(Folders.find(home))) as workspace:
        yield workspace


def assert_is_whole(workspace):
    lamps = workspace.views.paper("Lamps00001")
    assert lamps.marks == Marks(bookmarked=True, tags=("thesis",), note="Ask about wicks")
    assert lamps.marks.bookmarked_at > 0 and lamps.translation["title"] == "论灯"
    assert list(map(str, lamps.slots)) == [
        "Thu 23 Apr 10:30–13:00 · Poster Session 1 · Pavilion 3 · board 95"
    ]
    entry = workspace.writing.citations.cite(workspace.views.rows_of(["own:tides"]), "bibtex").text
    assert entry.startswith("@article{own:tides,") and "On {T}ides" in entry
    assert "volume = {4}" in entry  # as corrected
    assert workspace.views.paper("2601.00001").title == "On Knots and Their Ropes"
    assert workspace.store.preferences.get(SAVED_SEARCHES) == [
        "lamps"
    ] and workspace.store.preferences.get(ONE_LINE)


def test_the_library_opens_whole(opened):
    assert_is_whole(opened)


def test_its_imports_and_removals_can_still_be_taken_back(opened):
    *_, listing, removal = opened.editing.history.causes()
    for cause in (removal, listing):
        opened.editing.history.undo(cause.number)
    assert opened.views.paper("Hives00001").bookmarked and not opened.views.find("2601.00001")


def test_a_removed_paper_does_not_return_when_its_import_is_taken_back(opened):
    (hives,) = (cause for cause in opened.editing.history.causes() if cause.subject == "hives.csv")
    opened.editing.history.undo(hives.number)
    assert not opened.views.find("Hives00001")


def test_the_backup_restores_whole(workspace):
    workspace.editing.restore(FORMAT_2 / "backup.json")
    assert_is_whole(workspace)
