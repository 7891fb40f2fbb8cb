"""RIS, for reference managers."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from paperreader.cite.citation import Fields, Warn, amended, separated
from paperreader.cite.ris_tags import STANDING, TAGS, TYPES, as_one_line, as_text, note_carrying
from paperreader.domain.paper import Paper, work_of
from paperreader.domain.reference import Work
from paperreader.spans import one_line, printable
from paperreader.text.names import Name


def ris(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    return separated(map(_record, papers), "\n\n")


def _record(paper: Paper) -> str:
    work = work_of(paper)
    # RIS has no preprints. Zotero would take a generic record for a journal's article.
    kind = TYPES.get("manuscript" if work.type == "article" else work.type, ["GEN"])[0]
    written = partial(_written, paper, work)
    if original := paper.source_reference.originals.get("ris"):
        kind = original.type if original.stands_for("type") else kind
        fields = amended(original, work, TAGS, written)
    else:
        fields = [field for name in TAGS if name in work.stated for field in written(name)]
    key = [] if "ID" in dict(fields) else [("ID", paper.key)]
    files = [("L1", _file(path)) for path in paper.pdf_paths]
    lines = [("TY", kind), *key, *fields, *files, *_marks(paper, fields), *_marks_as_notes(paper)]
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - "


def _file(path: str) -> str:
    """Return the path, or a file: link if the path cannot be written on one line."""
    return path if path.isprintable() else Path(path).as_uri()


def _marks(paper: Paper, fields: Fields) -> Fields:
    """Reference managers take tags from KW. LB tells which of those are not the authors' own."""
    tags = [(name, one_line(tag)) for name in ("KW", "LB") for tag in paper.tags]
    note = printable(paper.note or "")
    for tag, value in fields:
        note = note.replace(as_text(value), "", 1).strip() if tag in ("N1", "RN") else note
    # Beside a database's own notes, the user's is a research note.
    return [
        *(field for field in tags if field not in fields),
        ("RN" if "N1" in dict(fields) else "N1", as_one_line(note)),
    ]


def _marks_as_notes(paper: Paper) -> Fields:
    notes = [
        note_carrying("highlights", highlight.as_json(), printable(str(highlight)))
        for highlight in paper.highlights
    ]
    notes += [
        note_carrying("others", other.as_json(), printable(str(other))) for other in paper.others
    ]
    return [("N1", note) for note in notes]


def _written(paper: Paper, work: Work, variable: str) -> Fields:
    value, tag = one_line(work.get(variable)), TAGS[variable][0]
    if variable in work.names:
        return [(tag, _name(name)) for name in work.names[variable]]
    if variable == "keyword":
        return [(tag, one_line(keyword)) for keyword in paper.keywords]
    if variable == "page" and value.count("-") == 1:
        return list(zip(("SP", "EP"), value.split("-"), strict=True))
    if variable in ("issued", "accessed"):
        date = "/".join(f"{part:02}" for part in work.date(variable))
        is_exact = variable == "issued" and "/" in date
        return [(tag, date[:4]), ("DA", date)] if is_exact else [(tag, date)]
    if variable == "container-title" and work.type == "paper-conference":
        return [(tag, value), ("C3", value)]  # Zotero reads T2 as the meeting's name
    if variable == "note" and STANDING.fullmatch(value):
        return [("N1", value)]
    return [(tag, f"arXiv:{value}" if variable == "eprint" else value)]


def _name(name: Name) -> str:
    """Write a name. An organisation's ends with a comma, so that it is not read as a person's."""
    is_organisation = not name.given and " " in name.family
    return one_line(", ".join(filter(None, name)) + ("," if is_organisation else ""))
