"""Stores that exchange through one folder, without the shell."""

import json
import os
import shutil
from unittest.mock import Mock

import pytest

from paperreader import PaperReaderError
from paperreader.domain.marks import Marks
from paperreader.domain.records import PdfFile, Record, Trust
from paperreader.library.devices import Devices
from paperreader.pairing import exchange
from paperreader.pairing.exchange import DEVICES, Exchange, Pairing, set_folder
from paperreader.pairing.folder import FORMAT, Folder, machine_name
from paperreader.pairing.preferences import share_preferences
from paperreader.store.log.actions import Use
from paperreader.store.parcels import Parcel
from paperreader.store.preferences import ONE_LINE, PAST_SEARCHES, SAVED_SEARCHES, STYLE
from paperreader.system.progress import SILENT
from tests.store.stores import (
    ARXIV,
    DOI,
    OTHER_TITLE,
    TITLE,
    Recorder,
    add,
    add_one,
    bring_back,
    entry,
    last_cause,
    mark,
    paper,
    remove,
    take_back,
    titles,
)


@pytest.fixture
def paired(new_store, shared):
    def paired(name):
        shared.mkdir(exist_ok=True)
        set_folder(store := new_store(name), str(shared))
        meet(store)
        return store

    return paired


@pytest.fixture
def here(paired):
    return paired("here")


@pytest.fixture
def there(paired):
    return paired("there")


def meet(*stores):
    for store in stores:
        Exchange(store, SILENT).run()


def own_files(store):
    pairing = Pairing.of(store)
    return sorted(
        (store.database.path.parents[1] / "shared" / f"paperreader-{pairing.device}").iterdir()
    )


def sent(store):
    return "".join(path.read_text() for path in own_files(store))


def only_paper(store):
    (found,) = store.papers.at(store.papers.rows())
    return found


def join_two_papers(here, there):
    """Each device has marked its own record of one paper."""
    mark(here, add_one(here, url=ARXIV), tags=("here",))
    mark(there, add_one(there, doi=DOI), note="There.")
    meet(there)


def test_records_that_turn_out_to_be_one_paper_settle_without_a_warning(here, there):
    join_two_papers(here, there)
    for store in (here, there):
        assert Devices(store, Mock()).exchange() == []
        assert (only_paper(store).id, only_paper(store).marks) == (
            DOI,
            Marks(tags=("here",), note="There."),
        )


@pytest.mark.parametrize(
    ("limit", "value"), [("store.replaying._MOST_ROUNDS", 1), ("pairing.exchange._MOST_LOOKS", 1)]
)
def test_a_paper_that_does_not_settle_in_time_is_named_once(here, there, monkeypatch, limit, value):
    join_two_papers(here, there)
    devices = Devices(here, Mock())
    with monkeypatch.context() as patch:
        patch.setattr(f"paperreader.{limit}", value)
        (warning,) = devices.exchange()
    assert warning.startswith("It stayed unclear which records are one paper: papercounting. ")
    assert only_paper(here).marks == Marks(tags=("here",), note="There.")
    assert (devices.exchange(), devices.troubles()) == ([], [warning])
    mark(there, 1, read=True)
    meet(there, here)
    assert devices.troubles() == []


def test_an_exchange_with_nothing_new_writes_nothing(here, there):
    mark(here, add_one(here), note="Mine.")
    meet(here, there, here, there)
    files, connection = own_files(here), here.database._connection()
    writes = connection.total_changes
    meet(here)
    assert own_files(here) == files and connection.total_changes == writes


def test_taking_in_shows_progress_and_notes_the_other_device(here, there):
    add_one(there)
    there.log.advance_clock(ahead := there.log.now().time + 10**9)
    mark(there, 1, read=True)
    meet(there)
    Exchange(here, progress := Recorder()).run()
    assert {label.split(":")[0] for label, _, _ in progress.steps} == {
        "Reading the shared folder",
        "Taking in changes",
    }
    device = here.preferences.get(DEVICES)[Pairing.of(there).device]
    assert device["name"] == machine_name() and ahead < device["time"] < here.log.now().time


def test_a_downloaded_paper_is_sent_only_once_it_is_marked(here, there):
    rows = add(here, paper(TITLE), paper(OTHER_TITLE), trust=Trust.CONFERENCE).details.rows
    here.keys.hand_out(rows, Use.LISTED)
    mark(here, rows[0], bookmarked=True)
    meet(here, there)
    assert titles(there) == [TITLE]


