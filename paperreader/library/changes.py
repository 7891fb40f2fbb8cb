"""Announcing what has changed, so that the index, linked files and the screen can follow."""

from collections.abc import Callable, Mapping
from enum import Flag, auto


class Changed(Flag):
    """The kinds of change that are announced."""

    PAPERS = auto()
    MARKS = auto()
    INDEX = auto()
    MODEL = auto()
    # Some queued work has ended, well or badly.
    QUEUE = auto()


class Announcer:
    """Tells its listeners about each change, whichever process made it."""

    def __init__(self, stamps: Mapping[Changed, Callable[[], object]]) -> None:
        """Each of the `stamps` returns a value that differs after that kind of change."""
        self._stamps = stamps
        self._seen = {change: stamp() for change, stamp in stamps.items()}
        self._listeners: list[Callable[[Changed], object]] = []

    def subscribe(self, listener: Callable[[Changed], object]) -> None:
        """Call the listener after each commit, on the thread that made or noticed the change."""
        self._listeners.append(listener)

    def announce(self, change: Changed) -> None:
        if change in self._stamps:
            self._seen[change] = self._stamps[change]()
        for listener in self._listeners:
            listener(change)

    def poll(self) -> None:
        """Announce what other processes have changed."""
        for change, stamp in self._stamps.items():
            if stamp() != self._seen[change]:
                self.announce(change)
