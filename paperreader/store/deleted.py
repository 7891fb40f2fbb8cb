"""What the user has deleted from a paper's marks, so that it neither returns nor is passed on."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from paperreader.domain.marks import Marks
from paperreader.store import Store
from paperreader.store.log.actions import SetNote, SetTag, Settle, TextAction
from paperreader.store.log.change import Change
from paperreader.store.log.encoding import HIGHLIGHT, SETTLED, TAG, field_of
from paperreader.store.log.marks import paragraphs_by_checksum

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


class Deleted:
    """The deletions that one paper's changes record."""

    def __init__(self, changes: Iterable[Change]) -> None:
        # The fields of the log on which the user has had the last word, each with checksums of
        # the paragraphs that they have changed or deleted there.
        self.settled: dict[str, set[int]] = {}
        for settled in filter(None, map(_settled_by, changes)):
            self.settled.setdefault(settled.field, set()).update(settled.replaces)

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

    def taken_from_action(self, action: TextAction, current: Marks) -> TextAction:
        """Return a change to a note or a highlight without the text that the user has deleted."""
        field = field_of(action)
        if isinstance(action, SetNote):
            return replace(action, text=self._left_of(field, action.text, current))
        if field in self.settled and not current.highlight(action.name):
            return replace(action, fields={})
        if "comment" in action.fields:
            comment = self._left_of(field, action.fields["comment"], current)
            return replace(action, fields={**action.fields, "comment": comment})
        return action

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


def erase_deleted_text(store: Store, rows: Collection[int]) -> set[int]:
    """Take the text that has since been deleted out of this device's own changes to these papers.

    Returns the rows in which there was any.
    """
    erased = set()
    for row in store.papers.ids(rows):
        changes = store.log.of_row(row)
        deleted, current = Deleted(changes), store.marks.of(row)
        for change in changes:
            if isinstance(change.action, TextAction) and not change.parcel:
                left = deleted.taken_from_action(change.action, current)
                if left != change.action:
                    store.log.write(change._replace(action=left), row, change.paper)
                    erased.add(row)
    return erased


def _settled_by(change: Change) -> Settle | None:
    """Return the field in which a change shows that the user deleted or rewrote something."""
    action = change.action
    if isinstance(action, Settle):
        return action
    if change.cause is None and isinstance(action, TextAction):
        return Settle(field_of(action), action.replaces)
    if change.cause is None and isinstance(action, SetTag) and action.spelling is None:
        return Settle(field_of(action), ())
    return None
