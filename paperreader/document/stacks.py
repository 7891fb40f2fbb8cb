"""Keeps tall maths on its line. A fraction becomes one run, before the runs are put into lines."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from paperreader.document.fonts import Font
from paperreader.document.glyphs import Slice, marks_of
from paperreader.document.page import Characters, TextRun, union
from paperreader.maths.glyphs import Rule
from paperreader.maths.line import formula_spans
from paperreader.maths.recovery import recover
from paperreader.maths.recovery.rules import reach_from
from paperreader.spans import joined

_FRACTION_FONT = Font("fraction", is_maths=True)
# In points: how far ink may reach past the ends of a bar, and a bar past its contents.
_OVERHANG, _SLACK = 2.5, 5
# A page with more rules is a table or a plot, and none of them is looked at.
_MOST_RULES = 1000


def with_stacks(runs: list[TextRun], rules: list[Rule]) -> tuple[list[TextRun], list[Rule]]:
    """Return the runs with each fraction as one, and the rules that are no underscores."""
    runs, rules = _with_underscores(runs, rules[:_MOST_RULES])
    for bar in sorted(rules, key=lambda rule: rule.right - rule.left):  # inner fractions first
        at = bisect_left(runs, bar.order, key=lambda run: run.order)
        upper = _side(bar, (runs[place] for place in range(at - 1, -1, -1)), -1)
        lower = _side(bar, (runs[place] for place in range(at, len(runs))), 1)
        if upper and lower and _is_fraction(bar, upper, lower):
            start, end = at - len(upper), at + len(lower)
            runs[start:end] = [_fraction(runs[start:end], bar, runs[max(0, start - 1) : end + 1])]
    return [_with_text(run, rules) if run.parts else run for run in runs], rules


def _with_underscores(runs: list[TextRun], rules: list[Rule]) -> tuple[list[TextRun], list[Rule]]:
    """Turn into text the short rules on the baseline, which is how LaTeX draws "_"."""
    runs, others = list(runs), []
    for rule in rules:
        at = bisect_left(runs, rule.order, key=lambda run: run.order)
        before = runs[at - 1] if at else None
        if before and not before.is_large and _is_underscore(rule, before):
            left, right = before.right, rule.right + 0.05 * before.size
            characters = Characters("_", [left], [right])
            runs.insert(
                at,
                replace(
                    before,
                    text="_",
                    left=left,
                    right=right,
                    follows_space=False,
                    characters=characters,
                ),
            )
        else:
            others.append(rule)
    return runs, others


def _is_underscore(rule: Rule, before: TextRun) -> bool:
    width, gap = rule.right - rule.left, rule.left - before.right
    is_on_baseline = abs(rule.y - before.baseline) < 0.07 * before.size
    return is_on_baseline and 0.2 < width / before.size < 0.55 and -0.15 < gap / before.size < 0.15


def _side(bar: Rule, runs: Iterable[TextRun], way: int) -> list[TextRun]:
    """Return the first of these runs, for as long as they are below the bar (1) or above (-1)."""

    def belongs(run: TextRun) -> bool:
        is_inside = bar.left - _OVERHANG < run.left and run.right < bar.right + _OVERHANG
        return is_inside and 0 < way * ((run.top + run.bottom) / 2 - bar.y) < 5 * run.size

    found = list(takewhile(belongs, runs))
    reach = reach_from(bar.y, found)
    return list(takewhile(lambda run: abs((run.top + run.bottom) / 2 - bar.y) < reach, found))


def _is_fraction(bar: Rule, upper: list[TextRun], lower: list[TextRun]) -> bool:
    """Whether both sides are centred and close, and one fills the bar. A table's cells are not."""
    above, below = union(upper), union(lower)
    size = max(run.size for run in upper + lower)
    centre = (bar.left + bar.right) / 2
    is_centred = all(
        abs((side.left + side.right) / 2 - centre) < _OVERHANG for side in (above, below)
    )
    is_close = bar.y - above.bottom < 0.6 * size and below.top - bar.y < 0.6 * size
    is_filled = max(above.width, below.width) > bar.right - bar.left - _SLACK
    return (
        is_centred and is_close and is_filled and not (_has_columns(upper) or _has_columns(lower))
    )


def _has_columns(runs: list[TextRun]) -> bool:
    """Whether there is a gap among these runs that is too wide for a formula."""
    first, *rest = sorted(runs, key=lambda run: run.left)
    reached = accumulate((run.right for run in rest), max, initial=first.right)
    return any(run.left - right > 0.8 * run.size for run, right in zip(rest, reached, strict=False))


def _fraction(parts: list[TextRun], bar: Rule, around: Sequence[TextRun]) -> TextRun:
    """Return one run that stands on the fraction's baseline, in the size of its neighbours."""
    size = max(run.size for run in parts)
    # A neighbour on the same axis shows the size of the line. The parts may be smaller.
    level = (run for run in (around[0], around[-1]) if abs(run.baseline - run.size / 4 - bar.y) < 1)
    size = max((run.size for run in level if run.size < 1.6 * size), default=size)
    _, top, _, bottom = union(parts)
    return replace(
        parts[0], font=_FRACTION_FONT, size=size, left=bar.left - 1, right=bar.right + 1,
        baseline=bar.y + size / 4, top=top, bottom=bottom, is_large=False, parts=parts,
    )  # fmt: skip


def _with_text(run: TextRun, rules: Sequence[Rule]) -> TextRun:
    """Give a fraction the text that it has in a table or a figure, where no formula is sought."""
    return replace(
        run, text=joined(formula_spans(recover(marks_of([Slice(run)], rules)).tree)) or "/"
    )
