"""A box over the main screen, with a title and a line that says what to press."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from paperreader.spans import one_line
from paperreader.tui.render.typeset import Paragraph, run
from paperreader.tui.widgets.page import Page

T = TypeVar("T")
_FAR = 100_000
_QUESTION_MARKS = "question_mark,fullwidth_question_mark"
# For dialogs with an `action_step`. Where there is a line to type in, it takes the letters first.
STEPS: list[BindingType] = [
    Binding("down,ctrl+n", "step(1)", priority=True),
    Binding("up,ctrl+p", "step(-1)", priority=True),
    Binding("pagedown,ctrl+d", "step(10)", priority=True),
    Binding("pageup", "step(-10)", priority=True),
    ("j", "step(1)"),
    ("k", "step(-1)"),
    ("space", "step(10)"),
    ("ctrl+u", "step(-10)"),
    ("G,end", f"step({_FAR})"),
    ("g,home", f"step({-_FAR})"),
    ("q", "close"),
]


class Dialog(ModalScreen[T | None], inherit_bindings=False):
    """The base of all dialogs: a box with a title and a hint. `esc` closes it with None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "close", priority=True),
        ("ctrl+q", "app.quit"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, title: str, hint: str, size: str = "") -> None:
        super().__init__(classes=size)
        self._title = title
        self._hint = hint

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.parts(), id="box")
        box.border_title = Content(one_line(self._title))
        box.border_subtitle = Content(self._hint)
        yield box

    def on_mount(self) -> None:
        # Now, and not a moment later as Textual would: the next key may be waiting.
        self.set_focus(
            next((widget for widget in self.query("*") if widget.can_focus), None), False
        )

    def finish(self, result: T | None) -> None:
        if self.is_active:
            self.dismiss(result)

    async def action_close(self) -> None:
        self.finish(None)

    async def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            await self.action_close()


class Sheet(Dialog[T]):
    """A dialog with text to read."""

    BINDINGS: ClassVar[list[BindingType]] = [*STEPS, (f"enter,{_QUESTION_MARKS}", "close")]
    HINT = "j k scroll · esc close"

    def __init__(self, title: str, paragraphs: Sequence[Paragraph], size: str = "whole") -> None:
        super().__init__(title, self.HINT, size)
        self._page = Page(margin=0 if size == "bare" else 1, measure=_FAR)
        self._page.show(paragraphs)

    def parts(self) -> Iterable[Widget]:
        yield self._page

    def action_step(self, lines: int) -> None:
        self._page.scroll_lines(lines)


class FirstSteps(Sheet[bool]):
    """The first page of the help. Its result is True if the user wants the rest."""

    BINDINGS: ClassVar[list[BindingType]] = [(f"enter,{_QUESTION_MARKS}", "more")]
    HINT = "? every key and query · esc close"

    def action_more(self) -> None:
        self.finish(True)


def listed(lines: Iterable[str]) -> list[Paragraph]:
    return [Paragraph([run(line)], hanging=2) for line in lines]
