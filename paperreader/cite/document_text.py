"""A paper's whole text as Markdown."""

import re

from paperreader.cite.markdown import escaped, passage_in_markdown, with_maths
from paperreader.cite.tables import as_markdown_table
from paperreader.domain.document import Block, Document

_BULLET = re.compile(r"^(?:[•◦▪●○■‣∙·–]|\\[-*])\s*")


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, map(_written, document.blocks)))


def _written(block: Block) -> str:
    if block.kind in ("title", "heading"):
        return f"{'#' * min(6, block.level + 1)} {with_maths(block.passage.source(), escaped)}"
    if block.kind == "formula":
        return with_maths(block.passage.source(), escaped)
    if block.table:
        return as_markdown_table(block.table)
    if block.kind in ("figure", "table"):
        where = "" if block.is_page else f" on page {block.page}"
        return f"*({block.label or 'A figure'} is a picture{where}.)*"
    if block.kind == "authors":
        return escaped(block.text).replace("\n", "  \n")
    text = passage_in_markdown(block.passage)
    if block.kind in ("item", "reference"):
        return f"- {_BULLET.sub('', text)}"
    return f"> {text}" if block.kind in ("caption", "footnote") else text
