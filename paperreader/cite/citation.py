"""The types and helpers that all writers of citations share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from paperreader.domain.paper import Paper, outlet_of
from paperreader.domain.reference import DRAFTS, JOURNALS, UNPUBLISHED, Original, Work

Warn = Callable[[str], object]
# A writer yields its text in pieces, so that an export of any size needs little memory.
Writer = Callable[[Iterable[Paper], Warn], Iterator[str]]
Fields = list[tuple[str, Any]]
_NEEDED = ("title", "author", "issued")
_LINKS = ("DOI", "URL")


class CitationText(NamedTuple):
    """A finished citation, with warnings for the user."""

    text: str
    warnings: tuple[str, ...] = ()

    def warning_first(self, warnings: Iterable[str]) -> "CitationText":
        return self._replace(warnings=(*warnings, *self.warnings))


def separated(pieces: Iterable[str], separator: str) -> Iterator[str]:
    for number, piece in enumerate(pieces):
        yield separator + piece if number else piece


def amended(
    original: Original,
    work: Work,
    tags: Mapping[str, Sequence[str]],
    written: Callable[[str], Fields],
) -> Fields:
    """Return the user's own fields. Replace overruled ones, and add missing essential ones."""
    replaced = {tag for variable in original.overruled for tag in tags.get(variable, ())}
    kept = [(tag, value) for tag, value in original.fields if tag not in replaced]
    taken = {tag for tag, _ in kept}

    def is_due(variable: str) -> bool:
        if variable in original.overruled:
            return True
        # The id may have been in the journal field, which is now replaced.
        if variable == "eprint":
            return "container-title" in original.overruled and taken.isdisjoint(tags[variable])
        # The entry that we first wrote under this key had the links.
        if variable in _LINKS and original.key not in ("", work.key):
            return variable not in original.stated
        is_part = variable == "container-title" and work.type in (*JOURNALS, "paper-conference")
        return (variable in _NEEDED or is_part) and variable not in original.stated

    due = (variable for variable in tags if variable in work.stated and is_due(variable))
    return kept + [
        field for variable in due for field in written(variable) if field[0] not in taken
    ]


def gaps(paper: Paper) -> list[str]:
    """Return warnings about what a citation of this paper lacks."""
    reference, outlet = paper.source_reference, outlet_of(paper)
    facts = {
        "title": not paper.provisional_title,
        "authors": paper.authors or reference.names,
        "venue": paper.venue or outlet["type"] == "article",
        "year": paper.year,
    }
    missing = [name for name, is_known in facts.items() if not is_known]
    warnings = []
    if missing and not reference.originals:  # The user's own entry is as they want it.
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
