"""Entries through the real bibtex and pdflatex."""

import json
import random
import re
import subprocess

import pytest

from paperreader.cite import styles
from paperreader.cite.latex import Latex
from paperreader.domain.paper import Paper
from paperreader.text.folding import squeezed
from paperreader.text.markup import plain
from tests.conftest import FUZZ
from tests.samples import import_paths
from tests.shared import DATA, SHARED, needs, needs_shared
from tests.soup import MARKUP_PIECES

needs_tex = needs("pdflatex", "bibtex")
DOCUMENT = (
    r"\documentclass{article}\begin{document}"
    r"\nocite{*}\bibliographystyle{plain}\bibliography{refs}\end{document}"
)


def bibtex(papers):
    return styles.write(papers, styles.STYLES["bibtex"])


def compiled(folder, entries):
    """The bibliography as the plain style sets it."""
    (folder / "refs.bib").write_text(entries, encoding="utf-8")
    (folder / "main.tex").write_text(DOCUMENT)
    latex = [
        "pdflatex",
        "-no-shell-escape",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-draftmode",
        "main",
    ]
    for command in (latex, ["bibtex", "main"], latex):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    return " ".join((folder / "main.bbl").read_text().split())


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("R&D at 5% for top_k #1", r"R\&D at 5\% for top\_k \#1"),
        ("$\\alpha$-Nets in $O(\\sqrt{T})$", r"$\alpha$-Nets in $O(\sqrt{T})$"),
        ("x² ≤ β", r"x$^{2}$ $\le$ $\beta$"),
        ("$\\textbf{FAST}$ Łoś", r"FAST {\L}o{\'s}"),
        ("\\input{secret}", r"{\textbackslash}input{\textbraceleft}secret{\textbraceright}"),
    ],
)
def test_titles_as_latex(source, latex):
    assert Latex(unicode=False).markup(source) == latex


@needs_tex
def test_capitals_survive_the_plain_style(tmp_path):
    paper = Paper(
        key="a",
        source_title="\\& Bayesian LLMs",
        authors=("Ada Test Jr.", "Research and Testing Team"),
    )
    text = compiled(tmp_path, bibtex([paper]).text)
    assert "Bayesian LLMs" in text and "Ada Test, Jr. and {Research and Testing Team}" in text


@needs_tex
@pytest.mark.parametrize("seed", range(FUZZ))
def test_any_title_and_name_compiles(tmp_path, seed):
    chance = random.Random(seed)

    def stirred():
        return "".join(chance.choices(MARKUP_PIECES, k=chance.randint(1, 14)))

    papers = [
        Paper(
            key=f"k{n}",
            source_title=f"${stirred()}$ {stirred()}",
            authors=(f"A{stirred()} {stirred()}b",),
            url=f"https://a.org/{stirred()}",
        )
        for n in range(500)
    ]
    assert compiled(tmp_path, bibtex(papers).text).count("\\bibitem") == len(papers)


@needs_tex
@needs_shared
def test_the_real_papers_compile(workspace, tmp_path, write):
    cases = json.loads((SHARED / "cases/citations.json").read_bytes())["cases"]
    paths = [
        DATA / "iclr2026.csv",
        DATA / "iclr2026-orals.json",
        DATA / "papercopilot",
        write("c.json", cases),
    ]
    import_paths(workspace, paths)
    rows = workspace.views.all_rows()
    text = compiled(tmp_path, workspace.writing.citations.cite(rows, "bibtex").text)
    items = dict(re.findall(r"\\bibitem\{([a-z0-9]+)\}(.*?)(?=\\bibitem|$)", text))
    assert len(items) == len(rows)
    for case, paper in zip(cases, workspace.views.papers(rows[-len(cases) :]), strict=True):
        assert paper.key.startswith(case["key_starts"]) and case["keeps"] in items[paper.key]


@needs_shared
def test_agreement_with_openreviews_own_bibtex(library):
    def facts(entry):
        fields = dict(re.findall(r"(?m)^\s*(\w+) ?= ?\{(.*)\},?$", entry))
        texts = (*fields["author"].split(" and "), fields["title"], fields["booktitle"])
        return re.search(r"\{\s*(\S+),", entry)[1], [squeezed(plain(text)) for text in texts]

    path = DATA / "papercopilot/colm2025.json"
    library.import_file(path)
    rows = json.loads(path.read_bytes())
    pairs = [(facts(bibtex([library.get(row["id"])]).text), facts(row["bibtex"])) for row in rows]
    differing = [pair for pair in pairs if pair[0] != pair[1]]
    assert len(differing) <= len(rows) * 0.02, differing
