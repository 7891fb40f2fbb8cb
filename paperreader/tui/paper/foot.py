"""The lines under a paper's text: comments on the sentence, what it names, and what it cites."""

from itertools import islice

from paperreader.domain.document import Block
from paperreader.domain.targets import STATEMENTS, Target, statement_blocks
from paperreader.reader.reading import Reading
from paperreader.spans import Look, between, one_line
from paperreader.text.bibliography import LABEL, in_brief
from paperreader.tui.paper.formula import formula_paragraph
from paperreader.tui.paper.setting import STAR
from paperreader.tui.render.typeset import Line, Run, runs_of, shortened, wrapped

_MOST_CITED, _CAPTION_LINES = 5, 3


def foot_lines(reading: Reading, width: int, most: int) -> list[Line]:
    """Return at most `most` lines."""
    start, end = reading.pointed
    comments = (
        anchor.highlight.comment for anchor in reading.highlights if anchor.touches(start, end)
    )
    runs = (
        [Run("✎ ", "accent"), Run(one_line(text), "text", Look.ITALIC)] for text in comments if text
    )
    lines = [line for comment in runs for line in wrapped(comment, width)][:most]
    targets = reading.targets_at_cursor()[: most - len(lines)]
    cites = reading.block.kind != "reference" and bool(reading.entries_at_cursor())
    for place, target in enumerate(targets):
        share = (most - len(lines) - cites) // (len(targets) - place)
        is_told_whole = target.kind in (*STATEMENTS, "Equation", "Footnote")
        rows = max(1, share if is_told_whole else min(share, _CAPTION_LINES))
        lines += (not targets[1:] and _drawn_equation(reading, target, width, rows)) or _preview(
            reading, target, width, rows
        )
    room = min(_MOST_CITED, most - len(lines))
    return lines + (_cited_lines(reading, width, room) if cites and room > 0 else [])


def _drawn_equation(reading: Reading, target: Target, width: int, most: int) -> list[Line]:
    """Return an equation in two dimensions, or nothing if it is another target or too tall."""
    block = reading.blocks[target.spot.block]
    if not (block.kind == "formula" and block.maths and block.maths[0].is_sure):
        return []
    lines = list(wrapped(formula_paragraph(block.maths[0], block.label, width, "").runs, width))
    return lines if len(lines) <= most else []


def _preview(reading: Reading, target: Target, width: int, most: int) -> list[Line]:
    """Return the first lines of a target's text."""
    first, *more = islice(wrapped(_summary(reading, target), width), most + 1)
    lines = [first, *more[: most - 1]]
    if more[most - 1 :]:
        lines[-1] = shortened([*lines[-1], Run(" " * width)], width)
    return lines


def _summary(reading: Reading, target: Target) -> Line:
    """Return a target's text on one long line."""
    number, offset = target.spot
    block = reading.blocks[number]
    if block.kind == "formula":
        return [
            Run(f"({block.label}) ", "accent"),
            *_runs(block, 0, block.maths[0].end if block.maths else 0),
        ]
    if block.kind == "heading":
        opening = [
            other for other in reading.blocks[number + 1 : number + 2] if other.kind == "paragraph"
        ]
        return [
            Run(f"{block.text} ", "read", Look.BOLD),
            *(run for other in opening for run in _runs(other)),
        ]
    if target.kind not in STATEMENTS:
        return _runs(reading.caption_of(number) or block)
    _, *rest = statement_blocks(reading.blocks, target.spot)
    return [
        *_runs(block, offset),
        *(run for at in rest for run in (Run(" "), *_runs(reading.blocks[at]))),
    ]


def _runs(block: Block, start: int = 0, end: int | None = None) -> Line:
    return runs_of(between(block.spans, start, len(block.text) if end is None else end), "read")


def _cited_lines(reading: Reading, width: int, most: int) -> list[Line]:
    entries = reading.entries_at_cursor()
    shown = entries if len(entries) <= most else entries[: most - 1]
    lines = []
    for number in shown:
        text, star = (
            reading.blocks[number].text,
            [STAR, Run(" ")] if number in reading.starred else [],
        )
        whole = list(wrapped([*star, Run(text, "read")], width))
        label = LABEL.match(text)
        brief = [*star, Run(label[0] if label else "", "quiet"), Run(in_brief(text), "read")]
        lines += whole if len(whole) * len(entries) <= most else [shortened(brief, width)]
    more = len(entries) - len(shown)
    return lines + ([[Run(f"…and {more} more", "quiet")]] if more else [])
