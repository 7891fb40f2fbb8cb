"""Writes a block's lines as pieces of text and formulas, which `joining` then puts together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from paperreader.document.atoms import Atom, Typefaces
from paperreader.document.glyphs import Slice, marks_of
from paperreader.document.inline import formulas_in
from paperreader.document.page import Characters, Line, TextRun
from paperreader.document.wording import is_spaced, spans_of
from paperreader.maths.glyphs import Rule
from paperreader.maths.recovery import Recovered, recover
from paperreader.maths.tree import SPACE, TABLE, group
from paperreader.spans import Span

Piece = Span | Recovered
# For each page's number, its rules.
Rules = Mapping[int, Sequence[Rule]]
# A formula's first and last characters in one line. It is written in the line where it starts.
_Cut = tuple[Slice, Slice, Recovered | None]


def pieces_by_line(lines: Sequence[Line], faces: Typefaces, rules: Rules) -> Iterator[list[Piece]]:
    """Yield the pieces of each line."""
    cuts: list[list[_Cut]] = [[] for _ in lines]
    for atoms in formulas_in(lines, faces):
        parts = [list(of_line) for _, of_line in groupby(atoms, lambda atom: atom.line)]
        formula = _recovered(parts, [rules[lines[part[0].line].page] for part in parts])
        for part in parts:
            cuts[part[0].line].append(
                (part[0].part, part[-1].part, formula if part is parts[0] else None)
            )
    for line, its_cuts in zip(lines, cuts, strict=True):
        yield (
            list(_pieces(line, its_cuts))
            if its_cuts
            else [*spans_of(line.runs, line.size, line.baseline)]
        )


def _recovered(parts: list[list[Atom]], rules: list[Sequence[Rule]]) -> Recovered:
    """Recover a formula from its part in each line."""
    found = [
        recover(marks_of([atom.part for atom in part], its_rules))
        for part, its_rules in zip(parts, rules, strict=True)
    ]
    nodes = [node for formula in found for node in (SPACE, *formula.tree.children)][1:]
    has_rows = any(node.head == TABLE and node.children[0].head == "aligned" for node in nodes)
    return Recovered(group(*nodes), all(formula.is_sure for formula in found) and not has_rows)


def _pieces(line: Line, cuts: list[_Cut]) -> Iterator[Piece]:
    places = {id(run): place for place, run in enumerate(line.runs)}
    start, before = (0, 0), None
    for first, last, formula in [*cuts, (None, None, None)]:
        end = (places[id(first.run)], first.start) if first else (len(line.runs), 0)
        runs = list(_runs_between(line.runs, start, end))
        if runs and before and is_spaced(before, runs[0]) and runs[0].text[0] not in ",.;":
            yield Span(" ")
        yield from spans_of(runs, line.size, line.baseline) if runs else ()
        if first and last:
            before = runs[-1] if runs else before
            if before and is_spaced(before, cut_run(first.run, first.start, first.end)):
                yield Span(" ")
            yield from [formula] if formula else []
            before = cut_run(last.run, last.start, last.end)
            start = places[id(last.run)], last.end or len(last.run.characters.text) + 1


def _runs_between(
    runs: list[TextRun], start: tuple[int, int], end: tuple[int, int]
) -> Iterator[TextRun]:
    """Yield what lies between two places, each of which is a run's number and a character's."""
    for place in range(start[0], min(end[0] + 1, len(runs))):
        run, first = runs[place], start[1] if place == start[0] else 0
        last = end[1] if place == end[0] else None
        if not first and last is None:
            yield run
        elif run.characters.text[first:last].strip(" \0") and not run.parts:
            yield cut_run(run, first, last)


def cut_run(run: TextRun, start: int, end: int | None) -> TextRun:
    """Return some of a run's characters as a run, without the spaces at their ends."""
    text, lefts, rights, _ = run.characters
    if run.parts or not lefts:
        return run
    part = text[start:end]
    first, last = start + len(part) - len(part.lstrip(" ")), start + len(part.rstrip(" ")) - 1
    follows_space = text[first - 1] == " " if first else run.follows_space
    kept = slice(first, last + 1)
    inks = {at - first: ink for at, ink in run.characters.inks.items() if first <= at <= last}
    characters = Characters(text[kept], lefts[kept], rights[kept], inks)
    return replace(
        run, text=run.font.decoded(text[kept]) or "?", left=lefts[first], right=rights[last],
        follows_space=follows_space, characters=characters,
    )  # fmt: skip
