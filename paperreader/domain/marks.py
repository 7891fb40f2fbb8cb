"""What the user has made of a paper: how marks are joined, and how a change is taken back.

A new mark is a field of `Marks` whose default is false or empty. Storing, joining, undoing and
backing up go by the fields' names, and need no word of it. Declare it `private` if other people
should not see it.
"""

import re
import time
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from paperreader.domain.highlights import Highlight, highlight_from, in_order
from paperreader.domain.privacy import Private, private
from paperreader.spans import one_line

# How many characters of the text a `place` has.
PLACE_LENGTH = 48
_VERDICT = ("bookmarked", "dismissed", "bookmarked_at")


class Other(NamedTuple):
    """What a colleague has made of a paper."""

    name: str
    bookmarked: bool = False
    note: str = ""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"note": self.note or None}

    @property
    def signed(self) -> str:
        return f"{self.name} ★" if self.bookmarked else self.name

    def __str__(self) -> str:
        return f"{self.signed}: {self.note}" if self.note else self.signed


def by_name(others: Iterable[Other]) -> tuple[Other, ...]:
    """Sort colleagues' marks by name, and keep only the last for each name."""
    named = {other.name.casefold(): other for other in others}
    return tuple(named[name] for name in sorted(named))


@dataclass(frozen=True)
class Marks:
    """All that the user has made of one paper. It never changes: each method returns new marks."""

    bookmarked: bool = False
    dismissed: bool = False
    # The user has opened it.
    read: bool = False
    tags: tuple[str, ...] = field(default=(), metadata=private(Private.TAGS))
    note: str = field(default="", metadata=private(Private.NOTES))
    # In seconds since 1970; 0 where it is not known.
    bookmarked_at: float = field(default=0, compare=False, repr=False)
    # The user has stayed on it for a moment, in passing.
    seen: bool = False
    # Where the user left off in its PDF, and how many per cent of it lie before that.
    place: str = ""
    progress: int = 0
    highlights: tuple[Highlight, ...] = field(default=(), metadata=private(Private.HIGHLIGHTS))
    others: tuple[Other, ...] = field(default=(), metadata=private(Private.COLLEAGUES))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Marks":
        values: dict[str, Any] = {**fields, "tags": tuple(fields.get("tags", ()))}
        if "highlights" in values:
            values["highlights"] = in_order(map(highlight_from, values["highlights"]))
        if "others" in values:
            values["others"] = by_name(Other(**other) for other in values["others"])
        return cls(**values)

    def as_json(self) -> dict[str, Any]:
        """Return only the marks that are set."""
        marks = self if self.bookmarked else replace(self, bookmarked_at=0)
        fields = vars(marks) | {
            "highlights": [highlight.stored() for highlight in self.highlights],
            "others": [other._asdict() for other in self.others],
        }
        return {name: value for name, value in fields.items() if value}

    @property
    def is_seen(self) -> bool:
        """Whether the user has looked at it.

        A tag does not count: thousands may be tagged at once.
        """
        return self.seen or self.read or self.bookmarked or self.dismissed

    @property
    def reading(self) -> bool:
        return 0 < self.progress < 100

    @property
    def writing(self) -> str:
        """The note, the highlights and their comments, as a search reads them."""
        texts = (
            text for highlight in self.highlights for text in (highlight.text, highlight.comment)
        )
        return "\n".join(filter(None, (self.note, *texts)))

    @property
    def is_kept(self) -> bool:
        return bool(self.bookmarked or self.tags or self.writing)

    def with_bookmark(self, on: bool) -> "Marks":
        at = self.bookmarked_at if self.bookmarked else time.time()
        return replace(self, bookmarked=on, bookmarked_at=at, dismissed=self.dismissed and not on)

    def with_dismissal(self, on: bool) -> "Marks":
        return replace(self, dismissed=on, bookmarked=self.bookmarked and not on)

    def with_tags(self, tags: Iterable[str]) -> "Marks":
        return replace(self, tags=_distinct([*self.tags, *tags]))

    def without_tags(self, tags: Iterable[str]) -> "Marks":
        gone = {tag.casefold() for tag in tags}
        return replace(self, tags=tuple(tag for tag in self.tags if tag.casefold() not in gone))

    def other(self, name: str) -> Other | None:
        return next(
            (other for other in self.others if other.name.casefold() == name.casefold()), None
        )

    def highlight(self, name: str) -> Highlight | None:
        return next((highlight for highlight in self.highlights if highlight.name == name), None)

    def with_highlights(self, highlights: Iterable[Highlight]) -> "Marks":
        """Add highlights. One that is here already stays, and gains the new one's comment."""
        by_name = {highlight.name: highlight for highlight in self.highlights}
        for new in highlights:
            old = by_name.get(new.name, new)
            by_name[new.name] = old._replace(comment=joined_notes(old.comment, new.comment))
        return replace(self, highlights=in_order(by_name.values()))

    def without_highlights(self, names: Container[str]) -> "Marks":
        return replace(self, highlights=tuple(h for h in self.highlights if h.name not in names))

    def with_comment(self, highlight: Highlight, comment: str) -> "Marks":
        """Set a highlight's comment. The highlight is added if it is not here."""
        commented = (self.highlight(highlight.name) or highlight)._replace(
            comment=comment, trouble=""
        )
        return self.without_highlights({commented.name}).with_highlights([commented])

    def joined_with(self, other: "Marks") -> "Marks":
        """Return both sets of marks in one, with nothing lost. A bookmark beats a dismissal."""
        joined = Marks.from_json(other.as_json() | self.as_json())
        return replace(
            joined,
            dismissed=joined.dismissed and not joined.bookmarked,
            tags=_distinct(self.tags + other.tags),
            note=joined_notes(self.note, other.note),
            highlights=self.with_highlights(other.highlights).highlights,
            others=by_name(other.others + self.others),
        )


