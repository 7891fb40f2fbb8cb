"""Reads and writes a font's table from codes to Unicode. Both are in hexadecimal digits."""

import re
from collections.abc import Iterator, Mapping

_SECTION = re.compile(r"(?:(\d{1,9})\s+)?beginbf(char|range)(.*?)(?:endbf|\Z)", re.DOTALL)
_HEX = r"<([0-9A-Fa-f]{1,32})>\s*"
_ONE, _RANGE = re.compile(_HEX * 2), re.compile(rf"{_HEX * 2}(?:{_HEX}|\[([^\]\[]*)\])")
_MOST_ENTRIES = 1 << 16


def mended_entries(table: str) -> dict[str, str]:
    """Return the entries of a table that pdfium would ignore. Return none if it is sound."""
    entries: dict[str, str] = {}
    is_sound = True
    for count, kind, body in _SECTION.findall(table):
        found = (_ONE if kind == "char" else _RANGE).findall(body)
        is_sound &= count.lstrip("0") == str(len(found)).lstrip("0")
        for item in found:
            is_sound &= kind == "char" or _is_sound_range(*item)
            if len(entries) < _MOST_ENTRIES:
                entries.update([item] if kind == "char" else _range(*item))
    return {} if is_sound else entries


def _is_sound_range(first: str, last: str, start: str, listed: str) -> bool:
    """Whether its codes differ only in their last byte, and a list has a value for each."""
    count = int(last, 16) - int(first, 16) + 1
    return first[:-2].lower() == last[:-2].lower() and (bool(start) or listed.count("<") == count)


def _range(first: str, last: str, start: str, listed: str) -> Iterator[tuple[str, str]]:
    codes = range(int(first, 16), int(last, 16) + 1)[:_MOST_ENTRIES]
    counted = (f"{int(start, 16) + step:0{len(start)}x}" for step in range(len(codes)))
    for code, value in zip(codes, counted if start else re.findall(_HEX, listed), strict=False):
        yield f"{code:0{len(first)}x}", value


def written_table(entries: Mapping[str, str]) -> bytes:
    lines = (f"1 beginbfchar <{code}> <{value}> endbfchar" for code, value in entries.items())
    return "\n".join(["begincmap", *lines, "endcmap"]).encode()
