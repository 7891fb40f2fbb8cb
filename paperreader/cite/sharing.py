"""Removes private data from papers. Every writer gets its papers through this module."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from paperreader.cite.private_fields import fields_limited_to, kind_of
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper
from paperreader.domain.privacy import Private, limited_to, private_fields
from paperreader.domain.reference import Reference
from paperreader.system.progress import counted

_NOUNS = {
    Private.NOTES: "note",
    Private.HIGHLIGHTS: "highlight",
    Private.TAGS: "tag",
    Private.COLLEAGUES: "colleague's mark",
}


class Policy(NamedTuple):
    """What private data a format has a place for, and whom the format is meant for."""

    holds: Private = Private.NOTHING
    # This is true if the format moves the user's library to another program. All other formats are
    # for other people.
    moves_library: bool = False


class Sharing:
    """The user's wish for one export. It filters the papers, and counts what it leaves out."""

    def __init__(self, notes: bool | None = None, tags: Collection[str] = ()) -> None:
        """`notes` is True for --notes, False for --no-notes, and None for the format's default.

        `tags` are those that the query names. A hand-out shows them, and no others.
        """
        self._notes = notes
        self._tags = {tag.casefold() for tag in tags}
        self._left_out = Counter[Private]()

    def filtered(self, paper: Paper, policy: Policy) -> Paper:
        """Return the paper with only the private data that this export may have."""
        is_wanted = policy.moves_library if self._notes is None else self._notes
        shared = with_only(policy.holds if is_wanted else Private.NOTHING, paper)
        if self._tags and Private.TAGS in policy.holds and not policy.moves_library:
            tags = tuple(tag for tag in paper.tags if tag.casefold() in self._tags)
            return self._counting(paper, _with_tags(shared, tags), policy.holds & ~Private.TAGS)
        return self._counting(paper, shared, policy.holds)

    def _counting(self, paper: Paper, shared: Paper, kinds: Private) -> Paper:
        for name, kind in private_fields(Marks).items():
            value = getattr(paper.marks, name)
            if kind in kinds and value and not getattr(shared.marks, name):
                self._left_out[kind] += 1 if isinstance(value, str) else len(value)
        return shared

    def left_out(self, remedy: str = "") -> str:
        """Return a sentence on what was left out though the user did not ask for that, or ""."""
        if self._notes is not None or not self._left_out:
            return ""
        counts = (
            counted(self._left_out[kind], _NOUNS[kind]) for kind in _NOUNS if self._left_out[kind]
        )
        return f"Left out, as private: {', '.join(counts)}. {remedy}".strip()


def _with_tags(paper: Paper, tags: tuple[str, ...]) -> Paper:
    return replace(paper, marks=replace(paper.marks, tags=tags))


def with_only(allowed: Private, paper: Paper) -> Paper:
    """Return the paper with no private data of other kinds, in its marks or in its own entries."""
    marks = limited_to(allowed, paper.marks)
    reference = paper.source_reference
    if reference.originals or reference.retyped:
        reference = _reference_limited_to(allowed, reference, marks)
    return replace(limited_to(allowed, paper), marks=marks, source_reference=reference)


def _reference_limited_to(allowed: Private, reference: Reference, marks: Marks) -> Reference:
    originals = {
        notation: entry._replace(fields=fields_limited_to(allowed, notation, entry.fields, marks))
        for notation, entry in reference.originals.items()
    }
    retyped = {
        name: value
        for name, value in reference.retyped.items()
        if kind_of("bibtex", (name, value)) in allowed
    }
    return replace(reference, originals=originals, retyped=retyped)
