"""Reads the venue and year that a publisher has printed at the head or foot of a first page."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

from paperreader.document.lines import words_in
from paperreader.document.page import Line, shared_width
from paperreader.domain.venues import Placement, known_venue, read_placement, read_track
from paperreader.text.names import last_name

# As shares of the page's height: the head ends here, and the foot starts there.
_HEAD, _FOOT = 0.2, 0.75
# Within this share of an edge there are no columns, so all on one baseline is one line.
_MARGIN = 0.08
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_ORDINAL = r"(?:\d+ ?(?:st|nd|rd|th)|[A-Z][a-z]+(?:-[A-Za-z]+)?(?:st|nd|rd|th))"
# The paper has not appeared, or its authors have left a template's example in place.
_UNPUBLISHED = re.compile(
    r"(?i)under review|submitted to|do not distribute|l ?a ?t ?e ?x class|\bvol\. ?x+\b|[’']xx\b"
    r"|^conference ?(?:acronym|[’']17)|woodstock|0000[-–]0000|vol\. 1, no\. 1, article 1?\W"
    r"|vol\. 37, no\. 4, article 111|research 1 \(2000\) 1-48|^manuscript submitted"
)
_PUBLISHED_AT = re.compile(
    r"(?:Published|Accepted) (?:as an? (?P<kind>[\w ]+?) (?:paper|contribution) )?(?:at|in) "
    rf"(?:the )?(?P<name>[A-Z][^,.(]*?) ?\(?(?:\d\d/)?{_YEAR}"
)
_MEETING = re.compile(
    rf"(?:(?:Proceedings|Findings) of |(?:The )?{_ORDINAL} |(?:19|20)\d\d (?=[A-Z\d]))"
    r"(?=[^,.]*(?:Conference|Symposium|Workshop|Meeting|Congress|Computational Linguistics))"
    r"[^,.()]+(?:\([^()]*\))?(?: (?:Track|Workshop)[^,.]*)?"
)
_PAGES = re.compile(r"(?:pages|pp\.|\d:) ?\d+(?:[–-]\d+)?")
_SHORT_EDITION = re.compile(r"\(([A-Z][A-Za-z]+)[- ’']{1,2}(?:20)?(\d\d)\)")
# As in "KDD ’22, August 14–18, 2022" and "(Eds.): ECCV 2018, LNCS 11211".
_BY_SHORT_NAME = (
    re.compile(rf"(?P<name>[A-Z][\w+/ -]{{1,30}}?) ?[’'‘]\d\d(?: \w+)?, [^.]{{0,60}}?{_YEAR}"),
    re.compile(rf"(?P<name>[A-Z][\w-]*[A-Z]\w*) {_YEAR}, (?:\d[\d –-]* )?{_MONTH} "),
    re.compile(rf".*\(Eds?\.?\): (?P<name>[A-Z][\w/ -]{{1,30}}?) {_YEAR}"),
)
# A journal's name, perhaps after the page number. Its words are capitalised, apart from small ones.
_JOURNAL = (
    r"(?:\d{1,5} (?:\| )?)?(?P<name>(?:npj |e(?=L)|i(?=S))?[A-Z][^\d\s|©()@:]*"
    r"(?: (?:[A-Z&][^\d\s|©()@:]*|of|on|and|the|in|for|de|und|für)){0,12}?)[ ,|]+"
)
_ISSUES = (
    rf"\d+[A-Z]?(?:\(\d+\))? ?\({_YEAR}\)[ ,:]*e?\d",  # 397 (2020) 48–59
    rf"\({_YEAR}\),? \d+[ :(,]",  # (2022) 14:1167–1198
    rf"(?i:vol(?:\.|ume)?) ?\d+\b.{{0,60}}?(?<![\d–-]){_YEAR}(?![–-]\d)",  # Vol. 18, May 2024
    rf"(?:{_MONTH} )?{_YEAR}[ /,]+(?i:vol(?:\.|ume)?) ?\d",  # January 2008/Vol. 51
    # 12, 044101 (2021)
    rf"\d+ ?[,:] ?[A-Ze]?[\d–-]+(?: ?\(\d+pp\))?,? \(?(?:{_MONTH} (?:\d\d?, )?)?{_YEAR}",
    rf"{_YEAR}(?: {_MONTH}(?: \d\d?)?)?[,;] ?\d+ ?[,:(] ?e?\d",  # 2009, 1 (3): 191-193
)
_IN_JOURNAL = [
    *(re.compile(_JOURNAL + issue) for issue in _ISSUES),
    re.compile(rf"(?i:volume \d+, number \d+) {_JOURNAL}(?:\d\d? )?{_MONTH} {_YEAR}"),
]
# These start lines that have dates and numbers too, but name no journal.
_NO_JOURNAL = re.compile(
    rf"(?:{_MONTH}|(?i:vol(?:\.|ume)|issn|doi|pages?|pp\.?))$"
    r"|.*\b(?:et al|Conference)|.*\b[A-Z]\.(?:,| and)"
    r"|(?i:received|accepted|revised|published|available|draft|preprint|copyright|manuscript"
    r"|date|downloaded|cite|citation|see|this|in|version)\b"
)
# These give only a year. The most reliable is first.
_DATED = (
    re.compile(rf"^{_YEAR} ?年"),
    re.compile(rf"(?i)\b(?:published(?: online)?|this version posted):? [\w ,]{{0,18}}?{_YEAR}"),
    re.compile(rf"^©[^\d]{{5,90}} {_YEAR}$"),
    re.compile(rf"(?:©|[cC] ?[◯⃝\ufffd]|Copyright:?(?: ©)?) ?(?:The Author\(s\)\.? )?{_YEAR}"),
)
# In a side column, a line that starts like this may give the year too.
_LABELS = ("Published", "Received", "Copyright: ", "©")
_SMALL_WORDS = re.compile(r"(?<=. )(?:Of|On|The|And|In|For)\b")
_ACRONYMS = re.compile(r"\b(?:Ieee|Acm|Siam|Plos|Bmc|Aip|Acs|Jama|Pnas)\b")


def imprint_of(lines: Sequence[Line], height: float, authors: Sequence[str]) -> Placement:
    """Return where and when a paper appeared, as far as these lines of its first page say."""
    outer = [line for line in lines if not _HEAD * height < line.top < _FOOT * height]
    starts = [line for line in outer if not _continues_a_sentence(line, lines)]
    rows = [_joined(_row(line, outer, height)) for line in starts]
    notices = [_joined([*_row(line, outer, height), *_below(line, outer)]) for line in starts]
    if any(map(_UNPUBLISHED.search, notices)):
        return Placement()
    readings = chain(
        *(map(read, notices) for read in (_published_at, _meeting, _by_short_name)),
        (_journal(_without_names(row, authors)) for row in rows),
        _years([*notices, *(line.text for line in lines if line.text.startswith(_LABELS))]),
    )
    return next(filter(None, readings), Placement())


def _row(line: Line, lines: Sequence[Line], height: float) -> list[Line]:
    """Return a line and, if it is in the margin, what stands to its right."""
    if _MARGIN < line.top / height < 1 - _MARGIN:
        return [line]
    level = (other for other in lines if abs(other.baseline - line.baseline) < 2)
    return sorted((other for other in level if other.left >= line.left), key=attrgetter("left"))


def _below(line: Line, lines: Sequence[Line]) -> list[Line]:
    """Return the next two lines, if they may continue a line."""
    alike = (other for other in lines if abs(other.size - line.size) < 0.2 * line.size)
    under = (other for other in alike if shared_width(other, line) > 0)
    near = (other for other in under if 2 < other.baseline - line.baseline < 2.8 * line.size)
    return sorted(near, key=attrgetter("top"))


def _joined(lines: Sequence[Line]) -> str:
    text = " ".join(" ".join(line.text for line in lines).split())
    return re.sub(r"(?<=[a-z])- (?=[a-z])|(?<=\d) (?=(?:st|nd|rd|th)\b)", "", text)


def _without_names(row: str, authors: Sequence[str]) -> str:
    """Remove the family names that some journals print before their own name."""
    names = "|".join(re.escape(last_name(author)) for author in authors[:2])
    return re.sub(rf"^(?:{names})(?: and (?:{names})| et al\.?)? ", "", row) if names else row


def _years(texts: Sequence[str]) -> Iterator[Placement]:
    dates = (found for pattern in _DATED for found in map(pattern.search, texts) if found)
    return (Placement(year=int(found["year"])) for found in dates)


def _continues_a_sentence(line: Line, lines: Sequence[Line]) -> bool:
    """Whether a line follows one of prose, so that any work that it names is another one."""
    return any(
        2 < line.baseline - above.baseline < 1.35 * line.size
        and shared_width(above, line) > 0
        and abs(above.size - line.size) < 0.3
        and words_in(above) > 4
        and above.width > line.width - 2
        and not above.text.endswith((".", ")"))
        for above in lines
    )


def _published_at(notice: str) -> Placement | None:
    """Read a line such as "Published as a conference paper at ICLR 2025"."""
    if not (found := _PUBLISHED_AT.match(notice)):
        return None
    name, year = found["name"], int(found["year"])
    if "Transactions" in name or "Journal" in name:
        return Placement(name, year, track="journal")
    named = read_placement(name)
    track = named.track or read_track(found["kind"] or "")
    return Placement(named.venue, year, track=track) if known_venue(named.venue) else None


def _meeting(notice: str) -> Placement | None:
    """Read the full name of a conference, or of its proceedings."""
    if not (found := _MEETING.match(notice)):
        return None
    short, dated = (
        _SHORT_EDITION.search(found[0]),
        re.search(rf"(?<![\d–:-]){_YEAR}(?![–-]\d)", _PAGES.sub("", notice)),
    )
    if not (short or dated):
        return None
    year = 2000 + int(short[2]) if short else int(dated["year"] if dated else 0)
    name = re.sub(r" ?\([^()]*\)", "", found[0]).strip()
    named = read_placement(name)
    if not known_venue(named.venue) and short and known_venue(short[1]):
        named = read_placement(short[1])._replace(track=read_track(name))
    if known_venue(named.venue):
        is_workshop = "Workshop" in notice[: found.end() + 30]
        return Placement(named.venue, year, track="workshop" if is_workshop else named.track)
    return Placement(re.sub(r"^(?:19|20)\d\d | (?:19|20)\d\d\b.*", "", name), year)


def _by_short_name(notice: str) -> Placement | None:
    if not (found := next(filter(None, (form.match(notice) for form in _BY_SHORT_NAME)), None)):
        return None
    venue = known_venue(found["name"])
    return Placement(venue.short if venue else found["name"], int(found["year"]))


def _journal(notice: str) -> Placement | None:
    """Read a journal's name, which its volume and year follow in one of several orders."""
    found = next(filter(None, (form.match(notice) for form in _IN_JOURNAL)), None)
    if not found or _NO_JOURNAL.match(name := found["name"].strip(" ,")):
        return None
    if name.isupper():
        name = _SMALL_WORDS.sub(lambda word: word[0].lower(), name.title())
        name = _ACRONYMS.sub(lambda word: word[0].upper(), name)
    return Placement(name, int(found["year"]), track="journal")
