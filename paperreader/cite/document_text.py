"""A paper's whole text as Markdown."""

import re
from collections.abc import Iterable, Iterator

from paperreader.cite.markdown import escaped, maths_in_markdown, with_maths
from paperreader.domain.document import Block, Document
from paperreader.maths.line import UNSURE_MARK
from paperreader.maths.tex import checked
from paperreader.spans import Look, Span, between

_LONGEST_EMPHASIS = 5000
_BULLET = re.compile(r"^(?:[•◦▪●○■‣∙·–]|\\[-*])\s*")


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, map(_written, document.blocks)))


def _written(block: Block) -> str:
    if block.kind in ("title", "heading"):
        return f"{'#' * min(6, block.level + 1)} {with_maths(block.source(), escaped)}"
    if block.kind == "formula":
        return with_maths(block.source(), escaped)
    if block.kind == "table" and block.text:
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", block.text))])
        return f"{fence}\n{block.text}\n{fence}"
    if block.kind in ("figure", "table"):
        where = "" if block.is_page else f" on page {block.page}"
        return f"*({block.label or 'A figure'} is a picture{where}.)*"
    if block.kind == "authors":
        return escaped(block.text).replace("\n", "  \n")
    text = "".join(_prose(block))
    if block.kind in ("item", "reference"):
        return f"- {_BULLET.sub('', text)}"
    return f"> {text}" if block.kind in ("caption", "footnote") else text


def _prose(block: Block) -> Iterator[str]:
    place = 0
    for maths in block.maths:
        yield from _emphasised(between(block.spans, place, maths.start))
        yield maths_in_markdown(checked(maths.tex)) + (
            "" if maths.is_sure else escaped(UNSURE_MARK)
        )
        place = maths.end
    yield from _emphasised(between(block.spans, place, len(block.text)))


def _emphasised(spans: Iterable[Span]) -> Iterator[str]:
    for text, look in spans:
        sign = ("**" if Look.BOLD in look else "") + ("*" if Look.ITALIC in look else "")
        # Markdown reads a sign as emphasis only if a letter is next to it.
        is_emphasised = sign and len(text) < _LONGEST_EMPHASIS
        found = re.fullmatch(r"(?s)([\W_]*)(.*?)([\W_]*)", text) if is_emphasised else None
        if found and found[2]:
            yield f"{escaped(found[1])}{sign}{escaped(found[2])}{sign}{escaped(found[3])}"
        else:
            yield escaped(text)
