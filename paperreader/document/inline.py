"""Finds the formulas within running text.

The lines are cut into atoms: words, numbers and signs. Neighbours are bound together by what they
are and by the space between them. A chain of atoms that has something of maths in it is a formula.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from paperreader.document.fonts import Font
from paperreader.document.glyphs import Slice
from paperreader.document.page import Line, TextRun
from paperreader.maths import commands
from paperreader.maths.glyphs import STROKE, Face
from paperreader.maths.recovery.accents import ACCENTS
from paperreader.spans import Look

_ATOM = re.compile(r"[A-Za-zÀ-ÖØ-öø-ſ\ufb00-\ufb06]+|\d+|\. ?\. ?\.|[\ud800-\udbff].|[^ \0]")
_OPERATORS = {*commands.BINARY, *commands.RELATIONS, "/", "\\", "≔", STROKE} - {"•"}
_PREFIXES = {*commands.BIG_OPERATORS, *ACCENTS, "√", "∀", "∃", "¬", "∇", "∂"}
_FUNCTIONS = {*commands.FUNCTIONS, "mod", "argmax", "argmin"}
# In ems. Up to a thin space, two atoms touch. Spaces between words are wider.
_TOUCHING = 0.18
# A thin space after an italic letter measures less than the first, and a quad more than the second.
_THIN, _QUAD = 0.22, 0.85
_SCRIPT_SIZE = 0.87
_GREEK_CAPITALS = re.compile(r"[\d(\[=+ ]*[ΓΔΘΛΞΠΣΥΦΨΩ\u2206\u2126][\d()\[\]=+: ]*")
# A word beside "=" names a quantity, unless it is one of these.
_SMALL_WORDS = {"and", "are", "be", "for", "if", "is", "of", "or", "the", "to", "when", "with"}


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
        return self.gap is not None and self.gap < _TOUCHING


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
            lengths[run.font] += len(run.text)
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


def formulas_in(lines: Sequence[Line], faces: Typefaces) -> Iterator[list[Atom]]:
    """Yield the atoms of each formula in these lines. A formula may go on in the next line."""
    atoms: list[Atom] = []
    for number, line in enumerate(lines):
        is_continued = bool(atoms) and atoms[-1].role is Role.OPERATOR
        if is_continued or any(_may_be_maths(run, faces) for run in line.runs):
            atoms += _atoms(number, line, faces)
        else:
            yield from _formulas(atoms, faces)
            atoms = []
    yield from _formulas(atoms, faces)


def _may_be_maths(run: TextRun, faces: Typefaces) -> bool:
    return (
        faces.is_maths(run)
        or (faces.shares_italic and Look.ITALIC in run.font.look)
        or "=" in run.text
    )


def _atoms(number: int, line: Line, faces: Typefaces) -> Iterator[Atom]:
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
            right = max(right or last, last)


def _is_text_italic(run: TextRun) -> bool:
    return not run.font.is_maths and Look.ITALIC in run.font.look


def _role(text: str, run: TextRun, line: Line, is_maths: bool, is_variable: bool) -> Role:
    rise = abs(run.baseline - line.baseline) / line.size
    is_small = run.size < _SCRIPT_SIZE * line.size
    if text in commands.OPENERS and (run.is_large or rise < 0.08):
        return Role.OPENER
    if text in commands.CLOSERS and (run.is_large or rise < 0.08):
        return Role.CLOSER
    if text in _PREFIXES:
        return Role.PREFIX
    if not run.is_large and rise > (0.08 if is_small else 0.3):
        return Role.SCRIPT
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


def _formulas(atoms: list[Atom], faces: Typefaces) -> Iterator[list[Atom]]:
    start = 0
    while start < len(atoms):
        end = _chain_end(atoms, start, faces)
        chain = _trimmed(atoms[start:end])
        if _is_formula(chain):
            yield chain
        start = end


def _chain_end(atoms: list[Atom], start: int, faces: Typefaces) -> int:
    """Return where the chain that starts at this atom ends."""
    end = start + 1
    while end < len(atoms):
        closer = _closer_of(atoms, end - 1, start, faces)
        if closer is not None:
            end = closer + 1
        elif _is_bound(atoms, end, faces):
            end += 1
        else:
            break
    return end


def _is_of_text(atom: Atom, faces: Typefaces) -> bool:
    """Whether its font shows that a bracket, a digit or a comma is not maths."""
    return not (atom.is_maths or faces.shares_brackets)


def _closer_of(atoms: list[Atom], at: int, start: int, faces: Typefaces) -> int | None:
    """If this atom is a bracket that maths has opened, return where it is closed."""
    opener = atoms[at]
    follows_maths = at > start and opener.touches and atoms[at - 1].role is not Role.WORD
    if opener.role is not Role.OPENER or not (
        opener.is_maths or (follows_maths and not _is_of_text(opener, faces))
    ):
        return None
    depth = 0
    for place, atom in enumerate(atoms[at : at + 120], at):
        if atom.is_maths == opener.is_maths or not _is_of_text(atom, faces):
            depth += (atom.role is Role.OPENER) - (atom.role is Role.CLOSER)
        if not depth:
            return place
    return None


def _is_bound(atoms: list[Atom], at: int, faces: Typefaces) -> bool:
    """Whether the atom at this place goes on with the formula of the one before it."""
    before, atom = atoms[at - 1], atoms[at]
    if atom.gap is None:  # TeX breaks a formula only after an operator.
        return before.role is Role.OPERATOR and _is_operand(atoms, at, faces)
    if atom.role is Role.SCRIPT:
        return before.role is not Role.PUNCTUATION or before.is_maths
    if Role.PUNCTUATION in (before.role, atom.role):
        return _is_inner_punctuation(atoms, at if atom.role is Role.PUNCTUATION else at - 1, faces)
    if _is_between_quads(atoms, at) or _is_between_quads(atoms, at - 1):
        return True
    if not (_is_operand(atoms, at - 1, faces) and _is_operand(atoms, at, faces)):
        return False
    base = next((other for other in atoms[at - 1 :: -1] if other.role is not Role.SCRIPT), before)
    wants_more = base.role in (Role.OPERATOR, Role.PREFIX, Role.OPENER)
    if atom.touches or wants_more or atom.role in (Role.OPERATOR, Role.CLOSER):
        return True
    follows_maths = before.is_maths or before.role in (Role.SCRIPT, Role.CLOSER)
    is_modulus = atom.role is Role.OPENER and [other.text for other in atoms[at + 1 : at + 2]] == [
        "mod"
    ]
    is_function = atom.role is Role.PREFIX or (atom.role is Role.WORD and atom.gap < _THIN)
    return is_modulus or (follows_maths and (atom.is_maths or is_function))


def _is_between_quads(atoms: list[Atom], at: int) -> bool:
    """Whether an atom is a word such as "and" within a formula, with wide spaces round it."""
    if not 0 < at < len(atoms) - 1 or atoms[at].role is not Role.WORD:
        return False
    before, word, after = atoms[at - 1 : at + 2]
    is_wide = min(word.gap or 0, after.gap or 0) > _QUAD
    return is_wide and Role.WORD not in (before.role, after.role)


def _is_inner_punctuation(atoms: list[Atom], at: int, faces: Typefaces) -> bool:
    """Whether a comma, a full stop or the like stands within a formula."""
    mark = atoms[at]
    if not 0 < at < len(atoms) - 1 or mark.text not in ",;.:/" or _is_of_text(mark, faces):
        return False
    before, after = atoms[at - 1], atoms[at + 1]
    has_operands = all(
        other.role is Role.PUNCTUATION or _is_operand(atoms, place, faces)
        for place, other in ((at - 1, before), (at + 1, after))
    )
    is_relation = mark.text == ":" and ((mark.gap or 0) > 0.1 or after.text == "=")
    return has_operands and (
        mark.is_maths
        or is_relation
        or (1 if after.gap is None else after.gap) < (_THIN if mark.text == "," else _TOUCHING)
    )


def _is_operand(atoms: list[Atom], at: int, faces: Typefaces) -> bool:
    """Whether an atom may be in a formula. A word of the text may, if maths clings to it."""
    atom = atoms[at]
    if atom.role in (Role.OPENER, Role.CLOSER) or atom.text.isdigit():
        return not _is_of_text(atom, faces)
    if atom.role is not Role.WORD:
        return True
    before = atoms[at - 1] if at else None
    after = atoms[at + 1] if at + 1 < len(atoms) else None
    if after and after.touches and after.role is not Role.PUNCTUATION:
        is_called = after.role is Role.OPENER and not _is_of_text(after, faces)
        if is_called or after.role is Role.SCRIPT or after.is_maths:
            return True
    # A formula does not start with "=", and does not end with an operator.
    ends_formula = before and before.is_maths and before.role is Role.OPERATOR and at > 1
    is_awaited = (
        ends_formula and atoms[at - 2].role is not Role.WORD and atoms[at - 1].text in "=+−"
    )
    if is_awaited or (after and after.text in ("=", "≔")):
        return atom.text not in _SMALL_WORDS
    is_between = before and after and before.role is after.role is Role.OPERATOR
    return bool(is_between or (before and before.role is Role.PREFIX and atom.touches))


def _trimmed(chain: list[Atom]) -> list[Atom]:
    """Return a chain without the text's own brackets and punctuation at its ends."""
    while chain:
        first, last = chain[0], chain[-1]
        depth = sum((atom.role is Role.OPENER) - (atom.role is Role.CLOSER) for atom in chain)
        if first.role in (Role.PUNCTUATION, Role.SCRIPT) and not first.is_maths:
            chain = chain[1:]
        elif last.role is Role.PUNCTUATION and not (last.is_maths and last.text == "."):
            chain = chain[:-1]
        elif depth > 0 and first.role is Role.OPENER and not first.is_maths:
            chain = chain[1:]
        elif depth < 0 and last.role is Role.CLOSER and not last.is_maths:
            chain = chain[:-1]
        else:
            break
    return chain


def _is_formula(chain: list[Atom]) -> bool:
    """Whether a chain is more than a number, a lone sign or a footnote's mark."""
    level = [atom for atom in chain if atom.role is not Role.SCRIPT]
    if not level or all(atom.text.isdigit() or atom.text in ".," for atom in chain):
        return False
    if len(chain) == 1:
        return chain[0].is_maths and (
            chain[0].part.run.text.isalpha()
            or bool(chain[0].part.run.parts)
            or chain[0].text.isalpha()
        )
    is_marked_word = all(atom.role is Role.WORD for atom in level) and chain[-1].text in "∗†‡§¶⋆"
    has_relation = len(chain) > 2 and any(atom.text == "=" for atom in chain[1:-1])
    return not is_marked_word and (has_relation or any(atom.is_maths for atom in chain))
