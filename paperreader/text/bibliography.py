"""An entry of a bibliography as it is printed, in any style: its parts, its title and its ids."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paperreader.text.folding import words
from paperreader.text.identifiers import Kind
from paperreader.text.pasted_ids import named_in

LABEL = re.compile(r"[\[［]\s?([^\]］]{1,40}?)\s?[\]］]\.?\s*|(\d{1,4})\.? (?=\D)")
YEAR = re.compile(r"(?<![\d.:/–-])((?:19|20)\d\d)([a-z]?)(?![\d–-]|\.\d|\w)")
LONGEST_ENTRY = 3000
_BREAK = re.compile(
    r"""[,.]?[”"]|[“"]|[.?!](?= |$|[A-Z][a-z])|[.。．]?\[[A-Z/]{1,5}\]|[,;:，。(]|\) """
)
_ARXIV = re.compile(r"(?i)(?:arxiv|abs/|corr\b)\D{0,30}?(\d{4}) ?\. ?(\d{4,5})(?!\d)")
_LINK = re.compile(
    r"(?i:https?: ?//|doi:? ?(?=10\.)|arxiv: ?(?=[a-z-]+/\d))"
    r"(?:\S|(?<=[/=-]) |(?<=\.) (?=[a-z\d]))+"
)
_QUOTED = re.compile(r'(?<=[,.):] )[“"](.{8,300}?)[,.]?[”"](?:$|[,.]|(?<=[,.?].) | [Ii]n\b)')
_OF_NAMES = re.compile(
    r"(?:and|et|al|others|eds?|editors?|v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|&|\d{4}[a-z]?|\W+)\W*$"
)
_AFTER_TITLE = re.compile(
    r"(?i:proc\b|proceedings|arxiv|url\b|http|ieee|acm\b|(?:the )?journal|advances in|pp\b"
    r"|pages \d)|[Ii]n:? [A-Z\d]|[Ii]n$|\d+\b(?![%-])"
)


class Part(NamedTuple):
    text: str
    start: int
    # Whether only a comma, a colon or a bracket stands before it, as may be within a title.
    follows_closely: bool


def parts_of(entry: str) -> list[Part]:
    """Cut wherever a title might begin or end."""
    entry = entry[:LONGEST_ENTRY]
    label = LABEL.match(entry)
    parts, start, is_close = [], label.end() if label else 0, False
    for found in [*_BREAK.finditer(entry, start), None]:
        text = entry[start : found.start() if found else None]
        if any(map(str.isalnum, text)):
            parts.append(Part(text.strip(), start + len(text) - len(text.lstrip()), is_close))
            is_close = True
        if found:
            start, is_close = found.end(), is_close and found[0] in (",", ";", ":", "(", ") ", "，")
    return parts


def title_in(entry: str) -> str:
    """A guess, for showing and for counting. Empty if nothing looks like one."""
    if quoted := _QUOTED.search(entry[:LONGEST_ENTRY]):
        return quoted[1]
    parts = parts_of(entry)
    prose = [n for n, part in enumerate(parts) if n and _is_prose(part.text)]
    # After a comma it may be one more author, unless that is how the whole entry is divided.
    set_off = (
        n
        for n in prose[:4]
        if entry[parts[n].start - 2] != "," and not _AFTER_TITLE.match(parts[n].text)
    )
    first = last = next(set_off, prose[0] if prose else 0)
    if not first:
        return ""
    # Before a colon stands a method's name, or in Springer's style the last author.
    is_after_colon = parts[first].follows_closely and entry[parts[first].start - 2] == ":"
    if (
        first > 1
        and is_after_colon
        and not re.search(r"(?:\b[A-Z]|et al)\.?$", parts[first - 1].text)
    ):
        first -= 1
    for part in parts[last + 1 :]:
        is_answer = entry[part.start - 2] == "?" and part.text.count(" ") > 2
        if not (part.follows_closely or is_answer) or _AFTER_TITLE.match(part.text):
            break
        last += 1
    end = parts[last].start + len(parts[last].text)
    return entry[parts[first].start : end + (entry[end : end + 1] in ("?", ")"))]


def _is_prose(text: str) -> bool:
    """Whether it is more than names and a year."""
    own = [word for word in text.split() if not _OF_NAMES.match(word)]
    is_chinese = len(text) > 5 and text[0] > "\u2e80"
    return (
        is_chinese
        or any(word.islower() and word[1:] for word in own)
        or len(own) > (6 if " and " in text else 3)
    )


def first_author(entry: str) -> str:
    """Its name as printed, up to the first comma."""
    label = LABEL.match(entry)
    start = entry[label.end() if label else 0 :][:100]
    return re.split(r",|，| and | & | et al|(?<=\w\w)\.(?: |$)| \(", start)[0]


def family_name(entry: str) -> str:
    """The first author's, folded."""
    names = [
        one for one in first_author(entry).split() if not re.fullmatch(r"(?:[A-Z]\.?-?){1,3}", one)
    ]
    return "".join(words(names[-1])) if names else ""


def ids_in(entry: str) -> Iterator[tuple[Kind, str]]:
    """arXiv's first, since it is least often broken by the end of a line."""
    entry = entry[:LONGEST_ENTRY]
    for found in _ARXIV.finditer(entry):
        yield Kind.ARXIV, f"{found[1]}.{found[2]}"
    for link in _LINK.findall(entry):
        yield from ((one.kind, one.id) for one in named_in(link.replace(" ", "")) if one.kind)


def in_brief(entry: str) -> str:
    """Its title first, since a line would often be all authors."""
    if not (title := title_in(entry)):
        return entry[label.end() :] if (label := LABEL.match(entry)) else entry
    year = YEAR.search(entry.replace(title, ""))
    return f"{title} · {first_author(entry)} {year[0] if year else ''}".strip()
