"""The command that prints an agenda, or writes it as a calendar or a page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import click

from paperreader.cite.json_text import as_json
from paperreader.cite.sharing import Sharing
from paperreader.cli import console, parameters
from paperreader.domain.agenda import Stop, by_session
from paperreader.domain.paper import Paper
from paperreader.library.agenda_files import AGENDA_FORMATS, write_agenda


@parameters.dashed_command("agenda --ics iclr.ics")
@parameters.query_argument
@click.option("--ics", type=parameters.FILE, metavar="FILE", help="Write a calendar.")
@click.option("--html", type=parameters.FILE, metavar="FILE", help="Write a hand-out.")
@click.option("--notes", is_flag=True, help="Put your notes and highlights in those files.")
@parameters.json_option
@parameters.force_option
def agenda(
    query: tuple[str, ...],
    ics: Path | None,
    html: Path | None,
    notes: bool,
    as_data: bool,
    force: bool,
) -> None:
    """Print when and where the bookmarks are presented, or the papers that match QUERY."""
    workspace, text = console.indexed_workspace(query), " ".join(query)
    views = workspace.views
    if text:
        stops: Sequence[Stop] = views.engine.planner.of_papers(views.matching(text), text)
    else:
        if not (ics or html or as_data):
            views.engine.planner.rank()
        stops = views.engine.planner.of_bookmarks().stops
    if not stops:
        console.say_none_found(query)
    for suffix, path in {".ics": ics, ".html": html}.items():
        if path:
            kind, sharing = AGENDA_FORMATS[suffix], Sharing(notes or None)
            console.say(write_agenda(workspace, stops, kind, path, force, sharing))
            console.say_what_was_private(sharing)
    papers = views.by_row(stop.row for stop in stops)
    if as_data:
        console.put_json(_as_data(stops, papers))
    elif stops and not (ics or html):
        console.put("\n".join(_lines(stops, papers)).strip())


def _as_data(stops: Sequence[Stop], papers: Mapping[int, Paper]) -> list[dict[str, object]]:
    overlaps: dict[int, list[str]] = {row: [] for row in papers}
    for stop in stops:
        overlaps[stop.row] += [papers[row].id for row in stop.clashes]
    return [as_json(paper) | {"overlaps": overlaps[row]} for row, paper in papers.items()]


def _lines(stops: Sequence[Stop], papers: Mapping[int, Paper]) -> Iterator[str]:
    for day, of_day in groupby(stops, lambda stop: stop.day):
        yield f"\n{day}"
        for session, of_session in by_session(of_day):
            yield from [f"  {session}"] if session else []
            width = max(len(stop.place) for stop in of_session)
            gap = "  " if width else ""
            for stop in of_session:
                paper = papers[stop.row]
                title = f"(suggested) {paper.title}" if stop.is_suggestion else paper.title
                yield f"    {stop.place:<{width}}{gap}{title}  [{paper.id}]"
                yield from [f"    {'':<{width}}  ! {stop.warning}"] if stop.warning else []
