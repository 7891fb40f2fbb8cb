"""Citation keys in OpenReview's pattern: family name, year, the title's first word."""

import re
from collections.abc import Iterator
from itertools import count
from zlib import crc32

from anyascii import anyascii

from paperreader.domain.paper import Paper
from paperreader.text.names import last_name


def candidate_keys(paper: Paper) -> Iterator[str]:
    """Yield endless keys for a paper, the best first. The venue stands in for a missing author."""
    owner = _letters(last_name(paper.authors[0]) if paper.authors else paper.venue or "")
    first, *rest = paper.title.split()[:4] or [""]
    key = f"{owner or 'paper'}{paper.year or ''}{_title_letters(first)}"
    yield key
    longer = key
    for word in filter(None, map(_title_letters, rest)):
        longer += word
        yield longer
    for number in count(crc32(paper.id.encode()) % 100_000):
        yield f"{key}{number}"


def _title_letters(word: str) -> str:
    """OpenReview drops letters outside ASCII; we spell them only if none would be left."""
    return _letters(word.encode("ascii", "ignore").decode()) or _letters(word)


def _letters(word: str) -> str:
    spelled = anyascii("".join(char for char in word[:40] if char.isalpha()))
    return re.sub("[^a-z]", "", spelled.lower())[:32]