def test_paths_and_unused_columns_are_not_sent(here):
    own = entry("a")._replace(fields=(("file", "{/papers/a.pdf}"),))
    add(here, Record(paper(TITLE), unused={"path": "/papers/b.pdf"}), paper(OTHER_TITLE, entry=own))
    meet(here)
    assert TITLE in sent(here) and "/papers" not in sent(here)


@pytest.mark.parametrize("is_imported", [False, True])
@pytest.mark.parametrize(("note", "is_gone"), [("Kind.", True), ("Harsh. And more.", False)])
def test_files_are_written_again_when_they_hold_deleted_text(here, is_imported, note, is_gone):
    row = add_one(here, marks=Marks(note="Harsh." * is_imported))
    mark(here, row, note="Harsh.")
    add(here, *(paper(f"Filler {word}") for word in "abcdefghijklmnopqrst"))
    meet(here)
    large = max(own_files(here), key=os.path.getsize)
    mark(here, row, note=note)
    meet(here)
    assert ("Harsh" not in sent(here), not large.exists()) == (is_gone, is_gone)
    assert "Filler t" in sent(here) and not here.parcels.files_with_deleted_text()


def test_small_files_are_joined_and_large_ones_are_split(here, there, monkeypatch):
    for number in range(8):
        add_one(here, f"Paper {number}")
        meet(here)
    assert len(own_files(here)) <= 3
    monkeypatch.setattr(exchange, "_FILE_BYTES", 1)
    add(here, *(paper(f"Other {number}") for number in range(8)))
    meet(here, there)
    assert len(own_files(here)) == 17 and len(titles(there)) == 16


@pytest.mark.parametrize(
    ("text", "stays"),
    [("{" * 9000, False), (json.dumps({"paperreader_pairing": FORMAT + 1}), True)],
    ids=["damaged", "newer"],
)
def test_an_own_file_that_was_spoilt_is_written_again(here, there, text, stays):
    add_one(here)
    meet(here)
    (path,) = own_files(here)
    path.write_text(text)
    meet(here, there)
    assert titles(there) == [TITLE] and path.exists() == stays


def test_a_new_folder_gets_the_other_devices_parcels_too(here, there, new_store, tmp_path):
    add_one(there)
    meet(there, here)
    (folder := tmp_path / "new").mkdir()
    for store in (here, third := new_store("third")):
        set_folder(store, str(folder))
        meet(store)
    assert titles(third) == [TITLE]


def test_changes_made_while_pairing_was_stopped_are_sent_when_it_starts_again(here, there, shared):
    set_folder(here, str(shared))
    assert not here.parcels.unwritten()
    set_folder(here, "")
    add_one(here)
    assert here.parcels.due(1) == ([], [])
    set_folder(here, str(shared))
    meet(here, there)
    assert titles(there) == [TITLE]


@pytest.mark.parametrize("way", [shutil.move, shutil.copytree])
def test_a_moved_library_keeps_its_name_and_a_copy_takes_a_new_one(
    here, there, new_store, tmp_path, way
):
    add_one(here)
    meet(here)
    name = Pairing.of(here).device
    here.database.close()
    way(tmp_path / "here", tmp_path / "elsewhere")
    meet(other := new_store("elsewhere"), there)
    assert (Pairing.of(other).device == name) == (way is shutil.move)
    assert Pairing.of(other).home == str(other.database.path.resolve())
    assert TITLE in sent(other) and titles(there) == titles(other) == [TITLE]


def test_a_library_that_has_gone_back_in_time_gets_its_later_changes_back(here, tmp_path):
    add_one(here)
    meet(here)
    name = Pairing.of(here).device
    here.database.copy_to(tmp_path / "earlier")
    mark(here, 1, note="Later.")
    meet(here)
    here.database.close()
    shutil.copy(tmp_path / "earlier", here.database.path)
    meet(here)
    assert Pairing.of(here).device != name and only_paper(here).note == "Later."


@pytest.mark.parametrize(("limit", "value"), [("_SMALL_COUNT", 3), ("_SMALL_BYTES", 500)])
def test_only_a_small_exchange_is_quick(here, there, monkeypatch, limit, value):
    meet(there, here)
    monkeypatch.setattr(exchange, limit, value)
    assert Exchange(here, SILENT).is_small()
    add(here if limit == "_SMALL_COUNT" else there, *map(paper, ("Ant", "Bee", "Cat")))
    meet(there)
    assert not Exchange(here, SILENT).is_small()


@pytest.mark.parametrize("marks", [{}, {"note": "Wanted."}])
def test_an_import_that_is_taken_back_goes_unless_the_other_device_wants_it(here, there, marks):
    add_one(here)
    meet(here, there)
    mark(there, 1, **marks)
    take_back(here, last_cause(here))
    meet(here, there, here)
    for store in (here, there):
        assert titles(store) == [TITLE] * len(marks)
        assert store.database.value("SELECT count(*) FROM records") == len(marks)


