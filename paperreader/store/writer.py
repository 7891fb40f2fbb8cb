"""Writing what is derived of one paper. It works inside its caller's transaction."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from itertools import count

from paperreader.domain.marks import UNMARKED
from paperreader.domain.paper import code_links
from paperreader.store import Store
from paperreader.store.database import AMONG, as_json
from paperreader.store.facts import LISTS, SourcedPaper, facts_json, facts_of
from paperreader.store.fingerprints import digest
from paperreader.store.identity import Alias, Identity
from paperreader.store.merging import merged
from paperreader.store.papers import COLUMN_FACTS, COLUMNS
from paperreader.store.schema import DERIVED_TABLES, OUTLASTING_REMOVAL
from paperreader.text.folding import words
from paperreader.text.identifiers import Kind

_STORED = ("revision", "trust", "has_code", "sort_title", *COLUMNS)
_INSERT = (
    f"INSERT INTO papers (row, added, {', '.join(_STORED)}) VALUES (?, ?{', ?' * len(_STORED)})"
)
_UPDATE = f"UPDATE papers SET {', '.join(f'{name} = ?' for name in _STORED)} WHERE row = ?"


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    UNCHANGED = auto()


class PaperWriter:
    def __init__(self, store: Store) -> None:
        self._store, self._papers, self._keys = store, store.papers, store.keys
        self._has_reserved_keys = self._keys.has_reserved()

    @cached_property
    def _revision(self) -> int:
        return self._store.database.advance("papers")

    def add(self, row: int, new: SourcedPaper, identity: Identity, time: int) -> None:
        alias = self._best_alias(identity, row)
        paper = replace(new.paper, id=alias[1])
        paper = replace(paper, key=self._keys.free_key(paper, row))
        self._store.database.all(
            _INSERT, (row, time, *self._values(SourcedPaper(paper, new.trust)))
        )
        self.add_aliases(row, {alias, *identity.ids})
        self.add_fingerprints(row, identity.to_file())
        if self._has_reserved_keys:
            self._keys.reclaim(row)

    def merge(
        self, rows: Sequence[int], new: SourcedPaper, identity: Identity, overrule: bool = True
    ) -> Outcome:
        """Into the first of `rows`, which takes in the others too."""
        row, *twins = rows
        sourced = old = self._papers.sourced(row)
        for twin in twins:
            sourced = merged(self._papers.sourced(twin), sourced)
            self._absorb(row, twin)
        sourced = merged(sourced, new) if overrule else merged(new, sourced)
        self.add_fingerprints(row, identity.to_file())
        paper = replace(sourced.paper, id=self._improved_id(row, old.paper.id, identity))
        if not twins and paper.id == old.paper.id and facts_of(paper) == facts_of(old.paper):
            sql = "UPDATE papers SET trust = ? WHERE row = ?"
            self._store.database.all(sql, (as_json(sourced.trust), row))
            return Outcome.UNCHANGED
        fixed, key = self._keys.fixed(row), old.paper.key
        if key.lower() not in map(str.lower, fixed):
            key = fixed[0] if fixed else self._keys.free_key(paper, row)
        values = self._values(SourcedPaper(replace(paper, key=key), sourced.trust))
        self._store.database.all(_UPDATE, (*values, row))
        return Outcome.UPDATED

    def add_aliases(self, row: int, aliases: Collection[Alias]) -> None:
        sql = "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)"
        self._store.database.each(sql, [(alias, kind, row) for kind, alias in aliases])
        self._store.traces.add(row, (alias for _, alias in aliases))

    def add_fingerprints(self, row: int, fingerprints: Iterable[int]) -> None:
        sql = "INSERT OR IGNORE INTO fingerprints VALUES (?, ?)"
        self._store.database.each(sql, [(fingerprint, row) for fingerprint in fingerprints])

    def set_id(self, row: int, alias: Alias) -> None:
        """Unless it is another paper's, or this one has a better."""
        aliases = self._papers.aliases(row)
        if alias in aliases and alias[0] == aliases[0][0]:
            self._store.database.all("UPDATE papers SET id = ? WHERE row = ?", (alias[1], row))

    def touch(self, row: int) -> None:
        """For a change that is not in the paper's own row, so that what follows papers sees it."""
        self._store.database.all(
            "UPDATE papers SET revision = ? WHERE row = ?", (self._revision, row)
        )

    def remove(self, rows: Collection[int]) -> None:
        """Their keys stay theirs, for when they come back."""
        self._store.database.all(
            "UPDATE keys SET removed_id = papers.id FROM papers "
            f"WHERE papers.row = keys.row AND keys.row {AMONG}",
            (json.dumps(list(rows)),),
        )
        self.forget(rows, keeping=OUTLASTING_REMOVAL)

    def forget(self, rows: Collection[int], keeping: Collection[str] = ()) -> None:
        given = (json.dumps(list(rows)),)
        for table in (*DERIVED_TABLES, "papers"):
            if table not in keeping:
                self._store.database.all(f"DELETE FROM {table} WHERE row {AMONG}", given)

    def _improved_id(self, row: int, id: str, identity: Identity) -> str:
        self.add_aliases(row, identity.ids)
        aliases = self._papers.aliases(row)
        if identity.title and aliases[0][0] > Kind.TITLE_HASH:
            aliases.insert(0, self._best_alias(identity, row))
            self.add_aliases(row, aliases[:1])
        (best_kind, best), own_kind = aliases[0], next(kind for kind, one in aliases if one == id)
        return best if best_kind < own_kind else id

    def _best_alias(self, identity: Identity, row: int) -> Alias:
        kind = Kind.TITLE_HASH if identity.title else Kind.ABSTRACT_HASH
        # After a few namesakes, counting on from the row skips the taken ones.
        twins = (twin if twin < 8 else twin + row for twin in count())
        hashes = (
            (kind, f"{digest(f'{identity.title or identity.abstract} {twin}'):014x}"[:12])
            for twin in twins
        )
        return next(
            alias
            for aliases in (identity.ids, hashes)
            for alias in aliases
            if self._papers.with_alias(alias[1]) in (None, row)
        )

    def _absorb(self, row: int, twin: int) -> None:
        """Hand all that a second copy has to the paper, and delete it."""
        marks = self._store.marks
        if (theirs := marks.of(twin)) != UNMARKED:
            marks.put(row, marks.of(row).joined_with(theirs))
        for table in ("changes", *DERIVED_TABLES):
            self._store.database.all(
                f"UPDATE OR IGNORE {table} SET row = ? WHERE row = ?", (row, twin)
            )
        self.forget([twin])

    def _values(self, sourced: SourcedPaper) -> list[object]:
        paper = sourced.paper
        facts = facts_json(facts_of(paper))
        columns = [
            as_json(facts.pop(name, [])) if name in LISTS else facts.pop(name, getattr(paper, name))
            for name in COLUMN_FACTS
        ]
        sort_title = " ".join(words(paper.title))[:80]
        derived = self._revision, as_json(sourced.trust), bool(code_links(paper)), sort_title
        return [*derived, paper.id, paper.key, as_json(facts) if facts else None, *columns]
