"""Telling headings from other lines: by their look, their numbers, and the file's outline."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paperreader.document.page import Line
from paperreader.document.style import Style, is_next, share_of
from paperreader.text.folding import squeezed
from paperreader.text.spans import Look

_NUMBER = re.compile(
    r"(?:(?i:appendix|chapter) ([A-Z]|\d{1,2})\b[.:]?"
    r"|第 ?(\S{1,3}) ?[章节]|([一二三四五六七八九十])、"
    r"|((?:[A-Z]|\d{1,2})(?:\.\d{1,2}){0,3}|[IVX]{1,5})(?:[.)]? |\.(?=[A-Z][a-z])|(?=[一-鿿])))"
)
REFERENCES = re.compile(
    r"(?i)(?:\w{1,4}\.? |acknowledg\w+ and )?(?:references?|bibliography|literature cited"
    r"|works cited|参 ?考 ?文 ?献(?: ?[(（]references)?)\W*"
)
_USUAL = re.compile(
    rf"{REFERENCES.pattern}|(?:abstract|introduction|background|(?:materials and )?methods|results"
    r"|discussion|conclusions?|acknowledge?ments?|appendi(?:x|ces)|contents|limitations"
    r"|supplement\w* \w+|(?:ethics|impact|reproducibility) statement|author contributions"
    r"|摘 ?要|致 ?谢)\W*"
)
_MOST_LINES, _LONGEST = 3, 200


class Bookmark(NamedTuple):
    """An entry of the file's outline."""

    title: str
    level: int
    page: int


@dataclass
class Heading:
    lines: list[Line]
    level: int
    # Its number's parts, if it has one.
    number: tuple[str, ...] = ()
    is_certain: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def _look(line: Line, style: Style) -> str:
    """What sets it apart from the body, if anything."""
    if share_of(line, Look.BOLD) > 0.85:
        return "bold"
    letters = "".join(run.text for run in line.runs if not run.font.is_maths)
    if sum(map(str.isupper, letters)) > 4 * sum(map(str.islower, letters)) + 3:
        return "capitals"
    if line.size > style.size * 1.08:
        return "large"
    if share_of(line, Look.ITALIC) > 0.85:
        return "italic"
    fonts = {run.font.name for run in line.runs if len(run.text) > 2 and not run.font.is_maths}
    is_other = fonts and style.font not in fonts and not any(run.font.look for run in line.runs)
    return "font" if is_other else ""


def _number(line: Line) -> tuple[str, ...]:
    found = _NUMBER.match(line.text)
    if not found or line.runs[0].baseline < line.baseline - 0.2 * line.size:  # a footnote's mark
        return ()
    number, rest = next(filter(None, found.groups())), line.text[found.end() :].strip()
    is_word = found[0] in ("A ", "I ") and line.runs[0].text != number
    has_name = re.search(r"[^\W\d_]{2}", rest) or not found[4]
    return tuple(number.split(".")) if has_name and not is_word else ()


def may_be_heading(line: Line, style: Style) -> bool:
    is_named = bool(_number(line) or _USUAL.fullmatch(line.text))
    is_plain = line.gaps <= 1 and line.size > style.size * 0.85
    return is_named and is_plain and bool(_look(line, style))


def find_headings(
    lines: Sequence[Line], style: Style, outline: Sequence[Bookmark]
) -> dict[Line, Heading]:
    """By their first lines. `lines` are those of the whole body, in reading order."""
    marks: dict[int, dict[str, int]] = {}
    for mark in outline:
        marks.setdefault(mark.page, {})[_bare(mark.title)] = mark.level
    found: list[Heading] = []
    for place, line in enumerate(lines):
        if found and line in found[-1].lines:
            continue
        above = lines[place - 1] if place else None
        is_apart = not (above and above.page == line.page and is_next(above, line, style))
        is_apart = is_apart or bool(found and above is found[-1].lines[-1])
        is_apart = is_apart or bool(above and abs(above.size - line.size) > 1)
        is_apart = is_apart or bool(
            REFERENCES.fullmatch(line.text) or (above and _is_plainly_numbered(above, line))
        )
        if is_apart and len(line.text) < _LONGEST:
            own = lines[place : place + _MOST_LINES + 1]
            if heading := _marked(own, marks.get(line.page, {})) or _heading(own, above, style):
                found.append(heading)
    return {one.lines[0]: one for one in _plausible(found, style)}


def _is_plainly_numbered(above: Line, line: Line) -> bool:
    """As "2.1 Method" is after a paragraph's end, with no space or look of its own."""
    is_short = line.right < line.margins[1] - 3 * line.size and line.left < line.margins[0] + 25
    return (
        is_short
        and above.text.endswith((".", "。"))
        and not line.text.endswith((".", "。"))
        and len(_number(line)) > 1
    )


def _bare(title: str) -> str:
    return squeezed(title[number.end() :] if (number := _NUMBER.match(title)) else title)


