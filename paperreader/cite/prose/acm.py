"""The citation style of the Association for Computing Machinery."""

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work


def _entry(work: Work) -> str:
    authors, editors = work.names.get("author", ()), work.names.get("editor", ())
    edited = wrapped("", text.people(editors), text.plural(editors, " (Ed.)", " (Eds.)"))
    title, container = work.get("title"), work.get("container-title")
    edition = wrapped("(", text.edition(work), ")")
    imprint = joined(", ", work.get("publisher"), work.get("publisher-place"), text.pages(work))
    if work.type in JOURNALS:
        numbers = joined(", ", work.get("volume"), work.get("issue"))
        date = wrapped("(", text.full_date(work.date()[:2]), ")")
        numbers += "," if date and work.get("volume") and not work.get("issue") else ""
        where = [joined(", ", joined(" ", container, numbers, date), text.pages(work))]
    elif work.type == "paper-conference":
        book = joined(" ", container, wrapped("(", work.get("collection-title"), ")"))
        date = text.full_date(work.date())
        where = [joined(", ", wrapped("In ", book), joined(". ", date, imprint))]
    elif work.type == "chapter":
        role = text.plural(editors, " (ed.)", " (eds.)")
        by = wrapped("", text.people(editors if authors else ()), role)
        where = [joined(", ", wrapped("In ", joined(" ", container, edition)), by), imprint]
    elif work.type == "article":
        where = [container] if text.link(work) else [container, work.get("number") or imprint]
    else:
        title, where = joined(" ", title, edition), [container, work.get("genre"), imprint]
    lead = text.people(authors) or edited
    body = text.sentences(lead, text.year(work), title, *where, text.standing(work))
    accessed = wrapped("", text.full_date(work.date("accessed")), " ")
    retrieved = wrapped(f"Retrieved {accessed}from ", work.get("URL"))
    return joined(" ", body, text.link(work) if work.get("DOI") else retrieved)


STYLE = ProseStyle(_entry, "year", is_numbered=True)
