"""The library's file and its simple tables."""

import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from paperreader import PaperReaderError
from paperreader.domain.events import Event
from paperreader.domain.records import Post, Trust
from paperreader.store import database, schema
from paperreader.store.facts import check_facts
from paperreader.store.migrations.opening import open_store
from paperreader.store.written import Ledger
from paperreader.system.errors import LibraryUpgradedError
from paperreader.system.settings import Folders
from tests.store.stores import (
    ABSTRACT,
    ARXIV,
    DOI,
    FORUM,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    paper,
    remove,
    titles,
)


def failure(name):
    error = sqlite3.OperationalError("it failed")
    error.sqlite_errorname = name
    return error


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("SQLITE_CORRUPT", "is damaged"),
        ("SQLITE_IOERR_WRITE", "disk may be full"),
        ("SQLITE_READONLY", "may be read-only"),
        ("SQLITE_MISUSE", "paperreader doctor"),
    ],
)
def test_a_failure_is_explained_and_not_tried_again(store, monkeypatch, name, advice):
    connection = Mock(**{"execute.side_effect": [failure(name)]})
    monkeypatch.setattr(store.database, "_connection", lambda: connection)
    with pytest.raises(PaperReaderError, match=advice):
        store.database.all("SELECT 1")


def test_a_busy_library_is_waited_for_but_not_for_ever(store, monkeypatch):
    busy, rows = failure("SQLITE_BUSY"), Mock(**{"fetchall.return_value": [(1,)]})
    connection = Mock(**{"execute.side_effect": [busy, rows, busy]})
    monkeypatch.setattr(store.database, "_connection", lambda: connection)
    monkeypatch.setattr(
        database, "time", clock := Mock(**{"monotonic.side_effect": [0, 1, 0, 10**6]})
    )
    assert store.database.value("SELECT 1") == 1 and clock.sleep.call_count == 1
    with pytest.raises(PaperReaderError, match="it failed"):
        store.database.all("SELECT 1")


def test_a_library_that_was_upgraded_meanwhile_is_not_written(store):
    store.database.all(f"PRAGMA user_version = {len(schema.MIGRATIONS) + 1}")
    for step in (
        lambda: add_one(store),
        lambda: store.database.all("SELECT * FROM gone"),
        store.database.format,
    ):
        with pytest.raises(LibraryUpgradedError):
            step()
    assert titles(store) == []


def test_another_programs_file_is_refused_and_closed(home, monkeypatch):
    home.mkdir()
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        connection.execute("CREATE TABLE theirs (a)")
    close = database.Database.close
    monkeypatch.setattr(database.Database, "close", lambda opened: closed.append(close(opened)))
    closed = []
    with pytest.raises(PaperReaderError, match="another program's"):
        open_store(Folders.find(home))
    assert len(closed) == 1


def test_marks_cannot_be_stored_for_a_paper_that_is_not_there(store):
    with pytest.raises(PaperReaderError, match="FOREIGN KEY"):
        store.database.each("INSERT INTO marks VALUES (?, '{}')", [(7,)])
    assert store.database.damage() is None


