"""The contents of a hand-out, independent of its format."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from paperreader.cite.markdown import inert_link
from paperreader.domain.agenda import Stop, by_session
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper, code_links, labelled_title, page_link, standing
from paperreader.spans import one_line, printable
from paperreader.text.key_sentence import key_sentence
from paperreader.text.markup import plain_line

AGENDA_TITLE = "Agenda"
_MOST_AUTHORS = 6
_WEB_LINK = re.compile(r"(?i)https?://")
_UNTAGGED = "Other papers"


class Blurb(NamedTuple):
    """The card for one paper. All its fields are plain text."""

    title: str
    authors: str
    standing: str
    note: str
    # The label says whose words the gist is.
    gist_label: str
    gist: str
    links: tuple[tuple[str, str], ...]
    highlights: tuple[Highlight, ...]
    # An agenda adds a talk's time or a poster's board, and a warning of any overlap.
    place: str = ""
    warning: str = ""


class Section(NamedTuple):
    """A group of cards under one heading."""

    title: str
    cards: list[Blurb]
    # These papers belong here too. Each title comes with the section that has its card.
    also: list[tuple[str, str]]
    # This tells apart neighbouring sections with one title, such as the sessions of a day.
    subtitle: str = ""


class Handout(NamedTuple):
    """A whole hand-out: a title and its sections."""

    title: str
    sections: list[Section]


def by_tag(papers: Iterable[Paper]) -> Handout:
    """Group papers by tag.

    Tags that all papers have go into the title. A paper's card is under the first of its other
    tags.
    """
    spellings: dict[str, str] = {}
    cards = []
    for paper in papers:
        spelled = (spellings.setdefault(tag.casefold(), tag) for tag in paper.tags)
        cards.append((card_of(paper), tuple(spelled)))
    common = [tag for tag in spellings.values() if all(tag in tags for _, tags in cards)]
    names = sorted(set(spellings.values()) - set(common), key=str.casefold)
    sections = {tag: Section(one_line(tag), [], []) for tag in names}
    rest = Section(_UNTAGGED if sections else "", [], [])
    for card, tags in cards:
        home, *others = [sections[tag] for tag in tags if tag in sections] or [rest]
        home.cards.append(card)
        for section in others:
            section.also.append((card.title, home.title))
    title = ": ".join(filter(None, ("Reading list", ", ".join(common))))
    return Handout(one_line(title), [*sections.values(), *([rest] if rest.cards else [])])


def by_agenda(stops: Iterable[Stop], papers: Mapping[int, Paper]) -> Handout:
    sections = []
    for session, session_stops in by_session(stops):
        cards = [
            card_of(papers[stop.row])._replace(place=stop.place, warning=stop.warning)
            for stop in session_stops
        ]
        sections.append(
            Section(one_line(session_stops[0].day), cards, [], one_line(str(session or "")))
        )
    return Handout(AGENDA_TITLE, sections)


def card_of(paper: Paper) -> Blurb:
    shown = paper.authors if len(paper.authors) <= _MOST_AUTHORS else paper.authors[:3]
    more = len(paper.authors) - len(shown)
    rating = "" if paper.rating is None else f"rated {paper.rating:g}"
    return Blurb(
        labelled_title(paper),
        one_line(", ".join(shown) + (f" and {more} more" if more else "")),
        one_line(" · ".join(filter(None, (standing(paper), rating)))),
        printable(paper.note or "").strip(),
        *_gist(paper),
        _links(paper),
        paper.highlights,
    )


def _gist(paper: Paper) -> tuple[str, str]:
    if paper.tldr:
        return "TL;DR", plain_line(paper.tldr)
    if key := key_sentence(paper.abstract):
        return "From the abstract", one_line(paper.abstract[key[0] : key[1]])
    if paper.abstract:
        return "Abstract", one_line(paper.abstract)
    return "Model-written summary", plain_line(paper.summary or "")


def _links(paper: Paper) -> tuple[tuple[str, str], ...]:
    code = (("Code", url) for url in code_links(paper))
    named = [("Paper", page_link(paper)), ("PDF", paper.pdf_url), *code]
    return tuple((name, inert_link(url)) for name, url in named if url and _WEB_LINK.match(url))
