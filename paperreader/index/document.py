"""What is indexed of a paper, and how much each part counts."""

from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from paperreader.domain.paper import Paper, standing
from paperreader.index.arrays import Integers
from paperreader.text.markup import plain


class Field(NamedTuple):
    """One searched part of a paper, and its weight in BM25F."""

    name: str
    weight: float
    # Fixed, not measured, so that a paper scores the same in whichever segment it lies.
    usual_length: int


FIELDS = (
    Field("title", 5.0, 11),
    Field("keyword", 3.0, 10),
    Field("abstract", 1.0, 190),
    Field("author", 1.5, 12),
    Field("area", 0.2, 6),
    Field("venue", 0.2, 3),
    Field("translation", 0.5, 350),
)
FIELD_NUMBERS = {field.name: number for number, field in enumerate(FIELDS)}
SATURATION = 1.5  # BM25's k1
PHRASE_SATURATION = 1.5
LENGTH_EFFECT = 0.85  # BM25's b
# An abstract names its subject first: its opening words count up to this much more, fading by
# 1/e over so many words.
OPENING_BONUS = 3.0
OPENING_WORDS = 50


def word_weights(fields: Integers, positions: Integers, lengths: Integers) -> NDArray[np.float64]:
    """Return what each occurrence of a word adds to its BM25F frequency."""
    weights = np.array([field.weight for field in FIELDS])[fields]
    usual = np.array([field.usual_length for field in FIELDS])[fields]
    opening = (
        OPENING_BONUS * np.exp(-positions / OPENING_WORDS) * (fields == FIELD_NUMBERS["abstract"])
    )
    found: NDArray[np.float64] = (
        weights * (1 + opening) / (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths / usual)
    )
    return found


def feature_worth(papers: NDArray[Any], masses: NDArray[Any], total: int) -> NDArray[np.float64]:
    """Rate how well terms mark a subject: rare but not unique, and prominent where they occur."""
    rarity = np.log((total + 1) / np.clip(papers, 1, total)) ** 1.25
    prominence = (masses + 0.2) / (papers + 2)
    worth: NDArray[np.float64] = rarity * prominence * np.maximum(papers - 1, 0.05) / (papers + 2)
    return worth


@lru_cache(maxsize=1 << 16)
def form_bit(word: str) -> int:
    """Hash a word's ending to one of eight bits.

    "evaluate" and "evaluates" get the same bit, and "evaluation" usually gets another.
    """
    singular = word.replace("z", "s").replace("ies", "y").rstrip("s")
    return 1 << crc32(singular.encode()) % 8


def passages(paper: Paper) -> tuple[tuple[str, ...], ...]:
    """Return the texts of each of the FIELDS. A phrase never runs from one text into the next."""
    translations = paper.translated_title, paper.translated_tldr, paper.translated_abstract
    return (
        () if paper.provisional_title else (paper.title,),
        tuple(map(plain, paper.keywords)),
        (paper.abstract or plain(paper.summary or ""), plain(paper.tldr or "")),
        paper.authors,
        (paper.area or "",),
        (standing(paper),),
        tuple(map(plain, filter(None, translations))),
    )
