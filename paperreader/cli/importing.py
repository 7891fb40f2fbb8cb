"""The command that imports files."""

from collections.abc import Iterable
from pathlib import Path

import click

from paperreader.cli import console, parameters
from paperreader.cli.progress import progress_bar
from paperreader.domain.marks import UNMARKED, Marks, tags_in
from paperreader.domain.records import ImportReport
from paperreader.library import import_messages
from paperreader.library.browsing.session import open_next_on
from paperreader.text.spans import one_line


def put_report(report: ImportReport, subject: str = "", marks: Marks = UNMARKED) -> None:
    console.put(f"{subject}{report}.")
    for line in (*import_messages.omissions(report), *import_messages.consequences(report, marks)):
        console.say(line)


def _put_trial(report: ImportReport, marks: Marks) -> None:
    details = report.details
    lines = [f"Dry run, so nothing was stored: {report}."]
    for paper, is_new in details.first:
        lines += [f"  {paper.title}", f"    {import_messages.what_is_known(paper, is_new)}"]
    if more := len(details.rows) - len(details.first):
        lines.append(f"  …and {more:,} more.")
    rest = (
        *import_messages.consequences(report, marks, True),
        import_messages.unused_columns(report),
    )
    console.put(
        "\n".join(
            [*lines, *map(one_line, filter(None, (*rest, *import_messages.omissions(report))))]
        )
    )


def marks_from(tags: Iterable[str], bookmark: bool) -> Marks:
    if not all(map(tags_in, tags)):
        raise click.BadParameter("a tag needs a name.", param_hint="--tag")
    return Marks(bookmarked=bookmark, tags=tags_in(" ".join(tags)))


@click.command("import", epilog="Example: paperreader import picks.md --tag reading-group")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=parameters.FILE_OR_INPUT,
)
@click.option("--venue", help="The venue of the papers that name none.")
@click.option("--encoding", help="For text that is not UTF-8, such as gb18030.")
@click.option("--tag", "tags", multiple=True, help="Tag its papers, whether new or not.")
@click.option("--bookmark", is_flag=True, help="Bookmark them.")
@click.option("--dry-run", is_flag=True, help="Show what is understood, and store nothing.")
def import_(
    files: tuple[Path, ...],
    venue: str | None,
    encoding: str | None,
    tags: tuple[str, ...],
    bookmark: bool,
    dry_run: bool,
) -> None:
    """Import lists of papers, all or nothing.

    Reads CSV, TSV, xlsx, JSON, JSON Lines, BibTeX, RIS, EndNote, RefWorks, text and Markdown;
    also .gz files, folders, and - for standard input.
    """
    from paperreader.library.importer import Request

    request = Request(files, venue, encoding, marks_from(tags, bookmark))
    workspace = console.workspace()
    with progress_bar() as progress:
        report = workspace.importer.run(request, progress, is_trial=dry_run)
    if dry_run:
        _put_trial(report, request.marks)
        return
    put_report(report, marks=request.marks)
    if (tags or bookmark) and (
        view := workspace.views.of_import(request.name, report.details.rows)
    ):
        open_next_on(workspace.folders, view)
