"""Finds the title and the authors at the top of the first page."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from paperreader.document.headings import may_be_heading
from paperreader.document.lines import words_in
from paperreader.document.page import Line, PageLayout, TextRun, union
from paperreader.document.style import BodyStyle, is_next
from paperreader.document.wording import text_of

ABSTRACT = re.compile(
    r"(?:Abstract|A ?B ?S ?T ?R ?A ?C ?T|a ?b ?s ?t ?r ?a ?c ?t$|Summary$|摘\s*要)(?![a-z])"
)
# On a publisher's cover the title follows this, in plain type.
_COVER = re.compile(r"(?i)journal pre-proofs?|(?:author['’]?s? )?accepted manuscript")
# The journal's name stands above this, and may be larger than the title.
_MASTHEAD_END = re.compile(r"journal ?homepage|Published in final edited form")
_KIND_OF_ARTICLE = re.compile(
    r"(?i)(?:(?:original|research|review|regular|full length|invited|short|brief) )+"
    r"(?:articles?|papers?|research|communication|report)|article|review|letter|open access"
)
_SMALL_WORD = re.compile(r"\b(?:the|we|is|are|that|to|this|in|a|with|which)\b|[的是了]")


class FrontMatter(NamedTuple):
    """The lines of a paper that come before its abstract."""

    # These lines are above the title. One may be the name of a journal.
    above: list[Line]
    title: list[Line]
    authors: list[Line]


def take_front_matter(page: PageLayout, style: BodyStyle) -> FrontMatter:
    """Return the front matter, and remove its lines from the page."""
    drawn = [line for line in page.lines if not line.runs[0].is_inset]
    lines = sorted(drawn, key=lambda line: line.baseline)
    title = _title(_below_masthead(lines, page), page, style)
    if not title:
        return FrontMatter([], [], [])
    below = [line for line in lines if line.baseline > title[-1].baseline + 1]
    end = _start_of_body(below, page, style)
    front = FrontMatter(
        [line for line in lines if line.baseline <= title[-1].baseline + 1 and line not in title],
        title,
        [line for line in drawn if title[-1].baseline + 1 < line.baseline < end],
    )
    taken = {line for part in front for line in part}
    page.walls.append(union(taken))
    page.lines = [line for line in page.lines if line not in taken]
    return front


def top_of_abstract(page: PageLayout) -> float:
    """Return the top of the abstract's heading, or 0 if that is not in the first column."""
    first = (line for line in page.lines if line.left < 0.3 * page.width)
    return min((line.top for line in first if ABSTRACT.match(line.text)), default=0)


def _below_masthead(lines: list[Line], page: PageLayout) -> list[Line]:
    end = next((line.bottom for line in lines if _MASTHEAD_END.match(line.text)), 0)
    return [line for line in lines if line.top > end] if 0 < end < page.height / 4 else lines


def _title(lines: list[Line], page: PageLayout, style: BodyStyle) -> list[Line]:
    """Return the lines of the title, which are the largest text in the upper half of the page.

    A journal's name may be as large, so a very short text counts for less.
    """
    upper = takewhile(
        lambda line: line.top < 0.55 * page.height and not _is_section(line, style), lines
    )
    groups: list[list[Line]] = []
    for line in (line for line in upper if not _KIND_OF_ARTICLE.fullmatch(line.text)):
        last = groups[-1][-1] if groups else None
        if last and _goes_on(last, line):
            groups[-1].append(line)
        elif words_in(line) and (
            _stands_out(line, style) or (last and _COVER.fullmatch(last.text))
        ):
            groups.append([line])
    candidates = (group for group in groups if not _COVER.fullmatch(group[0].text))
    title = max(candidates, key=_weight, default=[])
    title = next(
        (
            upper
            for upper, lower in pairwise(groups)
            if lower is title and _is_subtitled(upper, lower)
        ),
        title,
    )
    for line in title[1:]:
        if line.size < 0.87 * title[0].size and title[0].runs[-1].size == line.size:
            line.size = title[0].size  # it is all small capitals
    return title


def _stands_out(line: Line, style: BodyStyle) -> bool:
    """Whether a line is large. Some journals set a title in capitals that are hardly larger."""
    is_in_capitals = line.text.isupper() and words_in(line) > 4 and line.size > 0.95 * style.size
    return line.size > style.size * 1.1 or is_in_capitals


def _goes_on(last: Line, line: Line) -> bool:
    """Whether a line is the next of a title, or the rest of the same line."""
    is_sized = line.text.isupper() or line.size > 0.93 * last.size
    is_near = line.baseline - last.baseline < 1.9 * last.size
    is_worded = words_in(line) or (line.text.isalpha() and line.size == last.size)
    return bool(is_worded) and is_sized and is_near and 0.78 < line.size / last.size < 1.1


def _is_subtitled(title: list[Line], below: list[Line]) -> bool:
    """Whether a short title has a longer subtitle, which is close, aligned and in the same type."""
    last, first = title[-1], below[0]
    shifts = last.left - first.left, (last.left + last.right - first.left - first.right) / 2
    return (
        1 < last.size / first.size < 1.45
        and first.top - last.bottom < last.size
        and min(map(abs, shifts)) < 2
        and last.runs[0].font.look == first.runs[0].font.look
    )


def _is_section(line: Line, style: BodyStyle) -> bool:
    return line.text.startswith(("1 ", "1. ", "I. ", "Abstract")) and may_be_heading(line, style)


def _weight(lines: list[Line]) -> float:
    return lines[0].size * (1 if sum(map(words_in, lines)) > 2 else 0.7)


def _start_of_body(lines: list[Line], page: PageLayout, style: BodyStyle) -> float:
    """Return the top of the abstract, or else of the first heading or paragraph."""
    named = next((line.top for line in lines if ABSTRACT.match(line.text)), page.height)
    for place, line in enumerate(lines):
        is_numbered = may_be_heading(line, style) and not line.text[0].isalpha()
        if line.top >= named or is_numbered or line.text.lower().endswith("introduction"):
            return line.top
        under = [other for other in lines[place + 1 : place + 4] if _is_under(line, other, style)]
        texts = " ".join(other.text for other in (line, *under[:1]))
        if (
            under
            and words_in(line) > 4
            and len(_SMALL_WORD.findall(re.sub(r"\ba(?= ?[,A-Z]|$)", "", texts))) > 2
        ):
            while place and _is_justified_with(lines[place - 1], lines[place]):
                place -= 1
            return lines[place].top
    return page.height


def _is_under(line: Line, other: Line, style: BodyStyle) -> bool:
    """Whether a line follows another. An abstract may be set more loosely than the body."""
    return is_next(line, other, style) or _is_justified_with(line, other)


def _is_justified_with(line: Line, other: Line) -> bool:
    """Whether two lines, one right under the other, have the same edges and size."""
    is_alike = (
        abs(line.left - other.left) + abs(line.right - other.right) + abs(line.size - other.size)
        < 1.2
    )
    return is_alike and 0 < other.baseline - line.baseline < 1.7 * line.size


def byline_text(lines: Sequence[Line]) -> str:
    """Return the author lines in drawing order, keeping a gap between names side by side."""
    return "\n".join("   ".join(map(text_of, _far_apart(line.runs))) for line in lines)


def _far_apart(runs: Sequence[TextRun]) -> list[list[TextRun]]:
    groups: list[list[TextRun]] = []
    for run in runs:
        if not groups or run.left - groups[-1][-1].right > 0.8 * run.size:
            groups.append([])
        groups[-1].append(run)
    return groups
