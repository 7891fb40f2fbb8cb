"""Splits a bibliography's lines into its entries."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from paperreader.document.page import Line, Target
from paperreader.document.style import BodyStyle, is_next

_LABEL = re.compile(r"[\[［]\s?(\d{1,4}|[A-Z][\w+ ]{1,12}\d\d[a-z]?)\s?[\]］]|(\d{1,4})\.? (?=\D)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FEWEST_UNHEADED = 2


def entries_of(
    lines: Sequence[Line], style: BodyStyle, targets: Sequence[Target]
) -> list[list[Line]]:
    """Return the lines of each entry, using labels, indents, links or spacing, in that order."""
    starts = _labelled(lines) or _hanging(lines) or _linked(lines, targets) or _spaced(lines, style)
    entries: list[list[Line]] = []
    for line in lines:
        if line in starts or not entries:
            entries.append([])
        entries[-1].append(line)
    return entries


def unheaded_start(lines: Sequence[Line]) -> int:
    """Return where numbered references start that have no heading, or else the number of lines."""
    labels = ((place, _label_of(line)) for place, line in enumerate(lines))
    firsts = [place for place, label in labels if label and label[1] == "1"]
    tail = lines[firsts[-1] :] if firsts else []
    entries, years = len(_labelled(tail)), sum(bool(_YEAR.search(line.text)) for line in tail)
    is_list = entries >= _FEWEST_UNHEADED and years > 0.7 * entries
    return firsts[-1] if is_list else len(lines)


def _label_of(line: Line) -> re.Match[str] | None:
    """Match the label that starts a line. A raised number counts as one in brackets."""
    first = line.runs[0]
    is_raised = first.text.isdecimal() and first.baseline < line.baseline - 1 and line.runs[1:]
    return _LABEL.match(f"[{first.text}]" if is_raised else line.text)


def _labelled(lines: Sequence[Line]) -> set[Line]:
    """Return the lines that start with a label such as "[12]", if the entries have labels."""
    starts, last = set(), 0
    for line in lines:
        if match := _label_of(line):
            label = match[1] or match[2]
            if (
                not label.isdecimal()
                or 0 < int(label) - last <= 3
                or (match[1] and line is lines[0])
            ):
                starts.add(line)
                last = int(label) if label.isdecimal() else last
    return starts if len(starts) * 12 > len(lines) and starts & set(lines[:3]) else set()


def _hanging(lines: Sequence[Line]) -> set[Line]:
    """Return the first lines of entries that have a hanging indent.

    Odd and even pages are also examined apart: one side's indent may be the other side's margin.
    """
    starts = _outdented(lines)
    sides = ([line for line in lines if line.page % 2 == side] for side in (0, 1))
    if not starts:
        return starts
    return {line for side in sides for line in _outdented(side) or starts.intersection(side)}


def _outdented(lines: Sequence[Line]) -> set[Line]:
    """Return the lines that start at an x position after which the next line is often indented."""
    steps = [(a, b.left - a.left) for a, b in pairwise(lines) if a.page == b.page]
    outer = Counter(round(line.left) for line, step in steps if 0.5 < step / line.size < 4)
    if outer.total() * 10 < len(lines):
        return set()
    inner = {round(line.left + step) for line, step in steps if 0.5 < step / line.size < 4}
    edges = [
        left for left, count in outer.items() if left not in inner or count * 4 > outer.total()
    ]
    return {line for line in lines if any(abs(line.left - left) < 2 for left in edges)}


def _linked(lines: Sequence[Line], targets: Sequence[Target]) -> set[Line]:
    """Return the first line below each target of a citation link."""
    by_page: dict[int, list[Line]] = {}
    for line in lines:
        by_page.setdefault(line.page, []).append(line)
    starts = set()
    for page, x, y in targets:
        below = (
            line for line in by_page.get(page, ()) if line.baseline > y and -15 < line.left - x < 80
        )
        starts.add(min(below, key=lambda line: line.baseline, default=lines[0]))
    return starts if len(starts) * 12 > len(lines) else set()


def _spaced(lines: Sequence[Line], style: BodyStyle) -> set[Line]:
    """Return the lines that follow a gap, or follow a short line that ends with a full stop."""
    return {
        line
        for above, line in pairwise(lines)
        if (
            line.baseline - above.baseline > 0
            and line.page == above.page
            and not is_next(above, line, style)
        )
        or (above.text.endswith(".") and above.right < above.margins[1] - 3 * above.size)
    }
