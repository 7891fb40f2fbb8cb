"""The numeric citation style of the Chinese standard GB/T 7714—2015."""

from collections.abc import Sequence

from paperreader.cite.prose import typography as text
from paperreader.cite.prose.listing import ProseStyle
from paperreader.cite.prose.typography import joined, wrapped
from paperreader.domain.reference import JOURNALS, Work
from paperreader.text.names import OTHERS, Name, initials

_CODES = {
    "article-journal": "J", "article-magazine": "J", "article-newspaper": "N", "article": "A",
    "paper-conference": "C", "book": "M", "chapter": "M", "thesis": "D", "report": "R",
    "webpage": "EB", "dataset": "DS", "software": "CP", "patent": "P", "standard": "S",
}  # fmt: skip


def _entry(work: Work) -> str:
    authors, editors = _names(work.names.get("author", ())), _names(work.names.get("editor", ()))
    title, container, pages = work.get("title"), work.get("container-title"), work.get("page")
    code = f"[{_CODES.get(work.type, 'Z')}{'/OL' if text.link(work) else ''}]"
    volume, edition = wrapped("卷 ", work.get("volume")), work.get("edition")
    edition = f"{edition} 版" if edition.isdigit() else edition
    imprint = joined(": ", work.get("publisher-place"), work.get("publisher"))
    accessed = wrapped("[", work.get("accessed"), "]")
    published = joined(": ", joined(", ", imprint, text.year(work)), pages) + accessed
    if work.type in JOURNALS:
        numbers = joined(", ", container, text.year(work), work.get("volume"))
        numbers += wrapped("(", work.get("issue"), ")")
        parts = [authors, title + code, joined(": ", numbers, pages) + accessed]
    elif work.type in ("paper-conference", "chapter") and container:
        book = joined(". ", editors, joined(": ", container, volume))
        parts = [authors, f"{title}{code}//{book}", edition, published]
    elif work.type == "webpage":
        parts = [authors, title + code, wrapped("(", work.get("issued"), ")") + accessed]
    else:
        title = joined(": ", title, volume) + code
        parts = [authors or editors, title, container, edition, published]
    links = work.get("URL"), wrapped("DOI:", work.get("DOI"))
    return text.sentences(*parts, text.standing(work), *links)


def _names(names: Sequence[Name]) -> str:
    shown = [name for name in names if name != OTHERS][:3]
    return ", ".join([*map(_name, shown), *(["等"] if len(shown) < len(names) else [])])


def _name(name: Name) -> str:
    if name.is_unspaced:
        return str(name)
    letters = (letter.upper() for part in initials(name.given) for letter in part)
    return " ".join(filter(None, (name.family.upper(), *letters, name.suffix)))


STYLE = ProseStyle(_entry, "given", is_numbered=True)
