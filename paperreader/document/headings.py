"""Tells headings from other lines by their look, their numbers and the file's outline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paperreader.document.page import Line
from paperreader.document.style import BodyStyle, is_next, share_of
from paperreader.spans import Look
from paperreader.text.folding import squeezed

_NUMBER = re.compile(
    r"(?:(?i:appendix|chapter) ([A-Z]|\d{1,2})\b[.:]?"
    r"|第 ?(\S{1,3}) ?[章节]|([一二三四五六七八九十])、"
    r"|((?:[A-Z]|\d{1,2})(?:\.\d{1,2}){0,3}|[IVX]{1,5})(?:[.)]? |\.(?=[A-Z][a-z])|(?=[一-鿿])))"
)
REFERENCES = re.compile(
    r"(?i)(?:\w{1,4}\.? |acknowledg\w+ and )?(?:r ?e ?ferences?|bibliography"
    r"|literature cited|works cited|参 ?考 ?文 ?献(?: ?[(（]references)?)\W*"
)
# Some journals set the start of each reference in bold.
_AUTHORS_AND_YEAR = re.compile(r"\b[A-Z]{1,3}(?:\.?, .*|\.) \(?(?:19|20)\d\d[a-z]?\)?\.?$")
_USUAL_HEADING = re.compile(
    rf"{REFERENCES.pattern}|(?:abstract|introduction|background|(?:materials and )?methods|results"
    r"|discussion|conclusions?|acknowledge?ments?|appendi(?:x|ces)|contents|limitations"
    r"|supplement\w* \w+|(?:ethics|impact|reproducibility) statement|author contributions"
    r"|摘 ?要|致 ?谢)\W*"
)
_PLAINLY_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,3}\.? [A-Z一-鿿].*[^.。]")
_CHAPTER = re.compile(r"(?i)chapter \w+")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_SENTENCE_SIGN = re.compile(r"[a-z]{3}[.,;]$|[=≤≥]|(?:\. ){4}")
_MOST_LINES, _LONGEST = 3, 200


class Bookmark(NamedTuple):
    """An entry of the file's outline."""

    title: str
    level: int
    page: int


@dataclass
class Heading:
    """A possible heading. It is certain if it is in the outline, or has a usual name."""

    lines: list[Line]
    level: int
    # The parts of its number, such as ("2", "1"), if it has one.
    number: tuple[str, ...] = ()
    is_certain: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def look_of(line: Line, style: BodyStyle) -> str:
    """Name what sets a line apart from the body, such as "bold", or return "" if nothing does."""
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
    """Return the parts of the section number that a line starts with, if it has one."""
    match = _NUMBER.match(line.text)
    # A raised number is a footnote's mark.
    if not match or line.runs[0].baseline < line.baseline - 0.2 * line.size:
        return ()
    number, rest = next(filter(None, match.groups())), line.text[match.end() :].strip()
    is_word = match[0] in ("A ", "I ") and line.runs[0].text != number
    has_name = re.search(r"[^\W\d_]{2}", rest) or not match[4]
    return tuple(number.split(".")) if has_name and not is_word else ()


def may_be_heading(line: Line, style: BodyStyle) -> bool:
    """Whether a line has both the look of a heading and a number or a usual name."""
    is_named = bool(_number(line) or _USUAL_HEADING.fullmatch(line.text))
    is_plain = line.gaps <= 1 and line.size > style.size * 0.85
    return is_named and is_plain and bool(look_of(line, style))


def candidates(
    lines: Sequence[Line], style: BodyStyle, outline: Sequence[Bookmark]
) -> list[Heading]:
    """Return the possible headings. `lines` are those of the whole body, in reading order."""
    levels: dict[int, dict[str, int]] = {}
    for mark in outline:
        levels.setdefault(mark.page, {})[_bare(mark.title)] = mark.level
    headings: list[Heading] = []
    for place, line in enumerate(lines):
        last = headings[-1].lines if headings else []
        if line in last or len(line.text) > _LONGEST:
            continue
        above, window = lines[place - 1] if place else None, lines[place : place + _MOST_LINES + 1]
        is_plain = above is not None and _is_plainly_numbered(above, line)
        if above is None or above in last or is_plain or _is_apart(above, line, style):
            heading = _bookmarked(window, levels.get(line.page, {})) or _by_its_look(window, style)
            if not heading and is_plain and not look_of(line, style):
                heading = Heading([line], len(_number(line)), _number(line))
            headings += [heading] if heading else []
    return headings


