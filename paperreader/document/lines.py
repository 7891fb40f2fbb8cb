"""Putting a page's runs together as lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from paperreader.document.captions import label_of
from paperreader.document.extraction import Contents
from paperreader.document.fractions import with_fractions
from paperreader.document.page import Line, Page, Run, union
from paperreader.document.wording import is_spaced, is_unspaced

_FEWEST_LINE_NUMBERS = 5
_RARE_SIGN = re.compile(r"""[\x00-\x1f!"#$&'?@\ue000-\uf8ff\ufffd]""")
_WORD = re.compile(r"(?<= )[a-z]{4,}(?= )|[а-я一-鿿]{4}")
_LONG_WORD = re.compile(r"[^\W\d_]{3,}")


def page_from(contents: Contents, number: int) -> Page:
    runs = with_fractions(contents.runs, contents.graphics)
    page = Page(number, contents.width, contents.height)
    page.lines = _without_line_numbers([_line(one, number) for one in _unbroken(runs)])
    page.turned = [_line([run], number) for run in contents.turned]
    # A background, a frame round the page, or the picture under a scan's text.
    page.graphics = [
        one for one in contents.graphics if one.width * one.height < 0.75 * page.width * page.height
    ]
    page.is_scan = _is_scan(page, has_backdrop=len(page.graphics) < len(contents.graphics))
    return page


def _is_scan(page: Page, has_backdrop: bool) -> bool:
    """It may bear a library's stamp. So is a page whose fonts do not say what they draw."""
    text = " ".join([line.text for line in page.lines if not line.runs[0].is_inset])
    if len(text) > 600:
        return len(_RARE_SIGN.findall(text)) * 20 > len(text) > 150 * len(_WORD.findall(text))
    is_drawn_on = (
        has_backdrop or len(page.graphics) > 20 or any(one.height > 200 for one in page.graphics)
    )
    is_stamped = (
        has_backdrop
        and page.height > page.width
        and len(page.lines) < 4
        and all(not 0.12 < line.baseline / page.height < 0.88 for line in page.lines)
    )
    return is_stamped or (is_drawn_on and sum(len(line.text) for line in page.lines) < 6)


def _unbroken(runs: list[Run]) -> Iterator[list[Run]]:
    """The stretches of a line between its wide gaps."""
    own: list[Run] = []
    size = baseline = right = 0.0
    for run in runs:
        most = max(size, run.size)
        rise, gap = abs(run.baseline - baseline), run.left - right
        # A root or a sum is raised, though it is of its line's size.
        is_tall = run.font.is_maths and -most < gap and rise < 1.25 * most
        is_near = rise < (0.85 if run.size < 0.6 * size else 0.7) * most or (
            is_tall and (run.font.is_extension or run.text == "√")
        )
        if own and not (is_near and -6 * most < gap < 0.85 * most):
            yield own
            own = []
        if not own:
            size, right = 0, run.right
        if run.size > size * 1.05:
            is_hanging = run.font.is_extension or run.text == "√"
            size = run.size * (0.9 if is_hanging else 1)
            baseline = (
                (run.top + run.bottom) / 2 + size / 4 if run.font.is_extension else run.baseline
            )
        own.append(run)
        right = max(right, run.right)
    if own:
        yield own


def _line(runs: list[Run], page: int) -> Line:
    main, text = runs[0], runs[0].text
    left, top, right, bottom = main.left, main.top, main.right, main.bottom
    if runs[1:]:
        level = [run for run in runs if not (run.font.is_extension or run.text == "√")] or runs
        main = max(level, key=lambda run: run.size)
        longest = max(level, key=lambda run: len(run.text))
        is_capitals = longest.text.isupper() and abs(longest.baseline - main.baseline) < 0.5
        if longest.size > 0.9 * main.size or (len(longest.text) > 20 and not is_capitals):
            main = longest
        text += "".join([f" {b.text}" if is_spaced(a, b) else b.text for a, b in pairwise(runs)])
        left, top, right, bottom = union(runs)
    baseline = (top + bottom) / 2 + main.size / 4 if main.font.is_extension else main.baseline
    return Line(runs, main.size, baseline, left, right, top, bottom, page, text)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """They count up by one step, in a strip that no text enters."""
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


def join_across_gaps(page: Page) -> None:
    """Stretches that are drawn one after the other on one baseline, within one column."""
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
    """How many it has that are no symbols. Two Chinese characters count as one."""
    text = "".join([f"{run.text} " for run in line.runs if not run.font.is_maths])
    if text.isascii():
        return len(_LONG_WORD.findall(text))
    return sum(len(one) // 2 if is_unspaced(one[1]) else 1 for one in _LONG_WORD.findall(text))
