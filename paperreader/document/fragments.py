"""Joins the lines into which tall maths has cut one line: limits, matrices and deep scripts."""

from itertools import groupby

from paperreader.document.page import Line, TextRun, shared_height, shared_width, union
from paperreader.domain.document import Box
from paperreader.maths import commands
from paperreader.maths.recovery.pieces import SCRIPT_SIZE

# In ems: the widest gap within a line, and how far a limit may stand from its operator.
_WIDEST_GAP, _FARTHEST = 0.85, 0.55
_WIDEST_COLUMN_GAP = 12
_LONGEST_SCRIPT, _MOST_RUNS = 60, 500
_OPENERS, _CLOSERS = {*commands.OPENERS, *commands.BARS, *"⎛⎡⎧⎢"}, {*commands.CLOSERS, *"⎞⎤⎫⎥"}
_TAKING_LIMITS = (
    *commands.LIMIT_FUNCTIONS,
    *commands.RELATIONS,
    *commands.BINARY,
    "mize",
    "E",
    "𝔼",
)


def with_fragments_joined(lines: list[Line]) -> list[Line]:
    """Join each line that is only a part of some maths with the line that is drawn before it."""
    joined: list[Line] = []
    for line in lines:
        joined.append(line)
        while joined[1:] and _belong_together(joined[-2], joined[-1]):
            _join(joined[-2], joined.pop())
    return joined


def _has_maths(line: Line) -> bool:
    return any(run.font.is_maths for run in line.runs)


def _belong_together(first: Line, second: Line) -> bool:
    if (
        first.runs[0].is_inset
        or second.runs[0].is_inset
        or not (_has_maths(first) or _has_maths(second))
    ):
        return False
    size = max(first.size, second.size)
    if second.left - first.right < _WIDEST_COLUMN_GAP * size and _is_in_brackets(first, second):
        return True
    if second.left - first.right > _WIDEST_GAP * size:
        return False
    is_level = abs(first.baseline - second.baseline) < 0.15 * size
    if is_level and abs(first.size - second.size) < 0.1 * size:
        return second.left > first.right - 3 * size  # the line goes on after something tall
    return _is_script_of(second, first, -1) or _is_script_of(first, second, 0)


def _is_script_of(small: Line, line: Line, end: int) -> bool:
    """Whether small type stands by one end of a line: 0 is its start, and -1 its end."""
    if small.size > SCRIPT_SIZE * line.size and not all(run.is_large for run in small.runs):
        return False
    near = line.runs[-8:] if end else line.runs[:8]
    return len(small.text) < _LONGEST_SCRIPT and any(_clings(small, run, line.size) for run in near)


def _clings(small: Line, run: TextRun, size: float) -> bool:
    """Whether small type is beside a run, or else over or under one that may have limits."""
    reach = _FARTHEST * size
    if shared_height(small, run) > 0:
        return shared_width(small, run) > -reach
    takes_limits = run.is_large or run.text.endswith(_TAKING_LIMITS)
    is_near = shared_height(small, run) > -reach and shared_width(small, run) > (
        -reach if run.is_large else 0
    )
    return takes_limits and is_near


def _is_in_brackets(first: Line, second: Line) -> bool:
    """Whether a line stands beside a tall bracket that the line before it has left open."""
    middle = (second.top + second.bottom) / 2
    return any(
        bracket.height > 1.7 * second.size
        and bracket.top < middle < bracket.bottom
        and bracket.left < second.left
        for bracket in _open_brackets(first)
    )


def _open_brackets(line: Line) -> list[Box]:
    """Return the box of each tall bracket or bar that has no partner in the line."""
    opened: list[tuple[str, Box]] = []
    tall = (run for run in line.runs[-_MOST_RUNS:] if run.is_large)
    for _, stack in groupby(tall, lambda run: round(run.left)):
        parts = list(stack)
        for sign in parts[0].text:
            is_second_bar = sign in commands.BARS and bool(opened) and opened[-1][0] == sign
            if is_second_bar or sign in _CLOSERS:
                del opened[-1:]
            elif sign in _OPENERS:
                opened.append((sign, union(parts)))
    return [box for _, box in opened]


def _join(first: Line, second: Line) -> None:
    """Add a line to the one before it, whose level stays unless the new type is larger."""
    if second.size * SCRIPT_SIZE > first.size:
        first.size = second.size
        first.baseline = second.baseline
    first.runs += second.runs
    first.text += f" {second.text}"
    first.left, first.top, first.right, first.bottom = union((first, second))
