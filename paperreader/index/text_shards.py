"""The shards of the index of PDFs. A file is known there by its path, size and time."""

import json
import os
from pathlib import Path
from typing import NamedTuple

FIELD = "text"
# In a shard's folder: its files' stamps, each with why it could not be read; and Whoosh's index.
FILES, WORDS = "files.json", "words"


class Stored(NamedTuple):
    """A PDF's text in pieces, each of one block on one page."""

    # Of each piece's first word.
    positions: list[int]
    pages: list[int]
    texts: list[str]
    references: list[str]


def stamp_of(path: str) -> str | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return f"{found.st_size} {found.st_mtime_ns} {path}"


def files_in(shard: Path) -> dict[str, str]:
    return dict(json.loads((shard / FILES).read_bytes()))
