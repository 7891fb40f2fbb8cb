"""What a backup carries, how it is merged, and which damage it is refused for."""

import json
from pathlib import Path

import pytest

from paperreader import PaperReaderError
from paperreader.domain.marks import Marks
from paperreader.domain.records import PdfFile, Trust
from paperreader.store import backup, intake, restoring
from paperreader.store.log.actions import Use
from paperreader.store.preferences import (
    BIB_FILES,
    ONE_LINE,
    PAST_SEARCHES,
    SAVED_SEARCHES,
    STYLE,
    THEME,
    VAULTS,
)
from paperreader.system.settings import Folders
from tests.store.stores import (
    ARXIV,
    DOI,
    FORUM,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    last_cause,
    mark,
    paper,
    revisions,
    take_back,
    titles,
)

SAVED = Path("saved.json")


def folders_of(store):
    return Folders.find(store.database.path.parent)


def save(store):
    return backup.write_backup(store, folders_of(store), SAVED, overwrite=True)


def restore(store, path=SAVED):
    return restoring.restore_backup(store, folders_of(store), path)


@pytest.fixture
def old(new_store):
    """A store with one paper, which has something of every kind."""
    old = new_store("old")
    row = add_one(old, url=ARXIV, doi=DOI, area="birds")
    mark(old, row, bookmarked=True, tags=("sea", "gone"))
    mark(old, row, tags=("sea",))
    old.keys.choose(row, "first", Use.CITED)
    old.keys.rename(row, "second")
    with old.database.transaction():
        for name in ("draft", "final"):
            intake.attach(old, row, PdfFile(name, f"/papers/{name}.pdf"))
    save(old)
    return old


def test_a_paper_comes_back_whole(old, store):
    before = revisions(store)
    assert restore(store) == (1, [])
    assert store.papers.sourced(1) == old.papers.sourced(1) and store.keys.current(1) == "second"
    assert store.papers.aliases(1) == old.papers.aliases(1) and store.papers.find("first") == 1
    assert store.attachments.all() == old.attachments.all()
    assert store.records.uncorrected(1).area == "birds" and store.records.rows_from("backup") == [1]
    assert store.log.causes()[0][2:5] == ("restore", "saved.json", "1 paper restored")
    assert all(new != earlier for new, earlier in zip(revisions(store), before, strict=True))
    take_back(store, last_cause(store))
    assert titles(store) == []


def test_the_librarys_own_facts_stand_and_marks_are_joined(old, store):
    row = add_one(store, doi=DOI, area="boats")
    mark(store, row, tags=("mine",))
    store.keys.choose(row, "here", Use.CITED)
    before = store.papers.revision()
    restore(store)
    found = store.papers.one(row)
    assert (found.area, found.tags, found.bookmarked, found.key) == (
        "boats",
        ("sea", "mine"),
        True,
        "here",
    )
    assert store.papers.revision() != before


def test_restoring_only_marks_and_pdfs_still_announces_the_papers(old):
    before = old.papers.revision()
    restore(old)
    assert old.papers.revision() != before and titles(old) == [TITLE]


def test_a_key_that_another_paper_has_here_is_a_warning_unless_it_was_only_listed(old, store):
    old.keys.adopt(1, "listed", Use.LISTED)
    save(old)
    for key in ("first", "listed"):
        add_one(store, f"On {key}", key=key)
    assert restore(store).warnings == ["The key first is another paper's here; use second."]


def test_two_papers_of_a_backup_stay_two(new_store, store):
    old = new_store("old")
    add(old, paper(TITLE, url=FORUM), paper(OTHER_TITLE))
    save(old)
    SAVED.write_text(SAVED.read_text().replace(OTHER_TITLE, TITLE))
    restore(store)
    assert titles(store) == [TITLE, TITLE]


@pytest.mark.parametrize("trust", [Trust.FILE, Trust.EDIT])
def test_a_daily_backups_paper_stands_in_for_its_records(new_store, store, trust):
    old = new_store("old")
    add(old, paper(TITLE), trust=trust, marks=Marks(bookmarked=True))
    backup.rotate_backups(old, folders_of(old))
    restore(store, *folders_of(old).backups.iterdir())
    assert store.records.is_corrected(1) == (trust is Trust.EDIT) and save(store) == 1
    assert [
        record["trust"] for record in json.loads(SAVED.read_text())["papers"][0]["records"]
    ] == [trust]


