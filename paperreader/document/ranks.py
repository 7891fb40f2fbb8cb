"""Decides which candidate headings are real, and gives each one its level."""

import re
from collections import Counter
from typing import NamedTuple

from paperreader.document.headings import Heading, look_of
from paperreader.document.style import BodyStyle

_ROMANS = (("II",), ("III",), ("IV",))
# In points. Font sizes that differ by less count as equal.
_SIZE_TOLERANCE = 0.4


class _Setting(NamedTuple):
    """How a heading is set: its font size and its look."""

    size: float
    look: str


def ranked(candidates: list[Heading], style: BodyStyle) -> list[Heading]:
    """Return the real headings, with their levels set.

    In a paper with numbered sections, a heading must be set like theirs, or be larger than the
    body.
    """
    settings = [_setting_of(heading, style) for heading in candidates]
    has_romans = sum(heading.number[:1] in _ROMANS for heading in candidates) > 1
    section = _section_setting(candidates, settings, has_romans)
    sizes = sorted({setting.size for setting in settings}, reverse=True)
    kept = []
    for heading, setting in zip(candidates, settings, strict=True):
        if heading.number and re.match("(?i)chapter|appendix", heading.text):
            heading.level = 1
        elif has_romans and heading.number and setting != section and not heading.is_certain:
            heading.level = _level_among_romans(heading)
        elif section and _is_lesser(heading, setting, section, style):
            continue
        heading.level = heading.level or _level_by_size(setting, section, sizes)
        kept.append(heading)
    return kept


def _setting_of(heading: Heading, style: BodyStyle) -> _Setting:
    first = heading.lines[0]
    return _Setting(round(first.size * 2) / 2, look_of(first, style))


def _section_setting(
    candidates: list[Heading], settings: list[_Setting], has_romans: bool
) -> _Setting | None:
    """Return how the numbered top-level headings are set, if the paper has them."""
    counts = Counter(
        setting
        for heading, setting in zip(candidates, settings, strict=True)
        if len(heading.number) == 1 and not (has_romans and _is_lettered(heading))
    )
    # Take the first that recurs, not the commonest: a bold numbered list may have more entries.
    return next((setting for setting, count in counts.items() if count > 1), None)


def _level_among_romans(heading: Heading) -> int:
    """Return the level in a paper that numbers its headings "II.", then "A.", then "1)"."""
    if _is_lettered(heading):
        return 2
    return 3 if heading.number[0].isdigit() else 1


def _level_by_size(setting: _Setting, section: _Setting | None, sizes: list[float]) -> int:
    """Return the level of an unnumbered heading. `sizes` are all headings', largest first."""
    if section:
        return 1 if setting.size >= section.size - _SIZE_TOLERANCE else 2
    return min(3, sizes.index(setting.size) + 1)


def _is_lettered(heading: Heading) -> bool:
    return bool(re.fullmatch("[A-Z]", ".".join(heading.number)))


def _is_lesser(heading: Heading, setting: _Setting, section: _Setting, style: BodyStyle) -> bool:
    """Whether a candidate is only the start of a paragraph, or an entry of a list."""
    if heading.is_certain or len(heading.number) > 1:
        return False
    if setting.size >= style.size * 1.08:
        return bool(heading.number) and setting.size < section.size - _SIZE_TOLERANCE
    is_run_in = not heading.number and heading.text[-1] in ".:"
    return is_run_in or (setting != section and setting.size <= section.size + _SIZE_TOLERANCE)
