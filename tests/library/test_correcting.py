import shlex
import sys

import pytest

from paperreader import PaperReaderError
from tests.samples import PAPERS, paper
from tests.servers import site_files


def correct(workspace, name, *pairs):
    correction = workspace.editing.correction(name)
    text = correction.text
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    correction.write(text)
    return correction.save()


def test_a_correction_outlasts_a_download_and_holds_nothing_else_back(workspace, shell, server):
    said = correct(workspace, "Kelp000001", "Mira", "Myra", "  year", "  pages = {1--9},\n  year")
    assert said == "Corrected the author, pages of muller2026kelp."
    server.routes |= site_files([PAPERS[0] | {"title": "Kelp, Revised"}])
    shell("sync")
    found = workspace.views.paper("Kelp000001")
    assert (found.title, found.authors[0], found.decision) == (
        "Kelp, Revised",
        "Myra Müller",
        "oral",
    )
    assert 'Myra M{\\"u}ller' in shell("cite", found.id).stdout
    assert "pp. 1–9" in shell("cite", found.id, "--style", "ieee").stdout
    assert "Kelp000001" in shell("search", "author:myra").stdout


def test_a_deleted_fact_stays_deleted(workspace, shell, write):
    record = paper("Lamps00001", "On Lamps", "", doi="10.5555/wrong")
    shell("import", write("a.json", [record]))
    correct(workspace, "Lamps00001", "  doi = {10.5555/wrong},\n", "")
    shell("import", write("b.json", [record]))
    assert workspace.views.paper("Lamps00001").doi is None


def test_a_corrected_paper_is_still_known_to_its_source(workspace, shell, write):
    record = {"title": "On Lamps", "authors": ["Ada Test"], "venue": "ICML 2025"}
    shell("import", write("a.json", [record]))
    correct(workspace, "test2025on", "Ada Test", "Bo Sample", "{2025}", "{2019}")
    assert shell("import", write("b.json", [record | {"rating": 5}])).stdout.startswith("0 added")


def test_the_users_own_entry_is_as_they_retype_it_in_every_format(workspace, shell, write):
    shell("import", write("a.bib", "@article{k, title = {Oars}, journal = {Tides}, owner = {me}}"))
    shell("import", write("a.ris", "TY  - JOUR\nTI  - Oars\nT2  - Tides\nER  - \n"))
    correct(
        workspace,
        "k",
        "@article",
        "@book",
        "journal = {Tides}",
        "publisher = {{Q}uay}",
        "me}",
        "us}",
    )
    assert shell("cite", "k").stdout == (
        "@book{k,\n  title = {Oars},\n  owner = {us},\n  publisher = {{Q}uay}\n}\n"
    )
    assert (
        shell("cite", "k", "--style", "ris").stdout
        == "TY  - BOOK\nID  - k\nTI  - Oars\nPB  - Quay\nER  - \n"
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Benchmarks}},", "Benchmarks},", "invalid"),
        ("{2026},", "{2026}", "invalid"),
        ("{2026}", "{20z6}", "not a year"),
        ("  title =", "  titel =", "no title"),
        ("@inproceedings", "@misc{x, title = {X}}\n@inproceedings", "one BibTeX entry"),
        ("muller2026kelp", "wang2026counting", "in use"),
    ],
)
def test_invalid_text_is_refused_and_kept(workspace, shell, old, new, cause):
    shell("cite", "Kelp000002")
    before = workspace.views.paper("Kelp000001")
    with pytest.raises(PaperReaderError, match=cause):
        correct(workspace, "Kelp000001", "Mira", "Myra", old, new)
    assert workspace.views.paper("Kelp000001") == before
    assert correct(workspace, "Kelp000001", new, old).startswith("Corrected the author of")


@pytest.mark.parametrize("record", PAPERS, ids=lambda record: record["url"][-10:])
def test_text_that_is_left_alone_changes_nothing(workspace, record):
    assert correct(workspace, record["url"]) == "Nothing was changed."


def test_in_the_shell_with_a_linked_file_following(stocked, shell, monkeypatch, tmp_path):
    script = "import sys, pathlib; f = pathlib.Path(sys.argv[1]); "
    script += "f.write_bytes(f.read_bytes().replace(b'Mira', b'Myra'))"
    shell("bib", "refs.bib", "title:forests")
    assert "Set EDITOR" in shell("edit", "Kelp000001", code=1).stderr
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    assert "Corrected the author" in shell("edit", "Kelp000001").stderr
    assert "Myra" in (tmp_path / "refs.bib").read_text()
