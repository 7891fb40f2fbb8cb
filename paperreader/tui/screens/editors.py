"""Editing a note or a BibTeX entry, in a dialog or in the user's own editor."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static, TextArea

from paperreader.reader.notes import NoteDraft
from paperreader.spans import one_line, printable
from paperreader.system.desktop.programs import edit
from paperreader.system.errors import PaperReaderError
from paperreader.tui.screens.dialog import Dialog

_PATIENCE_SECONDS = 0.2


def run_editor(app: App[Any], path: Path) -> str:
    """Open a file in $EDITOR, and wait. Return what went wrong, or ""."""
    try:
        with app.suspend():
            try:
                edit(path)
            except PaperReaderError as error:  # raised further, it would leave us suspended
                return str(error)
    except SuspendNotSupported:
        return "An editor cannot be opened from here."
    return ""


class TextBox(TextArea):
    """Several lines of input, into which no control character can be pasted."""

    def __init__(self, text: str) -> None:
        super().__init__(printable(text), soft_wrap=True, highlight_cursor_line=False)
        self.cursor_blink = False

    async def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.text = printable(event.text)


class EntryEditor(Dialog[bool]):
    """The dialog for correcting BibTeX. Its result is whether to save `text`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", priority=True)]

    def __init__(
        self, title: str, text: str, trouble: str, on_escape: str = "leave it for later"
    ) -> None:
        super().__init__(f"Correct {title}", f"ctrl+s save · esc {on_escape}")
        self._box = TextBox(text)
        self._box.add_class("entry")
        self._trouble = Static(Content(one_line(trouble)), classes="trouble")
        self._trouble.display = bool(trouble)

    def parts(self) -> Iterable[Widget]:
        return self._box, self._trouble

    @property
    def text(self) -> str:
        return self._box.text

    def action_save(self) -> None:
        self.finish(True)


class NoteEditor(Dialog[None]):
    """The dialog for a note. The note is saved as it is typed, so no way out loses it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+e", "use_editor", priority=True),
    ]

    def __init__(
        self, title: str, draft: NoteDraft, wait_for_writes: Callable[[float], bool], width: int
    ) -> None:
        """The dialog covers the list, which is `width` wide. With 0 it is below the abstract."""
        super().__init__(title, "esc done · ctrl+e $EDITOR", "" if width else "below")
        self._width = width
        self._draft = draft
        self._wait_for_writes = wait_for_writes
        self._area = TextBox(draft.text)
        self._trouble = Static(classes="trouble")
        self._failure: PaperReaderError | None = None
        self._has_refused = False

    def parts(self) -> Iterable[Widget]:
        return self._area, self._trouble

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        if self._width:
            self.query_one("#box").styles.width = self._width
        self._say("")
        self.set_interval(_PATIENCE_SECONDS, self._show_failure)

    def on_text_area_changed(self) -> None:
        self._draft.write(self._area.text)

    async def action_save(self) -> None:
        self._draft.write(self._area.text)
        await asyncio.to_thread(self._wait_for_writes, _PATIENCE_SECONDS)
        if self._draft.failure:
            self._has_refused = True
            self._show_failure()
        else:
            self.finish(None)

    async def action_close(self) -> None:
        if self._has_refused and self._draft.failure:
            self.finish(None)
        else:
            await self.action_save()

    async def action_use_editor(self) -> None:
        self._draft.write(self._area.text)
        try:
            failure = run_editor(self.app, self._draft.file())
            self._area.load_text(self._draft.read_file())
            self._area.move_cursor(self._area.document.end)
            self._draft.write(self._area.text)
        except PaperReaderError as error:
            failure = str(error)
        if failure:
            self._say(failure)
        else:
            await self.action_save()

    def _show_failure(self) -> None:
        if (failure := self._draft.failure) is not self._failure:
            self._failure = failure
            way_out = "ctrl+s tries again; esc keeps the text until you quit, and then prints it."
            self._say(f"Not saved. {failure} Here, {way_out}" if failure else "")

    def _say(self, message: str) -> None:
        self._trouble.update(Content(one_line(message)))
        self._trouble.display = bool(message)
