"""Finds the parts, title and ids of a printed bibliography entry, in any citation style."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paperreader.text.folding import CJK_START, words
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
_NAME_LIST_WORD = re.compile(
    r"(?:and|et|al|others|eds?|editors?|v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|&|\d{4}[a-z]?|\W+)\W*$"
)
_INITIALS = re.compile(r"(?:[A-Z]\.?-?){1,3}")
_AFTER_TITLE = re.compile(
    r"(?i:proc\b|proceedings|arxiv|url\b|http|ieee|acm\b|(?:the )?journal|advances in|pp\b"
    r"|pages \d)|[Ii]n:? [A-Z\d]|[Ii]n$|\d+\b(?![%-])"
)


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


def title_in(entry: str) -> str:
    """Guess the entry's title, for display and for counting. Return "" if there is none."""
    if quoted := _QUOTED.search(entry[:LONGEST_ENTRY]):
        return quoted[1]
    parts = parts_of(entry)
    prose = [n for n, part in enumerate(parts) if n and _is_prose(part.text)]
    # Text after a comma may be another author, unless commas divide the whole entry.
    set_off = (
        n
        for n in prose[:4]
        if entry[parts[n].start - 2] != "," and not _AFTER_TITLE.match(parts[n].text)
    )
    first = last = next(set_off, prose[0] if prose else 0)
    if not first:
        return ""
    # The text before a colon is a method's name or, in Springer's style, the last author.
    is_after_colon = parts[first].follows_closely and entry[parts[first].start - 2] == ":"
    is_after_author = re.search(r"(?:\b[A-Z]|et al)\.?$", parts[first - 1].text)
    if first > 1 and is_after_colon and not is_after_author:
        first -= 1
    for part in parts[last + 1 :]:
        is_answer = entry[part.start - 2] == "?" and part.text.count(" ") > 2
        if not (part.follows_closely or is_answer) or _AFTER_TITLE.match(part.text):
            break
        last += 1
    end = parts[last].start + len(parts[last].text)
    return entry[parts[first].start : end + (entry[end : end + 1] in ("?", ")"))]


def _is_prose(text: str) -> bool:
    """Whether the text is more than names and a year."""
    others = [word for word in text.split() if not _NAME_LIST_WORD.match(word)]
    is_chinese = len(text) > 5 and text[0] > CJK_START
    has_lower_case_word = any(word.islower() and word[1:] for word in others)
    return is_chinese or has_lower_case_word or len(others) > (6 if " and " in text else 3)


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


def in_brief(entry: str) -> str:
    """Summarise an entry with its title first, because its authors often fill a whole line."""
    if not (title := title_in(entry)):
        return entry[label.end() :] if (label := LABEL.match(entry)) else entry
    year = YEAR.search(entry.replace(title, ""))
    return f"{title} · {first_author(entry)} {year[0] if year else ''}".strip()
