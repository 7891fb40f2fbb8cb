"""Reading, copying and quoting formulas."""

import json
import shutil
from pathlib import Path

import pytest

from paperreader.document.parsing import parse
from paperreader.domain.anchors import Anchors
from paperreader.domain.highlights import GONE, Highlight
from paperreader.reader.reading import Reading
from tests.pdfs import theory_paper, typeset
from tests.shared import needs
from tests.tui.driver import reading
from tests.tui.test_paper import FIND

pytestmark = needs("pdflatex")

STEP = r"\gamma \leq \sqrt{\frac{2H}{\mu}} + \sum_{i=1}^n \|x_i\|^2"
BODY = rf"""\par The step obeys \begin{{equation}} {STEP} \end{{equation}}
For \$5 this keeps $\sqrt{{2\gamma}}Z_k^2 < b$ small. Its crest is \[ c = \maltese \]"""


@pytest.fixture
def theory(stocked, tmp_path):
    (stocked / "pdfs").mkdir()
    return shutil.copy(theory_paper(tmp_path, BODY), stocked / "pdfs/muller2026kelp.pdf")


async def test_a_display_is_drawn_and_copied_and_a_doubt_goes_with_it(theory, workspace):
    async with reading(workspace, size=(80, 24)) as reader:
        await reader.press(*FIND, "p")
        await reader.until("The step obeys")
        await reader.press("/", *"step obeys", "enter", "j")
        assert "γ ≤  │── +  ∑  ‖xᵢ‖²" in reader.text and "(1)" in reader.text
        await reader.press("c")
        assert "The formula's LaTeX" in reader.text
        await reader.press("V")
        assert STEP in reader.text
        await reader.press("escape", "3", "j")
        assert "[?] This may be misread. Press i" in reader.text
        await reader.press("V")
        assert r"c = \text{?} \quad \text{[?]}" in reader.text


def test_quotations_the_vault_and_the_whole_text_carry_latex(theory, shell, workspace, tmp_path):
    sentence = r"For \$5 this keeps $\sqrt{2\gamma}Z_k^2 < b$ small."
    shell("highlight", "add", "Kelp000001", "For $5 this keeps √(2γ)·Zₖ² < b small.")
    shell("highlight", "add", "Kelp000001", "Its crest is c = ✠")
    shell("vault", "notes")
    for text in (Path("notes/muller2026kelp.md").read_text(), shell("read", "Kelp000001").stdout):
        assert sentence in text and r"$c = \text{?}$\[?\]" in text
    row = workspace.views.find("Kelp000001")
    sure, unsure = workspace.views.paper("Kelp000001").highlights
    quoted = workspace.writing.citations.quote(row, sure, "latex").text
    assert quoted.startswith(f"``{sentence}''") and typeset(tmp_path, quoted).exists()
    assert "may be misread" in workspace.writing.citations.quote(row, unsure, "apa").warnings[-1]
    blocks = json.loads(shell("read", "Kelp000001", "--json").stdout)["blocks"]
    assert {"tex": STEP, "is_sure": True} in [
        maths for block in blocks for maths in block.get("maths", [])
    ]


@pytest.mark.parametrize(
    ("stored", "source"),
    [
        (
            "For $5 this keeps √2γZ²ₖ < b small.",
            r"For \$5 this keeps $\sqrt{2\gamma}Z_k^2 < b$ small.",
        ),
        ("γ ≤ √ (2H)/µ + ⁿ∑ ∥xᵢ∥² (1) i=1", f"${STEP}$ (1)"),
    ],
)
def test_what_an_earlier_release_stored_among_formulas_is_found(theory, stored, source):
    document = parse(theory)
    anchor = Anchors(document).find(Highlight("a1", stored, 1, before="gone", after="too"))
    assert (anchor.highlight.with_maths, anchor.highlight.trouble) == (source, "")
    assert Reading(1, "a", document, f"1 {stored}").cursor == anchor.stretches[0][:2]


def test_a_highlight_with_other_words_is_not_found_among_formulas(theory):
    other = Highlight("a1", "For $5 this never keeps √2γZ²ₖ < b large.", 1, before="x", after="y")
    assert Anchors(parse(theory)).find(other).highlight.trouble == GONE
