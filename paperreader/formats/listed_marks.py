"""Reads the highlights and colleagues' marks that our own exports list."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from paperreader.domain.highlights import Highlight, name_for
from paperreader.domain.marks import Marks, Other, by_name
from paperreader.formats.cells import line_in, source_in
from paperreader.spans import one_line, printable


def with_listed_marks(marks: Marks, given: Mapping[str, Any]) -> Marks:
    """Add the `highlights` and `others` of an exported paper."""
    marks = replace(marks, others=by_name(_others(given.get("others"))))
    return marks.with_highlights(_highlights(given.get("highlights")))


def _objects(given: Any) -> list[dict[str, Any]]:
    if isinstance(given, str):  # a spreadsheet's cell has the list as JSON
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    return [item for item in given if isinstance(item, dict)] if isinstance(given, list) else []


def _others(given: Any) -> Iterator[Other]:
    for other in _objects(given):
        if name := line_in(other.get("name")):
            yield Other(name, other.get("bookmarked") is True, source_in(other.get("note")))


def _highlights(given: Any) -> Iterator[Highlight]:
    """Read exported highlights. An export has their words, but not the words around them."""
    seen = Counter[str]()
    for listed in _objects(given):
        text, page = one_line(source_in(listed.get("text"))), listed.get("page")
        page = page if type(page) is int and page > 0 else None
        comment = printable(source_in(listed.get("comment")))
        if text or comment:
            name = name_for(text, seen[text]) if text else name_for(comment, page or 0)
            yield Highlight(name, text, page, comment, page_label=line_in(listed.get("page_label")))
            seen[text] += 1
