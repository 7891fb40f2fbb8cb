"""Limits on the size of an import. The largest real list is 91 MB."""

import re
from itertools import accumulate

FILE_BYTES = 500_000_000
NESTING = 100
FIELD_CHARACTERS = 200_000
# These two limits apply to Markdown and plain text.
LINE_CHARACTERS = 2_000_000
LINE_BRACKETS = 50_000


class TooLargeError(Exception):
    """The input exceeds a limit. The message completes a sentence that starts with its name."""


def too_many_bytes(verb: str = "is") -> TooLargeError:
    return TooLargeError(f"{verb} more than the limit of {FILE_BYTES // 10**6} MB")


def too_deep() -> TooLargeError:
    return TooLargeError(f"is nested deeper than the limit of {NESTING} levels")


def too_long(place: str) -> TooLargeError:
    return TooLargeError(
        f"has a field longer than the limit of {FIELD_CHARACTERS:,} characters, at {place}"
    )


def check_lines(text: str) -> None:
    """Raise TooLargeError if a line is too long or has too many brackets."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LINE_CHARACTERS or line.count("[") > LINE_BRACKETS:
            limit = f"{LINE_CHARACTERS:,} characters or {LINE_BRACKETS:,} brackets"
            raise TooLargeError(f"has more than the limit of {limit} on line {number}")
        if len(line) > FIELD_CHARACTERS and max(map(len, line.split("://"))) > FIELD_CHARACTERS:
            raise too_long(f"line {number}")


def check_brackets(text: str) -> None:
    """Reject deeply nested brackets: a Markdown parser looks ahead from each open one."""
    for paragraph in re.split(r"\n\s*\n|\n(?=[-*+|#]|\d+\.)", text):
        if paragraph.count("[") > NESTING:
            steps = (1 if sign == "[" else -1 for sign in re.findall(r"(?<!\\)[][]", paragraph))
            if (
                max(accumulate(steps, lambda depth, step: max(0, depth + step)), default=0)
                > NESTING
            ):
                raise too_deep()
