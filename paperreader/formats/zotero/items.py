"""One item of Zotero's, with all that hangs on it, and the record that is made of it."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os.path import basename, isfile
from typing import Any, NamedTuple

from paperreader.cite.ris_tags import as_text
from paperreader.domain.highlights import Highlight, name_for
from paperreader.domain.marks import Marks, as_tag
from paperreader.domain.records import Entry, Record, Skip
from paperreader.formats import csl_json
from paperreader.formats.named_files import is_supplement
from paperreader.formats.zotero.facts import Creator, csl_item
from paperreader.spans import one_line, printable

_LINK = "zotero://select/library/items/"
_AUTOMATIC = 1
_EMPHASIS = re.compile(r"</?(?:b|i|sub|sup)>")


class Annotation(NamedTuple):
    """What the user has marked or written in Zotero's viewer."""

    text: str
    comment: str
    # It counts from 1. A web page or an e-book has none.
    page: int | None
    page_label: str
    # True if another viewer wrote it into the file, and Zotero only shows it.
    is_in_file: bool = False


def page_at(position: Any) -> int | None:
    """Return the page of an annotation's position, which is an object or the JSON of one."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        index = (json.loads(position) if isinstance(position, str) else position)["pageIndex"]
        return index + 1 if type(index) is int and index >= 0 else None
    return None


@dataclass
class File:
    """An attachment. `path` is empty for a link to the web."""

    title: str
    path: str
    is_pdf: bool
    annotations: list[Annotation] = field(default_factory=list)


@dataclass
class Item:
    """A work in Zotero. `type` and the names of `fields` are Zotero's own."""

    key: str
    type: str
    fields: dict[str, str] = field(default_factory=dict)
    creators: list[Creator] = field(default_factory=list)
    # The user's own tags, and the names of the collections that it is in.
    tags: list[str] = field(default_factory=list)
    # The tags that Zotero took from the publisher.
    keywords: list[str] = field(default_factory=list)
    # Each is HTML.
    notes: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)

    def add_tag(self, name: str, kind: object) -> None:
        """Add a tag of this kind, by Zotero's number for it. An automatic one is a keyword."""
        (self.keywords if kind == _AUTOMATIC else self.tags).append(name)

    @property
    def main_pdf(self) -> File | None:
        """The best of its PDFs: one that is here, is no supplement, and has been read."""
        return max(
            (file for file in self.files if file.is_pdf and file.path),
            key=lambda file: (
                isfile(file.path),
                not is_supplement(f"{file.title} {basename(file.path)}"),
                bool(file.annotations),
            ),
            default=None,
        )


def entry_of(item: Item, left_out: Counter[str]) -> Entry:
    """Return an item's record. What has no place in it is counted in `left_out`, by kind."""
    csl, unused = csl_item(item.type, item.fields, item.creators)
    csl |= {"custom": {"zotero": _LINK + item.key}} if item.key else {}
    csl |= {"keyword": "; ".join(item.keywords)} if item.keywords else {}
    name = one_line(str(csl.get("title", "")))[:60]
    entry = csl_json.read_item(csl, f"“{name}”" if name else f"item {item.key}".strip())
    if isinstance(entry, Skip):
        return entry
    pdf = item.main_pdf
    return entry._replace(
        paper=replace(entry.paper, marks=marks_of(item, left_out)),
        unused=unused,
        file_names=(pdf.path,) if pdf else (),
    )


def link_of(record: Record) -> str:
    """Return the link to the Zotero item that a record was made of, or "" if there is none."""
    original = record.paper.source_reference.originals.get("csl")
    custom = dict(original.fields).get("custom") if original else None
    return str(custom.get("zotero", "")) if isinstance(custom, dict) else ""


def marks_of(item: Item, left_out: Counter[str]) -> Marks:
    """Return an item's tags, notes and highlights.

    A highlight needs the main PDF. Those in other files become quotations in the note.
    """
    main = item.main_pdf
    notes = [printable(as_text(f"<div>{note}</div>")) for note in item.notes]
    left_out["pictures in notes"] += sum(note.count("<img ") for note in item.notes)
    highlights: Iterable[Highlight] = ()
    for file in item.files:
        # The import reads the others from the PDF itself.
        is_read = file is main and isfile(file.path)
        own = [one for one in file.annotations if not (one.is_in_file and is_read)]
        worded = [_as_text(one) for one in own if one.text or one.comment]
        left_out["drawings and pictures in PDFs"] += len(own) - len(worded)
        if file is main:
            highlights = _highlights(worded)
        else:
            left_out["further PDFs" if file.is_pdf else "web pages and other files"] += 1
            notes += (_quotation(one, file.title or basename(file.path)) for one in worded)
    marks = Marks(note="\n\n".join(filter(None, notes)))
    return marks.with_tags(filter(None, map(as_tag, item.tags))).with_highlights(highlights)


def _as_text(annotation: Annotation) -> Annotation:
    text, comment = (_EMPHASIS.sub("", words) for words in annotation[:2])
    return annotation._replace(text=one_line(text), comment=printable(comment).strip())


def _highlights(annotations: Sequence[Annotation]) -> Iterator[Highlight]:
    seen = Counter[str]()
    for order, (text, comment, page, label, _) in enumerate(annotations):
        page, words = page or 1, name_for(text)
        name = name_for(text, seen[words]) if text else name_for(comment, page)
        seen[words] += 1
        yield Highlight(name, text, page, comment, offset=order, page_label=one_line(label))


def _quotation(annotation: Annotation, file: str) -> str:
    text, comment, page, label, _ = annotation
    where = f"{file}, p. {label or page}" if label or page else file
    return f"{text and f'“{text}” '}({one_line(where)})\n{comment}".strip()
