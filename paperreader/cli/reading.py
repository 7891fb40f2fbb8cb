"""Commands that find and print papers: search, show, read and references."""

import shutil
import sys
import textwrap

import click

from paperreader.cite.document_text import as_markdown
from paperreader.cite.json_text import as_json
from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.domain.paper import Paper, details, standing
from paperreader.domain.records import Post
from paperreader.domain.results import SORTS
from paperreader.library.finding.view_types import SearchView
from paperreader.library.pdfs.files import absence_of
from paperreader.spans import one_line
from paperreader.text.markup import plain, plain_line

# So many are indexed for a plain search, which only counts the matches in them.
_FEW_PDFS = 30


@parameters.dashed_command("""search 'diffusion -video is:oral rating:>=6'""")
@parameters.query_argument
@parameters.limit_option
@click.option("--sort", type=click.Choice(SORTS), default="match", show_default=True)
@parameters.json_option
def search(query: tuple[str, ...], limit: int, sort: str, as_data: bool) -> None:
    """Search the papers. With no QUERY, list them."""
    workspace, view = console.indexed_workspace(query), SearchView(" ".join(query), sort)
    unindexed = workspace.indexer.unindexed_pdfs() if query and not as_data else 0
    if 0 < unindexed <= _FEW_PDFS:
        workspace.indexer.update_texts(BAR)
    results = workspace.views.results(view)
    if results.notice or not results.rows:
        console.say(results.notice or "No paper matches.")
    console.say_how_ranked(workspace, results.ranking)
    papers = workspace.views.by_row(results.rows[: limit or None])
    if as_data:
        console.put_papers(papers.values(), as_data)
        return
    for row, paper in papers.items():
        console.put(console.paper_line(paper))
        if passage := results.passage(row):
            console.put(f"    p. {passage.page}: {passage.excerpt(results.highlighter, 70)}")
    if 0 < limit < len(results.rows):
        console.say(f"{limit:,} of {len(results.rows):,}; --limit 0 lists all.")
    if offer := workspace.views.offer_inside(view, results):
        console.say(offer)
    if unindexed > _FEW_PDFS:
        console.say(
            f"{unindexed:,} PDFs are not indexed yet. The reader or a text: search does it."
        )


@parameters.dashed_command("show liu2026robust --reviews")
@click.argument("name", metavar="ID")
@click.option("--reviews", is_flag=True, help="Add its reviews, fetched once from OpenReview.")
@click.option("--refresh", is_flag=True, help="Fetch the reviews again.")
@parameters.json_option
def show(name: str, reviews: bool, refresh: bool, as_data: bool) -> None:
    """Print one paper."""
    workspace = console.workspace()
    (row,) = workspace.views.rows_of([name])
    (paper,) = workspace.views.papers([row])
    thread = workspace.documents.saved_reviews(row) if reviews and not refresh else None
    if thread is None and (reviews or refresh):
        thread = workspace.online.fetcher.reviews(row, BAR)
    if as_data:
        console.put_json(
            as_json(paper) | ({"reviews": list(map(_post_json, thread))} if thread else {})
        )
        return
    missing = workspace.pdfs.missing().get(row)
    text = "\n\n".join(filter(None, [*_described(paper, missing), *map(_post_text, thread or ())]))
    if sys.stdout.isatty():
        width = min(80, shutil.get_terminal_size().columns)
        lines = (
            textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
            for line in text.split("\n")
        )
        text = "\n".join(lines)
    console.put(text)


@parameters.dashed_command("read liu2026robust | less")
@click.argument("name", metavar="ID")
@parameters.json_option
def read(name: str, as_data: bool) -> None:
    """Print a whole paper as Markdown. Its PDF is downloaded first, if it is not here."""
    workspace = console.workspace()
    (row,) = workspace.views.rows_of([name])
    document = workspace.documents.read(row, BAR)
    if as_data:
        console.put_json(document.as_json())
    else:
        console.put(as_markdown(document))


@parameters.dashed_command("references liu2026robust")
@click.argument("name", metavar="ID")
@parameters.json_option
def references(name: str, as_data: bool) -> None:
    """List a paper's references, with the ids of those that are here. It needs the PDF."""
    workspace = console.workspace()
    works = workspace.references.of_paper(workspace.views.rows_of([name])[0], BAR)
    papers = workspace.views.by_row(work.row for work in works if work.row)
    found = [(work.text, papers.get(work.row or 0)) for work in works]
    if as_data:
        console.put_json([{"text": text, "id": paper and paper.id} for text, paper in found])
        return
    for text, paper in found:
        console.put(text + (f"\n    → {console.paper_line(paper)}" if paper else ""))
    here = sum(bool(paper) for _, paper in found)
    console.say(f"{here:,} of {len(found):,} are here." if found else "No references were found.")


def _described(paper: Paper, missing_pdf: str | None) -> list[str]:
    rating = "" if paper.rating is None else f"rating {paper.rating:g}"
    heading = (
        f"{paper.title} (provisional title)" if paper.provisional_title else paper.title,
        plain_line(paper.translated_title or ""),
        ", ".join(paper.authors),
        " · ".join(filter(None, (standing(paper), paper.area, rating))),
        *(f"{slot.kind.capitalize()}: {slot}" for slot in paper.slots),
    )
    facts = {
        "In short": " ".join(map(plain_line, filter(None, (paper.tldr, paper.translated_tldr)))),
        **{label.capitalize(): one_line(text) for label, text in details(paper).items()},
        "PDF": absence_of(missing_pdf) if missing_pdf else paper.pdf_path,
        "Id": paper.id,
        "Key": paper.key,
        "Bookmarked": "yes" if paper.bookmarked else "",
        "Tags": ", ".join(paper.tags),
        "Note": paper.note,
        "From": "\n      ".join(map(str, paper.others)),
    }
    return [
        "\n".join(filter(None, heading)),
        paper.abstract
        or (f"Model-written summary: {plain(paper.summary)}" if paper.summary else ""),
        plain(paper.translated_abstract or ""),
        "\n".join(f"{name}: {value}" for name, value in facts.items() if value),
        "\n".join(map(str, paper.highlights)),
    ]


def _post_text(post: Post) -> str:
    scores = [f"{name}: {plain_line(value)}" for name, value in post.scores]
    sections = [f"\n{name}: {plain(text)}" for name, text in post.sections]
    return "\n".join([f"{'›' * post.depth}── {post.kind} · {post.author} ──", *scores, *sections])


def _post_json(post: Post) -> dict[str, object]:
    fields = {name: plain(text) for name, text in (*post.scores, *post.sections)}
    return {"kind": post.kind.lower(), "author": post.author, "depth": post.depth, "fields": fields}
