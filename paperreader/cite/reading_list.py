"""Papers for people and spreadsheets: Markdown and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from paperreader.cite.citation import Warn, separated
from paperreader.cite.json_text import json_text, listed_marks
from paperreader.cite.markdown import escaped, highlight_item, inert_link, own_markdown
from paperreader.domain.paper import Paper, labelled_title, standing
from paperreader.spans import one_line, printable

_CSV_COLUMNS = (
    "title", "authors", "venue", "year", "decision", "track", "area", "keywords", "rating", "url",
    "doi", "key", "bookmarked", "tags", "note", "abstract", "provisional_title",
)  # fmt: skip
_REFERENCE_COLUMNS = {
    "item_type": "type", "container_title": "container-title", "volume": "volume",
    "issue": "issue", "pages": "page", "publisher": "publisher",
}  # fmt: skip
# These cells hold a list of marks, as JSON.
_JSON_COLUMNS = ("highlights", "others")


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
    """Write each paper in full, with the user's marks."""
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
            "\n".join(f"> {line}" for line in own_markdown(paper.note or "").splitlines()),
            *map(highlight_item, paper.highlights),
            *(f"- From {escaped(one_line(str(other)))}" for other in paper.others),
        ]
        yield "".join(f"\n\n{block}" for block in blocks if block)


def spreadsheet(papers: Iterable[Paper], _warn: Warn) -> Iterator[str]:
    def row(cells: Iterable[object]) -> str:
        sink = io.StringIO()
        csv.writer(sink).writerow(map(_cell, cells))
        return sink.getvalue()

    # Without this mark Excel takes UTF-8 for the local code page.
    yield "\ufeff" + row([*_CSV_COLUMNS, *_REFERENCE_COLUMNS, *_JSON_COLUMNS])
    for paper in papers:
        details = map(paper.source_reference.get, _REFERENCE_COLUMNS.values())
        lists = map(listed_marks(paper).get, _JSON_COLUMNS)
        cells = (json_text(marks, indent=None) if marks else "" for marks in lists)
        yield row([*(getattr(paper, column) for column in _CSV_COLUMNS), *details, *cells])


def _cell(value: object) -> str:
    text = printable(
        "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    )
    return f"'{text}" if text.lstrip()[:1] in set("=+-@＝＋－＠") else text
