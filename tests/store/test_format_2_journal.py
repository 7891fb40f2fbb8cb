"""Format 2's journal of imports becomes a log, from which the same papers can be derived."""

import json
import sqlite3
from contextlib import closing

import pytest

from paperreader.domain.marks import Marks
from paperreader.domain.records import Post, Trust
from paperreader.store import fingerprints, schema
from paperreader.store.history import Fate
from paperreader.store.log.actions import Use
from paperreader.store.replaying import replay
from paperreader.text.identifiers import Kind
from tests.store.stores import (
    ABSTRACT,
    DOI,
    FORUM,
    OTHER_DOI,
    OTHER_TITLE,
    TITLE,
    add_one,
    bring_back,
    take_back,
    titles,
)

THREAD = json.dumps([["review", "Reviewer", 0, [], []]])
PARTS = {
    "aliases": "alias, kind",
    "fingerprints": "print",
    "reviews": "thread",
    "marks": "bookmarked, dismissed, read, tags, note, bookmarked_at",
    "keys": "key, use",
    "records": "number, import, trust, origin, body",
}


class OldLibrary:
    """Writes the tables of format 2 as that release did."""

    def __init__(self, connection):
        self.sql = connection.execute
        connection.executescript(";".join(["PRAGMA synchronous = OFF", *schema.MIGRATIONS[:2]]))
        self.sql(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        self.sql("PRAGMA user_version = 2")
        self.number = 0

    def begin(self, is_removal=False, is_undone=False):
        self.number += 1
        values = self.number, is_removal, is_undone
        self.sql("INSERT INTO imports VALUES (?, '2026-01-02 03:04:05', 'a.csv', '', ?, ?)", values)

    def add(self, row, title, id, key, kind=Kind.DOI, origin="file:/a.csv", **facts):
        facts = {"source_title": title, **({"doi": id} if kind is Kind.DOI else {}), **facts}
        self.sql(
            "INSERT INTO papers (row, revision, added, trust, has_code, sort_title, id, key, "
            "keywords, authors, source_title, source_abstract, doi, url) "
            "VALUES (?1, ?2, ?2, ?3, 0, lower(?4), ?5, ?6, '[]', '[]', ?4, '', ?7, ?8)",
            (
                row,
                self.number + 1 << 24,
                json.dumps(dict.fromkeys(facts, 20)),
                title,
                id,
                key,
                facts.get("doi"),
                facts.get("url"),
            ),
        )
        self.sql("INSERT INTO aliases VALUES (?, ?, ?)", (id, kind, row))
        self.sql("INSERT INTO fingerprints VALUES (?, ?)", (fingerprints.of_title(title), row))
        self.record(row, origin, **facts)

    def record(self, row, origin="file:/b.csv", **facts):
        trust = Trust.EDIT if origin == "edit" else Trust.FILE
        number = None if origin in ("edit", "format 1") else self.number
        body = json.dumps({"facts": facts, "trust": dict.fromkeys(facts, trust)})
        self.sql(
            "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?)", (row, number, trust, origin, body)
        )

    def mark(self, row, *tags, note=""):
        self.sql("REPLACE INTO marks VALUES (?, 0, 0, 0, ?, ?, 0)", (row, json.dumps(tags), note))

    def key(self, row, key, use):
        self.sql("REPLACE INTO keys VALUES (?, ?, ?, NULL)", (key, use, row))

    def image(self, row):
        id, key = self.sql("SELECT id, key FROM papers WHERE row = ?", (row,)).fetchone()
        parts = {
            table: self.sql(f"SELECT {columns} FROM {table} WHERE row = ?", (row,)).fetchall()
            for table, columns in PARTS.items()
        }
        return {"own": {"row": row, "id": id, "key": key}, "parts": parts}

    def journal(self, row, before=None, is_gone=False):
        after = None
        if not is_gone:
            own, parts = self.image(row).values()
            *flags, tags, note, at = next(iter(parts["marks"]), (0, 0, 0, "[]", "", 0))
            after = json.dumps(
                [own["id"], [*flags, json.loads(tags), note, at], dict(parts["keys"])]
            )
        values = self.number, row, before and json.dumps(before), after
        self.sql("INSERT INTO journal VALUES (?, ?, ?, ?)", values)

    def delete(self, row):
        sql = "UPDATE keys SET row = NULL, removed_id = (SELECT id FROM papers WHERE row = ?1)"
        self.sql(f"{sql} WHERE row = ?1", (row,))
        for table in (*PARTS, "papers"):
            self.sql(f"DELETE FROM {table} WHERE row = ?", (row,))

    def remove(self, row):
        self.begin(is_removal=True)
        self.journal(row, self.image(row), is_gone=True)
        self.delete(row)


@pytest.fixture
def old(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "library.sqlite", isolation_level=None)) as connection:
        (old := OldLibrary(connection)).begin()
        yield old


