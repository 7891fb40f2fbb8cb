"""What the user has deleted stays deleted, and a paper that they have touched stays."""

import json
import shutil
from pathlib import Path

import pytest

from tests.library.test_highlights import annotation
from tests.pdfs import article, kelp_paper
from tests.samples import paper

TIDES = paper("Tides00001", "On Tides", "Moons, and seas.", venue="Sea Notes 2020")
WITH_A_NOTE = {
    "a.bib": "@article{tides, title = {On Tides}, annote = {Ask Oren}, year = 2020 MORE}",
    "a.ris": "TY  - JOUR\nID  - tides\nTI  - On Tides\nN1  - Ask Oren\n"
    "KW  - sea\nLB  - sea\nMOREER  - \n",
    "a.csv": "Key,Item Type,Citation Key,Title,Notes,Pages\nA1,book,tides,On Tides,Ask Oren,MORE",
}
ONE_MORE_FIELD = {"a.bib": ", pages = 7", "a.ris": "SP  - 7\n", "a.csv": "7"}


def shown(run, name):
    return json.loads(run("show", name, "--json").stdout)


def in_folder(folder):
    return "".join(path.read_text() for path in folder.rglob("*.json"))


@pytest.mark.parametrize("is_restored", [False, True])
@pytest.mark.parametrize("name", WITH_A_NOTE)
def test_a_deleted_note_does_not_return_with_its_entry(shell, write, home, name, is_restored):
    shell("import", write(name, WITH_A_NOTE[name].replace("MORE", "")))
    assert shown(shell, "tides")["note"] == "Ask Oren"
    shell("note", "tides", "")
    shell("tag", "remove", "sea", "tides")
    if is_restored:
        shell("backup", "b.json")
        shutil.rmtree(home)
        shell("restore", "b.json")
    shell("import", write(name, WITH_A_NOTE[name].replace("MORE", ONE_MORE_FIELD[name])))
    assert [shown(shell, "tides")[field] for field in ("note", "tags")] == [None, []]
    shell("import", write(name, WITH_A_NOTE[name].replace("MORE", "").replace("Oren", "Ida")))
    assert shown(shell, "tides")["note"] == "Ask Ida"


@pytest.mark.parametrize("backup", ["b.json", "home/backups/marks-*"])
def test_a_removed_highlight_does_not_return_after_a_restore(shell, write, home, backup):
    facts = f"/Contents 6 0 R/Annots[{annotation('Highlight', 110)}]".encode()
    pdf = article("Counting Seals from a Kite").replace(b"/Contents 6 0 R", facts)
    shell("import", path := write("seals.pdf", pdf))
    (highlight,) = json.loads(shell("highlight", "list", "--json").stdout)
    shell("highlight", "remove", highlight["id"], highlight["text"])
    shell("backup", "b.json")
    shutil.copy(next(Path().glob(backup)), "saved.json")
    shutil.rmtree(home)
    shell("restore", "saved.json")
    shell("import", path)
    assert json.loads(shell("highlight", "list", "--json").stdout) == []


@pytest.mark.parametrize("who", ["writer", "other device"])
def test_deleted_text_leaves_the_shared_folder(machine, stocked, shared, write, tmp_path, who):
    laptop, desk = machine(stocked), machine(tmp_path / "desk")
    laptop("import", write("a.bib", WITH_A_NOTE["a.bib"].replace("MORE", "")))
    laptop("note", "Kelp000001", "A harsh word.")
    laptop("highlight", "add", "Kelp000001", "We map", "--comment", "A harsher one.")
    for run in (laptop, desk):
        run("pair", shared)
    assert "harsh" in in_folder(shared) and "Oren" in in_folder(shared)
    run = laptop if who == "writer" else desk
    for id in ("Kelp000001", "tides"):
        run("note", id, "")
    run("highlight", "remove", "Kelp000001", "We map")
    laptop("pair")
    assert "harsh" not in in_folder(shared) and "Oren" not in in_folder(shared)
    (third := machine(tmp_path / "third"))("pair", shared)
    assert third.show("Kelp000001") == desk.show("Kelp000001") == laptop.show("Kelp000001")


def test_a_paper_with_a_pdf_from_one_device_outlasts_an_undo_on_the_other(
    laptop, desk, apart, write
):
    laptop("import", write("a.json", [TIDES]))
    desk("pair")
    pdf = write("tides.pdf", kelp_paper())
    apart((desk, "attach", "Tides00001", pdf), (laptop, "imports", "--undo", "last"))
    assert desk.show("Tides00001")["pdf_path"] == str(pdf)
    assert laptop.show("Tides00001")["title"] == "On Tides"


def test_exporting_a_paper_that_is_alone_in_its_venue_cites_it(shell, write):
    shell("import", write("a.json", [TIDES]))
    shell("export", "title:tides")
    assert "1 kept" in shell("imports", "--undo", "last").stdout


def test_an_import_can_be_undone_after_a_paired_home_has_moved(laptop, machine, write, tmp_path):
    laptop("import", write("a.json", [TIDES]))
    moved = machine(Path(shutil.move(laptop.home, tmp_path / "moved")))
    assert "1 paper removed" in moved("imports", "--undo", "last").stdout
    moved("show", "Tides00001", code=1)


def test_undo_says_when_another_device_has_the_import_too(laptop, desk, write):
    for run in (laptop, desk):
        run("import", write("a.json", [TIDES]))
    assert "another device" in laptop("imports", "--undo", "last").stdout


def test_the_last_thing_to_undo_may_be_a_removal_or_a_restore(shell, write):
    shell("import", write("a.json", [TIDES]))
    shell("backup", "b.json")
    for command in (("remove", "Tides00001"), ("restore", "b.json")):
        shell(*command)
        shell("imports", "--undo", "last")
        assert shown(shell, "Tides00001")["title"] == "On Tides"
    assert "taken back" not in shell("imports").stdout.splitlines()[0]
