"""Makes a record of an entry in a paper's list of references, and says what may be misread."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.formats.fields import record_from
from paperreader.formats.references import page_range, reference_from
from paperreader.text.bibliography import Printed, cut, ids_in, page_link_in
from paperreader.text.bibliography.outlet import outlet_in, years_in
from paperreader.text.bibliography.people import is_lone
from paperreader.text.folding import words
from paperreader.text.identifiers import Kind, forum_url

_LONGEST_TITLE_WORDS = 35
# A title that holds one of these has run on into the outlet, or has started among the names.
_NOT_IN_A_TITLE = re.compile(
    r"\d\(\d|\d: ?\d+[–-]\d|\b(?:pp|vol)\. ?\d|\bet al\b|^(?:and|[Ii]n:|(?:\S+, )?[A-Z]\.) "
    r"|(?i:\bproceedings\b|\bconference on\b|\bpress\b|\barxiv\b|\bjournal of\b)|^\W*\d{4}\b"
    r"|, [A-Z]\.(?:,|[A-Z]\.)|^[A-Z ]{1,5}$"
)
_ANOTHER_WORK = re.compile(r"\d\)?[.;] (?:[A-Z]\. ?){1,3}[A-Z]\w+(?:,| and)|\d\. \w+, [A-Z]\.")


class Understood(NamedTuple):
    """What a printed reference was read as."""

    paper: Paper
    # A sentence for each part that the user should check.
    doubts: tuple[str, ...]


def read_printed(entry: str) -> Understood:
    printed = cut(entry)
    years = [printed.year] if printed.year else years_in(printed.rest)
    ids = dict(reversed(list(ids_in(entry))))
    variables = outlet_in(printed.rest) | {"issued": years[0] if years else ""}
    variables["page"] = page_range(variables.get("page") or "")
    variables["eprint"] = f"arXiv:{ids[Kind.ARXIV]}" if Kind.ARXIV in ids else ""
    role = "editor" if printed.are_editors else "author"
    reference = reference_from(variables, {role: printed.people.names})
    values = {"title": printed.title, "url": _link(ids) or page_link_in(entry)}
    record = record_from(values | {"doi": ids.get(Kind.DOI)}, "the reference", reference=reference)
    paper = record.paper if isinstance(record, Record) else Paper()
    return Understood(paper, (*_doubts(printed), *_doubts_of_year(years)))


def _link(ids: dict[Kind, str]) -> str:
    if Kind.OPENREVIEW in ids:
        return forum_url(ids[Kind.OPENREVIEW])
    return f"https://arxiv.org/abs/{ids[Kind.ARXIV]}" if Kind.ARXIV in ids else ""


def _doubts(printed: Printed) -> Iterator[str]:
    if not printed.people.names:
        yield "No authors were found."
    if lone := [name.family for name in printed.people.names if is_lone(name)]:
        yield f"“{lone[0]}” may be only part of a name, or no name."
    count = len(words(printed.title))
    if not count:
        yield "No title was found."
    elif count == 1 or count > _LONGEST_TITLE_WORDS or _NOT_IN_A_TITLE.search(printed.title):
        yield "The title may start or end in the wrong place."
    if _ANOTHER_WORK.search(printed.rest):
        yield "The entry may name more than one work."


def _doubts_of_year(years: list[str]) -> Iterator[str]:
    if not years:
        yield "No year was found."
    elif years[1:]:
        yield f"The year may be {' or '.join(sorted(years))}."
