"""Reads JSON and JSON Lines one value at a time, so that a long list is never parsed whole."""

import json
import re
from collections.abc import Iterator
from typing import Any

from paperreader.formats import limits
from paperreader.formats.input_file import InputFile
from paperreader.system.errors import PaperReaderError

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def json_values(given: InputFile) -> Iterator[Any]:
    """Yield each top-level value of the file. For an array, yield each of its items."""
    with given.text() as source:
        # One emoji would make Python hold the whole text at four bytes a character.
        chunks = iter(lambda: source.read(1 << 20), "")
        text = "".join(
            [_NOT_ASCII.sub(lambda m: json.dumps(m[0])[1:-1], chunk) for chunk in chunks]
        )
    try:
        yield from _values(text)
    except RecursionError as error:
        raise limits.too_deep() from error
    except ValueError as error:
        cause = (
            f"{error.msg} at line {error.lineno}"
            if isinstance(error, json.JSONDecodeError)
            else error
        )
        raise PaperReaderError(
            f"{given.name} is not valid JSON, or is cut off: {cause}."
        ) from error


def _values(text: str) -> Iterator[Any]:
    at = _after_space(text, 0)
    while at < len(text):
        in_array = text[at] == "["
        at = _after_space(text, at + in_array)
        while not (in_array and text.startswith("]", at)):
            value, end = _DECODER.raw_decode(text, at)
            if text.count("[", at, end) + text.count("{", at, end) + in_array > limits.NESTING:
                _check_depth(value, limits.NESTING - in_array)
            yield value
            at = _after_space(text, end)
            if not in_array:
                break
            if not text.startswith((",", "]"), at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
            at = _after_space(text, at + (text[at] == ","))
        at = _after_space(text, at + in_array)


def _after_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _check_depth(value: Any, allowed: int) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(allowed):
        inner = (node.values() if isinstance(node, dict) else node for node in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise limits.too_deep()
