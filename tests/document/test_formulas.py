"""From the glyphs of a PDF to LaTeX. TeX sets each formula, and it must come back as typed."""

import importlib.util
import tempfile
from pathlib import Path

import pypdf
import pytest
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, StreamObject

from paperreader.document.parsing import parse
from paperreader.maths.glyphs import UNKNOWN, Face, Glyph, Rule
from paperreader.maths.recovery import MOST_GLYPHS, recover
from tests.pdfs import theory_paper, typeset
from tests.shared import DATA, SHARED, needs, needs_shared

pytestmark = needs("pdflatex")

# The scoring tool would install it there, but tests fetch nothing.
KATEX = Path(tempfile.gettempdir(), "katex-0.16.22")
INLINE = [
    r"\sqrt{2\gamma}Z_k + \sqrt{2}",
    r"\frac{1}{2}\Delta^{\top} - \sqrt{\frac{2H}{\mu}}",
    r"\alpha^2\mu^2 + e^{x_{i_j}^{2^n}}",
    r"w \mapsto \vec{S} \neq \overrightarrow{AB}",
    r"\mathbf{V} = V\boldsymbol{\theta} \in \mathbb{R}^{\mathcal{D}} \times \mathfrak{g}",
    r"\phi + \varphi \leqslant \epsilon\varepsilon\ell",
    r"\hat{y}_i' \notin \widetilde{W} \cup \overline{AB}",
    r"\sum_{i=1}^n \|x_i\|_2 \lesssim \max_j \log n",
]
DISPLAYED = [
    r"\left(\sum_{i=1}^n \frac{a_i}{b}\right)^{-1} \in \mathbb{R}^{C\times C}",
    r"\left(\sum_{i=1}^n a_i\right)\left(\sum_{j=1}^m b_j\right) = \sqrt[{3}]{\frac{x}{y}}",
    r"\left\|\frac{a}{b}\right\|_F + c\left\|\frac{d}{e}\right\|_F \overset{(a)}{\leq} 1",
    r"x \leq \sqrt{\sum_{s=1}^l \sum_{t=1}^l q_{st}^2}",
    r"A = \begin{bmatrix} a & 0 & 1 \\ b_1 & c^2 & 2 \\ 3 & 4 & d \end{bmatrix} \binom{n}{k}",
    r"f(x) = \begin{cases} \frac{1}{2} & \text{for all}\ x \\ 0 & x < 0 \end{cases}",
    r"\underbrace{a + b + c}_d = \int_0^{\infty} g + \sum_{\substack{i<j \\ k}} h",
    r"\begin{aligned} f(x) & = \frac{a + b}{c} \\ & \leq \lim_{n\to\infty} d_n \end{aligned}",
    r"\mathbb{E}_{(M_{tq}^{(s)},N_t)} \left[\frac{1}{1 + \frac{1}{x}}\right] = b_j^{\frac{1}{p}}",
]


def bare(tex):
    return tex.replace("\\ ", "").replace("\\,", "").replace(" ", "")


def formulas(document):
    return [(bare(maths.tex), maths.is_sure) for block in document.blocks for maths in block.maths]


def body_of(inline, displayed):
    sentences = [f"Each wave obeys ${tex}$ on a calm day, as all sailors know." for tex in inline]
    return " ".join([*sentences, *(rf"It follows that \[{tex}\] as well." for tex in displayed)])


def test_formulas_come_back_as_they_were_typed(tmp_path):
    document = parse(theory_paper(tmp_path, body_of(INLINE, DISPLAYED)))
    assert formulas(document) == [(bare(tex), True) for tex in INLINE + DISPLAYED]
    assert sum(block.kind == "formula" for block in document.blocks) == len(DISPLAYED)


def test_each_number_has_its_own_block_and_is_no_part_of_the_latex(tmp_path):
    body = r"So \begin{align} a &= b + c \\ d &= e \nonumber \\ &= f \end{align} with $d > 0$."
    blocks = parse(theory_paper(tmp_path, body)).as_json()["blocks"]
    assert [(block["label"], block["maths"]) for block in blocks if block["kind"] == "formula"] == [
        ("1", [{"tex": "a = b + c", "is_sure": True}]),
        ("2", [{"tex": r"\begin{aligned} d & = e \\ & = f \end{aligned}", "is_sure": True}]),
    ]


def test_rules_that_are_no_fraction_bars(tmp_path):
    body = r"""We call zero\_grad first.\par\noindent\begin{tabular}{c} The server: \\ \hline
    computes $g$ \end{tabular}\par"""
    text = " ".join(block.text for block in parse(theory_paper(tmp_path, body)).blocks)
    assert "zero_grad" in text and "The server:" in text and "/" not in text


