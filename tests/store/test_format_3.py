"""A library of format 3, with its backup, linked file, vault and shared folder."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FORMAT_3 = Path(__file__).with_name("format-3")
BIB, LAMPS = Path("refs.bib"), Path("vault/test2026on.md")


@pytest.fixture
def files(tmp_path):
    shutil.copytree(FORMAT_3, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def upgraded(files, home, tmp_path, machine):
    """The library was made in /example, which stands for the test's own folder."""
    home.mkdir()
    with closing(sqlite3.connect(shutil.move("library.sqlite", home))) as database, database:
        for table in ("preferences", "meta"):
            database.execute(
                f"UPDATE {table} SET name = replace(name, '/example', ?1), "
                "value = replace(value, '/example', ?1) WHERE value LIKE '%/example%'",
                (str(tmp_path),),
            )
    return machine(home)


def assert_is_whole(run):
    lamps = run.show("Lamps00001")
    assert (lamps["note"], lamps["tags"]) == (
        "Holds if $x<y$.\n\nAsk about wicks",
        ["thesis", "c++"],
    )
    assert [(own["text"], own["comment"]) for own in lamps["highlights"]] == [
        ("Lamps guide ships", "Which ships?")
    ]
    assert run.show("Hives00001")["bookmarked"] and not run.show("Hives00001")["note"]
    assert run.show("own:tides")["note"] == "Ask Oren about the moon"
    assert run.show("vik2026on")["title"] == "On Knots"


def test_the_library_opens_whole(upgraded):
    assert_is_whole(upgraded)
    assert (upgraded.home / "backups/format-3.sqlite").exists()


@pytest.mark.parametrize("command", [("restore", "backup.json"), ("pair", "shared")])
def test_the_backup_and_the_shared_folder_are_read_whole(files, machine, home, command):
    (run := machine(home))(*command)
    assert_is_whole(run)


def test_its_linked_file_goes_on_being_updated_and_loses_what_was_private(upgraded, correct):
    before = BIB.read_text()
    correct(upgraded, "Hives00001", "Bo Lim", "Bo Lima")
    correct(upgraded, "Knots00001", "Ida Vik", "Ida Viken")
    text = BIB.read_text()
    assert text.startswith(before.partition("% paperreader lim")[0]) and text.count("@") == 5
    assert "Bo Lima" in text and "Ida Viken" in text
    assert "Oren" not in text and "/example" not in text
    assert upgraded("cite", "Knots00001", "--style", "latex").stdout == "\\cite{vik2026onx}\n"


def test_its_vault_goes_on_being_updated(upgraded):
    upgraded("note", "Lamps00001", "Holds if $x<y$.\n\nAsk about oil")
    text = LAMPS.read_text()
    assert "## Note\n\nHolds if $x<y$.\nTyped in the vault.\n\nAsk about oil\n" in text
    assert "wicks" not in text and text.count("begin") == text.count("Which ships?") == 1
    assert '  - "thesis"\n  - "cplusplus"\nkey' in text and len([*LAMPS.parent.iterdir()]) == 4


def test_another_library_takes_nothing_from_them(files, machine, home, write):
    note, entries = LAMPS.read_text(), BIB.read_text()
    lamps = {"title": "On Lamps", "url": "https://openreview.net/forum?id=Lamps00001"}
    (run := machine(home))("import", write("a.json", [lamps | {"authors": "Ada T."}]), "--bookmark")
    run("bib", BIB)
    run("vault", "vault")
    run("note", "Lamps00001", "Mine.")
    assert LAMPS.read_text().startswith(note) and "Mine." in LAMPS.read_text()
    assert BIB.read_text() == entries


def test_its_shared_folder_loses_the_paths_that_it_had(upgraded):
    def sent():
        return "".join(path.read_text() for path in Path("shared").rglob("*.json"))

    assert "/example/tides.pdf" in sent()
    assert len(upgraded("pair").stdout.splitlines()) == 2
    assert "/example" not in sent() and "Ask about wicks" in sent()
