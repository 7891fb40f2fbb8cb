"""Papers as JSON: our own records, and CSL-JSON."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from paperreader.cite.citation import Warn, amended
from paperreader.domain.paper import Paper, work_of
from paperreader.domain.reference import ROLES, VARIABLES, csl_item, csl_values

_UNSAFE = re.compile(
    "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_CSL_NAMES = {
    name: [name] for name in ("title", *ROLES, *VARIABLES, "abstract", "keyword", "DOI", "URL")
} | {"eprint": ["archive", "archive_location"]}


def json_text(value: object, indent: int | None = 2) -> str:
    """Return JSON that is safe to print: even the control characters it allows are escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_list(values: Iterable[object]) -> Iterator[str]:
    opening = "[\n"
    for value in values:
        yield opening + textwrap.indent(json_text(value), "  ")
        opening = ",\n"
    yield "[]" if opening == "[\n" else "\n]"


def as_json(paper: Paper) -> dict[str, object]:
    return {
        "id": paper.id,
        "title": paper.title,
        "abstract": paper.abstract or None,
        "source_title": paper.source_title or None,
        "source_abstract": paper.source_abstract or None,
        "provisional_title": paper.provisional_title,
        "authors": list(paper.authors),
        "venue": paper.venue,
        "year": paper.year,
        "decision": paper.decision,
        "track": paper.track,
        "area": paper.area,
        "keywords": list(paper.keywords),
        "rating": paper.rating,
        "url": paper.url,
        "pdf_url": paper.pdf_url,
        "pdf_path": paper.pdf_path,
        "doi": paper.doi,
        "tldr": paper.tldr,
        "translation": paper.translation,
        "key": paper.key,
        "bookmarked": paper.bookmarked,
        "note": paper.note,
        **listed_marks(paper),
        "reference": paper.reference,
        "events": list(paper.events),
    }


def own_json(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    return json_list(map(as_json, papers))


def csl_json(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    return json_list(map(_marked_item, papers))


def _marked_item(paper: Paper) -> dict[str, Any]:
    work = work_of(paper)
    if original := paper.source_reference.originals.get("csl"):
        fields = amended(original, work, _CSL_NAMES, lambda name: [*csl_values(work, name).items()])
        item = {"id": paper.key, **dict(fields)}
        is_link = "://" in str(item["id"])  # Zotero's id is a link, and not a citation key.
        item |= {name: paper.key for name in ("id", "citation-key")[is_link:] if name in item}
    else:
        item = csl_item(work)
    if paper.tags:
        item["keyword"] = ", ".join(dict.fromkeys([*paper.keywords, *paper.tags]))
    if marks := {name: value for name, value in listed_marks(paper).items() if value}:
        item["custom"] = (item["custom"] if isinstance(item.get("custom"), dict) else {}) | marks
    return item | ({"annote": paper.note} if paper.note else {})


def listed_marks(paper: Paper) -> dict[str, list[Any]]:
    """Return the marks of which a paper can have several, as JSON."""
    return {
        "tags": list(paper.tags),
        "highlights": [highlight.as_json() for highlight in paper.highlights],
        "others": [other.as_json() for other in paper.others],
    }
