"""Reads where and when a work appeared, from what follows the title of its printed reference."""

import re

_YEAR = r"(?:1[5-9]|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]{1,6}|\.)?"
# All from here on is links, ids, or the day on which a page was seen.
_LINKS = re.compile(
    r"(?i)[(\[]?\b(?:URL\b|https?: ?/|www\.|doi\b|is[sb]n\b|PMID|PubMed|CrossRef|epub\b|available\b"
    r"|(?:last )?accessed|retrieved|visited|online\]|online;|cited on)"
)
_LINK_OR_ACCESS = re.compile(
    r"(?i)(?:https?: ?//|www\.|doi:? ?|\b10\.\d{4,}/)\S*|is[sb]n:? [\dx-]+|\d{4}\.\d{4,5}"
    rf"|arxiv[–-]\d+|(?:accessed|retrieved|visited|cited|epub)\b.{{0,25}}?{_YEAR}[-/\d]*"
)
_PAGE = r"[A-Za-z]?\d+(?: \d{3}\b|:\d+)?"
_NAMED_PAGES = re.compile(rf"\b(?:pp?\.|pp\b|[Pp]ages?) ?({_PAGE}(?: ?[–−-]+ ?{_PAGE})?)")
_RANGE = re.compile(rf"(?<![\w/–-])([A-Za-z]?\d+ ?[–−-]+ ?[A-Za-z]?\d+)(?![\w/–-]| {_MONTH})")
_DAYS = re.compile(rf"{_MONTH} \d\d? ?[–-] ?\d\d?\b")
_NAMED_VOLUME = re.compile(r"(?i)\bvol(?:\.|ume|\b) ?(\d+)")
_NAMED_ISSUE = re.compile(r"(?i)\b(?:nos?\.|number|issue) ?(\d[\d/–-]*)")
# "12(3):45", "12, 3 (2020)", "2020;12:45" and the like, straight after the name of a journal.
_VOLUME = re.compile(
    rf"[.,]? \(?(?:{_YEAR}[^,;:.]{{0,8}}[,;] ?)?(?!{_YEAR})(?P<volume>\d{{1,4}})(?![\d–-])"
    rf"(?: ?\((?!{_YEAR})(?P<issue>[\d–-]+)\)|, ?(?P<second>\d+)(?= \([\w. ]*{_YEAR}\),))?"
    rf"(?:(?: \({_YEAR}\))?[,:]? ?(?!{_YEAR})(?P<page>e?\d+)(?![\d–-]))?"
)
_HAS_VOLUME = re.compile(r"\d\(\d|\d[:,] ?\d+[–-]|vol")
_IN = re.compile(r"(?i:in\b):? ?|In(?=[A-Z])|//")
_EDITORS = re.compile(
    r".{0,400}?(?:\(?\b(?:[Ee]ds?\.\)|[Ee]ds\)|[Ee]ditors?\)?,|[Ee]ds\.,))[,:.]? "
)
# ACM's style names the book first, and then its editors.
_EDITORS_LAST = re.compile(r"^[^,]{20,}, .* \(Eds?\.\)\. $")
_NAME_END = re.compile(
    rf"(?i:[,.(]? ?\(?\b(?:pp?\.|pp \d|pages? \d|vol\b|volume \d+\b(?!:)|no\. \d|ser\. ))"
    rf"|(?<!Proc)[,.;] ?(?:\d\d?(?:[–-]\d\d?)? )?(?:{_MONTH} )?\d| \({_YEAR}[a-z]?\)|\.$|, abs/"
    r"|, number \d|(?<!Proc)[.,] (?:IEEE|ACM|PMLR|JMLR|Springer|Curran|Association for|\w+ Press)"
)
_JOURNAL_END = re.compile(r" \d+(?![a-zA-Z\d)])")
_THESIS = re.compile(
    r"(?i)((?:ph\.? ?d\.?|doctoral|master.?s?|bachelor.?s?) (?:thesis|diss\w*)|thesis)\W*"
)
_REPORT = re.compile(r"(?i)(tech(?:nical|\.) rep(?:ort)?)\W*")
_PUBLISHER = re.compile(
    r"(?i)\b(?:press|publish\w*|springer|wiley|verlag|mcgraw|prentice|addison|elsevier|routledge"
    r"|pearson|kaufmann|books|athena|birkh.user|dover|crc|chapman|o.reilly)\b|^siam\W*$"
)
_OF_A_MEETING = re.compile(r"(?i)\b(?:proc|conf|workshop|symp|advances in|meeting)")
_OF_A_JOURNAL = re.compile(r"(?i)\b(?:journal|j\.|trans|annals|letters|review|neurips|arxiv|corr)")
_EDITION = re.compile(r"\(?(\d+)(?:st|nd|rd|th) ed\w*\.?\)?[,.]? ?")


