"""Importing the user's PDFs, attaching them, and finding them again."""

import json
import os
import sys
from pathlib import Path

import pytest

from paperreader import Library, PaperReaderError
from paperreader.formats.named_files import names_in_bibtex
from tests.kills import killed_at
from tests.pdfs import article, arxiv_stamp, invoice, kelp_paper, scan, slides, text
from tests.samples import ids
from tests.servers import arxiv_api, doi_routes, preprint

HERONS, TIDES = "Counting Herons from a Boat", "Tides and Their Tables in Winter"


@pytest.fixture
def folder(tmp_path, write):
    (tmp_path / "in/deep").mkdir(parents=True)
    write("in/download (3).PDF", kelp_paper())
    write("in/deep/2401.00001v2", article(HERONS, extra=[arxiv_stamp("2401.00001")]))
    return tmp_path / "in"


def pdf_of(shell, name):
    path = json.loads(shell("show", name, "--json").stdout)["pdf_path"]
    return path and Path(path).name


def test_a_file_joins_its_paper_or_becomes_one_and_the_rest_is_named(stocked, folder, write, shell):
    others = {"talk.pdf": slides(HERONS), "bill.pdf": invoice(), "old.pdf": scan()}
    others |= {"cut.pdf": kelp_paper()[:900], "odd.pdf": b"%PDF-1.4 %%EOF", "junk.json": b"{"}
    for name, data in others.items():
        write(f"in/{name}", data)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert (
        "1 added, 1 updated, 0 unchanged, 6 skipped" in shell("import", folder, "--dry-run").stdout
    )
    assert pdf_of(shell, "Kelp000001") is None
    said = shell("import", folder).output
    assert "1 added, 1 updated" in said and all(name in said for name in others)
    assert "0 added, 0 updated, 2 unchanged" in shell("import", folder).stdout
    with Library.open() as library:
        kelp, herons = library.get("Kelp000001"), library.get("2401.00001")
        assert ids(library.search("has:pdf")) == [kelp.id, herons.id]
    assert "12%" in kelp.abstract and kelp.pdf_path == str(folder / "download (3).PDF")
    assert (herons.title, herons.authors, herons.year) == (HERONS, ("Ada Test", "Bo Lim"), 2024)
    assert all(path.read_bytes() == data for path, data in before.items())
    assert "attach" in shell("import", folder / "talk.pdf", code=1).stderr


def test_taking_back_leaves_what_the_other_import_gave(stocked, folder, shell):
    shell("import", folder)
    shell("import", folder / "deep")
    shell("imports", "--undo", "2")
    assert pdf_of(shell, "Kelp000001") is None and pdf_of(shell, "2401.00001") == "2401.00001v2"
    shell("imports", "--undo", "last")
    shell("show", "2401.00001", code=1)


def test_a_moved_file_is_said_to_be_missing_and_found_again(stocked, folder, shell, server):
    shell("import", folder)
    moved = (folder / "download (3).PDF").rename(folder.parent / "kelp.pdf")
    assert pdf_of(shell, "Kelp000001") is None
    for command in ("show", "read"):
        assert "missing" in shell(command, "Kelp000001", code=command == "read").output
    assert "download (3).PDF is missing" in shell("doctor").stdout and not server.requests
    assert "Missing: " in shell("import", folder).stderr
    assert "Found again" in shell("import", moved).stderr
    assert (
        pdf_of(shell, "Kelp000001") == "kelp.pdf" and "Drones" in shell("read", "Kelp000001").stdout
    )


