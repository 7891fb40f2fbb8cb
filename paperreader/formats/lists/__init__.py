"""Reads lists that people write: Markdown, or plain text with abstracts or a paper on each line.

The text becomes a tree of lines (`outline`). Each line gets a role (`lines`), and goes under its
title to form a card (`grouping`). `evidence` and `entries` then decide which cards are papers, and
`rejection` judges the file as a whole. Text that is mostly paragraphs goes to `abstracts`.

How a line is worded counts only in a file that is mostly titles. Any other file is read a second
time, and then each paper needs `Candidate.has_own_evidence`.

`tests/formats/lists/` has a small file for each shape. A new rule comes with a line there that
needs it.
"""

import re
from collections.abc import Iterator

from paperreader.domain.records import Entry, Skip
from paperreader.formats import limits
from paperreader.formats.input_file import InputFile
from paperreader.formats.lists.abstracts import abstracts_in
from paperreader.formats.lists.entries import entries_in
from paperreader.formats.lists.outline import markdown_outline, plain_outline
from paperreader.formats.lists.rejection import rejection_reason
from paperreader.spans import as_seen

_MARKDOWN = re.compile(
    r"^[ \t]*(?:#{1,6} \S|\|?[ :]*-{2,}[ :]*\||<(?:details|table|h\d|li)\b"
    r"|.{0,200}?(?:\]\(|<a href=.)https?://|(?:[-*+] |\d+[.)] )?\*\*[^*\n]+\*\*.{0,3}$)",
    re.MULTILINE,
)
_SENTENCE_BREAK = re.compile(r"[a-z)%\d]{2}[.?!] +[A-Z]|[。！]")
_LINK = re.compile(r"https?://|arxiv|\bdoi\b", re.IGNORECASE)
_CITED = re.compile(r"\W{0,3}\d*\W{0,4}[A-Z][\w.'’ -]{0,30}(?:,| and | et al).*\b(?:19|20)\d\d\b")
_SAMPLE = 1 << 16
_LONGEST_CITATION = 420


def read(given: InputFile) -> Iterator[Entry]:
    text = as_seen(given.read_text())
    limits.check_lines(text)
    if text.startswith("# Reading list\n") and "\n- Key: " in text:
        # This is our own digest, in which the quoted lines are the user's notes.
        text = re.sub(r"(?m)^>.*", "", text)
    start = text[:_SAMPLE].strip()
    prose = [block for block in re.split(r"\n\s*\n", start) if _is_prose(block.splitlines())]
    is_mostly_prose = sum(map(len, prose)) * 2 > len(start)
    signs = len(_MARKDOWN.findall(start))
    is_markdown = signs > len(prose) / 4 and (signs > 1 or not is_mostly_prose)
    is_plain_prose = is_mostly_prose and not is_markdown
    if not (entries := abstracts_in(text) if is_plain_prose else []):
        is_plain = not is_markdown and not re.search(r"(?m)^\s+[-*+] ", start)
        outline = plain_outline(text) if is_plain else markdown_outline(text)
        entries = entries_in(outline, text, given.find, is_plain_prose)
    if not entries and is_mostly_prose and is_markdown:
        entries = abstracts_in(text)
    yield from entries or [Skip("", rejection_reason(start))]


def _is_prose(lines: list[str]) -> bool:
    """Whether a block of lines is running text, and not titles or references."""
    prose = [line for line in lines if not _is_reference(line)]
    if len(prose) * 2 < len(lines) and sum(map(len, prose)) < _LONGEST_CITATION:
        return False
    broken = [line for line in prose if _SENTENCE_BREAK.search(line) or len(line) > 250]
    if len(broken) * 4 >= len(prose) > 0 or any(len(line) > _LONGEST_CITATION for line in prose):
        return True
    is_ended = len(" ".join(prose).split()) >= 8 and prose[-1].rstrip().endswith(".")
    is_wrapped = sum(line.lstrip()[:1].islower() for line in prose[1:]) * 2 > len(prose) - 1
    return is_ended and (len(prose) <= 2 or is_wrapped)


def _is_reference(line: str) -> bool:
    """Whether a line looks like a bibliographic reference.

    A long line needs many links or many names, because an abstract may also have a link and a year.
    """
    is_linked, is_cited = _LINK.search(line), _CITED.match(line[:2000])
    if len(line) <= _LONGEST_CITATION:
        return bool(is_linked or is_cited)
    return line.count("://") * 200 > len(line) or bool(is_cited and line[:200].count(",") > 5)
