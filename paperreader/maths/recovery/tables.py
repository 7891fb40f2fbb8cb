"""Writes rows as nodes: one row with its spaces, and several as a table with its columns."""

from collections.abc import Sequence
from itertools import pairwise

from paperreader.maths.commands import BINARY, RELATIONS
from paperreader.maths.recovery.pieces import DOUBT, Reading, Row, Term
from paperreader.maths.tree import SPACE, Node, group, table

# In ems: the least gap that is shown by each kind of space.
_WIDE_SPACES = ((1.75, "\\qquad"), (0.85, "\\quad"))
_WORD_SPACE, _THIN_SPACE = 0.24, 0.14
# Glyphs that overlap by more than this many ems were not set side by side.
_MOST_OVERLAP = 0.5
_COLUMN_GAP, _SMALL_COLUMN_GAP = 0.75, 0.33
_SMALL_TYPE = 7.5
_OPERATORS = {*BINARY, *RELATIONS}


def as_group(rows: Reading, environment: str = "") -> Node:
    return group(*as_nodes(rows, environment))


def as_nodes(rows: Reading, environment: str) -> list[Node]:
    """Return the nodes of a reading. Several rows with no `environment` are a doubt."""
    if len(rows) < 2:
        return row_nodes(rows[0]) if rows else []
    if environment in ("", "substack"):
        stack = table("substack", ([row_nodes(row)] for row in rows))
        return [stack] if environment else [stack, DOUBT]
    edges = _alignment(rows) if environment == "aligned" else _column_edges(rows, environment)
    return [table(environment, (_cells(row, edges) for row in rows))]


def row_nodes(row: Row) -> list[Node]:
    nodes = list(row.terms[0].nodes) if row.terms else []
    for before, term in pairwise(row.terms):
        nodes += [*_space(before, term, row.size), *term.nodes]
    return nodes


def _space(before: Term, term: Term, size: float) -> list[Node]:
    """Return the space between two terms: a command only where TeX would not leave it anyway."""
    gap = (term.left - before.right) / size
    if gap < -_MOST_OVERLAP:
        return [DOUBT]
    for least, command in _WIDE_SPACES:
        if gap > least:
            return [SPACE, Node(command), SPACE]
    is_by_operator = {before.char, term.char} & _OPERATORS or before.char in (",", ";")
    is_by_word = _is_word(before) or _is_word(term)
    is_by_signs = before.char and term.char and term.char not in (",", ".", ";")
    if not is_by_operator and (
        gap > _THIN_SPACE if is_by_word else is_by_signs and gap > _WORD_SPACE
    ):
        return [Node("\\ " if gap > _WORD_SPACE - 0.05 else "\\,")]
    return [SPACE] if gap > _THIN_SPACE else []


def _is_word(term: Term) -> bool:
    return bool(term.nodes) and term.nodes[0].command in ("text", "mathrm", "textbf")


def _alignment(rows: Reading) -> list[float]:
    """Return the x at which most rows have a relation, or else the left edge of them all."""
    signs = [term.left for row in rows for term in row.terms if term.char in RELATIONS]

    def rows_at(x: float) -> int:
        return sum(
            any(abs(term.left - x) < 0.1 * row.size for term in row.terms if term.char in RELATIONS)
            for row in rows
        )

    def cuts_nothing(x: float) -> bool:
        return not any(term.left < x - 1 < term.right - 2 for row in rows for term in row.terms)

    best = max(filter(cuts_nothing, signs), key=lambda x: (rows_at(x), -x), default=None)
    starts = [row.terms[0].left for row in rows if row.terms]
    is_continued = best is not None and all(start > best - 1 for start in starts[1:])
    return (
        [best - 1]
        if best is not None and (rows_at(best) > 1 or is_continued)
        else [min(starts) - 1]
    )


def _column_edges(rows: Reading, environment: str) -> list[float]:
    """Return the x of each gap that runs down through all the rows."""
    size = max(row.size for row in rows)
    least = size * (_SMALL_COLUMN_GAP if size < _SMALL_TYPE else _COLUMN_GAP)
    terms = sorted((term for row in rows for term in row.terms), key=lambda term: term.left)
    edges, right = [], terms[0].right
    for term in terms:
        if term.left - right > least:
            edges.append((term.left + right) / 2)
        right = max(right, term.right)
    return edges[:1] if environment == "cases" else edges


def _cells(row: Row, edges: Sequence[float]) -> list[list[Node]]:
    cells: list[list[Term]] = [[] for _ in range(len(edges) + 1)]
    for term in row.terms:
        cells[sum(term.left > edge for edge in edges)].append(term)
    return [row_nodes(row._replace(terms=terms)) for terms in cells]
