"""Who wrote a piece of a linked file, and which paper it is about.

Each piece of ours is signed. The user's paired devices, and a library restored from their backup,
share their signatures. A signature alone is no right to replace a piece, since another device may
know more than this one: for that, the piece must also be in this library's own ledger.
"""

import os

from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.store import Store
from paperreader.store.identity import Identity, clashing_kinds
from paperreader.store.matching.evidence import details_clash, share_no_author
from paperreader.store.matching.matcher import Matcher
from paperreader.store.preferences import SIGNATURES
from paperreader.store.written import Ledger
from paperreader.text.identifiers import Kind


class Authorship:
    """Answers those two questions during one pass over a linked file."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store, self._papers = store, store.papers
        self._signatures: list[str] = store.preferences.get(SIGNATURES)
        self.ledger = Ledger(store.database, kind)

    def signature(self) -> str:
        """Return the signature for a new piece. It is made when it is first needed."""
        if not self._signatures:
            with self._store.database.transaction():
                preferences = self._store.preferences
                self._signatures = preferences.get(SIGNATURES) or [os.urandom(4).hex()]
                preferences.set(SIGNATURES, self._signatures)
        return self._signatures[0]

    def may_be_ours(self, signature: str) -> bool:
        """Whether it is one of the user's own. A piece from format 3 has none, and may be too."""
        return not signature or signature in self._signatures

    def row_with_public_id(self, id: str) -> int | None:
        row = self._papers.with_alias(id)
        return row if row and self._is_public(row, id) else None

    def rows_described(self, described: Paper, stated_id: str = "") -> list[int]:
        """Return the papers here that a piece describes, the surest first. Its key is no evidence.

        `stated_id` is the id in its marker, which the paper has in the library that wrote it.
        """
        identity = Identity.of(Record(described))
        if rows := Matcher(self._store).rows(described, identity):
            return rows
        if not (row := self._papers.with_alias(stated_id)):
            return []
        paper = self._papers.one(row)
        # Any other id is a hash of the title, which two works may share.
        is_namesake = not self._is_public(row, stated_id) and details_clash(described, paper)
        has_other_id = clashing_kinds(identity.ids, self._papers.aliases(row))
        return [] if is_namesake or has_other_id or share_no_author(described, paper) else [row]

    def _is_public(self, row: int, id: str) -> bool:
        return any(kind <= Kind.ARXIV and alias == id for kind, alias in self._papers.aliases(row))
