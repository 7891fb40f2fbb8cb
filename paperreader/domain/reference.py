"""Where and how a work was published: as a source said it, and as a citation gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from paperreader.text.names import Name

# Named as in CSL, apart from `eprint`, an arXiv id. Dates are ISO 8601, as far as they are known.
VARIABLES = (
    "type", "container-title", "collection-title", "volume", "issue", "number", "page", "edition",
    "genre", "publisher", "publisher-place", "issued", "status", "accessed", "ISBN", "ISSN",
    "language", "note", "eprint",
)  # fmt: skip
ROLES = ("author", "editor", "translator")
# The types of work that may later be published. In CSL an "article" is a preprint.
DRAFTS = ("article", "manuscript", "document")
JOURNALS = ("article-journal", "article-magazine", "article-newspaper")
ACCEPTED = ("oral", "spotlight", "poster", "accepted")
UNPUBLISHED = ("rejected", "withdrawn", "submitted")

Notation = Literal["bibtex", "ris", "csl"]


class Original(NamedTuple):
    """The user's own entry, so that it can go out as it came in."""

    type: str
    key: str
    fields: tuple[tuple[str, Any], ...]
    # The variables that it gave.
    stated: tuple[str, ...] = ()
    # Those of its variables that a correction or the published version has replaced.
    overruled: tuple[str, ...] = ()
    # The definitions of the TeX commands that it uses.
    preamble: str = ""

    def stands_for(self, variable: str) -> bool:
        return variable in self.stated and variable not in self.overruled


@dataclass(frozen=True)
class Reference:
    """The bibliographic details that sources have stated, beyond a paper's plain facts."""

    variables: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, tuple[Name, ...]] = field(default_factory=dict)
    originals: Mapping[str, Original] = field(default_factory=dict)
    # BibTeX fields as the user retyped them, "" if deleted. The type is the field "@".
    retyped: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.variables or self.names or self.originals or self.retyped)

    def get(self, variable: str) -> str:
        return self.variables.get(variable, "")

    def in_brief(self) -> str:
        """Return enough to tell a work with no title from others."""
        people = self.names.get("author") or self.names.get("editor") or ()
        place = map(self.get, ("container-title", "publisher", "volume", "page", "issued", "note"))
        text = ", ".join(filter(None, (*(name.family for name in people[:2]), *place)))
        return text or next((entry.key for entry in self.originals.values()), "")


NO_REFERENCE = Reference()


class Work(NamedTuple):
    """What may truthfully be said of a paper in a citation, whatever the style."""

    key: str
    # By their names in CSL.
    variables: Mapping[str, str]
    names: Mapping[str, tuple[Name, ...]]

    def get(self, variable: str) -> str:
        return self.variables.get(variable, "")

    @property
    def type(self) -> str:
        return self.variables["type"]

    @property
    def stated(self) -> tuple[str, ...]:
        return *self.variables, *self.names

    def date(self, variable: str = "issued") -> list[int]:
        """Return the year, month and day, as far as they are known."""
        return [int(part) for part in self.get(variable).split("-") if part]


def csl_item(work: Work) -> dict[str, Any]:
    item: dict[str, Any] = {"id": work.key, "type": work.type}
    for variable in work.stated:
        item |= csl_values(work, variable)
    return item


def csl_values(work: Work, variable: str) -> dict[str, Any]:
    if variable in work.names:
        return {variable: list(map(_csl_name, work.names[variable]))}
    if variable in ("issued", "accessed"):
        return {variable: {"date-parts": [work.date(variable)]}}
    if variable == "eprint":
        return {"archive": "arXiv", "archive_location": work.get(variable)}
    return {variable: work.get(variable)}


def _csl_name(name: Name) -> dict[str, str]:
    if not name.given:
        return {"literal": name.family}
    return {part: value for part, value in name._asdict().items() if value}
