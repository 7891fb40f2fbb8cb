"""What a paper's note says."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import groupby

from paperreader.cite.markdown import highlight_blocks, inert, inert_link, own_markdown
from paperreader.domain.paper import Paper, code_links, labelled_title, page_link
from paperreader.library.mirrors.vault.front_matter import Properties
from paperreader.spans import one_line
from paperreader.text.identifiers import public_id

_SIGNS_IN_WORDS = {"+": "plus", "#": "sharp", "&": "-and-"}


def properties_of(paper: Paper) -> Properties:
    """Return the properties of a paper's note."""
    links = filter(None, (page_link(paper), paper.pdf_url, *code_links(paper)))
    return {
        "title": _as_text(labelled_title(paper)),
        "authors": [_as_text(name) for name in paper.authors],
        "year": paper.year or "",
        "venue": _as_text(paper.venue or ""),
        "tags": list(dict.fromkeys(map(obsidian_tag, paper.tags))),
        "key": paper.key,
        "links": [inert_link(url) for url in links if re.match("(?i)https?://", url)],
    }


def obsidian_tag(tag: str) -> str:
    """Obsidian allows no punctuation in a tag but _, - and /, and no tag of digits alone."""
    spelt = "".join(
        _SIGNS_IN_WORDS.get(sign, sign if sign in "_-/" or not _is_punctuation(sign) else "-")
        for sign in one_line(tag)
    )
    return f"_{spelt}" if spelt.isdigit() else spelt


def _is_punctuation(sign: str) -> bool:
    return unicodedata.category(sign)[0] in "PZ" or (sign.isascii() and not sign.isalnum())


def paper_described_by(values: Mapping[str, Sequence[str]]) -> Paper:
    """Return the paper that a note's properties describe, as far as they serve to recognise it."""
    links = [link for link in values.get("links", ()) if public_id(link)]
    title = " ".join(values.get("title", ()))
    return Paper(
        source_title=title, authors=tuple(values.get("authors", ())), url=next(iter(links), None)
    )


def gist_of(line: str) -> str:
    """Return what is the same in a line on any device: no escapes, and no quotation's page."""
    words = (
        line.rpartition("(")[0] if line.startswith("> ") and line.rstrip().endswith(")") else line
    )
    return "".join(words.replace("\\", "").split())


def depends_on_pdf(line: str) -> bool:
    """Whether a device without the paper's PDF could not have written this line."""
    return line.startswith(("## Cites", "- [[", "### "))


def _as_text(value: str) -> str:
    """Quote a value that Obsidian would take for a link."""
    value = one_line(value)
    return (
        f"“{value}”"
        if re.fullmatch(r"!?\[.*[\])]", value) and re.search(r"\][\](]", value)
        else value
    )


def lines_of(paper: Paper, cited: Sequence[tuple[str, str]]) -> list[str]:
    """Return the lines of a paper's note. `cited` has the name and title of each linked note."""
    parts = ["## Note", own_markdown(paper.note)] if paper.note else []
    parts += ["## Highlights"] if paper.highlights else []
    for section, highlights in groupby(
        paper.highlights, lambda highlight: highlight.section if highlight.page else "Abstract"
    ):
        parts += [f"### {inert(one_line(section))}"] if section else []
        parts += [part for highlight in highlights for part in highlight_blocks(highlight)]
    if cited:
        parts += ["## Cites", "\n".join(f"- [[{name}]] {inert(title)}" for name, title in cited)]
    return "\n\n".join(parts).split("\n") if parts else []
