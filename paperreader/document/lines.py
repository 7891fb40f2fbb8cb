"""Puts a page's runs together into lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from paperreader.document.captions import label_of
from paperreader.document.extraction import Contents
from paperreader.document.fragments import with_fragments_joined
from paperreader.document.page import Line, PageLayout, TextRun, union
from paperreader.document.scans import is_scan
from paperreader.document.stacks import with_stacks
from paperreader.document.wording import is_spaced, is_unspaced
from paperreader.maths.commands import FUNCTIONS
from paperreader.maths.recovery.pieces import SCRIPT_SIZE

_FEWEST_LINE_NUMBERS = 5
_FUNCTION = re.compile(rf"\b(?:{'|'.join(FUNCTIONS)})\b")
_LONG_WORD = re.compile(r"[^\W\d_]{3,}")


def page_from(contents: Contents, number: int) -> PageLayout:
    runs, rules = with_stacks(contents.runs, contents.rules)
    page = PageLayout(number, contents.width, contents.height, rules=rules, links=contents.links)
    page.lines = _without_line_numbers([line_of(stretch, number) for stretch in _unbroken(runs)])
    page.lines = with_fragments_joined(page.lines)
    page.turned = [line_of([run], number) for run in contents.turned]
    # Leave out a background, a frame around the page, or the picture under a scan's text.
    backdrop_area = 0.75 * page.width * page.height
    page.graphics = [box for box in contents.graphics if box.width * box.height < backdrop_area]
    has_backdrop = len(page.graphics) < len(contents.graphics)
    _unwrap(page)
    page.is_scan = is_scan(page, has_backdrop)
    return page


def _unwrap(page: PageLayout) -> None:
    """If all the prose is inside one drawing, treat that as the page: some programs wrap pages."""
    prose = [line for line in page.lines if len(line.text) > 40]
    inset = [line for line in prose if line.runs[0].is_inset]
    if (
        len(inset) > 8
        and len(prose) - len(inset) < 3
        and not any(label_of(line.text) for line in page.lines)
    ):
        box = union(inset)
        page.graphics = [graphic for graphic in page.graphics if graphic.height < box.height - 10]
        for run in (run for line in page.lines for run in line.runs):
            run.is_inset = False


def _unbroken(runs: list[TextRun]) -> Iterator[list[TextRun]]:
    """Group the runs into stretches that share a baseline and have no wide gap."""
    stretch: list[TextRun] = []
    size = baseline = right = 0.0
    for run in runs:
        if stretch and not _is_in_stretch(run, stretch[-1], size, baseline, right):
            yield stretch
            stretch = []
        if not stretch:
            size, right = 0, run.right
        if run.size > size * 1.05:
            # After a big operator, the next letter sets the size.
            size = run.size * (0.9 if run.is_large else 1)
            baseline = _baseline_of(run)
        stretch.append(run)
        right = right if right > run.right else run.right
    if stretch:
        yield stretch


def _is_in_stretch(run: TextRun, last: TextRun, size: float, baseline: float, right: float) -> bool:
    """Whether a run goes on with a stretch that has this size, baseline and right edge."""
    most = size if size > run.size else run.size
    rise, gap = abs(run.baseline - baseline) / most, (run.left - right) / most
    if run.is_large and run.top > baseline and not last.is_large:  # it starts a display below
        return False
    if gap < -3 and rise > 0.3 and len(run.text) > 3 and not run.font.is_maths:  # a new line
        return False
    # A big operator hangs below its baseline. A script of a script is further off than a script.
    highest = 1.25 if run.is_large and gap > -1 else 0.85 if run.size < 0.6 * size else 0.7
    return rise < highest and -6 < gap < 0.85


def _baseline_of(run: TextRun) -> float:
    return (run.top + run.bottom) / 2 + run.size / 4 if run.is_large else run.baseline


def line_of(runs: list[TextRun], page: int) -> Line:
    """Make one line of runs that stand side by side."""
    main, text = runs[0], runs[0].text
    left, top, right, bottom = main.left, main.top, main.right, main.bottom
    if runs[1:]:
        level = [run for run in runs if not run.is_large] or runs
        main = max(level, key=lambda run: run.size)
        longest = max(level, key=lambda run: len(run.text))
        is_capitals = longest.text.isupper() and abs(longest.baseline - main.baseline) < 0.5
        if longest.size > 0.9 * main.size or (len(longest.text) > 20 and not is_capitals):
            main = longest
        text += "".join([f" {b.text}" if is_spaced(a, b) else b.text for a, b in pairwise(runs)])
        left, top, right, bottom = union(runs)
    return Line(runs, main.size, _baseline_of(main), left, right, top, bottom, page, text)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Remove line numbers, which count up evenly in a strip that no text enters."""
    strips: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if line.text.isdecimal() and len(line.text) < 6:
            strips[round(line.right / 3)].append(line)
            strips[-round(line.left / 3) - 1].append(line)
    numbers: set[Line] = set()
    for strip in strips.values():
        if len(strip) < _FEWEST_LINE_NUMBERS:
            continue
        strip.sort(key=lambda line: line.baseline)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(strip)]
        left, _, right, _ = union(strip)
        prose = [line for line in lines if len(line.text) > 30]
        crossing = sum(line.left < right and line.right > left for line in prose)
        if max(steps.count(1), steps.count(5)) > 0.7 * len(steps) and crossing * 12 <= len(prose):
            numbers.update(strip)
    return [line for line in lines if line not in numbers] if numbers else lines


def join_across_gaps(page: PageLayout) -> None:
    """Join stretches that are drawn one after the other on one baseline, within one column."""
    lines: list[Line] = []
    for line in page.lines:
        if lines and _goes_on(lines[-1], line, page.gutters):
            lines[-1].take(line)
        else:
            lines.append(line)
    page.lines = lines


def _goes_on(last: Line, line: Line, gutters: list[float]) -> bool:
    size = max(last.size, line.size)
    is_level = abs(line.baseline - last.baseline) < 0.4 * size and line.left > last.right - size
    is_long = len(last.text) > 25 or len(line.text) > 25
    is_across = is_long and any(last.right < gutter < line.left for gutter in gutters)
    is_same_layer = line.runs[0].is_inset == last.runs[0].is_inset
    is_caption = line.left - last.right > size and label_of(line.text)
    return is_level and is_same_layer and not (is_across or is_caption)


def words_in(line: Line) -> int:
    """Count the words of a line that are not maths. Two Chinese characters count as one."""
    runs = [run for run in line.runs if not run.font.is_maths]
    text = "".join([f"{run.text} " for run in runs])
    if len(runs) < len(line.runs):  # The names of functions and the words in scripts are maths too.
        text = _FUNCTION.sub(
            "", "".join([f"{run.text} " for run in runs if run.size > SCRIPT_SIZE * line.size])
        )
    if text.isascii():
        return len(_LONG_WORD.findall(text))
    return sum(len(word) // 2 if is_unspaced(word[1]) else 1 for word in _LONG_WORD.findall(text))
