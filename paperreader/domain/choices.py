"""Counted values that papers can be filtered by."""

import re
from typing import NamedTuple


class Choice(NamedTuple):
    """A value that papers can be filtered by, and the query text that does it."""

    facet: str
    label: str
    clause: str
    papers: int
    seen: int = 0


class Chart(NamedTuple):
    title: str
    bars: list[Choice]


def clause(field: str, value: str) -> str:
    """The part of a query that asks for this value."""
    value = " ".join(re.sub(r'["“”]', " ", value).split())
    return f"{field}:{value}" if re.fullmatch(r"[\w.]+|[\d-]+", value) else f'{field}:"{value}"'
