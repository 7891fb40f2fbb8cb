"""The IEEE citation style."""

from collections.abc import Sequence

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work
from paperreader.text.names import Name


def _entry(work: Work) -> str:
    authors, editors = work.names.get("author", ()), work.names.get("editor", ())
    edited = wrapped("", _names(editors), text.plural(editors, ", Ed.", ", Eds."))
    lead, edited = (_names(authors), edited) if authors else (edited, "")
    title, container = text.quoted(work.get("title")), work.get("container-title")
    series = wrapped("in ", work.get("collection-title"))
    volume = wrapped("vol. ", work.get("volume"))
    publisher, place = work.get("publisher"), work.get("publisher-place")
    pages = text.labelled_pages(work)
    imprint, access = joined(": ", place, publisher), _access(work)
    if work.type in JOURNALS:
        issue = wrapped("no. ", work.get("issue"))
        body = joined(", ", lead, title, container, volume, issue, pages, _date(work.date()))
        return joined(", ", body, access) if access else text.sentences(body)
    if work.type == "paper-conference":
        within = wrapped("in ", container)
        book = joined(", ", lead, title, within, edited, series, series and volume)
        rest = joined(", ", imprint, _date(work.date()), pages)
        body = joined(". " if series else ", ", book, rest)
    elif work.type == "chapter":
        book = joined(", ", wrapped("in ", container), text.edition(work), volume, edited, series)
        body = joined(", ", lead, title, book, imprint, text.year(work), pages)
    elif work.type == "book":
        book = ", ".join(filter(None, (lead, work.get("title"), text.edition(work), volume)))
        body = joined(". ", book, series, joined(", ", imprint, text.year(work)))
    elif work.type == "webpage":
        accessed = wrapped("Accessed: ", _date(work.date("accessed"), has_day=True))
        online = wrapped("[Online]. Available: ", work.get("URL"))
        return joined(" ", text.sentences(joined(", ", lead, title, container), accessed), online)
    elif work.type in ("thesis", "report"):
        where = joined(", ", work.get("genre"), publisher, place, work.get("number"))
        body = joined(", ", lead, title, where, text.year(work))
    else:
        where = joined(": ", joined(", ", container, publisher, place), work.get("number"))
        body = joined(", ", lead, title, _date(work.date(), has_day=True), where)
    return joined(" ", text.sentences(body, text.standing(work)), access)


def _names(names: Sequence[Name]) -> str:
    return text.people(names, text.initialled, most=6)


def _date(date: Sequence[int], has_day: bool = False) -> str:
    month = [text.MONTHS[number - 1][:3] + ("" if number == 5 else ".") for number in date[1:2]]
    day = [f"{number:02}," for number in date[2:] if has_day]
    return " ".join([*month, *day, *map(str, date[:1])])


def _access(work: Work) -> str:
    if doi := work.get("DOI"):
        return f"doi: {doi}."
    accessed = wrapped("Accessed: ", _date(work.date("accessed"), has_day=True), ". [Online]. ")
    return wrapped(f"{accessed}Available: ", work.get("URL"))


STYLE = ProseStyle(_entry, "given", is_numbered=True)
