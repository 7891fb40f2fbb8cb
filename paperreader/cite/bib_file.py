"""Our entries inside the user's .bib file. Every other byte of it stays as it is."""

import re
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

if TYPE_CHECKING:
    from paperreader.cite.bibtex import WrittenEntry

# An entry is ours while the checksum in the comment above it holds; once edited it is the user's.
_OURS = re.compile(
    r"% paperreader (?P<key>\S+) (?P<checksum>[0-9a-f]{8})\r?\n"
    r"(?P<entry>@\w+\{(?P<cited_as>[^\s,]+),\r?\n(?:  [^\n]*\n)*+\})(?:\r?\n){0,2}"
)
_ENTRY = re.compile(
    r"@\s*(?!comment|string|preamble)[a-z]+\s*[{(]\s*([^\s,{}]+)\s*,", re.IGNORECASE
)
_TEX = re.compile(r"^\s*\\(?:documentclass|begin\{document\}|(?:sub)*section\*?\{)", re.MULTILINE)


class BibChange(NamedTuple):
    added: int = 0
    updated: int = 0
    removed: int = 0
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.added} added, {self.updated} updated, {self.removed} removed"


def checksum(text: str) -> str:
    return f"{crc32(text.replace(chr(13), '').encode(errors='surrogateescape')):08x}"


class BibFile:
    def __init__(self, data: bytes) -> None:
        self._text = text = data.decode(errors="surrogateescape")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        # For each of our entries, edited or not, the key that the file cites it by.
        self.ours: dict[str, str] = {}
        self._entries: dict[str, str] = {}
        # All the text but those entries.
        self.theirs = _OURS.sub(self._set_aside, text).strip()
        found = _ENTRY.findall(self.theirs)
        # In lower case, since BibTeX ignores case.
        self.keys = {key.lower() for key in (*found, *self.ours.values())}

    def _set_aside(self, match: re.Match[str]) -> str:
        self.ours[match["key"]] = match["cited_as"]
        self._entries[match["key"]] = match["entry"]
        return ""

    def apart_from(self, keys: Container[str]) -> str:
        """The text without those of our entries. Others may be from a co-author's library."""
        return "\n".join(
            [self.theirs, *(text for key, text in self._entries.items() if key not in keys)]
        )

    def __bytes__(self) -> bytes:
        return self._text.encode(errors="surrogateescape")

    @property
    def is_manuscript(self) -> bool:
        return bool(_TEX.search(self.theirs)) and not self.keys

    def refresh(self, entries: Mapping[str, "WrittenEntry"]) -> int:
        """Replace our unedited entries with these, by key. Returns how many changed."""
        changed = 0

        def refreshed(match: re.Match[str]) -> str:
            nonlocal changed
            if match["key"] not in entries or checksum(match["entry"]) != match["checksum"]:
                return match[0]
            block = self._block(match["key"], match["cited_as"], entries[match["key"]])
            block += match.string[match.end("entry") : match.end()]
            changed += block != match[0]
            return block

        if entries:
            self._text = _OURS.sub(refreshed, self._text)
        return changed

    def remove(self, keys: Container[str]) -> int:
        """Of our unedited entries. Returns how many went."""
        gone = []

        def kept(match: re.Match[str]) -> str:
            if match["key"] in keys and checksum(match["entry"]) == match["checksum"]:
                gone.append(match["key"])
                return ""
            return match[0]

        self._text = _OURS.sub(kept, self._text)
        return len(gone)

    def add(self, entries: Mapping[str, "WrittenEntry"]) -> dict[str, str]:
        """Returns the key that each got: not its own, if the file has another work under that."""
        blocks = []
        for key, entry in entries.items():
            cited_as = key
            while cited_as.lower() in self.keys:
                cited_as += "x"
            self.keys.add(cited_as.lower())
            self.ours[key] = cited_as
            blocks.append(self._block(key, cited_as, entry) + self._newline)
        if blocks:
            gap = "" if not self._text else self._newline * (1 if self._text.endswith("\n") else 2)
            self._text += gap + self._newline.join(blocks)
        return {key: self.ours[key] for key in entries}

    def _block(self, key: str, cited_as: str, entry: "WrittenEntry") -> str:
        text = entry.text.replace(f"{{{key},", f"{{{cited_as},", 1)
        block = f"% paperreader {key} {checksum(text)}\n{text}"
        if entry.preamble and not self._defines(entry.preamble):
            self.theirs += entry.preamble
            block = f"{entry.preamble}\n\n{block}"
        return block.replace("\n", self._newline)

    def _defines(self, preamble: str) -> bool:
        """LaTeX stops at a second \\newcommand."""
        command = re.search(r"(?:def|command|let)\*?\s*\{?\s*\\[a-zA-Z]+", preamble)
        return bool(command and command[0] in self.theirs)
