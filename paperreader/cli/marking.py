"""Commands that mark papers: bookmark, tag and note."""

from dataclasses import replace

import click

from paperreader.cli import console, parameters
from paperreader.domain.marks import rows_by_tag, tags_in
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted


@click.group(epilog="Example: paperreader bookmark add liu2026robust")
def bookmark() -> None:
    """Add, remove and list bookmarks."""


def _set_bookmarks(ids: tuple[str, ...], on: bool) -> None:
    workspace = console.workspace()
    changed = workspace.marks.change(ids, lambda marks: marks.with_bookmark(on))
    console.say(f"{'Added' if on else 'Removed'} {counted(len(changed), 'bookmark')}.")


@bookmark.command(context_settings=parameters.DASHED_ARGUMENTS)
@parameters.ids_argument
def add(ids: tuple[str, ...]) -> None:
    """Bookmark papers."""
    _set_bookmarks(ids, on=True)


@bookmark.command(context_settings=parameters.DASHED_ARGUMENTS)
@parameters.ids_argument
def remove(ids: tuple[str, ...]) -> None:
    """Remove bookmarks."""
    _set_bookmarks(ids, on=False)


@bookmark.command("list")
@parameters.json_option
def list_(as_data: bool) -> None:
    """List the bookmarks."""
    workspace = console.workspace()
    console.put_papers(workspace.views.papers(workspace.marks.bookmarks()), as_data)


@click.group(epilog="Example: paperreader search diffusion | paperreader tag add thesis -")
def tag() -> None:
    """Add, remove and list tags."""


def _tags(_context: click.Context, _parameter: click.Parameter, text: str) -> tuple[str, ...]:
    if not (tags := tags_in(text)):
        raise click.BadParameter("a tag needs a name.")
    return tags


def _say_tagged(verb: str, tags: tuple[str, ...], relation: str, count: int) -> None:
    names = " ".join(f"#{name}" for name in tags)
    console.say(f"{verb} {names} {relation} {counted(count, 'paper')}.")


@tag.command("add", context_settings=parameters.DASHED_ARGUMENTS)
@click.argument("tags", metavar="TAG", callback=_tags)
@parameters.ids_argument
def add_tag(tags: tuple[str, ...], ids: tuple[str, ...]) -> None:
    """Tag papers."""
    changed = console.workspace().marks.change(ids, lambda marks: marks.with_tags(tags))
    _say_tagged("Added", tags, "to", len(changed))


@tag.command("remove", context_settings=parameters.DASHED_ARGUMENTS)
@click.argument("tags", metavar="TAG", callback=_tags)
@parameters.ids_argument
def remove_tag(tags: tuple[str, ...], ids: tuple[str, ...]) -> None:
    """Take a tag off papers."""
    changed = console.workspace().marks.change(ids, lambda marks: marks.without_tags(tags))
    _say_tagged("Removed", tags, "from", len(changed))


@tag.command("list")
@parameters.json_option
def list_tags(as_data: bool) -> None:
    """List the tags, each with its number of papers."""
    tagged = rows_by_tag(console.workspace().marks.all())
    if as_data:
        console.put_json([{"tag": name, "count": len(rows)} for name, rows in tagged.items()])
        return
    for name, rows in tagged.items():
        console.put(f"{name}  {counted(len(rows), 'paper')}")
    if not tagged:
        console.say("No tags yet: see `paperreader tag add`.")


@parameters.dashed_command('note liu2026robust "Compare with our baseline"')
@click.argument("name", metavar="ID")
@click.argument("words", metavar="[TEXT]", nargs=-1, callback=parameters.refuse_options)
def note(name: str, words: tuple[str, ...]) -> None:
    """Print a paper's note, or set it. An empty TEXT removes it.

    Either ID or TEXT may be -, to read it from standard input.
    """
    if name == "-" and words == ("-",):
        raise click.UsageError("Standard input can hold the ids or the text, but not both.")
    workspace = console.workspace()
    ids = parameters.input_ids() if name == "-" else [name]
    if not words:
        for paper in workspace.views.papers(workspace.views.rows_of(ids)):
            if not paper.note:
                console.say(f"{paper.key} has no note.")
            else:
                console.put(f"{paper.id}  {paper.note}" if name == "-" else paper.note)
        return
    text = printable(
        "\n".join(parameters.input_lines()) if words == ("-",) else " ".join(words)
    ).strip()
    if words == ("-",) and not text:  # a pipe that failed must not erase a note
        raise PaperReaderError('Standard input is empty. To remove the note, give "" as its text.')
    changed = workspace.marks.change(ids, lambda marks: replace(marks, note=text))
    console.say(f"{'Saved' if text else 'Removed'} {counted(len(changed), 'note')}.")
