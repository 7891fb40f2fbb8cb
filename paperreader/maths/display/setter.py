"""Makes the tile of each kind of node: a row, a script, a fraction, a root or a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from paperreader.maths import commands
from paperreader.maths.display.breaking import INDENT, Term, broken
from paperreader.maths.display.tiles import (
    Tile,
    as_rows,
    beside,
    blank,
    fenced,
    padded,
    stacked,
    tile_of,
)
from paperreader.maths.line import compact, inline_spans, small_script
from paperreader.maths.tree import GROUP, SPACE, TABLE, Node, group
from paperreader.spans import Span, joined

_GAPS = {" ": 1, "\\,": 1, "\\ ": 1, "\\quad": 2, "\\qquad": 4}
# The corners and the tip of a horizontal brace.
_BRACES = {"underbrace": "╰┬╯", "overbrace": "╭┴╮"}
_NUMBER = re.compile(r"\d[\d.]*")
_SCRIPTS = ("_", "^")
# This much of a line is left for what stands round a bracket or a fraction, such as "= " and ",".
_MARGIN = 5
_COLUMN_GAP = 2
# After these signs, "+" and "−" have no left operand.
_BEFORE_OPERAND = {",", ";", *commands.RELATIONS, *commands.BINARY, *commands.OPENERS}
_AFTER_OPERAND = {",", ";", ".", *commands.CLOSERS}


class _Scripted(NamedTuple):
    """A base, its scripts by their marks, and the space that is typed before it."""

    base: Node
    scripts: dict[str, Node]
    gap: int


def set_node(node: Node, width: int) -> Tile:
    """Return a node's tile, which is at most `width` cells wide if that is possible."""
    name, inner = node.command, width - _MARGIN
    if node.head == GROUP:
        return _row(node.children, width)
    if node.head == TABLE:
        return _table(node.children[0].head, node.children[1:], width)
    if name in ("frac", "binom") and len(node.children) == 2:
        upper, lower = (set_node(child, inner) for child in node.children)
        bar = tile_of(("─" if name == "frac" else " ") * max(upper.width, lower.width))
        whole = stacked([upper, bar, lower], 1)
        return whole if name == "frac" else fenced("(", whole, ")")
    if name in ("overset", "underset") and len(node.children) == 2:
        mark = "^" if name == "overset" else "_"
        return _with_limits(set_node(node.children[1], inner), {mark: node.children[0]})
    if name in (*_BRACES, "sqrt", "overline") and node.children:
        return _covered(node, set_node(node.children[-1], inner))
    return _line(node)


def _line(node: Node, is_compact: bool = False) -> Tile:
    spans = inline_spans(node)
    is_text = node.command.startswith("text")
    signs = (
        spans
        if is_text
        else [Span("−", look) if text == "-" else Span(text, look) for text, look in spans]
    )
    return tile_of(compact(signs) if is_compact else signs)


def _covered(node: Node, inside: Tile) -> Tile:
    """Draw the root, the line or the brace of a node round the tile of its argument."""
    if corners := _BRACES.get(node.command):
        left, tip, right = tuple(corners)
        brace = tile_of(left + tip.center(inside.width - 2, "─") + right)
        return stacked([inside, brace], 0) if left == "╰" else stacked([brace, inside], 1)
    if node.command == "overline":
        is_flat = inside.height == 1 and inside.width < 3
        return _line(node) if is_flat else stacked([tile_of("_" * inside.width), inside], 1)
    if inside.width == inside.height == 1 and not node.children[1:]:
        return beside(tile_of("√"), inside)
    degree = _line(node.children[0], is_compact=True) if node.children[1:] else blank(1)
    roof = beside(degree, tile_of("┌" + "─" * inside.width))
    stem = stacked([*[tile_of("│")] * (inside.height - 1), tile_of("╲│")], inside.baseline, 1)
    return stacked([roof, beside(stem, inside)], 1, share_on_left=1)


