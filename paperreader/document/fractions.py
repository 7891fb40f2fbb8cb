"""Finds fractions, which are two rows with a bar between them, and writes them as a/b."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from paperreader.document.fonts import Font
from paperreader.document.page import TextRun, is_rule, union
from paperreader.document.wording import text_of
from paperreader.domain.document import Box

_FONT = Font("fraction", is_maths=True)
_WIDEST = 300


def with_fractions(runs: list[TextRun], graphics: list[Box]) -> list[TextRun]:
    """Return the runs, with the parts of each fraction replaced by a single run."""
    bars = [graphic for graphic in graphics if is_rule(graphic) and graphic.width < _WIDEST]
    if not bars:
        return runs
    by_height = sorted(range(len(runs)), key=lambda place: runs[place].baseline)
    heights = [runs[place].baseline for place in by_height]
    result: list[TextRun | None] = list(runs)
    for bar in sorted(bars, key=lambda bar: bar.width):  # Inner fractions come first.
        near = by_height[bisect_left(heights, bar.top - 14) : bisect_right(heights, bar.top + 16)]
        within = {
            place: run
            for place in sorted(near)
            if (run := result[place]) and bar.left - 1.5 <= run.left and run.right <= bar.right + 2
        }
        if places := _parts(within, bar, runs):
            first, *rest = places
            result[first] = _fraction([within[place] for place in places], bar, runs[first - 1])
            for place in rest:
                result[place] = None
    return [run for run in result if run]


def _parts(within: dict[int, TextRun], bar: Box, runs: list[TextRun]) -> list[int]:
    """Return the indexes of a fraction's runs, or nothing if the bar is not a fraction's.

    The runs are drawn one after the other, first above the bar and then below it.
    """
    places = list(within)
    lower = next((n for n, place in enumerate(places) if within[place].baseline > bar.top), 0)
    if not lower or places[lower] - places[lower - 1] > 12:
        return []
    start, end = lower - 1, lower
    while start and places[start] - places[start - 1] <= 6:
        start -= 1
    while end + 1 < len(places) and places[end + 1] - places[end] <= 6:
        end += 1
    parts = [within[place] for place in places[start : end + 1]]
    is_maths = any(run.font.is_maths or run.font.name.startswith("CMR") for run in parts)
    # A fraction of words is in the text's font, but smaller than its line.
    before = runs[places[start] - 1]
    is_inline = abs(before.baseline - bar.top) < before.size / 2 and bar.left - before.right < 9
    is_maths |= is_inline and all(run.size < 0.85 * before.size for run in parts)
    is_tight = union(parts).width > bar.width - 4
    # The rule under an algorithm's caption has words on both sides too.
    is_prose = sum(len(run.text) for run in parts if len(run.text) > 8) > 24
    return places[start : end + 1] if is_maths and is_tight and not is_prose else []


def _fraction(runs: list[TextRun], bar: Box, before: TextRun) -> TextRun:
    upper = text_of([run for run in runs if run.baseline <= bar.top])
    lower = text_of([run for run in runs if run.baseline > bar.top])
    size = max(run.size for run in runs)
    size = before.size if size < before.size < size * 1.6 else size
    _, top, _, bottom = union(runs)
    return replace(
        runs[0], text=f"{_bracketed(upper)}/{_bracketed(lower)}", font=_FONT, size=size,
        left=bar.left, right=bar.right, baseline=bar.bottom + size / 4, top=top, bottom=bottom,
    )  # fmt: skip


def _bracketed(text: str) -> str:
    return (
        text
        if len(text) == 1 or text.isdigit() or (text[1:].isalnum() and not text[1].isascii())
        else f"({text})"
    )