def test_a_paper_that_an_import_tagged_here_outlasts_an_undo_there(here, there):
    add_one(there, doi=DOI)
    meet(there, here)
    add(here, present=[DOI], marks=Marks(tags=("group",)))
    take_back(there, last_cause(there))
    meet(there, here)
    assert only_paper(here).tags == ("group",)


def test_a_mark_waits_for_a_paper_whose_file_is_late(here, there, paired, tmp_path):
    add_one(here)
    meet(here, there)
    mark(there, 1, note="Early.")
    meet(there)
    folder = own_files(here)[0].parent
    folder.rename(tmp_path / "late")
    third = paired("third")
    assert titles(third) == []
    (tmp_path / "late").rename(folder)
    meet(third)
    assert only_paper(third).note == "Early."


def test_a_paper_keeps_its_row_when_an_older_record_or_a_new_mark_arrives(here, there):
    add(there, paper(TITLE, doi=DOI), paper(OTHER_TITLE))
    add(here, paper("Eels"), paper(TITLE, doi=DOI))
    meet(there, here)
    rows = here.papers.ids(here.papers.rows())
    for row in (1, 2):
        mark(there, row, read=True)
    meet(there, here)
    assert (
        here.papers.ids(here.papers.rows()) == rows
        and rows[2] == DOI
        and len(here.marks.all()) == 2
    )


def test_a_mark_follows_its_record_when_a_paper_is_split_elsewhere(here, there):
    add(here, paper(TITLE, url=ARXIV), paper(OTHER_TITLE, doi=DOI))
    meet(here, there)
    mark(there, there.papers.find(DOI), note="Lamps.")
    add_one(here, url=ARXIV, doi=DOI)
    meet(here, there, here)
    assert only_paper(here).note == "Lamps."
    take_back(here, last_cause(here))
    meet(here, there, here)
    for store in (here, there):
        assert [paper.note for paper in store.papers.named([ARXIV, DOI])] == [None, "Lamps."]


def test_another_devices_pdf_is_announced_and_listed_once_it_is_found_here(here, there):
    add_one(there)
    meet(there, here)
    add(there, Record(paper(TITLE), pdfs=(PdfFile("one", "/there/a.pdf"),)))
    before = here.papers.revision()
    meet(there, here)
    assert here.papers.revision() != before and here.attachments.all() == []
    here.attachments.locate(PdfFile("one", "/here/a.pdf"))
    assert [pdf.paths for pdf in here.attachments.all()] == [["/here/a.pdf"]]


@pytest.mark.parametrize(
    ("seen", "unseen", "stays"),
    [({"note": "Seen."}, {}, False), ({}, {"read": True}, False), ({}, {"note": "Unseen."}, True)],
)
@pytest.mark.parametrize("is_mark_first", [False, True])
def test_a_removal_gives_way_only_to_a_mark_that_it_had_not_seen(
    here, there, seen, unseen, stays, is_mark_first
):
    add_one(here)
    meet(here, there)
    mark(there, 1, **seen)
    meet(there, here)
    (here if is_mark_first else there).log.advance_clock(here.log.now().time + 10**6)
    mark(there, 1, **unseen)
    remove(here, 1)
    meet(here, there, here)
    assert titles(here) == titles(there) == [TITLE] * stays


def test_a_local_removal_is_not_sent(here, there):
    add_one(here)
    meet(here, there)
    remove(here, 1, is_local=True)
    meet(here, there)
    assert (titles(here), titles(there)) == ([], [TITLE])


def test_bringing_a_paper_back_overrules_the_other_devices_removal_too(here, there):
    add_one(here)
    meet(here, there)
    removal, _ = remove(here, 1), remove(there, 1)
    meet(here, there, here)
    bring_back(here, removal)
    meet(here, there)
    assert titles(here) == titles(there) == [TITLE]


def test_preferences_arrive_in_one_exchange_and_the_latest_change_wins(here, there):
    for key, value in {STYLE: "apa", SAVED_SEARCHES: ["a", "b"], PAST_SEARCHES: ["x"]}.items():
        here.preferences.set(key, value)
    there.preferences.set(PAST_SEARCHES, ["y"])
    meet(here, there)
    assert there.preferences.get(PAST_SEARCHES) == ["x", "y"]
    for key, value in {STYLE: "mla", SAVED_SEARCHES: ["b", "c"], ONE_LINE: True}.items():
        there.preferences.set(key, value)
    meet(there, here)
    assert list(map(here.preferences.get, (STYLE, SAVED_SEARCHES, ONE_LINE))) == [
        "mla",
        ["b", "c"],
        True,
    ]


