"""What it means that the user has touched a paper. Undo, expiry, removal and pairing ask here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Flag, auto

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.records import Trust
from paperreader.store import Store
from paperreader.store.log.actions import (
    Action,
    AddSource,
    Arrival,
    AskFor,
    AttachPdf,
    BringBack,
    MarkAction,
    RecordAction,
    SetMark,
    Use,
    UseKey,
)
from paperreader.store.log.change import Change
from paperreader.store.log.marks import with_changes


class Touch(Flag):
    """The ways in which the user can have had to do with a paper. Scrolling past it is none."""

    NONE = 0
    DISMISSED = auto()
    # Opened, or exported with its whole venue.
    HANDLED = auto()
    # It came from a file or a backup of the user's.
    IMPORTED = auto()
    # A bookmark, tag, note, highlight or reading place, or a colleague's mark.
    MARKED = auto()
    # The same, but the mark may have been taken off again.
    EVER_MARKED = auto()
    CORRECTED = auto()
    CITED = auto()
    # It is in a linked file, or in a bibliography that the user imported.
    FILED = auto()
    # It has a PDF of the user's.
    ATTACHED = auto()
    # Added by its link, put in a hand-out, or brought back after a removal.
    ASKED_FOR = auto()
    # Any of these shows that the user wants the paper.
    WANTED = MARKED | CORRECTED | CITED | FILED | ATTACHED | ASKED_FOR


_IN_PASSING = {"seen": Touch.NONE, "dismissed": Touch.NONE, "read": Touch.HANDLED}
_BY_USE = {Use.FIXED: Touch.HANDLED, Use.FILED: Touch.FILED, Use.CITED: Touch.CITED}


def touches(changes: Sequence[Change]) -> Touch:
    """Return the ways in which these changes, all of one paper and in order, touch it."""
    found = _of_marks(with_changes(UNMARKED, changes))
    for change in changes:
        found |= _of_action(change.action)
    return found


def _of_marks(marks: Marks) -> Touch:
    is_marked = replace(marks, read=False, seen=False, dismissed=False) != UNMARKED
    return (Touch.MARKED if is_marked else Touch.NONE) | (
        Touch.DISMISSED if marks.dismissed else Touch.NONE
    )


def _of_record(action: RecordAction) -> Touch:
    if action.trust == Trust.EDIT:
        return Touch.CORRECTED
    if isinstance(action, AddSource) and action.is_filed:
        return Touch.IMPORTED | Touch.FILED
    is_restored = isinstance(action, AddSource) and action.arrival is Arrival.RESTORED
    return Touch.IMPORTED if is_restored or action.trust in (Trust.LIST, Trust.FILE) else Touch.NONE


def _of_action(action: Action) -> Touch:
    match action:
        case RecordAction():
            return _of_record(action)
        case UseKey(use=use):
            return _BY_USE.get(use, Touch.NONE)
        case AttachPdf():
            return Touch.ATTACHED
        case AskFor() | BringBack():
            return Touch.ASKED_FOR
        case SetMark(name):
            return _IN_PASSING.get(name, Touch.EVER_MARKED)
    return Touch.EVER_MARKED if isinstance(action, MarkAction) else Touch.NONE


def touches_by_row(store: Store, rows: Sequence[int]) -> dict[int, Touch]:
    """Return how each paper has been touched, counting the marks that imports brought."""
    changes: dict[int, list[Change]] = defaultdict(list)
    for change in store.log.of_rows(rows):
        changes[change.row].append(change)
    marks = store.marks.all()
    return {row: touches(changes[row]) | _of_marks(marks.get(row, UNMARKED)) for row in rows}


def outlasts_its_import(changes: Iterable[Change]) -> bool:
    """Whether the user's own changes keep a paper when the import that brought it is undone."""
    found = touches([change for change in changes if change.cause is None])
    if Touch.EVER_MARKED not in found:  # a linked file took it only because of that import
        found &= ~Touch.FILED
    return bool(found & (Touch.WANTED | Touch.DISMISSED))


def needs_paper(change: Change) -> bool:
    """Whether an import wants a paper that it did not bring, as `add --tag` and `attach` do."""
    return bool(change.cause and touches([change]) & Touch.WANTED)


def note_asked_for(store: Store, rows: Sequence[int]) -> None:
    """Log that the user has named these papers, so that they stay."""
    with store.database.transaction():
        own = (change for change in store.log.of_rows(rows) if change.cause is None)
        noted = {change.row for change in own if isinstance(change.action, AskFor)}
        for row in set(rows) - noted:
            store.log.write(store.log.now().change(AskFor()), row)
