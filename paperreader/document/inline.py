"""Finds the formulas within running text.

Neighbouring atoms are bound together by what they are and by the space between them. A chain of
atoms that has something of maths in it is a formula.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from paperreader.document.atoms import Atom, Role, Typefaces, atoms_of, may_be_maths
from paperreader.document.page import Line

# A thin space after an italic letter measures less than the first, and a quad more than the second.
_THIN, _QUAD = 0.22, 0.85
# In atoms.
_LONGEST_SCRIPT, _LONGEST_IN_BRACKETS = 30, 120
# A word beside "=" names a quantity, unless it is one of these.
_SMALL_WORDS = {"and", "are", "be", "for", "if", "is", "of", "or", "the", "to", "when", "with"}


def formulas_in(lines: Sequence[Line], faces: Typefaces) -> Iterator[list[Atom]]:
    """Yield the atoms of each formula in these lines. A formula may go on in the next line."""
    atoms: list[Atom] = []
    for number, line in enumerate(lines):
        is_continued = bool(atoms) and atoms[-1].role is Role.OPERATOR
        if is_continued or any(may_be_maths(run, faces) for run in line.runs):
            atoms += atoms_of(number, line, faces)
        else:
            yield from _formulas(atoms, faces)
            atoms = []
    yield from _formulas(atoms, faces)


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
    for place, atom in enumerate(atoms[at : at + _LONGEST_IN_BRACKETS], at):
        if atom.is_maths == opener.is_maths or not _is_of_text(atom, faces):
            depth += atom.nesting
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
    are_operands = _is_operand(atoms, at - 1, faces) and _is_operand(atoms, at, faces)
    return are_operands and (atom.touches or _is_bound_over_space(atoms, at))


def _is_bound_over_space(atoms: list[Atom], at: int) -> bool:
    """Whether two atoms with a space between them are in one formula."""
    before, atom = atoms[at - 1], atoms[at]
    earlier = reversed(atoms[max(0, at - _LONGEST_SCRIPT) : at])
    base = next((other for other in earlier if other.role is not Role.SCRIPT), before)
    if base.role in (Role.OPERATOR, Role.PREFIX, Role.OPENER) or atom.role in (
        Role.OPERATOR,
        Role.CLOSER,
    ):
        return True
    follows_maths = before.is_maths or before.role in (Role.SCRIPT, Role.CLOSER)
    is_modulus = atom.role is Role.OPENER and any(
        other.text == "mod" for other in atoms[at + 1 : at + 2]
    )
    is_function = atom.role is Role.PREFIX or (atom.role is Role.WORD and atom.is_within(_THIN))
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
    is_tight = after.touches or (mark.text == "," and after.is_within(_THIN))
    return has_operands and (mark.is_maths or is_relation or is_tight)


def _is_operand(atoms: list[Atom], at: int, faces: Typefaces) -> bool:
    """Whether an atom may be in a formula. A word of the text may, if maths clings to it."""
    atom = atoms[at]
    if atom.role in (Role.OPENER, Role.CLOSER) or atom.text.isdigit():
        return not _is_of_text(atom, faces)
    if atom.role is not Role.WORD:
        return True
    after = atoms[at + 1] if at + 1 < len(atoms) else None
    if after and after.touches and after.role is not Role.PUNCTUATION:
        is_called = after.role is Role.OPENER and not _is_of_text(after, faces)
        if is_called or after.role is Role.SCRIPT or after.is_maths:
            return True
    return _is_operand_of_sign(atom, atoms[max(0, at - 2) : at], after)


def _is_operand_of_sign(word: Atom, earlier: list[Atom], after: Atom | None) -> bool:
    """Whether a sign needs this word. No formula starts with "=", or ends with "=" or "+"."""
    before = earlier[-1] if earlier else None
    ends_formula = len(earlier) == 2 and earlier[1].is_maths and earlier[0].role is not Role.WORD
    if (ends_formula and earlier[1].text in "=+−") or (after and after.text in ("=", "≔")):
        return word.text not in _SMALL_WORDS
    is_between = before and after and before.role is after.role is Role.OPERATOR
    return bool(is_between or (before and before.role is Role.PREFIX and word.touches))


def _trimmed(chain: list[Atom]) -> list[Atom]:
    """Return a chain without the text's own brackets and punctuation at its ends."""
    kept = deque(chain)
    depth = sum(atom.nesting for atom in chain)
    while kept:
        first, last = kept[0], kept[-1]
        is_idle = first.role in (Role.PUNCTUATION, Role.SCRIPT) or (
            depth > 0 and first.role is Role.OPENER
        )
        is_stop = last.role is Role.PUNCTUATION and not (last.is_maths and last.text == ".")
        if is_idle and not first.is_maths:
            depth -= kept.popleft().nesting
        elif is_stop or (depth < 0 and last.role is Role.CLOSER and not last.is_maths):
            depth -= kept.pop().nesting
        else:
            break
    return list(kept)


def _is_formula(chain: list[Atom]) -> bool:
    """Whether a chain is more than a number, a lone sign or a footnote's mark."""
    level = [atom for atom in chain if atom.role is not Role.SCRIPT]
    if not level or all(atom.text.isdigit() or atom.text in ".," for atom in chain):
        return False
    if len(chain) == 1:
        (atom,) = chain
        return atom.is_maths and (atom.text.isalpha() or bool(atom.part.run.parts))
    is_marked_word = all(atom.role is Role.WORD for atom in level) and chain[-1].text in "∗†‡§¶⋆"
    has_relation = len(chain) > 2 and any(atom.text == "=" for atom in chain[1:-1])
    return not is_marked_word and (has_relation or any(atom.is_maths for atom in chain))