def _row(nodes: Sequence[Node], width: int) -> Tile:
    if len(nodes) > 3 and (nodes[0].head, nodes[-2].head) == ("\\left", "\\right"):
        left, right = (joined(inline_spans(node)) for node in (nodes[1], nodes[-1]))
        return fenced(left, _row(nodes[2:-2], width - 2), right)
    terms: list[Term] = []
    was_apart = was_function = False
    for base, scripts, gap in _scripted(_with_fences_grouped(nodes)):
        sign, before = _sign_of(base), terms[-1].sign if terms else ""
        is_apart = _stands_apart(base, sign, before)
        is_by_function = base.command in commands.FUNCTIONS or (was_function and sign != "(")
        gap = max(gap, was_apart or is_apart or is_by_function)
        is_closed_up = before in commands.OPENERS or sign in _AFTER_OPERAND or before + sign == ":="
        terms.append(
            Term(_term(base, scripts, width), sign, 0 if is_closed_up and gap < 2 else gap)
        )
        was_apart = is_apart or sign in (",", ";") or base.command == "sqrt"
        was_function = base.command in commands.FUNCTIONS
    return broken(terms, width)


def _stands_apart(base: Node, sign: str, before: str) -> bool:
    """Whether a term has a space on either side. The sign of a negative number has none."""
    if sign in commands.BINARY:
        return before not in _BEFORE_OPERAND
    is_word = base.command in ("text", *_BRACES)
    return (
        is_word or base.command == "frac" or sign in (*commands.RELATIONS, *commands.BIG_OPERATORS)
    )


def _sign_of(node: Node) -> str:
    """Return the sign that a node is, with or without something set over it, or else ""."""
    if node.command in ("overset", "underset") and len(node.children[-1].children) == 1:
        node = node.children[-1].children[0]
    return commands.SIGNS.get(node.head, node.head if node.head in commands.TYPED else "")


def _with_fences_grouped(nodes: Sequence[Node]) -> list[Node]:
    """Make one group of all that stands between a `\\left` and its `\\right`."""
    levels: list[list[Node]] = [[]]
    for node in nodes:
        if node.head == "\\left":
            levels.append([])
        levels[-1].append(node)
        if levels[1:] and levels[-1][-2:-1] == [Node("\\right")]:
            closed = levels.pop()
            levels[-1].append(group(*closed))
    return [node for level in levels for node in level]


def _scripted(nodes: Sequence[Node]) -> Iterator[_Scripted]:
    last, gap = None, 0
    for node in nodes:
        script = Node("^", (Node("\\prime"),)) if node.head == "'" else node
        if node.head in _GAPS:
            gap = max(gap, _GAPS[node.head] if node != SPACE else 0)
        elif last and not last.scripts and _NUMBER.fullmatch(last.base.head + node.head):
            last = last._replace(base=Node(last.base.head + node.head))
        elif (
            last and script.head in _SCRIPTS and script.children and script.head not in last.scripts
        ):
            last.scripts[script.head] = script.children[0]
        else:
            yield from [last] if last else []
            is_script = script.head in _SCRIPTS and script.children
            scripts = {script.head: script.children[0]} if is_script else {}
            last, gap = _Scripted(group() if is_script else node, scripts, gap), 0
    yield from [last] if last else []


def _term(base: Node, scripts: dict[str, Node], width: int) -> Tile:
    if not scripts:
        return set_node(base, width - _MARGIN if base.head == GROUP else width)
    is_sum = _sign_of(base) in commands.BIG_OPERATORS.keys() - commands.INTEGRALS.keys()
    if is_sum or base.command in (*commands.LIMIT_FUNCTIONS, *_BRACES):
        return _with_limits(set_node(base, width), scripts)
    tiles = {mark: _script(node) for mark, node in scripts.items()}
    tile = set_node(base, width - _MARGIN - max(tile.width for tile in tiles.values()))
    small = {mark: small_script(inline_spans(node), mark) for mark, node in scripts.items()}
    if tile.height == 1 and None not in small.values() and _sign_of(base) not in commands.INTEGRALS:
        return beside(tile, tile_of("".join(small.get(mark) or "" for mark in _SCRIPTS)))
    return _with_scripts(tile, tiles.get("^"), tiles.get("_"))


