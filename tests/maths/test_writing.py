"""From a formula's tree to a line, to two dimensions, and to LaTeX."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from paperreader.maths.display import display_tile
from paperreader.maths.in_text import as_source, in_unicode, rewritten
from paperreader.maths.line import inline_spans
from paperreader.maths.tex import checked
from paperreader.maths.tree import parse_formula
from paperreader.spans import Look, joined
from tests.pdfs import typeset
from tests.shared import needs
from tests.soup import MARKUP_PIECES, markup_soup, soup

PIECES = [r"\begin{cases}", r"\end{cases}", r"\begin{aligned}", r"\substack{", r"\underbrace"]
PIECES += [r"\sum", r"\overset", r"\left(", r"\right)", r"\overline", r"\binom", "=", "+"]
maths_soup = soup(MARKUP_PIECES + PIECES * 2)


def drawn(tex, width=70):
    lines = display_tile(parse_formula(tex), width).lines
    return "\n" + "\n".join(joined(line).rstrip() for line in lines)


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"\sqrt{2\gamma}Z_k", "√(2γ)·Zₖ"),
        (r"\sqrt{\frac{2H}{\mu}}", "√(2H/μ)"),
        (r"\frac{\sqrt{2H}}{\mu}", "√(2H)/μ"),
        (r"\frac{1}{2}\Delta^{\top}", "(1/2)Δᵀ"),
        (r"\frac{1-p}{p}8\mu", "((1-p)/p)8μ"),
        (r"\frac{1}{3(k+1)} + \log\frac{a}{b}", "1/(3(k+1)) + log(a/b)"),
        (r"\frac{1}{\lambda|D|}", "1/(λ|D|)"),
        (r"\alpha^2\mu^2", "α²μ²"),
        (r"x_{b}c + x_{bc} + e^{x_1^2}", "x_b c + x_bc + e^(x₁²)"),
        (r"\widehat{ab} + \hat{x}_i", "hat(ab) + x̂ᵢ"),
        (r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}^{-1}", "[a, b; c, d]⁻¹"),
        (r"\begin{cases} 1 & x>0 \\ 0 & \text{else} \end{cases}", "{1, x > 0; 0, else}"),
    ],
)
def test_a_line_has_one_reading(tex, line):
    assert joined(inline_spans(parse_formula(tex))) == line


def test_bold_and_italic_letters_differ_in_a_fraction_too():
    spans = inline_spans(parse_formula(r"\frac{\mathbf{V}}{V}"))
    assert [span.look for span in spans if span.text == "V"] == [Look.BOLD, Look.ITALIC]


def test_fractions_roots_limits_and_brackets_take_two_dimensions():
    tex = (
        r"\gamma \leq \left(\sqrt{\frac{2H}{\mu}}\right)^{-1} + \sum_{i=1}^{n} \|x_i\|^2 \pi_\theta"
    )
    assert (
        drawn(tex)
        == """
    ⎛ ┌──⎞−1
    ⎜ │2H⎟      n
γ ≤ ⎜ │──⎟   +  ∑  ‖xᵢ‖²π
    ⎝╲│μ ⎠     i=1       θ"""
    )


def test_cases_matrices_and_braces():
    tex = r"""\underbrace{a+b}_{c} = \begin{cases} 1 & \text{if}\ x \\ 0 & \text{else} \end{cases}
    \begin{pmatrix} 1 & 20 \\ 30 & 4 \end{pmatrix}"""
    assert (
        drawn(tex)
        == """
a + b = ⎧ 1  if x⎛1   20⎞
╰─┬─╯   ⎩ 0  else⎝30  4 ⎠
  c"""
    )


def test_a_wide_formula_breaks_at_its_relations():
    tex = r"f(a + b) + g(c) = h(a, b) + h(b, c) \leq 2h(a + b + c)"
    assert drawn(tex, 30) == "\nf(a + b) + g(c)\n  = h(a, b) + h(b, c)\n  ≤ 2h(a + b + c)"


def test_rows_are_aligned_at_their_relations():
    tex = r"\begin{aligned} f(x) & = a \\ & \leq b \end{aligned}"
    assert drawn(tex) == "\nf(x) = a\n     ≤ b"


@given(maths_soup, st.integers(8, 80))
def test_any_formula_is_a_rectangle_that_fits_or_is_refused(source, width):
    tile = display_tile(parse_formula(checked(source)), width)
    assert tile is None or {cell_len(joined(line)) for line in tile.lines} == {tile.width} <= set(
        range(width + 1)
    )


@given(st.integers(20, 80))
def test_no_term_is_lost_at_any_width(width):
    terms = [rf"\frac{{{n}00}}{{\sqrt{{{n}01 + x}}}}" for n in range(1, 9)]
    tex = rf"y = \left[\frac{{{' + '.join(terms[:5])}}}{{z}} - {' - '.join(terms[5:])}\right]^2"
    tile = display_tile(parse_formula(tex), width)
    shown = "".join(map(joined, tile.lines if tile else [inline_spans(parse_formula(tex))]))
    assert sorted(re.findall(r"\d{3}", shown)) == sorted(re.findall(r"\d{3}", tex))


@pytest.mark.parametrize("command", ["input", "def", "write18", "href", "catcode", "csname"])
def test_only_our_own_commands_are_written(command):
    source = rf"$a \{command}{{b}} \text{{\{command} c}} ^^5c$ and \${command}"
    assert f"\\{command}" not in rewritten(source) and "^^" not in rewritten(source)


@given(markup_soup)
def test_plain_text_is_never_taken_for_a_formula(text):
    assert in_unicode(as_source(text)) == text


@needs("pdflatex")
def test_whatever_is_written_compiles(tmp_path):
    written = []

    @given(maths_soup)
    def collect(source):
        written.append(checked(source))

    collect()
    body = "\n\n".join(f"${tex or '{}'}$" for tex in written)
    assert typeset(tmp_path, body, preamble=r"\usepackage{amsmath,amssymb}").exists()


def test_tall_brackets_stay_tall_when_a_formula_is_written_anew():
    tex = r"\min \left\{\left(\frac{a}{b}\right)^2, c\right\} + \left[d\right]"
    assert checked(tex) == tex and checked(r"a \right) \left[b") == "a ) [b"


@pytest.mark.parametrize(
    ("source", "written"), [("x^2'", "x^2{}'"), ("x'_i'", "x'_i{}'"), ("x''^2_i", "x''^2_i")]
)
def test_a_prime_never_makes_a_second_superscript(source, written):
    assert checked(source) == written