def test_a_slanted_fraction_is_no_exponent(tmp_path):
    body = r"So $a + \raisebox{.5ex}{$\scriptstyle b$}\!/\!{\scriptstyle c}$ it is."
    assert formulas(parse(theory_paper(tmp_path, body))) == [(r"a+\frac{b}{c}", True)]


def test_a_line_of_prose_under_a_display_stays_prose(tmp_path):
    long = " + ".join(rf"\alpha_{n}\beta_{n}" for n in range(1, 10))
    document = parse(theory_paper(tmp_path, rf"So \[ a = b \] with $c = {long}$ and so on."))
    assert [block.text for block in document.blocks if block.kind == "formula"] == ["a = b"]


def test_a_glyph_with_no_command_is_marked_in_the_text(tmp_path):
    document = parse(theory_paper(tmp_path, r"So $a \eqcirc b$, and \[ c = \maltese + d \] too."))
    assert formulas(document) == [(r"a\text{?}b", False), (r"c=\text{?}+d", False)]
    assert "a ≖ b[?]" in document.blocks[1].text


def test_a_file_with_new_codes_and_a_wrong_table_is_read_by_its_glyph_names(tmp_path):
    """This is how macOS's Preview saves a paper."""
    writer = pypdf.PdfWriter(clone_from=theory_paper(tmp_path, r"So $\sigma + \epsilon = 1$."))
    writer.add_metadata({"/Producer": "macOS Quartz PDFContext"})
    fonts = (font.get_object() for font in writer.pages[0]["/Resources"]["/Font"].values())
    font = next(font for font in fonts if "CMMI10" in font["/BaseFont"])
    names = [NumberObject(15), NameObject("/epsilon1"), NumberObject(27), NameObject("/sigma")]
    font[NameObject("/Encoding")] = DictionaryObject(
        {NameObject("/Differences"): ArrayObject(names)}
    )
    table = StreamObject()
    table.set_data(b"begincmap 2 beginbfchar <0f> <03c9> <1b> <03b5> endbfchar endcmap")
    font[NameObject("/ToUnicode")] = writer._add_object(table)
    writer.write(tmp_path / "saved.pdf")
    assert formulas(parse(tmp_path / "saved.pdf")) == [(r"\sigma+\epsilon=1", True)]


def glyph(char, left, baseline=0.0, size=10.0):
    return Glyph(
        char, Face.ITALIC, size, left, left + size / 2, baseline, baseline - 0.7 * size, baseline
    )


@pytest.mark.parametrize(
    "marks",
    [
        [glyph("x", 5 * n) for n in range(MOST_GLYPHS + 1)],
        [glyph("x", 5 * n, -4 * n, 7) for n in range(MOST_GLYPHS)],
        [glyph("x", 0), glyph(UNKNOWN, 5)],
        [glyph("x", 0), Rule(30, 60, -2), glyph("y", 70)],
    ],
    ids=["too long", "too deep", "no name", "a stray rule"],
)
def test_what_is_absurd_or_does_not_fit_is_unsure(marks):
    assert not recover(marks).is_sure


@needs_shared
@pytest.mark.skipif(not KATEX.is_dir(), reason=f"needs KaTeX in {KATEX}")
@pytest.mark.parametrize(
    ("name", "display", "inline", "wrong", "doubted"),
    [("iclr-style", 0.92, 0.95, 0.02, 0.08), ("many-fonts", 0.85, 0.90, 0.04, 0.15)],
)
def test_the_real_formulas_meet_the_targets(name, display, inline, wrong, doubted):
    spec = importlib.util.spec_from_file_location("formulas", SHARED / "tools/formulas.py")
    spec.loader.exec_module(tool := importlib.util.module_from_spec(spec))

    def read(path):
        return [
            maths for block in parse(path).as_json()["blocks"] for maths in block.get("maths", [])
        ]

    scores = tool.scores(DATA / "formulas" / name, read)
    assert scores["display"] >= display and scores["inline"] >= inline
    assert scores["wrong"] <= wrong and scores["doubted"] <= doubted


@needs_shared
def test_all_latex_of_the_real_papers_compiles(tmp_path):
    documents = map(parse, sorted((DATA / "pdfs").glob("*.pdf")))
    written = {
        maths.tex for document in documents for block in document.blocks for maths in block.maths
    }
    body = "\n\n".join(f"${tex}$" for tex in sorted(written))
    assert len(written) > 2000
    assert typeset(tmp_path, body, preamble=r"\usepackage{amsmath,amssymb}").exists()