@pytest.fixture
def upgraded(new_store):
    """Opens the old library, and checks that its new log gives the same papers."""

    def contents(store):
        papers = store.papers.by_row(store.papers.rows())
        return papers, sorted(store.database.all("SELECT key, row FROM keys"))

    def upgraded():
        before = contents(store := new_store("home"))
        with store.database.transaction(is_trial=True):
            replay(store, range(store.papers.next_row()))
            assert contents(store) == before
        return store

    return upgraded


def test_the_marks_that_an_import_gave_go_with_it_and_the_users_stay(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    old.mark(1, "first")
    old.journal(1)
    old.mark(1, "first", "mine")
    old.begin()
    before = old.image(1)
    old.record(1, doi=DOI)
    old.mark(1, "first", "mine", "second")
    old.journal(1, before)
    old.mark(1, "first", "mine", "second", note="Mine.")
    store = upgraded()
    take_back(store, 2)
    assert store.marks.of(1) == Marks(tags=("first", "mine"), note="Mine.")
    assert take_back(store, 1) == {Fate.KEPT: 1} and store.marks.of(1).tags == ("mine",)


def test_a_key_that_the_user_cited_keeps_its_paper_and_an_imported_one_does_not(old, upgraded):
    old.add(1, TITLE, DOI, "imported")
    old.key(1, "imported", Use.FILED)
    old.journal(1)
    old.add(2, OTHER_TITLE, OTHER_DOI, "cited")
    for key, use in (
        ("listed", Use.LISTED),
        ("earlier", Use.FIXED),
        ("cited", Use.FILED),
        ("later", Use.FIXED),
    ):
        old.key(2, key, use)
    old.add(3, "Eels", "10.5555/eels", "papereels")
    old.key(3, "papereels", Use.FIXED)
    store = upgraded()
    assert take_back(store, 1) == {Fate.REMOVED: 2, Fate.KEPT: 1}
    assert store.keys.current(2) == "cited"


def test_a_removed_paper_stays_removed_and_can_come_back_whole(old, upgraded):
    old.add(1, TITLE, "Heron00001", "cited", Kind.OPENREVIEW, url=FORUM)
    old.mark(1, "first")
    old.journal(1)
    old.mark(1, note="Mine.")
    old.key(1, "cited", Use.FILED)
    old.sql("INSERT INTO reviews VALUES (1, ?)", (THREAD,))
    old.remove(1)
    store = upgraded()
    assert titles(store) == [] and store.papers.next_row() == 2
    assert bring_back(store, 2) == [1]
    assert (store.marks.of(1), store.keys.current(1)) == (Marks(note="Mine."), "cited")
    assert store.downloads.reviews(1) == [Post("review", "Reviewer", 0, [], [])]


def test_papers_that_an_import_merged_are_split_with_their_own_marks(old, upgraded):
    old.add(1, TITLE, "Heron00001", "papercounting", Kind.OPENREVIEW, url=FORUM)
    old.add(2, OTHER_TITLE, DOI, "paperold")
    old.mark(1, "herons")
    old.mark(2, "lamps")
    old.begin()
    first, second = old.image(1), old.image(2)
    for table in ("aliases", "fingerprints", "records"):
        old.sql(f"UPDATE {table} SET row = 1")
    old.delete(2)
    old.record(1, source_title=TITLE, doi=DOI, url=FORUM)
    old.sql("UPDATE papers SET doi = ?", (DOI,))
    old.mark(1, "herons", "lamps")
    old.journal(1, first)
    old.journal(2, second, is_gone=True)
    store = upgraded()
    take_back(store, 2)
    assert [(paper.title, paper.tags) for paper in store.papers.at([1, 2])] == [
        (TITLE, ("herons",)),
        (OTHER_TITLE, ("lamps",)),
    ]


def test_the_key_of_a_paper_that_is_gone_for_good_still_waits_for_it(old, upgraded):
    old.add(1, TITLE, DOI, "cited")
    old.key(1, "cited", Use.FILED)
    old.journal(1)
    old.delete(1)
    store = upgraded()
    other = add_one(store, OTHER_TITLE)
    take_back(store, 1)
    assert (
        store.log.of_row(other)[0].is_source
        and store.keys.current(add_one(store, doi=DOI)) == "cited"
    )


def test_papers_of_format_1_stay_apart_and_keep_their_other_names(old, upgraded):
    old.add(1, TITLE, "bbb", "papercounting", Kind.TITLE_HASH, "format 1")
    old.add(2, TITLE, DOI, "papercountingwading", origin="format 1")
    old.sql("INSERT INTO aliases VALUES ('ccc', ?, 1)", (Kind.TITLE_HASH,))
    old.sql("INSERT INTO fingerprints VALUES (?, 1)", fingerprints.of_abstract(ABSTRACT)[:1])
    store = upgraded()
    with store.database.transaction():
        replay(store, [1, 2])
    assert store.papers.ids([1, 2]) == {1: "bbb", 2: DOI} and store.papers.find("ccc") == 1
    assert add_one(store, "", abstract=ABSTRACT) == 1


def test_a_paper_that_outlasted_its_import_belongs_to_none(old, upgraded):
    old.begin(is_undone=True)
    old.add(1, TITLE, DOI, "papercounting")
    (source,) = upgraded().log.of_row(1)
    assert (source.cause, source.action.arrival) == (None, "kept")


def test_of_two_corrections_the_one_that_the_paper_shows_wins(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    for area in ("birds", "boats"):
        old.record(1, "edit", area=area)
    old.sql("UPDATE papers SET area = 'birds', trust = json_set(trust, '$.area', 90)")
    store = upgraded()
    assert take_back(store, 1) == {Fate.KEPT: 1} and store.papers.one(1).area == "birds"
    assert store.papers.sourced(1).trust["source_title"] == Trust.FILE


def test_the_latest_import_is_still_the_news_and_later_changes_come_after_it(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    old.begin()
    old.add(
        2,
        "Counting Sheep",
        "Sheep00001",
        "papercountingsheep",
        Kind.OPENREVIEW,
        url="https://openreview.net/forum?id=Sheep00001",
    )
    old.sql("INSERT INTO reviews VALUES (2, ?)", (THREAD,))
    old.sql("UPDATE imports SET time = '2999-01-01 00:00:00'")
    store = upgraded()
    assert list(store.papers.newest()) == [2] and len(store.downloads.reviews(2)) == 1
    first, second = store.log.of_rows([1, 2])
    assert first.time < second.time < store.log.now().time
    assert store.database.all("SELECT added FROM papers ORDER BY row") == [
        (first.time,),
        (second.time,),
    ]
    assert not store.database.all("SELECT 1 FROM sqlite_master WHERE name GLOB 'old_*'")
    take_back(store, 1)
    assert store.keys.current(2) == "papercounting"


def test_a_single_correction_outlasts_a_replay(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    old.record(1, "edit", area="birds")
    old.sql("UPDATE papers SET area = 'birds', trust = json_set(trust, '$.area', 90)")
    assert upgraded().records.is_corrected(1)


def test_a_corrected_paper_that_was_removed_stays_removed(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    for area in ("birds", "boats"):
        old.record(1, "edit", area=area)
    old.remove(1)
    assert titles(upgraded()) == []


def test_a_paper_that_a_later_import_tagged_is_not_taken_for_removed(old, upgraded):
    old.add(1, TITLE, DOI, "papercounting")
    old.begin()
    before = old.image(1)
    old.mark(1, "group")
    old.journal(1, before)
    assert [change.cause for change in upgraded().log.of_row(1)] == [1, 2]
