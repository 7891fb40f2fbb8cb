"""A linked .bib file that holds whatever a manuscript cites."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from paperreader.cite.bib_file import BibFile
from tests.samples import paper
from tests.shared import DATA, SHARED, needs, needs_shared
from tests.tui.driver import reading

OTTERS, KELP = "wang2026counting", "muller2026kelp"
BIB, MAIN = Path("refs.bib"), Path("main.tex")


def draft(body, bibliographies="refs"):
    MAIN.write_text(
        f"\\documentclass{{article}}\\begin{{document}}\n{body}\n"
        f"\\bibliographystyle{{plain}}\\bibliography{{{bibliographies}}}\\end{{document}}"
    )


def keys(path=BIB):
    return [key for key, _ in BibFile(path.read_text()).keys]


@pytest.fixture
def link(stocked, shell):
    return lambda *more, **options: shell("bib", BIB, "--draft", MAIN, *more, **options).stderr


def test_it_holds_what_is_cited_and_no_bookmark_and_the_manuscript_is_untouched(link, shell):
    shell("bookmark", "add", KELP)
    draft(rf"\cite{{{OTTERS}}}")
    before = MAIN.read_bytes(), MAIN.stat().st_mtime_ns
    assert "1 added" in (said := link()) and "what main.tex cites" in said and "Warning" not in said
    assert keys() == [OTTERS] and (MAIN.read_bytes(), MAIN.stat().st_mtime_ns) == before
    assert "is:bookmarked and what main.tex cites" in link("is:bookmarked")
    assert keys() == [OTTERS, KELP]


def test_any_command_follows_the_manuscript_until_it_is_stopped(link, shell):
    draft(r"\input{later}")
    assert "There is no file later.tex" in link()
    Path("later.tex").write_text(rf"\cite{{{OTTERS}}}")
    assert shell("venues").stderr == "" and keys() == [OTTERS]
    BIB.write_text("% An older version, from git.\n")
    shell("venues")
    assert keys() == [OTTERS]
    shell("bib", BIB, "--stop")
    draft(rf"\cite{{{KELP}}}")
    shell("venues")
    assert keys() == [OTTERS]


def test_an_unknown_key_is_named_once_with_its_line_and_the_nearest(link, shell, write):
    draft("\n\\cite{wang2026countnig,Kelp000001,okoro2026herons}")
    said = link()
    assert (
        f"main.tex, line 3: wang2026countnig is in neither the library nor refs.bib. "
        f"Nearest: {OTTERS}"
    ) in said and f"Kelp000001 is in neither the library nor refs.bib. Nearest: {KELP}." in said
    draft("\\cite{wang2026countnig,okoro2026herons,other}")
    assert [line.split()[4] for line in shell("venues").stderr.splitlines()] == ["other"]
    shell("import", write("a.json", [paper("Heron00001", "Herons", "Tall.", ["Ada Okoro"])]))
    assert keys() == ["okoro2026herons"]


def test_a_key_of_another_bibliography_or_of_a_co_author_is_left_to_it(link, write):
    write("own.bib", f"@misc{{{KELP}, title = {{Another Work}}}}")
    BIB.write_text(theirs := f"@misc{{{OTTERS}, title = {{Counting Sheep}}}}\n")
    draft(rf"\cite{{{KELP},{OTTERS},typed}}\bibitem{{typed}}", "own,refs")
    assert "neither" not in link() and BIB.read_text() == theirs


def test_a_key_that_another_linked_file_has_for_another_paper_is_not_added(link, shell, write):
    shell("cite", OTTERS)
    shell("bib", write("other.bib", f"@misc{{{OTTERS}, title = {{Counting Sheep}}}}"))
    draft(rf"\cite{{{OTTERS}}}")
    assert f"{OTTERS} was not added. In " in link() and keys() == []


def test_a_paper_that_the_file_has_under_another_key_compiles_too(link):
    BIB.write_text("@misc{theirs, title = {Counting Otters in Kelp}, author = {Wang, Li}}\n")
    draft(rf"\cite{{{OTTERS}}}")
    assert f"already has {OTTERS}, as theirs" in link() and keys() == ["theirs", OTTERS]


def test_a_key_in_another_case_and_a_file_that_is_not_named_are_reported(link):
    BIB.write_text("@misc{Mine, title = {Counting Sheep}}\n")
    draft(r"\cite{mine}", "gone")
    said = link()
    assert "mine is spelt Mine in refs.bib" in said and "main.tex does not name refs.bib" in said


def test_only_pruning_removes_and_a_comment_cites_nothing(link, shell):
    draft(rf"\cite{{{OTTERS},{KELP}}}")
    link()
    draft(rf"\cite{{{OTTERS}}} % \cite{{{KELP}}}")
    assert "0 removed" in link()
    assert "1 removed" in shell("bib", BIB, "--prune").stderr and keys() == [OTTERS]


def test_nothing_is_pruned_while_a_part_cannot_be_read(link, write):
    draft(rf"\cite{{{OTTERS}}}")
    link()
    draft(r"\input{part.ltx}")
    write("part.ltx", "\0")
    assert "nothing was removed" in link("--prune", code=1) and keys() == [OTTERS]


def test_a_manuscript_that_is_not_there_is_an_error_and_later_one_warning(link, shell):
    assert "There is no file main.tex" in link(code=1) and not BIB.exists()
    draft(rf"\cite{{{OTTERS}}}")
    link()
    MAIN.unlink()
    assert "cannot follow it" in shell("venues").stderr and not shell("venues").stderr


def test_a_cited_paper_outlasts_its_import(link, shell, write):
    shell("import", write("a.json", [paper("Heron00001", "Herons", "Tall.", ["Ada Okoro"])]))
    draft(r"\cite{okoro2026herons}")
    link()
    shell("imports", "--undo", "last")
    assert "Herons" in shell("show", "okoro2026herons").stdout


async def test_the_reader_links_it_and_follows_each_save(workspace):
    draft(rf"\cite{{{OTTERS}}}", "mine")
    async with reading(workspace) as reader:
        await reader.press("e", "G", "k", "enter", "enter")
        await reader.until("mine.bib")
        await reader.press("enter")
        await reader.until("mine.bib now follows what main.tex cites: 1 added")
        draft(rf"\cite{{{OTTERS},{KELP},nowhere}}", "mine")
        await reader.until("nowhere is in neither")
        assert keys(Path("mine.bib")) == [OTTERS, KELP]


@needs("pdflatex", "bibtex")
def test_the_manuscript_compiles(link):
    draft(rf"\cite{{{OTTERS}}} \cite{{{KELP}}}")
    link()
    latex = ["pdflatex", "-interaction=batchmode", "-draftmode", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        subprocess.run(command, check=True, capture_output=True)
    assert "undefined" not in Path("main.log").read_text()


def test_the_draft_itself_is_not_suggested(stocked, shell, write):
    text = (
        "We don't map kelp by hand: let $p$ be the share of kelp forests that underwater drones "
        "can see from the sea floor, and we show how to bound it from a few dives in each season."
    )
    shell("import", write("a.json", [paper("Mine000001", "An Earlier Title", text)]))
    draft(rf"\title{{Urchin Barrens from Above}}{text}")
    found = json.loads(shell("recommend", "--draft", MAIN, "--json").stdout)
    assert {"Kelp000001", "Kelp000002"} <= (ids := {one["id"] for one in found})
    assert not ids & {"Mine000001", "Kelp000003"}


@needs_shared
def test_the_shared_drafts(shell):
    shell("import", DATA / "iclr2026.csv")
    shutil.copytree(SHARED / "cases/imports/draft", "draft")
    for name in ("bib-above.tex", "multicite.tex", "imported.tex", "pandoc.md"):
        result = shell("recommend", "--draft", f"draft/paper/{name}", "--limit", 10, "--json")
        cited = [one["title"].split()[0] for one in json.loads(result.stdout) if one["cited"]]
        assert sorted(cited) == ["Discern", "ProSafePrune:"] and "Warning" not in result.stderr
