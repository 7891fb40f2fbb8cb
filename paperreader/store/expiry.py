"""Letting go of the papers that only the inbox brought, and that the user has passed by."""

import json
import time

from paperreader.domain.records import INBOX, INBOX_REVISIONS
from paperreader.store.database import AMONG, Database
from paperreader.store.keys import Use
from paperreader.store.log import KEY, REMOVED
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.store.replaying import replay

# The ranking learns from no more dismissals than this, so the latest of them stay.
TEACHING_DISMISSALS = 600
_ORIGINS = f"('{INBOX}', '{INBOX_REVISIONS}')"
_IS_PASSING = f"""(
    coalesce(origin, '') IN {_ORIGINS} OR field IN ('seen', 'dismissed', '{REMOVED}')
    OR field GLOB '{KEY}*' AND json_extract(value, '$.use') = {Use.LISTED}
)"""
_EXPIRED = f"""
    SELECT row FROM changes LEFT JOIN records ON record = records.number WHERE row IN (
        SELECT row FROM records CROSS JOIN changes ON record = records.number
        WHERE origin = '{INBOX}' AND time < ? AND parcel IS NULL
    ) GROUP BY row HAVING min({_IS_PASSING})
"""
_TEACHING = f"""
    SELECT row FROM changes WHERE row {AMONG} AND field = 'dismissed' AND value = 'true'
    ORDER BY time DESC LIMIT ?
"""


def expire(database: Database, days: int) -> int:
    """They leave the log too, so the library does not grow. Returns how many."""
    before = (time.time() - days * 86_400) * 1000
    with database.transaction():
        rows = {row for (row,) in database.all(_EXPIRED, (before,))}
        teaching = database.all(_TEACHING, (json.dumps([*rows]), TEACHING_DISMISSALS))
        if rows := rows.difference(row for (row,) in teaching):
            sql = f"DELETE FROM changes WHERE row {AMONG} AND parcel IS NULL RETURNING cause"
            causes = {cause for (cause,) in database.all(sql, (json.dumps([*rows]),))}
            replay(database, rows)
            Records(database).drop_unused()
            database.all(
                f"DELETE FROM causes WHERE number {AMONG} "
                "AND number NOT IN (SELECT cause FROM changes WHERE cause)",
                (json.dumps([*causes]),),
            )
    return len(rows) - len(Papers(database).ids(rows))  # a paired device may still have some
