"""Marking the papers of a listing. Each mark acts on what is listed now, saved or not."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Edit, Marks, rows_by_tag, tags_in
from paperreader.library.finding.view_types import View
from paperreader.reader.listing import Listing
from paperreader.reader.mark_queue import LibraryEdit, MarkQueue, Step
from paperreader.reader.navigator import Navigator
from paperreader.reader.pointer import Pointer

SEEING_SECONDS = 2.0
_NEVER = float("inf")


class Toggled(NamedTuple):
    """How many papers a flag was set for, and to what."""

    papers: int
    on: bool


class Triage:
    """The marking commands, with no terminal."""

    def __init__(self, listing: Listing, queue: MarkQueue, navigator: Navigator) -> None:
        self._listing = listing
        self._queue = queue
        self._navigator = navigator
        self._resting: tuple[int | None, float] = (None, _NEVER)

    def toggle(self, flag: str) -> Toggled:
        """Turn on a flag of Marks, such as "bookmarked"; or off, if all the targets have it."""
        targets = self._listing.targets()
        on = not all(getattr(self._listing.marks_of(row), flag) for row in targets)
        if flag == "read":  # the user's word stands, however long the cursor stays
            self._resting = self._listing.row, _NEVER
        self._change(targets, partial(_switched, self._listing.view, flag, on))
        return Toggled(len(targets), on)

    def keep(self) -> int:
        """Bookmark, and move on. Returns how many papers."""
        targets = self._listing.targets()
        self._change(targets, partial(_switched, self._listing.view, "bookmarked", True))
        self._listing.go_past(targets)
        return len(targets)

    def bookmark_cited(self, row: int, on: bool) -> None:
        """Set the bookmark of a paper that the current one cites. The cursor stays."""
        target = {row: self._listing.paper_of(row).id}
        self._queue.change(target, lambda marks: marks.with_bookmark(on))

    def mark_as_read(self) -> None:
        self._notice(lambda marks: replace(marks, read=True))

    def _notice(self, edit: Edit) -> None:
        """Edit the current paper's marks, without making that a step of undo."""
        row, paper = self._listing.row, self._listing.paper
        if row and paper:
            self._queue.change({row: paper.id}, edit, undoable=False)

    def rest(self) -> None:
        """Start the clock, if the cursor has come to another paper."""
        if self._listing.row != self._resting[0]:
            self._resting = self._listing.row, time.monotonic() + SEEING_SECONDS

    def mark_seen_if_due(self) -> None:
        """A paper that the cursor has stayed on for a while has been seen."""
        row, due = self._resting
        if row == self._listing.row and time.monotonic() >= due:
            self._resting = row, _NEVER
            self._notice(lambda marks: replace(marks, seen=marks.seen or not marks.is_seen))

    def known_tags(self) -> list[str]:
        return list(rows_by_tag(self._queue.shown))

    def shared_tags(self, targets: Mapping[int, str]) -> list[str]:
        first, *others = (self._listing.marks_of(row).tags for row in targets)
        return [tag for tag in first if all(tag in tags for tags in others)]

    def retag(self, targets: Mapping[int, str], old: Sequence[str], typed: str) -> None:
        """Put the typed tags in place of the `old`, and leave each paper's others."""
        self._change(targets, lambda marks: marks.without_tags(old).with_tags(tags_in(typed)))

    def toggle_highlight(self, pointer: Pointer) -> list[Highlight]:
        """Highlight the pointer's text, or take off the highlights there, and return those.

        A selection takes off only a highlight of exactly the same text.
        """
        marks, target = self._listing.marks_of(pointer.row), {pointer.row: pointer.id}
        old = [] if pointer.is_selection else pointer.touched(marks)
        if not old:
            new = pointer.new_highlight()
            if not (same := marks.highlight(new.name)):
                self._queue.change(target, lambda old_marks: old_marks.with_highlights([new]))
                return []
            old = [same]
        self._queue.change(
            target,
            lambda old_marks: old_marks.without_highlights({highlight.name for highlight in old}),
        )
        return old

    def undo(self) -> Step | LibraryEdit | None:
        return self._go_to(self._queue.undo())

    def redo(self) -> Step | LibraryEdit | None:
        return self._go_to(self._queue.redo())

    def _go_to(self, step: Step | LibraryEdit | None) -> Step | LibraryEdit | None:
        if isinstance(step, Step):
            row = step.rows[next(iter(step.changes or step.rows))]
            self._listing.selection.clear()  # some of it may be about to leave the list
            self._navigator.show(self._listing.place._replace(row=row))
        return step

    def _change(self, targets: Mapping[int, str], edit: Edit) -> None:
        self._listing.selection.clear()
        if self._queue.change(targets, edit):
            self._listing.hide_judged(targets)
            self._navigator.follow_mark()


def _switched(view: View, flag: str, on: bool, marks: Marks) -> Marks:
    """A bookmark and a dismissal exclude each other. Any other flag is simply set."""
    if flag == "bookmarked":
        tags = view.bookmark_tags
        return (marks.with_tags(tags) if on else marks.without_tags(tags)).with_bookmark(on)
    if flag == "dismissed":
        return marks.with_dismissal(on)
    changes: dict[str, Any] = {flag: on} | ({"seen": False} if flag == "read" and not on else {})
    return replace(marks, **changes)
