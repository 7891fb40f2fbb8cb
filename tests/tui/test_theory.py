"""Reading a theory paper: what a sentence names, the way there and back, and paging."""

import random
import shutil

import pytest

from paperreader.document.parsing import parse
from paperreader.domain.mentions import Mentions
from paperreader.system.desktop.pictures import Display
from paperreader.tui.paper.graphics import Graphics
from paperreader.tui.render.typeset import text_of
from tests.conftest import FUZZ
from tests.pdfs import theory_paper
from tests.shared import needs
from tests.tui.driver import reading
from tests.tui.test_paper import FIND

pytestmark = needs("pdflatex")

PROSE = "The water is cold in the bay, and nobody who has been in it will say otherwise. " * 4
STEPS = r"By Lemma~\ref{l} and (\ref{e}) the tide turns, as \cite{a} found. " + PROSE + "\n\n"
BODY = rf"""
\begin{{lemma}}\label{{l}} If the moon is full, then
\begin{{equation}}\label{{e}} h \leq \frac{{m}}{{2}} \end{{equation}} holds at noon. \end{{lemma}}
\subsection{{Waves}}\label{{s}} {PROSE} We need only Lemma~\ref{{l}} for the rest.
The counts are in Table~\ref{{t}}. Waves are the matter of Section~\ref{{s}}.\footnote{{Or swells.}}
There are two cases: (1) it rains, and so on. It is Lemma 1 of Vik (1998) that we improve.
\begin{{table}}[h]\caption{{Otters by bay.}}\label{{t}}\begin{{tabular}}{{lr}}\hline
Bay & Otters \\ \hline North & 12 \\ South & 7 \\ \hline \end{{tabular}}\end{{table}}

{STEPS * 12}
\begin{{thebibliography}}{{9}}\bibitem{{a}} Ida Vik. {PROSE}\end{{thebibliography}}
\section*{{End}}"""
LEMMAS = r"\newtheorem{lemma}{Lemma}"


@pytest.fixture(scope="module")
def typeset_paper(tmp_path_factory):
    return theory_paper(tmp_path_factory.mktemp("theory"), BODY, LEMMAS)


@pytest.fixture
def theory(stocked, typeset_paper):
    (stocked / "pdfs").mkdir()
    return shutil.copy(typeset_paper, stocked / "pdfs/muller2026kelp.pdf")


async def open_paper(reader):
    await reader.press(*FIND, "p")
    while not ((paper := reader.app.browser.reading) and paper.document.is_whole):
        await reader.pilot.pause(0.02)
    await reader.press()
    return paper


@pytest.mark.parametrize("links", ["", r"\usepackage{hyperref}"])
def test_names_lead_to_their_targets_and_lists_and_other_papers_lead_nowhere(tmp_path, links):
    blocks = parse(theory_paper(tmp_path, BODY, links + LEMMAS)).blocks
    mentions = Mentions(blocks)
    targets = [mention.target for at in range(len(blocks)) for mention in mentions.named_in(at)]
    assert [(target.name, blocks[target.spot.block].text[:11]) for target in targets[:7]] == [
        ("Lemma 1", "Lemma 1 If "),
        ("Table 1", "Bay    Otte"),
        ("Section 1.1", "1.1 Waves"),
        ("Footnote 1", "¹ Or swells"),
        *[("Lemma 1", "Lemma 1 If "), ("Equation (1)", "h ≤ m/2 (1)"), ("Lemma 1", "Lemma 1 If ")],
    ]
    assert any(block.links for block in blocks) == bool(links)


async def test_what_a_sentence_names_is_previewed_and_f_goes_there_and_esc_back(theory, workspace):
    async with reading(workspace, (80, 24)) as reader:
        paper = await open_paper(reader)
        await reader.press("/", *"need only", "enter")
        start = paper.cursor
        assert "╌\n" in reader.text.replace(" ", "")
        assert "Lemma 1 If the moon is full, then h ≤ m/2 (1) holds at noon." in reader.text
        await reader.press("F")
        assert paper.block.text.startswith("Lemma 1 If") and "esc goes back" in reader.text
        await reader.press("escape")
        assert paper.cursor == start
        await reader.press("j", "F", "c")
        assert paper.block.label == "Table 1" and "Table 1 " in reader.text.split("\n")[-2]
        await reader.press("V")
        assert r"North & 12 \\" in reader.text
        await reader.press("escape", "/", *"tide turns", "enter", "F", "down", "enter")
        assert paper.block.kind == "formula"
        await reader.press("escape", "escape")
        assert paper.block.text[slice(*paper.sentence)] == "The counts are in Table 1."
        await reader.press("?")
        assert "Next and previous sentence" in reader.text and "Keep or dismiss" not in reader.text


@pytest.mark.parametrize("seed", range(2 * FUZZ))
async def test_paging_shows_every_line_on_some_screen(theory, workspace, monkeypatch, seed):
    chance = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(Graphics, "display", Display("sixel"))
    size = chance.randrange(107 if seed % 2 else 30, 190), chance.randrange(9, 50)
    async with reading(workspace, size) as reader:
        await open_paper(reader)
        text = reader.app.screen.query_one("PaperText")
        assert reader.app.screen.query_one("PicturePane").display == bool(seed % 2)
        for start, key in (("g", "space"), ("G", "ctrl+u")):
            await reader.press(start)
            seen, tops = set(), []
            while tops[-2:-1] != [text.top]:
                lines = text._set()
                for row, strip in enumerate(text.draw(*text.size)):
                    if (number := text.top + row) < len(lines):
                        paragraph, first, end, _ = lines[number]
                        words = text_of(text._paragraphs[paragraph].runs)[first:end].strip()
                        seen |= {number} if words in strip.text and "╌" not in strip.text else set()
                tops.append(text.top)
                await reader.press(key)
            assert seen == set(range(len(lines)))
