"""Turning a library of format 2 into a log. Its papers, marks and keys stay just as they are.

Format 2 kept records, and a journal with images of each paper from before and after an import.
What differs between an import's two images is that import's doing. All else is the user's.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

from paperreader.cite.keys import candidate_keys
from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.store import Store
from paperreader.store.database import as_json
from paperreader.store.facts import facts_of, paper_from
from paperreader.store.log.actions import (
    AddAlias,
    AddFingerprints,
    AddSource,
    Arrival,
    Correct,
    Remove,
    Use,
    UseKey,
)
from paperreader.store.log.change import STARTER, Change, Stamp
from paperreader.store.log.marks import differences
from paperreader.store.migrations.old_shapes import (
    body_by_name,
    facts_by_name,
    marks_by_name,
    post_by_name,
)
from paperreader.store.records import SourcedRecord
from paperreader.text.identifiers import Kind

# Where a change stands among those of one import's number.
_BEFORE, _RECORDS, _GIVEN, _AFTER = range(4)
_LAST = 1 << 62
_OLD_TABLES = ("journal", "imports", "seen", "old_records", "old_keys", "old_marks", "old_reviews")


@dataclass
class _Image:
    """A paper at one moment."""

    row: int
    id: str = ""
    key: str = ""
    marks: Marks = UNMARKED
    keys: dict[str, int] = field(default_factory=dict)
    aliases: list[tuple[str, int]] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    # Whole for a removed paper, and otherwise only their numbers.
    records: list[list[Any]] = field(default_factory=list)


class _JournalLine(NamedTuple):
    cause: int
    row: int
    # None for a paper that the import made.
    before: _Image | None
    # None for one that it removed, or merged into another.
    after: _Image | None


def convert_library(store: Store) -> None:
    _name_parts(store)
    _Conversion(store).run()
    for table in _OLD_TABLES:
        store.database.all(f"DROP TABLE {table}")


def _name_parts(store: Store) -> None:
    for row, other, talks, posters in store.database.all(
        "SELECT row, other_facts, talks, posters FROM papers "
        "WHERE other_facts IS NOT NULL OR talks != '[]' OR posters != '[]'"
    ):
        events = facts_by_name({"talks": json.loads(talks), "posters": json.loads(posters)})
        other = other and as_json(facts_by_name(json.loads(other)))
        sql = "UPDATE papers SET other_facts = ?, talks = ?, posters = ? WHERE row = ?"
        store.database.all(sql, (other, *map(as_json, events.values()), row))
    for row, *flags, tags, note, at in store.database.all("SELECT * FROM old_marks"):
        store.marks.put(row, marks_by_name([*flags, json.loads(tags), note, at]))
    sql = "SELECT alias, thread FROM old_reviews JOIN aliases USING (row) WHERE kind = ?"
    for forum, thread in store.database.all(sql, (Kind.OPENREVIEW,)):
        _save_thread(store, forum, thread)


def _save_thread(store: Store, forum: str, thread: str) -> None:
    posts = as_json(list(map(post_by_name, json.loads(thread))))
    store.database.all("INSERT OR IGNORE INTO reviews VALUES (?, ?)", (forum, posts))


class _Conversion:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._papers = store.papers
        self._now = store.log.now()
        # Each with its place in the log.
        self._changes: list[tuple[tuple[int, int], Change]] = []
        self._times = self._copy_imports()
        causes = store.log.causes()
        self._standing = {cause.number for cause in causes if not cause.is_undone} | {STARTER}
        self._lines = list(self._journal())
        removals = {cause.number for cause in causes if cause.kind == "removal"}
        self._removed = {line.row: line for line in self._lines if line.cause in removals}
        # By a record's number: its paper's row now, and the earliest image of that paper.
        self._homes: dict[int, int] = dict(
            store.database.all("SELECT number, row FROM old_records")
        )
        self._images: dict[int, _Image] = {}
        for line in reversed(self._lines):
            for number, *_ in line.before.records if line.before else ():
                self._images[number] = line.before or _Image(line.row)
                self._homes.setdefault(number, line.row)
        self._added = self._date_papers()

    def run(self) -> None:
        self._reserved_keys()
        self._records()
        self._marks_and_keys()
        writer = self._store.log
        for _, change in sorted(self._changes, key=lambda placed: placed[0]):
            writer.write(change, change.row, change.paper)

    def _note(self, place: tuple[int, int], change: Change, row: int, id: str) -> None:
        if removal := self._removed.get(row):  # a change with a later time would overrule it
            change = change._replace(time=min(change.time, self._times[removal.cause]))
        self._changes.append((place, change._replace(row=row, paper=id)))

    def _copy_imports(self) -> dict[int, int]:
        """Copy the imports and removals as causes. Return their times, which are made to rise."""
        times, time = {}, 0
        for number, seconds, *rest in self._store.database.all(
            "SELECT number, strftime('%s', time), iif(is_removal, 'removal', 'import'), subject, "
            "outcome, is_undone FROM imports ORDER BY number"
        ):
            times[number] = time = max(time + 1, int(seconds) * 1000) if number else 0
            self._store.database.all(
                "INSERT INTO causes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?2)", (number, time, *rest)
            )
        return times

    def _date_papers(self) -> dict[int, int]:
        """Turn the column `added` from a revision into a time. Return those times by row."""
        time, added = -1, dict[int, int]()
        batches = self._store.database.all(
            "SELECT added, json_group_array(row), max((SELECT import FROM old_records "
            "WHERE row = papers.row ORDER BY number)) FROM papers GROUP BY added ORDER BY added"
        )
        for revision, rows, cause in batches:
            is_starter = revision >> 24 <= 1
            time = 0 if is_starter else max(time + 1, self._times.get(cause, 1))
            added |= dict.fromkeys(json.loads(rows), time)
        self._store.database.each("UPDATE papers SET added = ?2 WHERE row = ?1", added.items())
        sql = "UPDATE meta SET value = max(value, ?) WHERE name = 'clock'"
        self._store.database.all(sql, (max([time, *self._times.values()]),))
        return added

    def _journal(self) -> Iterator[_JournalLine]:
        sql = "SELECT import, row, before, after FROM journal ORDER BY import, row"
        for cause, row, before, after in self._store.database.all(sql):
            if after:
                id, marks, keys = json.loads(after)
                after = _Image(row, id, marks=marks_by_name(marks), keys=keys)
            yield _JournalLine(cause, row, before and self._parsed(json.loads(before)), after)

    def _parsed(self, image: Any) -> _Image:
        columns, parts = image["own"], image["parts"]
        marks = UNMARKED
        for *flags, tags, note, at in parts["marks"]:
            marks = marks_by_name([*flags, json.loads(tags), note, at])
        for (thread,) in parts["reviews"]:
            _save_thread(self._store, columns["id"], thread)
        prints = [fingerprint for (fingerprint,) in parts["fingerprints"]]
        keys, aliases, records = dict(parts["keys"]), parts["aliases"], parts["records"]
        return _Image(
            columns["row"], columns["id"], columns["key"], marks, keys, aliases, prints, records
        )

    def _present(self, row: int) -> _Image:
        if line := self._removed.get(row):
            return line.before or _Image(row)
        store = self._store
        ((id, key),) = store.database.all("SELECT id, key FROM papers WHERE row = ?", (row,))
        keys = dict(
            store.database.all("SELECT key, use FROM old_keys WHERE row = ? ORDER BY rowid", (row,))
        )
        aliases = store.database.all("SELECT alias, kind FROM aliases WHERE row = ?", (row,))
        prints = [
            fingerprint
            for (fingerprint,) in store.database.all(
                "SELECT print FROM fingerprints WHERE row = ?", (row,)
            )
        ]
        return _Image(row, id, key, store.marks.of(row), keys, aliases, prints)

    def _reserved_keys(self) -> None:
        """Copy the keys. Those of papers that were removed for good get an unused row."""
        owners = {key: row for row in self._removed for key in self._present(row).keys}
        sql = "SELECT key, use, row, coalesce(removed_id, '') FROM old_keys ORDER BY rowid"
        for key, use, row, removed_id in self._store.database.all(sql):
            if not (row := row or owners.get(key)):
                row = self._papers.next_row()
                self._store.database.all(
                    "UPDATE sqlite_sequence SET seq = ? WHERE name = 'papers'", (row,)
                )
                self._note((0, _BEFORE), self._now.change(UseKey(key, Use(use))), row, removed_id)
            sql = "INSERT INTO keys (key, use, row, removed_id) VALUES (?, ?, ?, ?)"
            self._store.database.all(sql, (key, use, row, removed_id))
            self._store.traces.add(row, [key, removed_id])

    def _records(self) -> None:
        """Log every record that still stands, as a source or as a correction."""
        latest, made, corrections = 0, set[int](), Counter[int]()
        for number, row, cause, given in self._old_records():
            latest = max(latest, cause or 0)
            image = self._images.get(number) or self._present(row)
            record = self._store.records.add(given)
            if given.origin == "edit":
                corrections[row] += 1
                change = self._now.change(Correct(record, given.trust))
                self._note((latest, _AFTER), change, row, image.id)
            else:
                stamp = self._stamp_of(cause, image)
                source = AddSource(record, given.trust, _arrival(given, stamp))
                change = stamp.change(source)._replace(
                    made_row=None if image.row in made else image.row
                )
                made.add(image.row)
                self._note((cause or 0, _RECORDS), change, row, image.id)
                if cause is None:
                    self._other_names(given, image, row, stamp)
            self._add_traces(given, image, row)
        for row in (row for row, count in corrections.items() if count > 1 and row in self._added):
            self._last_correction(row)

    def _old_records(self) -> Iterator[tuple[int, int, int | None, SourcedRecord]]:
        """Yield each record's number, its paper's row now, its import, and the record itself."""
        images = map(self._present, self._removed)
        removed = {number: rest for image in images for number, *rest in image.records}
        sql = "SELECT import, trust, origin, body FROM old_records WHERE number = ?"
        for number, row in sorted(self._homes.items()):
            found = self._store.database.all(sql, (number,)) or [removed.get(number)]
            if found[0]:  # or else it was taken back, or removed with its venue
                cause, trust, origin, text = found[0]
                body = body_by_name(json.loads(text))
                yield number, row, cause, SourcedRecord.from_json(origin, trust, body)

    def _stamp_of(self, cause: int | None, image: _Image) -> Stamp:
        """Return the stamp of a record. It has no cause if its import has been taken back."""
        time = self._times[cause] if cause is not None else self._added.get(image.row, 1)
        return Stamp(time, self._now.device, cause if cause in self._standing else None)

    def _add_traces(self, given: SourcedRecord, image: _Image, row: int) -> None:
        paper = given.record.paper
        traces = [*given.identity.traces(), paper.url, image.key, next(candidate_keys(paper))]
        self._store.traces.add(row, [*traces, *(alias for alias, _ in image.aliases)])

    def _other_names(self, given: SourcedRecord, image: _Image, row: int, now: Stamp) -> None:
        """Log the ids and fingerprints that a record from format 1 or a backup does not show."""
        for alias, kind in image.aliases:
            if (kind, alias) not in given.identity.ids:
                action = AddAlias(Kind(kind), alias, is_main=alias == image.id)
                self._note((0, _RECORDS), now.change(action), row, image.id)
        if prints := set(image.fingerprints).difference(given.identity.to_file()):
            self._note((0, _RECORDS), now.change(AddFingerprints(tuple(prints))), row, image.id)

    def _last_correction(self, row: int) -> None:
        """A restore could put an old correction after a newer one. The paper shows which won."""
        paper, trust = self._papers.sourced(row)
        trust = {name: level for name, level in trust.items() if level == Trust.EDIT}
        facts: Paper = paper_from({n: value for n, value in facts_of(paper).items() if n in trust})
        given = SourcedRecord(Record(facts), "edit", Trust.EDIT, trust)
        change = self._now.change(Correct(self._store.records.add(given), given.trust))
        self._note((_LAST, _BEFORE), change, row, paper.id)

    def _marks_and_keys(self) -> None:
        # By today's row, and then by the row that a paper had: its last image.
        known: dict[int, dict[int, _Image]] = defaultdict(dict)
        for cause, lines in groupby(self._lines, lambda line: line.cause):
            by_home = defaultdict(list)
            for line in lines:
                by_home[self._home(line)].append(line)
            by_home.pop(0, None)
            for home, of_home in by_home.items():
                self._import(cause, home, of_home, known[home])
        sql = "SELECT row FROM marks UNION SELECT row FROM old_keys WHERE row IS NOT NULL"
        for row in {
            *known,
            *(row for (row,) in self._store.database.all(sql)),
        } - self._removed.keys():
            before = _joined(list(known[row].values()))
            self._differences((_LAST, _BEFORE), self._now, row, before, self._present(row))

    def _import(
        self, cause: int, home: int, lines: list[_JournalLine], known: dict[int, _Image]
    ) -> None:
        now = self._now._replace(time=self._times[cause], cause=cause)
        merged_away = [line.before for line in lines if line.before and not line.after]
        for line in lines:
            is_removal = line is self._removed.get(home)
            earlier = list(known.values()) if is_removal else [known.pop(line.row, _Image(0))]
            if line.before:
                self._differences((cause, _BEFORE), self._now, home, _joined(earlier), line.before)
            if line.before and is_removal:
                removal = now.change(Remove({}))
                self._note((cause, _RECORDS), removal, home, line.before.id)
            if line.after:
                before = _joined([line.before or _Image(0), *merged_away])
                self._differences((cause, _GIVEN), now, home, before, line.after)
                known[line.row] = line.after

    def _home(self, line: _JournalLine) -> int:
        """Return the row that its paper has now, or had when it was removed; 0 if it is gone."""
        rows = [line.row]
        rows += [self._homes[record[0]] for record in line.before.records] if line.before else []
        rows += [self._papers.with_alias(line.after.id) or 0] if line.after else []
        return next((row for row in rows if row in self._added or row in self._removed), 0)

    def _differences(
        self, place: tuple[int, int], now: Stamp, row: int, before: _Image, after: _Image
    ) -> None:
        changes = list(map(now.change, differences(before.marks, after.marks).values()))
        for key, use in after.keys.items():
            if use != before.keys.get(key):
                # Format 2 had one use for a key that an import brought and one that was cited.
                is_cited = use == Use.FILED and now.cause is None
                is_main = key == after.key and use > Use.LISTED
                changes.append(
                    now.change(UseKey(key, Use.CITED if is_cited else Use(use), is_main))
                )
        for change in changes:
            self._note(place, change, row, after.id)


def _arrival(given: SourcedRecord, stamp: Stamp) -> Arrival:
    if given.origin == "format 1":
        return Arrival.MIGRATED
    return Arrival.KEPT if stamp.cause is None else Arrival.IMPORTED


def _joined(images: list[_Image]) -> _Image:
    marks = reduce(Marks.joined_with, (image.marks for image in images), UNMARKED)
    return _Image(
        0, marks=marks, keys={key: use for image in images for key, use in image.keys.items()}
    )
