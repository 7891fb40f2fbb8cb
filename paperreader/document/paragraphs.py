"""Splits a section's lines into paragraphs, items, displayed formulas and uncaptioned tables."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.document.columns import is_same_column
from paperreader.document.formulas import is_displayed
from paperreader.document.lines import words_in
from paperreader.document.page import Line
from paperreader.document.style import BodyStyle, is_next, share_of
from paperreader.document.wording import is_unspaced
from paperreader.domain.document import BlockKind
from paperreader.spans import Look

_ENDED = re.compile(r"(?:[.?!:。？！：][\"”’)\]\d∗*†\s]{0,4}|[□■∎])$")
_ABBREVIATED = re.compile(r"\b(?:al|e\.g|i\.e|cf|vs|Figs?|Eqs?|Sec|Tab|resp)\.$")
_BULLET = re.compile(r"[•◦▪●○■□‣∙·⋄▶►➢✓]|[-–∗*] ")
_ENUMERATED = re.compile(
    r"(?:\d{1,2}[.)]|[(（](?:\d{1,2}|[a-z]|[ivx]{1,4}|[A-Z]\d?)[)）]"
    r"|[a-z][.)]|[ivx]{1,4}[.)])(?: |(?=[一-鿿]))"
)


class LineGroup(NamedTuple):
    """The lines that will become one block."""

    kind: BlockKind
    lines: list[Line]


def passages_of(lines: Sequence[Line], style: BodyStyle) -> list[LineGroup]:
    passages: list[LineGroup] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        last = passages[-1] if passages else None
        if kind := _kind_started(line, last, following, style):
            passages.append(LineGroup(kind, []))
        passages[-1].lines.append(line)
    return passages


def _kind_started(
    line: Line, last: LineGroup | None, following: Line | None, style: BodyStyle
) -> BlockKind | None:
    """Return the kind of block that a line starts, or None if it continues the last one."""
    kind, above = (last.kind, last.lines[-1]) if last else (None, None)
    is_under = bool(above and is_same_column(above, line))
    is_in_formula = is_under and kind == "formula"
    is_in_table = is_under and kind == "table" and _is_row(line)
    if not (is_in_table or _is_bulleted(line)) and is_displayed(line, above, is_in_formula, style):
        is_close = above and is_in_formula and line.top - above.bottom < 2.5 * line.size
        return None if is_close else "formula"
    if _starts_item(line, last, style):
        return "item"
    if is_in_table:
        return None
    if _starts_table(line, following):
        return "table"
    is_prose = last and kind in ("paragraph", "item")
    return None if last and is_prose and _goes_on(last, line, following, style) else "paragraph"


def _is_bulleted(line: Line) -> bool:
    """Whether a line starts with a bullet. In a formula, a dot or a dash is an operator."""
    return bool(_BULLET.match(line.text)) and (words_in(line) > 1 or line.text[0] == "•")


def _starts_table(line: Line, following: Line | None) -> bool:
    """Whether this line and the one under it are both rows."""
    if not following:
        return False
    return _is_row(line) and _is_row(following) and is_same_column(line, following)


def _is_row(line: Line) -> bool:
    """Whether a line looks like a row of a table, or a line of code."""
    is_code = Look.CODE in line.runs[-1].font.look and share_of(line, Look.CODE) > 0.9
    return line.gaps > 0 or (is_code and "/" not in line.text)


def _is_ended(line: Line) -> bool:
    """Whether a line ends with the end of a sentence."""
    return bool(_ENDED.search(line.text[-8:])) and not _ABBREVIATED.search(line.text[-6:])


def _starts_item(line: Line, last: LineGroup | None, style: BodyStyle) -> bool:
    """Whether a line starts a list item. A number or a dash may also start a line by chance."""
    if not (_BULLET.match(line.text) or _ENUMERATED.match(line.text)) or len(line.text) < 4:
        return False
    if not last or last.kind in ("formula", "table") or line.text[0] in "•◦▪●":
        return True
    first, above = last.lines[0], last.lines[-1]
    if is_same_column(above, line) and not is_next(above, line, style):
        return True
    if (
        last.kind == "item"
        and abs(line.indent - first.indent) < 0.8
        and above.left > first.left + 2
    ):
        return True
    is_set_off = (
        above.right < above.margins[1] - 3 * above.size or abs(line.indent - above.indent) > 0.4
    )
    return is_set_off and (_is_ended(above) or above.text[-1] in ",;" or last.kind == "item")


def _goes_on(passage: LineGroup, line: Line, following: Line | None, style: BodyStyle) -> bool:
    """Whether a line continues a paragraph or a list item."""
    above, is_lower = passage.lines[-1], line.text[:1].islower()
    if abs(line.size - above.size) > 0.12 * line.size and min(words_in(line), words_in(above)) > 2:
        return is_lower and not _is_ended(above)
    if _is_run_in_heading(passage, line):
        return True
    unused = _room_left(passage.lines, line, following, style)
    if _is_ended(above):
        return _continues_after_sentence(passage, line, unused, style)
    return _continues_sentence(passage, line, unused, style)


def _is_run_in_heading(passage: LineGroup, line: Line) -> bool:
    """Whether the passage is one bold line: a minor heading, which belongs to its paragraph."""
    above = passage.lines[-1]
    if len(passage.lines) > 1 or share_of(above, Look.BOLD) <= 0.9:
        return False
    return not (_is_ended(above) and share_of(line, Look.BOLD) > 0.5)


def _continues_sentence(passage: LineGroup, line: Line, unused: float, style: BodyStyle) -> bool:
    """An unfinished sentence continues, unless its line ends early and there is a clear break."""
    above = passage.lines[-1]
    if not _would_have_fitted(line, unused):
        return True
    is_apart = _is_apart(above, line, style)
    is_after_list = passage.kind == "item" and line.indent < passage.lines[0].indent + 0.3
    if is_apart and is_after_list:
        return False
    is_break = is_apart or not is_same_column(above, line) or unused > 0.3 * style.width
    return line.text[:1].islower() or not is_break


def _continues_after_sentence(
    passage: LineGroup, line: Line, unused: float, style: BodyStyle
) -> bool:
    """After a sentence, a paragraph continues only if its line is full and no new one shows."""
    above = passage.lines[-1]
    is_past_float = line.baseline - above.baseline > 4.5 * line.size
    if _would_have_fitted(line, unused) or (_is_apart(above, line, style) and not is_past_float):
        return False
    is_early = unused > 1.5 * line.size and _is_justified(passage.lines)
    return line.text[:1].islower() or not (is_early or _looks_new(passage, line))


def _would_have_fitted(line: Line, unused: float) -> bool:
    """Whether a line's first word would have fitted in the unused width of the line above."""
    first_word = 3 if is_unspaced(line.text[:1]) else len(line.text.partition(" ")[0])
    return unused > (first_word / 2 + 1) * line.size


