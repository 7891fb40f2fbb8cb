"""Commands that take things out again: imports and remove."""

import click

from paperreader.cli import console, parameters
from paperreader.text.spans import one_line


@click.command(epilog="Example: paperreader imports --undo last")
@click.option("--undo", "number", metavar="N|last", help="Take one back. Later marks are kept.")
def imports(number: str | None) -> None:
    """List past imports, downloads and removals, or take one back."""
    wanted = None if number is None else number.strip().lower()
    if wanted is not None and wanted != "last" and not (wanted.isdecimal() and len(wanted) < 16):
        raise click.BadParameter("give a number from the list, or last.", param_hint="--undo")
    history = console.workspace().history
    if wanted:
        console.put(one_line(history.undo(None if wanted == "last" else int(wanted)).message))
        return
    deeds = history.deeds()
    for deed in deeds:
        state = " (taken back)" * deed.is_undone
        console.put(
            f"{deed.number:<4}{deed.time[:16]}  {one_line(deed.subject)}: {deed.outcome}{state}"
        )
    if not deeds:
        console.say("Nothing has been imported yet.")


@click.command(
    epilog="Example: paperreader remove liu2026robust", context_settings=parameters.DASHED_ARGUMENTS
)
@parameters.ids_argument
@click.option("--force", is_flag=True, help="Also papers that you have marked or cited.")
def remove(ids: tuple[str, ...], force: bool) -> None:
    """Remove papers from the library."""
    done = console.workspace().history.remove(ids, force)
    console.put(done.message)
    if done.number:
        console.say(f"To bring them back: paperreader imports --undo {done.number}")
