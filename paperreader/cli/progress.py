"""Progress and questions, on standard error."""

import sys
from typing import TYPE_CHECKING

import click

from paperreader.spans import one_line
from paperreader.system.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Display


def _new_display() -> "Display":
    """Rich is slow to import, and most commands have no progress to show."""
    from rich import console, progress

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task("", total=None)
    return display


class _Bar(Progress):
    """Drawn only on a terminal; in a pipe there are just the notes."""

    def __init__(self) -> None:
        self._display: Display | None = None

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        if sys.stderr.isatty():
            self._display = display = self._display or _new_display()
            (task,) = display.task_ids
            display.update(task, description=one_line(label), completed=done, total=total)
            display.start()

    def pause(self) -> None:
        """Before anything is printed."""
        if self._display:
            self._display.stop()
            self._display = None

    def note(self, message: str) -> None:
        self.pause()
        click.echo(one_line(message), err=True)

    def ask(self, question: str) -> str | None:
        self.pause()
        try:
            return str(click.prompt(question, hide_input=sys.stdin.isatty(), err=True))
        except click.Abort:
            return None


BAR = _Bar()
