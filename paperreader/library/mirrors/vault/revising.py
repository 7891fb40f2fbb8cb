"""Bringing our part of one note up to date, and nothing that another library or the user wrote."""

from collections import Counter
from collections.abc import Iterable, Sequence

from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.vault import front_matter
from paperreader.library.mirrors.vault.contents import depends_on_pdf, gist_of, obsidian_tag
from paperreader.library.mirrors.vault.front_matter import Properties, PropertyHistory, facts_in
from paperreader.library.mirrors.vault.merging import merged
from paperreader.library.mirrors.vault.note_file import (
    Facts,
    NoteFile,
    Part,
    fact_checksum,
    line_checksum,
    without_markers,
)


class Revision:
    """One note, with what this library has to say in it.

    The user's devices share one part. What is listed there but is not in this library's ledger
    came from another of them, and stays.
    """

    def __init__(
        self,
        authorship: Authorship,
        note: NoteFile,
        row: int,
        properties: Properties,
        lines: Iterable[str],
    ) -> None:
        self._authorship = authorship
        self._note = note
        self._row = row
        self._properties = dict(properties)
        self._lines = list(map(without_markers, lines))
        self._gists = set(map(gist_of, self._lines))
        written = authorship.ledger.under(note.paper_ids).values()
        # The checksums of all that this library has written for the paper, or may take as its own.
        self._recorded = {
            checksum for earlier in written if earlier.row == row for checksum in earlier.checksums
        }
        self._parts = [part for part in note.parts if self._is_ours(part)]
        self.has_unreadable_properties = False

    def _is_ours(self, part: Part) -> bool:
        """Whether a part has our signature, or has none and says nothing that we would not."""
        if part.signature:
            return self._authorship.may_be_ours(part.signature)
        claims = {
            line_checksum(line): gist_of(line) in self._gists
            for line in _listed_lines(part)
            if gist_of(line) in self._gists or not depends_on_pdf(line)
        }
        claims |= {
            checksum: obsidian_tag(tag) in self._tags
            for tag in self._note.properties().get("tags", ())
            if (checksum := fact_checksum(f"tags: {tag}")) in part.checksums
        }
        is_ours = all(is_said or checksum in self._recorded for checksum, is_said in claims.items())
        self._recorded.update(claims if is_ours else ())
        return is_ours

    @property
    def _tags(self) -> Sequence[str]:
        tags = self._properties["tags"]
        assert isinstance(tags, list)
        return tags

    def limit_to_deletions(self) -> bool:
        """Add nothing new, for a paper that no longer matches. False if that cannot be done."""
        listed = {checksum for part in self._parts for checksum in part.checksums}
        self._properties["tags"] = [tag for tag in self._tags if f"tags: {tag}" in Facts(listed)]
        there = {gist_of(line) for part in self._parts for line in part.lines}
        return bool(self._parts) and self._gists - {""} <= there

    def write(self, paper_id: str) -> None:
        """Change the note's text, and record what is ours in it."""
        others = [part for part in self._note.parts if part not in self._parts]
        if not self._parts:
            if others and self._is_all_said_by(others):
                return
            self._note.append(new := Part(paper_id))
            self._parts.append(new)
        part, *later = self._parts
        before = part.paper_id, part.checksums, part.body
        for extra in later:  # two devices wrote before they were paired
            part.body = part.body + extra.body
            part.checksums = part.checksums + extra.checksums
            self._note.remove(extra)
        facts = self._write_properties(part, others)
        lines, foreign = self._write_lines(part)
        self._authorship.ledger.record(paper_id, self._row, [*facts, *lines, *self._claimed(part)])
        known = {*self._recorded, *facts, *foreign}
        foreign += [checksum for checksum in _facts_of([part]) if checksum not in known]
        part.paper_id = paper_id
        part.checksums = [*facts, *lines, *foreign]
        # An unsigned part may be a co-author's too, so it is signed only when it must change.
        body_as_read = self._note.newline + part.body  # with the end of the marker's line
        if (part.paper_id, part.checksums, body_as_read) != before or later:
            part.signature = part.signature or self._authorship.signature()
            part.source = ""

    def _is_all_said_by(self, others: Sequence[Part]) -> bool:
        """Whether other libraries' parts already have all our lines and tags.

        That happens in a library that was filled from an export of the one that wrote them.
        """
        there = {gist_of(line) for part in others for line in part.lines}
        listed = Facts(_facts_of(others))
        return self._gists - {""} <= there and all(f"tags: {tag}" in listed for tag in self._tags)

    def _claimed(self, part: Part) -> list[str]:
        """Return what is ours in the part as it was, which stays so should the write fail."""
        return [checksum for checksum in part.checksums if checksum in self._recorded]

    def _write_properties(self, part: Part, others: Sequence[Part]) -> list[str]:
        """Write our properties, and return their checksums.

        A value belongs to the first part that lists it. A tag stays while any part lists it.
        """
        earlier = _facts_of(self._note.parts[: self._note.parts.index(part)])
        tags = self._note.properties().get("tags", ()) if others else ()
        shared = {fact_checksum(f"tags: {tag}") for tag in tags}.intersection(_facts_of(others))
        ours = [checksum for checksum in _facts_of([part]) if checksum in self._recorded]
        history = PropertyHistory(
            Facts(set(ours) - {*earlier, *shared}), Facts(_facts_of([part, *others]))
        )
        try:
            self._note.set_properties(self._properties, history)
        except front_matter.UnreadableError:
            self.has_unreadable_properties = True
            return ours
        return list(map(fact_checksum, facts_in(self._properties)))

    def _write_lines(self, part: Part) -> tuple[list[str], list[str]]:
        """Returns the checksums of our lines, and of those that came from another device."""
        new = {line_checksum(line) for line in self._lines}
        foreign = [
            line.rstrip()
            for line in _listed_lines(part)
            if line_checksum(line) not in self._recorded and line_checksum(line) not in new
        ]
        # It may have found a highlight on another page. Its line then stands for ours.
        by_gist = {gist_of(line): line for line in foreign}
        lines = [by_gist.pop(gist_of(line), line) for line in self._lines]
        replaceable = Counter(
            checksum for checksum in part.checksums if checksum in self._recorded or checksum in new
        )
        part.body = merged(part.lines, lines, replaceable, self._note.newline)
        checksums = [line_checksum(line) for line in lines if line.strip()]
        return [checksum for checksum in checksums if checksum in new], list(
            map(line_checksum, foreign)
        )


def _listed_lines(part: Part) -> list[str]:
    listed = set(part.checksums)
    return [line for line in part.lines if line.strip() and line_checksum(line) in listed]


def _facts_of(parts: Iterable[Part]) -> list[str]:
    return list(
        {checksum: None for part in parts for checksum in part.checksums if not checksum.islower()}
    )
