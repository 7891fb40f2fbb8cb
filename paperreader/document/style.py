"""Measures how a paper's body text is set. Other text is recognised by how it differs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from paperreader.document.page import Line, PageLayout
from paperreader.spans import Look


class BodyStyle(NamedTuple):
    """The font size, font, line spacing and line width of the body text."""

    size: float
    font: str
    # The distance from one baseline to the next, in ems.
    leading: float
    # The width of a full line.
    width: float


def style_of(pages: Sequence[PageLayout]) -> BodyStyle:
    lines = [line for page in pages for line in page.lines if not line.runs[0].is_inset]
    lines = [line for line in lines if len(line.text) > 18] or lines
    if not lines:
        return BodyStyle(10, "", 1.2, 300)
    # The first half counts three times, because the smaller references may fill half of a short
    # paper.
    sizes, fonts = Counter[float](), Counter[str]()
    for place, line in enumerate(lines):
        sizes[round(line.size * 2) / 2] += len(line.text) * (3 if place * 2 < len(lines) else 1)
    size = sizes.most_common(1)[0][0]
    body = [line for line in lines if abs(line.size - size) < 0.4]
    for line in body:
        for run in line.runs:
            fonts[run.font.name] += len(run.text)
    steps = Counter(round((b.baseline - a.baseline) / size, 2) for a, b in pairwise(body))
    leading = next((step for step, _ in steps.most_common() if 0.9 < step < 2.8), 1.2)
    widths = Counter(round(line.width / 5) * 5 for line in body)
    width = max(widths.most_common(1)[0][0], 100)
    return BodyStyle(size, fonts.most_common(1)[0][0], leading, width)


def share_of(line: Line, look: Look) -> float:
    """Return the fraction of a line's letters that have this look, ignoring maths."""
    runs = [run for run in line.runs if not run.font.is_maths and re.search(r"[^\W\d]", run.text)]
    total = sum(len(run.text) for run in runs)
    return sum(len(run.text) for run in runs if look in run.font.look) / total if total else 0


def is_next(above: Line, line: Line, style: BodyStyle) -> bool:
    """Whether a line follows another with no space between them."""
    step = line.baseline - above.baseline
    return 0 < step < max(line.size, above.size) * (style.leading * 1.12 + 0.05)
