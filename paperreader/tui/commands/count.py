"""A number typed before a command, as in 5j or 25t."""

from string import digits

_MOST_DIGITS = 6


class Count:
    KEYS = tuple(digits)

    def __init__(self) -> None:
        self.typed = ""

    def add(self, digit: str) -> None:
        self.typed = (self.typed + digit).lstrip("0")[:_MOST_DIGITS]

    def take(self) -> int:
        """0 if none was typed."""
        count, self.typed = int(self.typed or 0), ""
        return count
