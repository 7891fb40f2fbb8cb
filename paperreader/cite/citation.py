"""What every writer of citations takes and gives."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from paperreader.domain.paper import Paper, outlet_of
from paperreader.domain.reference import DRAFTS, JOURNALS, UNPUBLISHED, Original, Work

Warn = Callable[[str], object]
# It gives its text in pieces, so that an export of any size needs little memory.
Writer = Callable[[Iterable[Paper], Warn], Iterator[str]]
Fields = list[tuple[str, Any]]
_NEEDED = ("title", "author", "issued")
_LINKS = ("DOI", "URL")


class Citation(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()

    def warning_first(self, warnings: Iterable[str]) -> "Citation":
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
    """The user's own fields, but for those overruled, and those that no citation can lack."""
    replaced = {tag for variable in original.overruled for tag in tags.get(variable, ())}
    own = [(tag, value) for tag, value in original.fields if tag not in replaced]
    taken = {tag for tag, _ in own}

    def is_due(variable: str) -> bool:
        if variable in original.overruled:
            return True
        if variable == "eprint":  # it may have stood in the field of a journal that is now replaced
            return "container-title" in original.overruled and taken.isdisjoint(tags[variable])
        if variable in _LINKS and original.key not in ("", work.key):  # ours had them
            return variable not in original.stated
        is_part = variable == "container-title" and work.type in (*JOURNALS, "paper-conference")
        return (variable in _NEEDED or is_part) and variable not in original.stated

    due = (variable for variable in tags if variable in work.stated and is_due(variable))
    return own + [field for variable in due for field in written(variable) if field[0] not in taken]


def gaps(paper: Paper) -> list[str]:
    """Warnings of what a citation of this paper lacks."""
    reference, outlet = paper.source_reference, outlet_of(paper)
    facts = {
        "title": not paper.provisional_title,
        "authors": paper.authors or reference.names,
        "venue": paper.venue or outlet["type"] == "article",
        "year": paper.year,
    }
    missing = [name for name, is_known in facts.items() if not is_known]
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
