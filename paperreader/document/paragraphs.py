"""Cutting a section's lines into paragraphs, items and displayed formulas."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.document.lines import words_in
from paperreader.document.page import Line
from paperreader.document.style import Style, is_next, share_of
from paperreader.document.wording import is_unspaced
from paperreader.domain.document import BlockKind
from paperreader.text.spans import Look

_ENDED = re.compile(r"(?:[.?!:。？！：][\"”’)\]\d∗*†\s]{0,4}|[□■∎])$")
_ABBREVIATED = re.compile(r"\b(?:al|e\.g|i\.e|cf|vs|Figs?|Eqs?|Sec|Tab|resp)\.$")
_BULLET = re.compile(r"[•◦▪●○■□‣∙·⋄▶►➢✓]|[-–∗*] ")
_ENUMERATED = re.compile(
    r"(?:\d{1,2}[.)]|[(（](?:\d{1,2}|[a-z]|[ivx]{1,4}|[A-Z]\d?)[)）]"
    r"|[a-z][.)]|[ivx]{1,4}[.)])(?: |(?=[一-鿿]))"
)
EQUATION_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})?[a-z′]?[)）]$")
_RELATION = re.compile(r"[=≤≥<>≈∈∼→←∑∫∏≜≡∝+−]")


class Passage(NamedTuple):
    kind: BlockKind
    lines: list[Line]


def passages_of(lines: Sequence[Line], style: Style) -> list[Passage]:
    passages: list[Passage] = []
    for place, line in enumerate(lines):
        last = passages[-1] if passages else None
        following = lines[place + 1] if place + 1 < len(lines) else None
        is_in_table = last and last.kind == "table" and _is_row(line)
        if not is_in_table and _is_formula(line, last, style):
            if (
                last
                and last.kind == "formula"
                and _is_same_column(last.lines[-1], line)
                and line.top - last.lines[-1].bottom < 2.5 * line.size
            ):
                last.lines.append(line)
            else:
                passages.append(Passage("formula", [line]))
        elif _starts_item(line, last, style):
            passages.append(Passage("item", [line]))
        elif (
            last
            and last.kind == "table"
            and _is_row(line)
            and _is_same_column(last.lines[-1], line)
        ):
            last.lines.append(line)
        elif (
            following and _is_row(line) and _is_row(following) and _is_same_column(line, following)
        ):
            passages.append(Passage("table", [line]))
        elif last and last.kind in ("paragraph", "item") and _goes_on(last, line, following, style):
            last.lines.append(line)
        else:
            passages.append(Passage("paragraph", [line]))
    return passages


def _is_same_column(above: Line, line: Line) -> bool:
    is_beside = line.left > above.margins[1] or line.right < above.margins[0]
    return above.page == line.page and line.baseline > above.baseline and not is_beside


def _is_row(line: Line) -> bool:
    """Of a table or a listing that has no caption."""
    is_code = Look.CODE in line.runs[-1].font.look and share_of(line, Look.CODE) > 0.9
    return line.gaps > 0 or (is_code and "/" not in line.text)


def _indent(line: Line) -> float:
    """In sizes."""
    return (line.left - line.margins[0]) / line.size


def _is_ended(line: Line) -> bool:
    return bool(_ENDED.search(line.text[-8:])) and not _ABBREVIATED.search(line.text[-6:])


def _is_formula(line: Line, last: Passage | None, style: Style) -> bool:
    maths = sum(len(run.text) for run in line.runs if run.font.is_maths)
    is_numbered = line.right > line.margins[1] - 2 * line.size and EQUATION_NUMBER.search(
        line.text[-10:]
    )
    is_open = bool(last and last.kind == "formula" and _is_same_column(last.lines[-1], line))
    if not (maths or is_numbered or is_open or "=" in line.text):
        return False
    words, above = words_in(line), last.lines[-1] if last else None
    is_wide = line.runs[-1].left - line.runs[max(0, len(line.runs) - 2)].right > 0.8 * line.size
    if (
        is_numbered
        and (is_wide or line.gaps or len(line.text) < 8)
        and _indent(line) > -1
        and (maths or words < 8)
    ):
        return True
    if _BULLET.match(line.text) and words > 1:
        return False
    is_running_on = bool(above and not is_open and is_next(above, line, style))
    if (
        is_running_on
        and above
        and line.left < above.left + 2.5 * line.size
        and line.size > 0.8 * above.size
    ):
        return False
    is_touching = bool(is_open and above and line.top - above.bottom < 0.3 * line.size)
    if _indent(line) < 1.4:
        is_full = line.width > 0.75 * (line.margins[1] - line.margins[0])
        return maths > 8 * words + 4 and (
            is_touching or (is_full and bool(_RELATION.search(line.text)))
        )
    if is_open and (words < 2 or (is_touching and words < 5)):
        return True
    is_centred = abs(line.margins[1] - line.right - (line.left - line.margins[0])) < 2 * line.size
    is_set_off = _indent(line) > 4 or (is_centred and _indent(line) > 2.5)
    is_symbolic = maths > (0.8 if is_set_off else 4) * words
    return is_symbolic or (is_set_off and words < 6 and "=" in line.text)


def _starts_item(line: Line, last: Passage | None, style: Style) -> bool:
    is_bullet = _BULLET.match(line.text)
    if not (is_bullet or _ENUMERATED.match(line.text)) or len(line.text) < 4:
        return False
    above = last.lines[-1] if last else None
    if not (last and above) or last.kind in ("formula", "table") or line.text[0] in "•◦▪●":
        return True
    is_apart = _is_same_column(above, line) and not is_next(above, line, style)
    is_short = above.right < above.margins[1] - 3 * above.size
    is_sibling = (
        last.kind == "item"
        and abs(_indent(line) - _indent(last.lines[0])) < 0.8
        and above.left > last.lines[0].left + 2
    )
    is_moved = abs(_indent(line) - _indent(above)) > 0.4
    return (
        is_apart
        or is_sibling
        or (
            (is_short or is_moved)
            and (_is_ended(above) or above.text[-1] in ",;" or last.kind == "item")
        )
    )


def _goes_on(passage: Passage, line: Line, following: Line | None, style: Style) -> bool:
    above, first = passage.lines[-1], passage.lines[0]
    is_lower = line.text[:1].islower()
    if abs(line.size - above.size) > 0.12 * line.size and words_in(line) > 2 < words_in(above):
        return is_lower and not _is_ended(above)
    is_under = _is_same_column(above, line)
    right = (
        max(one.right for one in passage.lines[-4:])
        if passage.lines[1:] and is_under and _is_same_column(passage.lines[-2], above)
        else above.margins[1]
    )
    if is_under and len(passage.lines) == 1 and line.width > 0.35 * style.width:
        right = min(right, max(line.right, following.right if following else 0))
    word = 0.5 * line.size * (3 if is_unspaced(line.text[:1]) else len(line.text.partition(" ")[0]))
    is_short = right - above.right > word + line.size
    step = (line.baseline - above.baseline) / line.size
    is_apart = (
        is_under
        and not is_next(above, line, style)
        and line.top - above.bottom > (style.leading - 0.85) * line.size
    )
    is_beside_float = is_under and step > 4.5
    shift = (line.left - above.left) / line.size if is_under else _indent(line) - _indent(above)
    if not _is_ended(above):
        if len(passage.lines) == 1 and share_of(above, Look.BOLD) > 0.9:
            return True  # a heading of the lowest rank belongs to its paragraph
        if (
            passage.kind == "item"
            and is_apart
            and _indent(line) < _indent(first) + 0.3
            and is_short
        ):
            return False
        return is_lower or not (
            is_short and (is_apart or not is_under or right - above.right > 0.3 * style.width)
        )
    if is_lower and not (is_short or (is_apart and not is_beside_float)):
        return True
    if (
        len(passage.lines) == 1
        and share_of(above, Look.BOLD) > 0.9
        and share_of(line, Look.BOLD) < 0.5
    ):
        return True
    is_hanging = passage.kind == "item" and above is first
    is_indented = shift > 0.6 and not is_hanging
    is_outdented = (
        shift < -0.6
        and (above is not first or passage.kind == "item")
        and not is_beside_float
        and passage.kind == "item"
    )
    is_led = Look.BOLD in line.runs[0].font.look and Look.BOLD not in above.runs[-1].font.look
    is_early = right - above.right > 1.5 * line.size and _is_justified(passage.lines)
    return not (
        is_short
        or is_early
        or is_indented
        or is_outdented
        or (is_apart and not is_beside_float)
        or is_led
    )


def _is_justified(lines: Sequence[Line]) -> bool:
    return len(lines) > 2 and abs(lines[-2].right - lines[-3].right) < 0.7
