"""A colleague's export, kept under their name."""

import json

import pytest

from paperreader import Library
from tests.pdfs import kelp_paper
from tests.samples import PAPERS, ids, paper
from tests.tui.driver import reading

KELP, OTTERS, HERONS = "Kelp000001", "Kelp000002", "Heron00001"
_HERONS = paper(HERONS, "Counting Herons", "From a boat.")


@pytest.fixture
def theirs(stocked, write):
    marked = [
        PAPERS[0] | {"bookmarked": True, "note": "Weak baselines.", "tags": ["x"], "key": "his"},
        PAPERS[1] | {"bookmarked": False},
        _HERONS | {"bookmarked": False, "note": "Ask Jo."},
    ]
    return write("bo.json", marked)


def found(home, query):
    with Library.open(home) as library:
        return sorted(ids(library.search(query)))


def shown(shell, id):
    return json.loads(shell("show", id, "--json").stdout)


def test_their_marks_are_under_their_name_and_mine_are_untouched(shell, home, theirs):
    shell("note", KELP, "Mine.")
    before, said = shown(shell, KELP), shell("import", theirs, "--from", "Bo Li").output
    assert "Under Bo Li's name: 2 papers." in said and "Left out of Bo Li's marks: 1 tag." in said
    others = [{"name": "Bo Li", "bookmarked": True, "note": "Weak baselines."}]
    assert shown(shell, KELP) == before | {"others": others}
    assert "Bo Li ★: Weak baselines." in shell("show", KELP).stdout
    assert found(home, 'from:"bo li"') == found(home, "from:bo") == [HERONS, KELP]
    assert found(home, "is:bookmarked") == found(home, "from:ann") == []


def test_their_next_file_replaces_their_last_until_it_is_taken_back(shell, home, theirs, write):
    shell("import", theirs, "--from", "Bo")
    shell("import", theirs, "--from", "Ann")
    later = write("new.json", [PAPERS[1] | {"bookmarked": True}, _HERONS | {"bookmarked": True}])
    assert "2 papers, and 1 no longer" in shell("import", later, "--from", "bo").output
    assert found(home, "from:bo") == [HERONS, OTTERS] and found(home, "from:ann") == [HERONS, KELP]
    assert [one["note"] for one in shown(shell, HERONS)["others"]] == ["Ask Jo.", None]
    shell("imports", "--undo", "last")
    assert found(home, "from:bo") == [HERONS, KELP]


@pytest.mark.parametrize("kind", ["json", "csv", "bib", "ris"])
def test_any_export_of_ours_keeps_its_notes_out_of_mine(
    shell, stocked, tmp_path, monkeypatch, kind
):
    shell("bookmark", "add", KELP)
    shell("note", KELP, "Secretly good.")
    shell("export", "-o", path := tmp_path / f"bo.{kind}")
    monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / "mine"))
    shell("import", path, "--from", "Bo")
    own = shown(shell, KELP)
    assert (own["bookmarked"], own["note"], own["others"][0]["name"]) == (False, None, "Bo")
    assert "Secretly" not in shell("export", "from:bo", "-f", "bibtex").stdout


def test_they_outlast_an_export_and_a_backup_but_not_no_notes(shell, theirs, tmp_path, monkeypatch):
    shell("import", theirs, "--from", "Bo")
    others = shown(shell, HERONS)["others"]
    assert "Ask Jo" not in shell("export", "from:bo", "-f", "json", "--no-notes").stdout
    shell("export", "from:bo", "-o", "import.json")
    shell("backup", "restore.json")
    for command in ("import", "restore"):
        monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / command))
        shell(command, f"{command}.json")
        assert shown(shell, HERONS)["others"] == others


def test_no_name_and_a_pdf_are_refused(shell, theirs, write):
    assert "name has 1 to 40" in shell("import", theirs, "--from", " ", code=1).stderr
    pdf = write("a.pdf", kelp_paper())
    assert "Import PDFs and Zotero's folder" in shell("import", pdf, "--from", "Bo", code=1).stderr


async def test_the_reader_shows_them(shell, theirs, workspace):
    shell("import", theirs, "--from", "Bo")
    async with reading(workspace) as reader:
        await reader.press("/", *"from:bo kelp", "enter")
        assert "rated 8 · Bo ★" in reader.text and "from     Bo ★: Weak baselines." in reader.text
