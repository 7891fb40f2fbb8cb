"""A displayed formula as a paragraph: in two dimensions, with its number and any doubt."""

from functools import lru_cache

from paperreader.domain.passage import Maths
from paperreader.maths.display import display_tile
from paperreader.maths.line import UNSURE_MARK, inline_spans
from paperreader.maths.tree import parse_formula
from paperreader.tui.render.typeset import Line, Paragraph, Run, drawn, runs_of, spread, width_of

# A formula is indented by this many cells, or by as many as it has room for.
_INDENT = 4


@lru_cache(maxsize=2048)  # All of a paper's paragraphs are made anew when one citation is starred.
def formula_paragraph(maths: Maths, number: str, width: int, picture_key: str) -> Paragraph:
    """Return a formula's lines. One that cannot be made to fit is wrapped like prose."""
    tree, label = parse_formula(maths.tex), Run(f"({number})" if number else "")
    if tile := display_tile(tree, width):
        indent = Run(
            " " * min(_INDENT, max(0, width - tile.width - 2 * bool(number) - len(label.text)))
        )
        lines = [[indent, *runs_of(line)] for line in tile.lines]
        lines = _numbered(lines, tile.baseline, label, width) if number else lines
    else:
        lines = [[*runs_of(inline_spans(tree)), Run(" "), label]]
    if not maths.is_sure:
        notice = f"{UNSURE_MARK} This may be misread. Press {picture_key} to see it as printed."
        lines.append([Run(notice, "accent")])
    return drawn(lines)


def _numbered(lines: list[Line], baseline: int, label: Run, width: int) -> list[Line]:
    """Put the number at the right of the middle line, or else on a line of its own."""
    if width_of([*lines[baseline], label]) + 2 > width:
        return [*lines, spread([], [label], width)]
    return [
        spread(line, [label], width) if at == baseline else line for at, line in enumerate(lines)
    ]