def _is_apart(above: Line, line: Line, style: BodyStyle) -> bool:
    is_next_line = above.page == line.page and is_next(above, line, style)
    return (
        not is_next_line or abs(above.size - line.size) > 1 or bool(REFERENCES.fullmatch(line.text))
    )


def _is_plainly_numbered(above: Line, line: Line) -> bool:
    """Whether a line such as "2.1 Method" follows a paragraph's end, with no space or style."""
    if not above.text.endswith((".", "。")) or not _PLAINLY_NUMBERED.fullmatch(line.text):
        return False
    return line.right < line.margins[1] - 3 * line.size and line.indent < 2.5 and line.gaps < 2


def _bare(title: str) -> str:
    return squeezed(title[number.end() :] if (number := _NUMBER.match(title)) else title)


def _bookmarked(lines: Sequence[Line], levels: dict[str, int]) -> Heading | None:
    """Return the heading that starts the lines, if the outline has it. Remove it from `levels`."""
    for count in range(1, min(_MOST_LINES, len(lines)) + 1 if levels else 0):
        text = " ".join(line.text for line in lines[:count])
        if level := levels.pop(_bare(text), 0) or levels.pop(squeezed(text), 0):
            return Heading(list(lines[:count]), level, _number(lines[0]), is_certain=True)
    return None


def _by_its_look(lines: Sequence[Line], style: BodyStyle) -> Heading | None:
    """Return the heading that starts the lines, judging by its type, number and wording."""
    first = lines[0]
    text, look, number = first.text, look_of(first, style), _number(first)
    if (
        _USUAL_HEADING.fullmatch(text)
        and (look or REFERENCES.fullmatch(text))
        and not text[0].islower()
    ):
        return Heading([first], max(1, len(number)), number, is_certain=not text.endswith("."))
    if not look or first.size < style.size * 0.85 or first.gaps > 1 or not _LETTERS.search(text):
        return None
    if not number and not _needs_no_number(first, look, style):
        return None
    if _CHAPTER.fullmatch(text) and lines[1:] and lines[1].size >= first.size:
        return Heading([first, lines[1]], 1, number)
    heading = Heading([first], len(number), number)
    for line in lines[1:]:
        if not _wraps_to(heading.lines[-1], line, look, style):
            break
        heading.lines.append(line)
    return None if _is_other_text(heading, style) else heading


def _is_other_text(heading: Heading, style: BodyStyle) -> bool:
    """Whether it is too long for a heading, or is a line of contents, a sentence or a reference."""
    first, last, number = heading.lines[0], heading.lines[-1], heading.number
    is_in_contents = last.gaps and last.runs[-1].text.isdecimal()
    is_clearly_numbered = len(number) > 1 or (number and first.size > style.size * 1.08)
    is_sentence = not is_clearly_numbered and _SENTENCE_SIGN.search(heading.text)
    is_reference = not number and _AUTHORS_AND_YEAR.search(heading.text)
    return len(heading.lines) > _MOST_LINES or bool(is_in_contents or is_sentence or is_reference)


def _needs_no_number(line: Line, look: str, style: BodyStyle) -> bool:
    """Whether a line stands out enough to be a heading without a number."""
    is_maths = sum(run.font.is_maths for run in line.runs) * 2 > len(line.runs)
    # The sizes in a scan's text are only guesses, so a long line must be much larger.
    least = 1.3 if len(line.text) > 50 else 1.08
    is_marked = look == "bold" or (look == "capitals" and len(line.text) <= 50)
    return (is_marked or line.size > least * style.size) and not (
        is_maths or line.text[0].islower()
    )


def _wraps_to(last: Line, line: Line, look: str, style: BodyStyle) -> bool:
    """Whether a heading continues from the line `last` to `line`."""
    tolerance = 0.25 if look == "capitals" else 0.04  # a line may be all small capitals
    is_alike = look_of(line, style) == look and abs(line.size - last.size) < tolerance * last.size
    first_word = 0.6 * line.size * len(line.text.partition(" ")[0])
    is_full = last.right + first_word > last.margins[1] - 0.22 * style.width
    is_under = 0 < line.baseline - last.baseline < 1.5 * last.size
    return is_alike and is_full and is_under and not _number(line)[1:]