def years_in(text: str) -> list[str]:
    """Return the numbers that may be the year of the work. One alone is sure."""
    text = _RANGE.sub(" ", _NAMED_PAGES.sub(" ", _LINK_OR_ACCESS.sub(" ", text)))
    in_brackets = re.findall(rf"\((?:[^()]*, |{_MONTH} )?({_YEAR})[a-z]?\)", text)
    before_volume = re.findall(rf"({_YEAR})[^,;.]{{0,8}}; ?\d", text)
    after_comma = re.findall(rf"[,.] (?:\d\d? )?(?:{_MONTH} )?({_YEAR})[a-z]?(?:[,.]|$)", text)
    anywhere = re.findall(rf"(?<![\w:/.])({_YEAR})[a-z]?\b(?! ?\(\d)", text)
    years = list(dict.fromkeys(in_brackets or before_volume or after_comma or anywhere))
    # Beside a recent year, a number such as 1620 is a page.
    return [year for year in years if year >= "1900"] or years


def outlet_in(text: str) -> dict[str, str]:
    """Return the kind of work, its container, volume and pages, under their names in CSL."""
    text = re.sub(
        r"^[^\w\[]*(?:\[[\w/ ]+\][ .]*)?(?:vol\S+ \d+[^.]*\. )?", "", _LINKS.split(text)[0]
    ).strip()
    found = {"page": _pages_in(text)}
    if edition := _EDITION.search(text):
        found["edition"], text = edition[1], text.replace(edition[0], "")
    for kind, sign in (("thesis", _THESIS), ("report", _REPORT)):
        if genre := sign.match(text):
            school = _name_in(re.sub(r"^\S*\d\S*, ", "", text[genre.end() :]))
            return {"type": kind, "genre": genre[1], "publisher": school}
    for variable, pattern in (("volume", _NAMED_VOLUME), ("issue", _NAMED_ISSUE)):
        found[variable] = match[1] if (match := pattern.search(text)) else ""
    if lead := _IN.match(text):
        return found | _within(text[lead.end() :])
    return found | _by_itself(text, found)


def _within(text: str) -> dict[str, str]:
    """Read what follows "In": proceedings, or an edited book."""
    editors = _EDITORS.match(text)
    if editors and _EDITORS_LAST.search(editors[0]):
        name = text.partition(", ")[0]
    else:
        name = _name_in(text[editors.end() if editors else 0 :])
    is_chapter = (editors or _PUBLISHER.search(name)) and not _OF_A_MEETING.search(text)
    return {"type": "chapter" if is_chapter else "paper-conference", "container-title": name}


def _by_itself(text: str, known: dict[str, str]) -> dict[str, str]:
    """Read a journal, a publisher, or proceedings that no "In" announces."""
    name = _name_in(text)
    if not re.search(r"[^\W\d]{2}", re.sub(rf"\b{_MONTH}(?!\w)", "", name)):
        return {"type": "document"}
    if _PUBLISHER.search(name) and not (_OF_A_MEETING.search(name) or _HAS_VOLUME.search(text)):
        return {"type": "book", "publisher": name}
    if (end := _JOURNAL_END.search(name)) and not re.search(
        r"(?i)(?:the|of)$", name[: end.start()]
    ):
        name = name[: end.start()]
    found = {"container-title": _with_last_stop(name, text)}
    if not known["volume"] and (figures := _VOLUME.match(text, len(name))):
        found["volume"], found["issue"] = figures["volume"], figures["issue"] or figures["second"]
        found["page"] = known["page"] or figures["page"]
    has_figures = any(known.values()) or found.get("volume")
    is_named_so = _OF_A_JOURNAL.search(name) or _OF_A_MEETING.search(name) or name.isupper()
    # Otherwise it may be a publisher, a school or a site. Calling it a journal would invent one.
    return found if has_figures or is_named_so else {"type": "document", "publisher": name}


def _name_in(text: str) -> str:
    end = _NAME_END.search(text)
    return text[: end.start() if end else None].strip(" ,.;:")


def _with_last_stop(name: str, text: str) -> str:
    """Keep the full stop after a name that is made of abbreviations, as in "Phys. Rev."."""
    name = name.rstrip(" ,.")
    return f"{name}." if ". " in name and text.startswith(f"{name}.") else name


def _pages_in(text: str) -> str:
    if named := _NAMED_PAGES.search(text):
        return re.sub(r"(?<=\d) (?=\d)", "", named[1])
    ranges = _RANGE.findall(re.sub(r"\([\d–-]+\)|no\. \S+", " ", _DAYS.sub(" ", text)))
    return ranges[-1] if ranges else ""
