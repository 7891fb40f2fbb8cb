"""Commands that suggest what to read: similar, recommend, inbox, topics, and their model."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from paperreader.cite.json_text import as_json
from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.domain.model import SIZE
from paperreader.domain.paper import Paper
from paperreader.domain.results import Related
from paperreader.library.finding.view_types import (
    InboxView,
    RecommendedView,
    SearchView,
    SimilarView,
    View,
)
from paperreader.library.workspace import Workspace
from paperreader.system.progress import counted


class _Suggestion(NamedTuple):
    paper: Paper
    data: Mapping[str, object]
    reason: str
    is_strong: bool


def _put(found: Sequence[_Suggestion], as_data: bool) -> None:
    if as_data:
        console.put_json([{**as_json(item.paper), **item.data} for item in found])
        return
    first_weak = next((item for item in found if not item.is_strong), None)
    for item in found:
        if item is first_weak:
            is_first = item is found[0]
            console.say("Only loosely related:" if is_first else "Less related from here on:")
        console.put(f"{console.paper_line(item.paper)}\n    {item.reason}".rstrip())


def _put_view(workspace: Workspace, view: View, limit: int, as_data: bool) -> int:
    """Print a view's papers, and return how many it has."""
    results = workspace.views.results(view)
    if results.notice:
        console.say(results.notice)
    console.say_how_ranked(workspace, results.ranking)
    found, is_strong = [], True
    for row, paper in workspace.views.by_row(results.rows[: limit or None]).items():
        reason = workspace.views.engine.recommender.reason(row, results.liked)
        why = {
            "nearest": reason and reason.nearest.id,
            "shared_terms": reason.terms if reason else [],
        }
        searches = results.searches.get(row, ())
        why |= {"saved_searches": searches} if isinstance(view, InboxView) else {}
        is_strong &= row != results.first_weak
        said = " ".join([str(reason or ""), *(f"» {search}" for search in searches)]).strip()
        found.append(_Suggestion(paper, why, said, is_strong))
    _put(found, as_data)
    return len(results.rows)


def _put_related(related: Sequence[Related], limit: int, as_data: bool) -> None:
    shown = related[: limit or None] if as_data else [item for item in related if not item.cited]
    found = []
    for item in sorted(shown, key=lambda item: item.cited):
        reason = f"Shares: {', '.join(item.terms)}" if item.terms else "Close in meaning"
        why = {"cited": item.cited, "shared_terms": item.terms}
        found.append(_Suggestion(item.paper, why, reason, item.is_strong))
    _put(found, as_data)
    if not as_data and (cited := [item.paper for item in related if item.cited]):
        console.put("\nAlready cited:")
        console.put_papers(cited, as_data=False)


@parameters.dashed_command("similar liu2026robust")
@parameters.ids_argument
@parameters.limit_option
@parameters.json_option
def similar(ids: tuple[str, ...], limit: int, as_data: bool) -> None:
    """List the papers most like these."""
    workspace = console.indexed_workspace()
    workspace.views.rows_of(ids)  # refuses an unknown one
    _put_view(workspace, SimilarView(seeds=ids), limit, as_data)


@parameters.dashed_command("recommend --tag thesis is:oral")
@parameters.query_argument
@click.option("--tag", default="", metavar="TAG", help="Go by this tag's papers.")
@click.option("--draft", type=parameters.FILE, help="Your .tex, .md, .txt or .bib.")
@parameters.limit_option
@parameters.json_option
def recommend(
    query: tuple[str, ...], tag: str, draft: Path | None, limit: int, as_data: bool
) -> None:
    """Suggest papers from your bookmarks, or the related work of a draft.

    With a QUERY, only those that match it.
    """
    workspace, text = console.indexed_workspace(query), " ".join(query)
    if draft is None:
        _put_view(workspace, RecommendedView(text, tag=tag), limit, as_data)
    else:
        related, ranking, warnings = workspace.views.engine.related(draft, text, tag, limit or None)
        console.warn(warnings)
        console.say_how_ranked(workspace, ranking)
        related = [item._replace(paper=workspace.views.paper(item.paper.id)) for item in related]
        _put_related(related, limit, as_data)


@click.command(epilog="Example: paperreader inbox --follow cs.LG")
@click.option("--follow", multiple=True, metavar="CATEGORY", help="Such as cs.LG.")
@click.option("--unfollow", multiple=True, metavar="CATEGORY", help="Its papers stay.")
@parameters.json_option
def inbox(follow: tuple[str, ...], unfollow: tuple[str, ...], as_data: bool) -> None:
    """Fetch what arXiv has announced since the last time, and list what you have not seen."""
    workspace = console.workspace()
    if follow or unfollow:
        followed = workspace.online.inbox.follow(follow, unfollow)
        console.say(f"Following {', '.join(followed) or 'no category'}.")
        if as_data:
            console.put_json(followed)
        return
    fetched = workspace.online.inbox.fetch(BAR)
    workspace.upkeep.prepare_search(BAR)
    view = workspace.inbox_view()
    left = _put_view(workspace, view, 0, as_data)
    console.say(f"{fetched.message} {left:,} left in the inbox. {view.expiry}".strip())
    sys.exit(fetched.has_failed)


@parameters.dashed_command("topics is:oral")
@parameters.query_argument
@parameters.json_option
def topics(query: tuple[str, ...], as_data: bool) -> None:
    """Group the papers, or those that match QUERY, into topics."""
    views = console.indexed_workspace(query).views
    results = views.results(SearchView(query=" ".join(query)))
    if results.notice or not results.rows:
        console.say(results.notice or "No paper matches.")
    found = views.engine.topics(results.rows)
    if as_data:
        topics = [(item.label, views.ids(item.rows).values()) for item in found]
        console.put_json([{"label": label, "ids": list(ids)} for label, ids in topics])
        return
    for label, rows, seen in found:
        console.put(f"{counted(len(rows), 'paper'):>13} {seen / len(rows):>4.0%} seen  {label}")


@click.command(
    help=f"Fetch the model that ranks by meaning ({SIZE}), and give each paper its vector."
)
@click.option("--remove", is_flag=True, help="Remove the model and the vectors.")
def model(remove: bool) -> None:
    workspace = console.workspace()
    meaning = workspace.meaning
    if remove:
        removed = "Removed the model's download and vectors."
        console.say(removed if meaning.remove() else "There is no model to remove.")
        return
    workspace.online.fetch_model(meaning, BAR)
    count = meaning.embed(BAR)
    while meaning.missing() and (more := meaning.embed(BAR)):  # imported meanwhile
        count += more
    console.say(f"Embedded {counted(count, 'paper')}. Every paper has its vector.")
