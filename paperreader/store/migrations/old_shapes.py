"""Formats 1 and 2 stored some values by position. Here each gets its name."""

from collections.abc import Mapping, Sequence
from typing import Any

from paperreader.domain.marks import Marks
from paperreader.store.schema import FORMAT_1_FACTS

# These are as those formats had them, whatever the program's own types have become since.
_EVENT = ("session", "start", "end", "room", "position")
_NAME = ("family", "given", "suffix")
_LISTS = {"talks": _EVENT, "posters": _EVENT, "author": _NAME, "editor": _NAME, "translator": _NAME}
_ENTRY = ("type", "key", "fields", "stated", "overruled", "preamble")
_POST = ("kind", "author", "depth", "scores", "sections")
# The kind of alias that format 1 gave to a merged copy's key.
_OLD_KEY = 6
_CITED = 2


def _named(names: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(names, values, strict=True))


def facts_by_name(facts: Mapping[str, Any]) -> dict[str, Any]:
    result = {**facts}
    for name, value in facts.items():
        if name in _LISTS:
            result[name] = [_named(_LISTS[name], item) for item in value]
        elif name.startswith("original:"):
            result[name] = _named(_ENTRY, value)
    return result


def body_by_name(body: Mapping[str, Any]) -> dict[str, Any]:
    return {**body, "facts": facts_by_name({**body["facts"]})}


def marks_by_name(values: Sequence[Any]) -> Marks:
    bookmarked, dismissed, read, tags, note, at = values
    marks = Marks(bool(bookmarked), bool(dismissed), bool(read), note=note, bookmarked_at=at)
    return marks.with_tags(tags)


def post_by_name(values: Sequence[Any]) -> dict[str, Any]:
    return _named(_POST, values)


def backup_entry(entry: Any, format: int) -> dict[str, Any]:
    """Convert one paper of an old backup to the shape of format 3."""
    if format == 1:
        entry = _as_format_2(entry)
    paper = {**entry["paper"]}
    if not paper.keys() >= {*FORMAT_1_FACTS}:
        raise ValueError(paper)
    marks = {name: value for name, value in {**paper.pop("marks")}.items() if value}
    marks |= {name: True for name in ("bookmarked", "dismissed", "read") if name in marks}
    records = [_named(("trust", "origin", "body"), record) for record in entry["records"] or ()]
    return {
        "paper": facts_by_name(paper) | {"marks": marks},
        "other_facts": facts_by_name({**(entry["reference"] or {})}),
        "trust": entry["trust"],
        "aliases": [_named(("kind", "id"), alias) for alias in entry["aliases"]],
        "keys": [_named(("key", "use"), key) for key in entry["keys"]],
        "records": [record | {"body": body_by_name(record["body"])} for record in records],
    }


def _as_format_2(entry: Any) -> dict[str, Any]:
    digits = _named(FORMAT_1_FACTS, entry["trust"])
    keys = [entry["paper"]["key"]] if entry["pinned"] else []
    keys += [alias for kind, alias in entry["aliases"] if kind == _OLD_KEY]
    return {
        "paper": entry["paper"],
        "reference": None,
        "trust": {name: int(digit) * 10 for name, digit in digits.items() if digit != "0"},
        "aliases": [alias for alias in entry["aliases"] if alias[0] != _OLD_KEY],
        "keys": [(key, _CITED) for key in keys],
        "records": None,
    }
