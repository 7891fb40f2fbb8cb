"""When a removal that is being replayed does not take its paper."""

from collections.abc import Container, Mapping, Sequence

from paperreader.store.log.actions import Remove
from paperreader.store.log.change import Change, anchor_of
from paperreader.store.log.table import Log
from paperreader.store.touched import Touch, outlasts_its_import, touches

_OVERRULING = Touch.WANTED | Touch.EVER_MARKED | Touch.IMPORTED


class RemovalRules:
    """Judges the removals of one replay, against the part of the log that is written so far."""

    def __init__(
        self, log: Log, by_old_row: Mapping[int, Sequence[Change]], returning: Container[int]
    ) -> None:
        """`by_old_row` has all the replay's changes, under the rows that they had before it."""
        self._log = log
        self._by_old_row = by_old_row
        self._returning = returning
        changes = [change for of_row in by_old_row.values() for change in of_row]
        self._old_rows = {change.number: change.row for change in changes}
        self.has_any = any(isinstance(change.action, Remove) for change in changes)

    def is_overruled(self, change: Change, row: int) -> bool:
        """Whether this is a removal that had not seen something the user did on another device.

        Such a removal stays in the log, and has no effect.
        """
        if not isinstance(change.action, Remove):
            return False
        seen = {**change.action.seen, change.device: change.time}
        so_far = self._log.of_row(row)
        numbers, to_come = {written.number for written in so_far}, []
        for old_row in {self._old_rows.get(number, row) for number in numbers}:
            changes = self._by_old_row.get(old_row, ())
            if sources := [other for other in changes if other.is_source]:
                # A record that comes later makes a paper of its own.
                others = (other for other in changes if not other.is_source)
                to_come += [
                    other for other in others if anchor_of(other, sources).number in numbers
                ]
        unseen = [other for other in (*so_far, *to_come) if other.time > seen.get(other.device, -1)]
        # Taking a mark off replays nothing, so it must not change the answer.
        return bool(touches(unseen) & _OVERRULING)

    def is_void(self, change: Change, row: int) -> bool:
        """Whether this is our own removal of a paper that has now joined one that the user wants.

        Such a removal is dropped from the log.
        """
        if not isinstance(change.action, Remove) or change.parcel:
            return False
        local = (written for written in self._log.of_row(row) if not written.parcel)
        return any(map(self._is_wanted, {self._old_rows.get(old.number, row) for old in local}))

    def _is_wanted(self, old_row: int) -> bool:
        changes = [change for change in self._by_old_row.get(old_row, ()) if not change.parcel]
        was_removed = any(isinstance(change.action, Remove) for change in changes)
        return old_row in self._returning or (outlasts_its_import(changes) and not was_removed)
