"""One pass over a linked .bib file: refreshing, adding and removing our entries."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paperreader.cite.bib_file import MarkedEntry, checksum, lines_of, name_of
from paperreader.cite.bibtex import WrittenEntry
from paperreader.cite.private_fields import kind_of
from paperreader.cite.styles import linked_entry
from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.bib.agreeing import LinkedKeys
from paperreader.library.mirrors.bib.manuscripts import cited_in_manuscripts
from paperreader.library.mirrors.bib.survey import Survey
from paperreader.store import Store
from paperreader.store.log.actions import Use


@dataclass
class BibChange:
    """What one pass did to a file."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.added} added, {self.updated} updated, {self.removed} removed"


class BibUpdate:
    """Changes the text of a surveyed file, and records what it writes. The caller saves it."""

    def __init__(
        self, store: Store, authorship: Authorship, survey: Survey, linked: LinkedKeys
    ) -> None:
        self._store = store
        self._authorship = authorship
        self._survey = survey
        self._file = survey.file
        self._linked = linked
        self._papers = store.papers
        self._keys = store.keys
        self._ours = dict(survey.ours)
        # The marked entries that are the first under their key and of a paper here, with its row.
        firsts = {key.lower(): entry for key, entry in reversed(survey.file.keys)}
        self._firsts = {
            entry: survey.named[key].row
            for key, entry in firsts.items()
            if entry and survey.named[key].row
        }
        # For the ledger: each entry's name, row and checksum.
        self._written: list[tuple[str, int, str]] = []
        # The file's keys as it spells them, under their lower case. Added ones join them.
        self.keys = {folded: named.key for folded, named in survey.named.items()}
        self.change = BibChange()

    def claim_keys(self, cited: Mapping[str, int]) -> dict[str, int]:
        """Fix the keys that a manuscript cites. Return those that no linked file bars."""
        fixed = self._keys.rows_of(cited, Use.CITED)
        return {
            key: row
            for key, row in cited.items()
            if not self._linked.objection(key, row)
            and (key in fixed or self._keys.choose(row, key, Use.CITED))
        }

    def agree_on_keys(self, wanted: Sequence[int]) -> None:
        named = self._survey.named
        holders = self._keys.rows_named(named).values()
        rows = dict.fromkeys([*wanted, *(row for _, row in named.values()), *holders])
        self.change.warnings += self._linked.agree(rows)
        self.change.warnings += [
            f"The entry {key} in {self._survey.path} cannot be read, and was left as it is."
            for key in self._survey.unreadable
        ]
        for entry in self._survey.shadowed:
            self._remove(entry)

    def adopt(self, is_from_format_3: bool) -> None:
        """Take as ours the entries of the user's other libraries that say just what we would.

        Format 3 also wrote private fields, and left out some that we write now.
        """
        for entry, row in self._not_ours():
            if self._authorship.may_be_ours(entry.signature):
                text = self._entry(row, entry.key).text
                is_earlier_form = is_from_format_3 and not entry.signature
                if checksum(text) == entry.checksum or (
                    is_earlier_form and _says_no_more(entry.text, text)
                ):
                    self._ours[entry] = row
                    self._written.append((entry.name, row, entry.checksum))

    def prune(self, wanted: Collection[int], drafts: Sequence[Path]) -> None:
        """Remove our entries of papers that are not wanted, unless a manuscript cites them."""
        idle = [entry for entry, row in self._ours.items() if row not in wanted]
        cited = cited_in_manuscripts(self._survey.path, [entry.key for entry in idle], drafts)
        self.change.warnings += [
            f"{key} stays, since {path} cites it." for key, path in cited.items()
        ]
        for entry in idle:
            if entry.key not in cited:
                self._remove(entry)

    def refresh(self, changed: Collection[int]) -> None:
        """Rewrite our entries of these papers."""
        for entry, row in self._ours.items():
            new = self._entry(row, entry.key) if row in changed else None
            if new and checksum(new.text) != checksum(entry.text):
                self._file.replace(entry, new, *self._sign(entry.key, row, new))
                self.change.updated += 1
        for entry, row in self._not_ours():
            is_corrected = row in changed and self._store.records.is_corrected(row)
            if is_corrected and checksum(self._entry(row, entry.key).text) != entry.checksum:
                self.change.warnings.append(
                    f"Another library wrote {entry.key} in {self._survey.path}, so your correction "
                    "is not in it. Edit that entry, or delete it to have yours written."
                )

    def add(self, wanted: Sequence[int], use: Use) -> None:
        """Add the papers that the file lacks, and the further keys of those that we put there."""
        named = self._survey.named
        rows_by_key = self._keys.rows_of(key for key, _ in named.values())
        held = {
            row
            for key, row in named.values()
            if rows_by_key.get(key) == row and not self._linked.objection(key, row)
        }
        missing = [row for row in wanted if row not in held]
        self._keys.hand_out(missing, use)
        edited = [
            entry
            for entry in self._file.marked
            if entry not in self._survey.ours
            and entry.is_edited
            and self._authorship.may_be_ours(entry.signature)
        ]
        # An entry that the user has renamed still stands for the key that it had.
        present = {*named, *(entry.written_as.lower() for entry in edited)}
        edited_rows = [self._firsts[entry] for entry in edited if entry in self._firsts]
        for row, key in self._keys_of([*missing, *self._ours.values(), *edited_rows]):
            is_due = key.lower() not in (named if row not in held else present)
            if is_due and not self._linked.objection(key, row):
                self._add(row, key)

    def add_cited(self, cited: Mapping[str, int]) -> None:
        """Add an entry under each cited key that has none, even if its paper has one already."""
        for key, row in cited.items():
            if key.lower() not in self.keys:
                self._add(row, key)

    def _add(self, row: int, key: str) -> None:
        new = self._entry(row, key, self.change.warnings)
        self._file.add(key, new, *self._sign(key, row, new))
        self.keys[key.lower()] = key
        self.change.added += 1

    def record(self) -> None:
        """Write the ledger. Call this before the file is saved."""
        if self._written:
            with self._store.database.transaction():
                for name, row, entry_checksum in self._written:
                    self._authorship.ledger.record(name, row, [entry_checksum])

    def _keys_of(self, rows: Iterable[int]) -> Iterator[tuple[int, str]]:
        current = self._keys.current_of(dict.fromkeys(rows))
        others = self._keys.others(list(current))
        return ((row, key) for row in current for key in (current[row], *others.get(row, ())))

    def _not_ours(self) -> Iterator[tuple[MarkedEntry, int]]:
        """Yield the unedited entries that other libraries wrote for papers that are here."""
        for entry in self._file.marked:
            is_ours = entry in self._survey.ours or entry in self._ours
            if not is_ours and entry in self._firsts and not entry.is_edited:
                yield entry, self._firsts[entry]

    def _remove(self, entry: MarkedEntry) -> None:
        self._file.remove(entry)
        del self._ours[entry]
        self.change.removed += 1

    def _entry(self, row: int, key: str, warnings: list[str] | None = None) -> WrittenEntry:
        paper = self._store.records.as_cited(row, self._papers.one(row), key)
        return linked_entry(paper, (warnings if warnings is not None else []).append)

    def _sign(self, key: str, row: int, entry: WrittenEntry) -> tuple[str, str]:
        """Note an entry for the ledger, and return the id and signature for its comment."""
        id = self._papers.ids([row])[row]
        self._written.append((name_of(key, id), row, checksum(entry.text)))
        return id, self._authorship.signature()


def _says_no_more(old: str, new: str) -> bool:
    dropped = (line.partition(" = ") for line in set(lines_of(old)).difference(lines_of(new)))
    return all(name == "ids" or kind_of("bibtex", (name, value)) for name, _, value in dropped)
