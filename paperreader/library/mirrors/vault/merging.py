"""Putting our new lines into a part, around the lines that others have written there."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from paperreader.library.mirrors.vault.note_file import line_checksum


def merged(old: Sequence[str], new: Sequence[str], replaceable: Counter[str], newline: str) -> str:
    """Return the new lines, with each of somebody else's after the line of ours that it followed.

    `old` have their line ends. `replaceable` has the checksums of those that are ours.
    """
    # Obsidian rewrites a link when its note is renamed, and so may have made one of the new lines.
    left = replaceable | Counter(map(line_checksum, new))
    places: dict[str, list[int]] = defaultdict(list)
    for place in reversed(range(len(new))):
        places[new[place].rstrip()].append(place)
    following: dict[int, list[str]] = defaultdict(list)
    place, theirs = -1, list[str]()
    for line in old:
        if line.strip() and left[checksum := line_checksum(line)] > 0:
            left[checksum] -= 1
            following[place] += _block(theirs, newline)
            place, theirs = (places[line.rstrip()] or [place]).pop(), []
        else:
            theirs.append(line)
    # A section that came after all of ours, such as another device's "Cites", stays at the end.
    section = next((at for at, line in enumerate(theirs) if line.startswith("## ")), len(theirs))
    following[place] += _block(theirs[:section], newline)
    last = "".join(_block(theirs[section:], newline))
    first = "".join(following[-1]).lstrip("\r\n")
    body = "".join(f"{line}{newline}{''.join(following[at])}" for at, line in enumerate(new))
    return newline + "".join(text + newline for text in (first, body, last) if text)


def _block(lines: list[str], newline: str) -> Iterator[str]:
    """Yield these lines as one text without the empty lines at its end, if they say anything."""
    if (text := "".join(lines)).strip():
        yield text.rstrip("\r\n") + newline
