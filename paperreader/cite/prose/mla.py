"""The citation style of the Modern Language Association, 9th edition."""

from collections.abc import Sequence

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import NAMES_END, ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work
from paperreader.text.names import Name

_SHORT_MONTHS = (
    "Jan.", "Feb.", "Mar.", "Apr.", "May", "June", "July", "Aug.", "Sept.", "Oct.", "Nov.", "Dec.",
)  # fmt: skip


def _entry(work: Work) -> str:
    authors, editors = work.names.get("author", ()), work.names.get("editor", ())
    role = text.plural(editors, ", editor", ", editors")
    lead = _names(authors) or wrapped("", _names(editors), role)
    title, container, series = (
        text.title_case(work.get(name), work)
        for name in ("title", "container-title", "collection-title")
    )
    publisher, place = work.get("publisher"), work.get("publisher-place")
    # Proceedings with no editor are cited as a journal is.
    is_serial = work.type in JOURNALS or (work.type == "paper-conference" and not editors)
    if is_serial:
        container = joined(" ", container, wrapped("[", place, "]"))
        container, series = joined(", ", container, work.get("collection-title")), ""
    is_thesis, is_daily = work.type == "thesis", work.type in ("article", "webpage", *JOURNALS)
    facts = joined(
        ", ",
        wrapped("edited by ", text.people(editors if authors else (), most=2)),
        text.edition(work),
        wrapped("vol. ", work.get("volume")),
        wrapped("no. ", work.get("issue")),
        work.get("number"),
        "" if is_thesis or is_serial else publisher or place,
        _date(work.date()[: 2 if work.type == "article-journal" else 3 if is_daily else 1]),
        text.labelled_pages(work, is_short=True),
        text.link(work),
    )
    if not container and facts.startswith(("edited", "vol.", "no.")):
        facts = text.capitalised(facts)
    body = text.sentences(
        text.quoted(title) if container or work.type in ("article", "manuscript") else title,
        joined(", ", container, facts),
        series,
        joined(", ", publisher, work.get("genre")) if is_thesis else "",
        "" if work.get("issued") else wrapped("Accessed ", _date(work.date("accessed"))),
        text.standing(work),
    )
    return wrapped("", text.sentences(lead), f"{NAMES_END} ") + body


def _names(names: Sequence[Name]) -> str:
    return text.people(names, first=lambda name: text.inverted(name, name.given), most=2)


def _date(date: Sequence[int]) -> str:
    month = (_SHORT_MONTHS[number - 1] for number in date[1:2])
    return " ".join([*map(str, date[2:]), *month, *map(str, date[:1])])


STYLE = ProseStyle(_entry, "title")
