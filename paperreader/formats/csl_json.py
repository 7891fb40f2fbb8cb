"""Reads CSL-JSON items, as Zotero and pandoc write them."""

import re
from collections.abc import Mapping
from typing import Any

from paperreader.cite.ris_tags import TYPES
from paperreader.domain.marks import Marks, tags_in
from paperreader.domain.records import Entry
from paperreader.domain.reference import ROLES, VARIABLES, Original, Reference
from paperreader.formats.cells import keywords_in, line_in, names_in, numeral_in, source_in
from paperreader.formats.fields import bibliography_entry
from paperreader.formats.listed_marks import with_listed_marks
from paperreader.formats.references import iso_date, page_range, reference_from, type_named
from paperreader.text.markup import plain_line

_CSL_ONLY_FIELDS = ("issued", "container-title", "URL", "DOI", "citation-key")
_TYPES = (*TYPES, "article")
_OTHER_TYPES = {"post": "webpage", "post-weblog": "webpage", "entry-encyclopedia": "chapter"}


def is_item(value: Mapping[str, Any]) -> bool:
    """Whether a JSON object is a CSL item."""
    kind = value.get("type")
    has_csl_shape = (
        kind in _TYPES and "id" in value and not value.keys() & {"authors", "year", "url"}
    )
    has_csl_field = any(name in value for name in _CSL_ONLY_FIELDS)
    return isinstance(kind, str) and (has_csl_shape or has_csl_field)


def read_item(item: Mapping[str, Any], place: str) -> Entry:
    custom = item["custom"] if isinstance(item.get("custom"), dict) else {}
    tags = tags_in(source_in(custom.get("tags")))
    tag_keywords = keywords_in(list(tags))
    values = {name: item.get(name) for name in ("abstract", "URL", "DOI")}
    values["title"] = re.sub(
        r'<span class="nocase">(.*?)</span>', r"\1", source_in(item.get("title"))
    )
    values["keywords"] = [
        word for word in keywords_in(item.get("keyword")) if word not in tag_keywords
    ]
    key = line_in(item.get("citation-key")) or line_in(item.get("id"))
    original = Original(item["type"], "" if "://" in key else key, tuple(item.items()))
    marks = with_listed_marks(Marks(tags=tags, note=source_in(item.get("annote"))), custom)
    return bibliography_entry(values, reference_in(item), "csl", original, marks, place)


def reference_in(item: Mapping[str, Any]) -> Reference:
    """Return the citation data of a CSL item."""
    variables = {name: plain_line(line_in(item.get(name))) for name in VARIABLES}
    kind = _OTHER_TYPES.get(variables["type"], variables["type"])
    variables["type"] = kind if kind in _TYPES else type_named(kind) or "document"
    if variables["type"] == "paper-conference" and not variables["container-title"]:
        event = item.get("event-title") or item.get("event")
        variables["container-title"] = plain_line(line_in(event))
    variables |= {name: _date(item.get(name)) for name in ("issued", "accessed")}
    variables["page"] = page_range(variables["page"])
    variables["eprint"] = f"{line_in(item.get('archive'))}:{line_in(item.get('archive_location'))}"
    names = {role: names_in(item.get(role)) for role in ROLES}
    return reference_from(variables, names, [line_in(item.get(name)) for name in ("URL", "DOI")])


def _date(value: object) -> str:
    if not isinstance(value, dict):
        return iso_date(line_in(value))
    dates = value.get("date-parts")
    if isinstance(dates, list) and dates and isinstance(dates[0], list):
        return iso_date("-".join(map(numeral_in, dates[0])))
    return iso_date(line_in(value.get("raw") or value.get("literal")))