def test_attach_takes_any_pdf_and_it_stays_that_papers(stocked, folder, write, shell):
    shell("attach", "Kelp000002", write("in/old.pdf", scan()))
    shell("attach", "Kelp000003", tides := write("in/tides.pdf", article(TIDES)))
    tides.write_bytes(tides.read_bytes() + b"% a viewer's notes\n%%EOF")
    (folder / "old.pdf").rename(folder / "older.pdf")
    assert "1 added, 1 updated, 2 unchanged, 0 skipped" in shell("import", folder).stdout
    assert pdf_of(shell, "Kelp000002") == "older.pdf" and pdf_of(shell, "Kelp000003") == "tides.pdf"
    shell("imports", "--undo", "3")
    assert pdf_of(shell, "Kelp000003") is None
    assert "not a PDF" in shell("attach", "Kelp000003", write("a.pdf", "text"), code=1).stderr
    assert "2 whose PDF you brought" in shell("venues", "--remove", "ICLR 2026").stdout


def test_a_name_that_another_paper_has_taken_over_is_no_longer_its_pdf(stocked, write, shell):
    shell("import", write("download.pdf", kelp_paper()))
    assert "1 added" in shell("import", write("download.pdf", article(TIDES))).stdout
    assert pdf_of(shell, "Kelp000001") is None and "missing" in shell("show", "Kelp000001").stdout


def test_versions_are_one_paper_and_add_fill_completes_it(folder, write, shell, server):
    write("in/v3.pdf", article("Wading Birds, Counted", extra=[arxiv_stamp("2401.00001")]))
    assert "2 added" in shell("import", folder).stdout and pdf_of(shell, "2401.00001") == "v3.pdf"
    server.routes |= arxiv_api([preprint("2401.00001", "Herons Counted", authors=["Ada Q. Test"])])
    # One of the starter papers has gaps too, which this server cannot fill.
    assert "1 filled in" in shell("add", "--fill", code=1).output
    assert "Herons Counted\nAda Q. Test" in shell("show", "2401.00001").stdout


def test_another_papers_doi_gives_a_pdf_none_of_its_facts(library, write, shell, server):
    def stamped(title, doi):
        return write(f"{doi}.pdf", article(title, extra=[text(90, 740, f"doi:10.5555/{doi}", 8)]))

    library.import_file(
        write("a.csv", "title,doi,authors\nLamps of the North,10.5555/lamps,Tor Vik")
    )
    (remark,) = library.import_file(stamped(HERONS, "lamps")).remarks[:1]
    assert "Lamps of the North" in remark and library.get("10.5555/lamps").pdf_path is None
    assert library.search("herons")[0].doi is None
    library.import_file(stamped(TIDES, "oars"))
    oars = {
        "DOI": "10.5555/oars",
        "title": "On Oars",
        "author": [{"given": "Ida", "family": "Vik"}],
    }
    server.routes |= doi_routes(oars)
    assert "is that of “On Oars”" in shell("add", "--fill", code=1).output
    assert [paper.title for paper in library.search("has:pdf", sort="title")] == [HERONS, TIDES]
    assert not library.search("title:oars")


