"""Turns words into search terms: without endings, and with British and American spelling alike."""

import re
import threading
from functools import lru_cache

import Stemmer

from paperreader.text.folding import words

TERM_BYTES = 24
SPELLINGS = [
    (re.compile(r"(?<=\w{2}[iy])z(?=e|ing|ation|ab)"), "s"),
    (re.compile(r"(?<=\w{3})our(?=s?$|ed|ing|al|hood|ful|ab|ite)"), "or"),
    (re.compile(r"(?<=\w{2}[tb])re(?=[sd]?$)"), "er"),
    (re.compile(r"(?<=\w{3}log)ue(?=s?$)"), ""),
    (re.compile(r"(?:(?<=defen)|(?<=licen)|(?<=offen))c(?=e)"), "s"),
    (re.compile(r"^artefact"), "artifact"),
]
_MAY_DIFFER = re.compile(r"z|our|[tb]re|logue|nce|artef")
# The stemmer leaves the plural of an acronym alone: LLMs, GPUs.
ACRONYM_PLURAL = re.compile(r"^(.{2,}[^s]|[^aeiou][^aeious])s$")
_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()  # A Stemmer is not safe to share between threads.


def clipped(word: str, size: int = TERM_BYTES) -> str:
    """Shorten a word to at most `size` bytes of UTF-8."""
    return word if len(word) * 4 <= size else word.encode()[:size].decode(errors="ignore")


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str:
    """Return the search term for one folded word."""
    for pattern, spelling in SPELLINGS if _MAY_DIFFER.search(word) else ():
        word = pattern.sub(spelling, word)
    with _STEMMER_LOCK:
        stem: str = _STEMMER.stemWord(word)
    return clipped(ACRONYM_PLURAL.sub(r"\1", stem) if stem.endswith("s") else stem)


def terms(text: str) -> tuple[str, ...]:
    return tuple(map(term, words(text)))
