"""Splits a file of tagged lines, such as RIS, into records."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperreader.formats import limits
from paperreader.formats.input_file import InputFile
from paperreader.spans import printable


class Tagged(NamedTuple):
    """One record: its line number, its (tag, value) pairs, and whether it has an end tag."""

    line: int
    # A value that continues over several lines includes all of them.
    fields: list[tuple[str, str]]
    is_ended: bool


def tagged_records(
    given: InputFile, tag_line: re.Pattern[str], openers: Sequence[str], last: str = ""
) -> Iterator[Tagged]:
    """Yield the records of a file. `tag_line` captures a tag and its value.

    A record starts with one of the `openers`, and ends with the tag `last` if the format has one.
    """
    fields: list[tuple[str, list[str]]] = []
    start, size, seen = 0, 0, set[str]()

    def record(is_ended: bool) -> Tagged:
        return Tagged(start, [(tag, "\n".join(lines).strip()) for tag, lines in fields], is_ended)

    with given.text() as text:
        for number, line in enumerate(text, 1):
            line = re.sub(r"^(.{2,3})\xa0", r"\1 ", printable(line).strip())
            match = tag_line.match(line)
            tag = match[1].upper() if match else ""
            is_after_gap = len(seen) > 2 and fields[-1][1][-1] == "" and bool(fields[-1][1][1:])
            opens_next = (tag == openers[0] and tag in seen) or (is_after_gap and tag in openers)
            if fields and tag and (tag == last or opens_next):
                yield record(is_ended=tag == last)
                fields, seen = [], set()
            if match and tag != last:
                start, size = start if fields else number, 0
                fields.append((tag, [match[2] or ""]))
                seen.add(tag)
            elif fields:
                fields[-1][1].append(line)
            if fields and (size := size + len(line) + 1) > limits.FIELD_CHARACTERS:
                raise limits.too_long(f"line {number}")
    if fields:
        yield record(is_ended=False)
