"""Keys as the screen names them, after the user's own bindings."""

from collections.abc import Mapping, Sequence

_SHOWN = {
    "escape": "esc",
    "pagedown": "PgDn",
    "pageup": "PgUp",
    "down": "↓",
    "up": "↑",
    "shift+down": "shift+↓",
    "shift+up": "shift+↑",
}


class Keys:
    def __init__(self, by_command: Mapping[str, Sequence[str]]) -> None:
        self._by_command = by_command

    def all(self, command: str) -> str:
        return " ".join(_SHOWN.get(key, key) for key in self._by_command[command])

    def key(self, command: str) -> str:
        """What to tell the user to press."""
        return self.all(command).partition(" ")[0] or f"the palette's “{command}”"
