"""Commands that take things out again: imports and remove."""

from typing import TYPE_CHECKING

import click

from paperreader.cli import console, parameters
from paperreader.text.spans import one_line

if TYPE_CHECKING:
    from paperreader.library.history import Done


@click.command(epilog="Example: paperreader imports --undo last")
@click.option("--undo", "number", metavar="N|last", help="Take one back. Later marks are kept.")
def imports(number: str | None) -> None:
    """List past imports, downloads, restores and removals, or take one back."""
    wanted = None if number is None else number.strip().lower()
    if wanted is not None and wanted != "last" and not (wanted.isdecimal() and len(wanted) < 16):
        raise click.BadParameter("give a number from the list, or last.", param_hint="--undo")
    history = console.workspace().history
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


@click.command(
    epilog="Example: paperreader remove liu2026robust", context_settings=parameters.DASHED_ARGUMENTS
)
@parameters.ids_argument
@click.option("--force", is_flag=True, help="Also papers that you have marked or cited.")
def remove(ids: tuple[str, ...], force: bool) -> None:
    """Remove papers from the library."""
    put_removal(console.workspace().history.remove(ids, force))


def put_removal(done: "Done") -> None:
    console.put(done.message)
    if done.number:
        console.say(f"To bring them back: paperreader imports --undo {done.number}")
