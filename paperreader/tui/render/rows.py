"""One paper as the lines of its row in the list: its title, and a quiet line of facts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from paperreader.domain.agenda import Stop
from paperreader.domain.highlighter import Highlighter
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper, edition
from paperreader.domain.results import Passage
from paperreader.spans import Look, one_line
from paperreader.system.progress import counted
from paperreader.text.markup import is_prose, plain, render
from paperreader.tui.render.typeset import (
    Line,
    Run,
    highlighted,
    line_ranges,
    pieces,
    run,
    shortened,
    spread,
    text_of,
    width_of,
    wrapped,
)
from paperreader.tui.theme import Role

# Enough for the rows that the last few letters of a query have shown.
_MOST_CACHED = 100
_SHORTEST_PASSAGE = 18
_DOT = Run(" · ", "quiet")


class Layout(NamedTuple):
    """What all the rows of a list share."""

    width: int
    highlighter: Highlighter
    is_one_line: bool
    # The venues and years that go without saying.
    unsaid: tuple[tuple[str | None, int | None] | None, ...]
    with_passage: bool


def row_lines(
    paper: Paper,
    marks: Marks,
    is_new: bool,
    is_dim: bool,
    layout: Layout,
    lead: str = "",
    in_pdf: Passage | None = None,
) -> list[Line]:
    """Return the lines of one paper in the list.

    `lead`, such as a time, stands before the title.
    """
    width, highlighter = layout.width, layout.highlighter
    source = paper.source_title[:400] or paper.title
    title = _title(source, paper.provisional_title, "read" if is_dim else "text")
    title = (run(f"{lead} ", "accent"), *title) if lead else title
    matches, lacking = highlighter.ranges_and_lacking(text_of(title))
    if layout.is_one_line:
        return [spread(highlighted(list(title), matches), _badge(paper, marks, is_new), width)]
    lines = [*_title_lines(title, tuple(matches), width)]
    facts = _facts(paper, marks, is_new, (paper.venue, paper.year) not in layout.unsaid)
    if facts[1:] and width_of(facts) > width:  # the user's own marks matter more
        facts = _facts(paper, marks, is_new, with_venue=False)
    if in_pdf:
        page = Run(f"p. {in_pdf.page} ", "accent")
        room = width - len(page.text)
        return [
            *lines,
            *([shortened(facts, width)] if facts else []),
            [page, *_found(in_pdf.excerpt(highlighter, room), highlighter, room)],
        ]
    if layout.with_passage and lacking:
        before = [*facts, _DOT] if facts else []
        is_beside = width - width_of(before) >= _SHORTEST_PASSAGE
        room = width - width_of(before) if is_beside else width
        if passage := _passage(paper, marks, highlighter, lacking, room):
            found = _found(passage, highlighter, room)
            return (
                [*lines, before + found] if is_beside else [*lines, shortened(facts, width), found]
            )
    return [*lines, shortened(facts or [run(_stand_in(paper), "quiet")], width)]


def _found(passage: str, highlighter: Highlighter, width: int) -> Line:
    cut = text_of(shortened([run(passage)], width))
    return highlighted([Run(cut, "quiet", Look.ITALIC)], highlighter.ranges(passage))


@lru_cache(maxsize=_MOST_CACHED)
def _title(source: str, is_provisional: bool, role: Role) -> tuple[Run, ...]:
    if is_provisional:
        return Run("Untitled: ", "quiet"), Run(source, role, Look.ITALIC)
    spans = render(source.replace("\n", " "))
    return tuple(Run(text.replace("\n", " "), role, look) for text, look in spans)


@lru_cache(maxsize=_MOST_CACHED)
def _title_lines(
    runs: tuple[Run, ...], matches: tuple[tuple[int, int], ...], width: int
) -> list[Line]:
    title = list(runs)
    # The second line takes all the rest, and is then cut to fit.
    breaks = list(islice(line_ranges(title, width, hanging=-1000), 2))
    lines = list(pieces(highlighted(title, matches), breaks))
    return [*lines[:-1], shortened(lines[-1], width)]


def _decision(paper: Paper) -> str:
    """Return the decision to show. "Poster" is left out, since most papers are."""
    return "" if paper.decision in (None, "poster", "accepted") else str(paper.decision).title()


def _facts(paper: Paper, marks: Marks, is_new: bool, with_venue: bool) -> Line:
    rating = "" if paper.rating is None else f"rated {round(paper.rating, 1):g}"
    known = " · ".join(
        filter(None, (edition(paper) if with_venue else "", _decision(paper), rating))
    )
    tags = " ".join(f"#{tag}" for tag in marks.tags)
    highlights = counted(len(marks.highlights), "highlight") if marks.highlights else ""
    note, new = "note" if marks.note else "", "new" if is_new else ""
    others = ", ".join(other.signed for other in marks.others)
    mine = " · ".join(filter(None, (tags, note, highlights, others, _progress(marks), new)))
    if not mine:
        return [run(known, "quiet")] if known else []
    return [*([run(f"{known} · ", "quiet")] if known else []), run(mine, "accent")]


def _progress(marks: Marks) -> str:
    return f"{marks.progress}% read" if marks.reading else "finished" if marks.progress else ""


def _stand_in(paper: Paper) -> str:
    """Return a text for the second line of a row that has no facts to show there."""
    authors = f"{paper.authors[0]} et al." if paper.authors[1:] else "".join(paper.authors)
    return one_line(authors or paper.area or edition(paper))


def _badge(paper: Paper, marks: Marks, is_new: bool) -> Line:
    mine = (" #" if marks.tags else "") + (" ✎" if marks.writing else "")
    mine += " new" if is_new else ""
    mine += f" {marks.progress}%" if marks.progress else ""
    decision, rating = _decision(paper), "" if paper.rating is None else f"{paper.rating:.1f}"
    standing = f" {decision} {rating:>3}" if decision else f" {rating:>3}"
    return [Run(mine, "accent"), run(standing, "quiet")]


def _passage(
    paper: Paper, marks: Marks, highlighter: Highlighter, lacking: set[int], width: int
) -> str | None:
    """Return a passage that has the query's words which the title lacks."""
    # Rendering each listed abstract would be a third of a key's time, and few passages need it.
    passage = highlighter.passage(lacking, [paper.source_abstract], width)
    if passage and not is_prose(passage):
        passage = highlighter.passage(lacking, [paper.abstract], width)
    return passage or highlighter.passage(lacking, _other_texts(paper, marks), width)