@pytest.mark.parametrize(
    ("field", "names"),
    [
        ("Text:1/a b.pdf:application/pdf;Snapshot:b.html:text/html", ["1/a b.pdf", "b.html"]),
        (r"PDF:C\:\\Users\\a\_b.pdf:application/pdf", [r"C:\Users\a_b.pdf"]),
        (r":C$\backslash$:/Users/a{\_}b.pdf:pdf", ["C:/Users/a_b.pdf"]),
        (r":a\;b.pdf:PDF:https\://example.org/a", ["a;b.pdf"]),
        (r"/home/a.pdf;C:\b.pdf", ["/home/a.pdf", r"C:\b.pdf"]),
    ],
)  # fmt: skip
def test_file_fields_as_reference_managers_write_them(field, names):
    assert list(names_in_bibtex(field)) == names


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("a.bib", "@book{k, title={Lamps}, file={Text:in/a ü.pdf:application/pdf;:no.pdf:PDF}}"),
        ("a.bib", "@book{k, title={Lamps}, file={:a ü.pdf:PDF;no.pdf}}\n"
                  "@Comment{jabref-meta: fileDirectory:in;}"),
        ("a.ris", "TY  - BOOK\nID  - k\nTI  - Lamps\nL1  - {uri}\nL1  - no.pdf\nER  - "),
        ("a.ris", "TY  - BOOK\nID  - k\nTI  - Lamps\nL1  - in\\a ü.pdf\nL1  - no.pdf\nER  - "),
        ("a.csv", "Title,Citation Key,File Attachments\nLamps,k,{path}; no.pdf"),
    ],
)  # fmt: skip
def test_an_export_attaches_its_pdfs_and_ours_gives_them_back(
    folder, write, shell, name, export, monkeypatch, tmp_path
):
    path = write("in/a ü.pdf", scan())
    export = export.replace("{uri}", path.as_uri()).replace("{path}", str(path))
    assert (
        "no.pdf" in shell("import", write(name, export)).stderr and pdf_of(shell, "k") == path.name
    )
    ours = shell("export", "--format", "ris", "has:pdf").stdout
    assert ours.count("L1  - ") == 1 and f"L1  - {path}\n" in ours
    monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / "other"))
    shell("import", write("ours.ris", ours))
    assert pdf_of(shell, "k") == path.name


def test_an_entry_fills_the_paper_that_its_pdf_made(library, write):
    library.import_file(write("a.pdf", article("A Title Read Amiss")))
    report = library.import_file(write("a.bib", "@book{k, title={Lamps}, year=2020, file={a.pdf}}"))
    assert report.added == 0 and [paper.title for paper in library.search("has:pdf")] == ["Lamps"]


def test_a_backup_keeps_them(stocked, folder, write, shell, monkeypatch, tmp_path):
    shell("import", folder)
    shell("attach", "Kelp000001", write("old.pdf", scan()))
    shell("backup", "b.json")
    monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / "other"))
    shell("restore", "b.json")
    assert (
        pdf_of(shell, "Kelp000001") == "old.pdf" and pdf_of(shell, "2401.00001") == "2401.00001v2"
    )
    assert "0 added" in shell("import", folder).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not text")
def test_odd_files_in_a_folder(library, folder, shell):
    path = (folder / "download (3).PDF").rename(folder / os.fsdecode(b"k\xe9lp\n.pdf"))
    os.mkfifo(folder / "pipe.pdf")
    (folder / "loop").symlink_to(folder)
    (folder / "gone.pdf").symlink_to("nowhere")
    assert "2 added, 0 updated, 0 unchanged, 2 skipped" in shell("import", folder).stdout
    assert json.loads(shell("search", "--json", "text:drones").stdout)[0]["pdf_path"] == str(path)
    assert "k%E9lp%0A.pdf" in shell("export", "--format", "ris", "has:pdf").stdout


def test_a_folder_with_no_pdf_is_still_all_or_nothing(library, tmp_path, write):
    (tmp_path / "lists").mkdir()
    write("lists/a.json", "{")
    with pytest.raises(PaperReaderError):
        library.import_file(tmp_path / "lists")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_kill_while_importing_or_indexing_loses_nothing(stocked, tmp_path, write, shell):
    (tmp_path / "many").mkdir()
    for number in range(70):  # more than one shard
        write(
            f"many/{number}.pdf",
            article(f"Lamps of Harbour {number}", body=f"We lit lamp{number} then."),
        )
    folder = tmp_path / "many"
    killed_at("commit", 1, "import", folder)
    assert json.loads(shell("search", "--json", "has:pdf").stdout) == []
    shell("import", folder)
    killed_at("Indexing PDFs", 66, "search", "text:lit")  # the first shard is published by then
    with Library.open(stocked) as library:
        assert library._workspace.indexer.unindexed_pdfs() == 6
    assert len(json.loads(shell("search", "--json", "--limit", 0, "text:lit").stdout)) == 70
    assert "Harbour 69" in shell("search", "text:lamp69").stdout