UNMARKED = Marks()
Edit = Callable[[Marks], Marks]


def _distinct(tags: Iterable[str]) -> tuple[str, ...]:
    """Drop tags that differ from an earlier one only in letter case."""
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(tag.casefold(), tag)
    return tuple(spellings.values())


def tags_in(text: str) -> tuple[str, ...]:
    return _distinct(re.findall(r'[^\s,，#"“”][^\s,，"“”]*', one_line(text)))


def as_tag(name: str) -> str:
    """Return a name from another program as one tag: "To read" becomes "To-read"."""
    return "-".join(re.findall(r'[^\s,，"“”]+', one_line(name).lstrip('# ,，"“”')))


def edited(marks: Mapping[int, Marks], edits: Mapping[int, Edit]) -> dict[int, Marks]:
    """Return the marks of all marked rows after some edits."""
    result = dict(marks)
    for row, edit in edits.items():
        result[row] = edit(result.get(row, UNMARKED))
        if result[row] == UNMARKED:
            del result[row]
    return result


def bookmarked_rows(marks: Mapping[int, Marks]) -> list[int]:
    return sorted(row for row, marked in marks.items() if marked.bookmarked)


def rows_by_tag(marks: Mapping[int, Marks]) -> dict[str, list[int]]:
    """Return the rows of each tag, in alphabetical order of the tags."""
    spellings: dict[str, str] = {}
    rows: dict[str, dict[int, None]] = {}
    for row, marked in marks.items():
        for tag in marked.tags:
            rows.setdefault(spellings.setdefault(tag.casefold(), tag), {})[row] = None
    return {tag: list(rows[tag]) for tag in sorted(rows, key=str.casefold)}


class MarkChange(NamedTuple):
    """One paper's marks before and after an edit."""

    before: Marks
    after: Marks

    def reverted(self, now: Marks) -> Marks:
        """Return `now` without this change, but with whatever else has changed since."""
        before, after = self
        if now == after:
            return before
        untouched = {name for name, value in vars(now).items() if value == getattr(after, name)}
        if {"bookmarked", "dismissed"} <= untouched:
            untouched.update(_VERDICT)
        else:
            untouched.difference_update(_VERDICT)
        marks = replace(now, **{name: getattr(before, name) for name in untouched})
        added = after.without_tags(before.tags).tags
        removed = before.without_tags(after.tags).tags
        return replace(
            marks,
            tags=now.without_tags(added).with_tags(removed).tags,
            note=_reverted_note(now.note, before.note, after.note),
            highlights=self._reverted_highlights(now).highlights,
        )

    def _reverted_highlights(self, now: Marks) -> Marks:
        """Take back the changes to highlights. One that has a newer comment stays."""
        for new in self.after.highlights:
            old, current = self.before.highlight(new.name), now.highlight(new.name)
            if current and old:
                now = now.with_comment(
                    current, _reverted_note(current.comment, old.comment, new.comment)
                )
            elif current and current.comment == new.comment:
                now = now.without_highlights({current.name})
        kept = {highlight.name for highlight in self.after.highlights}
        return now.with_highlights(self.before.without_highlights(kept).highlights)


def joined_notes(note: str, other: str) -> str:
    """Return one note with the paragraphs of both, each only once."""
    if _says(note, other):
        return note
    if _says(other, note):
        return other
    known = set(note.split("\n\n"))
    new = (part for part in other.split("\n\n") if part not in known and not _says(note, part))
    return _paragraphs(note, *new)


def _says(note: str, part: str) -> bool:
    """Whether a line starts with just these words: "not relevant" does not say "relevant"."""
    endings = f"\n{note}".split(f"\n{part}")[1:]
    return not part or any(not ending[:1].isalnum() for ending in endings)


def rewritten(note: str, old: str, new: str) -> str:
    """Change one writer's text in a note from `old` to `new`, and keep all other text."""
    head, tail = _around(note, old) or (note, "")
    return _paragraphs(head, new, tail)


def _reverted_note(note: str, before: str, after: str) -> str:
    if before == after:
        return note
    if around := _around(note, after):
        head, tail = around
        is_there = _says(head, before) or _says(tail, before)
        return _paragraphs(head, "" if is_there else before, tail)
    if not after:
        return joined_notes(before, note)
    added = note.removeprefix(after)
    return (before + added).strip() if added != note and added[0].isspace() else note


def _around(note: str, part: str) -> tuple[str, str] | None:
    """Return what stands before and after some whole paragraphs, if the note has them."""
    head, found, tail = f"\n\n{note}\n\n".partition(f"\n\n{part}\n\n")
    return (head.strip("\n"), tail.strip("\n")) if part and found else None


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