def _is_apart(above: Line, line: Line, style: BodyStyle) -> bool:
    """Whether blank space separates two lines. Tall maths moves them apart, but leaves none."""
    is_distant = is_same_column(above, line) and not is_next(above, line, style)
    return is_distant and line.top - above.bottom > (style.leading - 0.85) * line.size


def _room_left(
    lines: Sequence[Line], line: Line, following: Line | None, style: BodyStyle
) -> float:
    """Return the unused width at the end of the last of `lines`.

    It is measured against nearby lines, because an abstract is narrower than its column.
    """
    above, right = lines[-1], lines[-1].margins[1]
    if is_same_column(above, line):
        if lines[1:] and is_same_column(lines[-2], above):
            right = min(right, max(line.right for line in lines[-4:]))
        elif not lines[1:] and line.width > 0.35 * style.width:
            right = min(right, max(line.right, following.right if following else 0))
    return right - above.right


def _looks_new(passage: LineGroup, line: Line) -> bool:
    """Whether an indent or a bold start shows that a line begins a new paragraph."""
    above = passage.lines[-1]
    is_under = is_same_column(above, line)
    shift = (line.left - above.left) / line.size if is_under else line.indent - above.indent
    if Look.BOLD in line.runs[0].font.look and Look.BOLD not in above.runs[-1].font.look:
        return True
    if _changes_font(above, line) and not (
        is_under and above.margins == line.margins
    ):  # as from a journal's abstract to its body
        return True
    if passage.kind == "item":  # an item's later lines are indented
        return shift < -0.6 or (shift > 0.6 and len(passage.lines) > 1)
    return shift > 0.6


def _changes_font(above: Line, line: Line) -> bool:
    """Whether two lines of plain prose are in different fonts or sizes."""
    first, second = (max(each.runs, key=lambda run: len(run.text)) for each in (above, line))
    is_prose = min(len(first.text), len(second.text)) > 20
    return is_prose and (first.font != second.font or abs(first.size - second.size) > 0.3)


def _is_justified(lines: Sequence[Line]) -> bool:
    return len(lines) > 2 and abs(lines[-2].right - lines[-3].right) < 0.7
