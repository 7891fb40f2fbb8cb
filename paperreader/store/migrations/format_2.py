"""Turning a library of format 2 into a log. Its papers, marks and keys stay just as they are.

Format 2 kept records, and a journal with images of each paper from before and after an import.
What differs between an import's two images is that import's doing. All else is the user's.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

from paperreader.cite.keys import candidate_keys
from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.store import log
from paperreader.store.applying import alias_change
from paperreader.store.database import Database, as_json
from paperreader.store.facts import facts_of, paper_from
from paperreader.store.keys import Use, key_change
from paperreader.store.log import Change, Log
from paperreader.store.marks import MarkStore, differences
from paperreader.store.migrations.old_shapes import (
    body_by_name,
    facts_by_name,
    marks_by_name,
    post_by_name,
)
from paperreader.store.papers import Papers
from paperreader.store.records import Records, SourcedRecord
from paperreader.store.traces import leave_traces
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


def convert_library(database: Database) -> None:
    _name_parts(database)
    _Conversion(database).run()
    for table in _OLD_TABLES:
        database.all(f"DROP TABLE {table}")


def _name_parts(database: Database) -> None:
    for row, other, talks, posters in database.all(
        "SELECT row, other_facts, talks, posters FROM papers "
        "WHERE other_facts IS NOT NULL OR talks != '[]' OR posters != '[]'"
    ):
        events = facts_by_name({"talks": json.loads(talks), "posters": json.loads(posters)})
        other = other and as_json(facts_by_name(json.loads(other)))
        sql = "UPDATE papers SET other_facts = ?, talks = ?, posters = ? WHERE row = ?"
        database.all(sql, (other, *map(as_json, events.values()), row))
    for row, *flags, tags, note, at in database.all("SELECT * FROM old_marks"):
        MarkStore(database).put(row, marks_by_name([*flags, json.loads(tags), note, at]))
    sql = "SELECT alias, thread FROM old_reviews JOIN aliases USING (row) WHERE kind = ?"
    for forum, thread in database.all(sql, (Kind.OPENREVIEW,)):
        _save_thread(database, forum, thread)


def _save_thread(database: Database, forum: str, thread: str) -> None:
    posts = as_json(list(map(post_by_name, json.loads(thread))))
    database.all("INSERT OR IGNORE INTO reviews VALUES (?, ?)", (forum, posts))


class _Conversion:
    def __init__(self, database: Database) -> None:
        self._database, self._papers = database, Papers(database)
        self._now = Log(database).now()
        # Each with its place in the log.
        self._changes: list[tuple[tuple[int, int], Change]] = []
        self._times = self._copy_imports()
        causes = Log(database).causes()
        self._standing = {one.number for one in causes if not one.is_undone} | {log.STARTER}
        self._lines = list(self._journal())
        removals = {one.number for one in causes if one.kind == "removal"}
        self._removed = {line.row: line for line in self._lines if line.cause in removals}
        # By a record's number: its paper's row now, and the earliest image of that paper.
        self._homes: dict[int, int] = dict(database.all("SELECT number, row FROM old_records"))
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
        writer = Log(self._database)
        for _, change in sorted(self._changes, key=lambda one: one[0]):
            writer.write(change, change.row, change.paper)

    def _note(self, place: tuple[int, int], change: Change, row: int, id: str) -> None:
        self._changes.append((place, change._replace(row=row, paper=id)))

    def _copy_imports(self) -> dict[int, int]:
        """Returns their times, which are made to rise."""
        times, time = {}, 0
        for number, seconds, *rest in self._database.all(
            "SELECT number, strftime('%s', time), iif(is_removal, 'removal', 'import'), subject, "
            "outcome, is_undone FROM imports ORDER BY number"
        ):
            times[number] = time = max(time + 1, int(seconds) * 1000) if number else 0
            self._database.all(
                "INSERT INTO causes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?2)", (number, time, *rest)
            )
        return times

    def _date_papers(self) -> dict[int, int]:
        """`added` was a revision, and becomes a time. Returns those by row."""
        time, added = -1, dict[int, int]()
        batches = self._database.all(
            "SELECT added, json_group_array(row), max((SELECT import FROM old_records "
            "WHERE row = papers.row ORDER BY number)) FROM papers GROUP BY added ORDER BY added"
        )
        for revision, rows, cause in batches:
            is_starter = revision >> 24 <= 1
            time = 0 if is_starter else max(time + 1, self._times.get(cause, 1))
            added |= dict.fromkeys(json.loads(rows), time)
        self._database.each("UPDATE papers SET added = ?2 WHERE row = ?1", added.items())
        sql = "UPDATE meta SET value = max(value, ?) WHERE name = 'clock'"
        self._database.all(sql, (max([time, *self._times.values()]),))
        return added

    def _journal(self) -> Iterator[_JournalLine]:
        sql = "SELECT import, row, before, after FROM journal ORDER BY import, row"
        for cause, row, before, after in self._database.all(sql):
            if after:
                id, marks, keys = json.loads(after)
                after = _Image(row, id, marks=marks_by_name(marks), keys=keys)
            yield _JournalLine(cause, row, before and self._parsed(json.loads(before)), after)

    def _parsed(self, image: Any) -> _Image:
        own, parts = image["own"], image["parts"]
        marks = UNMARKED
        for *flags, tags, note, at in parts["marks"]:
            marks = marks_by_name([*flags, json.loads(tags), note, at])
        for (thread,) in parts["reviews"]:
            _save_thread(self._database, own["id"], thread)
        prints = [one for (one,) in parts["fingerprints"]]
        keys, aliases, records = dict(parts["keys"]), parts["aliases"], parts["records"]
        return _Image(own["row"], own["id"], own["key"], marks, keys, aliases, prints, records)

    def _present(self, row: int) -> _Image:
        if line := self._removed.get(row):
            return line.before or _Image(row)
        database = self._database
        ((id, key),) = database.all("SELECT id, key FROM papers WHERE row = ?", (row,))
        keys = dict(
            database.all("SELECT key, use FROM old_keys WHERE row = ? ORDER BY rowid", (row,))
        )
        aliases = database.all("SELECT alias, kind FROM aliases WHERE row = ?", (row,))
        prints = [
            one for (one,) in database.all("SELECT print FROM fingerprints WHERE row = ?", (row,))
        ]
        return _Image(row, id, key, MarkStore(database).of(row), keys, aliases, prints)

    def _reserved_keys(self) -> None:
        """Those of papers that were removed for good get a row that no paper has."""
        owners = {key: row for row in self._removed for key in self._present(row).keys}
        sql = "SELECT key, use, row, coalesce(removed_id, '') FROM old_keys ORDER BY rowid"
        for key, use, row, removed_id in self._database.all(sql):
            if not (row := row or owners.get(key)):
                row = self._papers.next_row()
                self._database.all(
                    "UPDATE sqlite_sequence SET seq = ? WHERE name = 'papers'", (row,)
                )
                self._note((0, _BEFORE), key_change(self._now, key, use), row, removed_id)
            sql = "INSERT INTO keys (key, use, row, removed_id) VALUES (?, ?, ?, ?)"
            self._database.all(sql, (key, use, row, removed_id))
            leave_traces(self._database, row, [key, removed_id])

    def _records(self) -> None:
        removed = {one[0]: one[1:] for row in self._removed for one in self._present(row).records}
        sql = "SELECT import, trust, origin, body FROM old_records WHERE number = ?"
        latest, made, corrections = 0, set[int](), defaultdict[int, int](int)
        for number, row in sorted(self._homes.items()):
            found = self._database.all(sql, (number,)) or [removed.get(number)]
            if not found[0]:  # it was taken back, or removed with its venue
                continue
            cause, trust, origin, body = found[0]
            latest = max(latest, cause or 0)
            given = SourcedRecord.from_json(origin, trust, body_by_name(json.loads(body)))
            image = self._images.get(number) or self._present(row)
            time = self._times[cause] if cause is not None else self._added.get(image.row, 1)
            change = self._now._replace(time=time, cause=cause if cause in self._standing else None)
            if origin == "edit":
                corrections[row] += 1
                place, change = (latest, _AFTER), self._now.setting(log.CORRECTION)
            else:
                field = log.KEPT if change.cause is None else log.RECORD
                is_first = image.row not in made
                made.add(image.row)
                place, made_row = (cause or 0, _RECORDS), image.row if is_first else None
                field = log.MIGRATED if origin == "format 1" else field
                change = change._replace(field=field, made_row=made_row)
            self._note(place, Records(self._database).add(change, given), row, image.id)
            paper = given.record.paper
            traces = [*given.identity.traces(), paper.url, image.key, next(candidate_keys(paper))]
            leave_traces(self._database, row, [*traces, *(alias for alias, _ in image.aliases)])
            if cause is None and origin != "edit":
                self._names_beyond(given, image, row, change._replace(made_row=None))
        for row in (row for row, count in corrections.items() if count > 1 and row in self._added):
            self._last_correction(row)

    def _names_beyond(self, given: SourcedRecord, image: _Image, row: int, now: Change) -> None:
        """A record from format 1 or a backup does not show all that its paper was known by."""
        for alias, kind in image.aliases:
            if (kind, alias) not in given.identity.ids:
                change = alias_change(now, (Kind(kind), alias), is_main=alias == image.id)
                self._note((0, _RECORDS), change, row, image.id)
        if prints := set(image.fingerprints).difference(given.identity.to_file()):
            self._note((0, _RECORDS), now.setting(log.FINGERPRINTS, list(prints)), row, image.id)

    def _last_correction(self, row: int) -> None:
        """A restore could put an old correction after a newer one. The paper shows which won."""
        paper, trust = self._papers.sourced(row)
        trust = {name: level for name, level in trust.items() if level == Trust.EDIT}
        facts: Paper = paper_from({n: value for n, value in facts_of(paper).items() if n in trust})
        given = SourcedRecord(Record(facts), "edit", Trust.EDIT, trust)
        change = Records(self._database).add(self._now.setting(log.CORRECTION), given)
        self._note((_LAST, _BEFORE), change, row, paper.id)

    def _marks_and_keys(self) -> None:
        # By today's row, and then by the row that a paper had: its last image.
        known: dict[int, dict[int, _Image]] = defaultdict(dict)
        for cause, lines in groupby(self._lines, lambda line: line.cause):
            by_home = defaultdict(list)
            for line in lines:
                by_home[self._home(line)].append(line)
            by_home.pop(0, None)
            for home, own in by_home.items():
                self._import(cause, home, own, known[home])
        sql = "SELECT row FROM marks UNION SELECT row FROM old_keys WHERE row IS NOT NULL"
        for row in {*known, *(row for (row,) in self._database.all(sql))} - self._removed.keys():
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
                removal = now.setting(log.REMOVED, {"seen": {}, "is_local": False})
                self._note((cause, _RECORDS), removal, home, line.before.id)
            if line.after:
                before = _joined([line.before or _Image(0), *merged_away])
                self._differences((cause, _GIVEN), now, home, before, line.after)
                known[line.row] = line.after

    def _home(self, line: _JournalLine) -> int:
        """The row that its paper has now, or had when it was removed; 0 if it is gone."""
        rows = [line.row]
        rows += [self._homes[one[0]] for one in line.before.records] if line.before else []
        rows += [self._papers.with_alias(line.after.id) or 0] if line.after else []
        return next((row for row in rows if row in self._added or row in self._removed), 0)

    def _differences(
        self, place: tuple[int, int], now: Change, row: int, before: _Image, after: _Image
    ) -> None:
        changes = [now.setting(*pair) for pair in differences(before.marks, after.marks).items()]
        for key, use in after.keys.items():
            if use != before.keys.get(key):
                # Format 2 had one use for a key that an import brought and one that was cited.
                is_cited = use == Use.FILED and now.cause is None
                is_main = key == after.key and use > Use.LISTED
                changes.append(key_change(now, key, Use.CITED if is_cited else use, is_main))
        for change in changes:
            self._note(place, change, row, after.id)


def _joined(images: list[_Image]) -> _Image:
    marks = reduce(Marks.joined_with, (image.marks for image in images), UNMARKED)
    return _Image(
        0, marks=marks, keys={key: use for one in images for key, use in one.keys.items()}
    )
