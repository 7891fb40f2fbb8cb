"""Deriving some papers again from the log, with all the others that they could have met."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping

from paperreader.store import log
from paperreader.store.applying import Applier
from paperreader.store.attachments import Attachments
from paperreader.store.database import AMONG, Database
from paperreader.store.keys import Keys, Use
from paperreader.store.log import Change, Log, anchor_of, in_shared_order
from paperreader.store.papers import COLUMNS, Papers
from paperreader.store.preferences import PAIRING, Preferences
from paperreader.store.records import Records
from paperreader.store.touched import Touch, outlasts_its_import, touches
from paperreader.store.traces import neighbourhood
from paperreader.store.writer import PaperWriter

_STATE = (
    f"SELECT revision, added, {', '.join(COLUMNS)}, (SELECT group_concat(key) FROM keys "
    "WHERE row = papers.row AND use AND key != papers.key) FROM papers WHERE row = ?"
)


def replay(
    database: Database, rows: Iterable[int], returning: Container[int] = (), rounds: int = 4
) -> set[int]:
    """No later removal takes the `returning` rows. Returns the rows that those have now."""
    first_new_row, revision = Papers(database).next_row(), database.revision("papers")
    while True:
        rows = neighbourhood(database, rows)
        before = _states(database, rows)
        database.all("SAVEPOINT replay")
        run = _Replay(database, rows, returning)
        met = neighbourhood(database, run.run())
        # Others stand as they are now, and not as they were then. So they must go back too.
        if not (others := {row for row in met - rows if row < first_new_row}):
            database.all("RELEASE replay")
            Attachments(database).drop_unused()
            _keep_revisions(database, before, _states(database, rows | met), revision)
            database.advance("marks")
            returned = run.rows_of(returning)
            if rounds > 1 and (again := run.regrouped_among(met)):
                return (returned - again) | replay(database, again, returned, rounds - 1)
            return returned
        database.all("ROLLBACK TO replay")
        rows |= others


def _states(database: Database, rows: Collection[int]) -> dict[tuple[int, int], int]:
    """The revisions of these papers, each by its row and a hash of what that stands for."""
    states = {}
    for row in rows:
        for revision, *values in database.all(_STATE, (row,)):
            states[row, hash(tuple(values))] = revision
    return states


def _keep_revisions(
    database: Database,
    before: Mapping[tuple[int, int], int],
    after: Mapping[tuple[int, int], int],
    revision: int,
) -> None:
    """What has come out the same need not be indexed or drawn again."""
    same = [(before[state], state[0]) for state in before.keys() & after.keys()]
    database.each("UPDATE papers SET revision = ? WHERE row = ?", same)
    if before.keys() == after.keys():
        database.all("UPDATE meta SET value = ? WHERE name = 'papers'", (revision,))
    else:
        database.advance("papers")


def _in_order(database: Database, changes: list[Change]) -> list[Change]:
    """With another device's among them, time decides. The numbers then say the same."""
    if not any(change.parcel for change in changes):
        return changes
    by_time = in_shared_order(changes, Preferences(database).recalled(PAIRING, {})["device"])
    return [
        one._replace(number=place.number, first_number=one.turn)
        for one, place in zip(by_time, changes, strict=True)
    ]


def _groups(changes: Iterable[Change]) -> dict[frozenset[tuple[int | None, str]], int]:
    """Rows, by their changes and the ids that those name."""
    by_row = defaultdict(set)
    for change in changes:
        by_row[change.row].add((change.number, change.paper))
    return {frozenset(group): row for row, group in by_row.items()}


