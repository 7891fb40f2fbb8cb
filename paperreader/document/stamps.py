"""Finds a paper's own arXiv id and DOI on its first page, ignoring those of other works."""

import re
from collections.abc import Sequence

from paperreader.document.page import Line, PageLayout, shared_width
from paperreader.domain.document import Block
from paperreader.text.folding import squeezed

# Matches the stamp that arXiv prints in the margin. A citation never has the version, the category
# and the date.
_STAMP = re.compile(
    r"arXiv:(\d{4}\.\d{4,5}|[a-z-]+/\d{7})v\d+(?:\[[\w.-]+\])?\d\d?[A-Z][a-z]{2}\d{4}"
)
_DOI = re.compile(r"(?<![\d.])10\. ?\d{4,9}/ ?[^\s,，]*")
# Matches the DOIs of data, code and funders, and the placeholders in publishers' templates.
_NO_PAPERS = re.compile(
    r"10\.(?:5281|6084|5061|7910|17605|17632|13039|24433|13140|48550|475|0000)/|(\D)\1\1"
    r"|1122445\.1122456|\.doi$|/0+[._]0+$|/1234|\.[gst]\d{3}$"
)
_ABOUT_ANOTHER_WORK = re.compile(
    r"(?i)errat|corrigend|correction (?:to|of)|comment(?:ary)? on|reply to|retract|companion"
    r"|(?:extended|earlier|preliminary|short\w*|conference) (?:version|abstract)|based on"
    r"|refers? to|data ?sets?\b|\bdata (?:are|is)|\bcode\b|artifact|supplement|supporting"
    r"|\bsee\b|\bcf\.|(?:original|related) (?:article|paper)|et al|\(\d{4}\)[.:,] [A-Z]"
)
_PROSE = ("paragraph", "item", "caption", "reference")
_NEAR_LINES = 3


def arxiv_id(page: PageLayout) -> str:
    texts = ["".join(line.text for line in page.turned), *(line.text for line in page.lines)]
    matches = (_STAMP.search("".join(text.split())) for text in texts)
    return next((match[1] for match in matches if match), "")


def own_doi(lines: Sequence[Line], blocks: Sequence[Block], title: str) -> str:
    """Return the paper's DOI, or "" if the page has none or has two different ones.

    `lines` are all the lines of the page, including its header and footer.
    """
    prose = [
        squeezed(block.text) for block in blocks if block.kind in _PROSE and len(block.text) > 400
    ]
    prose = [text for text in prose if squeezed(title) not in text]
    dois = set()
    for line in lines:
        if "10." not in line.text:
            continue
        above, below = _neighbours(line, lines)
        context = " ".join(other.text for other in (*above, line))
        is_in_prose = any(squeezed(line.text) in text for text in prose) and len(line.text) > 50
        if squeezed(title)[-30:] in squeezed(context) or not (
            is_in_prose or _ABOUT_ANOTHER_WORK.search(context)
        ):
            dois.update(_dois(line.text, below))
    dois = {doi for doi in dois if not _NO_PAPERS.search(doi)}
    # Drop a DOI that only extends another: it belongs to a part of the paper.
    whole = {doi for doi in dois if not any(doi.startswith(f"{prefix}/") for prefix in dois)}
    return whole.pop() if len(whole) == 1 else ""


def _neighbours(line: Line, lines: Sequence[Line]) -> tuple[list[Line], str]:
    """Return the lines that lead up to a line, and the text of the line that follows it."""
    near = [other for other in lines if shared_width(other, line) > 0]
    near = [other for other in near if abs(other.size - line.size) < 0.6]
    reach = _NEAR_LINES * 1.35 * line.size
    above = [other for other in near if 1 < line.baseline - other.baseline < reach]
    below = (other.text for other in near if 1 < other.baseline - line.baseline < 1.6 * line.size)
    # A DOI on a line of its own, after a full line, is the publisher's stamp.
    is_alone = re.fullmatch(
        r"(?i)(?:doi|digital object identifier)?:? ?(?:https?://\S*)?10\.\S+", line.text
    )
    is_led_up_to = above and above[-1].text.endswith((":", " at"))
    return (above if is_led_up_to or not is_alone else []), next(below, "")


def _dois(text: str, below: str) -> list[str]:
    """Return the DOIs in a line, completing one that continues on the line `below`."""
    dois = []
    for match in _DOI.finditer(text):
        doi, rest = match[0].replace(" ", ""), below.partition(" ")[0]
        if (
            match.end() == len(text)
            and doi[-1] in "./-_"
            and re.fullmatch(r"[\w.()/-]*\d[\w.()/-]*", rest)
            and (doi[-1] != "." or rest == below)
        ):
            doi += rest
        doi = doi.rstrip(".;:]")
        doi = doi[:-1] if doi.count(")") > doi.count("(") else doi
        if doi[-1].isalnum() and doi.isascii():
            dois.append(doi.lower())
    return dois
