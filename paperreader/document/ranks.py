"""Of the lines that look like headings, which are, and of what level."""

import re
from collections import Counter
from typing import NamedTuple

from paperreader.document.headings import Heading, look_of
from paperreader.document.style import Style


class _Setting(NamedTuple):
    size: float
    look: str


def ranked(found: list[Heading], style: Style) -> list[Heading]:
    """Beside numbered sections, a heading must be set as theirs are, or larger than the text."""
    settings = [
        _Setting(round(one.lines[0].size * 2) / 2, look_of(one.lines[0], style)) for one in found
    ]
    has_romans = sum(one.number[:1] in (("II",), ("III",), ("IV",)) for one in found) > 1
    counts = Counter(
        setting
        for one, setting in zip(found, settings, strict=True)
        if len(one.number) == 1 and not (has_romans and _is_lettered(one))
    )
    # The first that recurs, since a numbered list in bold may have more entries than the paper.
    section = next((setting for setting, count in counts.items() if count > 1), None)
    sizes = sorted({setting.size for setting in settings}, reverse=True)
    kept = []
    for one, setting in zip(found, settings, strict=True):
        if one.number and re.match("(?i)chapter|appendix", one.text):
            one.level = 1
        elif has_romans and one.number and setting != section and not one.is_certain:
            one.level = 2 if _is_lettered(one) else 3 if one.number[0].isdigit() else 1
        elif (
            section
            and len(one.number) < 2
            and not one.is_certain
            and _is_lesser(one, setting, section, style)
        ):
            continue
        if not one.level and section:
            one.level = 1 if setting.size >= section.size - 0.4 else 2
        one.level = one.level or min(3, sizes.index(setting.size) + 1)
        kept.append(one)
    return kept


def _is_lettered(heading: Heading) -> bool:
    return bool(re.fullmatch("[A-Z]", ".".join(heading.number)))


def _is_lesser(heading: Heading, setting: _Setting, section: _Setting, style: Style) -> bool:
    """Whether it is only the start of a paragraph, or the entry of a list."""
    if setting.size >= style.size * 1.08:
        return bool(heading.number) and setting.size < section.size - 0.4
    is_run_in = not heading.number and heading.text[-1] in ".:"
    return is_run_in or (setting != section and setting.size <= section.size + 0.4)
