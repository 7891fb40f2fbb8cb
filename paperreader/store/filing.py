"""Writing one paper, with its ids and fingerprints. It works inside its caller's transaction."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count

from paperreader.domain.marks import Marks
from paperreader.domain.paper import code_links
from paperreader.store.database import Database
from paperreader.store.facts import FACTS, LISTS, SourcedPaper, as_json, facts_of, reference_facts
from paperreader.store.keys import Keys
from paperreader.store.marks import MarkStore
from paperreader.store.matching.fingerprints import digest
from paperreader.store.matching.identity import Alias, Identity
from paperreader.store.merging import merged
from paperreader.store.papers import COLUMNS, Papers
from paperreader.text.folding import words
from paperreader.text.identifiers import Kind

_STORED = ("revision", "trust", "has_code", "sort_title", *COLUMNS)
_INSERT = (
    f"INSERT INTO papers (added, {', '.join(_STORED)}) "
    f"VALUES (?{', ?' * len(_STORED)}) RETURNING row"
)
_UPDATE = f"UPDATE papers SET {', '.join(f'{name} = ?' for name in _STORED)} WHERE row = ?"


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    UNCHANGED = auto()


class Filing:
    def __init__(self, database: Database) -> None:
        self._database, self._papers, self._keys = database, Papers(database), Keys(database)
        self._revision: int | None = None
        self._has_reserved_keys = self._keys.has_reserved()

    def sourced(self, row: int) -> SourcedPaper:
        trust = self._database.value("SELECT trust FROM papers WHERE row = ?", (row,))
        return SourcedPaper(self._papers.at([row])[0], json.loads(trust))

    def store(
        self, new: SourcedPaper, identity: Identity, rows: Sequence[int], overrule: bool = True
    ) -> tuple[int, Outcome]:
        """As a new paper, or into the first of `rows`, which takes in the others too."""
        if rows:
            row = rows[0]
            sourced = old = self.sourced(row)
            for twin in rows[1:]:
                sourced = merged(self.sourced(twin), sourced)
                self._absorb(row, twin)
            sourced = merged(sourced, new) if overrule else merged(new, sourced)
            outcome = self._update(row, old, sourced, identity, force=len(rows) > 1)
        else:
            alias = self._best_alias(identity, None)
            paper = replace(new.paper, id=alias[1])
            paper = replace(paper, key=self._keys.free_key(paper, None))
            values = self._values(SourcedPaper(paper, new.trust))
            row, outcome = self._database.value(_INSERT, (values[0], *values)), Outcome.ADDED
            self.add_aliases(row, [alias, *identity.ids])
            if self._has_reserved_keys:
                self._keys.reclaim(row)
        sql = "INSERT OR IGNORE INTO fingerprints VALUES (?, ?)"
        self._database.each(sql, [(fingerprint, row) for fingerprint in identity.to_file()])
        return row, outcome

    def rewrite(self, row: int, sourced: SourcedPaper) -> None:
        """Replace all its facts."""
        (old,) = self._papers.at([row])
        key = next(iter(self._keys.fixed(row)), "") or self._keys.free_key(sourced.paper, row)
        paper = replace(sourced.paper, id=old.id, key=key)
        self._database.all(_UPDATE, (*self._values(SourcedPaper(paper, sourced.trust)), row))

    def add_aliases(self, row: int, aliases: Iterable[Alias]) -> None:
        sql = "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)"
        self._database.each(sql, [(alias, kind, row) for kind, alias in aliases])

    def touch(self, row: int) -> None:
        """For a change that is not in the paper's own row, so that what follows papers sees it."""
        self._database.all("UPDATE papers SET revision = ? WHERE row = ?", (self._now(), row))

    def _update(
        self, row: int, old: SourcedPaper, new: SourcedPaper, identity: Identity, force: bool
    ) -> Outcome:
        self.add_aliases(row, identity.ids)
        aliases = self._papers.aliases(row)
        if identity.title and aliases[0][0] > Kind.TITLE_HASH:
            aliases.insert(0, self._best_alias(identity, row))
            self.add_aliases(row, aliases[:1])
        current = next(alias for alias in aliases if alias[1] == old.paper.id)
        paper = replace(new.paper, id=(aliases[0] if aliases[0][0] < current[0] else current)[1])
        if not force and paper.id == old.paper.id and facts_of(paper) == facts_of(old.paper):
            self._database.all(
                "UPDATE papers SET trust = ? WHERE row = ?", (as_json(new.trust), row)
            )
            return Outcome.UNCHANGED
        fixed = self._keys.fixed(row)
        key = (
            old.paper.key
            if old.paper.key.lower() in map(str.lower, fixed)
            else next(iter(fixed), "")
        )
        paper = replace(paper, key=key or self._keys.free_key(paper, row))
        self._database.all(_UPDATE, (*self._values(SourcedPaper(paper, new.trust)), row))
        return Outcome.UPDATED

    def _best_alias(self, identity: Identity, row: int | None) -> Alias:
        kind = Kind.TITLE_HASH if identity.title else Kind.ABSTRACT_HASH
        # After a few namesakes, counting on from the number of papers skips the taken ones.
        twins = (twin if twin < 8 else twin + self._papers.last_row() for twin in count())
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
        """Hand a second copy's marks, names and records to the paper, and delete it."""
        marks = MarkStore(self._database)
        theirs = marks.of(twin)
        marks.change({row: lambda ours: ours.joined_with(theirs), twin: lambda _: Marks()})
        for table in ("aliases", "fingerprints", "seen", "reviews", "records", "keys"):
            self._database.all(f"UPDATE OR IGNORE {table} SET row = ? WHERE row = ?", (row, twin))
        self._database.all("DELETE FROM papers WHERE row = ?", (twin,))

    def _now(self) -> int:
        if self._revision is None:
            self._revision = self._database.advance("papers")
        return self._revision

    def _values(self, sourced: SourcedPaper) -> list[object]:
        paper = sourced.paper
        reference = (
            as_json(reference_facts(paper.source_reference)) if paper.source_reference else None
        )
        facts = (as_json(getattr(paper, n)) if n in LISTS else getattr(paper, n) for n in FACTS)
        sort_title = " ".join(words(paper.title))[:80]
        derived = self._now(), as_json(sourced.trust), bool(code_links(paper)), sort_title
        return [*derived, paper.id, paper.key, reference, *facts]
