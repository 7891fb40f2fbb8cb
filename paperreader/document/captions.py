"""Recognises the labels of figures and tables at the start of a caption."""

import re

from paperreader.domain.document import BlockKind
from paperreader.text.labels import LABEL, label_from

_ENDS = re.compile(r"\s*(?:[:：|]|\.(?!\d)|[–—-] |$)")
_TABLES = ("Table", "Algorithm", "Listing")


def label_of(text: str) -> str:
    """Return the label that the text starts with, in a standard form such as "Figure 2"."""
    match = LABEL.match(text)
    return label_from(match) if match and not text[0].islower() else ""


def after_label(text: str) -> str:
    match = LABEL.match(text)
    return text[match.end() :] if match else text


def is_set_off(text: str) -> bool:
    """Whether punctuation follows the label, as in a caption, and not the rest of a sentence."""
    return bool(_ENDS.match(after_label(text)))


def kind_of(label: str) -> BlockKind:
    return "table" if label.startswith(_TABLES) else "figure"
