"""Where a paper's sentences name its own parts: "by Lemma 3", "see (4)", or a footnote's mark.

The file's own link says where a number leads. Without one its name does, unless it may be a part
of another paper. In doubt it leads nowhere.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from paperreader.domain.document import Block, Link
from paperreader.domain.targets import DIGITS, NUMBER, STATEMENTS, Target, targets_in

_NAMES = STATEMENTS | {
    "Equation": r"Equations?|Eqn?s?\.?|Inequalit(?:y|ies)|Ineq\.|Formulas?|公?式",
    "Section": r"(?:Sub)?sections?|Sect?s?\.|Sec|§§?|Appendi(?:x|ces)|App(?:x|s)?\.|Supp\.",
    "Figure": r"Figures?|Figs?\.?|图", "Table": r"Tables?|Tabs?\.?|表",
    "Algorithm": r"Algorithms?|Algo?s?\.?|算法", "Listing": r"Listings?", "Footnote": r"Footnotes?",
}  # fmt: skip
_NUMBER = rf"(?:{NUMBER}[a-z]?|[A-Z](?:\.\d{{1,2}})*|[IVX]{{1,4}})(?![A-Za-z\d]|\.\d)"
_NAMED = re.compile(
    r"(?<![A-Za-z])(?i:" + "|".join(f"(?P<{kind}>{names})" for kind, names in _NAMES.items()) + ")"
    rf"(?: ?\(| |(?=\d))(?P<number>{_NUMBER})\)?"
)
_FURTHER = re.compile(
    rf"(?: ?\([a-z]\))?(?:,? (?:and|or|&|to) |, ?| ?[-–] ?)\(?(?P<number>{_NUMBER})\)?"
)
# An equation's number by itself. One that starts an item of a list has none of these before it.
_BARE = re.compile(
    r"(?i:\b(?:by|in|into|from|of|to|with|using|via|see|than|plugging|combining|applying"
    rf"|substituting|objective|bound)) \((?P<number>{_NUMBER})\)"
)
# As in "by Lemma 3 and (4)".
_AND_EQUATION = re.compile(rf" and \((?P<number>{_NUMBER})\)")
_FOOTNOTE_MARK = re.compile(r"(?<=[A-Za-z][a-z)\]]|[A-Za-z\d)][.,;:])[⁰¹²³⁴-⁹]{1,2}(?![\w⁻])")
_OF_ANOTHER = re.compile(
    r"(?: ?\([^()]{1,30}\))?,? (?:of|in|from) "
    r"(?:\[|\(?[A-Z][\w'’-]+(?: et al| (?:and|&) [A-Z]|,? [(\[]?\d{4})"
    r"|(?:their|that|the original|the cited) )"
)
_AFTER_CITATION = re.compile(r"(?:\[\d+|\b\d{4}[a-z]?\)?|\d\])(?:,|;| see|['’]s)? \(?$")
_NAMING = ("paragraph", "item", "caption", "footnote")
# In points: a link leads to no further above its target than this, or else to the page before.
_LINK_REACH = 60


class Mention(NamedTuple):
    """A place in a block's text that names a target."""

    start: int
    end: int
    target: Target


