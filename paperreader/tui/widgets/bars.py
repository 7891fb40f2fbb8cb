"""The quiet frame: the rule under the search line, and the bar of messages and keys."""

from collections.abc import Callable, Sequence

from textual import events
from textual.message import Message
from textual.strip import Strip

from paperreader.spans import Look, one_line
from paperreader.tui.render.captions import Hint
from paperreader.tui.render.typeset import Line, Run, run, spread, width_of, wrapped
from paperreader.tui.theme import Role
from paperreader.tui.widgets.canvas import Canvas

_MOST_MESSAGE_LINES = 6
_BAR_CELLS = 12
_BESIDE_THE_BAR = 24


class Rule(Canvas):
    """A line across the screen that meets the dividers between the panes."""

    JOINT = "┬"

    def __init__(self, dividers: Callable[[], Sequence[int]], id: str | None = None) -> None:
        super().__init__(id)
        self._dividers = dividers
        self._caption: Line = []

    def caption(self, runs: Line) -> None:
        if runs != self._caption:
            self._caption = runs
            self.redraw()

    def rule(self, caption: Line, width: int) -> Strip:
        left = [Run("─", "rule"), Run(" "), *caption, Run(" ")] if caption else []
        line = "─" * width
        for joint in self._dividers():
            line = line[:joint] + self.JOINT + line[joint + 1 :]
        return self.strip([*left, Run(line[width_of(left) :], "rule")], width)

    def draw(self, width: int, height: int) -> list[Strip]:
        return [self.rule(self._caption, width)]


class BottomBar(Rule):
    """The keys' hints and the last message, which gets lines of its own if it is long."""

    JOINT = "┴"

    class Chosen(Message):
        """A key's hint has been clicked."""

        def __init__(self, command: str) -> None:
            super().__init__()
            self.command = command

    def __init__(self, dividers: Callable[[], Sequence[int]]) -> None:
        super().__init__(dividers)
        self._keys: list[Hint] = []
        self._job: Line = []
        self._spots: list[tuple[int, str]] = []
        self._is_saving = False
        self._message = ""
        self._standing = ""
        self._is_urgent = False

    def say(self, message: str, is_urgent: bool = False) -> None:
        """Show a message until the next key."""
        self._message = one_line(message)
        self._is_urgent = is_urgent
        self._show_message()

    def say_with(self, message: str, warnings: Sequence[str]) -> None:
        more = f" ({len(warnings) - 1} more)" if len(warnings) > 1 else ""
        self.say(f"{message} Warning: {warnings[0]}{more}" if warnings else message, bool(warnings))

    def warn(self, message: object) -> None:
        self.say(str(message), is_urgent=True)

    def say_otherwise(self, message: str) -> None:
        """Set the text to show while there is no other message."""
        self._standing = one_line(message)
        self._show_message()

    def _show_message(self) -> None:
        text = self._message or self._standing
        role: Role = "accent" if self._message and self._is_urgent else "text"
        if (runs := [Run(text, role)] if text else []) != self._caption:
            self.caption(runs)
            self.fit()

    def fit(self) -> None:
        height = 2 + len(self._overflow(self.app.size.width))
        if self.styles.height is None or self.styles.height.value != height:
            self.styles.height = height

    def _overflow(self, width: int) -> list[Line]:
        if width_of(self._caption) <= width - 4:
            return []
        return list(wrapped(self._caption, width - 2))[
            : min(_MOST_MESSAGE_LINES, self.app.size.height // 3)
        ]

    def show_keys(self, keys: list[Hint]) -> None:
        """Show as many hints as fit. The last one always shows."""
        if keys != self._keys:
            self._keys = keys
            self.redraw()

    def show_job(self, label: str, share: float | None, cancel_key: str) -> None:
        room = max(10, self.size.width - _BAR_CELLS - _BESIDE_THE_BAR)
        if len(label) > room:  # its end has the figures
            label = f"{label[: room // 3]}…{label[room // 3 + 1 - room :]}"
        self._job = [run(f" {label} ")] if label else []
        if label and share is not None:
            filled = round(min(1, share) * _BAR_CELLS)
            self._job += [
                Run("━" * filled, "accent"),
                Run("╌" * (_BAR_CELLS - filled), "rule"),
                Run(f" {share:.0%} "),
            ]
        if label:
            self._job.append(Run(f" {cancel_key} cancels ", "quiet"))
        self.redraw()

    def show_saving(self, is_saving: bool) -> None:
        if is_saving != self._is_saving:
            self._is_saving = is_saving
            self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        overflow = self._overflow(width)
        right = [Run(" saving… ", "accent"), *self._job] if self._is_saving else self._job
        room = width - width_of(right)
        shown = list(self._keys)
        while shown and sum(len(key) + len(label) + 3 for key, label, _ in shown) > room:
            del shown[max(0, len(shown) - 2)]
        keys: Line = []
        self._spots = []
        for key, label, command in shown:
            keys += [Run(f" {key}", "accent", Look.BOLD), Run(f" {label} ", "quiet")]
            self._spots.append((width_of(keys), command))
        return [
            self.rule([] if overflow else self._caption, width),
            *(self.strip([Run(" "), *line], width) for line in overflow),
            self.strip(spread(keys, right, width), width),
        ]

    def on_click(self, event: events.Click) -> None:
        command = next((command for end, command in self._spots if event.x < end), None)
        if command and event.y == self.size.height - 1:
            self.post_message(self.Chosen(command))
