import shutil
from unittest.mock import Mock

import pytest

from paperreader.cite import bibtex
from paperreader.domain.marks import Marks
from tests.samples import ABSTRACTS, PAPERS, paper

MINE = b"% caf\xe9 notes\r\n@book{Muller2026kelp,\r\n  title = {My Own Book}}"


def test_the_users_bytes_and_keys_are_left_alone(stocked, shell, write):
    path = write("refs.bib", MINE)
    shell("bib", path)
    shell("bookmark", "add", "Kelp000001")
    data = path.read_bytes()
    assert data.startswith(MINE) and b"@inproceedings{muller2026kelpforests,\r\n" in data
    shell("bib", path)
    assert path.read_bytes() == data


def test_entries_stay_until_pruned_and_updates_end_with_stop(stocked, shell, tmp_path):
    shell("bookmark", "add", "Kelp000001", "Kelp000002")
    shell("bib", "refs.bib")
    shell("bookmark", "remove", "Kelp000001")
    assert (tmp_path / "refs.bib").read_text().count("@") == 2
    assert "1 removed" in shell("bib", "refs.bib", "--prune").stderr
    shell("bib", "refs.bib", "--stop")
    shell("bookmark", "add", "Kelp000003")
    assert (tmp_path / "refs.bib").read_text().count("@") == 1


@pytest.mark.parametrize(("edit", "author"), [("Otters", "Li Newer"), ("Sea Otters", "Li Wang")])
def test_an_entry_improves_unless_the_user_has_edited_it(
    workspace, shell, write, tmp_path, edit, author
):
    workspace.marks.change(["Kelp000002"], lambda _: Marks(tags=("thesis",)))
    shell("bib", "refs.bib", "tag:thesis")
    path = tmp_path / "refs.bib"
    path.write_text(path.read_text().replace("Otters", edit))
    shell("import", write("a.json", [paper("Kelp000002", "", "New.", ["Li Newer"])]))
    text = path.read_text()
    assert text.count("@inproceedings{wang2026counting,") == 1 and author in text and edit in text


def test_a_pasted_entry_is_not_added_again_and_a_clash_is_reported(stocked, shell, write):
    pasted = shell("cite", "Kelp000001").stdout
    shell("cite", "Kelp000002")
    path = write("refs.bib", pasted + "@book{wang2026counting, title={Other}}\n")
    assert "is now wang2026countingotters" in shell("bib", path, "title:kelp").stderr
    assert path.read_text().count("@") == 3


def test_a_file_that_cannot_be_written_loses_no_mark(stocked, shell, tmp_path):
    (tmp_path / "draft").mkdir()
    shell("bib", "draft/refs.bib")
    (tmp_path / "draft").rename(tmp_path / "moved")
    assert "--stop" in shell("bookmark", "add", "Kelp000001").stderr
    assert "Kelp000001" in shell("bookmark", "list").stdout


KELP = (
    '@inproceedings{%s, author = {M{\\"u}ller, Mira and others},\n'
    "  title = {{K}elp forests as graph benchmarks}, booktitle = {ICLR}, year = 2026}\n"
)


@pytest.mark.parametrize("key", ["muller2026kelp", "Mueller:26"])
def test_a_work_that_the_file_holds_is_not_added_and_is_cited_by_its_key(
    stocked, shell, write, key
):
    path = write("refs.bib", KELP % key)
    shell("bib", path)
    assert shell("cite", "Kelp000001", "--style", "latex").stdout == f"\\cite{{{key}}}\n"
    shell("bookmark", "add", "Kelp000001")
    assert path.read_text() == KELP % key


def test_when_our_key_is_in_use_too_the_files_is_named(stocked, shell, write):
    shell("cite", "Kelp000001")
    shell("bookmark", "add", "Kelp000001")
    path = write("refs.bib", KELP % "mine")
    assert "has muller2026kelp, as mine" in shell("bib", path).stderr
    assert path.read_text().count("@") == 1
    assert shell("cite", "mine").stdout.startswith("@inproceedings{mine,")


def test_a_file_from_another_library_gains_no_copies(stocked, shell, tmp_path, monkeypatch):
    other = shutil.copytree(stocked, tmp_path / "other")
    for home in (stocked, other):
        monkeypatch.setenv("PAPERREADER_HOME", str(home))
        shell("bookmark", "add", "Kelp000001")
        shell("bib", "refs.bib", "--prune")
    assert (tmp_path / "refs.bib").read_text().count("@") == 1


def test_pruning_keeps_both_keys_of_copies_that_merged(library, shell, write, tmp_path):
    library.import_file(write("a.json", [{"abstract": ABSTRACTS[0]}, {"title": "On Lamps"}]))
    copies = [library.search(query)[0] for query in ("lighthouses", "On Lamps")]
    shell("bookmark", "add", *(one.id for one in copies))
    shell("bib", "refs.bib")
    shell("import", write("b.json", [paper("Lamps00001", "On Lamps", ABSTRACTS[0])]))
    assert "0 added, 0 updated, 0 removed" in shell("bib", "refs.bib", "--prune").stderr
    text = (tmp_path / "refs.bib").read_text()
    assert all(f"@inproceedings{{{one.key}," in text for one in copies)


def test_pruning_keeps_what_the_manuscript_cites(stocked, shell, write, tmp_path):
    shell("bib", "refs.bib", "title:kelp")
    write("main.tex", "As \\cite{x,muller2026kelp} shows")
    assert "muller2026kelp stays" in shell("bib", "refs.bib", "tag:none", "--prune").stderr
    assert (tmp_path / "refs.bib").read_text().count("@") == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.tex", ""),
        ("MAIN.TEX", "x"),
        ("a.bib", "\\documentclass{article}"),
        ("notes", "Hello"),
    ],
)
def test_only_a_bibliography_is_linked(workspace, shell, write, name, text):
    shell("bookmark", "add", "Kelp000001")
    path = write(name, text)
    assert "not a .bib file" in shell("bib", path, code=1).stderr
    assert path.read_text() == text and not workspace.writing.links.queries()


def test_a_bookmark_writes_one_entry_however_many_there_are(workspace, shell, monkeypatch):
    shell("bookmark", "add", *(one["url"] for one in PAPERS[1:]))
    shell("bib", "refs.bib")
    written = Mock(wraps=bibtex.entry)
    monkeypatch.setattr(bibtex, "entry", written)
    shell("bookmark", "add", "Kelp000001")
    assert written.call_count == 1
