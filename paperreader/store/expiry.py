"""Letting go of the papers that only the inbox brought, and that the user has passed by."""

import json
import time

from paperreader.domain.records import INBOX, INBOX_REVISIONS
from paperreader.store import Store
from paperreader.store.database import AMONG
from paperreader.store.replaying import replay
from paperreader.store.touched import Touch, touches_by_row

# The ranking learns from no more dismissals than this, so the latest of them stay.
TEACHING_DISMISSALS = 600
# The papers that the inbox brought before some time, and that no other source has described.
_OLD = f"""
    SELECT row FROM changes JOIN records ON record = records.number WHERE row IN (
        SELECT row FROM records CROSS JOIN changes ON record = records.number
        CROSS JOIN causes ON cause = causes.number WHERE origin = '{INBOX}' AND wall_time < ?
    ) GROUP BY row HAVING min(origin IN ('{INBOX}', '{INBOX_REVISIONS}'))
"""
_TEACHING = f"""
    SELECT row FROM changes WHERE row {AMONG} AND field = 'dismissed' AND value = 'true'
    ORDER BY time DESC LIMIT ?
"""


def expire(store: Store, days: int) -> int:
    """They leave the log too, so the library does not grow. Returns how many."""
    before = (time.time() - days * 86_400) * 1000
    with store.database.transaction():
        old = touches_by_row(store, [row for (row,) in store.database.all(_OLD, (before,))])
        rows = {row for row, touch in old.items() if touch in Touch.DISMISSED}
        teaching = store.database.all(_TEACHING, (json.dumps([*rows]), TEACHING_DISMISSALS))
        if rows := rows.difference(row for (row,) in teaching):
            sql = f"DELETE FROM changes WHERE row {AMONG} AND parcel IS NULL RETURNING cause"
            causes = {cause for (cause,) in store.database.all(sql, (json.dumps([*rows]),))}
            replay(store, rows)
            store.records.drop_unused()
            store.database.all(
                f"DELETE FROM causes WHERE number {AMONG} "
                "AND number NOT IN (SELECT cause FROM changes WHERE cause)",
                (json.dumps([*causes]),),
            )
    return len(rows) - len(store.papers.ids(rows))  # a paired device may still have some
