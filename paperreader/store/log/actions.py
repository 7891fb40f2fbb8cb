"""The things that a change can do to a paper. `Action` is the union of all of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

from paperreader.domain.marks import Other
from paperreader.text.identifiers import Kind


class Arrival(StrEnum):
    """How the record that brings a paper came into the library."""

    IMPORTED = "record"
    # Its import was taken back, but the user had kept the paper.
    KEPT = "kept"
    RESTORED = "restored"
    # It stands for a paper of format 1, which had no records.
    MIGRATED = "migrated"


class Use(IntEnum):
    """How far a citation key has left the program."""

    # It is in a table. It goes on working, though the paper may get a better one.
    LISTED = 0
    # It may be in a manuscript, so the paper keeps it.
    FIXED = 1
    # It is in a bibliography of the user's: the paper is backed up daily, and outlasts its venue.
    FILED = 2
    # The user has asked for it, so the paper also outlasts the import that brought it.
    CITED = 3


@dataclass(frozen=True)
class RecordAction:
    """The base of the actions that refer to a stored record by its number."""

    record: int
    # None for a backup's paper, which no source vouches for.
    trust: int | None


@dataclass(frozen=True)
class AddSource(RecordAction):
    """Add a paper, or merge the record into the paper that it matches."""

    arrival: Arrival = Arrival.IMPORTED
    # It is only half of a record, such as an abstract with no title, and makes no paper alone.
    is_part: bool = False
    # It is an entry of the user's own bibliography.
    is_filed: bool = False
    # Its marks must not bring back what the user has deleted.
    revives_nothing: bool = False


class Correct(RecordAction):
    """Merge the record's facts into one given paper."""


class KeepRecord(RecordAction):
    """Keep a source's record from a backup beside its paper. It changes no fact."""


@dataclass(frozen=True)
class UseKey:
    """Let a citation key name the paper. The paper goes by the key if it `is_main`."""

    key: str
    use: Use
    is_main: bool = False


@dataclass(frozen=True)
class AddAlias:
    """Let an id name the paper. It becomes the paper's own id if it `is_main`."""

    kind: Kind
    alias: str
    is_main: bool = False


@dataclass(frozen=True)
class AttachPdf:
    """Give the paper the PDF with this content. It `is_chosen` if the user attached it by hand."""

    digest: str
    name: str
    is_chosen: bool = False


@dataclass(frozen=True)
class AddFingerprints:
    """Let the paper be recognised by hashes that none of its records gives."""

    fingerprints: tuple[int, ...]


@dataclass(frozen=True)
class Remove:
    """Remove the paper. Paired devices do the same, unless the removal `is_local`."""

    # For each other device, the time of its latest change to the paper that had arrived.
    seen: Mapping[str, int]
    is_local: bool = False


class BringBack:
    """The user has undone a removal. This overrules another device's removal too."""


class AskFor:
    """The user has named the paper, by adding its link or by putting it in a hand-out."""


@dataclass(frozen=True)
class Settle:
    """A backup says that the user had deleted something from this field of the marks."""

    field: str
    # The checksums of the deleted paragraphs.
    replaces: tuple[int, ...]


@dataclass(frozen=True)
class SetMark:
    """Set a simple field of `Marks`, such as "bookmarked". None clears it."""

    name: str
    value: bool | float | str | None


@dataclass(frozen=True)
class SetTag:
    """Add a tag in this spelling, or take it off if there is none. `name` is in lower case."""

    name: str
    spelling: str | None


@dataclass(frozen=True)
class OrderTags:
    """Put the tags in this order. It adds and removes none."""

    tags: tuple[str, ...]


@dataclass(frozen=True)
class SetNote:
    """Write the note. Of the old text, only the paragraphs with these checksums are replaced."""

    text: str
    replaces: tuple[int, ...]


@dataclass(frozen=True)
class SetHighlight:
    """Write a highlight, or take it off if `fields` is empty. Its comment is merged like a note."""

    name: str
    fields: Mapping[str, Any]
    replaces: tuple[int, ...]


@dataclass(frozen=True)
class SetColleague:
    """Set or clear one colleague's marks. `name` is in lower case."""

    name: str
    marks: Other | None


TextAction = SetNote | SetHighlight
MarkAction = SetMark | SetTag | OrderTags | SetColleague | TextAction
Action = (
    AddSource | Correct | KeepRecord | UseKey | AddAlias | AttachPdf | AddFingerprints | Remove
    | BringBack | AskFor | Settle | MarkAction
)  # fmt: skip