class Mentions:
    """Matches a paper's names and numbers with its targets. `named_in` gives those of one block."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.named_in = lru_cache(maxsize=None)(self._named_in)

    @cached_property
    def _by_number(self) -> dict[str, list[Target]]:
        found: dict[str, list[Target]] = {}
        for target in targets_in(self._blocks):
            found.setdefault(target.number, []).append(target)
        return found

    def _named_in(self, number: int) -> list[Mention]:
        block = self._blocks[number]
        if block.kind not in _NAMING:
            return []
        links, found = list(block.links), []
        for start, end, kind in dict.fromkeys(_names(block)):
            text = block.text[start:end]
            if link := next(
                (link for link in links if link.start < end and start < link.end), None
            ):
                links.remove(link)
            found.append(
                (
                    start,
                    end,
                    self._linked(text, kind, link) if link else self._named(text, kind, number),
                )
            )
        found += [
            (link.start, link.end, self._linked(block.text[link.start : link.end], "", link))
            for link in links
        ]
        mentions = (Mention(start, end, target) for start, end, target in found if target)
        return sorted(mention for mention in mentions if not self._is_its_own_name(mention, number))

    def _is_its_own_name(self, mention: Mention, number: int) -> bool:
        """Whether a name is that of the very theorem or caption that it starts."""
        spot, block = mention.target.spot, self._blocks[number]
        is_here = spot.block == number and 0 <= mention.start - spot.offset < 20
        return is_here or block.label == mention.target.name

    def _candidates(self, text: str, kind: str) -> list[Target]:
        """Return the targets with this number. "2b" is a part of Figure 2, or equation (2b)."""
        kinds = ("Section", "Appendix") if kind == "Section" else (kind,)
        for number in (text.translate(DIGITS), text.rstrip("abcdefghij")):
            if found := [
                target
                for target in self._by_number.get(number, ())
                if target.kind in kinds or not kind
            ]:
                return found
        return []

    def _named(self, text: str, kind: str, number: int) -> Target | None:
        """Return the target of a name. A theorem may be stated again, and a number used again."""
        found, page = self._candidates(text, kind), self._blocks[number].page
        if kind == "Footnote":
            found = [
                target for target in found if 0 <= self._blocks[target.spot.block].page - page < 2
            ]
        if kind in STATEMENTS:
            return min(found, key=lambda target: target.spot.offset > 0, default=None)
        return min(found, key=lambda target: abs(target.spot.block - number), default=None)

    def _linked(self, text: str, kind: str, link: Link) -> Target | None:
        """Return the target with a link's number that is nearest to where the link leads."""
        of_kind = self._candidates(text, kind)
        near = [
            (distance, target)
            for target in of_kind
            if (distance := self._distance(link, target)) is not None
        ]
        if near:
            return min(near)[1]
        # A link to a float may lead to a wrong place, when its label was typed before its caption.
        return of_kind[0] if kind and len(of_kind) == 1 and kind not in STATEMENTS else None

    def _distance(self, link: Link, target: Target) -> float | None:
        """Return how far a target is from where a link leads, or None if it is too far."""
        block = self._blocks[target.spot.block]
        _, page, box = block.printed_at(target.spot.offset, target.spot.offset)[0]
        if page == link.page + 1:  # The link's anchor was left at the foot of the page before.
            return box.top + 1000 if link.y > box.top else None
        outside = max(0, box.top - link.y, link.y - box.bottom)
        is_float = target.kind in ("Figure", "Table", "Algorithm", "Listing", "Footnote")
        return (
            outside
            if page == link.page and (outside < _LINK_REACH or is_float or box.left > link.x + 100)
            else None
        )


def _names(block: Block) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end of each number that may be a target's, and that target's kind."""
    text = block.text
    for pattern in (_NAMED, _BARE):
        for found in pattern.finditer(text):
            kind = next((kind for kind in _NAMES if pattern is _NAMED and found[kind]), "Equation")
            is_bracketed = text[found.start("number") - 1] == "("
            kind = "Equation" if is_bracketed and kind in STATEMENTS else kind
            numbers = [found]
            while _may_go_on(found, numbers[-1]) and (
                further := _FURTHER.match(text, numbers[-1].end())
            ):
                numbers.append(further)
            end, before = numbers[-1].end(), (max(0, found.start() - 14), found.start())
            if _OF_ANOTHER.match(text, end) or _AFTER_CITATION.search(text, *before):
                continue
            yield from ((*each.span("number"), kind) for each in numbers)
            if kind in STATEMENTS and (equation := _AND_EQUATION.match(text, end)):
                yield *equation.span("number"), "Equation"
    for mark in _FOOTNOTE_MARK.finditer(text):
        if not any(maths.start <= mark.start() < maths.end for maths in block.maths):
            yield *mark.span(), "Footnote"


def _may_go_on(name: re.Match[str], last: re.Match[str]) -> bool:
    """Whether more numbers may follow: after a plural, or after a number in brackets."""
    return bool(
        re.search(r"(?i)(?:s|ta)\.? ?\(?$", name.string[name.start() : name.start("number")])
    ) or last[0].endswith(")")
