"""The numbered parts of a paper, such as Lemma 3 or equation (4), and where each of them is."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from paperreader.domain.document import Block, Spot
from paperreader.spans import Look, between

NUMBER = r"(?:[A-Z]\.?|[IVX]{1,4}\.)?\d{1,3}(?:\.\d{1,3}){0,3}"
# The kinds of statement, each with the pattern of its name in running text.
STATEMENTS = {
    "Theorem": r"Theorems?|Thms?\.?|定理", "Lemma": r"Lemma(?:s|ta)?|Lems?\.|引理",
    "Definition": r"Definitions?|Defn?s?\.|定义",
    "Assumption": r"Assumptions?|Ass(?:um|ump)?\.|Asm\.|假设",
    "Proposition": r"Propositions?|Props?\.?|命题", "Corollary": r"Corollar(?:y|ies)|Cor\.|推论",
    "Remark": r"Remarks?|Rem\.", "Example": r"Examples?", "Claim": r"Claims?", "Fact": r"Facts?",
    "Condition": r"Conditions?", "Property": r"Propert(?:y|ies)", "Hypothesis": r"Hypothes[ie]s",
    "Conjecture": r"Conjectures?", "Observation": r"Observations?", "Problem": r"Problems?",
}  # fmt: skip
_STATED = re.compile(
    "(?i:" + "|".join(f"(?P<{kind}>{names})" for kind, names in STATEMENTS.items()) + ")"
    rf" ?(?P<number>{NUMBER})(?!\w)(?P<stop> ?[.:(\[：（])?"
)
_HEADED = re.compile(
    r"(?i:appendix )?([A-Z](?:\.\d{1,2})*|S?\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4})[.:]?(?: |$)"
)
_MARKED = re.compile(r"[⁰¹²³⁴-⁹]{1,3}|\d{1,2}(?=\.? )")
DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_PROSE = ("paragraph", "item")


class Target(NamedTuple):
    """A part of a paper that a sentence may name."""

    # Such as "Lemma" or "Equation", and its number as it is printed.
    kind: str
    number: str
    spot: Spot

    @property
    def name(self) -> str:
        return (
            f"{self.kind} ({self.number})"
            if self.kind == "Equation"
            else f"{self.kind} {self.number}"
        )


def targets_in(blocks: Sequence[Block]) -> Iterator[Target]:
    """Yield the targets in the order of the text."""
    last_label = ""
    for number, block in enumerate(blocks):
        if block.kind in _PROSE or block.kind == "heading":
            yield from _statements(block, number)
        if block.kind == "formula" and block.label:
            yield Target("Equation", block.label, Spot(number))
        elif block.label and block.label != last_label:  # A float's caption follows it.
            kind, _, its_number = block.label.partition(" ")
            yield Target(kind, its_number, Spot(number))
        elif block.kind == "heading" and (found := _HEADED.match(block.text)):
            yield Target("Appendix" if found[1][0].isalpha() else "Section", found[1], Spot(number))
        elif block.kind == "footnote" and (found := _MARKED.match(block.text)):
            yield Target("Footnote", found[0].translate(DIGITS), Spot(number))
        last_label = block.label if block.kind != "caption" else ""


def _statements(block: Block, number: int) -> Iterator[Target]:
    """Yield the theorems and the like that a block states. Their names are set off."""
    for found in _STATED.finditer(block.text):
        start = found.start()
        *before, look = (span.look for span in between(block.spans, max(0, start - 2), start + 1))
        is_bold, was_bold = Look.BOLD in look, not before or Look.BOLD in before[0]
        follows_sentence = block.text[max(0, start - 2) : start] in ("", ". ", ": ", "□ ")
        if (is_bold and follows_sentence) or (
            found["stop"] and (not start or (is_bold and not was_bold))
        ):
            kind = next(kind for kind in STATEMENTS if found[kind])
            yield Target(kind, found["number"], Spot(number, start))


def statement_blocks(blocks: Sequence[Block], spot: Spot) -> list[int]:
    """Return the blocks of what starts at a spot: it goes on through formulas and what they end."""

    def goes_on(number: int) -> bool:
        block, before = blocks[number], blocks[number - 1]
        is_italic = 2 * sum(len(text) for text, look in block.spans if Look.ITALIC in look) > len(
            block.text
        )
        is_rest = (
            block.text[:1].islower()
            or block.kind == "item"
            or (is_italic and before.kind == "formula")
        )
        is_new = block.text.startswith("Proof") or _STATED.match(block.text)
        return block.kind == "formula" or (block.kind in _PROSE and is_rest and not is_new)

    return [spot.block, *takewhile(goes_on, range(spot.block + 1, len(blocks))[:12])]
