"""Asking for one line of text."""

import glob
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from paperreader.spans import one_line, printable
from paperreader.tui.screens.dialog import Dialog
from paperreader.tui.widgets.line_input import LineInput


class Prompt(Dialog[str]):
    """A dialog that asks for one line of text."""

    def __init__(
        self,
        title: str,
        value: str = "",
        *,
        remark: str = "",
        complete: Callable[[str], str | None] | None = None,
        secret: bool = False,
        replacing: bool = False,
        kind: type[LineInput] = LineInput,
    ) -> None:
        super().__init__(title, f"{'tab complete · ' if complete else ''}enter accept · esc cancel")
        self._start = value
        self._remark = remark
        self._replacing = replacing
        self._line = kind(complete=complete)
        self._line.password = secret

    def parts(self) -> Iterable[Widget]:
        return [self._line, *([Static(Content(one_line(self._remark)))] if self._remark else [])]

    def on_mount(self) -> None:
        self._line.show(self._start)
        if self._replacing:
            self._line.select_all()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.finish(event.value.strip())


def complete_path(text: str) -> str | None:
    """Complete a path, as far as all the files that start so agree."""
    expanded = os.path.expanduser(text)
    names = glob.glob(glob.escape(expanded) + "*") if text else []
    paths = [name + os.sep if os.path.isdir(name) else name for name in names]
    shared = os.path.commonprefix(paths)  # noqa: RUF071 (by letters, not by folders)
    return printable(text + shared[len(expanded) :]) if names else None


def typed_path(text: str) -> Path:
    """Read a path as it is typed, or as a terminal quotes a file that is dropped on it."""
    path = Path(os.path.expanduser(text))
    unquoted = text.strip("'\"").replace("\\ ", " ")
    return path if os.path.exists(path) else Path(os.path.expanduser(unquoted))
