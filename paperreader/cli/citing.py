"""Commands that write citations: cite, export, edit and bib."""

import os
import sys
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from paperreader.cite.styles import FORMATS, STYLES, format_for, style_named
from paperreader.cli import console, parameters
from paperreader.library.citing.citations import sharing_for
from paperreader.library.finding.view_types import BOOKMARKS
from paperreader.system.desktop import programs
from paperreader.system.desktop.clipboard import copy
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted


class _StyleName(click.ParamType[str]):
    name = "style"

    def __init__(self, exporting: bool) -> None:
        self._exporting = exporting

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            style_named(value, self._exporting)
        except PaperReaderError as error:
            self.fail(str(error), param, ctx)
        return value

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = FORMATS if self._exporting else STYLES
        return [CompletionItem(name) for name in names if name.startswith(incomplete)]


@parameters.dashed_command("cite liu2026robust --style apa --copy")
@parameters.ids_argument
@click.option(
    "--style",
    type=_StyleName(False),
    default="bibtex",
    help=f"{', '.join(STYLES)}, or a .csl file.",
)
@click.option("--copy", "copying", is_flag=True, help="Copy it too.")
def cite(ids: tuple[str, ...], style: str, copying: bool) -> None:
    """Print a citation (default: BibTeX)."""
    workspace = console.workspace()
    citation = workspace.writing.citations.cite(workspace.views.rows_of(ids), style, ids)
    console.put(citation.text)
    console.warn(citation.warnings)
    if copying:
        delivery = copy(citation.text, sys.stderr.write if sys.stderr.isatty() else None)
        if delivery is None:
            raise PaperReaderError("Nothing was copied: there is no clipboard or terminal here.")
        console.say(f"Citation {delivery.where}.")


@parameters.dashed_command("export tag:group -o group.md")
@parameters.query_argument
@click.option(
    "--format",
    "name",
    type=_StyleName(True),
    metavar="FORMAT",
    help=f"{', '.join(FORMATS)}. Default: by FILE's ending, else bibtex.",
)
@click.option("-o", "--output", "path", type=parameters.FILE, metavar="FILE")
@parameters.notes_option
@parameters.force_option
def export(
    query: tuple[str, ...], name: str | None, path: Path | None, notes: bool | None, force: bool
) -> None:
    """Write the bookmarks, or the papers that match QUERY."""
    workspace, sharing = console.workspace(), sharing_for(" ".join(query), notes)
    rows = workspace.views.matching(" ".join(query) if query else BOOKMARKS)
    if not rows:
        console.say_none_found(query)
    warnings: list[str] = []
    name = name or (format_for(path) if path else "bibtex")
    pieces = workspace.writing.citations.export(rows, name, warnings.append, sharing)
    if path and path != Path("-"):
        workspace.writing.outputs.write(path, pieces, force)
        console.say(f"Wrote {counted(len(rows), 'paper')} to {path}.")
    else:
        for piece in pieces:
            click.echo(piece, nl=False)
    console.say_what_was_private(sharing)
    console.warn(warnings)


@parameters.dashed_command("edit liu2026robust")
@click.argument("name", metavar="ID")
def edit(name: str) -> None:
    """Correct a paper's facts, as BibTeX, in $EDITOR. Later downloads leave your changes alone."""
    correction = console.workspace().editing.correction(name)
    programs.edit(correction.path)
    console.say(correction.save())


@parameters.dashed_command("bib refs.bib --draft main.tex")
@click.argument("path", metavar="FILE", type=parameters.FILE)
@parameters.query_argument
@click.option(
    "--draft",
    "drafts",
    type=parameters.FILE,
    multiple=True,
    metavar="MAIN",
    help="Follow what this .tex or .md manuscript cites.",
)
@click.option("--stop", is_flag=True, help="Stop updating FILE, and leave it as it is.")
@click.option("--prune", is_flag=True, help="This once, remove our entries that no longer match.")
def bib(
    path: Path, query: tuple[str, ...], drafts: tuple[Path, ...], stop: bool, prune: bool
) -> None:
    """Keep FILE in step with the bookmarks, with QUERY, or with what a manuscript cites.

    Your own entries and comments stay as they are.
    """
    links, text = console.workspace().writing.links, " ".join(query)
    if stop:
        links.unlink(path)
        console.say(f"{path} is no longer updated.")
        return
    if not (text or drafts):
        text = links.queries().get(os.path.abspath(path), BOOKMARKS)
        drafts = tuple(links.drafts_of(path))
    change = links.link(path, text, prune, drafts)
    subject = " and ".join(filter(None, (text, *(f"what {main} cites" for main in drafts))))
    console.say(
        f"{path}: {change}. It follows {subject} until you run `paperreader bib {path} --stop`."
    )
    console.warn(change.warnings, most=None)
