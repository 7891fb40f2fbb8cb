"""Cuts a table's text into phrases: words on one baseline with only a space between them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from paperreader.document.lines import line_of, words_in
from paperreader.document.page import Line, TextRun
from paperreader.document.prose import cut_run
from paperreader.domain.document import Box
from paperreader.spans import Look

# In ems. A space between words is narrower, and a gap between columns is wider.
_WIDEST_SPACE, _WIDEST_CODE_SPACE = 0.48, 0.8
# In points: two edges that are closer are the same.
_FLUSH = 0.4
_MOST_STRETCHED_WORDS = 8


def phrases_of(lines: Sequence[Line], graphics: Sequence[Box]) -> list[Line]:
    """Return the phrases, each as a line. A vertical rule parts two, however close they are."""
    walls = [box for box in graphics if box.width < 2.5 < box.height]
    phrases = []
    for line in lines:
        if line.runs[0].is_turned:
            phrases.append(_upright(line))
            continue
        crossing = sorted(wall.left for wall in walls if wall.top < line.baseline - 2 < wall.bottom)
        groups: list[list[TextRun]] = []
        right = 0.0
        for word in (word for run in line.runs for word in _words(run, crossing)):
            if not groups or _is_apart(right, word, line.size, crossing):
                groups.append([])
                right = word.right
            groups[-1].append(word)
            right = max(right, word.right)
        phrases += [line_of(group, line.page) for group in groups]
    return _with_justified_joined(phrases)


def _with_justified_joined(phrases: list[Line]) -> list[Line]:
    """Join the words of a line that was stretched to fill its cell, as another line fills it."""
    edges = {(round(line.left, 1), round(line.right, 1)) for line in phrases if words_in(line) > 2}
    joined: list[Line] = []
    start = 0
    while start < len(phrases):
        words = _stretched(phrases[start : start + _MOST_STRETCHED_WORDS], edges)
        runs = [run for word in words for run in word.runs]
        joined.append(line_of(runs, words[0].page) if words[1:] else words[0])
        start += len(words)
    return joined


def _stretched(phrases: list[Line], edges: set[tuple[float, float]]) -> list[Line]:
    """Return the first phrases that together span one pair of `edges`, or else only the first."""
    first = phrases[0]
    rights = [right for left, right in edges if abs(left - first.left) < _FLUSH]
    for count, last in enumerate(phrases, 1):
        if abs(last.baseline - first.baseline) > _FLUSH or not any(map(str.isalpha, last.text)):
            break
        if any(abs(right - last.right) < _FLUSH for right in rights):
            return phrases[:count]
    return [first]


def _is_apart(right: float, word: TextRun, size: float, walls: Sequence[float]) -> bool:
    is_walled = bisect(walls, right - 1) < bisect(walls, word.left + 1)
    return is_walled or word.left - right > _widest_space(word) * size


def _widest_space(run: TextRun) -> float:
    return _WIDEST_CODE_SPACE if Look.CODE in run.font.look else _WIDEST_SPACE


def _words(run: TextRun, walls: Sequence[float]) -> Iterator[TextRun]:
    """Split a run wherever two of its characters are in different phrases."""
    text, lefts, rights, _ = run.characters
    places = (
        [at for at, char in enumerate(text) if char not in " \0"] if lefts and not run.parts else []
    )
    start = 0
    for before, at in pairwise(places):
        gap = lefts[at] - rights[before]
        is_walled = gap > 0.2 * run.size and bisect(walls, rights[before]) < bisect(
            walls, lefts[at]
        )
        if is_walled or gap > _widest_space(run) * run.size:
            yield cut_run(run, start, before + 1)
            start = at
    yield cut_run(run, start, None) if start else run


def _upright(line: Line) -> Line:
    """Return turned text as if it stood level, in the middle of its box and as narrow as that."""
    baseline = (line.top + line.bottom) / 2 + line.size / 4
    top, bottom = baseline - 0.78 * line.size, baseline + 0.22 * line.size
    runs = [replace(run, baseline=baseline, top=top, bottom=bottom) for run in line.runs]
    return line_of(runs, line.page)
