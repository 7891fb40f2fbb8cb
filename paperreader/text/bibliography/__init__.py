"""Finds the parts, title and ids of a printed bibliography entry, in any citation style."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paperreader.text.bibliography.people import People, people_in
from paperreader.text.bibliography.title import split_title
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
_INITIALS = re.compile(r"(?:[A-Z]\.?-?){1,3}")
_ROUND_LABEL = re.compile(r"\(\d{1,4}\)\.? ")
# A rule stands for the authors of the entry above.
_SAME_AUTHORS = re.compile(r"^[—–_-]{2,}")
_ROLE = re.compile(r",? \(?(?:[Ee]ds?\b\.?|[Ee]ditors?\b)\)?")
_YEAR_AFTER_NAMES = re.compile(
    r"[.,:]? ?\(?(?:[A-Z][a-z]+\.? [\d–-]+, )?"
    r"(?:((?:1[5-9]|20)\d\d)[a-z]?(?:, [^()]{1,20}(?=\)))?|n\. ?d\.)(?:\)[.,:]?|[.,:]) "
)


class Printed(NamedTuple):
    """An entry, cut after its names and after its title."""

    people: People
    # Whether they are the work's editors, and not its authors.
    are_editors: bool
    # The year, if it stands before the title.
    year: str
    title: str
    rest: str


class Fragment(NamedTuple):
    """The text between two punctuation marks of an entry."""

    text: str
    start: int
    # This is true if only a comma, a colon or a bracket precedes it, as can happen within a title.
    follows_closely: bool


def parts_of(entry: str) -> list[Fragment]:
    """Split an entry wherever a title might begin or end."""
    entry = entry[:LONGEST_ENTRY]
    label = LABEL.match(entry)
    parts, start, is_close = [], label.end() if label else 0, False
    for found in [*_BREAK.finditer(entry, start), None]:
        text = entry[start : found.start() if found else None]
        if any(map(str.isalnum, text)):
            parts.append(Fragment(text.strip(), start + len(text) - len(text.lstrip()), is_close))
            is_close = True
        if found:
            start, is_close = found.end(), is_close and found[0] in (",", ";", ":", "(", ") ", "，")
    return parts


def cut(entry: str) -> Printed:
    """Cut an entry into its names, its title and the rest. What it lacks is empty."""
    label = LABEL.match(entry) or _ROUND_LABEL.match(entry)
    text = entry[label.end() if label else 0 :][:LONGEST_ENTRY]
    people = people_in(text := _SAME_AUTHORS.sub("", text))
    role = _ROLE.match(text, people.end)
    rest = text[role.end() if role else people.end :]
    if year := _YEAR_AFTER_NAMES.match(rest):
        rest = rest[year.end() :]
    title, after = split_title(rest.lstrip(" ,.:;．。"), has_commas=not year and rest[:1] == ",")
    return Printed(people, bool(role), (year and year[1]) or "", title, after)


def title_in(entry: str) -> str:
    """Return the entry's title, or "" if it has none."""
    printed = cut(entry)
    return printed.title if printed.people.names else ""


def first_author(entry: str) -> str:
    """Return the first author's name as printed, up to the first comma."""
    label = LABEL.match(entry)
    start = entry[label.end() if label else 0 :][:100]
    return re.split(r",|，| and | & | et al|(?<=\w\w)\.(?: |$)| \(", start)[0]


def family_name(entry: str) -> str:
    """Return the first author's family name, folded for comparison."""
    names = [word for word in first_author(entry).split() if not _INITIALS.fullmatch(word)]
    return "".join(words(names[-1])) if names else ""


def ids_in(entry: str) -> Iterator[tuple[Kind, str]]:
    """Yield an entry's public ids. arXiv's come first, because line ends break them least."""
    entry = entry[:LONGEST_ENTRY]
    for found in _ARXIV.finditer(entry):
        yield Kind.ARXIV, f"{found[1]}.{found[2]}"
    for link in _LINK.findall(entry):
        yield from ((item.kind, item.id) for item in named_in(link.replace(" ", "")) if item.kind)


def page_link_in(entry: str) -> str:
    """Return the entry's first link, unless that is a DOI."""
    links = (link.replace(" ", "").rstrip(".,;)]") for link in _LINK.findall(entry[:LONGEST_ENTRY]))
    return next((link for link in links if link.startswith("http") and "doi.org" not in link), "")


def in_brief(entry: str) -> str:
    """Summarise an entry with its title first, because its authors often fill a whole line."""
    if not (title := title_in(entry)):
        return entry[label.end() :] if (label := LABEL.match(entry)) else entry
    year = YEAR.search(entry.replace(title, ""))
    return f"{title} · {first_author(entry)} {year[0] if year else ''}".strip()
