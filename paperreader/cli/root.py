"""The `paperreader` command, and the table of its subcommands."""

import errno
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from paperreader.cli import (
    agenda,
    citing,
    console,
    downloading,
    highlighting,
    importing,
    maintenance,
    marking,
    parameters,
    reading,
    suggesting,
)
from paperreader.cli.launch import launch
from paperreader.cli.progress import BAR
from paperreader.library.ingest.request import Request
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import Folders

_EXAMPLES = """\b
Examples:
  paperreader                          open the reader
  paperreader my-list.txt              import a file, then open the reader
  paperreader sync                     download all of ICLR 2026
  paperreader search "reward hacking"
  paperreader bib refs.bib             keep refs.bib in step with the bookmarks
"""


class _Root(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = args[0]
        is_path = first == "-" or os.path.lexists(first) or any(sign in first for sign in "./\\")
        if first not in self.commands and is_path:
            return "", _open_files, args
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (PaperReaderError, OSError) as error:
            if isinstance(error, OSError) and _is_broken_pipe(error):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(0)
            console.say(f"paperreader: {error}")
            ctx.exit(1)
        finally:
            BAR.pause()


def _is_broken_pipe(error: OSError) -> bool:
    is_as_on_windows = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_as_on_windows)


@click.group(
    cls=_Root,
    epilog=_EXAMPLES,
    subcommand_metavar="[FILE... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="paperreader", prog_name="paperreader")
def root() -> None:
    """Read a conference from the keyboard: browse, search, bookmark and cite its papers.

    An ID may also be a citation key or the paper's URL.
    """


@click.command()
@click.argument("files", nargs=-1, type=parameters.FILE_OR_INPUT)
@click.option("--venue", hidden=True)
@click.option("--encoding", hidden=True)
def _open_files(files: tuple[Path, ...], venue: str | None, encoding: str | None) -> None:
    request = Request(files, venue, encoding)
    with closing(Workspace(Folders.find())) as workspace:
        report = workspace.editing.importer.run(request, progress=BAR)
        warnings = workspace.upkeep.catch_up(Chore.LINKED_FILES)
    importing.put_report(report)
    console.warn(warnings)
    # The reader indexes them in the background.
    sys.exit(launch(lambda browser: browser.edits.take_in(request, report)))


for command in (
    importing.import_,
    importing.attach,
    importing.imports,
    importing.remove,
    downloading.sync,
    downloading.add,
    downloading.venues,
    downloading.pdf,
    reading.search,
    reading.show,
    reading.read,
    reading.references,
    marking.bookmark,
    marking.tag,
    marking.note,
    highlighting.highlight,
    highlighting.vault,
    suggesting.similar,
    suggesting.recommend,
    suggesting.inbox,
    suggesting.topics,
    suggesting.model,
    agenda.agenda,
    citing.cite,
    citing.export,
    citing.edit,
    citing.bib,
    maintenance.backup,
    maintenance.restore,
    maintenance.pair,
    maintenance.doctor,
    maintenance.completion,
):
    root.add_command(command)
