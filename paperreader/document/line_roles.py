"""Sorts a page's lines into captions, running text, and lines that may be part of a float."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperreader.document import captions
from paperreader.document.headings import may_be_heading
from paperreader.document.lines import words_in
from paperreader.document.page import Line, PageLayout, is_rule, shared_height, shared_width, union
from paperreader.document.style import BodyStyle, is_next
from paperreader.spans import Look


class Roles(NamedTuple):
    """A page's lines by role. The `loose` lines may belong to a figure or a table."""

    # The label and the lines of each caption.
    captions: list[tuple[str, list[Line]]]
    prose: list[Line]
    loose: list[Line]


def roles_of(page: PageLayout, style: BodyStyle) -> Roles:
    roles = Roles([], [], [])
    for stack in _stacks(page.lines, style):
        if label := _label(stack, page, style):
            caption = _above_rule(stack, page)
            roles.captions.append((label, caption))
            roles.loose.extend(stack[len(caption) :])
        else:
            (roles.prose if _is_prose(stack, page, style) else roles.loose).extend(stack)
    return roles


def _stacks(lines: Sequence[Line], style: BodyStyle) -> Iterator[list[Line]]:
    """Group the lines that are drawn one under the other."""
    stack: list[Line] = []
    for line in lines:
        if stack and not _stands_under(stack, line, style):
            yield stack
            stack = []
        stack.append(line)
    if stack:
        yield stack


def _stands_under(stack: list[Line], line: Line, style: BodyStyle) -> bool:
    """Whether a line continues a stack of lines."""
    last, is_caption = stack[-1], bool(captions.label_of(stack[0].text))
    is_beside = abs(line.baseline - last.baseline) < 0.9 * last.size
    if is_beside and len(line.text) + len(last.text) > 20:  # tall maths has cut a line in two
        return -3 * last.size < line.left - last.right < 1.5 * last.size
    is_under = is_next(last, line, style)
    if captions.label_of(line.text) and captions.after_label(line.text)[:1] in (":", "："):
        # "… as shown in / Figure 2: …" starts no caption.
        return is_under and not is_caption and _continues_sentence(last, line)
    if line.runs[0].is_inset != last.runs[0].is_inset or (is_caption and line.gaps):
        return False
    # IEEE sets a table's label on a line of its own, in another size.
    tolerance = 0.25 if is_caption and len(last.text) < 12 else 0.11
    if is_caption and last.text[-1:].isalnum():
        is_under = is_under or 0 < line.top - last.bottom < 0.6 * last.size
    is_aligned = (
        shared_width(last, line) > 0 or shared_width(stack[max(0, len(stack) - 3)], line) > 0
    )
    return is_under and is_aligned and abs(line.size - last.size) < tolerance * last.size


def _continues_sentence(last: Line, line: Line) -> bool:
    """Whether a line is aligned with a full line of prose that has not ended."""
    is_running = len(last.text) > 40 and not last.gaps and last.text[-1] != "."
    return is_running and abs(line.left - last.left) < 1


def _label(stack: list[Line], page: PageLayout, style: BodyStyle) -> str:
    """Return a caption's label, or "" if the stack is prose that starts with a figure's name."""
    first = stack[0]
    if not (label := captions.label_of(first.text)) or first.runs[0].is_inset:
        return ""
    sign = captions.after_label(first.text).strip()[:1]
    is_distinct = (
        Look.BOLD in first.runs[0].font.look or first.size < style.size - 0.4 or first.gaps
    )
    is_named = (is_distinct or not stack[1:]) and not sign.islower() and sign not in ",)"
    if not (captions.is_set_off(first.text) or is_named):
        return ""
    box = union(stack)
    wide = (graphic for graphic in page.graphics if graphic.width > 30)
    near = (graphic for graphic in wide if shared_height(graphic, box) > -4 * first.size)
    is_by_graphic = any(shared_width(graphic, box) > 0 for graphic in near)
    return label if sign in ":：" or is_distinct or is_by_graphic else ""


def _above_rule(stack: list[Line], page: PageLayout) -> list[Line]:
    """Return the lines above the first rule, which ends the caption of a table."""
    first = stack[0]
    rules = (box for box in page.graphics if is_rule(box) and box.top > first.bottom - 1)
    tops = (rule.top for rule in rules if shared_width(rule, first) > 0.8 * first.width)
    end = min(tops, default=page.height + 99)
    return [line for line in stack if line.baseline < end]


def _is_prose(stack: list[Line], page: PageLayout, style: BodyStyle) -> bool:
    first = stack[0]
    if first.runs[0].is_inset:
        return False
    is_body = abs(first.size - style.size) < 0.6
    # Text that flows round a figure is narrow, but goes on for several lines.
    shares = (0.7, 0.4) if is_body else (0.9, 0.8)
    least = shares[len(stack) >= 4] * style.width
    full = sum(not line.gaps and line.width > least and words_in(line) > 3 for line in stack)
    if full * 3 >= len(stack) and (is_body or full > 1):
        return is_body or not first.text.startswith(("(a) ", "(b) ", "(c) "))
    is_sentence = (
        is_body and not first.gaps and stack[-1].text.endswith((".", ":")) and words_in(first)
    )
    if not (is_sentence or may_be_heading(first, style)):
        return False
    wide = (line for line in page.lines if line.width > 0.7 * style.width and not line.gaps)
    return any(abs(other.left - first.left) < 1.5 and other is not first for other in wide)
