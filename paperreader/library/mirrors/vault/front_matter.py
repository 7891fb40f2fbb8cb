"""Our properties in a note's YAML. It is edited in place, so the user's own text stays as it is."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import yaml

from paperreader.cite.json_text import json_text

Value = str | int | Sequence[str]
# An empty value is no property.
Properties = Mapping[str, Value]
_Edit = tuple[int, int, str]


class UnreadableError(Exception):
    """It is not YAML, or not in a form that can be edited safely."""


def facts_in(properties: Properties) -> Iterator[str]:
    """Each thing that we write, to know it again: a value, or an item of a list."""
    for name, value in properties.items():
        items = [value] if isinstance(value, str | int) else value
        yield from (f"{name}: {item}" for item in items if item)


class History(NamedTuple):
    """What is known of the `facts_in` a note's properties."""

    # Those that we may change or remove. Any other value is the user's, or another library's.
    ours: Container[str]
    # Those that have been written. If one of them is missing, the user has deleted it.
    written: Container[str]


def values_in(text: str) -> dict[str, list[str]]:
    """Return the items of each property. Raises UnreadableError."""
    return {
        name: [item.value for item in _items(node) if _is_text(item)]
        for name, (_, node) in _nodes(text).items()
    }


def revised(text: str, properties: Properties, history: History) -> str:
    """Return the YAML with our properties brought up to date. Raises UnreadableError."""
    nodes = _nodes(text)
    edits: list[_Edit] = []
    added = ""
    for name, value in properties.items():
        if name in nodes:
            edits += _edits(text, name, *nodes[name], value, history)
        elif any(fact not in history.written for fact in facts_in({name: value})):
            added += f"{name}:{_written(value)}\n"
    result = text
    for start, end, new in sorted(edits, reverse=True):
        result = result[:start] + new + result[end:]
    if text and not nodes.keys() <= _nodes(result + added).keys():
        raise UnreadableError
    return result + added


def _nodes(text: str) -> dict[str, tuple[Any, Any]]:
    """Each property's key and value. Nothing is constructed, so aliases cannot multiply."""
    if not text:
        return {}
    try:
        root: Any = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UnreadableError from error
    if root and not (root.id == "mapping" and not root.flow_style):
        raise UnreadableError
    return {key.value: (key, value) for key, value in (root.value if root else ()) if _is_text(key)}


def _items(node: Any) -> list[Any]:
    return list(node.value) if node.id == "sequence" else [node] if node.value else []


def _is_text(node: Any) -> bool:
    return bool(node.id == "scalar")


def _edits(
    text: str, name: str, key: Any, node: Any, value: Value, history: History
) -> list[_Edit]:
    items = _items(node)
    start = text.index(":", key.end_mark.index) + 1
    if not all(_is_text(one) and _is_simple(text, one, start) for one in items):
        return []
    theirs = [one for one in items if f"{name}: {one.value}" not in history.ours]
    old = [one.value for one in items]
    if isinstance(value, str | int):
        new = [str(value)] if value else []
    elif name == "tags":  # the user's join ours, and one that they took off stays off
        new = [tag for tag in old if tag in value or f"{name}: {tag}" not in history.ours]
        new += [tag for tag in value if tag not in old and f"{name}: {tag}" not in history.written]
    else:
        new = list(value)
    if new == old or (theirs and name != "tags"):
        return []
    is_block = node.id == "sequence" and not node.flow_style
    end = items[-1].end_mark.index if is_block else max(start, node.end_mark.index)
    edges = [start, *(mark.index for one in items for mark in (one.start_mark, one.end_mark)), end]
    if any("#" in text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)):
        return []  # a comment would go with it
    spelt = {one.value: text[one.start_mark.index : one.end_mark.index] for one in theirs}
    return [(start, end, _written(value if isinstance(value, str | int) else new, spelt))]


def _is_simple(text: str, node: Any, start: int) -> bool:
    """Whether it is on one line, and neither an alias nor what one may stand for."""
    first, last = node.start_mark, node.end_mark
    return bool(first.index >= start and first.line == last.line and text[first.index] not in "&!")


def _written(value: Value, spelt: Mapping[str, str] = {}) -> str:
    """What follows the colon. Text is quoted, since readers disagree on what a bare word is."""
    if isinstance(value, str | int):
        return f" {json_text(value)}" if value else ""
    return "".join(f"\n  - {spelt.get(item) or json_text(item)}" for item in value)
