"""Removes private data from papers. Every writer gets its papers through this module."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from paperreader.cite.private_fields import fields_limited_to, has_local_path, kind_of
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
    """The user's wish for one export. It filters the papers, and counts their private marks."""

    def __init__(self, notes: bool | None = None, tags: Collection[str] = ()) -> None:
        """`notes` is True for --notes, False for --no-notes, and None for the format's default.

        `tags` are those that the query names. A hand-out shows them, and no others.
        """
        self._notes = notes
        self._tags = {tag.casefold() for tag in tags}
        self._left_out = Counter[Private]()
        self._put_in = Counter[Private]()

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
            if kind in kinds and value:
                tally = self._put_in if getattr(shared.marks, name) else self._left_out
                tally[kind] += 1 if isinstance(value, str) else len(value)
        return shared

    def remark(self, to_put_in: str = "", to_leave_out: str = "") -> str:
        """Say what the format's default did with private marks, and how to change that.

        Returns "" if there were none, or if the user has chosen.
        """
        if self._notes is not None:
            return ""
        if self._left_out:
            return f"Left out, as private: {_listed(self._left_out)}. {to_put_in}".strip()
        if self._put_in:
            return f"It has your {_listed(self._put_in)}. {to_leave_out}".strip()
        return ""


def _listed(counts: Counter[Private]) -> str:
    return ", ".join(counted(counts[kind], noun) for kind, noun in _NOUNS.items() if counts[kind])


def _with_tags(paper: Paper, tags: tuple[str, ...]) -> Paper:
    return replace(paper, marks=replace(paper.marks, tags=tags))


def with_only(allowed: Private, paper: Paper) -> Paper:
    """Return the paper with no private data of other kinds, in its marks or in its own entries."""
    marks = limited_to(allowed, paper.marks)
    reference = paper.source_reference
    if reference.originals or reference.retyped:
        reference = _reference_limited_to(allowed, reference, marks)
    shared = replace(limited_to(allowed, paper), marks=marks, source_reference=reference)
    return shared if Private.PATHS in allowed else _without_paths_in_facts(shared)


def _without_paths_in_facts(paper: Paper) -> Paper:
    """Leave out a fact, such as the publisher, that was read from a field with a local path."""
    reference = paper.source_reference
    kept = {name: text for name, text in reference.variables.items() if not has_local_path(text)}
    if len(kept) == len(reference.variables):
        return paper
    venue = None if has_local_path(paper.venue or "") else paper.venue
    return replace(paper, venue=venue, source_reference=replace(reference, variables=kept))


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
