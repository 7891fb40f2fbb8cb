"""Commands that use the network, or list what it offers: sync, add, venues and pdf."""

import sys

import click

from paperreader.cli import console, parameters
from paperreader.cli.importing import marks_from, put_removal, put_report
from paperreader.cli.progress import BAR
from paperreader.domain.venues import COPILOT_SIZE, editions
from paperreader.domain.venues import venues as venue_table
from paperreader.library.ingest import messages as import_messages
from paperreader.library.pdfs.files import version_of
from paperreader.system.desktop.programs import open_file
from paperreader.system.progress import counted


class _SourceName(click.Choice[str]):
    """Loads the sources only when asked, since their libraries would slow every command."""

    case_sensitive = True

    def __init__(self) -> None:
        pass

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        from paperreader.library.ingest.downloader import LIST_SOURCES

        return LIST_SOURCES


def _venue_names(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [edition.name for edition in editions() if edition.name.startswith(start)]


@click.command(epilog="Example: paperreader sync iclr2026 neurips2025")
@click.argument("names", metavar="[VENUE]...", nargs=-1, shell_complete=_venue_names)
@click.option(
    "--from",
    "source",
    type=_SourceName(),
    help="Without it: the conference's site; failing that Paper Copilot, then the proceedings.",
)
def sync(names: tuple[str, ...], source: str | None) -> None:
    """Download venues (default: iclr2026).

    A VENUE may be an id at OpenReview, such as ICLR.cc/2026/Conference, or arxiv:cs.LG for that
    category's latest announcements.
    """
    workspace = console.workspace()
    for name in names or ["iclr2026"]:
        report = workspace.online.downloader.sync(name, source, BAR)
        put_report(report, f"{name}: ")
        if report.added and report.lacks_ratings:
            console.say(
                f"Paper Copilot can add ratings and keywords ({COPILOT_SIZE}): "
                f"paperreader sync {name} --from papercopilot"
            )


@parameters.dashed_command("add arxiv.org/abs/1706.03762 doi:10.1038/nature14539")
@click.argument("links", metavar="LINK_OR_ID...", nargs=-1, callback=parameters.refuse_options)
@click.option("--tag", "tags", multiple=True, help="Tag the papers, whether new or not.")
@click.option("--bookmark", is_flag=True, help="Bookmark them.")
@click.option(
    "--fill", is_flag=True, help="Look up each paper that is only a link or a kept reference."
)
def add(links: tuple[str, ...], tags: tuple[str, ...], bookmark: bool, fill: bool) -> None:
    """Add papers by their arXiv, DOI or OpenReview links or ids; - reads standard input."""
    if not (links or fill):
        raise click.UsageError("Give a link or an id, or --fill.")
    marks, workspace = marks_from(tags, bookmark), console.workspace()
    texts = [link for link in links if link != "-"]
    if "-" in links:
        views = workspace.views
        starts = ((line, parameters.line_start(line)) for line in parameters.input_lines())
        texts += [start if views.find(start) else line for line, start in starts]
    if fill:
        texts += workspace.views.bare_among(workspace.views.all_rows())
    report = workspace.online.adder.add(texts, marks, BAR).report
    console.put_papers(workspace.views.papers(report.details.rows), as_data=False)
    summary = import_messages.additions(report) if texts else "There is nothing to look up."
    given = import_messages.consequences(report, marks) if report.details.rows else []
    for line in (
        summary,
        *given,
        *report.acceptances,
        *report.remarks,
        *import_messages.failures(report),
    ):
        console.say(line)
    sys.exit(bool(report.skipped))


@click.command(epilog="Example: paperreader venues --remove icml2025")
@click.option(
    "--remove", metavar="VENUE", help="Remove its papers, apart from those you marked or cited."
)
def venues(remove: str | None) -> None:
    """List the venues that are here, and those that can be downloaded."""
    workspace = console.workspace()
    if remove:
        put_removal(workspace.editing.history.remove_venue(remove))
        return
    console.put("In the library:")
    for (venue, year), count in workspace.views.editions().items():
        name = " ".join(str(part) for part in (venue or "no venue", year) if part)
        console.put(f"  {name:<24}{counted(count, 'paper'):>14}")
    console.put("\nTo download with `paperreader sync`:")
    for short, offer in venue_table().items():
        names = f"{short}{offer.years[-1]}"
        earlier = f" (also {', '.join(map(str, offer.years[:-1]))})" if offer.years[1:] else ""
        console.put(f"  {names:<14}{offer.name}{earlier}")
    console.put(
        f"  {'arxiv:cs.LG':<14}The latest announcements in that category of arXiv, or in any"
    )


@parameters.dashed_command("pdf liu2026robust")
@parameters.ids_argument
def pdf(ids: tuple[str, ...]) -> None:
    """Download PDFs, print their paths, and open the first in the system's viewer."""
    workspace = console.workspace()
    rows = workspace.views.rows_of(ids)
    paths = list(workspace.online.fetcher.pdfs(rows, BAR).values())
    if paths:
        console.put("\n".join(map(str, paths)))
        if len(rows) == 1 and version_of(paths[0]):
            console.say(f"This is {version_of(paths[0])}.")
        open_file(paths[0])
    if len(paths) < len(rows):
        sys.exit(1)
