"""Cuts a line into atoms: words, numbers and signs, each with its possible part in a formula."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from paperreader.document.fonts import Font
from paperreader.document.glyphs import Slice
from paperreader.document.page import Line, TextRun
from paperreader.document.wording import is_unspaced
from paperreader.maths import commands
from paperreader.maths.glyphs import STROKE, Face
from paperreader.maths.recovery.accents import ACCENTS
from paperreader.maths.recovery.pieces import SCRIPT_SIZE
from paperreader.spans import Look

_ATOM = re.compile(r"[A-Za-zÀ-ÖØ-öø-ſ\ufb00-\ufb06]+|\d+|\. ?\. ?\.|[\ud800-\udbff].|[^ \0]")
_OPERATORS = {*commands.BINARY, *commands.RELATIONS, "/", "\\", "≔", STROKE} - {"•"}
_PREFIXES = {*commands.BIG_OPERATORS, *ACCENTS, "√", "∀", "∃", "¬", "∇", "∂"}
_FUNCTIONS = {*commands.FUNCTIONS, "mod", "argmax", "argmin"}
# In ems. Up to a thin space, two atoms touch. Spaces between words are wider.
_TOUCHING = 0.18
# In ems. A subscript is lowered by more than this.
_LEAST_RISE = 0.08
# In ems. The box of an italic "f" reaches this far into the space after it.
_OVERHANG = 0.14
_GREEK_CAPITALS = re.compile(r"[\d(\[=+ ]*[ΓΔΘΛΞΠΣΥΦΨΩ\u2206\u2126][\d()\[\]=+: ]*")


class Role(Enum):
    """The part that an atom may play in a formula."""

    OPERAND = auto()
    # It has an operand on either side.
    OPERATOR = auto()
    # It has an operand after it.
    PREFIX = auto()
    OPENER = auto()
    CLOSER = auto()
    SCRIPT = auto()
    PUNCTUATION = auto()
    WORD = auto()


class Atom(NamedTuple):
    """A word, a number or a sign."""

    line: int
    part: Slice
    text: str
    role: Role
    # Whether its font shows that it is maths.
    is_maths: bool
    # The space before it, in ems. It is None at the start of a line.
    gap: float | None

    @property
    def touches(self) -> bool:
        return self.is_within(_TOUCHING)

    def is_within(self, ems: float) -> bool:
        """Whether it is closer than this to the atom before it, in the same line."""
        return self.gap is not None and self.gap < ems

    @property
    def nesting(self) -> int:
        """1 if it opens a bracket, -1 if it closes one, and else 0."""
        return (self.role is Role.OPENER) - (self.role is Role.CLOSER)


class Typefaces(NamedTuple):
    """How a paper's fonts tell its maths from its text."""

    # Whether the text is in TeX's roman type, which maths uses too for digits and brackets.
    text_is_tex_roman: bool
    # Whether the letters of its maths are those of the text's italic.
    shares_italic: bool
    # Whether the brackets or the digits of its maths are those of the text.
    shares_brackets: bool

    @classmethod
    def of(cls, lines: Iterable[Line]) -> "Typefaces":
        lengths: Counter[Font] = Counter()
        has_maths_letters = False
        for run in (run for line in lines for run in line.runs if not run.is_inset):
            lengths[run.font] += 0 if is_unspaced(run.text[0]) else len(run.text)
            if run.font.is_maths and not (has_maths_letters or run.parts):
                has_maths_letters = _is_maths_letter(run)
        text = max(
            (font for font in lengths if not font.is_maths), key=lengths.__getitem__, default=None
        )
        has_maths = any(font.is_maths for font in lengths)
        is_tex_roman = bool(text and text.is_tex_roman)
        has_tex_digits = any(font.is_tex_roman and font.name[0] != "r" for font in lengths)
        return cls(
            is_tex_roman, has_maths and not has_maths_letters, is_tex_roman or not has_tex_digits
        )

    def is_maths(self, run: TextRun) -> bool:
        if run.font.is_maths or _GREEK_CAPITALS.fullmatch(run.text):
            return True
        # The Times and Palatino families take the text's "ff" from their font for maths.
        is_ligature = run.text in ("ff", "ffi", "ffl")
        return run.font.is_tex_roman and not (self.text_is_tex_roman or is_ligature)


def _is_maths_letter(run: TextRun) -> bool:
    is_italic = run.font.face is Face.ITALIC or "\ud835" in run.characters.text
    return is_italic and not run.font.is_extension and bool(re.search("[a-z]", run.text))


def may_be_maths(run: TextRun, faces: Typefaces) -> bool:
    return (
        faces.is_maths(run)
        or (faces.shares_italic and Look.ITALIC in run.font.look)
        or "=" in run.text
    )


def atoms_of(number: int, line: Line, faces: Typefaces) -> Iterator[Atom]:
    """Cut a line into atoms. `number` is its place among the lines of its block."""
    right: float | None = None
    is_slanted = sum(len(run.text) * (1 if _is_text_italic(run) else -1) for run in line.runs) > 20
    for run in line.runs:
        text, lefts, rights, _ = run.characters
        places = [found.span() for found in _ATOM.finditer(text)] if lefts and not run.parts else []
        for start, end in places or [(0, 0)]:
            word = text[start:end] or run.text
            left, last = (lefts[start], rights[end - 1]) if end else (run.left, run.right)
            is_maths = faces.is_maths(run)
            is_variable = faces.shares_italic and _is_text_italic(run) and not is_slanted
            role = _role(word, run, line, is_maths, is_variable)
            gap = None if right is None else (left - right) / line.size
            is_maths = is_maths or (is_variable and len(word) == 1 and word.isalpha())
            yield Atom(number, Slice(run, start, end or None), word, role, is_maths, gap)
            last -= _overhang(word, run)
            right = max(right or last, last)


def _overhang(word: str, run: TextRun) -> float:
    return _OVERHANG * run.size if word[1:].endswith("f") and _is_text_italic(run) else 0


def _is_text_italic(run: TextRun) -> bool:
    return not run.font.is_maths and Look.ITALIC in run.font.look


def _role(text: str, run: TextRun, line: Line, is_maths: bool, is_variable: bool) -> Role:
    if is_unspaced(text[0]):  # Chinese is never part of a formula
        return Role.PUNCTUATION
    if role := _role_by_place(text, run, line):
        return role
    if text in _FUNCTIONS:
        return Role.PREFIX
    if text.count(".") == 3:
        return Role.OPERAND
    if text in _OPERATORS and (is_maths or text not in ":/"):
        return Role.OPERATOR
    if text in (",", ";", ".", ":", "/") or not (is_maths or text.isalnum() or text in "!%|_"):
        return Role.PUNCTUATION
    is_word = text.isalpha() and len(text) > (3 if is_variable else 1)
    is_article = text in ("a", "A", "I") and run.font.face is Face.UPRIGHT
    return Role.WORD if not is_maths and (is_word or is_article) else Role.OPERAND


def _role_by_place(text: str, run: TextRun, line: Line) -> Role | None:
    """Return the role of a bracket on the line, a prefix, or anything raised or lowered."""
    rise = 0 if run.is_large else abs(run.baseline - line.baseline) / line.size
    if rise < _LEAST_RISE and (text in commands.OPENERS or text in commands.CLOSERS):
        return Role.OPENER if text in commands.OPENERS else Role.CLOSER
    if text in _PREFIXES:
        return Role.PREFIX
    is_small = run.size < SCRIPT_SIZE * line.size
    return Role.SCRIPT if rise > (_LEAST_RISE if is_small else 0.3) else None
