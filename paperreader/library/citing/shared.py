"""Which of the user's marks an export gives away."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from paperreader.domain.paper import Paper
from paperreader.search.query import parse_query, tags_asked_for

# Where the user's own entries have their notes.
_NOTE_FIELDS = ("annote", "annotation", "N1", "RN")


class Shared(NamedTuple):
    notes: bool = True
    # If there are any, a hand-out shows no others.
    tags: Collection[str] = ()

    @classmethod
    def for_query(cls, query: str, notes: bool) -> "Shared":
        return cls(notes, {tag.casefold() for tag in tags_asked_for(parse_query(query))})

    def of(self, paper: Paper) -> Paper:
        if self.tags:
            tags = tuple(tag for tag in paper.tags if tag.casefold() in self.tags)
            paper = replace(paper, marks=replace(paper.marks, tags=tags))
        if self.notes:
            return paper
        originals = {
            kind: own._replace(fields=tuple(f for f in own.fields if f[0] not in _NOTE_FIELDS))
            for kind, own in paper.source_reference.originals.items()
        }
        retyped = {
            name: text
            for name, text in paper.source_reference.retyped.items()
            if name not in _NOTE_FIELDS
        }
        return replace(
            paper,
            marks=replace(paper.marks, note="", highlights=(), others=()),
            source_reference=replace(paper.source_reference, originals=originals, retyped=retyped),
        )


EVERYTHING = Shared()