def test_only_the_last_five_daily_backups_are_kept(old):
    folders = folders_of(old)
    backup.rotate_backups(old, folders)
    (today,) = folders.backups.iterdir()
    earlier = [today.with_name(f"marks-2001-01-0{day}-{today.name[-11:]}") for day in range(1, 7)]
    for path in earlier:
        path.touch()
    backup.rotate_backups(old, folders)
    assert sorted(folders.backups.iterdir()) == [*earlier[2:], today]


def test_choices_made_here_stand_and_lists_are_joined(old, store):
    theirs = {
        STYLE: "apa",
        THEME: "dark",
        SAVED_SEARCHES: ["a", "b"],
        BIB_FILES: {"/a.bib": "", "/b.bib": ""},
        VAULTS: {"/notes": ""},
    }
    for key, value in theirs.items():
        old.preferences.set(key, value)
    for key, value in {
        THEME: "light",
        SAVED_SEARCHES: ["b", "c"],
        BIB_FILES: {"/a.bib": ""},
    }.items():
        store.preferences.set(key, value)
    save(old)
    assert restore(store).warnings == [
        "To keep /b.bib up to date here, run `paperreader bib` on it.",
        "To keep /notes up to date here, run `paperreader vault` on it.",
    ]
    keys = STYLE, THEME, SAVED_SEARCHES, ONE_LINE, PAST_SEARCHES, VAULTS
    assert list(map(store.preferences.stored, keys)) == [
        "apa",
        "light",
        ["a", "b", "c"],
        None,
        None,
        None,
    ]


@pytest.mark.parametrize("present", [None, "# theirs", "# ours"])
def test_a_different_config_is_put_beside_ours(old, store, tmp_path, present):
    folders_of(old).config_file.write_text("# theirs")
    save(old)
    folders = Folders(tmp_path / "home", tmp_path / "cache", tmp_path / "config")
    if present:
        folders.config.mkdir()
        folders.config_file.write_text(present)
    warnings = restoring.restore_backup(store, folders, SAVED).warnings
    texts = [path.read_text() for path in sorted(folders.config.iterdir())]
    assert (texts, len(warnings)) == (
        (["# theirs", "# ours"], 1) if present == "# ours" else (["# theirs"], 0)
    )


def test_a_backup_that_is_too_large_or_too_new_is_refused(old, store, monkeypatch):
    SAVED.write_text(
        json.dumps(json.loads(SAVED.read_text()) | {"paperreader_backup": backup.FORMAT + 1})
    )
    with pytest.raises(PaperReaderError, match="from a newer paperreader"):
        restore(store)
    monkeypatch.setattr(restoring, "_LARGEST", 100)
    with pytest.raises(PaperReaderError, match="larger than the limit"):
        restore(store)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("config", 7),
        ("preferences", []),
        ("preferences history", "text"),
        ("preferences vaults", []),
        ("papers 0 paper year", "2020"),
        ("papers 0 paper marks", {"note": 7}),
        ("papers 0 trust area", 7),
        ("papers 0 aliases 0 kind", 99),
        ("papers 0 aliases 0 id", 7),
        ("papers 0 keys 0 key", "two words"),
        ("papers 0 keys 0 use", 9),
        ("papers 0 pdfs 0 name", 7),
        ("papers 0 pdfs 0 paths", "text"),
        ("papers 0 settled 0 field", 7),
        ("papers 0 settled 0 replaces", ["7"]),
        ("papers 0 records 0 origin", 7),
    ],
)
def test_a_damaged_backup_changes_nothing(old, store, place, value):
    *steps, last = (int(step) if step.isdigit() else step for step in place.split())
    container = data = json.loads(SAVED.read_text())
    for step in steps:
        container = container[step]
    container[last] = value
    SAVED.write_text(json.dumps(data))
    with pytest.raises(PaperReaderError, match="is damaged"):
        restore(store)
    assert titles(store) == store.log.causes() == []
