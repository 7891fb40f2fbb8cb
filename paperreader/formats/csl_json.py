"""CSL-JSON items, as Zotero and pandoc write them."""

import re
from collections.abc import Mapping
from typing import Any

from paperreader.cite.ris_tags import TYPES
from paperreader.domain.marks import Marks, tags_in
from paperreader.domain.records import Entry
from paperreader.domain.reference import ROLES, VARIABLES, Original, Reference
from paperreader.formats.cells import keywords_in, line_in, names_in, numeral_in, source_in
from paperreader.formats.fields import own_entry
from paperreader.formats.listed_marks import with_listed_marks
from paperreader.formats.references import iso_date, page_range, reference_from, type_named
from paperreader.text.markup import plain_line

_SIGNS = ("issued", "container-title", "URL", "DOI", "citation-key")
_TYPES = (*TYPES, "article")
_OTHER_TYPES = {"post": "webpage", "post-weblog": "webpage", "entry-encyclopedia": "chapter"}


def is_item(value: Mapping[str, Any]) -> bool:
    kind = value.get("type")
    has_csl_shape = (
        kind in _TYPES and "id" in value and not value.keys() & {"authors", "year", "url"}
    )
    return isinstance(kind, str) and (has_csl_shape or any(name in value for name in _SIGNS))


def read_item(item: Mapping[str, Any], place: str) -> Entry:
    custom = item["custom"] if isinstance(item.get("custom"), dict) else {}
    tags = tags_in(source_in(custom.get("tags")))
    of_tags = keywords_in(list(tags))
    values = {name: item.get(name) for name in ("abstract", "URL", "DOI")}
    values["title"] = re.sub(
        r'<span class="nocase">(.*?)</span>', r"\1", source_in(item.get("title"))
    )
    values["keywords"] = [one for one in keywords_in(item.get("keyword")) if one not in of_tags]
    key = line_in(item.get("citation-key")) or line_in(item.get("id"))
    original = Original(item["type"], "" if "://" in key else key, tuple(item.items()))
    marks = with_listed_marks(Marks(tags=tags, note=source_in(item.get("annote"))), custom)
    return own_entry(values, reference_in(item), "csl", original, marks, place)


def reference_in(item: Mapping[str, Any]) -> Reference:
    found = {name: plain_line(line_in(item.get(name))) for name in VARIABLES}
    kind = _OTHER_TYPES.get(found["type"], found["type"])
    found["type"] = kind if kind in _TYPES else type_named(kind) or "document"
    if found["type"] == "paper-conference" and not found["container-title"]:
        found["container-title"] = plain_line(line_in(item.get("event-title") or item.get("event")))
    found |= {name: _date(item.get(name)) for name in ("issued", "accessed")}
    found["page"] = page_range(found["page"])
    found["eprint"] = f"{line_in(item.get('archive'))}:{line_in(item.get('archive_location'))}"
    names = {role: names_in(item.get(role)) for role in ROLES}
    return reference_from(found, names, [line_in(item.get(name)) for name in ("URL", "DOI")])


def _date(value: object) -> str:
    if not isinstance(value, dict):
        return iso_date(line_in(value))
    dates = value.get("date-parts")
    if isinstance(dates, list) and dates and isinstance(dates[0], list):
        return iso_date("-".join(map(numeral_in, dates[0])))
    return iso_date(line_in(value.get("raw") or value.get("literal")))