class _Replay:
    """Records are matched anew, so a paper may come apart, or join another.

    Every other change follows its anchor: the record that gave its paper the id that it names.
    """

    def __init__(
        self, database: Database, rows: Collection[int], returning: Container[int]
    ) -> None:
        self._database, self._rows, self._returning = database, rows, returning
        self._log, self._papers, self._records = Log(database), Papers(database), Records(database)
        self._changes = _in_order(database, self._log.of_rows(rows))
        self._by_old_row: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            self._by_old_row[change.row].append(change)
        self._old_rows = {change.number: change.row for change in self._changes}
        self._has_removals = any(change.field == log.REMOVED for change in self._changes)
        self._made_rows = {change.made_row for change in self._changes}
        # The numbers of records, by old row: under each id, alone and with its time; of each
        # import; and the first.
        self._anchors: dict[int, dict[object, int | None]] = {}
        self._applier, self._batch = Applier(database, self._row_for), (-1, "", "")

    def run(self) -> set[int]:
        """Returns every row that it has written to."""
        # Each is written again in its turn, so the log never knows more than the papers do.
        given = (json.dumps(list(self._rows)),)
        self._database.all(f"DELETE FROM changes WHERE row {AMONG}", given)
        PaperWriter(self._database).forget(self._rows)
        met: set[int] = set()
        waiting: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            if change.field in log.SOURCE_FIELDS:
                met.update(self._apply_source(change))
            elif change.row in self._anchors or self._has_source(change.row):
                waiting[change.row].append(change)
            else:
                self._keep_key(change, change.row)
                met.add(change.row)
            # A mark may be older than every record that its paper still has.
            for due in waiting.pop(change.row, []) if change.row in self._anchors else []:
                if self._is_early(due, change):
                    waiting[change.row].append(due)
                else:
                    self._apply(due)
        return met

    def rows_of(self, old_rows: Container[int]) -> set[int]:
        firsts = (anchors[None] for row, anchors in self._anchors.items() if row in old_rows)
        return set(map(self._log.row_of, firsts))

    def regrouped_among(self, rows: Collection[int]) -> set[int]:
        """Of papers that devices share. Each came to them its own way, and all must end alike."""
        if not any(change.parcel for change in self._changes):
            return set()
        before, after = _groups(self._changes), _groups(self._log.of_rows(rows))
        return neighbourhood(self._database, (after[one] for one in after.keys() - before.keys()))

    def _apply_source(self, change: Change) -> list[int]:
        if change.batch != self._batch:
            self._applier, self._batch = Applier(self._database, self._row_for), change.batch
        applied = self._applier.apply_source(change, self._records.of_change(change))
        if applied is None:
            return []
        anchors = self._anchors.setdefault(change.row, {None: change.number})
        for id in (change.paper, *self._papers.ids([applied.row]).values()):
            anchors.setdefault(id, change.number)
            anchors.setdefault((change.time, id), change.number)
        anchors[change.batch] = change.number
        return [applied.row, *applied.joined]

    def _anchor_so_far(self, change: Change) -> int:
        names = change.batch, (change.anchor_time, change.paper), change.paper, None
        return next(filter(None, map(self._anchors[change.row].get, names)))

    def _is_early(self, change: Change, latest: Change) -> bool:
        """Whether it would fall to a removed paper, though its own record is still to come."""
        if change.field == log.REMOVED or not self._has_removals:
            return False
        sources = [one for one in self._by_old_row[change.row] if one.is_source]
        if not sources or (anchor_of(change, sources).number or 0) <= (latest.number or 0):
            return False
        return not self._papers.ids([self._log.row_of(self._anchor_so_far(change))])

    def _apply(self, change: Change) -> None:
        anchors, anchor = self._anchors[change.row], self._anchor_so_far(change)
        row = self._log.row_of(anchor)
        if not self._papers.ids([row]):  # it has been removed
            self._log.write(change, row)
            self._keep_key(change, row)
        elif change.field == log.REMOVED and self._is_overruled(change, row):
            self._log.write(change, row)
        elif not (change.field == log.REMOVED and not change.parcel and self._must_stay(row)):
            self._applier.apply(change, row)
            for id in self._papers.ids([row]).values():
                anchors.setdefault(id, anchor)

    def _keep_key(self, change: Change, row: int) -> None:
        """One that may be in a manuscript is not given to another paper."""
        is_key = change.field.startswith(log.KEY) and change.cause is None
        if is_key and not change.parcel and change.value["use"] > Use.LISTED:
            self._log.write(change, row)
            Keys(self._database).reserve(change, row)

    def _has_source(self, old_row: int) -> bool:
        return any(change.is_source for change in self._by_old_row[old_row])

    def _is_overruled(self, removal: Change, row: int) -> bool:
        """By something that the user did on another device, and that the removal had not seen."""
        seen = {**removal.value["seen"], removal.device: removal.time}
        so_far = self._log.of_row(row)
        numbers, named = {one.number for one in so_far}, []
        for old_row in {self._old_rows.get(number, row) for number in numbers}:
            changes = self._by_old_row[old_row]
            if sources := [one for one in changes if one.is_source]:
                # A record that comes later makes a paper of its own.
                others = (one for one in changes if not one.is_source)
                named += [one for one in others if anchor_of(one, sources).number in numbers]
        unseen = [
            change for change in (*so_far, *named) if change.time > seen.get(change.device, -1)
        ]
        # Taking a mark off replays nothing, so it must not change the answer.
        return bool(touches(unseen) & (Touch.WANTED | Touch.EVER_MARKED | Touch.IMPORTED))

    def _must_stay(self, row: int) -> bool:
        """Whether a paper that was removed has now joined one that the user wants."""
        own = (one for one in self._log.of_row(row) if not one.parcel)
        for old_row in {self._old_rows.get(change.number, row) for change in own}:
            changes = [one for one in self._by_old_row[old_row] if not one.parcel]
            was_removed = any(change.field == log.REMOVED for change in changes)
            if old_row in self._returning or (outlasts_its_import(changes) and not was_removed):
                return True
        return False

    def _row_for(self, change: Change) -> int | None:
        """A paper keeps its row, and so its place in lists and its vector."""
        row = change.made_row or (None if change.row in self._made_rows else change.row)
        return None if row is None or row < 0 or self._log.of_row(row) else row
