"""Turning marks into actions and back. There is one action for each field, tag and highlight."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never
from zlib import crc32

from paperreader.domain.highlights import highlight_from
from paperreader.domain.marks import UNMARKED, Marks, by_name, joined_notes
from paperreader.store.log.actions import (
    MarkAction,
    OrderTags,
    SetColleague,
    SetHighlight,
    SetMark,
    SetNote,
    SetTag,
)
from paperreader.store.log.change import Change
from paperreader.store.log.encoding import FROM, HIGHLIGHT, NOTE, TAG, TAGS, decode_mark


def differences(before: Marks, after: Marks) -> dict[str, MarkAction]:
    """Return the actions that turn `before` into `after`, each under its field of the log."""
    old, new = fields_of(before), fields_of(after)
    changed = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
    if NOTE in changed:
        changed[NOTE] = {"text": after.note, "replaces": paragraphs_by_checksum(before.note)}
    for name, value in changed.items():
        if name.startswith(HIGHLIGHT):
            replaces = paragraphs_by_checksum(old.get(name, {}).get("comment", ""))
            changed[name] = {**(value or {}), "replaces": replaces}
    if after.tags[1:] and after.tags != before.tags:
        changed[TAGS] = after.tags
    return {name: decode_mark(name, value) for name, value in changed.items()}


def fields_of(marks: Marks) -> dict[str, Any]:
    """Return the value of each field of the log that these marks set."""
    fields = marks.as_json()
    fields |= {HIGHLIGHT + stored.pop("name"): stored for stored in fields.pop("highlights", ())}
    fields |= {FROM + other["name"].casefold(): other for other in fields.pop("others", ())}
    return fields | {TAG + tag.casefold(): tag for tag in fields.pop("tags", ())}


def paragraphs_by_checksum(note: str) -> dict[int, str]:
    """Split a note. The log names a replaced paragraph by its checksum, and so drops its text."""
    return {crc32(text.encode(errors="replace")): text for text in note.split("\n\n") if text}


def with_action(marks: Marks, action: MarkAction) -> Marks:
    """Return the marks as they are after one action of the user's."""
    match action:
        case SetMark(name, value):
            return _with_mark(marks, name, value)
        case SetTag(name, spelling):
            spellings = {tag.casefold(): tag for tag in marks.tags} | {name: spelling}
            return replace(marks, tags=tuple(filter(None, spellings.values())))
        case OrderTags(order):
            places = {tag: place for place, tag in enumerate(order)}
            return replace(marks, tags=tuple(sorted(marks.tags, key=lambda t: places.get(t, -1))))
        case SetNote(text, replaces):
            return replace(marks, note=_overwritten(marks.note, text, replaces))
        case SetHighlight():
            return _with_highlight(marks, action)
        case SetColleague(name, theirs):
            others = [other for other in marks.others if other.name.casefold() != name]
            return replace(marks, others=by_name([*others, theirs] if theirs else others))
    assert_never(action)


def _with_mark(marks: Marks, name: str, value: Any) -> Marks:
    """Set a simple field. A bookmark and a dismissal exclude each other."""
    if value and name in ("bookmarked", "dismissed"):
        marks = replace(marks, bookmarked=False, dismissed=False)
    return replace(marks, **{name: value or getattr(UNMARKED, name)})


def _overwritten(old: str, new: str, replaces: Iterable[int]) -> str:
    """Return the new text, with the old paragraphs that its writer had never seen."""
    replaced, paragraphs = set(replaces), paragraphs_by_checksum(old)
    unseen = [text for checksum, text in paragraphs.items() if checksum not in replaced]
    return new if old == new else joined_notes("\n\n".join(unseen), new)


def _with_highlight(marks: Marks, action: SetHighlight) -> Marks:
    """Write or remove a highlight. It stays if it has a comment that its remover never saw."""
    old, others = marks.highlight(action.name), marks.without_highlights({action.name})
    comment = old.comment if old else ""
    if "text" in action.fields:
        new = highlight_from({**action.fields, "name": action.name})
        return others.with_comment(new, _overwritten(comment, new.comment, action.replaces))
    unseen = _overwritten(comment, "", action.replaces)
    return others.with_comment(old, unseen) if old and unseen else others


def _rewrites_comment(action: MarkAction) -> bool:
    """Whether the action keeps a highlight, and replaces its comment."""
    return isinstance(action, SetHighlight) and "text" in action.fields and bool(action.replaces)


def with_changes(marks: Marks, changes: Iterable[Change]) -> Marks:
    """Apply those of the changes that concern marks.

    The user's own changes set a mark. An import only adds marks, unless they are a colleague's, or
    a PDF's comment has been rewritten in a viewer.
    """
    for change in changes:
        if not isinstance(action := change.action, MarkAction):
            continue
        if change.cause is None or isinstance(action, SetColleague) or _rewrites_comment(action):
            marks = with_action(marks, action)
        else:
            marks = marks.joined_with(dated(with_action(UNMARKED, action), change))
    return marks


def users_marks(changes: Iterable[Change]) -> Marks:
    """Return the marks that the user's own changes give a paper, without those of imports."""
    return with_changes(UNMARKED, (change for change in changes if change.cause is None))


def dated(marks: Marks, change: Change) -> Marks:
    """Give a bookmark the time of its change, if it has no time of its own."""
    return replace(marks, bookmarked_at=marks.bookmarked_at or change.time / 1000)
