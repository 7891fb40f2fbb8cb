"""Papers for people and spreadsheets: Markdown and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from urllib.parse import quote

from paperreader.cite.citation import Warn, separated
from paperreader.domain.paper import Paper, labelled_title, standing
from paperreader.text.spans import printable

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|$~]|&(?=#?\w+;)|^[#+=-]|(?<= )#(?=#*$)", re.MULTILINE)
_OBSIDIAN_SIGN = re.compile(
    r"(?<!\\)(?:#(?=\S)|%(?=%)|=(?==)|\^(?=[\w-]+$)|@|/(?=/)|:(?=//))|(?<=\w)\.(?=[^\W\d]{2})"
    r"|(?<=\\\\)[#@]|(?<=[wW]{3})\.",
    re.MULTILINE,
)
_NUMBERED = re.compile(r"^(\d{1,9})([.)])(?= |$)", re.MULTILINE)
_CSV_COLUMNS = (
    "title", "authors", "venue", "year", "decision", "track", "area", "keywords", "rating", "url",
    "doi", "key", "bookmarked", "tags", "note", "abstract", "provisional_title",
)  # fmt: skip
_REFERENCE_COLUMNS = {
    "item_type": "type", "container_title": "container-title", "volume": "volume",
    "issue": "issue", "pages": "page", "publisher": "publisher",
}  # fmt: skip


def escaped(text: str) -> str:
    """So that Markdown shows it as it is."""
    text = _MARKDOWN_SIGN.sub(lambda match: f"\\{match[0]}", printable(text))
    return _NUMBERED.sub(r"\1\\\2", text)


def inert(text: str) -> str:
    """Escaped also against what Obsidian adds: bare links, tags, comments and block ids."""
    return _OBSIDIAN_SIGN.sub(lambda match: f"\\{match[0]}", escaped(text))


def inert_link(url: str) -> str:
    """With no sign that would end it in Markdown or HTML."""
    return quote(url, safe="/:?=&#%+,;@")


def _linked_title(paper: Paper) -> str:
    title = escaped(labelled_title(paper))
    return f"[{title}]({inert_link(paper.url)})" if paper.url else title


def markdown(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    def line(paper: Paper) -> str:
        facts = _linked_title(paper), escaped(", ".join(paper.authors)), escaped(standing(paper))
        return ". ".join(filter(None, facts)) + "."

    lines = map(line, papers)
    first = list(islice(lines, 2))
    bullet = "- " if len(first) > 1 else ""
    return separated((bullet + text for text in chain(first, lines)), "\n")


def digest(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    """Each paper whole, with the user's note."""
    yield "# Reading list"
    for paper in papers:
        facts = {
            "Authors": ", ".join(paper.authors),
            "Venue": standing(paper),
            "Rating": f"{paper.rating:g}" if paper.rating is not None else "",
            "Tags": ", ".join(paper.tags),
            "Key": paper.key,
        }
        blocks = [
            f"## {_linked_title(paper)}",
            "\n".join(f"- {name}: {escaped(value)}" for name, value in facts.items() if value),
            escaped(paper.abstract),
            # The note is the user's own Markdown; only HTML is kept from running.
            "\n".join(
                f"> {line}" for line in printable(paper.note or "").replace("<", "\\<").splitlines()
            ),
        ]
        yield "".join(f"\n\n{block}" for block in blocks if block)


def spreadsheet(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    def row(cells: Iterable[object]) -> str:
        sink = io.StringIO()
        csv.writer(sink).writerow(map(_cell, cells))
        return sink.getvalue()

    # Without this mark Excel takes UTF-8 for the local code page.
    yield "\ufeff" + row([*_CSV_COLUMNS, *_REFERENCE_COLUMNS])
    for paper in papers:
        details = map(paper.source_reference.get, _REFERENCE_COLUMNS.values())
        yield row([*(getattr(paper, column) for column in _CSV_COLUMNS), *details])


def _cell(value: object) -> str:
    text = printable(
        "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    )
    return f"'{text}" if text.lstrip()[:1] in set("=+-@＝＋－＠") else text
