"""Putting other devices' parcels into the log, each with the paper that it is about."""

from collections.abc import Iterable, Sequence

from paperreader.store import log
from paperreader.store.database import Database, as_json
from paperreader.store.log import Change, Log
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.store.replaying import replay
from paperreader.store.sync.parcels import Parcel, Parcels
from paperreader.store.sync.unpacking import Anchor, Sent, unpacked
from paperreader.store.touched import needs_paper, outlasts_its_import


class Placer:
    """For one transaction. A record finds its paper as an import's does, in the replay.

    Any other change goes where the first of its anchors is. If none is here, the parcel
    waits. A replay may part a paper, so its parcels come up again, and are moved if they must be.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._log, self._papers = database, Log(database), Papers(database)
        self._records: set[int | None] = set()
        self._rows: set[int] = set()
        # By their time and record, the sources that were taken out.
        self._taken_out: dict[tuple[int, int | None], Change] = {}

    def place(self, parcels: Iterable[Parcel]) -> None:
        due = []
        for parcel in parcels:
            old, new = self._log.of_parcel(parcel.name), [*map(self._stored, unpacked(parcel))]
            if not self._is_in_place(old, new):
                self._take_out(old)
                due.append((parcel.name, new))
        # Those that bring records first, since the others may need them.
        due.sort(key=lambda one: not _has_source(one[1]))
        for place, (name, new) in enumerate(due, 1):
            is_placed = not new or self._put_in(new, spare_row=-place)
            Parcels(self._database).set_waiting(name, not is_placed)
        self._adopt_sources()
        if any(_has_source(new) for _, new in due):
            Parcels(self._database).wake_waiting()
        if self._rows:
            replay(self._database, self._rows)
        if any(one.change.field.startswith(log.PDF) for _, new in due for one in new):
            self._database.advance("papers")
        Records(self._database).drop_unused(self._records)

    def _stored(self, sent: Sent) -> Sent:
        """Its record keeps its sender's digest, by which all devices know it."""
        if (record := sent.record) is None:
            return sent
        # Of two copies, the shorter was sent while one of its notes was deleted.
        number = self._database.value(
            "INSERT INTO records (digest, origin, body) VALUES (?1, ?2, ?3) ON CONFLICT (digest) "
            "DO UPDATE SET body = iif(length(?3) > length(unpacked(body)), ?3, body) "
            "RETURNING number",
            (record["digest"], record["origin"], as_json(record["body"])),
        )
        self._records.add(number)
        return sent._replace(change=sent.change._replace(record=number))

    def _is_in_place(self, old: list[Change], new: list[Sent]) -> bool:
        rows = {_content(one): one.row for one in old}
        return rows.keys() == {_content(one.change) for one in new} and all(
            rows[_content(change)] == self._anchored_row(anchors)
            for change, _, anchors in new
            if change.field not in log.SOURCE_FIELDS
        )

    def _anchored_row(self, anchors: Sequence[Anchor]) -> int | None:
        sql = (
            "SELECT row FROM records CROSS JOIN changes ON record = records.number WHERE time = ? "
            f"AND digest = ? AND field IN {log.SOURCE_FIELDS} ORDER BY changes.number"
        )
        return next(filter(None, (self._database.value(sql, one) for one in anchors)), None)

    def _take_out(self, changes: list[Change]) -> None:
        for change in changes:
            self._log.delete(change)
            self._rows.add(change.row)
            self._records.add(change.record)
            if change.field in log.SOURCE_FIELDS:
                self._taken_out[change.time, change.record] = change

    def _put_in(self, sent: list[Sent], spare_row: int) -> bool:
        """A new record stands with the paper of its id, or alone, until the replay matches it."""
        likely = self._anchored_row(sent[0].anchors)
        if not (likely or _has_source(sent)):
            return False
        # If it is older than the paper that it joins, that keeps its row all the same.
        likely = likely or self._papers.with_alias(sent[-1].change.paper)
        self._rows.update([likely] if likely else [])
        for change in (one.change for one in sent if one.change.field in log.SOURCE_FIELDS):
            new = change._replace(row=likely or spare_row, made_row=likely)
            old = self._taken_out.get((change.time, change.record), new)
            self._write(change._replace(made_row=old.made_row), old.row)
        for change, _, anchors in sent:
            if change.field not in log.SOURCE_FIELDS:
                self._write(change, self._anchored_row(anchors) or spare_row)
        return True

    def _write(self, change: Change, row: int) -> None:
        self._log.write(change, row, change.paper)
        self._rows.add(row)

    def _adopt_sources(self) -> None:
        """A paper that the user has chosen here outlasts the import that is taken back there."""
        orphans = set()
        for row in {one.row for one in self._taken_out.values()}:
            left = self._log.of_row(row)
            own = [one for one in left if not one.parcel]
            is_wanted = outlasts_its_import(own) or any(map(needs_paper, own))
            if is_wanted and not any(one.is_source for one in left):
                orphans.add(row)
        for one in (one for one in self._taken_out.values() if one.row in orphans):
            kept = one._replace(
                field=log.KEPT, cause=None, parcel=None, number=None, anchor_time=None
            )
            self._write(kept, one.row)


def _has_source(sent: list[Sent]) -> bool:
    return any(one.change.is_source for one in sent)


def _content(change: Change) -> str:
    what = change.cause, change.paper, change.field, change.value, change.record
    return as_json([*change.batch, change.turn, change.anchor_time, *what])
