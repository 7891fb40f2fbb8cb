"""What the user has deleted from a paper's marks, so that it neither returns nor is passed on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from paperreader.domain.marks import Marks
from paperreader.store.log import SETTLED, Change
from paperreader.store.marks import HIGHLIGHT, TAG, paragraphs_by_checksum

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
        replaced, paragraphs = self.settled.get(field, set()), paragraphs_by_checksum(text)
        standing = current.writing
        unchanged = set(standing.split("\n"))
        gone = {
            paragraph
            for checksum, paragraph in paragraphs.items()
            if checksum in replaced and paragraph not in unchanged and paragraph not in standing
        }
        return "\n\n".join(part for part in text.split("\n\n") if part not in gone)


def _settles(change: Change) -> bool:
    if change.field.startswith(TAG):
        return change.cause is None and change.value is None
    is_text = change.field == "note" or change.field.startswith(HIGHLIGHT)
    return (is_text and change.cause is None) or change.field.startswith(SETTLED)
