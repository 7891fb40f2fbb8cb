"""Lists that people write: Markdown, or plain text with abstracts or with a paper on each line."""

import re
from collections.abc import Iterator

from paperreader.domain.records import Entry, Skip
from paperreader.formats.input_file import InputFile
from paperreader.formats.lists.abstracts import abstracts_in
from paperreader.formats.lists.entries import entries_in
from paperreader.formats.lists.outline import markdown_outline, plain_outline
from paperreader.formats.lists.prose import is_chatter
from paperreader.text.spans import as_seen

_MARKDOWN = re.compile(
    r"^[ \t]*(?:#{1,6} \S|\|?[ :]*-{2,}[ :]*\||<(?:details|table|h\d|li)\b"
    r"|.{0,200}?\]\(https?://|(?:[-*+] |\d+[.)] )?\*\*[^*\n]+\*\*.{0,3}$)",
    re.MULTILINE,
)
_SENTENCE_BREAK = re.compile(r"[a-z)%\d]{2}[.?!] +[A-Z]|[。！]")
_LINK = re.compile(r"https?://|arxiv|\bdoi\b", re.IGNORECASE)
_CITED = re.compile(r"\W{0,3}\d*\W{0,3}[A-Z][\w.'’ -]{0,30}(?:,| and | et al).*\b(?:19|20)\d\d\b")
_LONGEST_CITATION = 420
NO_PAPERS = "nothing in it has a link to a paper, an id, authors, an abstract or a known title"


def read(given: InputFile) -> Iterator[Entry]:
    text = as_seen(given.read_text())
    start = text[: 1 << 16]
    blocks = [block for block in re.split(r"\n\s*\n", start) if block.strip()]
    prose = [block for block in blocks if _is_prose(block.strip().splitlines())]
    has_abstracts = sum(len(one) for one in prose if not is_chatter(one)) * 2 > len(start.strip())
    signs = len(_MARKDOWN.findall(start))
    is_markdown = signs > len(prose) / 4 and (signs > 1 or not has_abstracts)
    if is_markdown or not has_abstracts:
        is_plain = not is_markdown and not re.search(r"(?m)^\s+[-*+] ", start)
        outline = plain_outline(text) if is_plain else markdown_outline(text)
        if entries := entries_in(outline, given.find):
            yield from entries
            return
    if has_abstracts and (signs <= len(prose) or not is_markdown):
        yield from abstracts_in(text)
    else:
        yield Skip("", NO_PAPERS)


def _is_prose(lines: list[str]) -> bool:
    """Whether lines that stand together are running text, and not titles or references."""
    own = [
        line
        for line in lines
        if len(line) > _LONGEST_CITATION or not (_LINK.search(line) or _CITED.match(line))
    ]
    if len(own) * 2 < len(lines) and sum(map(len, own)) < _LONGEST_CITATION:
        return False
    broken = [line for line in own if _SENTENCE_BREAK.search(line) or len(line) > 250]
    if len(broken) * 4 >= len(own) > 0 or any(len(line) > _LONGEST_CITATION for line in own):
        return True
    is_ended = bool(own) and own[-1].rstrip().endswith(".") and len(" ".join(own).split()) >= 8
    is_wrapped = sum(line.lstrip()[:1].islower() for line in own[1:]) * 2 > len(own) - 1
    return is_ended and (len(own) <= 2 or is_wrapped)
