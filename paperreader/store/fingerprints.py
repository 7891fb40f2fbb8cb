"""Hashes by which a paper is recognised in another source. They are stored: never change them."""

import hashlib
import re

from paperreader.text.folding import fold, squeezed
from paperreader.text.markup import plain

_COMMAND = re.compile(r"\\[a-zA-Z]+|&#?\w+;")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != ".")
_SHORTEST_SENTENCE = 30
_MOST_SENTENCES = 16


def digest(data: str | bytes) -> int:
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    return int.from_bytes(hashlib.blake2b(raw, digest_size=7).digest())


def of_title(title: str) -> int:
    return of_squeezed_title(squeezed(plain(title)) or title)


def of_squeezed_title(letters: str) -> int:
    return digest(f"title:{letters}")


def of_event(event: str) -> int:
    return digest(f"event:{event}")


def of_abstract(abstract: str) -> tuple[int, ...]:
    """The whole text's hash, then its sentences', which outlast a revision."""
    text = fold(_COMMAND.sub("", abstract).replace("。", "."))
    sentences = text.encode(errors="ignore").translate(None, _PUNCTUATION).split(b".")
    whole = b"".join(sentences)
    if not whole:
        return ()
    long_ones = [sentence for sentence in sentences if len(sentence) >= _SHORTEST_SENTENCE]
    return digest(b"abstract:" + whole), *map(digest, long_ones[:_MOST_SENTENCES])