def _marked(lines: Sequence[Line], levels: dict[str, int]) -> Heading | None:
    for count in range(1, min(_MOST_LINES, len(lines)) + 1 if levels else 0):
        text = " ".join(line.text for line in lines[:count])
        if level := levels.pop(_bare(text), 0) or levels.pop(squeezed(text), 0):
            return Heading(list(lines[:count]), level, _number(lines[0]), is_certain=True)
    return None


def _heading(lines: Sequence[Line], above: Line | None, style: Style) -> Heading | None:
    first = lines[0]
    look, number = _look(first, style), _number(first)
    is_usual = bool(_USUAL.fullmatch(first.text))
    if is_usual and (look or REFERENCES.fullmatch(first.text)) and not first.text[0].islower():
        return Heading(
            [first], max(1, len(number)), number, is_certain=not first.text.endswith(".")
        )
    if (
        not look
        and above
        and not first.gaps > 1
        and _is_plainly_numbered(above, first)
        and re.search(r" [A-Z一-鿿]", first.text[:12])
    ):
        return Heading([first], len(number), number)
    is_large = first.size > style.size * 1.08
    if (
        not look
        or first.size < style.size * 0.85
        or first.gaps > 1
        or not re.search(r"[^\W\d_]{2}", first.text)
    ):
        return None
    # In a scan's text, the sizes are only guesses.
    is_line = first.text[0].islower() or (
        first.size < 1.3 * style.size and len(first.text) > 50 and look != "bold"
    )
    if not number and (is_line or not (is_large or look in ("bold", "capitals"))):
        return None
    own = [first]
    for line in lines[1:]:
        is_alike = (
            _look(line, style) == look
            and abs(line.size - first.size) < (0.25 if look == "capitals" else 0.04) * first.size
        )
        is_wrapped = (
            own[-1].right + 0.6 * line.size * len(line.text.partition(" ")[0])
            > own[-1].margins[1] - 0.22 * style.width
        )
        is_under = 0 < line.baseline - own[-1].baseline < 1.5 * first.size
        if (
            len(own) == 1
            and re.fullmatch(r"(?i)chapter \w+", first.text)
            and line.size >= first.size
        ):
            return Heading([first, line], 1, number)
        if not (is_alike and is_under and is_wrapped) or _number(line)[1:]:
            break
        own.append(line)
    text = " ".join(line.text for line in own)
    is_sentence = re.search(r"[a-z]{3}[.,;]$|[=≤≥]|(?:\. ){4}", text) and not (is_large and number)
    is_entry = own[-1].gaps and own[-1].runs[-1].text.isdecimal()  # of the contents
    is_maths = sum(run.font.is_maths for run in first.runs) * 2 > len(first.runs) and not number
    if len(own) > _MOST_LINES or is_entry or is_maths or (is_sentence and len(number) < 2):
        return None
    return Heading(own, len(number), number)


def _plausible(found: list[Heading], style: Style) -> list[Heading]:
    """Numbers must count up. Where there are such, a line with none must look like one of them."""
    numbered = [one for one in found if one.number]
    has_romans = sum(one.number[0] in ("II", "III", "IV") for one in numbered) > 1
    looks = Counter(
        _signature(one, style)
        for one in numbered
        if len(one.number) == 1 and not (has_romans and _is_letter(one))
    )
    # The first that recurs, since a numbered list in bold may have more entries than the paper.
    usual = next((look for look, count in looks.items() if count > 1), None)
    for one in numbered:
        if re.match("(?i)chapter|appendix", one.text):
            one.level, one.is_certain = 1, True
    sizes = sorted({round(one.lines[0].size) for one in found}, reverse=True)
    kept = []
    for one in found:
        signature = _signature(one, style)
        if has_romans and _is_letter(one) and signature != usual:
            one.level = 2
        elif has_romans and one.number and one.number[0].isdigit() and signature != usual:
            one.level = 3
        elif usual and len(one.number) < 2 and not one.is_certain:
            is_lesser = signature[0] < usual[0] - 0.4 or (
                signature != usual
                and signature[0] <= usual[0] + 0.4
                and signature[0] < style.size * 1.08
            )
            if is_lesser and (one.number or signature[0] < style.size * 1.08):
                continue
            if (
                not one.number
                and signature[0] < style.size * 1.08
                and one.lines[0].text[-1] in ".:"
            ):
                continue
        if not one.level:
            is_top = usual and signature[0] >= usual[0] - 0.4
            one.level = (
                1 if is_top else 2 if usual else min(3, sizes.index(round(one.lines[0].size)) + 1)
            )
        kept.append(one)
    return kept


def _is_letter(heading: Heading) -> bool:
    return len(heading.number) == 1 and heading.number[0].isalpha() and len(heading.number[0]) == 1


def _signature(heading: Heading, style: Style) -> tuple[float, str]:
    return round(heading.lines[0].size * 2) / 2, _look(heading.lines[0], style)
