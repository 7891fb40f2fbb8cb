"""Turns the type, fields and creators of a Zotero item into a CSL item."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from paperreader.formats.references import iso_date

_TYPES = {
    "journalArticle": "article-journal", "conferencePaper": "paper-conference",
    "preprint": "article", "book": "book", "bookSection": "chapter", "thesis": "thesis",
    "report": "report", "manuscript": "manuscript", "webpage": "webpage", "blogPost": "webpage",
    "forumPost": "webpage", "magazineArticle": "article-magazine",
    "newspaperArticle": "article-newspaper", "encyclopediaArticle": "chapter",
    "dictionaryEntry": "chapter", "computerProgram": "software", "dataset": "dataset",
    "patent": "patent",
}  # fmt: skip
# For each CSL variable, the fields that may hold it. Which one does depends on the item's type.
_FIELDS = {
    "title": "title caseName nameOfAct subject",
    "abstract": "abstractNote",
    "container-title": "publicationTitle proceedingsTitle bookTitle websiteTitle blogTitle "
    "forumTitle encyclopediaTitle dictionaryTitle programTitle",
    "event-title": "conferenceName meetingName",
    "collection-title": "series seriesTitle",
    "publisher": "publisher university institution repository company distributor",
    "publisher-place": "place",
    "genre": "thesisType reportType manuscriptType genre type",
    "number": "number reportNumber archiveID patentNumber",
    "volume": "volume",
    "issue": "issue",
    "page": "pages",
    "edition": "edition",
    "language": "language",
    "DOI": "DOI",
    "URL": "url",
    "ISBN": "ISBN",
    "ISSN": "ISSN",
    "citation-key": "citationKey",
}
_DATES = {"issued": "date issueDate dateDecided dateEnacted", "accessed": "accessDate"}
_AUTHORS = (
    "author", "creator", "programmer", "inventor", "presenter", "artist", "director", "podcaster",
    "performer", "cartographer", "interviewee", "sponsor",
)  # fmt: skip
_ROLES = dict.fromkeys(_AUTHORS, "author") | {
    "editor": "editor",
    "translator": "translator",
    "seriesEditor": "collection-editor",
    "bookAuthor": "container-author",
}
# Where an item's type has no field for a fact, people write it on a line of the field "Extra".
_IN_EXTRA = {"citationKey": "citation key", "DOI": "doi", "arXiv": "arxiv"}


class Creator(NamedTuple):
    """A person or an organisation, with Zotero's name for their role."""

    role: str
    given: str
    family: str


def pinned_key(fields: Mapping[str, str]) -> str:
    """Return the citation key that an item itself has, or "" if it has none."""
    return fields.get("citationKey") or _in_extra(fields, "citationKey")


def _in_extra(fields: Mapping[str, str], name: str) -> str:
    line = re.search(rf"(?im)^{_IN_EXTRA[name]}: *(\S+)", fields.get("extra", ""))
    return line[1] if line else ""


def csl_item(
    kind: str, fields: Mapping[str, str], creators: Sequence[Creator]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Return a CSL item, and the fields that have no place in it."""
    left = {name: fields.get(name) or _in_extra(fields, name) for name in _IN_EXTRA}
    left = {name: value for name, value in {**fields, **left}.items() if value}

    def take(names: str) -> str:
        return next((left.pop(name) for name in names.split() if name in left), "")

    item: dict[str, Any] = {"type": _TYPES.get(kind, "document")}
    item |= {variable: value for variable, names in _FIELDS.items() if (value := take(names))}
    for variable, names in _DATES.items():
        if date := iso_date(take(names)):
            item[variable] = {"date-parts": [list(map(int, date.split("-")))]}
    if eprint := take("arXiv"):
        item |= {"archive": "arXiv", "archive_location": eprint}
    for role, given, family in creators:
        name = (
            {"family": family, "given": given} if given and family else {"literal": family or given}
        )
        item.setdefault(_ROLES.get(role, "contributor"), []).append(name)
    return item, left
