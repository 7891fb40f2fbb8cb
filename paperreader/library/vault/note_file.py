"""One note: front matter, our marked part, and whatever the user has written anywhere in it.

The end marker has a checksum of each line and property that we wrote. So the file itself says what
is ours, even after it has been edited, synced from another machine or restored.
"""

import re
from base64 import b32encode
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import quote, unquote

from paperreader.library.vault import front_matter
from paperreader.library.vault.front_matter import Properties

_BEGIN = "<!-- paperreader begin {id} -->"
_END = "<!-- paperreader end {id} {checksums} -->"
_MARKER = re.compile(r"<!-- paperreader (begin|end) (\S+)((?: [a-zA-Z2-7]{7})*) +-->")
_FRONT_MATTER = re.compile(r"(?s)(\ufeff?---[ \t]*\r?\n)(.*?\n)??(---[ \t]*(?:\r?\n|\Z))")


class Revised(NamedTuple):
    text: str
    # False if its front matter had to be left as it is.
    has_properties: bool


class _Checksums:
    """Those of properties are in capitals."""

    def __init__(self, listed: str) -> None:
        self.counts = Counter(listed.split())

    def __contains__(self, fact: object) -> bool:
        return _checksum(str(fact)).upper() in self.counts


def _checksum(line: str) -> str:
    """Editors add and take off the spaces at a line's end, which makes it no line of the user's."""
    digest = blake2b(line.rstrip().encode(errors="replace"), digest_size=5).digest()
    return b32encode(digest).decode().lower()[:7]


def paper_in(text: str) -> str | None:
    """The id of the paper whose note this is, if it is one of ours."""
    found = _MARKER.search(text)
    return unquote(found[2]) if found else None


def revised(text: str, id: str, properties: Properties, lines: Sequence[str]) -> Revised:
    """An empty `text` gives a new note."""
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    head, part, tail, written = _cut(text, newline)
    facts = [_checksum(fact).upper() for fact in front_matter.facts_in(properties)]
    try:
        head, has_properties = _with_properties(head, properties, written, newline), True
    except front_matter.UnreadableError:
        facts, has_properties = [one for one in written.counts if not one.islower()], False
    merged = _merged(re.findall(r".*\n|.+", part), lines, written.counts, newline)
    checksums = [*facts, *(_checksum(line) for line in lines if line.strip())]
    name = quote(id, safe=":/")
    begin, end = _BEGIN.format(id=name), _END.format(id=name, checksums=" ".join(checksums))
    return Revised(f"{head}{begin}{newline}{merged}{end}{tail}", has_properties)


def _cut(text: str, newline: str) -> tuple[str, str, str, _Checksums]:
    """Before, in and after our part. If the user has spoilt its markers, a new part follows all."""
    begin = None
    for marker in _MARKER.finditer(text):
        if marker[1] == "begin":
            begin = marker
        elif begin:
            part = text[begin.end() : marker.start()]
            return text[: begin.start()], part, text[marker.end() :], _Checksums(marker[3])
    return text and f"{text}{newline}", "", newline, _Checksums("")


def _with_properties(head: str, properties: Properties, written: _Checksums, newline: str) -> str:
    found = _FRONT_MATTER.match(head)
    if not found:
        if head.strip("\ufeff"):
            raise front_matter.UnreadableError  # it is gone, or something stands above it
        new = front_matter.revised("", properties, written)
        return head + f"---\n{new}---\n".replace("\n", newline) if new else head
    old = found[2] or ""
    new = front_matter.revised(old, properties, written)
    new = new if new == old else re.sub(r"(?<!\r)\n", newline, new)
    return found[1] + new + found[3] + head[found.end() :]


def _merged(old: list[str], new: Sequence[str], written: Counter[str], newline: str) -> str:
    """The new lines, with each of the user's after the line of ours that it followed."""
    # Obsidian rewrites a link when its note is renamed, and so may have made one of the new lines.
    left = written | Counter(map(_checksum, new))
    ours: list[str] = []
    theirs: dict[int, str] = {}
    for line in old:
        if line.strip() and left[checksum := _checksum(line)] > 0:
            left[checksum] -= 1
            ours.append(line.rstrip())
        else:
            theirs[len(ours)] = theirs.get(len(ours), "") + line
    matcher = SequenceMatcher(None, ours, [line.rstrip() for line in new], autojunk=False)
    survivors = {a + n: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    following: dict[int, list[str]] = {}
    place = -1
    for number in range(len(ours) + 1):
        place = survivors.get(number - 1, place)
        if (own := theirs.get(number, "")).strip():
            following.setdefault(place, []).append(re.sub(r"[\r\n]*\Z", newline, own, count=1))
    start = newline + "".join(following.get(-1, ())).lstrip("\r\n")
    start += newline if -1 in following else ""
    body = (f"{line}{newline}{''.join(following.get(n, ()))}" for n, line in enumerate(new))
    return start + "".join(body) + (newline if new else "")
