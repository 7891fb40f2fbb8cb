"""What the user has made of a paper, and how one change to that is taken back."""

import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from paperreader.text.spans import one_line


@dataclass(frozen=True)
class Marks:
    bookmarked: bool = False
    dismissed: bool = False
    read: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""
    # In seconds since 1970; 0 where it is not known.
    bookmarked_at: float = field(default=0, compare=False, repr=False)

    @property
    def is_seen(self) -> bool:
        """A tag does not show that, since thousands may be tagged at once."""
        return self.read or self.bookmarked or self.dismissed

    def with_bookmark(self, on: bool) -> "Marks":
        at = self.bookmarked_at if self.bookmarked else time.time()
        return replace(self, bookmarked=on, bookmarked_at=at, dismissed=self.dismissed and not on)

    def with_tags(self, tags: Iterable[str]) -> "Marks":
        """A tag is the same in any letter case."""
        known = {tag.casefold() for tag in self.tags}
        return replace(
            self, tags=(*self.tags, *(tag for tag in tags if tag.casefold() not in known))
        )

    def without_tags(self, tags: Iterable[str]) -> "Marks":
        gone = {tag.casefold() for tag in tags}
        return replace(self, tags=tuple(tag for tag in self.tags if tag.casefold() not in gone))

    def with_dismissal(self, on: bool) -> "Marks":
        return replace(self, dismissed=on, bookmarked=self.bookmarked and not on)

    def joined_with(self, other: "Marks") -> "Marks":
        """Both sets of marks in one, with nothing lost."""
        bookmarked = self.bookmarked or other.bookmarked
        if self.note in other.note or other.note in self.note:
            note = max(self.note, other.note, key=len)
        else:
            note = f"{self.note}\n\n{other.note}"
        return Marks(
            bookmarked=bookmarked,
            dismissed=(self.dismissed or other.dismissed) and not bookmarked,
            read=self.read or other.read,
            tags=tuple(dict.fromkeys(self.tags + other.tags)),
            note=note,
            bookmarked_at=self.bookmarked_at
            if self.bookmarked
            else other.bookmarked_at or time.time(),
        )


UNMARKED = Marks()
Edit = Callable[[Marks], Marks]


def tags_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r'[^\s,，#"“”][^\s,，"“”]*', one_line(text))))


def edited(marks: Mapping[int, Marks], edits: Mapping[int, Edit]) -> dict[int, Marks]:
    """The marks of all marked rows, after some edits."""
    result = dict(marks)
    for row, edit in edits.items():
        result[row] = edit(result.get(row, UNMARKED))
        if result[row] == UNMARKED:
            del result[row]
    return result


def bookmarked_rows(marks: Mapping[int, Marks]) -> list[int]:
    return sorted(row for row, one in marks.items() if one.bookmarked)


def rows_by_tag(marks: Mapping[int, Marks]) -> dict[str, list[int]]:
    """In alphabetical order, each tag under the first spelling of it that is met."""
    spellings: dict[str, str] = {}
    rows: dict[str, dict[int, None]] = {}
    for row, one in marks.items():
        for tag in one.tags:
            rows.setdefault(spellings.setdefault(tag.casefold(), tag), {})[row] = None
    return {tag: list(rows[tag]) for tag in sorted(rows, key=str.casefold)}


class MarkChange(NamedTuple):
    before: Marks
    after: Marks

    def reverted(self, now: Marks) -> Marks:
        """`now` without this change, and with whatever else has changed since."""
        before, after = self
        if now == after:
            return before
        is_our_verdict = (now.bookmarked, now.dismissed) == (after.bookmarked, after.dismissed)
        verdict = before if is_our_verdict else now
        added = set(after.tags) - set(before.tags)
        tags = [tag for tag in now.tags if tag not in added]
        tags += [tag for tag in before.tags if tag not in after.tags and tag not in tags]
        return Marks(
            bookmarked=verdict.bookmarked,
            dismissed=verdict.dismissed,
            read=before.read if now.read == after.read else now.read,
            tags=tuple(tags),
            note=_reverted_note(now.note, before.note, after.note),
            bookmarked_at=verdict.bookmarked_at,
        )


def rewritten(note: str, old: str, new: str) -> str:
    """A note with one writer's text changed from `old` to `new`, and other writers' text kept."""
    head, tail = _around(note, old) or (note, "")
    return _paragraphs(head, new, tail)


def _reverted_note(note: str, before: str, after: str) -> str:
    if before == after:
        return note
    if around := _around(note, after):
        head, tail = around
        return _paragraphs(head, "" if before in head or before in tail else before, tail)
    if not after:
        return note if before in note else _paragraphs(before, note)
    added = note.removeprefix(after)
    return (before + added).strip() if added != note and added[0].isspace() else note


def _around(note: str, part: str) -> tuple[str, str] | None:
    """What stands before and after some whole paragraphs of a note, if it has them."""
    head, found, tail = f"\n\n{note}\n\n".partition(f"\n\n{part}\n\n")
    return (head.strip("\n"), tail.strip("\n")) if part and found else None


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
