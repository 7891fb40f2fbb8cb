"""A displayed formula as lines of text, for search and for a terminal that shows no pictures."""

from collections.abc import Sequence
from dataclasses import replace

from paperreader.document.page import Line, Run
from paperreader.document.wording import spans_of
from paperreader.text.spans import joined


def formula_text(lines: Sequence[Line]) -> str:
    """The limits of a sum have lines of their own on the page, and here become its scripts."""
    size = max(line.size for line in lines)
    rows = [line for line in lines if line.size > 0.87 * size]
    runs: dict[Line, list[Run]] = {row: list(row.runs) for row in rows}
    for line in lines:
        if line not in runs:
            runs[min(rows, key=lambda row: abs(row.baseline - line.baseline))] += line.runs
    texts = (
        joined(spans_of(_in_order(own, row), row.size, row.baseline)) for row, own in runs.items()
    )
    return "\n".join(filter(None, texts))


def _in_order(runs: list[Run], row: Line) -> list[Run]:
    """As they were drawn, but with an upper limit after its sign."""
    ordered: list[Run] = []
    upper: list[Run] = []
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
            ordered += [replace(one, follows_space=False) for one in upper]
            upper = []
        ordered.append(run)
    return ordered + upper
