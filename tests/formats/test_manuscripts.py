"""What a manuscript cites, and which files are read to find that out."""

import json
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from paperreader import PaperReaderError
from paperreader.formats.manuscripts import latex, read_manuscript
from tests.shared import needs


def project(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_manuscript(Path(next(iter(files))))


# Each of these cites a and b, and nothing else.
NATBIB = [
    r"\cite{a,b}",
    "\\citep[see][p.~{[}3{]}]{ a ,% x\n b }",
    r"\Citet*{a} \citeauthor {b} \citetext{x} \setcitestyle{round} \defcitealias{x}{X}",
    r"\nocite{a} 5\% \citealp{b} % \cite{x}",
    r"\verb|\cite{x}| \begin{verbatim}\cite{x}\end{verbatim} \cite{a}\\% \cite{x}" "\n\\cite{b}",
    r"\iffalse \ifx a b \cite{x} \else \cite{x} \fi \else \cite{a} \fi \cite{b}",
    r"\newif\iflong \longtrue \iflong \cite{a} \else \cite{x} \fi \longfalse \iflong \cite{x}\fi"
    r"\cite{b} $x \iff y$",
    "\\if0 \\cite{x} \\fi \\cite{a,b}",
    r"\newcommand{\see}[2][]{(\citealt[#1]{#2})} \newcommand\unused{\cite{x}} \see{a} \see[1]{b}",
    r"\newcommand{\todo}[1]{} \todo{\cite{x}} \def\ours{b} \cite{a,\ours}",
    r"\let\oldcite\cite \renewcommand{\cite}[1]{\oldcite{#1}} \let\c\citep \cite{a} \c{b}",
    r"\newcommand{\needcite}[1]{[#1]} \needcite{x} \cite{a}{\bf x} \cite{b}",
]
OTHERS = [
    r"\parencites(pre)(post)[3]{a}[see][8]{b} and {x}",
    r"\autocite*[1]{a} \footfullcite{b} \nocite{*} \DeclareCiteCommand{x}",
    r"\volcite[see]{2}[5]{a} \Textcites{b}",
    r"\textcquote[3]{a}{x} \begin{displaycquote}[4]{b}x\end{displaycquote}",
    r"\cite<e.g.,>[p. 3]{a} \citeA{b}",
    r"\url{https://example.org/a%20b} \cite{a} \begin{comment}\cite{x}\end{comment} \cite{*b}",
    r"\cite{a} \ifthenelse{1=1}{\cite{b}}{} \end{document} \cite{x}",
    "\\cite{a,b}\n\\endinput\n\\cite{x}",
]


@pytest.mark.parametrize("text", NATBIB + OTHERS)
def test_the_commands_that_cite(text):
    assert list(project({"main.tex": text}).cited) == ["a", "b"]


@needs("pdflatex")
@pytest.mark.parametrize("text", NATBIB)
def test_tex_itself_finds_the_same(text):
    preamble = r"\documentclass{article}\usepackage{natbib}\begin{document}"
    manuscript = project({"main.tex": f"{preamble}{text}\n\\end{{document}}"})
    subprocess.run(["pdflatex", "-interaction=batchmode", "-draftmode", "main"], check=True)
    listed = ",".join(re.findall(r"\\citation\{(.*)\}", Path("main.aux").read_text()))
    assert set(manuscript.cited) == {key.strip() for key in listed.split(",")}


def test_files_are_found_as_tex_finds_them_and_each_key_has_its_line():
    manuscript = project(
        {
            "paper/main.tex": "\\documentclass{book}\\input{../macros}\\begin{document}\n"
            "\\include{one.v2}\\input plain\n\\import{parts/}{two}\\subfile{sub/four}\n"
            "\\chap{five}\\cite{last,\n very}\\bibliography{../shared,own.bib}\\end{document}",
            "macros.tex": r"\newcommand{\chap}[1]{\input{parts/#1}}",
            "paper/one.v2.tex": "\n\\cite{one}",
            "paper/plain.tex": "café \\cite{plain}".encode("latin-1"),
            "paper/parts/two.tex": r"\cite{two}\subimport{deep/}{three.tex}",
            "paper/parts/deep/three.tex": "\ufeff\r\n\r\n\\cite{three}",
            "paper/sub/four.tex": r"\documentclass[../main]{subfiles}\begin{document}\input{near}"
            r"\end{document}\cite{x}",
            "paper/sub/near.tex": r"\cite{four}",
            "paper/parts/five.tex": r"\cite{five}",
        }
    )
    assert {key: str(place) for key, place in manuscript.cited.items()} == {
        "one": "paper/one.v2.tex, line 2",
        "plain": "paper/plain.tex, line 1",
        "two": "paper/parts/two.tex, line 1",
        "three": "paper/parts/deep/three.tex, line 3",
        "four": "paper/sub/near.tex, line 1",
        "five": "paper/parts/five.tex, line 1",
        "last": "paper/main.tex, line 4",
        "very": "paper/main.tex, line 5",
    }
    assert list(map(str, manuscript.bibliographies)) == ["shared.bib", "paper/own.bib"]
    assert not manuscript.troubles


def test_a_circle_of_inputs_ends():
    files = {"main.tex": r"\input{a}\cite{m}", "a.tex": r"\input{main}\input{./a}\cite{a}"}
    assert list(project(files).cited) == ["a", "m"]


def test_only_manuscripts_and_bibliographies_are_read_and_the_others_are_named():
    Path("secret.txt").write_text(r"\cite{secret}")
    for name in ("link.tex", "link.bib"):
        Path(name).symlink_to("secret.txt")
    text = "\\input{secret.txt}\n\\input{link}\n\\input{gone}\n\\input{wide}\n\\bibliography{link}"
    manuscript = project({"main.tex": text, "wide.tex": r"\cite{w}".encode("utf-16")})
    assert not manuscript.cited and not list(manuscript.bibliography_texts())
    assert manuscript.troubles == [
        "main.tex, line 1: secret.txt is not a manuscript, and was not read.",
        "main.tex, line 2: link.tex is not a manuscript, and was not read.",
        "main.tex, line 3: There is no file gone.tex.",
        "main.tex, line 4: wide.tex is not UTF-8 text. Save it as that.",
        "main.tex, line 5: link.bib is not a .bib file, and was not read.",
    ]


def test_macros_that_double_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(latex, "_MOST_EXPANDED_CHARACTERS", 100_000)
    names = ["m" + "x" * count for count in range(40)]
    text = "".join(rf"\def\{a}{{\{b}\{b}}}" for a, b in pairwise(names))
    with pytest.raises(PaperReaderError, match="limit of 100,000 characters"):
        project({"main.tex": text + r"\m"})
    assert list(project({"main.tex": r"\def\a{x\a}\def\b{\b}\a\b\cite{a}"}).cited) == ["a"]


MARKDOWN = """---
title: Herons
bibliography:
  - ../shared.bib
  - "own file.json"
nocite: '@unseen'
references: [{id: inline, title: Own}]
---
As @a says [see -@b:1, p. 3; @{c.}], and @inline. Write to ada@example.org, or \\@x.
`@x` <!-- @x --> $a @x$ [link](https://example.org/@x) costs $5 and @d_e. See @fig:one.[^1]

```python
@x
```
[^1]: A note.

    It cites @f.
"""


def test_pandocs_citations_and_bibliographies():
    manuscript = project({"paper/main.md": MARKDOWN})
    lines = {key: place.line for key, place in manuscript.cited.items()}
    assert lines == {"unseen": 6, "a": 9, "b:1": 9, "c.": 9, "inline": 9, "d_e": 10, "f": 17}
    assert list(map(str, manuscript.bibliographies)) == ["shared.bib", "paper/own file.json"]
    assert (manuscript.title, manuscript.own_keys) == ("Herons", {"inline"})


@needs("pandoc")
def test_pandoc_itself_finds_the_same():
    keys = set(project({"main.md": MARKDOWN}).cited)
    tree = subprocess.run(["pandoc", "-t", "json", "main.md"], capture_output=True, check=True)
    theirs = re.findall(r'"citationId": "([^"]+)"', json.dumps(json.loads(tree.stdout)))
    assert keys == set(theirs) - {"fig:one"}
