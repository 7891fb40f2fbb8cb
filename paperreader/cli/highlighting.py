"""Commands for what is taken from a paper: highlight and vault."""

import os
from pathlib import Path

import click

from paperreader.cli import console, parameters
from paperreader.cli.progress import BAR
from paperreader.library.pdfs.highlights import quoted, with_words
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

_id_argument = click.argument("name", metavar="ID")


@click.group(epilog='Example: paperreader highlight add liu2026robust "its very words"')
def highlight() -> None:
    """Add, remove and list highlights."""


@highlight.command(context_settings=parameters.DASHED_ARGUMENTS)
@_id_argument
@click.argument("quote")
@click.option("--comment", metavar="TEXT", help="In place of the one that it has.")
def add(name: str, quote: str, comment: str | None) -> None:
    """Highlight QUOTE, which must be in the PDF or the abstract."""
    workspace = console.workspace()
    paper = workspace.views.paper(name)
    new, *others = quoted(paper, quote, workspace.folders.blocks)
    if comment is None:
        workspace.marks.change([paper.id], lambda marks: marks.with_highlights([new]))
    else:
        text = printable(comment).strip()
        workspace.marks.change([paper.id], lambda marks: marks.with_comment(new, text))
    console.say(f"Highlighted in {paper.key}: {new.place}.")
    if others:
        console.say("Those words stand in several places. Quote more of them to mean another.")


@highlight.command(context_settings=parameters.DASHED_ARGUMENTS)
@_id_argument
@click.argument("quote")
def remove(name: str, quote: str) -> None:
    """Take off the highlight that is QUOTE, or the one that holds it."""
    workspace = console.workspace()
    paper = workspace.views.paper(name)
    found = with_words(paper.highlights, quote)
    if not found:
        raise PaperReaderError(f"No highlight of {paper.key} has those words.")
    if len({one.text for one in found}) > 1:
        raise PaperReaderError(f"{len(found)} highlights have those words. Quote more of one.")
    names = {one.name for one in found}
    workspace.marks.change([paper.id], lambda marks: marks.without_highlights(names))
    console.say(f"Removed {counted(len(found), 'highlight')}.")
    for one in (one for one in found if one.comment):
        console.say(f"Its comment was: {one.comment}")


@highlight.command("list", context_settings=parameters.DASHED_ARGUMENTS)
@parameters.query_argument
@parameters.json_option
def list_(query: tuple[str, ...], as_data: bool) -> None:
    """List the highlights, of all papers or of those that match QUERY."""
    workspace = console.workspace()
    marked = {row for row, marks in workspace.marks.all().items() if marks.highlights}
    rows = workspace.views.matching(" ".join(query)) if query else sorted(marked)
    papers = workspace.views.papers(row for row in rows if row in marked)
    own = [(paper, one) for paper in papers for one in paper.highlights]
    if as_data:
        console.put_json([{"id": paper.id, **one.as_json()} for paper, one in own])
        console.warn([f"{paper.key}: {one}" for paper, one in own if one.trouble])
        return
    for paper in papers:
        console.put(console.paper_line(paper))
        for one in paper.highlights:
            console.put(f"    {one}".replace("\n", "\n    "))
    if not own:
        console.say("No highlights: press h in the reader, or see `paperreader highlight add`.")


@parameters.dashed_command("vault ~/Obsidian/Papers")
@click.argument("folder", type=parameters.FILE)
@parameters.query_argument
@click.option("--stop", is_flag=True, help="Stop updating FOLDER, and leave it as it is.")
def vault(folder: Path, query: tuple[str, ...], stop: bool) -> None:
    """Keep KEY.md in FOLDER for each paper that is bookmarked, noted or highlighted.

    Or for each that matches QUERY. What you write in those files stays.
    """
    vaults = console.workspace().writing.vaults
    if stop:
        vaults.unlink(folder)
        console.say(f"{folder} is no longer updated.")
        return
    text = " ".join(query) or vaults.queries().get(os.path.abspath(folder), "")
    change = vaults.link(folder, text, BAR)
    console.say(
        f"{folder}: {change}. It follows {text or 'your bookmarks, notes and highlights'} "
        f"until you run `paperreader vault {folder} --stop`."
    )
    console.warn(change.warnings)
