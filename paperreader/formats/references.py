"""Builds a reference from a source's loosely written types, dates and pages."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from paperreader.cite.bibtex_fields import MONTHS
from paperreader.domain.reference import DRAFTS, JOURNALS, Reference
from paperreader.domain.venues import Placement, known_venue, read_placement, read_year
from paperreader.text.identifiers import Kind, public_id
from paperreader.text.names import Name, split_name

# Patterns for the names that databases give to each CSL type. They are tried in order.
_TYPE_PATTERNS = {
    "paper-conference": r"conf|proceeding|会议",
    "chapter": r"chap|book ?section|incollection",
    "thesis": r"thesis|dissert|学位",
    "article": r"preprint|posted.content",
    "report": r"report|报告",
    "webpage": r"web|blog|electronic source",
    "article-magazine": r"magazine",
    "article-newspaper": r"news",
    "article-journal": r"journal|article|review|letter|erratum|editorial|^note|期刊",
    "book": r"book|monograph|图书",
    "manuscript": r"manuscript|unpublished",
    "dataset": r"data ?set",
    "software": r"software|computer ?program",
    "patent": r"patent|专利",
    "document": r"^(?:document|generic)$",
}
_MEETING = re.compile(
    r"(?i)\b(?:proc\b|proceedings of the \d|conf|workshop|symposium|congress|meeting)"
)
_ARXIV_NAME = re.compile(r"(?i)(?:arxiv|corr\b|computing research repository)")
_ARXIV_VOLUME = re.compile(r"(?i)(?:abs/|arxiv[:.] ?|preprint )([\w./-]*\d{4,})")
_PREPRINT_SERVER = re.compile(r"(?i)\w+rxiv\b|ssrn\b|research square|(?:osf )?preprints?\b")
_PREPRINT_LINK = re.compile(
    r"rxiv\.org/|10\.1101/\d|/osf\.io/|10\.21203/rs|10\.2139/ssrn|/preprints"
)
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}[-/.年](\d\d?)(?!\d)(?:[-/.月](\d\d?)(?!\d))?")
_MONTH_NAME = re.compile(rf"(?i)(?:\b(\d\d?) )?\b({'|'.join(MONTHS)})[a-z]*\.?(?: (\d\d?)\b)?")


def type_named(text: str) -> str:
    """Return the CSL type for a name such as "Book Section", or "" if it is unknown."""
    lowered = text.lower()
    return next((kind for kind, sign in _TYPE_PATTERNS.items() if re.search(sign, lowered)), "")


def iso_date(text: str) -> str:
    """Return the certain part of a date in ISO 8601. For 03/04/2020, that is only the year."""
    text = unicodedata.normalize("NFKC", text[:100])
    if not (year := _YEAR.search(text)):
        return ""
    month = day = 0
    if match := _YEAR_FIRST.match(text, year.start()):
        month, day = int(match[1]), int(match[2] or 0)
    elif match := _MONTH_NAME.search(text):
        month, day = MONTHS.index(match[2].lower()) + 1, int(match[1] or match[3] or 0)
    parts = [month, *([day] if 0 < day <= 31 else [])] if 0 < month <= 12 else []
    return year[0] + "".join(f"-{part:02}" for part in parts)


def fullest_date(*texts: str) -> str:
    """Return the first date, or a later one that only adds a month and day to it."""
    dates = [date for date in map(iso_date, texts) if date]
    return max((date for date in dates if date.startswith(dates[0])), key=len, default="")


def page_range(first: str, last: str = "") -> str:
    """Return pages in the form "12-34"."""
    text = first if last in ("", first) or not first or "-" in first else f"{first}-{last}"
    return re.sub(r" ?[-‐‑–—−~]+ ?", "-", re.sub(r"(?i)^pp?\. ?", "", text))


def reference_from(
    variables: Mapping[str, str],
    names: Mapping[str, Sequence[Name | str]],
    links: Sequence[str] = (),
) -> Reference:
    """Build a reference from CSL variables and from names by role.

    `links` are the work's URL and DOI, which may show that it is a preprint.
    """
    csl = {name: value for name, value in variables.items() if value}
    if re.fullmatch(r"0\d+", csl.get("issue", "")):
        csl["issue"] = csl["issue"].lstrip("0") or "0"
    if edition := re.fullmatch(
        r"(?i)(\d+)(?:st|nd|rd|th|\.)?(?: ed[a-z]*\.?)?", csl.get("edition", "")
    ):
        csl["edition"] = edition[1]
    _infer_type(csl)
    _normalise_preprint(csl, links)
    people = {
        role: tuple(name if isinstance(name, Name) else split_name(name) for name in listed)
        for role, listed in names.items()
        if listed
    }
    return Reference(csl, people)


def _infer_type(csl: dict[str, str]) -> None:
    container = csl.get("container-title")
    if container and "type" not in csl:
        is_meeting = _MEETING.search(container) or known_venue(
            read_placement(container[:300]).venue
        )
        csl["type"] = "paper-conference" if is_meeting else "article-journal"


def _normalise_preprint(csl: dict[str, str], links: Sequence[str]) -> None:
    """Give a preprint the type "article", and reduce the many ways of citing arXiv to one."""
    hints = [csl.get(name, "") for name in ("container-title", "volume", "number", "note")]
    numbers = [match[1] for hint in hints if (match := _ARXIV_VOLUME.search(hint))]
    ids = map(public_id, (csl.pop("eprint", ""), *hints, *numbers, *links))
    if eprint := next((id[1] for id in ids if id and id[0] is Kind.ARXIV), ""):
        csl["eprint"] = eprint
    where = csl.get("container-title") or csl.get("publisher", "")
    is_unplaced = csl.get("type", "document") in (*DRAFTS, *JOURNALS, "webpage")
    if _ARXIV_NAME.match(where) or (eprint and is_unplaced and not where and "type" in csl):
        for name in ("container-title", "volume", "issue", "number", "publisher", "genre"):
            csl.pop(name, None)
        if _ARXIV_NAME.match(csl.get("note", "")):
            del csl["note"]
        csl |= {"type": "article"} if eprint else {"type": "article", "publisher": "arXiv"}
    elif _PREPRINT_SERVER.match(where) or (
        csl.get("type") in DRAFTS and any(map(_PREPRINT_LINK.search, links))
    ):
        csl["type"] = "article"


def placement_of(reference: Reference) -> Placement:
    """Return the venue and year under which a work is listed.

    A decision is read only from the name of a known conference.
    """
    container, kind = reference.get("container-title")[:300], reference.get("type")
    year = int(reference.get("issued")[:4] or 0) or None
    if kind in DRAFTS or kind == "webpage" or not container:
        return Placement(year=year)
    named = read_placement(container)
    if known_venue(named.venue):
        return named._replace(year=read_year(container) or year or named.year)
    if kind in JOURNALS:
        return Placement(container, year, track="journal")
    name = " ".join(container.replace(str(year), "").replace("()", "").split()).strip(" ,-/")
    return Placement(name or container, year)