def _other_texts(paper: Paper, marks: Marks) -> Iterator[str]:
    yield "" if paper.source_abstract else plain(paper.summary or "")
    yield from (", ".join(paper.authors), ", ".join(paper.keywords), plain(paper.tldr or ""))
    yield from (marks.writing, " ".join(marks.tags), paper.area or "")


def headings(stop: Stop, earlier: Stop | None, width: int) -> list[Line]:
    """Return the headings above a stop of an agenda, given the stop before it."""
    if earlier and earlier.session == stop.session:
        is_first = stop.is_suggestion and not earlier.is_suggestion
        return [[Run(" ╌╌ suggested ".ljust(width, "╌"), "quiet")]] if is_first else []
    titles = [run(str(stop.session), look=Look.BOLD)] if stop.session else []
    if not earlier or earlier.day != stop.day:
        titles.insert(0, run(stop.day, "accent", Look.BOLD))
    lines = [[Run(" "), *line] for title in titles for line in wrapped([title], width - 1)]
    return [[], *lines] if earlier else lines


def warning_lines(stop: Stop, width: int) -> list[Line]:
    return list(wrapped([run(f"! {stop.warning}", "accent")], width)) if stop.warning else []


def search_lines(searches: Sequence[str], width: int) -> list[Line]:
    """Return a line that names the saved searches which a paper of the inbox matches."""
    return [shortened([run(f"» {' · '.join(searches)}", "accent")], width)] if searches else []


def sign(marks: Marks, is_bookmark_saved: bool) -> str:
    """Return the sign that stands before the title, such as a star."""
    if marks.bookmarked:
        return "★" if is_bookmark_saved else "☆"
    if marks.dismissed:
        return "×"
    return "·" if marks.read else " "
