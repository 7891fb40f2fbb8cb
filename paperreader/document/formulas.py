"""Recognises displayed formulas, and writes them as text for a terminal without pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace

from paperreader.document.lines import words_in
from paperreader.document.page import Line, TextRun
from paperreader.document.style import BodyStyle, is_next
from paperreader.document.wording import spans_of
from paperreader.spans import joined

_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})?[a-z′]?[)）]$")
# In ems. A line with a smaller indent may be the first of a paragraph.
_LEAST_INDENT = 1.4
_RELATION = re.compile(r"[=≤≥<>≈∈∼→←∑∫∏≜≡∝+−]")


def is_displayed(line: Line, above: Line | None, is_in_formula: bool, style: BodyStyle) -> bool:
    """Whether a line is part of a displayed formula, by its number, symbols and indent.

    `is_in_formula` means that the line above is part of one.
    """
    symbols = sum([len(run.text) for run in line.runs if run.font.is_maths])
    if _is_numbered(line):
        return bool(symbols) or words_in(line) < 8
    if not (symbols or is_in_formula or "=" in line.text):
        return False
    if above and not is_in_formula and _continues_paragraph(above, line, style):
        return False
    is_touching = bool(is_in_formula and above and line.top - above.bottom < 0.3 * line.size)
    if line.indent < _LEAST_INDENT:
        return symbols > 8 * words_in(line) + 4 and (is_touching or _is_wide_equation(line))
    if is_in_formula and words_in(line) < (5 if is_touching else 2):
        return True
    return _has_enough_symbols(line, symbols)


def _continues_paragraph(above: Line, line: Line, style: BodyStyle) -> bool:
    """Whether a line follows directly, with about the same left edge and size."""
    is_aligned = line.left < above.left + 2.5 * line.size
    return is_next(above, line, style) and is_aligned and line.size > 0.8 * above.size


def _is_wide_equation(line: Line) -> bool:
    left, right = line.margins
    return line.width > 0.75 * (right - left) and bool(_RELATION.search(line.text))


def _has_enough_symbols(line: Line, symbols: int) -> bool:
    """Whether an indented line is mostly maths. A centred or deeply indented one needs less."""
    words, (left, right) = words_in(line), line.margins
    is_centred = abs(right - line.right - (line.left - left)) < 2 * line.size
    if line.indent > (2.5 if is_centred else 4):
        return symbols > 0.8 * words or (words < 6 and "=" in line.text)
    return symbols > 4 * words


def _is_numbered(line: Line) -> bool:
    """Whether a line ends with an equation number at the right margin."""
    if line.right < line.margins[1] - 2 * line.size or not _NUMBER.search(line.text[-10:]):
        return False
    gap = line.runs[-1].left - line.runs[max(0, len(line.runs) - 2)].right
    return gap > 0.8 * line.size or line.gaps > 0 or len(line.text) < 8


def formula_text(lines: Sequence[Line]) -> str:
    """Write a formula as text. The limits of a sum, on lines of their own, become scripts."""
    size = max(line.size for line in lines)
    rows = [line for line in lines if line.size > 0.87 * size]
    runs: dict[Line, list[TextRun]] = {row: list(row.runs) for row in rows}
    for line in lines:
        if line not in runs:
            runs[min(rows, key=lambda row: abs(row.baseline - line.baseline))] += line.runs
    texts = (
        joined(spans_of(_in_order(row_runs, row), row.size, row.baseline))
        for row, row_runs in runs.items()
    )
    return "\n".join(filter(None, texts))


def _in_order(runs: list[TextRun], row: Line) -> list[TextRun]:
    """Return the runs in drawing order, but with each upper limit after its operator."""
    ordered: list[TextRun] = []
    upper: list[TextRun] = []
    for run in sorted(runs, key=lambda run: run.order):
        is_limit = run.size < 0.87 * row.size and abs(run.baseline - row.baseline) > 0.6 * row.size
        if is_limit and run.baseline < row.baseline and run not in row.runs:
            upper.append(run)
            continue
        if (
            upper
            and not is_limit
            and ordered
            and ordered[-1].baseline > row.baseline + 0.6 * row.size
        ):
            ordered += [replace(part, follows_space=False) for part in upper]
            upper = []
        ordered.append(run)
    return ordered + upper
