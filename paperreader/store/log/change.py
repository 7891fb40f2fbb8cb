"""One line of the log: an action, with when, where and why it was done, and to which paper."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from paperreader.store.log.actions import Action, AddSource, Arrival, RecordAction

# The cause of the starter papers, which the user cannot take back.
STARTER = 0
# This stands for any cause on another device, which only that device can take back.
ELSEWHERE = -1


class Change(NamedTuple):
    """An action in the log. The fields after `action` are filled in when it is written."""

    # In milliseconds since 1970. The changes of one import share it, and no two imports do.
    time: int
    device: str
    # The number of an import, restore or removal. None for a change that the user made directly.
    cause: int | None
    action: Action
    # The id that its paper had, on the device that made the change.
    paper: str = ""
    # The row that its paper has now, or had when it was removed.
    row: int = 0
    # The row of the paper that it made, if it made one.
    made_row: int | None = None
    # Its place in this device's log.
    number: int | None = None
    # The name of the parcel that brought it from another device. None if it was made here.
    parcel: str | None = None
    # The number that it had when it was made, if it has another one now.
    first_number: int | None = None
    # For another device's change: the time of the record that it follows there.
    anchor_time: int | None = None

    @property
    def is_source(self) -> bool:
        """Whether it would make a paper, if there were none."""
        return isinstance(self.action, AddSource) and not self.action.is_part

    @property
    def record(self) -> int | None:
        """The number of the record that its action refers to, if there is one."""
        return self.action.record if isinstance(self.action, RecordAction) else None

    @property
    def sender(self) -> str:
        """The device that sent it, or "" if it was made here."""
        return (self.parcel or "").partition("/")[2]

    @property
    def batch(self) -> tuple[int, str, str]:
        """A value that the changes of one import share."""
        return self.time, self.device, self.sender

    @property
    def turn(self) -> int:
        """A number that orders the changes of one batch, and is the same on all devices."""
        return self.first_number or self.number or 0


class Stamp(NamedTuple):
    """When, where and why some changes are being made."""

    time: int
    device: str
    cause: int | None = None

    def change(self, action: Action) -> Change:
        return Change(self.time, self.device, self.cause, action)


def in_shared_order(changes: Iterable[Change], own_name: str) -> list[Change]:
    """Sort changes as every device does. `own_name` is this device's name in the shared folder."""
    return sorted(
        changes,
        key=lambda change: (change.time, change.device, change.sender or own_name, change.turn),
    )


def anchor_of(change: Change, sources: Sequence[Change]) -> Change:
    """Return the one among a paper's sources that a change stays with if the paper is split."""
    sources = [source for source in sources if source.time == change.anchor_time] or sources
    of_batch = (source for source in reversed(sources) if source.batch == change.batch)
    with_id = (source for source in sources if source.paper == change.paper)
    return next(chain(of_batch, with_id), sources[0])


def as_kept(change: Change) -> Change:
    """Return a change as it stands once its import is gone: its record then brings no marks."""
    if not isinstance(change.action, AddSource):
        return change
    return change._replace(action=replace(change.action, arrival=Arrival.KEPT))
