"""The shards of the index of PDFs. A file is known there by its path, size and time."""

import json
from pathlib import Path
from typing import NamedTuple

FIELD = "text"
# In a shard's folder: its files' stamps, each with why it could not be read; and Whoosh's index.
FILES, WORDS = "files.json", "words"


class Stored(NamedTuple):
    """A PDF's text in pieces, each of one block on one page."""

    # The position of each piece's first word.
    positions: list[int]
    pages: list[int]
    texts: list[str]
    references: list[str]


def files_in(shard: Path) -> dict[str, str]:
    """Return the stamp of each PDF in a shard, with why it could not be read, if so."""
    return dict(json.loads((shard / FILES).read_bytes()))
