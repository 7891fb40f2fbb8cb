"""Commands that find and print papers: search, show and read."""

import shutil
import sys
import textwrap

import click

from paperreader.cite.json_text import as_json
from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.domain.paper import Paper, details, standing
from paperreader.domain.records import Post
from paperreader.domain.results import SORTS
from paperreader.library.view_types import SearchView
from paperreader.text.markup import plain, plain_line
from paperreader.text.spans import one_line


@parameters.dashed_command("""search 'diffusion -video is:oral rating:>=6'""")
@parameters.query_argument
@parameters.limit_option
@click.option("--sort", type=click.Choice(SORTS), default="match", show_default=True)
@parameters.json_option
def search(query: tuple[str, ...], limit: int, sort: str, as_data: bool) -> None:
    """Search the papers. With no QUERY, list them."""
    workspace = console.indexed_workspace()
    results = workspace.views.results(SearchView(query=" ".join(query), sort=sort))
    if results.notice or not results.rows:
        console.say(results.notice or "No paper matches.")
    console.say_how_ranked(workspace, results.ranking)
    console.put_papers(workspace.views.papers(results.rows[: limit or None]), as_data)
    if 0 < limit < len(results.rows) and not as_data:
        console.say(f"{limit:,} of {len(results.rows):,}; --limit 0 lists all.")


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
        thread = workspace.documents.fetch_reviews(row, BAR)
    if as_data:
        console.put_json(
            as_json(paper) | ({"reviews": list(map(_post_json, thread))} if thread else {})
        )
        return
    text = "\n\n".join(filter(None, [*_described(paper), *map(_post_text, thread or ())]))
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
    from paperreader.cite.document_text import as_markdown

    workspace = console.workspace()
    (row,) = workspace.views.rows_of([name])
    document = workspace.documents.read(row, BAR)
    if as_data:
        console.put_json(document.as_json())
    else:
        console.put(as_markdown(document))


def _described(paper: Paper) -> list[str]:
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
        "Id": paper.id,
        "Key": paper.key,
        "Bookmarked": "yes" if paper.bookmarked else "",
        "Tags": ", ".join(paper.tags),
        "Note": paper.note,
    }
    return [
        "\n".join(filter(None, heading)),
        paper.abstract
        or (f"Model-written summary: {plain(paper.summary)}" if paper.summary else ""),
        plain(paper.translated_abstract or ""),
        "\n".join(f"{name}: {value}" for name, value in facts.items() if value),
    ]


def _post_text(post: Post) -> str:
    scores = [f"{name}: {plain_line(value)}" for name, value in post.scores]
    sections = [f"\n{name}: {plain(text)}" for name, text in post.sections]
    return "\n".join([f"{'›' * post.depth}── {post.kind} · {post.author} ──", *scores, *sections])


def _post_json(post: Post) -> dict[str, object]:
    fields = {name: plain(text) for name, text in (*post.scores, *post.sections)}
    return {"kind": post.kind.lower(), "author": post.author, "depth": post.depth, "fields": fields}
