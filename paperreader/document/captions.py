"""The labels of figures and tables, at the start of a caption and within the text."""

import re

from paperreader.domain.document import BlockKind
from paperreader.text.labels import LABEL, label_from

_ENDS = re.compile(r"\s*(?:[:：|]|\.(?!\d)|[–—-] |$)")
_TABLES = ("Table", "Algorithm", "Listing")


def label_of(text: str) -> str:
    """Such as "Figure 2", if the text starts with that, however it is spelt."""
    found = LABEL.match(text)
    return label_from(found) if found and not text[0].islower() else ""


def after_label(text: str) -> str:
    found = LABEL.match(text)
    return text[found.end() :] if found else text


def is_set_off(text: str) -> bool:
    """Whether the label at its start is followed as a caption's is, and not as a subject is."""
    return bool(_ENDS.match(after_label(text)))


def kind_of(label: str) -> BlockKind:
    return "table" if label.startswith(_TABLES) else "figure"