def _script(node: Node) -> Tile:
    """Return the tile of a script or a limit. Only a `\\substack` has more than one line."""
    (only,) = node.children if len(node.children) == 1 and node.head == GROUP else (node,)
    rows = only.children[1:] if only.head == TABLE and only.children[1:] else [node]
    return stacked([_line(row, is_compact=True) for row in rows], 0)


def _with_scripts(base: Tile, upper: Tile | None, lower: Tile | None) -> Tile:
    """Put scripts at the corners of a tall base, or above and below the line of a flat one."""
    is_tall = base.height > 2
    between = base.height - (bool(upper) + bool(lower) if is_tall else 0)
    tiles = [tile for tile in (upper, blank(0, between), lower) if tile]
    raised = upper.height - is_tall if upper else 0
    return beside(base, stacked(tiles, 0, 0)._replace(baseline=raised + base.baseline))


def _with_limits(base: Tile, scripts: dict[str, Node]) -> Tile:
    upper, lower = ([_script(scripts[mark])] if mark in scripts else [] for mark in "^_")
    return stacked([*upper, base, *lower], len(upper))


def _table(environment: str, rows: Sequence[Node], width: int) -> Tile:
    if not rows:
        return blank(0)
    if environment == "aligned":
        return _aligned([row.children for row in rows], width)
    if environment == "cases":
        return _cases(rows, width - _MARGIN)
    left, right = commands.TABLE_BRACKETS[environment]
    cells = [[set_node(cell, width) for cell in row.children] for row in rows]
    return fenced(left, _in_columns(cells, share_on_left=0.5), right)


def _cases(rows: Sequence[Node], width: int) -> Tile:
    """Set each condition beside its value, or else below it."""
    cells = [[set_node(cell, width * 2 // 3) for cell in row.children] for row in rows]
    whole = _in_columns(cells, share_on_left=0)
    if whole.width > width:
        whole = as_rows(
            [beside(blank(2 * INDENT * at), cell) for row in cells for at, cell in enumerate(row)]
        )
    return fenced("{", beside(blank(1), whole), "")


def _in_columns(cells: Sequence[Sequence[Tile]], share_on_left: float) -> Tile:
    widths = [
        max(cell.width for cell in column) for column in zip_longest(*cells, fillvalue=blank(0))
    ]
    lines = []
    for row in cells:
        filled = (
            padded(cell, width, share_on_left) for cell, width in zip(row, widths, strict=False)
        )
        lines.append(beside(*[tile for cell in filled for tile in (blank(_COLUMN_GAP), cell)][1:]))
    return as_rows(lines)


def _aligned(rows: Sequence[Sequence[Node]], width: int) -> Tile:
    """Set rows with their relations one under the other, if there is room for that."""
    lefts = [_row(row[0].children, width) for row in rows]
    rests = [[node for cell in row[1:] for node in cell.children] for row in rows]
    rights = [_row(nodes, width - INDENT) for nodes in rests]
    edge = max(left.width for left in lefts)
    if edge + 1 + max(right.width for right in rights) <= width:
        pairs = zip(lefts, rights, strict=True)
        return as_rows(
            [beside(padded(left, edge, 1), blank(bool(edge)), right) for left, right in pairs]
        )
    lines = []
    for left, right in zip(lefts, rights, strict=True):
        if left.width and left.width + 1 + right.width <= width:
            lines.append(beside(left, blank(1), right))
        else:
            lines += [left] if left.width else []
            lines += [beside(blank(INDENT), right)] if right.width or not left.width else []
    return as_rows(lines)