def test_a_choice_made_before_an_exchange_loses_to_a_later_one_elsewhere(here, there):
    there.log.advance_clock(there.log.now().time + 10**6)
    here.preferences.set(STYLE, "apa")
    there.preferences.set(STYLE, "mla")
    meet(there, here)
    assert here.preferences.get(STYLE) == "mla"


def test_a_style_that_is_a_path_stays_here(here, there):
    here.preferences.set(STYLE, "apa")
    meet(here)
    here.preferences.set(STYLE, "/styles/mine.csl")
    here.preferences.set(ONE_LINE, True)
    meet(here, there)
    assert [store.preferences.get(STYLE) for store in (here, there)] == ["/styles/mine.csl", "apa"]


def test_unchanged_preferences_take_no_lock(here, monkeypatch):
    monkeypatch.setattr(here.database, "transaction", lock := Mock())
    share_preferences(here, Pairing.of(here).device)
    lock.assert_not_called()


def test_a_folder_lists_only_devices_files_and_owns_only_what_it_wrote(shared):
    shared.mkdir()
    ours, theirs = Folder(shared, "ours"), Folder(shared, "theirs")
    name, _ = ours.write([Parcel("1/ours", 5, "{}")])
    other, _ = theirs.write([Parcel("1/theirs", 5, "{}")])
    copies = ["paperreader-ours/5 (conflicted copy).json", "paperreader-cut/1.json"]
    strays = [
        "paperreader-ours/.a.json",
        "paperreader-ours/a.txt",
        "paperreader-ours/b.json/a",
        "other/a.json",
    ]
    for path in (shared / name for name in (*copies, *strays)):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert ours.files().keys() == {name, other, *copies} and ours.own(ours.files()) == [name]
    assert ours.other_devices() == {"cut": "an unknown machine", "theirs": machine_name()}
    (draft := shared / "paperreader-ours/.1.json.7.tmp").touch()
    os.utime(draft, (0, 0))
    ours.remove([name])
    assert not draft.exists() and name not in ours.files()


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_nothing_is_written_through_a_link(shared, tmp_path):
    for folder in (shared, tmp_path / "target"):
        folder.mkdir()
    (shared / "paperreader-ours").symlink_to(tmp_path / "target")
    with pytest.raises(PaperReaderError, match="is a link"):
        Folder(shared, "ours").write([Parcel("1/ours", 5, "{}")])


def test_the_marks_of_an_import_only_add_on_the_other_device_too(here, there):
    mark(here, add_one(here, doi=DOI), bookmarked=True)
    meet(here, there)
    add(here, present=[DOI], marks=Marks(dismissed=True))
    meet(here, there)
    assert only_paper(here).bookmarked and only_paper(there).bookmarked
    mark(here, 1, bookmarked=False)
    meet(here, there)
    assert not only_paper(there).bookmarked


def test_text_that_the_other_device_deleted_leaves_our_files(here, there):
    mark(here, add_one(here), note="Kind.\n\nHarsh.")
    meet(here, there)
    mark(there, 1, note="Kind.")
    meet(there, here)
    assert only_paper(here).note == "Kind." and "Harsh" not in sent(here)


def test_a_device_sends_nothing_about_a_paper_that_it_only_received(here, there):
    add_one(here)
    meet(here, there)
    assert "anchors" in sent(here) and "anchors" not in sent(there)


def test_a_key_whose_paper_is_gone_is_not_sent(here):
    here.keys.hand_out([add_one(here)], Use.FIXED)
    take_back(here, 1)
    meet(here)
    assert "papercounting" not in sent(here)


def test_a_damaged_file_is_no_longer_named_once_it_is_gone(here, there):
    (path := own_files(there)[0].with_name("cut.json")).write_text("{")
    meet(here)
    assert "cut.json has not arrived whole" in Devices(here, Mock()).troubles()[0]
    path.unlink()
    meet(here)
    assert Devices(here, Mock()).troubles() == []


@pytest.mark.parametrize(("node", "name"), [("desk", "desk"), ("", "a device")])
def test_a_device_goes_by_its_machines_name(monkeypatch, node, name):
    monkeypatch.setattr("platform.node", lambda: node)
    assert machine_name() == name


def test_other_users_of_the_machine_cannot_read_a_devices_files(laptop, shared):
    (folder,) = shared.iterdir()
    assert folder.stat().st_mode & 0o077 == 0
