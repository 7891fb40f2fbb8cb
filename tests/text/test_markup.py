import json
import re
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader.spans import Look
from paperreader.text.folding import squeezed, words
from paperreader.text.markup import plain, render
from tests.shared import SHARED, conference_rows, needs_shared
from tests.soup import markup_soup


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Up 5% on R&D, and 7\\% after.", "Up 5% on R&D, and 7% after."),
        ("If $n\\leq 10$ and $\\alpha\\in(0,1)$", "If n ≤ 10 and α ∈ (0,1)"),
        ("$\\frac{a+b}{2n}$ and $\\frac{1}{\\sqrt{T}}$", "(a+b)/(2n) and 1/√T"),
        ("$O(n\\log n)$, $x_i^2$, $d^{3/2}$, $p_{\\text{eff}}$", "O(n log n), xᵢ², d^(3/2), p_eff"),
        ("$\\mathbb{Z}^n$ and $\\hat{y}$", "ℤⁿ and ŷ"),
        ("From $3 to $40, or $5-$9.", "From $3 to $40, or $5-$9."),
        ("Some $\\sim$30 runs, $\\textbf{4$\\times$}$ faster", "Some ∼30 runs, 4× faster"),
        ("See https://a.org/my_project_pages--2~x.", "See https://a.org/my_project_pages--2~x."),
        ("\\href{https://a.org/x\\_y}{our page}", "our page (https://a.org/x_y)"),
        (
            "[code](https://a.org/c) for top_k and __init__",
            "code (https://a.org/c) for top_k and __init__",
        ),
        ("B* and D* take 2*3*4 steps with --fast", "B* and D* take 2*3*4 steps with --fast"),
        ("***Dro**pping* <i>it</i> <answer>", "Dropping it <answer>"),
        ("G\\\"odel, Erd\\H{o}s, \\v Simon\\'{\\i}k", "Gödel, Erdős, Šimoník"),
        ("\\mymodel{} beats \\base{large} on {0, 1}", "\\mymodel beats \\base{large} on {0, 1}"),
        ("As shown~\\cite{x} in 3--5 runs", "As shown [x] in 3–5 runs"),
        ("one\nline\n\ntwo\n- item", "one line\n\ntwo\n- item"),
        ("a\x1b[2Jb\x07c\x9b &#27; &lt;", "abc <"),
    ],
)
def test_reads_like_print(source, shown):
    assert plain(source) == shown


def test_emphasis_becomes_style():
    spans = render("a **b** \\emph{c} `d` $\\textbf{e}$")
    assert [(span.text.strip(), span.look) for span in spans if span.look] == [
        ("b", Look.BOLD),
        ("c", Look.ITALIC),
        ("d", Look.CODE),
        ("e", Look.BOLD),
    ]


def test_folding_ignores_case_accents_and_keeps_signs():
    assert words("Łukasz’s Naïve C++ π² 模型") == [
        "lukasz",
        "s",
        "naive",
        "c++",
        "pi",
        "2",
        "模",
        "型",
    ]


@given(markup_soup | st.text())
def test_any_text_renders_without_control_characters(source):
    assert not any(unicodedata.category(char) == "Cc" for char in plain(source).replace("\n", ""))


@given(markup_soup, markup_soup)
def test_a_word_between_any_markup_survives(before, after):
    assert "lighthouse" in squeezed(plain(f"{before} x x lighthouse {after}")) or re.search(
        r"\\(begin|end|color|textcolor|mathbb|mathcal|href)", before
    )


@pytest.mark.parametrize(
    "unit", ["{", "$a", "**a ", "\\textbf{", "\\(", "[a](", "`a", "_a ", "$x^{"]
)
def test_work_grows_in_step_with_hostile_input(unit):
    def calls(count):
        made = []
        sys.setprofile(lambda *_: made.append(None))
        try:
            plain(unit * count)
        finally:
            sys.setprofile(None)
        return len(made)

    calls(10)
    assert calls(3000) < 12 * calls(300)


@needs_shared
def test_the_shared_cases():
    def bare(text):
        return unicodedata.normalize("NFC", text).replace(" ", "")

    for case in json.loads((SHARED / "cases/text.json").read_bytes())["cases"]:
        assert bare(plain(case["source"])) in map(bare, case["shows"])


@needs_shared
def test_real_abstracts_lose_no_word_and_show_few_commands():
    not_prose = re.compile(r"\\(?:begin|end|textcolor|color)\{\w+\}|\\[a-zA-Z]+|&\w+;")
    rows, raw = conference_rows(), 0
    for row in rows:
        shown = plain(row["abstract"])
        letters = squeezed(shown)
        written = re.findall("[a-zA-Z]{3,}", not_prose.sub(" ", row["abstract"]))
        assert [word for word in written if word.lower() not in letters] == []
        raw += bool(re.search(r"\\[a-zA-Z]", shown))
    assert raw < len(rows) / 100
