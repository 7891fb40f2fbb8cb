"""What a paper's note says."""

import re
from collections.abc import Sequence
from itertools import groupby

from paperreader.cite.markdown import highlight_blocks, inert, inert_link, own_markdown
from paperreader.domain.paper import Paper, code_links, labelled_title, page_link
from paperreader.library.vault.front_matter import Properties
from paperreader.text.spans import one_line


def properties_of(paper: Paper) -> Properties:
    links = filter(None, (page_link(paper), paper.pdf_url, *code_links(paper)))
    return {
        "title": _as_text(labelled_title(paper)),
        "authors": [_as_text(name) for name in paper.authors],
        "year": paper.year or "",
        "venue": _as_text(paper.venue or ""),
        "tags": [_as_text(tag) for tag in paper.tags],
        "key": paper.key,
        "links": [inert_link(url) for url in links if re.match("(?i)https?://", url)],
    }


def _as_text(value: str) -> str:
    """Obsidian makes a link of a property that is one from end to end."""
    value = one_line(value)
    return (
        f"“{value}”"
        if re.fullmatch(r"!?\[.*[\])]", value) and re.search(r"\][\](]", value)
        else value
    )


def lines_of(paper: Paper, cited: Sequence[tuple[str, str]]) -> list[str]:
    """`cited` has the name and the title of each note that it links to."""
    parts = ["## Note", own_markdown(paper.note)] if paper.note else []
    parts += ["## Highlights"] if paper.highlights else []
    for section, own in groupby(
        paper.highlights, lambda one: one.section if one.page else "Abstract"
    ):
        parts += [f"### {inert(one_line(section))}"] if section else []
        parts += [part for one in own for part in highlight_blocks(one)]
    if cited:
        parts += ["## Cites", "\n".join(f"- [[{name}]] {inert(title)}" for name, title in cited)]
    return "\n\n".join(parts).split("\n") if parts else []