def test_an_import_that_the_disk_could_not_hold_is_refused(store, monkeypatch):
    monkeypatch.setattr(database.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(PaperReaderError, match="too full"):
        add_one(store, summary="words " * 50_000)
    assert titles(store) == []


@pytest.mark.parametrize(
    ("used", "freed", "shrinks"),
    [(0, 900_000, True), (0, 100_000, False), (5_000_000, 300_000, False)],
)
def test_the_file_shrinks_only_when_much_of_it_is_free(store, used, freed, shrinks):
    base = store.database
    with base.large_transaction():
        base.each("INSERT INTO etags VALUES (?, zeroblob(?))", [("used", used), ("freed", freed)])
        base.all("DELETE FROM etags WHERE url = 'freed'")
    size = base.path.stat().st_size
    assert size > used + freed and base.path.with_name("library.sqlite-wal").stat().st_size == 0
    base.vacuum()
    assert (base.path.stat().st_size < size) == shrinks


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_library_that_others_could_read_is_made_private_with_its_backups(store, new_store, home):
    (home / "backups").mkdir(0o755)
    (saved := home / "backups/marks.json").touch(0o644)
    new_store("home")
    assert [path.stat().st_mode & 0o077 for path in (saved, saved.parent, home / "cache")] == [
        0,
        0,
        0,
    ]


@pytest.mark.parametrize(
    "facts", [{"rating": float("inf")}, {"source_title": "\ud800"}], ids=["rating", "title"]
)
def test_a_fact_that_sqlite_could_not_hold_is_refused(facts):
    with pytest.raises(ValueError):
        check_facts(facts)


def test_a_paper_is_found_by_its_names(store):
    row = add_one(store, url=FORUM, doi=DOI)
    names = [TITLE.upper(), DOI, "papercounting", "https://example.org/a"]
    assert list(map(store.papers.known_as, names)) == [row, row, None, None]
    assert store.papers.rows_of("papercounting") == store.papers.rows_of([FORUM, DOI]) == [row]
    with pytest.raises(PaperReaderError, match="No paper has"):
        store.papers.rows_of(["unknown"])
    remove(store, row)
    with pytest.raises(PaperReaderError, match="has been removed"):
        store.papers.one(row)


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        ("site:iclr2026", "papercopilot:iclr2026", [1, 2]),
        ("site:icml2026", "papercopilot:iclr2026", [2]),
        ("site:iclr2026", "other:iclr2026", [2]),
    ],
)
def test_the_ratings_after_a_conferences_list_are_the_same_news(store, first, second, rows):
    add(store, paper(TITLE), origin=first)
    add(store, paper(OTHER_TITLE), origin=second)
    assert list(store.papers.newest()) == rows


def test_rows_and_counts_are_current_after_a_removal_and_within_a_transaction(store):
    add(store, *(paper(title, venue="Tides") for title in ("Ant", "Bee", "Cat")))
    assert store.papers.editions() is store.papers.editions()
    remove(store, 2)
    assert store.papers.rows() == sorted(store.papers.newest()) == [1, 3]
    with store.database.transaction(is_trial=True):
        store.database.all("UPDATE papers SET year = 2020")
        assert store.papers.editions() == {("Tides", 2020): 2}
    assert store.papers.editions() == {("Tides", None): 2}


def test_columns_slots_and_reviews_are_read_back(store):
    row = add_one(
        store, url=FORUM, keywords=("a",), venue="ICLR", talks=(Event("Birds", "2026-04-23T10:30"),)
    )
    assert [store.papers.column(name) for name in ("keywords", "edition")] == [
        ([row], [["a"]]),
        ([row], ["ICLR"]),
    ]
    assert list(store.papers.programme()) == [(row, "ICLR", store.papers.one(row).slots)]
    assert store.downloads.reviews(row) is None
    store.downloads.save_reviews("Heron00001", thread := [Post("review", "Reviewer", 0, [], [])])
    assert store.downloads.reviews(row) == thread


def test_a_paper_that_a_registry_has_described_is_not_bare(store):
    row = add_one(store, url=ARXIV)
    assert store.papers.bare() == [row]
    add(store, paper(TITLE, url=ARXIV, abstract=ABSTRACT), trust=Trust.REGISTRY)
    assert store.papers.bare() == []


def test_the_ledger_remembers_earlier_versions_only_for_the_same_paper(store):
    first, second, ledger = (
        add_one(store),
        add_one(store, OTHER_TITLE),
        Ledger(store.database, "bib"),
    )
    for row, checksums, known in ((first, "ab", "ab"), (first, "ca", "bca"), (second, "d", "d")):
        ledger.record("name", row, list(checksums))
        assert ledger.under(["name", "other"]) == {"name": (row, list(known))}


def test_a_new_library_has_the_starter_papers_and_lets_readers_pass_a_writer(tmp_path):
    store = open_store(
        folders := Folders(*(tmp_path / name / "a" for name in ("data", "cache", "config")))
    )
    with closing(store.database):
        assert titles(store) and store.database.format() == len(schema.MIGRATIONS)
        assert store.database.value("PRAGMA journal_mode") == "wal" and not folders.backups.exists()


def test_papers_are_sorted_by_their_first_record(store):
    add(store, paper(TITLE, url="https://example.org/a"), paper(OTHER_TITLE))
    assert store.papers.oldest_first([2, 1]) == [1, 2]
    assert store.papers.known_as("https://example.org/a") == 1
