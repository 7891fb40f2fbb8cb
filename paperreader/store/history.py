"""Removing papers, and taking back an import, a restore or a removal."""

import json
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from paperreader.store import Store
from paperreader.store.database import AMONG
from paperreader.store.log.actions import AddAlias, BringBack, MarkAction, Remove
from paperreader.store.log.change import Change, as_kept
from paperreader.store.replaying import replay
from paperreader.store.touched import needs_paper, outlasts_its_import
from paperreader.store.writer import PaperWriter
from paperreader.system.progress import counted


class Fate(Enum):
    """What becomes of a paper when an import that had it is taken back."""

    REMOVED = auto()
    REVERTED = auto()
    # The import made it, and a later one has it too.
    IMPORTED_SINCE = auto()
    # A paired device has imported it too.
    ON_ANOTHER_DEVICE = auto()
    KEPT = auto()


def remove_papers(
    store: Store, rows: Sequence[int], subject: str, is_local: bool = False
) -> int | None:
    """Remove papers, and return the number under which they can be brought back.

    Paired devices remove them too, unless the removal `is_local`.
    """
    database, removal = store.database, store.log.begin("removal", subject)
    for row in rows:
        sql = "SELECT device, max(time) FROM changes WHERE row = ? AND device != ? GROUP BY device"
        seen = dict(database.all(sql, (row, removal.device)))
        store.log.write(removal.change(Remove(seen, is_local)), row)
    store.log.end(removal, f"{counted(len(rows), 'paper')} removed")
    PaperWriter(store).remove(rows)
    database.all(
        "UPDATE records SET body = packed(body) WHERE typeof(body) = 'text' "
        f"AND number IN (SELECT record FROM changes WHERE row {AMONG})",
        (json.dumps(list(rows)),),
    )
    store.downloads.forget_etags()
    database.advance("papers")
    database.advance("marks")
    return removal.cause


def bring_back(store: Store, removal: int) -> list[int]:
    """Undo the removal with this number, and return the rows of the papers that came back."""
    rows = store.log.rows_of(removal)
    store.log.delete_cause(removal)
    now = store.log.now()
    for row in {change.row for change in store.log.of_rows(rows) if change.parcel}:
        store.log.write(now.change(BringBack()), row)
    return sorted(replay(store, rows, returning=rows))


def take_back(store: Store, cause: int) -> Counter[Fate]:
    """Make the library what it would be without this cause, except for what the user has chosen."""
    rows = store.log.rows_of(cause)
    fates = {row: _decide_fate(store, store.log.of_row(row), cause) for row in rows}
    counts = Counter(fates[row] for row in store.papers.ids(rows))
    store.log.delete_cause(cause)
    replay(store, rows)
    store.records.drop_unused()
    store.downloads.forget_etags()
    return counts


def _decide_fate(store: Store, changes: list[Change], cause: int) -> Fate:
    """Decide what becomes of one paper, and save from the cause what the paper must not lose."""
    first_source = next((change for change in changes if change.is_source), None)
    if not first_source or first_source.cause != cause:
        return Fate.REVERTED
    others = [change for change in changes if change.cause != cause]
    is_kept = outlasts_its_import(others)
    if later := [change for change in others if change.is_source]:
        if is_kept:
            _keep_id(store, changes[-1].row, changes[-1].paper)
        is_all_foreign = all(change.parcel for change in later)
        return Fate.ON_ANOTHER_DEVICE if is_all_foreign else Fate.IMPORTED_SINCE
    if is_kept:
        _hand_over(store, changes, cause, heir=None)
        return Fate.KEPT
    if needing := next(filter(needs_paper, others), None):
        _hand_over(store, changes, cause, needing.cause)
        return Fate.IMPORTED_SINCE
    return Fate.REMOVED


def _keep_id(store: Store, row: int, id: str) -> None:
    """Log that a paper keeps this id, since the user may have noted it somewhere."""
    for kind, alias in store.papers.aliases(row):
        if alias == id:
            store.log.write(store.log.now().change(AddAlias(kind, alias, is_main=True)), row)


def _hand_over(store: Store, changes: list[Change], cause: int, heir: int | None) -> None:
    """Give a cause's changes, except its marks, to another cause or to the user."""
    for change in changes:
        if change.cause == cause and not isinstance(change.action, MarkAction):
            store.log.write(as_kept(change)._replace(cause=heir), change.row, change.paper)
