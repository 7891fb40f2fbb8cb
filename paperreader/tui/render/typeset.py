"""Runs of styled text, highlighted, wrapped and cut to fit. None of it is ever parsed as markup."""

import itertools
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from paperreader.spans import Look, Span, printable
from paperreader.text.folding import CJK_START
from paperreader.tui.theme import Role, style_of

# All else is one cell wide: Latin, Greek, punctuation, and the signs that the screen is drawn with.
_UNUSUAL = re.compile("[^ -~\xa0-\xac\xae-\u02ff\u0391-\u03c9\u2010-\u2027\u2500-\u259f★☆✓✎]")
_SCRIPT_CAPITALS = re.compile("([𝒜-𝒵ℬℰℱℋℐℒℳℛ]+)")
_NO_LINE_START = "，。、；：）》”’！？"


class Run(NamedTuple):
    """Some text in one style."""

    text: str
    role: Role = "text"
    look: Look = Look.PLAIN


Line = list[Run]


class Paragraph(NamedTuple):
    """Runs that are wrapped together. All lines but the first are indented by `hanging`."""

    runs: Line
    indent: int = 0
    hanging: int = 0
    starts_section: bool = False
    is_abstract: bool = False


GAP = Paragraph([])


def run(text: str, role: Role = "text", look: Look = Look.PLAIN) -> Run:
    """Make a run of text from outside, without any control characters."""
    return Run(printable(text).replace("\t", "  "), role, look)


def drawn(lines: Iterable[Line]) -> Paragraph:
    """Return a paragraph whose lines are already broken, such as a table."""
    return Paragraph([run for line in lines for run in (Run("\n"), *line)][1:])


def runs_of(spans: Iterable[Span], role: Role = "text", look: Look = Look.PLAIN) -> Line:
    return [Run(text, role, inner | look if look else inner) for text, inner in spans]


def text_of(runs: Iterable[Run]) -> str:
    return "".join([part.text for part in runs])


def width_of(runs: Iterable[Run]) -> int:
    text = text_of(runs)
    return cell_len(text) if not text.isascii() and _UNUSUAL.search(text) else len(text)


def pieces(runs: Sequence[Run], ranges: Iterable[tuple[int, int]]) -> Iterator[Line]:
    """Yield the runs within each range of characters. The ranges must be in order."""
    place = offset = 0
    for start, end in ranges:
        piece = []
        while start < end and place < len(runs):
            text, role, look = whole = runs[place]
            stop = offset + len(text)
            if start == offset and stop <= end:
                piece.append(whole)
            elif start < stop:
                piece.append(Run(text[start - offset : end - offset], role, look))
            if stop > end:
                break
            place, offset, start = place + 1, stop, max(start, stop)
        yield piece


def highlighted(runs: Line, ranges: Iterable[tuple[int, int]], role: Role = "match") -> Line:
    """Return the runs with another role in these ranges of characters."""
    edges = [0]
    for start, end in sorted(ranges):
        if start > edges[-1] or len(edges) == 1:
            edges += [start, end]
        else:
            edges[-1] = max(edges[-1], end)
    if len(edges) == 1:
        return runs
    edges.append(len(text_of(runs)))
    if len(runs) == 1:  # most text has no markup, and this runs for every row at every letter
        text, base, look = runs[0]
        spans = zip(itertools.cycle((base, role)), edges, edges[1:])
        return [
            Run(part, wanted, look) for wanted, start, end in spans if (part := text[start:end])
        ]
    return [
        Run(part.text, role, part.look) if place % 2 else part
        for place, piece in enumerate(pieces(runs, itertools.pairwise(edges)))
        for part in piece
    ]


def with_look(runs: Line, ranges: Iterable[tuple[int, int]], look: Look) -> Line:
    for start, end in ranges:
        before, inside, after = pieces(runs, [(0, start), (start, end), (end, len(text_of(runs)))])
        runs = [*before, *(part._replace(look=part.look | look) for part in inside), *after]
    return runs


