"""Reads the venue or year that a list gives in passing, as in "[ICLR'26 Oral]" or "arXiv 2023"."""

import re
from functools import cache

from paperreader.domain.venues import Placement, read_decision, read_placement, venues

YEAR = re.compile(r"(?<![\w.:-])(?:19[5-9]|20[0-4])\d(?![\w-]|\.\d)")
_YEAR_FIRST = re.compile(r"(?m)^\W*((?:19|20)\d\d)[ -]([A-Z][A-Za-z]+)\b(?!\W{0,2}\d)")
_OF_A_LIST = re.compile(
    r"(?i)\b(?:papers|abstracts|list|picks|orals|reading|notes)\b|论文|口头报告|列表|合集"
)
_OF_ONE_PAPER = re.compile(r"(?i)survey|tutorial|workshop|accepted (?:by|to|at)|^\W*\[|综述")
_SHORT_REMARK = 8


@cache
def edition_pattern() -> re.Pattern[str]:
    """Return the pattern for a known venue with its year, such as "ICLR 2026" or "CVPR'24 Oral"."""
    names = "|".join([*(venue.short for venue in venues().values()), "NIPS"])
    return re.compile(
        rf"(?<![A-Za-z])(?i:{names})(?:[ ,'’(_-]{{0,2}}(?:19|20)\d\d\)?|[ ]?['’-]?[0-3]\d)(?!\d)"
        r"(?i:[ ,(-]*(?:oral|spotlight|highlight|poster|findings|workshop)s?\)?)?"
    )


def placement_beside(text: str) -> Placement:
    """Read the venue and year from the text around a title.

    Long remarks are ignored, because a venue in the middle of one may be another paper's.
    """
    text = _YEAR_FIRST.sub(r"\2 \1", text)
    parts = [part for part in re.split(r"[.;|\[\]\n]| [-–—] ", text) if part.strip()]
    short = [part for part in parts if len(part.split()) <= _SHORT_REMARK]
    for part in short:
        if match := edition_pattern().search(part):
            placement = read_placement(re.sub(r"[(),]", " ", match[0]))
            if re.search(r"(?i)workshop|@", part):
                placement = placement._replace(track="workshop")
            decision = read_decision(part)
            is_out = decision in ("submitted", "rejected", "withdrawn")
            return placement._replace(decision=decision) if is_out else placement
    years = [int(match[0]) for part in short for match in YEAR.finditer(part)]
    return Placement(year=years[0] if years else None)


def placement_of_heading(text: str) -> Placement:
    """Return the venue and year that a heading gives to the papers under it."""
    if YEAR.fullmatch(text.strip()):
        return Placement(year=int(text))
    editions = edition_pattern().findall(text)
    is_bare = len(re.findall(r"[^\W\d]+", edition_pattern().sub("", text))) <= 1
    if len(editions) != 1 or not (is_bare or _OF_A_LIST.search(text)):
        return Placement()
    is_about_one = not is_bare and _OF_ONE_PAPER.search(text)
    return Placement() if is_about_one else placement_beside(editions[0])
