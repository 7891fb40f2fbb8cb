"""The APA citation style, 7th edition."""

from collections.abc import Sequence

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import LETTER, ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work
from paperreader.text.names import OTHERS, Name

_MOST_NAMES = 20
_SERIAL_TITLES = ("container-title", "collection-title")


def _entry(work: Work) -> str:
    authors, editors = work.names.get("author", ()), work.names.get("editor", ())
    is_serial = work.type in JOURNALS or (work.type == "paper-conference" and not editors)
    lead = _names(authors) or wrapped("", _names(editors), f" ({_editor_label(editors)})")
    editors = editors if authors else ()
    is_part = work.type in ("paper-conference", "chapter") and work.get("container-title")
    title = work.get("title")
    by = text.people(editors, text.initialled, word="&")
    if is_serial:
        source = _serial(work)
    elif is_part:
        book = joined(" ", work.get("container-title"), wrapped("(", _details(work), ")"))
        source = "In " + joined(", ", wrapped("", by, f" ({_editor_label(editors)})"), book)
    else:
        by = wrapped("", by, f", {_editor_label(editors)}")
        title = joined(" ", title, wrapped("(", joined("; ", by, _details(work)), ")"))
        source = work.get("container-title")
    publisher, kind = "" if is_serial else work.get("publisher"), _kind(work)
    if work.type == "thesis" and text.link(work):
        kind, publisher = joined(", ", kind, publisher), ""
    kind = wrapped("[", kind, "]")
    opening = (lead, _date(work), joined(" ", title, kind)) if lead else (title, _date(work), kind)
    body = text.sentences(*opening, source, publisher, text.standing(work))
    return joined(" ", body, _access(work))


def _names(names: Sequence[Name]) -> str:
    def write(name: Name) -> str:
        return text.inverted(name, text.dotted(name))

    if len(names) > _MOST_NAMES and names[-1] != OTHERS:
        return f"{', '.join(map(write, names[: _MOST_NAMES - 1]))}, … {write(names[-1])}"
    return text.people(names, write, word="&", first=write)


def _editor_label(editors: Sequence[Name]) -> str:
    return text.plural(editors, "Ed.", "Eds.")


def _date(work: Work) -> str:
    is_daily = work.type in ("webpage", "article-magazine", "article-newspaper")
    day = text.month_and_day(work.date()) if is_daily else ""
    return f"({joined(', ', (text.year(work) or work.get('status') or 'n.d.') + LETTER, day)})"


def _serial(work: Work) -> str:
    volume = work.get("volume") + wrapped("(", work.get("issue"), ")")
    titles = (text.title_case(work.get(name), work) for name in _SERIAL_TITLES)
    return joined(", ", *titles, volume, text.pages(work))


def _details(work: Work) -> str:
    number = work.get("number")
    number = f"No. {number}" if number[:1].isdigit() else number
    volume = wrapped("Vol. ", work.get("volume"))
    return joined(", ", number, text.edition(work), volume, text.labelled_pages(work))


def _kind(work: Work) -> str:
    kinds = {"dataset": "Dataset", "software": "Computer software"}
    return text.capitalised(work.get("genre")) or kinds.get(work.type, "")


def _access(work: Work) -> str:
    if work.get("issued") or work.get("DOI") or not work.get("accessed"):
        return text.link(work)
    return wrapped(f"Retrieved {text.full_date(work.date('accessed'))}, from ", work.get("URL"))


STYLE = ProseStyle(_entry, "year")
