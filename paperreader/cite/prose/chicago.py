"""The Chicago author-date citation style, 18th edition."""

from collections.abc import Sequence

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import LETTER, ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work
from paperreader.text.names import Name


def _entry(work: Work) -> str:
    authors, editors = work.names.get("author", ()), work.names.get("editor", ())
    lead = _names(authors) or wrapped("", _names(editors), text.plural(editors, ", ed.", ", eds."))
    title, container, series = (
        text.title_case(work.get(name), work)
        for name in ("title", "container-title", "collection-title")
    )
    title = title if work.type in ("book", "report") else text.quoted(title)
    by = text.people(editors if authors else (), most=6, shortened_to=3)
    volume, day = wrapped("vol. ", work.get("volume")), text.month_and_day(work.date())
    publisher = work.get("publisher") or work.get("publisher-place")
    if work.type in JOURNALS or (work.type == "paper-conference" and not editors):
        where = [_serial(work, container)]
    elif work.type in ("paper-conference", "chapter"):
        book = joined(", ", container, text.edition(work), wrapped("edited by ", by), volume)
        where = [wrapped("In ", book), series, publisher]
    elif work.type == "article":
        where = [work.get("number"), joined(", ", "Preprint", container, publisher, day)]
    elif work.type == "webpage":
        lead, container = (lead, container) if lead else (container, "")
        accessed = "" if work.get("issued") else text.full_date(work.date("accessed"))
        where = [joined(", ", container, publisher, day), wrapped("Accessed ", accessed)]
    elif work.type == "thesis":
        where = [joined(", ", work.get("genre"), publisher)]
    else:
        parts = container, text.edition(work), wrapped("Edited by ", by), text.capitalised(volume)
        where = [*parts, series, joined(" ", work.get("genre"), work.get("number")), publisher]
    year = (text.year(work) or work.get("status") or "n.d.") + LETTER
    opening = (lead, year, title) if lead else (title, year)
    return text.sentences(*opening, *where, text.standing(work), text.link(work))


def _names(names: Sequence[Name]) -> str:
    return text.people(
        names, first=lambda name: text.inverted(name, name.given), most=6, shortened_to=3
    )


def _serial(work: Work, container: str) -> str:
    volume, issue, pages = work.get("volume"), work.get("issue"), text.pages(work, is_short=True)
    container = joined(" ", container, wrapped("(", work.get("publisher-place"), ")"))
    if series := work.get("collection-title"):
        numbers = wrapped("vol. ", volume), wrapped("no. ", issue)
        serial = joined(", ", container, series, *numbers)
        return joined(": " if volume or issue else ", ", serial, pages)
    if volume:
        return joined(": ", joined(" ", container, volume, wrapped("(", issue, ")")), pages)
    return joined(": " if issue else ", ", joined(", ", container, wrapped("no. ", issue)), pages)


STYLE = ProseStyle(_entry, "year")
