"""What the detail pane can show, as paragraphs: a paper, or its reviews."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from paperreader.domain.anchors import Anchors
from paperreader.domain.highlighter import Highlighter
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper, details, standing
from paperreader.domain.records import Post
from paperreader.domain.results import Reason
from paperreader.spans import Look
from paperreader.text.key_sentence import key_sentence
from paperreader.text.markup import plain_line, render
from paperreader.tui.render.typeset import (
    GAP,
    Line,
    Paragraph,
    Run,
    highlighted,
    run,
    runs_of,
    text_of,
    with_look,
)

_MOST_AUTHORS = 30
_LABEL_WIDTH = 9
_SUMMARY_LABEL = "Model-written summary, until the abstract is here:"
_NO_ABSTRACT = "No abstract yet: download or import a fuller list."
# Makes a paragraph of some runs, with the query's words highlighted.
_Found = Callable[[Line], Paragraph]


def _title(paper: Paper) -> Line:
    if paper.provisional_title:
        return [
            Run(paper.title, "text", Look.BOLD | Look.ITALIC),
            Run(" (provisional title)", "quiet"),
        ]
    return runs_of(render(paper.source_title), look=Look.BOLD)


@lru_cache(maxsize=16)  # the same few papers come first from one typed letter to the next
def _abstract(source: str) -> Line:
    runs = runs_of(render(source))
    text = text_of(runs)
    return with_look(runs, filter(None, [key_sentence(text)]), Look.BOLD)


@lru_cache(maxsize=4)
def abstract_anchors(source: str) -> Anchors:
    """Return the anchors of an abstract's text as it is drawn."""
    return Anchors.of_abstract(text_of(_abstract(source)))


def paper_page(
    paper: Paper, marks: Marks, highlighter: Highlighter, reason: Reason | None
) -> list[Paragraph]:
    """Return the detail pane's text for one paper, with the query's words highlighted."""
    found = partial(_with_matches, highlighter)
    page = list(_heading(paper, marks, found))
    if reason:
        title = Run(reason.nearest.title, "text", Look.ITALIC)
        page += [
            GAP,
            Paragraph([Run("Like ", "accent"), title, Run(f": {reason.shared}", "accent")]),
        ]
    page += [*_summaries(paper, marks, found), *_marks(marks, found)]
    for label, text in details(paper).items():
        if text:
            look = Look.LINK if text.startswith("http") else Look.PLAIN
            page.append(_fact(label, run(text, "quiet", look), found))
    return page


def _with_matches(highlighter: Highlighter, runs: Line) -> Paragraph:
    return Paragraph(highlighted(runs, highlighter.ranges(text_of(runs))))


def _fact(label: str, value: Run, found: _Found) -> Paragraph:
    name = Run(label.ljust(_LABEL_WIDTH), "quiet", Look.BOLD)
    return found([name, value])._replace(hanging=_LABEL_WIDTH)


def _heading(paper: Paper, marks: Marks, found: _Found) -> Iterator[Paragraph]:
    """Yield the title, the authors, and where and when the paper is presented."""
    yield found([Run("★ " if marks.bookmarked else "", "accent"), *_title(paper)])
    if paper.translated_title:
        yield found(runs_of(render(paper.translated_title)))
    if authors := ", ".join(paper.authors[:_MOST_AUTHORS]):
        others = len(paper.authors) - _MOST_AUTHORS
        yield found([run(f"{authors} and {others} more" if others > 0 else authors)])
    rating = "" if paper.rating is None else f"rated {paper.rating:g}"
    if where := " · ".join(filter(None, (standing(paper), rating, paper.area))):
        yield Paragraph([run(where, "quiet")])
    for slot in paper.slots:
        yield Paragraph([Run(f"{slot.kind.capitalize():<7}", "quiet"), run(str(slot))], 0, 7)


def _summaries(paper: Paper, marks: Marks, found: _Found) -> Iterator[Paragraph]:
    """Yield the TL;DR and the abstract, each with its translation."""
    if tldrs := list(filter(None, (paper.tldr, paper.translated_tldr))):
        yield GAP
        for tldr in tldrs:
            yield found([Run("TL;DR ", "accent"), *runs_of(render(tldr), look=Look.ITALIC)])
    yield GAP
    if not paper.source_abstract:
        label = _SUMMARY_LABEL if paper.summary else _NO_ABSTRACT
        yield Paragraph([Run(label, "quiet", Look.ITALIC)])
    body = _abstract(paper.source_abstract) or runs_of(render(paper.summary or ""))
    for highlight in marks.highlights:
        stretches = abstract_anchors(paper.source_abstract).find(highlight).stretches
        body = with_look(body, [(start, end) for _, start, end in stretches], Look.HIGHLIGHT)
    if body:
        yield found(body)._replace(is_abstract=bool(paper.source_abstract))
    yield GAP
    if paper.translated_abstract:
        yield from (found(_abstract(paper.translated_abstract)), GAP)


def _marks(marks: Marks, found: _Found) -> Iterator[Paragraph]:
    """Yield the user's tags, note and highlights, and what colleagues have said."""
    if marks.tags:
        yield _fact("tags", run(" ".join(f"#{tag}" for tag in marks.tags), "accent"), found)
    if marks.note:
        yield _fact("note", run(marks.note, "text", Look.ITALIC), found)
    for other in marks.others:
        yield _fact("from", run(str(other)), found)
    for highlight in marks.highlights:
        quote = run(highlight.text and f"“{highlight.words}” ", "read")
        yield found([Run("✎ ", "accent"), quote, Run(highlight.place, "quiet")])._replace(hanging=2)
        if highlight.comment:
            yield found([run(highlight.comment, "text", Look.ITALIC)])._replace(indent=2)
    if marks.highlights:
        yield GAP


def reviews_page(paper: Paper, thread: Sequence[Post]) -> list[Paragraph]:
    return [Paragraph(_title(paper)), *(part for post in thread for part in _post(post))]


def _post(post: Post) -> Iterator[Paragraph]:
    indent = min(post.depth, 3) * 2
    yield GAP
    heading = [
        Run(f"↳ {post.kind}" if post.depth else post.kind, "accent", Look.BOLD),
        run(f"  {post.author}", "quiet"),
    ]
    yield Paragraph(heading, indent, starts_section=True)
    for name, value in post.scores:
        yield Paragraph(
            [run(f"{name}: ", "quiet"), Run(plain_line(value), "text", Look.BOLD)], indent, 2
        )
    for name, text in post.sections:
        yield GAP
        yield Paragraph([run(name, "quiet", Look.BOLD)], indent)
        yield Paragraph(runs_of(render(text)), indent)
