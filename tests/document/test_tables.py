"""A table from the page to its cells, to the screen, and to LaTeX and Markdown."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader.cite.tables import table_text
from paperreader.document.parsing import parse
from paperreader.spans import Look
from paperreader.tui.paper.table import table_lines
from paperreader.tui.render.typeset import text_of, width_of
from tests.pdfs import theory_paper, typeset
from tests.shared import needs

pytestmark = needs("pdflatex")

SENTENCE = "The otters count the urchins in the bay before the divers have come back for lunch."
BODY = rf"""
\begin{{table}}[t]\centering\caption{{Counts.}}\begin{{tabular}}{{llcccc}}\toprule
 & & \multicolumn{{2}}{{c}}{{North}} & \multicolumn{{2}}{{c}}{{South}} \\
 \cmidrule(lr){{3-4}} \cmidrule(lr){{5-6}}
Season & Way & Otters & Seals & Otters & Seals \\ \midrule
 & By eye & 101 & \underline{{102}} & 103 & 104 \\
Spring & R\&D & \textbf{{201}} & 202 & $\sqrt{{n}}$ & 204 \\
 & Drone & 301 & & 303 & 304 \\ \bottomrule \end{{tabular}}\end{{table}}
\begin{{figure}}[t]\centering\rule{{5cm}}{{2cm}}\caption{{A forest.}}\end{{figure}}
\begin{{table}}[t]\centering
\caption{{Sayings of the divers, of which the \underline{{second best}} is last.}}
\begin{{tabular}}{{lp{{4cm}}p{{3cm}}}}\toprule
Who & What & Why \\ \midrule Ida & {SENTENCE} & They are hungry at all times of the day. \\
Bo & Nothing. & {SENTENCE} \\ \bottomrule \end{{tabular}}\end{{table}}
\newpage Each of these is a figure of its own, as the last of them shows in a box.
\begin{{figure}}[h]\fbox{{\parbox{{10cm}}{{{SENTENCE} {SENTENCE}\par Answer in one word.}}}}
\caption{{The prompt.}}\end{{figure}}
"""


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    path = theory_paper(tmp_path_factory.mktemp("tables"), BODY, r"\usepackage{booktabs}")
    return {block.label: block for block in parse(path).blocks if block.kind != "caption"}


def test_cells_keep_their_groups_labels_bold_and_underlining(blocks):
    table = blocks["Table 1"].table
    assert blocks["Table 1"].as_json()["rows"] == [
        ["", "", "North", "", "South", ""],
        ["Season", "Way", "Otters", "Seals", "Otters", "Seals"],
        ["Spring", "By eye", "101", "102", "103", "104"],
        ["", "R&D", "201", "202", "√n", "204"],
        ["", "Drone", "301", "", "303", "304"],
    ]
    assert [cell[:2] for cell in table.rows[0]] == [(2, 4), (4, 6)] and table.is_sure
    looks = {cell.text: cell.passage.spans[0].look for row in table.rows for cell in row}
    assert (looks["102"], looks["201"], looks["103"]) == (Look.UNDERLINE, Look.BOLD, Look.PLAIN)
    assert not blocks["Figure 1"].text  # It has not swallowed the table above it.


def test_sentences_stay_in_their_cells_and_a_figure_of_text_has_its_text(blocks):
    assert blocks["Table 2"].table.texts()[1:] == [
        ["Ida", SENTENCE, "They are hungry at all times of the day."],
        ["Bo", "Nothing.", SENTENCE],
    ]
    assert blocks["Figure 2"].table.texts() == [[f"{SENTENCE} {SENTENCE}"], ["Answer in one word."]]


def test_a_wide_table_goes_on_below_with_its_headings_and_the_names_of_its_rows(blocks):
    lines = [text_of(line).rstrip() for line in table_lines(blocks["Table 1"].table, 34)]
    assert lines[:2] + lines[7:11] == [
        "                ─── North ───",
        "Season  Way     Otters  Seals",
        "                ─── South ───",
        "Season  Way     Otters  Seals",
        "─────────────────────────────",
        "Spring  By eye  103     104",
    ]


@given(st.integers(8, 100), st.sampled_from(["Table 1", "Table 2", "Figure 2"]))
def test_at_any_width_the_lines_fit_and_no_digit_or_letter_is_lost(blocks, width, label):
    lines = table_lines(blocks[label].table, width)
    shown, given = "".join(map(text_of, lines)), blocks[label].text
    assert max(map(width_of, lines)) <= width
    assert all(shown.count(char) >= given.count(char) for char in set(re.findall(r"\w", given)))


def test_a_table_is_copied_as_latex_that_compiles_or_as_markdown(blocks, tmp_path):
    latex = table_text(blocks["Table 1"].table, "bibtex").text
    assert r" & R\&D & \textbf{201} & 202 & $\sqrt{n}$ & 204 \\" in latex
    assert r"\multicolumn{2}{c}{North}" in latex and r"\underline{102}" in latex
    assert typeset(tmp_path, latex + table_text(blocks["Table 2"].table, "apa").text).exists()
    assert table_text(blocks["Table 1"].table, "markdown").text.split("\n")[:4] == [
        "| Season | Way | North Otters | North Seals | South Otters | South Seals |",
        "| --- | --- | --- | --- | --- | --- |",
        "| Spring | By eye | 101 | <u>102</u> | 103 | 104 |",
        r"|  | R&D | **201** | 202 | $\sqrt{n}$ | 204 |",
    ]


@pytest.mark.parametrize("style", ["latex", "markdown"])
def test_a_doubt_goes_with_the_copy(blocks, style):
    copied = table_text(blocks["Table 1"].table._replace(is_sure=False), style)
    assert "wrong cell" in copied.text and "wrong cell" in copied.warnings[0]


def test_cells_that_fit_no_grid_are_in_doubt(tmp_path):
    body = r"""\begin{table}[h]\caption{Odd.}\begin{tabular}{lll}\hline Bay & Otters & Seals \\
    \hline North & 1234567890123 & 2 \\ South & 3\hspace{2em}4 & 5 \\ West & 9876543210987 & 6 \\
    East & 1111111111111 & 7 \\ \hline\end{tabular}\end{table}"""
    (table,) = (block.table for block in parse(theory_paper(tmp_path, body)).blocks if block.table)
    assert not table.is_sure


def test_each_float_stays_with_its_caption_when_they_crowd_each_other(tmp_path):
    def table(number, last_rule):
        rows = r"\hline Bay & Otters \\ \hline " + rf"North & {number} \\ " * 4 + last_rule
        return rf"\begin{{tabular}}{{lr}}{rows}\end{{tabular}}\caption{{Count {number}.}}"

    tables = table(11, "") + r"\vspace{1em}" + table(22, r"\hline")
    body = rf"\begin{{table}}[h]\centering {tables}\end{{table}} {SENTENCE * 4}"
    blocks = parse(theory_paper(tmp_path, body)).blocks
    last_cells = {block.label: block.table.texts()[-1][-1] for block in blocks if block.table}
    assert last_cells == {"Table 1": "11", "Table 2": "22"}
