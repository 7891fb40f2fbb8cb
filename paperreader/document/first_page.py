"""Reads a PDF's title, authors, abstract, venue and ids, and decides whether it is a paper."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2

from paperreader.document.assembly import Assembler
from paperreader.document.byline import NAME_GAP, authors_in
from paperreader.document.extraction import contents_of
from paperreader.document.front_matter import ABSTRACT
from paperreader.document.headings import REFERENCES
from paperreader.document.hints import Hints
from paperreader.document.imprint import imprint_of
from paperreader.document.lines import page_from
from paperreader.document.opening import opened
from paperreader.document.page import PageLayout
from paperreader.document.stamps import arxiv_id, own_doi
from paperreader.document.wording import text_of
from paperreader.domain.document import Block, FirstPage
from paperreader.spans import Look, one_line
from paperreader.system.progress import SILENT, Progress
from paperreader.text.folding import words

_LABEL = re.compile(rf"[【\[]?(?:{ABSTRACT.pattern}|SUMMARY$)[】\]]?[\s.:：—–-]*")
_AFTER_ABSTRACT = re.compile(
    r"(?i)[【\[]?(?:key ?words?|index terms|ccs concepts|categories and subject|general terms"
    r"|acm reference|additional key|(?:ams|mathematics) subject|msc\b|jel\b|pacs\b|doi\b|©"
    r"|copyright|permission to make|(?:1|I)\.? +introduction|关 ?键 ?词)"
)
_PART_OF_ABSTRACT = re.compile(
    r"(?i)(?:background|objectives?|aims?|purpose|methods?|results?|findings|conclusions?):?"
)
_MARKS_OF_TITLE = re.compile(
    r"(?:\s*\^?(?:[*†‡⋆★§]|\([*†‡#,\d]+\)$(?<!\d\)))|(?<=[a-z]{3})[¹²³])+$"
)
_SUPPLEMENT = re.compile(
    r"(?i)^(?:supplement\w*|supporting|online|technical)? ?(?:materials?|information|appendix)\b"
    r"(?: for| to| of|:|$)|supplement\w* (?:materials?|information)\W*$"
)
_HEADS_ABSTRACT = re.compile(rf"[\d\s【\[]*(?!Summary)(?:{ABSTRACT.pattern})")
_HEADS_REFERENCES = re.compile(f"{REFERENCES.pattern}$")
_SHORTEST_ABSTRACT, _LONGEST_ABSTRACT = 15, 700
# A library or a publisher may put a cover before the paper.
_COVERS = 1
_MOST_PAGES_SEARCHED = 60
# In points. This is the width of an A2 sheet.
_WIDEST_PAPER = 1190


def first_page_of(path: Path, progress: Progress = SILENT) -> FirstPage:
    """Read the start of a PDF. If it is not a paper, the result's `refusal` says why."""
    with opened(path) as pdf:
        start = _pages(pdf, 0)
        if start[0].width > min(start[0].height, _WIDEST_PAPER):
            return FirstPage(refusal="it is slides or a poster")
        if all(page.is_scan or not page.lines for page in start):
            return FirstPage(refusal="it is a scan, with no text that can be read")
        arxiv, facts = arxiv_id(start[0]), _read(start)
        if not facts.abstract and len(pdf) > _COVERS:
            behind = _read(_pages(pdf, _COVERS))
            if behind.abstract and behind.authors and behind.title:
                facts = behind._replace(doi=behind.doi or facts.doi)
        facts = facts._replace(arxiv=arxiv)
        return facts._replace(refusal=_refusal(facts, pdf, progress))


def _pages(pdf: pypdfium2.PdfDocument, first: int) -> list[PageLayout]:
    """Read two pages, because an abstract may continue on the second."""
    indexes = range(first, min(len(pdf), first + 2))
    return [page_from(contents_of(pdf, index, NAME_GAP), index + 1 - first) for index in indexes]


