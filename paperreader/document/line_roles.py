"""A first sorting of a page's lines: captions, running text, and what may be part of a float."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperreader.document import captions
from paperreader.document.headings import may_be_heading
from paperreader.document.lines import words_in
from paperreader.document.page import Line, Page, is_rule, shared_height, shared_width, union
from paperreader.document.style import Style, is_next
from paperreader.spans import Look


class Roles(NamedTuple):
    # Each with its label.
    captions: list[tuple[str, list[Line]]]
    prose: list[Line]
    loose: list[Line]


def roles_of(page: Page, style: Style) -> Roles:
    roles = Roles([], [], [])
    for stack in _stacks(page.lines, style):
        if label := _label(stack, page, style):
            caption = _above_rule(stack, page)
            roles.captions.append((label, caption))
            roles.loose.extend(stack[len(caption) :])
        else:
            (roles.prose if _is_prose(stack, page, style) else roles.loose).extend(stack)
    return roles


def _stacks(lines: Sequence[Line], style: Style) -> Iterator[list[Line]]:
    """Lines that are drawn one under the other."""
    stack: list[Line] = []
    for line in lines:
        if stack and not _stands_under(stack, line, style):
            yield stack
            stack = []
        stack.append(line)
    if stack:
        yield stack


def _stands_under(stack: list[Line], line: Line, style: Style) -> bool:
    last, is_caption = stack[-1], bool(captions.label_of(stack[0].text))
    is_beside = abs(line.baseline - last.baseline) < 0.9 * last.size
    if is_beside and len(line.text) + len(last.text) > 20:  # tall maths has cut a line in two
        return -3 * last.size < line.left - last.right < 1.5 * last.size
    is_under = is_next(last, line, style)
    if captions.label_of(line.text) and captions.after_label(line.text)[:1] in (":", "："):
        # "… as shown in / Figure 2: …" starts no caption.
        is_running = len(last.text) > 40 and not last.gaps and last.text[-1] != "."
        return is_under and is_running and not is_caption and abs(line.left - last.left) < 1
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


def _label(stack: list[Line], page: Page, style: Style) -> str:
    """If it is a caption, and not a paragraph that starts with a figure's name."""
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
    near = (
        one for one in page.graphics if one.width > 30 and shared_height(one, box) > -4 * first.size
    )
    return (
        label
        if sign in ":：" or is_distinct or any(shared_width(one, box) > 0 for one in near)
        else ""
    )


def _above_rule(stack: list[Line], page: Page) -> list[Line]:
    first = stack[0]
    rules = (one for one in page.graphics if is_rule(one) and one.top > first.bottom - 1)
    end = min(
        (one.top for one in rules if shared_width(one, first) > 0.8 * first.width),
        default=page.height + 99,
    )
    return [line for line in stack if line.baseline < end]


def _is_prose(stack: list[Line], page: Page, style: Style) -> bool:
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
    wide = (one for one in page.lines if one.width > 0.7 * style.width and not one.gaps)
    return any(abs(one.left - first.left) < 1.5 and one is not first for one in wide)
