"""Taking back, removing and restoring, in the orders that once lost something."""

import json
import re
from dataclasses import replace

import pytest

from paperreader import Library
from paperreader.domain.marks import Marks
from tests.samples import ABSTRACTS, import_paths, paper

TIDES = paper("Tides00001", "On Tides", "Moons, and seas.", venue=None)
ROPES = paper("Ropes00001", "On Ropes", "They wear from the inside.", venue=None)
BIB = "@article{mykey, title={On Tides}, author={Ada Test}, journal={Sea Notes}, year={2020}}"


def shown(shell, name):
    return json.loads(shell("show", name, "--json").stdout)


def numbers(shell):
    return [line.split()[0] for line in shell("imports").stdout.splitlines()]


def correct_year(workspace, id, year):
    correction = workspace.editing.correction(id)
    text = re.sub(r"\n  year = .*", "", correction.text)
    correction.write(text.replace(",\n", f",\n  year = {{{year}}},\n", 1))
    correction.save()


def test_a_cited_key_outlasts_its_import_and_the_next(shell, write):
    shell("import", write("my.bib", BIB))
    shell("cite", "mykey")
    assert "1 kept" in shell("imports", "--undo", "last").stdout
    shell("import", write("more.json", [{"title": "On Tides", "authors": "Ada Test", "rating": 7}]))
    assert [shown(shell, "mykey")[name] for name in ("key", "rating")] == ["mykey", 7]


def test_a_key_that_was_only_imported_goes_with_its_import(shell, write):
    shell("import", write("my.bib", BIB))
    shell("imports", "--undo", "last")
    shell("show", "mykey", code=1)


def test_a_paper_that_a_note_keeps_keeps_its_key(shell, write):
    shell("import", write("my.bib", BIB))
    shell("note", "mykey", "Worth it")
    shell("imports", "--undo", "last")
    shell("import", write("more.json", [{"title": "On Tides", "authors": "Ada Test", "rating": 7}]))
    assert shown(shell, "mykey")["key"] == "mykey"


def test_marks_that_a_later_import_gave_too_stay(shell, write):
    for name, papers in (("a.json", [TIDES, ROPES]), ("b.json", [TIDES])):
        shell("import", write(name, papers), "--tag", "group", "--bookmark")
    shell("imports", "--undo", numbers(shell)[0])
    tides = shown(shell, "Tides00001")
    assert (tides["bookmarked"], tides["tags"]) == (True, ["group"])
    shell("show", "Ropes00001", code=1)


def test_a_file_imported_twice_stays_until_both_are_taken_back(shell, write):
    for _ in range(2):
        shell("import", write("a.json", [TIDES]))
    first, second = numbers(shell)
    shell("imports", "--undo", first)
    assert shown(shell, "Tides00001")["title"] == "On Tides"
    shell("imports", "--undo", second)
    shell("show", "Tides00001", code=1)


def test_a_restore_does_not_revive_an_older_correction(workspace, write, tmp_path):
    import_paths(workspace, [write("a.json", [TIDES])])
    correct_year(workspace, "Tides00001", 2001)
    workspace.writing.backup(tmp_path / "backup.json", overwrite=False)
    correct_year(workspace, "Tides00001", 2002)
    workspace.editing.restore(tmp_path / "backup.json")
    first = import_paths(workspace, [write("b.json", [TIDES | {"rating": 4}])])
    import_paths(workspace, [write("c.json", [TIDES | {"area": "seas"}])])
    workspace.editing.history.undo(first.details.number)
    tides = workspace.views.paper("Tides00001")
    assert (tides.year, tides.rating, tides.area) == (2002, None, "seas")


def test_a_removal_does_not_keep_the_facts_of_an_import_that_was_taken_back(shell, write):
    shell("import", write("good.json", [TIDES]))
    shell("import", write("bad.json", [TIDES | {"abstract": "Wrong."}]), "--tag", "bad")
    shell("remove", "Tides00001", "--force")
    for number in numbers(shell)[1:]:
        shell("imports", "--undo", number)
    tides = shown(shell, "Tides00001")
    assert (tides["abstract"], tides["tags"]) == (TIDES["abstract"], [])


def test_a_restore_is_listed_and_can_be_taken_back(shell, write, tmp_path):
    with Library.open(tmp_path / "other") as other:
        other.import_file(write("a.json", [TIDES]))
        other._workspace.writing.backup(tmp_path / "saved.json", overwrite=False)
    shell("restore", "saved.json")
    assert "saved.json: 1 paper restored" in shell("imports").stdout
    shell("imports", "--undo", numbers(shell)[0])
    shell("show", "Tides00001", code=1)


def test_papers_that_a_backup_has_apart_stay_apart(workspace, write, tmp_path):
    editions = BIB + BIB.replace("mykey", "older").replace("2020", "2010")
    import_paths(workspace, [write("my.bib", editions)])
    correct_year(workspace, "older", 2020)
    workspace.writing.backup(tmp_path / "saved.json", overwrite=False)
    with Library.open(tmp_path / "other") as other:
        other._workspace.editing.restore(tmp_path / "saved.json")
        assert other.get("mykey").id != other.get("older").id


def test_removing_a_venue_is_listed_frees_disk_and_can_be_taken_back(shell, write, home):
    many = [
        paper(f"Many{n:06}", f"Lamp {n}", f"Case {n}. " + ABSTRACTS[0] * 9, venue="COLM 2025")
        for n in range(200)
    ]
    shell("import", write("many.json", many))
    shell("bookmark", "add", "Many000007")
    before, size = shown(shell, "Many000008"), (home / "library.sqlite").stat().st_size
    assert "Removed 199 papers; kept 1" in shell("venues", "--remove", "COLM 2025").stdout
    assert (home / "library.sqlite").stat().st_size < size / 2
    assert "COLM 2025: 199 papers removed" in shell("imports").stdout
    shell("imports", "--undo", numbers(shell)[-1])
    assert shown(shell, "Many000008") == before


def test_a_restored_note_is_kept_beside_one_that_contains_its_letters(workspace, tmp_path):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(note="relevant"))
    workspace.writing.backup(tmp_path / "backup.json", overwrite=False)
    workspace.marks.change(["Kelp000001"], lambda _: Marks(note="irrelevant"))
    workspace.editing.restore(tmp_path / "backup.json")
    assert workspace.views.paper("Kelp000001").note == "relevant\n\nirrelevant"


def test_an_imported_tag_joins_its_other_spelling(shell, write):
    shell("import", write("a.json", [TIDES]), "--tag", "thesis")
    shell("import", "a.json", "--tag", "Thesis")
    assert shown(shell, "Tides00001")["tags"] == ["thesis"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda marks: marks.with_bookmark(not marks.bookmarked),
        lambda marks: replace(marks, note=marks.note + "x"),
        lambda marks: marks.without_tags("ab") if marks.tags else marks.with_tags("ab"),
    ],
)
def test_the_log_does_not_grow_with_the_keys_pressed(workspace, edit):
    log, row, sizes = workspace.store.log, workspace.views.find("Kelp000001"), []
    for _ in range(3):
        for _ in range(10):
            workspace.marks.change(["Kelp000001"], edit)
        sizes.append(len(log.of_row(row)))
    assert len(set(sizes)) == 1
