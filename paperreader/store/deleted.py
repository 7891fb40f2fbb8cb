"""What the user has deleted from a paper's marks, so that it neither returns nor is passed on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from paperreader.domain.marks import Marks
from paperreader.store.database import Database
from paperreader.store.log import SETTLED, Change, Log
from paperreader.store.marks import HIGHLIGHT, TAG, MarkStore, paragraphs_by_checksum
from paperreader.store.papers import Papers

# For a backup: the same as `Deleted.settled` of the row `papers.row`, as a list in JSON.
SETTLED_JSON = f"""json((
    SELECT json_group_array(json_object('field', name, 'replaces', json(checksums))) FROM (
        SELECT DISTINCT
            iif(field GLOB '{SETTLED}*', substr(field, {len(SETTLED) + 1}), field) AS name,
            coalesce(json_extract(value, '$.replaces'), '[]') AS checksums
        FROM changes WHERE row = papers.row AND (field GLOB '{SETTLED}*' OR cause IS NULL AND (
            field = 'note' OR field GLOB '{HIGHLIGHT}*' OR field GLOB '{TAG}*' AND value IS NULL
        ))
    )
))"""


def settled_change(now: Change, field: str, replaces: list[int]) -> Change:
    """Return the change that stands for the user's deletions from one field, in a restore."""
    return now.setting(SETTLED + field, {"replaces": replaces})


class Deleted:
    """The deletions that one paper's changes record."""

    def __init__(self, changes: Iterable[Change]) -> None:
        # The fields of the log on which the user has had the last word, each with checksums of
        # the paragraphs that they have changed or deleted there.
        self.settled: dict[str, set[int]] = {}
        for change in filter(_settles, changes):
            checksums = self.settled.setdefault(change.field.removeprefix(SETTLED), set())
            checksums.update(change.value["replaces"] if change.value else ())

    def taken_from(self, marks: Marks, current: Marks) -> Marks:
        """Return `marks` without what the user has deleted, and `current` therefore lacks."""
        own_tags = {tag.casefold() for tag in current.tags}
        tags = [
            tag
            for tag in marks.tags
            if tag.casefold() in own_tags or TAG + tag.casefold() not in self.settled
        ]
        highlights = [
            highlight._replace(comment=self._left_of(field, highlight.comment, current))
            for highlight in marks.highlights
            for field in [HIGHLIGHT + highlight.name]
            if current.highlight(highlight.name) or field not in self.settled
        ]
        note = self._left_of("note", marks.note, current)
        return replace(marks, note=note, tags=tuple(tags), highlights=tuple(highlights))

    def taken_from_value(
        self, field: str, value: Mapping[str, Any], current: Marks
    ) -> dict[str, Any]:
        """The same, for the value of a change to a note or a highlight."""
        if field == "note":
            return {**value, "text": self._left_of(field, value["text"], current)}
        if field in self.settled and not current.highlight(field.removeprefix(HIGHLIGHT)):
            return {"replaces": value["replaces"]}
        if "comment" in value:
            return {**value, "comment": self._left_of(field, value["comment"], current)}
        return dict(value)

    def _left_of(self, field: str, text: str, current: Marks) -> str:
        """A paragraph that was replaced by a longer one is not gone."""
        replaced, standing = self.settled.get(field, set()), current.writing
        unchanged = paragraphs_by_checksum(current.note)
        gone = {
            paragraph
            for checksum, paragraph in paragraphs_by_checksum(text).items()
            if checksum in replaced and checksum not in unchanged and paragraph not in standing
        }
        return "\n\n".join(part for part in text.split("\n\n") if part not in gone)


def erase_deleted_text(database: Database, rows: Collection[int]) -> set[int]:
    """Take the text that has since been deleted out of this device's own changes to these papers.

    Returns the rows in which there was any.
    """
    log, marks, erased = Log(database), MarkStore(database), set()
    for row in Papers(database).ids(rows):
        changes = log.of_row(row)
        deleted, current = Deleted(changes), marks.of(row)
        for change in (change for change in changes if _has_text(change) and not change.parcel):
            if (
                left := deleted.taken_from_value(change.field, change.value, current)
            ) != change.value:
                log.write(change._replace(value=left), row, change.paper)
                erased.add(row)
    return erased


def _has_text(change: Change) -> bool:
    return change.field == "note" or change.field.startswith(HIGHLIGHT)


def _settles(change: Change) -> bool:
    if change.field.startswith(TAG):
        return change.cause is None and change.value is None
    return (_has_text(change) and change.cause is None) or change.field.startswith(SETTLED)