def _read(pages: Sequence[PageLayout]) -> FirstPage:
    lines = [*pages[0].lines, *pages[0].turned]
    assembler = Assembler(pages, Hints([], []), lambda: None)
    blocks = assembler.blocks()
    title = next((one_line(block.text) for block in blocks if block.kind == "title"), "")
    if title.endswith(":") and assembler.byline and not authors_in(assembler.byline[:1]):
        title += f" {text_of(assembler.byline[0].runs)}"  # This is a subtitle in smaller type.
    title = _MARKS_OF_TITLE.sub("", title).replace(" : ", ": ")
    doi = own_doi(lines, blocks, title) if title else ""
    authors, abstract = authors_in(assembler.byline), _abstract(blocks)
    venue, year, _, track = imprint_of(lines, pages[0].height, authors)
    return FirstPage(title, authors, abstract, doi=doi, venue=venue, year=year, track=track)


def _abstract(blocks: Sequence[Block]) -> str:
    body = [block for block in blocks if block.kind in ("heading", "paragraph", "item", "formula")]
    labelled = (place for place, block in enumerate(body) if _LABEL.match(block.text))
    if (start := next(labelled, None)) is not None:
        texts = [_LABEL.sub("", body[start].text, count=1), *_until_end(body[start + 1 :])]
        texts = list(filter(None, texts)) or [block.text for block in body[start + 1 : start + 2]]
    else:
        texts = _unlabelled(body)
    text = "\n\n".join(map(one_line, texts))
    text = re.sub(r"\n\n(?=[a-z(]|\d\))|(?<![.?!:。])\n\n", " ", text)
    text = re.split(r"(?<=[.。]) ?(?:Key ?words?|Index Terms|关键词) ?[:：—]", text)[0]
    text = re.sub(r"(?<=\.) ?[¹²³⁴*†]$|\n\n\d+$", "", text)
    return text if _SHORTEST_ABSTRACT <= len(words(text)) <= _LONGEST_ABSTRACT * 2 else ""


def _until_end(blocks: Sequence[Block]) -> list[str]:
    """Return the texts before the keywords or the next heading.

    If neither comes soon, these blocks are the paper's body, and nothing is returned.
    """
    texts: list[str] = []
    for block in blocks:
        if block.kind == "heading" and _PART_OF_ABSTRACT.fullmatch(block.text):
            texts.append(f"{block.text.rstrip(':')}:")
        elif block.kind == "heading" or _AFTER_ABSTRACT.match(block.text):
            return texts
        else:
            texts.append(block.text)
        if sum(len(text.split()) for text in texts) > _LONGEST_ABSTRACT:
            break
    return []


def _unlabelled(body: Sequence[Block]) -> list[str]:
    """Find an abstract with no heading, by its bold type or by the keywords under it."""
    for place, block in enumerate(body[:4]):
        if block.kind == "heading" or block.page > 1:
            break
        if len(block.text.split()) >= 3 * _SHORTEST_ABSTRACT:
            is_bold = Look.BOLD in max(block.spans, key=lambda span: len(span.text)).look
            return [block.text] if is_bold else _until_end(body[place : place + 5])
    return []


def _refusal(facts: FirstPage, pdf: pypdfium2.PdfDocument, progress: Progress) -> str:
    """Return why the PDF is not a paper, or "" if it is one."""
    if not facts.title:
        return "its first page has no title"
    if _SUPPLEMENT.search(facts.title):
        return "it is a paper's supplement"
    if facts.arxiv or ((facts.doi or facts.venue) and (facts.authors or facts.abstract)):
        return ""
    if facts.abstract and _has_line(pdf, range(2 + _COVERS), _HEADS_ABSTRACT, progress):
        return ""
    last = range(len(pdf) - 1, max(-1, len(pdf) - _MOST_PAGES_SEARCHED), -1)
    if (facts.authors or facts.abstract) and _has_line(pdf, last, _HEADS_REFERENCES, progress):
        return ""
    return "it does not look like a paper"


def _has_line(
    pdf: pypdfium2.PdfDocument, indexes: range, start: re.Pattern[str], progress: Progress
) -> bool:
    for index in (index for index in indexes if index < len(pdf)):
        progress.step("Reading")
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            if any(start.match(line.strip()) for line in text.get_text_range().splitlines()):
                return True
    return False
