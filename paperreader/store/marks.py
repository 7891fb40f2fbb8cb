"""Marks as they stand, and as changes of the log: one for each field, tag and highlight."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any
from zlib import crc32

from paperreader.domain.highlights import highlight_from
from paperreader.domain.marks import UNMARKED, Edit, MarkChange, Marks, Other, by_name, joined_notes
from paperreader.store.database import Database, as_json
from paperreader.store.log import Change, Log

TAG, HIGHLIGHT, FROM = "tag:", "highlight:", "from:"
_VERDICTS = ("bookmarked", "dismissed")


@lru_cache(maxsize=256)  # thousands of papers are only read, or have the same tag
def marks_from(text: str | None) -> Marks:
    return Marks.from_json(json.loads(text)) if text else UNMARKED


def differences(before: Marks, after: Marks) -> dict[str, Any]:
    """By field of the log, the values that turn `before` into `after`."""
    old, new = _fields(before), _fields(after)
    changed = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
    if "note" in changed:
        changed["note"] = {
            "text": after.note,
            "replaces": list(paragraphs_by_checksum(before.note)),
        }
    for name, value in changed.items():
        if name.startswith(HIGHLIGHT):
            replaces = list(paragraphs_by_checksum(old.get(name, {}).get("comment", "")))
            changed[name] = {**(value or {}), "replaces": replaces}
    if after.tags[1:] and after.tags != before.tags:
        changed["tags"] = after.tags
    return changed


def _fields(marks: Marks) -> dict[str, Any]:
    fields = marks.as_json()
    fields |= {HIGHLIGHT + one.pop("name"): one for one in fields.pop("highlights", ())}
    fields |= {FROM + one["name"].casefold(): one for one in fields.pop("others", ())}
    return fields | {TAG + tag.casefold(): tag for tag in fields.pop("tags", ())}


def paragraphs_by_checksum(note: str) -> dict[int, str]:
    """The log names a replaced paragraph by its checksum, so that it need not keep the text."""
    return {crc32(one.encode(errors="replace")): one for one in note.split("\n\n") if one}


def with_value(marks: Marks, field: str, value: Any) -> Marks:
    if field.startswith(TAG):
        name = field.removeprefix(TAG)
        spellings = {tag.casefold(): tag for tag in marks.tags} | {name: value}
        return replace(marks, tags=tuple(filter(None, spellings.values())))
    if field == "tags":  # only their order
        places = {tag: place for place, tag in enumerate(value)}
        return replace(marks, tags=tuple(sorted(marks.tags, key=lambda tag: places.get(tag, -1))))
    if field == "note":
        return replace(marks, note=_overwritten(marks.note, value["text"], value["replaces"]))
    if field.startswith(HIGHLIGHT):
        return _with_highlight(marks, field.removeprefix(HIGHLIGHT), value)
    if field.startswith(FROM):
        others = (one for one in marks.others if FROM + one.name.casefold() != field)
        return replace(marks, others=by_name([*others, *([Other(**value)] if value else [])]))
    if field == "bookmarked" and value:
        marks = replace(marks, dismissed=False)
    if field == "dismissed" and value:
        marks = replace(marks, bookmarked=False)
    return replace(marks, **{field: value or getattr(UNMARKED, field)})


def _overwritten(old: str, new: str, replaces: Iterable[int]) -> str:
    """What the new text's writer never saw stays."""
    replaced, paragraphs = set(replaces), paragraphs_by_checksum(old)
    unseen = [text for checksum, text in paragraphs.items() if checksum not in replaced]
    return new if old == new else joined_notes("\n\n".join(unseen), new)


def _with_highlight(marks: Marks, name: str, value: Mapping[str, Any]) -> Marks:
    """With no text it is taken off, unless it has a comment that its remover never saw."""
    old, others = marks.highlight(name), marks.without_highlights({name})
    fields = {**value, "name": name}
    replaces, comment = fields.pop("replaces"), old.comment if old else ""
    if "text" in fields:
        new = highlight_from(fields)
        return others.with_comment(new, _overwritten(comment, new.comment, replaces))
    unseen = _overwritten(comment, "", replaces)
    return others.with_comment(old, unseen) if old and unseen else others


def with_changes(marks: Marks, changes: Iterable[Change]) -> Marks:
    """The user's changes set a mark. Those of an import only add, but for a colleague's."""
    for change in changes:
        if change.cause is None or change.field.startswith(FROM):
            marks = with_value(marks, change.field, change.value)
        else:
            marks = marks.joined_with(
                dated(with_value(UNMARKED, change.field, change.value), change)
            )
    return marks


