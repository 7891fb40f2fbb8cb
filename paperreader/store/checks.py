"""Checking the JSON of a backup or of another device. What has a wrong shape raises `DAMAGE`."""

from dataclasses import replace
from typing import Any

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.records import Trust
from paperreader.spans import one_line
from paperreader.store.facts import check_facts, checked
from paperreader.store.records import SourcedRecord
from paperreader.text.identifiers import is_citation_key

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def checked_marks(given: Any) -> Marks:
    """Parse marks, and check the type of each field."""
    marks = Marks.from_json(given)
    for name, value in given.items():
        kind = type(getattr(UNMARKED, name))
        checked(value, {tuple: list, int: int | float}.get(kind, kind))
    checked(marks.writing, str)
    for other in marks.others:
        for value, kind in zip(other, (str, bool, str), strict=True):
            checked(value, kind)
    return replace(marks, tags=()).with_tags(one_line(checked(tag, str)) for tag in marks.tags)


def checked_trust(given: Any) -> dict[str, int]:
    return {name: int(Trust(level)) for name, level in checked(given, dict).items()}


def checked_number(given: Any, limit: int = 2**62) -> int:
    if type(given) is not int or abs(given) >= limit:
        raise ValueError(given)
    return given


def checked_key(given: Any) -> str:
    if not is_citation_key(checked(given, str)):
        raise ValueError(given)
    return str(given)


def checked_record(trust: int | None, origin: str, body: Any) -> SourcedRecord:
    """Parse a record, and check the type of each part."""
    check_facts(body["facts"])
    checked_marks(body.get("marks") or {})
    checked_trust(body.get("trust", {}))
    checked_key(body.get("key") or "none")
    for text in (body.get("id", ""), body.get("pdf", ""), *checked(body.get("events", []), list)):
        checked(text, str)
    for number in (body["facts"].get("year", 0), *checked(body.get("prints", []), list)):
        checked_number(number)
    return SourcedRecord.from_json(checked(origin, str), trust and Trust(trust), body)
