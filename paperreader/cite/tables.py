"""Writes a paper's table as a LaTeX `tabular`, or as Markdown."""

import re
from itertools import pairwise

from paperreader.cite.citation import CitationText
from paperreader.cite.latex import Latex, tidied
from paperreader.cite.markdown import escaped, passage_in_markdown
from paperreader.domain.passage import Passage
from paperreader.domain.table import Cell, Row, Table
from paperreader.maths.in_text import in_dollars
from paperreader.maths.line import UNSURE_MARK
from paperreader.maths.tex import checked
from paperreader.spans import Look, Span

DOUBT = f"{UNSURE_MARK} Some text may be in the wrong cell: compare the table with the page."
# A column with a longer text is a paragraph in LaTeX.
_LONGEST_LINE = 45
_COMMANDS = {Look.BOLD: "textbf", Look.ITALIC: "textit", Look.CODE: "texttt"}


def table_text(table: Table, style: str) -> CitationText:
    """Return a table as Markdown if that is the name of the citation style, and else as LaTeX."""
    warnings = [] if table.is_sure else [DOUBT]
    if style.lower() == "markdown":
        return CitationText(as_markdown_table(table), tuple(warnings))
    latex = Latex(unicode=False)
    text = _tabular(table, latex)
    if latex.lost:
        warnings.append(f"Respelt, since LaTeX cannot print them: {' '.join(latex.lost[:8])}")
    return CitationText(text, tuple(warnings))


def as_markdown_table(table: Table) -> str:
    """Write a table. Markdown has one row of headings, so each has its group's name before it."""
    if table.columns == 1:
        lines = (passage_in_markdown(cell.passage) for row in table.rows for cell in row)
        return "  \n".join(
            re.sub(r"^ +| {2,}", lambda gap: "\xa0" * len(gap[0]), line) for line in lines
        )
    columns, headings = range(table.columns), table.rows[: table.heading_rows]
    names = [
        " ".join(_markdown(cell) for row in headings for cell in row if cell.first <= at < cell.end)
        for at in columns
    ]
    body = (
        {cell.first: _markdown(cell) for cell in row} for row in table.rows[table.heading_rows :]
    )
    rows = [names, ["---" for _ in columns], *([row.get(at, "") for at in columns] for row in body)]
    text = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return text if table.is_sure else f"{text}\n\n{escaped(DOUBT)}"


def _markdown(cell: Cell) -> str:
    # A bar within a formula would end the cell.
    text = re.sub(r"\$(?:[^$\\]|\\.)+\$|\\.", _without_bars, passage_in_markdown(cell.passage))
    return f"<u>{text}</u>" if _is_underlined(cell.passage) else text


def _without_bars(found: re.Match[str]) -> str:
    is_formula = found[0].startswith("$")
    return (
        found[0].replace("\\|", "\\Vert ").replace("|", "\\vert ").replace(" $", "$")
        if is_formula
        else found[0]
    )


def _is_underlined(passage: Passage) -> bool:
    return any(Look.UNDERLINE in span.look for span in passage.spans)


def _tabular(table: Table, latex: Latex) -> str:
    """Write a table with only the commands of LaTeX itself, and amsmath's for its formulas."""
    lengths = [0] * table.columns
    for cell in (cell for row in table.rows for cell in row if cell.end == cell.first + 1):
        lengths[cell.first] = max(lengths[cell.first], len(cell.text))
    kinds = (
        f"p{{{0.85 * length / sum(lengths):.2f}\\linewidth}}"
        if length > _LONGEST_LINE
        else "c"
        if at
        else "l"
        for at, length in enumerate(lengths)
    )
    lines = [] if table.is_sure else [f"% {DOUBT}"]
    lines += [f"\\begin{{tabular}}{{{''.join(kinds)}}}", "\\hline"]
    for number, row in enumerate(table.rows):
        lines += ["\\hline"] if number in table.rules else []
        lines.append(_row(row, table.columns, latex))
    return "\n".join([*lines, "\\hline", "\\end{tabular}"])


def _row(row: Row, columns: int, latex: Latex) -> str:
    cells: list[str] = []
    edges = [0, *(cell.end for cell in row)]
    for (last_end, _), cell in zip(pairwise(edges), row, strict=True):
        text, count = _latex(cell.passage, latex), cell.end - cell.first
        cells += [""] * (cell.first - last_end)
        cells.append(f"\\multicolumn{{{count}}}{{c}}{{{text}}}" if count > 1 else text)
    line = " & ".join(cells + [""] * (columns - edges[-1]))
    # After a row's end, LaTeX would take a bracket or a star for an option.
    return f"{'{}' if line.lstrip().startswith(('[', '*')) else ''}{line} \\\\"


def _latex(passage: Passage, latex: Latex) -> str:
    parts = []
    for part in passage.parts():
        if not isinstance(part, Span):
            parts.append(in_dollars(checked(part.tex)) + ("" if part.is_sure else UNSURE_MARK))
            continue
        text = latex.text(part.text)
        for look, command in _COMMANDS.items():
            text = f"\\{command}{{{text}}}" if look in part.look and part.text.strip() else text
        parts.append(text)
    indent = len(passage.text) - len(passage.text.lstrip(" "))
    text = (f"\\hspace*{{{indent / 2}em}}" if indent else "") + tidied("".join(parts))
    return f"\\underline{{{text}}}" if _is_underlined(passage) else text
