"""Which fields of the user's own BibTeX, RIS and CSL entries are private."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from paperreader.cite import bibtex_fields, ris_tags
from paperreader.domain.marks import Marks
from paperreader.domain.privacy import Private
from paperreader.text.markup import plain

Field = tuple[str, Any]

# Reference managers give these names to what their user adds to an entry.
_NAMES = {
    "bibtex": {
        Private.NOTES: r"annot.*|comment.*|review|notes|remarks?|summary|mynotes?|"
        r"private.*|personal.*|research.?notes?|priority|ranking|rating|read|readstatus|relevance",
        Private.TAGS: r"groups|.*tags?|mendeley-groups|collections?|folders?",
        Private.PATHS: "|".join(f"{start}.*" for start in bibtex_fields.PATH_FIELDS),
    },
    "ris": {Private.NOTES: r"N1|RN|U\d|AV|RP", Private.TAGS: "LB"},
    "csl": {Private.NOTES: "annote|custom|notes", Private.TAGS: "tags", Private.PATHS: "file"},
}
# These hold a link, so anything else in them is a file on the user's machine.
_LINK_FIELDS = ("pdf", "L1", "L2", "L4")
_WEB_LINK = re.compile(r"(?i)[{\"\s]*(?:\\url\{)?(?:https?:|ftp:|www\.)")
_LOCAL_PATH = re.compile(
    r"(?i)[{\"\s:]*(?:\\url\{)?(?:file:|internal-pdf:|~[/\\]|/[^/\s]+/|[a-z]\\?:[/\\]|\\\\\w)"
)
# Within a sentence, only a path into the user's own folders is sure to be one.
_MENTIONED_PATH = re.compile(r"(?i)[\s{(](?:file://|~/|/(?:home|users)/\w|[a-z]:[/\\]+users\b)")
# A title may look like a path, as in "/r/science/ and its readers".
_PROSE_FIELDS = ("title", "abstract", "TI", "T1", "AB", "N2")


def kind_of(notation: str, field: Field) -> Private:
    """Return the kind of private data in one field, or NOTHING if it is part of the citation."""
    name, value = field[0], str(field[1])
    if name == "N1" and ris_tags.STANDING.fullmatch(value):
        return Private.NOTHING
    for kind, names in _NAMES[notation].items():
        if re.fullmatch(names, name):
            return kind
    if name in _LINK_FIELDS:
        return Private.NOTHING if _WEB_LINK.match(value) else Private.PATHS
    is_path = name not in _PROSE_FIELDS and has_local_path(value)
    return Private.PATHS if is_path else Private.NOTHING


def has_local_path(text: str) -> bool:
    """Whether this text is, or mentions, the path of a file on the user's machine."""
    return bool(_LOCAL_PATH.match(text) or _MENTIONED_PATH.search(text))


def fields_limited_to(
    allowed: Private, notation: str, fields: Sequence[Field], marks: Marks
) -> tuple[Field, ...]:
    """Return an entry's fields without the private ones that are not allowed.

    An import copies some fields into the paper's note and tags. Such a field stays only while
    `marks` still has its text, so that what the user has deleted never comes out again.
    """
    current = _STILL_MARKED[notation](fields, marks)
    return tuple(field for field in current if kind_of(notation, field) in allowed)


def _current_bibtex_fields(fields: Sequence[Field], marks: Marks) -> Iterator[Field]:
    for name, value in fields:
        is_copied = bibtex_fields.NOTE_FIELD.fullmatch(name)
        if not is_copied or (marks.note and plain(value[1:-1].strip()) == marks.note):
            yield name, value


def _current_ris_fields(fields: Sequence[Field], marks: Marks) -> Iterator[Field]:
    notes = ris_tags.notes_in(fields)
    deleted_notes = {note for note in notes if ris_tags.as_text(note) not in marks.note}
    deleted_tags = set(ris_tags.tags_in(fields)).difference(marks.tags)
    deleted = {"N1": deleted_notes, "RN": deleted_notes, "KW": deleted_tags, "LB": deleted_tags}
    return ((name, value) for name, value in fields if value not in deleted.get(name, ()))


def _current_csl_fields(fields: Sequence[Field], _marks: Marks) -> Iterator[Field]:
    """Leave out all that became a mark, since the writer adds the marks as they are now."""
    custom = dict(fields).get("custom")
    tags = custom.get("tags") if isinstance(custom, dict) else None
    for name, value in fields:
        if name == "custom" and isinstance(value, dict):
            value = {key: value[key] for key in value if key not in CSL_CUSTOM_MARKS}
        elif name == "keyword" and tags:
            value = ", ".join(word for word in _words_in(value) if word not in _words_in(tags))
        if name != "annote" and (value or name not in ("custom", "keyword")):
            yield name, value


def _words_in(value: object) -> list[str]:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return [word.strip() for word in re.split("[,;]", text)]


# We write these marks into a CSL item's `custom`.
CSL_CUSTOM_MARKS = ("tags", "highlights", "others")
_STILL_MARKED = {
    "bibtex": _current_bibtex_fields,
    "ris": _current_ris_fields,
    "csl": _current_csl_fields,
}
