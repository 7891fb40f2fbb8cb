"""The ids on a first page that are the paper's own, and not those of works that it names."""

import re
from collections.abc import Sequence

from paperreader.document.page import Line, Page, shared_width
from paperreader.domain.document import Block
from paperreader.text.folding import squeezed

# As arXiv prints it in the margin. No citation has the version, the category and the date.
_STAMP = re.compile(
    r"arXiv:(\d{4}\.\d{4,5}|[a-z-]+/\d{7})v\d+(?:\[[\w.-]+\])?\d\d?[A-Z][a-z]{2}\d{4}"
)
_DOI = re.compile(r"(?<![\d.])10\. ?\d{4,9}/ ?[^\s,，]*")
# Those of data, code and funders; and what templates have until the publisher fills it in.
_NO_PAPERS = re.compile(
    r"10\.(?:5281|6084|5061|7910|17605|17632|13039|24433|13140|48550|475|0000)/|(\D)\1\1"
    r"|1122445\.1122456|\.doi$|/0+[._]0+$|/1234|\.[gst]\d{3}$"
)
_OF_ANOTHER = re.compile(
    r"(?i)errat|corrigend|correction (?:to|of)|comment(?:ary)? on|reply to|retract|companion"
    r"|(?:extended|earlier|preliminary|short\w*|conference) (?:version|abstract)|based on"
    r"|refers? to|data ?sets?\b|\bdata (?:are|is)|\bcode\b|artifact|supplement|supporting"
    r"|\bsee\b|\bcf\.|(?:original|related) (?:article|paper)|et al|\(\d{4}\)[.:,] [A-Z]"
)
_PROSE = ("paragraph", "item", "caption", "reference")
_NEAR_LINES = 3


def arxiv_id(page: Page) -> str:
    texts = ["".join(line.text for line in page.turned), *(line.text for line in page.lines)]
    found = (_STAMP.search("".join(text.split())) for text in texts)
    return next((one[1] for one in found if one), "")


def own_doi(lines: Sequence[Line], blocks: Sequence[Block], title: str) -> str:
    """`lines` are all of the page's, with its running head and foot. Of two DOIs neither counts."""
    prose = [squeezed(one.text) for one in blocks if one.kind in _PROSE and len(one.text) > 400]
    prose = [text for text in prose if squeezed(title) not in text]
    found = set()
    for line in lines:
        if "10." not in line.text:
            continue
        above, below = _neighbours(line, lines)
        context = " ".join(one.text for one in (*above, line))
        is_in_prose = any(squeezed(line.text) in text for text in prose) and len(line.text) > 50
        if squeezed(title)[-30:] in squeezed(context) or not (
            is_in_prose or _OF_ANOTHER.search(context)
        ):
            found.update(_dois(line.text, below))
    found = {doi for doi in found if not _NO_PAPERS.search(doi)}
    # A longer one may be that of a part of it, and a shorter the same, cut off.
    whole = {doi for doi in found if not any(doi.startswith(f"{one}/") for one in found)}
    return whole.pop() if len(whole) == 1 else ""


def _neighbours(line: Line, lines: Sequence[Line]) -> tuple[list[Line], str]:
    """The lines that lead up to it, and the text of the one that follows."""
    near = [one for one in lines if shared_width(one, line) > 0 and abs(one.size - line.size) < 0.6]
    near.sort(key=lambda one: one.baseline)
    above = [
        one for one in near if 1 < line.baseline - one.baseline < _NEAR_LINES * 1.35 * line.size
    ]
    below = (one.text for one in near if 1 < one.baseline - line.baseline < 1.6 * line.size)
    # A DOI on a line of its own, after a full line, is the publisher's stamp.
    is_alone = re.fullmatch(
        r"(?i)(?:doi|digital object identifier)?:? ?(?:https?://\S*)?10\.\S+", line.text
    )
    is_led_up_to = above and above[-1].text.endswith((":", " at"))
    return (above if is_led_up_to or not is_alone else []), next(below, "")


def _dois(text: str, below: str) -> list[str]:
    dois = []
    for found in _DOI.finditer(text):
        doi, rest = found[0].replace(" ", ""), below.partition(" ")[0]
        if (
            found.end() == len(text)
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
