"""One note, taken apart: its front matter, each library's marked part, and the user's own text.

A part's end marker has a signature, and a checksum of each line and property that was written.
Whatever has no checksum there is the user's, even after the note was edited, synced or restored.
"""

import re
from base64 import b32encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from urllib.parse import quote, unquote

from paperreader.library.mirrors.vault import front_matter
from paperreader.library.mirrors.vault.front_matter import Properties, PropertyHistory

_OPENING = "<!-- paperreader"
# Format 3 wrote no signature.
_MARKER = re.compile(
    rf"{_OPENING} (?P<edge>begin|end) (?P<id>\S+)(?: by:(?P<signature>[0-9a-f]{{8}}))?"
    r"(?P<checksums>(?: [a-zA-Z2-7]{7})*+) +-->"
)
_FRONT_MATTER = re.compile(r"(?s)(\ufeff?---[ \t]*\r?\n)(.*?\n)??(---[ \t]*(?:\r?\n|\Z))")


def line_checksum(line: str) -> str:
    """Return a line's checksum, without the spaces at its end, which editors change."""
    digest = blake2b(line.rstrip().encode(errors="replace"), digest_size=5).digest()
    return b32encode(digest).decode().lower()[:7]


def fact_checksum(fact: str) -> str:
    """Return a property's checksum. It is in capitals, unlike that of a line."""
    return line_checksum(fact).upper()


def without_markers(line: str) -> str:
    """Return a line of ours in which nothing can be taken for a marker."""
    return line.replace(_OPENING, _OPENING.replace(" ", "  "))


class Facts:
    """A set of properties' values, known only by their checksums."""

    def __init__(self, checksums: Iterable[str]) -> None:
        self._checksums = set(checksums)

    def __contains__(self, fact: object) -> bool:
        return fact_checksum(str(fact)) in self._checksums


@dataclass(eq=False)
class Part:
    """What stands between one pair of markers."""

    paper_id: str
    signature: str = ""
    checksums: list[str] = field(default_factory=list)
    body: str = ""
    # As the file has it, markers and all, until it is changed.
    source: str = ""

    @property
    def lines(self) -> list[str]:
        return re.findall(r".*\n|.+", self.body)

    def text(self, newline: str) -> str:
        id = quote(self.paper_id, safe=":/")
        end = " ".join([_OPENING, "end", id, f"by:{self.signature}", *self.checksums, "-->"])
        return self.source or f"{_OPENING} begin {id} -->{newline}{self.body}{end}"


class NoteFile:
    """A note's text as pieces. An empty text gives a new note."""

    def __init__(self, text: str) -> None:
        self.newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        # Also those of markers that the user has spoilt, which make no part.
        self.paper_ids: list[str] = []
        self._pieces: list[str | Part] = []
        begin, end = None, 0
        for marker in _MARKER.finditer(text):
            self.paper_ids.append(unquote(marker["id"]))
            if marker["edge"] == "begin":
                begin = marker
            elif begin:
                self._pieces += [text[end : begin.start()], _part(text, begin, marker)]
                begin, end = None, marker.end()
        self._pieces.append(text[end:])

    def __str__(self) -> str:
        return "".join(
            piece.text(self.newline) if isinstance(piece, Part) else piece for piece in self._pieces
        )

    @property
    def parts(self) -> list[Part]:
        return [piece for piece in self._pieces if isinstance(piece, Part)]

    def append(self, part: Part) -> None:
        self._pieces += [self.newline if str(self) else "", part, self.newline]

    def remove(self, part: Part) -> None:
        self._pieces.remove(part)

    def properties(self) -> dict[str, list[str]]:
        """Return the items of each property, or nothing if they cannot be read."""
        with suppress(front_matter.UnreadableError):
            if found := _FRONT_MATTER.match(str(self._pieces[0])):
                return front_matter.values_in(found[2] or "")
        return {}

    def set_properties(self, properties: Properties, history: PropertyHistory) -> None:
        """Write our properties. Raise UnreadableError if the front matter is spoilt or gone."""
        head = str(self._pieces[0])
        if found := _FRONT_MATTER.match(head):
            old = found[2] or ""
            new = front_matter.revised(old, properties, history)
            new = new if new == old else re.sub(r"(?<!\r)\n", self.newline, new)
            self._pieces[0] = found[1] + new + found[3] + head[found.end() :]
        elif head.strip("\ufeff"):
            raise front_matter.UnreadableError
        elif new := front_matter.revised("", properties, history):
            self._pieces[0] = head + f"---\n{new}---\n".replace("\n", self.newline)


def _part(text: str, begin: re.Match[str], end: re.Match[str]) -> Part:
    body, source = text[begin.end() : end.start()], text[begin.start() : end.end()]
    return Part(
        unquote(begin["id"]), end["signature"] or "", end["checksums"].split(), body, source
    )
