"""Removing papers, and taking back an import, a restore or a removal."""

import json
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from paperreader.store import log
from paperreader.store.applying import alias_change
from paperreader.store.database import AMONG, Database
from paperreader.store.log import Change, Log
from paperreader.store.papers import Papers
from paperreader.store.records import Records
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
    database: Database, rows: Sequence[int], subject: str, is_local: bool = False
) -> int | None:
    """Returns the number under which they can be brought back. Paired devices follow, or not."""
    changes = Log(database)
    removal = changes.begin("removal", subject)
    for row in rows:
        sql = "SELECT device, max(time) FROM changes WHERE row = ? AND device != ? GROUP BY device"
        seen = dict(database.all(sql, (row, removal.device)))
        changes.write(removal.setting(log.REMOVED, {"seen": seen, "is_local": is_local}), row)
    changes.end(removal, f"{counted(len(rows), 'paper')} removed")
    PaperWriter(database).remove(rows)
    database.all(
        "UPDATE records SET body = packed(body) WHERE typeof(body) = 'text' "
        f"AND number IN (SELECT record FROM changes WHERE row {AMONG})",
        (json.dumps(list(rows)),),
    )
    database.all("DELETE FROM etags")  # or the next download would be told that nothing is new
    database.advance("papers")
    database.advance("marks")
    return removal.cause


def bring_back(database: Database, removal: int) -> list[int]:
    """Returns their rows."""
    changes = Log(database)
    rows = changes.rows_of(removal)
    changes.strike_out(removal)
    now = changes.now()
    for row in {one.row for one in changes.of_rows(rows) if one.parcel}:
        changes.write(now.setting(log.RETURNED, True), row)  # against another device's removal
    return sorted(replay(database, rows, returning=rows))


def take_back(database: Database, cause: int) -> Counter[Fate]:
    """The library becomes what it would be without this cause, but for what the user has chosen."""
    changes = Log(database)
    rows = changes.rows_of(cause)
    fates = {row: _settle(database, changes.of_row(row), cause) for row in rows}
    counts = Counter(fates[row] for row in Papers(database).ids(rows))
    changes.strike_out(cause)
    replay(database, rows)
    Records(database).drop_unused()
    database.all("DELETE FROM etags")
    return counts


def _settle(database: Database, own: list[Change], cause: int) -> Fate:
    """Of one paper's changes, save from the cause what the paper must not lose."""
    changes, row = Log(database), own[0].row
    sources = [change for change in own if change.is_source]
    others = [change for change in own if change.cause != cause]
    if not sources or sources[0].cause != cause:
        return Fate.REVERTED
    is_kept = outlasts_its_import(others)
    if later := [change for change in others if change.is_source]:
        if is_kept:  # the user may have noted its id
            id = own[-1].paper
            for alias in (one for one in Papers(database).aliases(row) if one[1] == id):
                changes.write(alias_change(changes.now(), alias, is_main=True), row)
        return (
            Fate.ON_ANOTHER_DEVICE
            if all(change.parcel for change in later)
            else Fate.IMPORTED_SINCE
        )
    heirs = [None] if is_kept else [change.cause for change in others if needs_paper(change)]
    if not heirs:
        return Fate.REMOVED
    for change in own:
        if change.cause == cause and not change.is_mark:
            field = log.KEPT if change.field in log.SOURCE_FIELDS else change.field
            changes.write(change._replace(field=field, cause=heirs[0]), row, change.paper)
    return Fate.IMPORTED_SINCE if heirs[0] else Fate.KEPT
