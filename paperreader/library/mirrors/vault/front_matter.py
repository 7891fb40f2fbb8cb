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
    """Yield "NAME: VALUE" for each value or list item, by which we know it again."""
    for name, value in properties.items():
        items = [value] if isinstance(value, str | int) else value
        yield from (f"{name}: {item}" for item in items if item)


class PropertyHistory(NamedTuple):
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


def revised(text: str, properties: Properties, history: PropertyHistory) -> str:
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
    """Return each property's key and value as nodes.

    Nothing is built, so aliases cannot multiply.
    """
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
    text: str, name: str, key: Any, node: Any, value: Value, history: PropertyHistory
) -> list[_Edit]:
    """Return the edit that gives one property our value, or none if that is unsafe or needless."""
    items = _items(node)
    start = text.index(":", key.end_mark.index) + 1
    if not all(_is_text(item) and _is_simple(text, item, start) for item in items):
        return []
    theirs = [item for item in items if f"{name}: {item.value}" not in history.ours]
    old = [item.value for item in items]
    new = _new_items(name, old, value, history)
    if new == old or (theirs and name != "tags"):
        return []
    is_block = node.id == "sequence" and not node.flow_style
    end = items[-1].end_mark.index if is_block else max(start, node.end_mark.index)
    if _has_comment(text, items, start, end):  # it would be lost
        return []
    spelt = {item.value: text[item.start_mark.index : item.end_mark.index] for item in theirs}
    return [(start, end, _written(value if isinstance(value, str | int) else new, spelt))]


def _new_items(name: str, old: list[str], value: Value, history: PropertyHistory) -> list[str]:
    """Return a property's new items. The user's tags stay, and one that they took off stays off."""
    if isinstance(value, str | int):
        return [str(value)] if value else []
    if name != "tags":
        return list(value)
    kept = [tag for tag in old if tag in value or f"{name}: {tag}" not in history.ours]
    return kept + [
        tag for tag in value if tag not in old and f"{name}: {tag}" not in history.written
    ]


def _has_comment(text: str, items: list[Any], start: int, end: int) -> bool:
    """Whether a YAML comment stands between `start` and `end`, outside the items."""
    edges = [start, *(at.index for item in items for at in (item.start_mark, item.end_mark)), end]
    return any("#" in text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True))


def _is_simple(text: str, node: Any, start: int) -> bool:
    """Whether it is on one line, and neither an alias nor what one may stand for."""
    first, last = node.start_mark, node.end_mark
    return bool(first.index >= start and first.line == last.line and text[first.index] not in "&!")


def _written(value: Value, spelt: Mapping[str, str] = {}) -> str:
    """Return what follows the colon. Text is quoted, since parsers disagree about bare words."""
    if isinstance(value, str | int):
        return f" {json_text(value)}" if value else ""
    return "".join(f"\n  - {spelt.get(item) or json_text(item)}" for item in value)
