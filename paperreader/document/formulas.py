"""Recognises displayed formulas, and makes their blocks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperreader.document.glyphs import Slice, marks_of
from paperreader.document.lines import words_in
from paperreader.document.page import Line, TextRun, union
from paperreader.document.style import BodyStyle, is_next
from paperreader.document.wording import merged
from paperreader.domain.document import Block
from paperreader.domain.passage import Maths
from paperreader.maths import commands
from paperreader.maths.glyphs import Rule
from paperreader.maths.line import inline_spans
from paperreader.maths.recovery import recover
from paperreader.maths.tex import to_tex
from paperreader.spans import Span, joined

_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})?[a-z′]?[)）]$")
# An equation may also have a name, and a proof's last one ends with a box.
_TAG = re.compile(r"[(（][\w.′∗*†⋆ -]{1,24}[)）]|[□■∎]")
_MOST_NUMBER_RUNS = 6
# In ems. A line with a smaller indent may be the first of a paragraph.
_LEAST_INDENT = 1.4
_OPENING_WORD = re.compile(
    r"(?!(?:min|max|log|exp|sup|inf|arg|lim|det)\b)[A-Za-z][a-z]+\b(?![(\[])|[一-鿿]"
)
_ITEM_NUMBER = re.compile(r"\d{1,2}[.:)] |\((?:[a-z]|[ivx]+)\) ")
_OPERATORS = {*commands.RELATIONS, *commands.BINARY} - {":"}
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
    if above and is_in_formula:
        return not _is_prose(line) and _is_next_row(above, line, symbols)
    if _is_prose(line) or (above and _continues_paragraph(above, line, style)):
        return False
    return _has_enough_symbols(line, symbols)


def _is_next_row(above: Line, line: Line, symbols: int) -> bool:
    """Whether a line under a display belongs to it. One that touches it needs little maths."""
    words, is_touching = words_in(line), line.top - above.bottom < 0.3 * line.size
    if line.indent < _LEAST_INDENT:
        is_row = is_touching and _is_mostly_maths(symbols, words)
    else:
        is_row = words < (5 if is_touching else 2)
    return is_row or _has_enough_symbols(line, symbols)


def _is_mostly_maths(symbols: int, words: int) -> bool:
    return symbols > 8 * words + 4


def _is_prose(line: Line) -> bool:
    """Whether a line is text, however much maths it has: it is at the margin, or a list's item."""
    first, words = line.runs[0], words_in(line)
    if words > 1 and _ITEM_NUMBER.match(line.text):
        return True
    starts_with_word = not first.font.is_maths and _OPENING_WORD.match(first.text)
    is_full = line.right > line.margins[1] - 0.1 * line.size and line.indent < 2.5
    is_at_margin = line.indent < (0.1 if words < 3 or not starts_with_word else _LEAST_INDENT)
    return (is_at_margin or is_full) and bool(starts_with_word or words > 2)


def _continues_paragraph(above: Line, line: Line, style: BodyStyle) -> bool:
    """Whether a line follows directly, with about the same left edge and size."""
    is_aligned = line.left < above.left + 2.5 * line.size
    # Tall maths moves two lines apart, but a display is not at the margin under a full line.
    is_under_full_line = above.right > above.margins[1] - 0.2 * above.size and line.indent < 0.15
    is_broken = is_under_full_line and (
        line.top - above.bottom < 0.45 * line.size or above.text[-1] in _OPERATORS
    )
    return (
        (is_broken or is_next(above, line, style)) and is_aligned and line.size > 0.8 * above.size
    )


def _is_wide_equation(line: Line) -> bool:
    left, right = line.margins
    return line.width > 0.75 * (right - left) and bool(_RELATION.search(line.text))


def _has_enough_symbols(line: Line, symbols: int) -> bool:
    """Whether a line is mostly maths. A centred or deeply indented one needs less."""
    words, (left, right) = words_in(line), line.margins
    if line.indent < _LEAST_INDENT:
        return (
            _is_mostly_maths(symbols, words) and _is_wide_equation(line) if words else symbols > 0
        )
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


class _Number(NamedTuple):
    """The number of an equation, such as "(4)", and its runs."""

    text: str
    runs: list[TextRun]


def formula_blocks(lines: Sequence[Line], rules: Sequence[Rule]) -> Iterator[Block]:
    """Yield the blocks of a display: one for each of its numbers, or one if it has none."""
    numbers = list(filter(None, map(_number_of, lines)))
    taken = {id(run) for number in numbers for run in number.runs}
    runs = sorted(
        (run for line in lines for run in line.runs if id(run) not in taken),
        key=lambda run: run.order,
    )
    for number in numbers[:-1]:
        # A number is drawn after its row.
        count = sum(run.order < number.runs[0].order for run in runs)
        if 0 < count < len(runs):
            yield _block(runs[:count], number, rules, lines[0].page)
            runs = runs[count:]
    yield _block(runs, numbers[-1] if numbers else _Number("", []), rules, lines[0].page)


def _number_of(line: Line) -> _Number | None:
    """Return the number at the end of a line, if it stands apart at the right margin."""
    if line.right < line.margins[1] - 2 * line.size:
        return None
    for count in range(1, min(len(line.runs), _MOST_NUMBER_RUNS) + 1):
        *before, first = line.runs[: len(line.runs) - count + 1]
        text = "".join(run.text for run in line.runs[-count:])
        is_apart = not before or first.left - max(run.right for run in before) > 0.45 * line.size
        if is_apart and _TAG.fullmatch(text):
            return _Number(text, line.runs[-count:])
    return None


def _block(runs: list[TextRun], number: _Number, rules: Sequence[Rule], page: int) -> Block:
    box = union([*runs, *number.runs])
    if not runs:
        return Block("formula", (Span(number.text),), page, box)
    tree, is_sure = recover(marks_of(map(Slice, runs), rules))
    spans = inline_spans(tree, is_sure)
    maths = Maths(0, len(joined(spans)), to_tex(tree), is_sure)
    label = number.text[1:-1]
    spans += [Span(f" {number.text}")] if label else []
    return Block("formula", tuple(merged(spans)), page, box, label=label, maths=(maths,))