def users_marks(changes: Iterable[Change]) -> Marks:
    """Of one paper's changes, what the user's own come to."""
    return with_changes(UNMARKED, (one for one in changes if one.cause is None and one.is_mark))


def dated(marks: Marks, change: Change) -> Marks:
    """A bookmark that comes with no time has that of its change."""
    return replace(marks, bookmarked_at=marks.bookmarked_at or change.time / 1000)


class MarkStore:
    def __init__(self, database: Database) -> None:
        self._database, self._log = database, Log(database)
        self._known: tuple[int, Mapping[int, Marks]] = (-1, {})
        # Of this object's last commit: the revision that it made, and its time.
        self._last = (-1, -1)

    def revision(self) -> int:
        return self._database.revision("marks")

    def all(self) -> Mapping[int, Marks]:
        """Every marked row. The same object comes back until a mark changes."""
        revision, (known_revision, known) = self.revision(), self._known
        if revision != known_revision:
            found = self._database.all("SELECT row, marks FROM marks")
            known = {row: marks_from(text) for row, text in found}
            self._known = revision, known
        return known

    def checksums(self) -> dict[int, tuple[int, bool]]:
        """By row; each with whether it is bookmarked, noted or highlighted. No JSON is loaded."""
        found = self._database.all(
            "SELECT row, CAST(marks AS BLOB), "
            "json_extract(marks, '$.bookmarked', '$.note', '$.highlights[0].name') FROM marks"
        )
        return {row: (crc32(text), kept != "[null,null,null]") for row, text, kept in found}

    def of(self, row: int) -> Marks:
        return marks_from(self._database.value("SELECT marks FROM marks WHERE row = ?", (row,)))

    def change(self, edits: Mapping[int, Edit]) -> dict[int, MarkChange]:
        """Log and commit the user's edits. Returns what became of the rows that changed."""
        with self._database.transaction():
            known_revision, known = self._known
            is_current, now = known_revision == self.revision(), self._log.now()
            results = {row: self._edit(row, edit, now) for row, edit in edits.items()}
            changes = {row: one for row, one in results.items() if one.before != one.after}
            if not changes:
                return {}
            revision = self._database.advance("marks")
            self._last = revision, now.time
        if is_current:
            known = {**known, **{row: one.after for row, one in changes.items()}}
            for row in (row for row, one in changes.items() if one.after == UNMARKED):
                del known[row]
            self._known = revision, known
        return changes

    def put(self, row: int, marks: Marks) -> None:
        """Store what is derived. The caller has logged its cause, and advances the revision."""
        if marks == UNMARKED:
            self._database.all("DELETE FROM marks WHERE row = ?", (row,))
        else:
            sql = "INSERT OR REPLACE INTO marks VALUES (?, ?)"
            self._database.all(sql, (row, as_json(marks.as_json())))

    def _edit(self, row: int, edit: Edit, now: Change) -> MarkChange:
        before, logged = self.of(row), self._log.of_row(row)
        wanted = edit(before)
        # A mark that an import gave first is the user's too, once they have asked for it.
        asked_for = _fields(edit(UNMARKED)).keys() - _fields(users_marks(logged)).keys()
        values = {
            name: one for name, one in differences(UNMARKED, wanted).items() if name in asked_for
        }
        values |= differences(before, wanted)
        # Or else another device's verdict, which this one had overruled, would come back.
        if any(one.parcel for one in logged) and not (wanted.bookmarked or wanted.dismissed):
            values |= dict.fromkeys(_VERDICTS if values.keys() & _VERDICTS else ())
        changes = [now.setting(*pair) for pair in values.items()]
        after = with_changes(before, changes)
        for change in changes:
            self._log.write(self._compacted(change, logged), row)
        self.put(row, after)
        return MarkChange(before, after)

    def _compacted(self, change: Change, logged: list[Change]) -> Change:
        """In place of the user's last change of that field, unless something came between."""
        for earlier in reversed(logged):
            if earlier.cause is not None or earlier.record or earlier.parcel:
                break
            if earlier.field == change.field:
                self._log.delete(earlier)
                if isinstance(change.value, dict) and earlier.value:
                    replaces = earlier.value["replaces"]
                    # Unless the user is typing on, a copy elsewhere may hold the earlier text.
                    if self._last != (self.revision(), earlier.time):
                        replaces = list(dict.fromkeys([*replaces, *change.value["replaces"]]))
                    return change._replace(value={**change.value, "replaces": replaces})
        return change
