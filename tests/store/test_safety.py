import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from paperreader import Library, PaperReaderError
from paperreader.domain.marks import Marks
from paperreader.library.finding.view_types import SearchView
from paperreader.library.workspace import Workspace
from paperreader.store import schema
from paperreader.store.facts import facts_of
from paperreader.store.preferences import PAST_SEARCHES
from paperreader.system.settings import Folders
from tests.samples import PAPERS, import_paths, paper
from tests.servers import site_files

FORMAT_1 = Path(__file__).with_name("format-1")


def assert_holds_the_format_1_marks(workspace):
    lamps, hives, tides = map(workspace.views.paper, ["Lamps00001", "10.1000/hives", "Tides00001"])
    assert lamps.marks == Marks(True, False, True, ("thesis", "灯"), "First line\n[b]second")
    assert (lamps.title, lamps.authors, lamps.rating) == ("On Lamps at k²", ("Ada Test",), 6.5)
    assert (hives.marks, tides.marks) == (Marks(dismissed=True), Marks(read=True))
    assert lamps.key == "paperlighthouses"  # pinned before it had a title
    assert workspace.writing.citations.style == "apa"
    assert workspace.store.preferences.get(PAST_SEARCHES) == ["lamps"]


def test_a_format_1_library_opens_whole(home, write):
    home.mkdir()
    shutil.copy(FORMAT_1 / "library.sqlite", home)
    with closing(Workspace(Folders.find(home))) as workspace:
        assert_holds_the_format_1_marks(workspace)
        row = workspace.views.find("Lamps00001")
        assert workspace.documents.saved_reviews(row)[0].kind == "Decision"
        assert workspace.writing.links.queries() == {"/example/refs.bib": "tag:thesis"}
        # Its fingerprints still recognise its papers.
        again = write(
            "a.json",
            [{"abstract": workspace.views.papers([row])[0].source_abstract}, {"title": "On Hives"}],
        )
        assert import_paths(workspace, [again]).added == 0


def test_a_format_1_backup_restores_whole(workspace):
    workspace.editing.restore(FORMAT_1 / "backup.json")
    assert_holds_the_format_1_marks(workspace)


def test_restoring_merges_and_loses_nothing(workspace, tmp_path, write):
    workspace.marks.change(
        ["Kelp000001"], lambda _: Marks(bookmarked=True, tags=("a",), note="theirs")
    )
    workspace.folders.config_file.write_text('theme = "light"')
    workspace.writing.backup(tmp_path / "b.json", overwrite=False)
    with closing(Workspace(Folders.find(tmp_path / "other"))) as other:
        import_paths(other, [write("k.json", [paper("Kelp000001", "Newer", "")])])
        other.marks.change(["Kelp000001"], lambda _: Marks(read=True, tags=("b",), note="ours"))
        for _ in range(2):
            other.editing.restore(tmp_path / "b.json")
        found = other.views.paper("Kelp000001")
        assert found.marks == Marks(True, False, True, ("a", "b"), "theirs\n\nours")
        assert (found.title, found.rating, other.settings.theme) == ("Newer", 8, "light")


@pytest.mark.parametrize("content", ["", "[]", '{"paperreader_backup": 1, "papers": [{}]}'])
def test_a_bad_backup_is_refused(workspace, write, content):
    with pytest.raises(PaperReaderError, match="not a paperreader backup"):
        workspace.editing.restore(write("b.json", content))


def test_a_backup_with_an_infinite_rating_is_refused(stocked, workspace, tmp_path):
    workspace.writing.backup(path := tmp_path / "b.json", overwrite=False)
    path.write_text(re.sub(r'("rating": ?)[\d.]+', r"\1Infinity", path.read_text(), count=1))
    with pytest.raises(PaperReaderError, match="is damaged"):
        workspace.editing.restore(path)


def test_marks_are_backed_up_and_a_new_library_does_not_replace_them(stocked):
    for id in ("Kelp000001", "O3shkBWM2s"):
        with Library.open(stocked) as library:
            library.bookmark(id)
        (stocked / "library.sqlite").unlink()
    saved = [json.loads(path.read_bytes())["papers"] for path in (stocked / "backups").iterdir()]
    assert sorted(papers[0]["paper"]["id"] for papers in saved) == ["Kelp000001", "O3shkBWM2s"]


