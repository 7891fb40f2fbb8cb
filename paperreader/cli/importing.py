"""Commands that bring papers in and take them out again: import, attach, imports and remove."""

from collections.abc import Iterable
from pathlib import Path

import click

from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.domain.marks import UNMARKED, Marks, tags_in
from paperreader.domain.records import Done, ImportReport
from paperreader.library.ingest import messages as import_messages
from paperreader.library.ingest.request import Request
from paperreader.reader.session import open_next_on
from paperreader.spans import one_line


def put_report(report: ImportReport, subject: str = "", marks: Marks = UNMARKED) -> None:
    console.put(f"{subject}{report}.")
    for line in (*import_messages.omissions(report), *import_messages.consequences(report, marks)):
        console.say(line)


def _put_trial(report: ImportReport, marks: Marks) -> None:
    first, notes = import_messages.trial(report, marks)
    console.put(f"Dry run, so nothing was stored: {report}.")
    for title, known in first:
        console.put(f"  {title}\n    {known}".rstrip())
    for note in notes:
        console.put(one_line(note))


def marks_from(tags: Iterable[str], bookmark: bool) -> Marks:
    if not all(map(tags_in, tags)):
        raise click.BadParameter("a tag needs a name.", param_hint="--tag")
    return Marks(bookmarked=bookmark, tags=tags_in(" ".join(tags)))


@click.command("import", epilog="Example: paperreader import picks.md --tag reading-group")
@click.argument("files", nargs=-1, required=True, type=parameters.FILE_OR_INPUT)
@click.option("--venue", help="The venue of the papers that name none.")
@click.option("--encoding", help="For text that is not UTF-8, such as gb18030.")
@click.option("--tag", "tags", multiple=True, help="Tag its papers, whether new or not.")
@click.option("--bookmark", is_flag=True, help="Bookmark them.")
@click.option(
    "--from", "colleague", metavar="NAME", help="Keep its marks under a colleague's name."
)
@click.option("--dry-run", is_flag=True, help="Show what is understood, and store nothing.")
def import_(
    files: tuple[Path, ...],
    venue: str | None,
    encoding: str | None,
    tags: tuple[str, ...],
    bookmark: bool,
    colleague: str | None,
    dry_run: bool,
) -> None:
    """Import lists of papers, all or nothing, or your own PDFs.

    Reads PDF, CSV, TSV, xlsx, JSON, JSON Lines, BibTeX, RIS, EndNote, RefWorks, MEDLINE, text and
    Markdown; also .gz files, folders, and - for standard input.
    """
    request = Request(files, venue, encoding, marks_from(tags, bookmark), colleague=colleague)
    workspace = console.workspace()
    report = workspace.editing.importer.run(request, dry_run, BAR)
    if dry_run:
        _put_trial(report, request.marks)
        return
    put_report(report, marks=request.marks)
    if (tags or bookmark) and (
        view := workspace.views.of_import(request.name, report.details.rows)
    ):
        open_next_on(workspace.folders, view)


@parameters.dashed_command("attach liu2026robust scan.pdf")
@click.argument("name", metavar="ID")
@click.argument("path", metavar="FILE", type=parameters.FILE)
def attach(name: str, path: Path) -> None:
    """Make any PDF this paper's. The file stays where it is."""
    done = console.workspace().editing.importer.attach(name, path)
    console.put(one_line(done.message))
    console.say(f"To take it back: paperreader imports --undo {done.number}")


@click.command(epilog="Example: paperreader imports --undo last")
@click.option(
    "--undo",
    "number",
    metavar="N|last",
    help="Take one back; last is the latest in the list. Later marks are kept.",
)
def imports(number: str | None) -> None:
    """List past imports, downloads, restores and removals, or take one back."""
    wanted = None if number is None else number.strip().lower()
    if wanted is not None and wanted != "last" and not (wanted.isdecimal() and len(wanted) < 16):
        raise click.BadParameter("give a number from the list, or last.", param_hint="--undo")
    history = console.workspace().editing.history
    if wanted:
        console.put(one_line(history.undo(None if wanted == "last" else int(wanted)).message))
        return
    causes = history.causes()
    for cause in causes:
        state = " (taken back)" if cause.is_undone else ""
        what = f"{one_line(cause.subject)}: {cause.outcome}{state}"
        console.put(f"{cause.number:<4}{cause.time[:16]}  {what}")
    if not causes:
        console.say("Nothing has been imported yet.")


@parameters.dashed_command("remove liu2026robust")
@parameters.ids_argument
@click.option("--force", is_flag=True, help="Also papers that you have marked or cited.")
def remove(ids: tuple[str, ...], force: bool) -> None:
    """Remove papers from the library."""
    put_removal(console.workspace().editing.history.remove(ids, force))


def put_removal(done: Done) -> None:
    console.put(done.message)
    if done.number:
        console.say(f"To bring them back: paperreader imports --undo {done.number}")
