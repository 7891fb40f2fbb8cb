"""Edits the marked entries in the user's .bib file, and leaves every other byte as it is."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote
from zlib import crc32

if TYPE_CHECKING:
    from paperreader.cite.bibtex import WrittenEntry

# Format 3 wrote no id and no signature.
_MARKED = re.compile(
    r"% paperreader (?P<written_as>\S+) (?P<checksum>[0-9a-f]{8})"
    r"(?: (?P<id>\S+) (?P<signature>[0-9a-f]{8}))?\r?\n"
    r"(?P<text>@[\w-]+\{(?P<key>[^\s,]+),\r?\n(?:  [^\n]*\n)*+\})(?P<gap>(?:\r?\n){0,2})"
)
_ENTRY = re.compile(
    r"@\s*(?!comment|string|preamble)[a-z][\w-]*+\s*[{(]\s*([^\s,{}]+)\s*,", re.IGNORECASE
)
_TEX = re.compile(r"^\s*\\(?:documentclass|begin\{document\}|(?:sub)*section\*?\{)", re.MULTILINE)


def checksum(text: str) -> str:
    return f"{crc32(text.replace(chr(13), '').encode(errors='surrogateescape')):08x}"


@dataclass(eq=False, slots=True)
class MarkedEntry:
    """An entry under a `% paperreader` comment, which this library or another has written."""

    # This is the entry's position among the file's pieces.
    place: int
    key: str
    text: str
    # These are the comment's four words. They do not change if the user edits the entry.
    written_as: str
    checksum: str
    paper_id: str
    signature: str
    # These are the line endings that follow the entry.
    gap: str

    @property
    def is_edited(self) -> bool:
        return checksum(self.text) != self.checksum

    @property
    def name(self) -> str:
        return name_of(self.key, self.paper_id)


def name_of(key: str, paper_id: str) -> str:
    """Return the name under which a library records an entry that it has written."""
    return f"{key.lower()} {paper_id}"


class BibFile:
    """A .bib file's text, cut into marked entries and the text between them."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._pieces: list[str] = []
        self.marked: list[MarkedEntry] = []
        # This lists each key in the file's order, with its entry if that is marked.
        self.keys: list[tuple[str, MarkedEntry | None]] = []
        end = 0
        for match in _MARKED.finditer(text):
            self._take_unmarked(text[end : match.start()])
            self._take_marked(match)
            end = match.end()
        self._take_unmarked(text[end:])

    def _take_unmarked(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self.keys += [(key, None) for key in _ENTRY.findall(text)]

    def _take_marked(self, match: re.Match[str]) -> None:
        key, text, written_as, stated = match.group("key", "text", "written_as", "checksum")
        id, signature = unquote(match["id"] or ""), match["signature"] or ""
        entry = MarkedEntry(
            len(self._pieces), key, text, written_as, stated, id, signature, match["gap"]
        )
        self._pieces.append(match[0])
        self.marked.append(entry)
        self.keys.append((key, entry))

    def __str__(self) -> str:
        return "".join(self._pieces)

    def without(self, entries: Container[MarkedEntry]) -> str:
        """Return all the text but these entries."""
        places = {entry.place for entry in self.marked if entry in entries}
        return "".join(
            text for place, text in enumerate(self._pieces) if place not in places
        ).strip()

    @property
    def is_manuscript(self) -> bool:
        """Whether the file is a LaTeX document, and not a bibliography."""
        return not self.keys and bool(_TEX.search(str(self)))

    def replace(self, old: MarkedEntry, new: "WrittenEntry", paper_id: str, signature: str) -> None:
        self._pieces[old.place] = self._block(old.key, new, paper_id, signature) + old.gap

    def remove(self, entry: MarkedEntry) -> None:
        self._pieces[entry.place] = ""

    def add(self, key: str, new: "WrittenEntry", paper_id: str, signature: str) -> None:
        last = next(filter(None, reversed(self._pieces)), None)
        gap = "" if last is None else self._newline * (1 if last.endswith("\n") else 2)
        self._pieces.append(gap + self._block(key, new, paper_id, signature) + self._newline)

    def _block(self, key: str, entry: "WrittenEntry", paper_id: str, signature: str) -> str:
        words = key, checksum(entry.text), quote(paper_id, safe=":/"), signature
        block = f"% paperreader {' '.join(words)}\n{entry.text}"
        if entry.preamble and not self._defines(entry.preamble):
            block = f"{entry.preamble}\n\n{block}"
        return block.replace("\n", self._newline)

    def _defines(self, preamble: str) -> bool:
        """Whether the file already has this definition. LaTeX stops at a second \\newcommand."""
        command = re.search(r"(?:def|command|let)\*?\s*\{?\s*\\[a-zA-Z]+", preamble)
        return bool(command and any(command[0] in text for text in self._pieces))


def lines_of(entry_text: str) -> Iterator[str]:
    """Yield the type of an entry that we wrote, and then each of its fields."""
    head, *fields, _ = entry_text.splitlines()
    yield head.partition("{")[0]
    yield from (field.strip().removesuffix(",") for field in fields)
