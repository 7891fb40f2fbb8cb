"""Cutting a section's lines into paragraphs, items, displayed formulas and bare tables."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.document.columns import is_same_column
from paperreader.document.formulas import is_displayed
from paperreader.document.lines import words_in
from paperreader.document.page import Line
from paperreader.document.style import Style, is_next, share_of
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


class Passage(NamedTuple):
    kind: BlockKind
    lines: list[Line]


def passages_of(lines: Sequence[Line], style: Style) -> list[Passage]:
    passages: list[Passage] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        last = passages[-1] if passages else None
        if kind := _kind_started(line, last, following, style):
            passages.append(Passage(kind, []))
        passages[-1].lines.append(line)
    return passages


def _kind_started(
    line: Line, last: Passage | None, following: Line | None, style: Style
) -> BlockKind | None:
    """None if the line goes on with the last passage."""
    kind, above = (last.kind, last.lines[-1]) if last else (None, None)
    is_under = bool(above and is_same_column(above, line))
    is_in_formula, is_in_table = (
        is_under and kind == "formula",
        is_under and kind == "table" and _is_row(line),
    )
    is_bulleted = _BULLET.match(line.text) and words_in(line) > 1
    if not (is_in_table or is_bulleted) and is_displayed(line, above, is_in_formula, style):
        is_close = above and is_in_formula and line.top - above.bottom < 2.5 * line.size
        return None if is_close else "formula"
    if _starts_item(line, last, style):
        return "item"
    if is_in_table:
        return None
    if following and _is_row(line) and _is_row(following) and is_same_column(line, following):
        return "table"
    is_prose = last and kind in ("paragraph", "item")
    return None if last and is_prose and _goes_on(last, line, following, style) else "paragraph"


def _is_row(line: Line) -> bool:
    """Of a table or a listing that has no caption."""
    is_code = Look.CODE in line.runs[-1].font.look and share_of(line, Look.CODE) > 0.9
    return line.gaps > 0 or (is_code and "/" not in line.text)


def _is_ended(line: Line) -> bool:
    return bool(_ENDED.search(line.text[-8:])) and not _ABBREVIATED.search(line.text[-6:])


def _starts_item(line: Line, last: Passage | None, style: Style) -> bool:
    """A number or a dash may also start a line by chance."""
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


def _goes_on(passage: Passage, line: Line, following: Line | None, style: Style) -> bool:
    above, is_lower = passage.lines[-1], line.text[:1].islower()
    if abs(line.size - above.size) > 0.12 * line.size and min(words_in(line), words_in(above)) > 2:
        return is_lower and not _is_ended(above)
    if (
        len(passage.lines) == 1
        and share_of(above, Look.BOLD) > 0.9
        and not (_is_ended(above) and share_of(line, Look.BOLD) > 0.5)
    ):
        return True  # a heading of the lowest rank belongs to its paragraph
    is_under = is_same_column(above, line)
    unused = _room_left(passage.lines, line, following, style)
    first_word = 3 if is_unspaced(line.text[:1]) else len(line.text.partition(" ")[0])
    is_short = unused > (first_word / 2 + 1) * line.size
    # Tall maths pushes lines apart too, but leaves no space between them.
    is_apart = is_under and not is_next(above, line, style)
    is_apart = is_apart and line.top - above.bottom > (style.leading - 0.85) * line.size
    if not _is_ended(above):
        is_after_list = passage.kind == "item" and line.indent < passage.lines[0].indent + 0.3
        if is_short and is_apart and is_after_list:
            return False
        return is_lower or not (
            is_short and (is_apart or not is_under or unused > 0.3 * style.width)
        )
    is_past_float = is_under and line.baseline - above.baseline > 4.5 * line.size
    if is_short or (is_apart and not is_past_float):
        return False
    is_early = unused > 1.5 * line.size and _is_justified(passage.lines)
    return is_lower or not (is_early or _looks_new(passage, line))


def _room_left(lines: Sequence[Line], line: Line, following: Line | None, style: Style) -> float:
    """At the end of the last of some lines. An abstract is narrower than its column."""
    above, right = lines[-1], lines[-1].margins[1]
    if is_same_column(above, line):
        if lines[1:] and is_same_column(lines[-2], above):
            right = min(right, max(one.right for one in lines[-4:]))
        elif not lines[1:] and line.width > 0.35 * style.width:
            right = min(right, max(line.right, following.right if following else 0))
    return right - above.right


def _looks_new(passage: Passage, line: Line) -> bool:
    """By its indent, or by a start in bold."""
    above = passage.lines[-1]
    is_under = is_same_column(above, line)
    shift = (line.left - above.left) / line.size if is_under else line.indent - above.indent
    if Look.BOLD in line.runs[0].font.look and Look.BOLD not in above.runs[-1].font.look:
        return True
    if passage.kind == "item":  # its lines hang from its first
        return shift < -0.6 or (shift > 0.6 and len(passage.lines) > 1)
    return shift > 0.6


def _is_justified(lines: Sequence[Line]) -> bool:
    return len(lines) > 2 and abs(lines[-2].right - lines[-3].right) < 0.7
