"""Reads RIS files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from paperreader.cite import ris_tags
from paperreader.cite.ris_tags import STANDING, TAGS, TYPES, as_one_line, as_text
from paperreader.domain.marks import UNMARKED, Marks, tags_in
from paperreader.domain.records import Entry, Skip
from paperreader.domain.reference import JOURNALS, ROLES, VARIABLES, Original
from paperreader.formats.fields import bibliography_entry
from paperreader.formats.input_file import InputFile
from paperreader.formats.listed_marks import with_listed_marks
from paperreader.formats.references import fullest_date, iso_date, page_range, reference_from
from paperreader.formats.tagged import tagged_records
from paperreader.spans import one_line, printable
from paperreader.text.markup import plain_line
from paperreader.text.names import Name, read_names

# This also matches the other spaces and longer dashes that word processors and web pages leave.
_TAG_LINE = re.compile(r"([A-Z][A-Z0-9]|[a-zA-Z][a-z0-9](?=  - ))[ \xa0\t]{1,3}[-–—][ \xa0]?(.*)")
_CSL_TYPES = {name: kind for kind, names in TYPES.items() for name in names}
_ONE_ON_EACH_LINE = ("KW", "UR", "SN", "AU", "A1", "A2")
_INITIALS = re.compile(r"[A-Z]\.?(?:[ -][A-Z]\.?){0,3}")
_FAMILY_AND_INITIALS = re.compile(rf"^((?:[^\s,.]{{2,}} )*[^\s,.]{{2,}}) ({_INITIALS.pattern})$")
_FILE_TAGS = ("L1", "L4")


class _Tags:
    """The values of one record, looked up by tag."""

    def __init__(self, fields: Sequence[tuple[str, str]]) -> None:
        self._values: dict[str, list[str]] = {}
        for tag, value in fields:
            self._values.setdefault(tag, []).append(value)

    def all(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self._values.get(tag, ()) if value]

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


def read(given: InputFile) -> Iterator[Entry]:
    for line, fields, is_ended in tagged_records(given, _TAG_LINE, ["TY"], "ER"):
        if is_ended:
            yield read_record(fields, f"line {line}")
        else:
            yield Skip(f"line {line}", "it has no ER line: the file may be cut off")


def read_record(fields: Sequence[tuple[str, str]], place: str) -> Entry:
    """Build a record from the (tag, value) pairs of one RIS record."""
    files = (line for tag, value in fields if tag in _FILE_TAGS for line in value.split("\n"))
    file_names = tuple(line.strip() for line in files)
    marks, fields = _carried_marks(_separate_values(fields))
    given = _Tags(fields)
    kind = given.first("TY").partition("\n")[0].upper()
    tags = ris_tags.tags_in(fields)
    links = [given.first("UR", "L2"), given.first("DO", "DI", "L3")]
    values = {
        "title": one_line(given.first("TI", "T1", "CT", "BT" if kind == "BOOK" else "")),
        "abstract": given.first(*TAGS["abstract"]),
        "keywords": [keyword for keyword in given.all("KW") if keyword not in tags],
        "pdf": given.first("L1"),
        **dict(zip(("url", "doi"), links, strict=True)),
    }
    names = {role: _names(given.all(*TAGS[role])) for role in ROLES}
    reference = reference_from(
        _variables(_CSL_TYPES.get(kind, kind and "document"), given), names, links
    )
    notes = ris_tags.notes_in(fields)
    marks = replace(marks, tags=tags_in(" ".join(tags)), note="\n\n".join(map(as_text, notes)))
    kept = tuple(
        (tag, _on_one_line(value) if value in notes else one_line(value))
        for tag, value in fields
        if tag != "TY"
    )
    # A numeric ID is not a key: it is only the record's position in the library that it came from.
    key = given.first("ID") if re.fullmatch(r"[^\W\d][\w:./+-]*", given.first("ID")) else ""
    original = Original(kind or "GEN", key, kept)
    entry = bibliography_entry(values, reference, "ris", original, marks, place)
    return entry if isinstance(entry, Skip) else entry._replace(file_names=file_names)


def _names(lines: Sequence[str]) -> list[Name | str]:
    """Read one name from each line. RIS has the family name first, and any initials last."""
    names: list[str] = []
    for line in map(plain_line, lines):
        if names and _INITIALS.fullmatch(line) and "," not in names[-1]:
            names[-1] += f", {line}"  # A database has split the name at its comma.
        else:
            names.append(_FAMILY_AND_INITIALS.sub(r"\1, \2", line))
    return read_names(names)


def _separate_values(fields: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Split the fields that list one value per line. Drop empty values and local file paths."""
    return [
        (tag, line)
        for tag, value in fields
        for line in (value.split("\n") if tag in _ONE_ON_EACH_LINE else [value])
        if line and (tag not in _FILE_TAGS or line.startswith("http"))
    ]


def _carried_marks(fields: Sequence[tuple[str, str]]) -> tuple[Marks, list[tuple[str, str]]]:
    """Return the highlights and colleagues' marks that we wrote as notes, and the other fields."""
    carried: dict[str, list[object]] = {}
    others = []
    for tag, value in fields:
        if tag == "N1" and (mark := ris_tags.mark_carried_by(value)):
            carried.setdefault(mark[0], []).append(mark[1])
        else:
            others.append((tag, value))
    return with_listed_marks(UNMARKED, carried), others


def _on_one_line(note: str) -> str:
    return as_one_line(as_text(note)) if "\n" in note else printable(note)


def _variables(kind: str, given: _Tags) -> dict[str, str]:
    """Convert the tags of a record to CSL variables. `kind` is its CSL type."""
    csl = {name: plain_line(given.first(*TAGS.get(name, ()))) for name in VARIABLES}
    csl["type"] = kind
    # Web of Science lists institutions in C3.
    is_proceedings = kind == "paper-conference" and not given.first("AN").startswith("WOS:")
    tags = "C3" if is_proceedings else "", "JF", *TAGS["container-title"][:-1]
    csl["container-title"] = plain_line(given.first(*tags))
    if kind in ("book", "thesis", "report"):
        series = given.first("T3") if kind == "thesis" else given.first("T3", "T2")
        csl |= {"container-title": "", "collection-title": plain_line(series), "page": ""}
    else:
        first = plain_line(given.first("SP", "C7"))
        csl["page"] = page_range(first, one_line(given.first("EP")))
    if kind in (*JOURNALS, "paper-conference", "chapter"):
        csl["number"] = csl["genre"] = ""  # the databases put other things there
    numbers = [number.split("(")[0].strip() for number in given.all("SN")]
    for name, pattern in (("ISSN", r"\d{4}-?\d{3}[\dX]"), ("ISBN", r"[\d -]{9,16}[\dX]")):
        csl[name] = next((number for number in numbers if re.fullmatch(pattern, number)), "")
    if kind == "report" and not (csl["ISSN"] or csl["ISBN"]):
        csl["number"] = csl["number"] or one_line(given.first("SN"))
    dates = given.all(*TAGS["issued"])
    csl["issued"] = fullest_date(*dates, " ".join(reversed(dates)))
    csl["accessed"] = iso_date(csl["accessed"])
    csl["note"] = next(filter(STANDING.fullmatch, given.all("N1")), csl["note"])
    return csl
