"""Deriving some papers again from the log, with all the others that they could have met.

docs/architecture.md follows one replay step by step.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping

from paperreader.store import Store
from paperreader.store.applying import Applier
from paperreader.store.log.actions import AddSource, Remove, Use, UseKey
from paperreader.store.log.change import Change, anchor_of, in_shared_order
from paperreader.store.papers import COLUMNS
from paperreader.store.preferences import PAIRING, UNSETTLED
from paperreader.store.removal_rules import RemovalRules
from paperreader.store.writer import PaperWriter

# Devices come to a paper in different orders, so a replay that regroups shared changes runs again.
_MOST_ROUNDS = 4
_STATE = (
    f"SELECT revision, added, {', '.join(COLUMNS)}, (SELECT group_concat(key) FROM keys "
    "WHERE row = papers.row AND use AND key != papers.key) FROM papers WHERE row = ?"
)


def replay(store: Store, rows: Iterable[int], returning: Collection[int] = ()) -> set[int]:
    """Derive these papers again. No later removal takes the `returning` ones.

    Returns the rows that the returning papers have now.
    """
    settled, due, replayed = set[int](), set(rows), set[int]()
    for _ in range(_MOST_ROUNDS):
        run = _replay_once(store, due, returning)
        returning, due = run.new_rows_of(returning), run.regrouped()
        settled |= set(returning) - due
        replayed |= run.rows
        if not due:
            break
    note_unsettled(store, due, cleared=replayed)
    return settled | set(returning)


def note_unsettled(store: Store, rows: Collection[int], cleared: Collection[int] = ()) -> None:
    """Remember that these papers were still regrouping at the limit, so that the user is told."""
    old = store.preferences.get(UNSETTLED)
    if (new := sorted({*old}.difference(cleared).union(rows))) != old:
        store.preferences.set(UNSETTLED, new)


def _replay_once(store: Store, rows: set[int], returning: Container[int]) -> "_Replay":
    database = store.database
    first_new_row, revision = store.papers.next_row(), database.revision("papers")
    while True:
        rows = store.traces.neighbourhood(rows)
        before = _states(store, rows)
        database.all("SAVEPOINT replay")
        run = _Replay(store, rows, returning)
        run.run()
        if not (others := {row for row in run.met - rows if row < first_new_row}):
            break
        # The replay touched other papers: add them and start again.
        database.all("ROLLBACK TO replay")
        rows |= others
    database.all("RELEASE replay")
    store.attachments.drop_unused()
    _keep_revisions(store, before, _states(store, rows | run.met), revision)
    database.advance("marks")
    return run


def _states(store: Store, rows: Collection[int]) -> dict[tuple[int, int], int]:
    """Return the revision of each of these papers, under its row and a hash of its contents."""
    states = {}
    for row in rows:
        for revision, *values in store.database.all(_STATE, (row,)):
            states[row, hash(tuple(values))] = revision
    return states


def _keep_revisions(
    store: Store,
    before: Mapping[tuple[int, int], int],
    after: Mapping[tuple[int, int], int],
    revision: int,
) -> None:
    """Give the papers that came out the same their old revision, so they are not indexed again."""
    same = [(before[state], state[0]) for state in before.keys() & after.keys()]
    store.database.each("UPDATE papers SET revision = ? WHERE row = ?", same)
    if before.keys() == after.keys():
        store.database.all("UPDATE meta SET value = ? WHERE name = 'papers'", (revision,))
    else:
        store.database.advance("papers")


def _in_order(store: Store, changes: list[Change]) -> list[Change]:
    """If some changes are from another device, sort all by time and renumber them to match."""
    if not any(change.parcel for change in changes):
        return changes
    by_time = in_shared_order(changes, store.preferences.get(PAIRING)["device"])
    return [
        change._replace(number=place.number, first_number=change.turn)
        for change, place in zip(by_time, changes, strict=True)
    ]


def _groups(changes: Iterable[Change]) -> dict[frozenset[tuple[int | None, str]], int]:
    """Return each row, under the set of its changes and the ids that they name."""
    by_row = defaultdict(set)
    for change in changes:
        by_row[change.row].add((change.number, change.paper))
    return {frozenset(group): row for row, group in by_row.items()}


class _Replay:
    """One pass. Records are matched again, so a paper may be split, or join another.

    Every other change follows its anchor: the record that gave its paper the id that it names.
    """

    def __init__(self, store: Store, rows: set[int], returning: Container[int]) -> None:
        self._store = store
        self._log = store.log
        self.rows = rows
        # After `run`: the rows that it wrote to, with their neighbours.
        self.met: set[int] = set()
        self._changes = _in_order(store, store.log.of_rows(rows))
        self._by_old_row: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            self._by_old_row[change.row].append(change)
        self._removals = RemovalRules(store.log, self._by_old_row, returning)
        self._made_rows = {change.made_row for change in self._changes}
        # For each old row, the numbers of its records. They are filed under their ids, their ids
        # with their times, and their batches. The first one is also filed under None.
        self._anchors: dict[int, dict[object, int | None]] = {}
        self._applier = Applier(store, self._row_for)
        self._batch = (-1, "", "")

    def run(self) -> None:
        # Each change is written again in its turn, so the log never knows more than the papers do.
        self._log.delete_rows(self.rows)
        PaperWriter(self._store).forget(self.rows)
        written: set[int] = set()
        waiting: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            if isinstance(change.action, AddSource):
                written.update(self._apply_source(change, change.action))
            elif change.row in self._anchors or self._has_source(change.row):
                waiting[change.row].append(change)
            else:
                self._keep_key(change, change.row)
                written.add(change.row)
            # A mark may be older than every record that its paper still has.
            for due in waiting.pop(change.row, []) if change.row in self._anchors else []:
                if self._is_early(due, change):
                    waiting[change.row].append(due)
                else:
                    self._apply(due)
        self.met = self._store.traces.neighbourhood(written)

    def new_rows_of(self, old_rows: Container[int]) -> set[int]:
        firsts = (anchors[None] for row, anchors in self._anchors.items() if row in old_rows)
        return set(map(self._log.row_of, firsts))

    def regrouped(self) -> set[int]:
        """Return the shared papers whose changes are now grouped differently, with neighbours."""
        if not any(change.parcel for change in self._changes):
            return set()
        before, after = _groups(self._changes), _groups(self._log.of_rows(self.met))
        return self._store.traces.neighbourhood(after[new] for new in after.keys() - before.keys())

    def _apply_source(self, change: Change, source: AddSource) -> list[int]:
        """Apply a record, and file it as an anchor. Returns the rows that it wrote to."""
        if change.batch != self._batch:
            self._applier = Applier(self._store, self._row_for)
            self._batch = change.batch
        applied = self._applier.apply_source(change, source, self._store.records.of_action(source))
        if applied is None:
            return []
        anchors = self._anchors.setdefault(change.row, {None: change.number})
        for id in (change.paper, *self._store.papers.ids([applied.row]).values()):
            anchors.setdefault(id, change.number)
            anchors.setdefault((change.time, id), change.number)
        anchors[change.batch] = change.number
        return [applied.row, *applied.joined]

    def _anchor_so_far(self, change: Change) -> int:
        names = change.batch, (change.anchor_time, change.paper), change.paper, None
        return next(filter(None, map(self._anchors[change.row].get, names)))

    def _is_early(self, change: Change, latest: Change) -> bool:
        """Whether a change would go to a removed paper, though its own record is still to come."""
        if isinstance(change.action, Remove) or not self._removals.has_any:
            return False
        sources = [other for other in self._by_old_row[change.row] if other.is_source]
        if not sources or (anchor_of(change, sources).number or 0) <= (latest.number or 0):
            return False
        return not self._store.papers.ids([self._log.row_of(self._anchor_so_far(change))])

    def _apply(self, change: Change) -> None:
        anchors, anchor = self._anchors[change.row], self._anchor_so_far(change)
        row = self._log.row_of(anchor)
        if not self._store.papers.ids([row]):  # it has been removed
            self._log.write(change, row)
            self._keep_key(change, row)
        elif self._removals.is_overruled(change, row):
            self._log.write(change, row)
        elif not self._removals.is_void(change, row):
            self._applier.apply(change, row)
            for id in self._store.papers.ids([row]).values():
                anchors.setdefault(id, anchor)

    def _keep_key(self, change: Change, row: int) -> None:
        """Reserve an absent paper's key if it may be in a manuscript, so no other paper gets it."""
        action, is_users = change.action, change.cause is None and not change.parcel
        if isinstance(action, UseKey) and is_users and action.use > Use.LISTED:
            self._log.write(change, row)
            self._store.keys.reserve(action, row, change.paper)

    def _has_source(self, old_row: int) -> bool:
        return any(change.is_source for change in self._by_old_row[old_row])

    def _row_for(self, change: Change) -> int | None:
        """Return the row that a record's paper had, so that it keeps its place and its vector."""
        row = change.made_row or (None if change.row in self._made_rows else change.row)
        return None if row is None or row < 0 or self._log.of_row(row) else row