def test_a_migration_is_preceded_by_a_backup(stocked, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE later (x)"])
    with Library.open(stocked) as library:
        assert library.get("Kelp000001").rating == 8
    with closing(sqlite3.connect(stocked / "backups/format-4.sqlite")) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (4,)


def _newer(data):
    return data[:60] + (99).to_bytes(4) + data[64:]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"not a database" * 100, "damaged.*restore"),
        (lambda data: data[: len(data) // 3], "damaged.*restore"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged.*restore"),
        (_newer, "newer version"),
    ],
)
def test_an_unusable_library_is_explained_and_left_alone(stocked, spoil, cause):
    path = stocked / "library.sqlite"
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    with pytest.raises(PaperReaderError, match=cause), Library.open(stocked) as library:
        library.bookmark("Kelp000001")
    assert path.read_bytes() == spoilt


@pytest.mark.parametrize(
    ("pragma", "advice"),
    [("max_page_count = 1", "disk may be full"), ("query_only = 1", "read-only")],
)
def test_a_write_that_cannot_happen_is_explained(workspace, pragma, advice):
    workspace.store.database.all(f"PRAGMA {pragma}")
    with pytest.raises(PaperReaderError, match=advice):
        workspace.marks.change(["Kelp000001"], lambda marks: replace(marks, note="x" * 100_000))
    assert workspace.marks.all() == {}


@pytest.mark.parametrize("is_log_full", [True, False])
def test_a_first_import_that_fills_the_disk_gives_the_room_back(
    library, home, write, monkeypatch, is_log_full
):
    many = [paper(f"Many{n:06}", f"Lamp {n}", "Wick. " * 20_000) for n in range(40)]
    database = library._workspace.store.database
    if is_log_full:
        database.all("PRAGMA max_page_count = 1000")
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    with pytest.raises(PaperReaderError, match=r"full.*Nothing was changed"):
        library.import_file(write("many.json", many))
    assert (home / "library.sqlite-wal").stat().st_size == 0
    assert len(library.search(limit=0)) == 19


@pytest.mark.parametrize(
    "spoil", [lambda _: None, lambda data: data[: len(data) // 2], lambda data: bytes(len(data))]
)
@pytest.mark.parametrize("pattern", ["manifest.json", "*/arrays.bin", "*/whoosh-*/*.pst"])
def test_a_damaged_index_heals_itself(stocked, spoil, pattern):
    (path,) = (stocked / "cache/index").glob(pattern)
    data = spoil(path.read_bytes())
    path.unlink() if data is None else path.write_bytes(data)
    with closing(Workspace(Folders.find(stocked))) as workspace:
        assert workspace.indexer.update() == 29
        assert len(workspace.views.results(SearchView(query="kelp")).rows) == 3


def test_a_backup_holds_what_cannot_be_downloaded_again(library, shell, write, server, tmp_path):
    server.routes |= site_files(PAPERS[:3])
    shell("sync")
    shell("import", write("a.bib", "@book{Mine:1, title = {Oars}, owner = {me}, annote = {Good}}"))
    shell("import", write("a.csv", "title,shelf\nOn Lamps,B7"))
    assert "Saved 2 papers" in shell("backup", "b.json").stderr
    with closing(Workspace(Folders.find(tmp_path / "other"))) as other:
        for _ in range(2):
            other.editing.restore(tmp_path / "b.json")
        other.writing.backup(tmp_path / "c.json", overwrite=False)
        assert other.views.paper("Mine:1") == library.get("Mine:1")
    first, second = (json.loads((tmp_path / name).read_bytes()) for name in ("b.json", "c.json"))
    assert first["papers"] == second["papers"]
    assert first["papers"][1]["records"][0]["body"]["unused"] == {"shelf": "B7"}


def test_a_migrated_paper_keeps_its_trust_and_has_a_record(home, write):
    home.mkdir()
    shutil.copy(FORMAT_1 / "library.sqlite", home)
    with closing(Workspace(Folders.find(home))) as workspace:
        row, records = workspace.views.find("Lamps00001"), workspace.store.records
        stored = workspace.views.paper("Lamps00001")
        assert facts_of(records.uncorrected(row)) == facts_of(stored)
        assert workspace.store.papers.sourced(row).trust == dict.fromkeys(facts_of(stored), 20)
    assert (home / "backups/format-1.sqlite").exists()
