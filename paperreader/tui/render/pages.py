"""What the detail pane can show, as paragraphs: a paper, its reviews, or its PDF's text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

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
from paperreader.tui.theme import Role

_MOST_AUTHORS = 30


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
    """Of the abstract as it is drawn."""
    return Anchors.of_abstract(text_of(_abstract(source)))


def paper_page(
    paper: Paper, marks: Marks, highlighter: Highlighter, reason: Reason | None
) -> list[Paragraph]:
    def found(runs: Line, hanging: int = 0) -> Paragraph:
        return Paragraph(highlighted(runs, highlighter.ranges(text_of(runs))), hanging=hanging)

    def fact(
        name: str, text: str, role: Role = "quiet", look: Look = Look.PLAIN
    ) -> list[Paragraph]:
        label = Run(f"{name:<9}", "quiet", Look.BOLD)
        return [found([label, run(text, role, look)], 9)] if text else []

    others = len(paper.authors) - _MOST_AUTHORS
    authors = ", ".join(paper.authors[:_MOST_AUTHORS]) + (
        f" and {others} more" if others > 0 else ""
    )
    rating = "" if paper.rating is None else f"rated {paper.rating:g}"
    where = " · ".join(filter(None, (standing(paper), rating, paper.area)))
    page = [found([Run("★ " if marks.bookmarked else "", "accent"), *_title(paper)])]
    page += [found(runs_of(render(paper.translated_title)))] if paper.translated_title else []
    page += [found([run(authors)])] if authors else []
    page += [Paragraph([run(where, "quiet")])] if where else []
    for slot in paper.slots:
        page.append(Paragraph([Run(f"{slot.kind.capitalize():<7}", "quiet"), run(str(slot))], 0, 7))
    if reason:
        why = [
            Run("Like ", "accent"),
            Run(reason.nearest.title, "text", Look.ITALIC),
            Run(f": {reason.shared}", "accent"),
        ]
        page += [GAP, Paragraph(why)]
    if tldrs := list(filter(None, (paper.tldr, paper.translated_tldr))):
        page.append(GAP)
        for tldr in tldrs:
            page.append(found([Run("TL;DR ", "accent"), *runs_of(render(tldr), look=Look.ITALIC)]))
    if not paper.source_abstract:
        label = (
            "Model-written summary, until the abstract is here:"
            if paper.summary
            else "No abstract yet: download or import a fuller list."
        )
        page += [GAP, Paragraph([Run(label, "quiet", Look.ITALIC)])]
    else:
        page.append(GAP)
    body = _abstract(paper.source_abstract) or runs_of(render(paper.summary or ""))
    if marks.highlights:
        stretches = (
            one
            for own in marks.highlights
            for one in abstract_anchors(paper.source_abstract).find(own).stretches
        )
        body = with_look(body, [one[1:] for one in stretches], Look.HIGHLIGHT)
    page += [found(body)._replace(is_abstract=bool(paper.source_abstract)), GAP] if body else [GAP]
    page += [found(_abstract(paper.translated_abstract)), GAP] if paper.translated_abstract else []
    page += fact("tags", " ".join(f"#{tag}" for tag in marks.tags), "accent")
    page += fact("note", marks.note, "text", Look.ITALIC)
    for other in marks.others:
        page += fact("from", str(other), "text")
    for one in marks.highlights:
        quote = [run(one.text and f"“{one.text}” ", "read"), Run(one.place, "quiet")]
        page.append(found([Run("✎ ", "accent"), *quote], 2))
        page += (
            [found([run(one.comment, "text", Look.ITALIC)])._replace(indent=2)]
            if one.comment
            else []
        )
    page += [GAP] if marks.highlights else []
    for label, text in details(paper).items():
        page += fact(label, text, look=Look.LINK if text.startswith("http") else Look.PLAIN)
    return page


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
