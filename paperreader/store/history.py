"""Removing papers, and taking back an import, a restore or a removal."""

import json
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from paperreader.domain.records import Trust
from paperreader.store import log
from paperreader.store.applying import alias_change
from paperreader.store.database import AMONG, Database
from paperreader.store.keys import Use
from paperreader.store.log import Change, Log
from paperreader.store.marks import MarkStore
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.store.replaying import is_chosen, replay
from paperreader.store.writer import PaperWriter
from paperreader.system.progress import counted


class Fate(Enum):
    """What becomes of a paper when an import that had it is taken back."""

    REMOVED = auto()
    REVERTED = auto()
    # The import made it, and a later one has it too.
    IMPORTED_SINCE = auto()
    KEPT = auto()


def wanted_among(database: Database, rows: Sequence[int]) -> set[int]:
    """Those that are marked, corrected or in a bibliography."""
    found = database.all(
        f"SELECT row FROM keys WHERE use >= {Use.FILED} "
        f"UNION SELECT row FROM changes WHERE trust = {Trust.EDIT}"
    )
    marked = {row for row, marks in MarkStore(database).all().items() if marks.is_deliberate}
    return marked.union(row for (row,) in found).intersection(rows)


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
    if any(change.is_source for change in others):
        if is_chosen(others):  # the user may have noted its id
            id = own[-1].paper
            for alias in (one for one in Papers(database).aliases(row) if one[1] == id):
                changes.write(alias_change(changes.now(), alias, is_main=True), row)
        return Fate.IMPORTED_SINCE
    heirs = [None] if is_chosen(others) else [one.cause for one in others if _takes_over(one)]
    if not heirs:
        return Fate.REMOVED
    for change in own:
        if change.cause == cause and not change.is_mark:
            field = log.KEPT if change.field in log.SOURCE_FIELDS else change.field
            changes.write(change._replace(field=field, cause=heirs[0]), row, change.paper)
    return Fate.IMPORTED_SINCE if heirs[0] else Fate.KEPT


def _takes_over(change: Change) -> bool:
    """`add --tag` and `attach` log no record of a paper that is here, and so need another's."""
    is_attached = change.field.startswith(log.PDF) and change.value["is_chosen"]
    return bool(change.cause and change.value) and (change.is_mark or is_attached)