def _fitting(text: str, start: int, width: int) -> int:
    """Return where the longest stretch from `start` that fits the width ends."""
    stretch = text[start : start + width]
    if not stretch.isascii() and (cells := cell_len(stretch)) != len(stretch):
        # An accent takes no cell, and a Chinese character takes two.
        stretch = text[start : start + 3 * width] if cells < width else stretch
        if cell_len(stretch) > width:
            cut = set_cell_size(stretch, width)
            stretch = cut if stretch.startswith(cut) else cut[:-1]  # half a character is a space
    return start + max(1, len(stretch))


def _line_ranges(text: str, width: int, later_width: int) -> Iterator[tuple[int, int]]:
    start = 0
    while True:
        end = _fitting(text, start, width)
        if (newline := text.find("\n", start, end + 1)) >= 0:
            end, following = newline, newline + 1
        elif end >= len(text):
            yield start, len(text)
            return
        elif text[end] == " ":
            following = end + 1
        elif text[end] > CJK_START or text[end - 1] > CJK_START:  # Chinese may break anywhere
            following = end = end - 1 if text[end] in _NO_LINE_START and end - start > 1 else end
        else:
            space, hyphen = text.rfind(" ", start, end), text.rfind("-", start, end)
            if hyphen > max(space, start) + 2 and "/" not in text[max(space, start) : end]:
                following = end = hyphen + 1
            elif space > start:
                end, following = space, space + 1
            else:
                following = end
        yield start, end
        start, width = following, later_width


def wrapped(runs: Line, width: int, hanging: int = 0) -> Iterator[Line]:
    """Yield lines of at most `width` cells. Those after the first are `hanging` cells shorter."""
    return pieces(runs, line_ranges(runs, width, hanging))


def line_ranges(runs: Line, width: int, hanging: int = 0) -> Iterator[tuple[int, int]]:
    """Yield where each wrapped line starts and ends in the runs' text."""
    return _line_ranges(text_of(runs), max(1, width), max(1, width - hanging))


def link_at(runs: Line, offset: int) -> str | None:
    """Return the address that this character of the runs' text is part of, if any."""
    links = "".join(text if Look.LINK in look else " " * len(text) for text, _, look in runs)
    found = (word[0] for word in re.finditer(r"\S+", links) if word.start() <= offset < word.end())
    link = next(found, None)
    return link if link is None or "://" in link else f"https://{link}"


def shortened(runs: Line, width: int) -> Line:
    if width_of(runs) <= width:
        return runs
    if width < 2:
        return []
    (kept,) = pieces(runs, [(0, _fitting(text_of(runs), 0, width - 1))])
    return [*kept, kept[-1]._replace(text="…")]


def spread(left: Line, right: Line, width: int) -> Line:
    """Return one line with `left` and `right` at its ends. If they do not fit, `left` is cut."""
    gap = width - width_of(left) - width_of(right)
    if gap < 0:
        right = shortened(right, width)
        left = shortened(left, width - width_of(right))
        gap = width - width_of(left) - width_of(right)
    return [*left, Run(" " * gap), *right]


def _with_narrow_letters(line: Line) -> Iterator[Run]:
    """Show script capitals as underlined italics, since xterm cuts each to the width of a cell."""
    for text, role, look in line:
        for place, part in enumerate(_SCRIPT_CAPITALS.split(text)):
            plain = unicodedata.normalize("NFKC", part)
            yield (
                Run(plain, role, look | Look.ITALIC | Look.UNDERLINE)
                if place % 2
                else Run(part, role, look)
            )


def segments(line: Line, width: int, theme: str, on_cursor: bool = False) -> list[Segment]:
    """Return a line as Rich's segments, filled or cut to exactly this width."""
    gap = width - width_of(line)
    line = [*line, Run(" " * gap)] if gap >= 0 else spread(line, [], width)
    if "XTERM_VERSION" in os.environ:
        line = list(_with_narrow_letters(line))
    sent: list[Segment] = []
    was_marked = True
    for text, role, look in line:
        # Blanks join the run before them, which makes fewer escape sequences to send.
        if not (was_marked or look) and text.isspace() and role not in ("selected", "cursor"):
            sent[-1] = Segment(sent[-1].text + text, sent[-1].style)
        elif text:
            sent.append(Segment(text, style_of(theme, role, look, on_cursor)))
            was_marked = bool(look) or role in ("match", "selected", "cursor")
    return sent
