"""Putting other devices' parcels into the log, each with the paper that it is about."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from paperreader.store import Store
from paperreader.store.database import as_json
from paperreader.store.log.actions import AddSource, AttachPdf, RecordAction
from paperreader.store.log.change import Change, as_kept
from paperreader.store.log.encoding import SOURCE_FIELDS, encode
from paperreader.store.parcels import Parcel
from paperreader.store.replaying import replay
from paperreader.store.sync.unpacking import Anchor, Sent, unpacked
from paperreader.store.touched import needs_paper, outlasts_its_import


class Placer:
    """For one transaction. A record finds its paper as an import's does, in the replay.

    Any other change goes where the first of its anchors is. If none is here, the parcel
    waits. A replay may part a paper, so its parcels come up again, and are moved if they must be.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._log, self._papers = store, store.log, store.papers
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
            self._store.parcels.set_waiting(name, not is_placed)
        self._adopt_sources()
        if any(_has_source(new) for _, new in due):
            self._store.parcels.wake_waiting()
        if self._rows:
            replay(self._store, self._rows)
        if any(isinstance(sent.change.action, AttachPdf) for _, new in due for sent in new):
            self._store.database.advance("papers")
        self._store.records.drop_unused(self._records)

    def _stored(self, sent: Sent) -> Sent:
        """Its record keeps its sender's digest, by which all devices know it."""
        record, action = sent.record, sent.change.action
        if not isinstance(action, RecordAction):
            return sent
        # Of two copies, the shorter was sent while one of its notes was deleted.
        number = self._store.database.value(
            "INSERT INTO records (digest, origin, body) VALUES (?1, ?2, ?3) ON CONFLICT (digest) "
            "DO UPDATE SET body = iif(length(?3) > length(unpacked(body)), ?3, body) "
            "RETURNING number",
            (record["digest"], record["origin"], as_json(record["body"])),
        )
        self._records.add(number)
        return sent._replace(change=sent.change._replace(action=replace(action, record=number)))

    def _is_in_place(self, old: list[Change], new: list[Sent]) -> bool:
        rows = {_content(one): one.row for one in old}
        return rows.keys() == {_content(one.change) for one in new} and all(
            rows[_content(change)] == self._anchored_row(anchors)
            for change, _, anchors in new
            if not isinstance(change.action, AddSource)
        )

    def _anchored_row(self, anchors: Sequence[Anchor]) -> int | None:
        sql = (
            "SELECT row FROM records CROSS JOIN changes ON record = records.number WHERE time = ? "
            f"AND digest = ? AND field IN {SOURCE_FIELDS} ORDER BY changes.number"
        )
        return next(filter(None, (self._store.database.value(sql, one) for one in anchors)), None)

    def _take_out(self, changes: list[Change]) -> None:
        for change in changes:
            self._log.delete(change)
            self._rows.add(change.row)
            self._records.add(change.record)
            if isinstance(change.action, AddSource):
                self._taken_out[change.time, change.record] = change

    def _put_in(self, sent: list[Sent], spare_row: int) -> bool:
        """A new record stands with the paper of its id, or alone, until the replay matches it."""
        likely = self._anchored_row(sent[0].anchors)
        if not (likely or _has_source(sent)):
            return False
        # If it is older than the paper that it joins, that keeps its row all the same.
        likely = likely or self._papers.with_alias(sent[-1].change.paper)
        self._rows.update([likely] if likely else [])
        for change in (change for change, _, _ in sent if isinstance(change.action, AddSource)):
            new = change._replace(row=likely or spare_row, made_row=likely)
            old = self._taken_out.get((change.time, change.record), new)
            self._write(change._replace(made_row=old.made_row), old.row)
        for change, _, anchors in sent:
            if not isinstance(change.action, AddSource):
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
            kept = as_kept(one)._replace(cause=None, parcel=None, number=None, anchor_time=None)
            self._write(kept, one.row)


def _has_source(sent: list[Sent]) -> bool:
    return any(one.change.is_source for one in sent)


def _content(change: Change) -> str:
    what = change.cause, change.paper, encode(change.action), change.record
    return as_json([*change.batch, change.turn, change.anchor_time, *what])
