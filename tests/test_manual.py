"""The manual's examples, run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from paperreader.domain.model import CHECKSUMS
from tests.evening import serve_evening
from tests.servers import serve_model
from tests.shared import needs
from tests.terminal import READER, Terminal

DOCS = Path(__file__).parents[1] / "docs"
# A block of text under a sentence that ends with a file's name, or else a session in the shell.
_BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_PAGES = [
    page.name for page in sorted(DOCS.glob("*.md")) if "```console" in page.read_text("utf-8")
]
_NAMED_KEYS = {"enter": "\r", "esc": "\x1b"}

pytestmark = needs("pdflatex", "bibtex")


@pytest.fixture(autouse=True)
def _evening(server, tmp_path, monkeypatch):
    (tmp_path / "served").mkdir()
    serve_evening(server, tmp_path / "served")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def run_examples(page):
    """Save a page's files and run its commands. In their output, `…` stands for any text."""
    for name, language, text in _BLOCK.findall((DOCS / page).read_text("utf-8")):
        if language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                result = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                )
                pattern = ".*".join(map(re.escape, shown.strip().split("…")))
                assert result.returncode == 0, result.stdout
                assert re.fullmatch(pattern, result.stdout.strip(), re.DOTALL), result.stdout
        elif name and not Path(name).exists():
            Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("page", [page for page in _PAGES if page != "guide.md"])
def test_a_pages_examples_give_the_output_that_it_shows(page, shell):
    if page != "downloading.md":
        shell("sync", "iclr2026")
    Path("Dropbox").mkdir()
    run_examples(page)


class Follower:
    """Presses the keys in the guide's tables, one row after another."""

    def __init__(self, reader):
        self._reader = reader
        self.rows = re.findall(r"^\| (`.*?`) \|", (DOCS / "guide.md").read_text("utf-8"), re.M)

    def next_row(self, until):
        for keys in re.findall(r"`(.+?)`", self.rows.pop(0)):
            self._reader.press(_NAMED_KEYS.get(keys, keys), settle=0.3)
        self._reader.until(until)


def test_the_guide_leads_from_the_download_to_a_compiled_draft(server, model_files):
    serve_model(server, {name: (model_files / name).read_bytes() for name in CHECKSUMS})
    with Terminal(READER) as reader:
        reader.until("1 of 19")
        guide = Follower(reader)
        _find_papers(guide, reader)
        pasted = _read_one(guide, reader)
        guide.next_row(until=r"LaTeX \cite sent")
        pasted.append(reader.clipboard)
        assert guide.rows == ["`q`"]
        reader.press("q")
        assert reader.child.wait() == 0
    quotation, formula, citation = pasted
    assert quotation.startswith("``Training on many machines is slow")
    assert quotation.endswith(r"~\cite[p.~1]{okoro2026error}")
    assert r"\sqrt{\frac{2H}{\mu}}" in formula and citation == r"\cite{vik1998carrying}"

    run_examples("guide.md")
    assert "Zheng" in Path("main.bbl").read_text()

    main = Path("main.tex")
    page = rf"{quotation} \[{formula}\] {citation} \bibliographystyle"
    main.write_text(main.read_text().replace(r"\bibliographystyle", page))
    compiling = (
        "paperreader bookmark list && pdflatex main && bibtex main" + " && pdflatex main" * 2
    )
    subprocess.run(compiling, shell=True, check=True, stdin=subprocess.DEVNULL)
    assert Path("main.bbl").read_text().count(r"\bibitem") == 3
    assert "undefined" not in Path("main.log").read_text("latin-1")


def _find_papers(guide, reader):
    guide.next_row(until="The model is here")
    guide.next_row(until="no more matches; the closest")
    guide.next_row(until="1 of 2")
    guide.next_row(until="2 of 2")
    reader.press("y", until="below the 2 matches")
    guide.next_row(until="Dismissed 1 paper")
    guide.next_row(until="Recommended for you")
    guide.next_row(until="Bookmarks")
    reader.press("j", until="Ada Okoro")
    guide.next_row(until="#thesis")
    guide.next_row(until="#thesis · note")


def _read_one(guide, reader):
    """Returns the quotation and the formula that were copied."""
    guide.next_row(until="1 Introduction")
    reader.press("]]")
    guide.next_row(until="▌ Training on many machines")
    guide.next_row(until="Highlighted")
    guide.next_row(until="Quotation")
    quotation = reader.clipboard
    guide.next_row(until="2 Analysis · page")
    reader.press("jjjj")
    guide.next_row(until="▌     γ ≤ min")
    guide.next_row(until="The formula's LaTeX")
    formula = reader.clipboard
    guide.next_row(until="▌ By Lemma 1")
    guide.next_row(until="▌ Lemma 1")
    guide.next_row(until="▌ By Lemma 1")
    guide.next_row(until="▌ [1] Ida Vik")
    guide.next_row(until="Keep this work?")
    guide.next_row(until="Kept vik1998carrying")
    guide.next_row(until="BibTeX sent")
    assert reader.clipboard.startswith("@article{vik1998carrying,")
    return [quotation, formula]
