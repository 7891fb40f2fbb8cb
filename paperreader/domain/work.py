"""What may truthfully be said of a paper in a citation, whatever the style."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from paperreader.domain.paper import UNPUBLISHED, Paper, edition, has_venue
from paperreader.domain.reference import DRAFTS, JOURNALS
from paperreader.domain.venues import PROCEEDINGS_TRACKS, known_venue
from paperreader.text.identifiers import Kind, public_id
from paperreader.text.names import OTHERS, Name, split_name, tidy_authors


class Work(NamedTuple):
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
        """The year, month and day, as far as they are known."""
        return [int(part) for part in self.get(variable).split("-") if part]


def work_of(paper: Paper) -> Work:
    reference = paper.source_reference
    variables = {
        "title": "" if paper.provisional_title else paper.title,
        "issued": str(paper.year or ""),
        **reference.variables,
        **outlet_of(paper),
        "abstract": paper.abstract,
        "keyword": ", ".join(paper.keywords),
        "DOI": paper.doi or "",
        "URL": paper.url or "",
    }
    if variables["type"] == "article" and (eprint := variables.get("eprint")):
        variables.setdefault("publisher", "arXiv")
        variables.setdefault("number", f"arXiv:{eprint}")
        variables["URL"] = variables["URL"] or f"https://arxiv.org/abs/{eprint}"
    names = {**reference.names, "author": _authors(paper)}
    return Work(
        paper.key,
        {name: value for name, value in variables.items() if value},
        {role: people for role, people in names.items() if people},
    )


def _authors(paper: Paper) -> tuple[Name, ...]:
    given = paper.source_reference.names.get("author", ())
    if not paper.authors or (given and tidy_authors(given) == paper.authors):
        return given
    known = {str(name): name for name in given if name != OTHERS}
    return tuple(known.get(name) or split_name(name) for name in paper.authors)


def outlet_of(paper: Paper) -> dict[str, str]:
    """The work's type, and where it appeared: as a source stated it, else by its venue."""
    reference, implied = paper.source_reference, _implied_outlet(paper)
    kind = reference.get("type") or implied["type"]
    own = {name: reference.get(name) for name in implied if reference.get(name)}
    return implied | own if kind == implied["type"] else {"type": kind}


def _implied_outlet(paper: Paper) -> dict[str, str]:
    if not has_venue(paper):
        found = public_id(paper.url or "") or public_id(paper.id)
        is_on_arxiv = found and found[0] is Kind.ARXIV
        return {"type": "article", "eprint": found[1]} if found and is_on_arxiv else _manuscript("")
    if paper.decision in UNPUBLISHED:
        outcome = "" if paper.decision == "submitted" else f"; {paper.decision}"
        return _manuscript(f"Submitted to {edition(paper)}{outcome}")
    venue = known_venue(paper.venue)
    if not venue and paper.track == "journal":
        return {"type": "article-journal", "container-title": str(paper.venue)}
    if paper.track == "findings":
        title = f"Findings of the Association for Computational Linguistics: {edition(paper)}"
        return {"type": "paper-conference", "container-title": title}
    if paper.track not in PROCEEDINGS_TRACKS:
        track = str(paper.track).removesuffix(" track")
        return _manuscript(f"Presented at {edition(paper)}, {track} track")
    title = venue.title(paper.year) if venue else str(paper.venue)
    return {"type": "paper-conference", "container-title": title}


def _manuscript(note: str) -> dict[str, str]:
    return {"type": "manuscript", "note": note}


def is_published(paper: Paper) -> bool:
    outlet = outlet_of(paper)
    has_container = outlet.get("container-title") or paper.source_reference.get("container-title")
    is_part = outlet["type"] in (*JOURNALS, "paper-conference", "chapter") and has_container
    return bool(is_part) or outlet["type"] in ("book", "thesis", "report")


def is_preprint(paper: Paper) -> bool:
    """Whether a source said so; a paper with no venue may only lack one."""
    kind = outlet_of(paper)["type"]
    return kind == "article" or (kind in DRAFTS and bool(paper.source_reference.get("type")))


def gaps(paper: Paper) -> list[str]:
    """Warnings of what a citation of this paper lacks."""
    reference, outlet = paper.source_reference, outlet_of(paper)
    missing = [
        name
        for name, known in (
            ("title", not paper.provisional_title),
            ("authors", paper.authors or reference.names),
            ("venue", paper.venue or outlet["type"] == "article"),
            ("year", paper.year),
        )
        if not known
    ]
    warnings = []
    if missing and not reference.originals:  # the user's own entry is as they want it
        is_bare_link = outlet.get("eprint") and not (paper.authors or paper.source_abstract)
        advice = (
            f"Look it up (`paperreader add {paper.key}`)"
            if is_bare_link
            else "Download (`paperreader sync`) or import a fuller list"
        )
        warnings.append(
            f"{paper.key} has no {', no '.join(missing)}. {advice}, then cite it again."
        )
    if paper.venue and not reference.get("type") and (note := outlet.get("note")):
        warnings.append(f"{paper.key} is not in the proceedings. {note}.")
    elif paper.decision in UNPUBLISHED and outlet["type"] not in DRAFTS:
        warnings.append(f"{paper.key} is cited as published, but is listed as {paper.decision}.")
    return warnings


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
