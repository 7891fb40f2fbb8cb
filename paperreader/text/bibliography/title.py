"""Finds where the title of a printed reference ends."""

import re

_QUOTED = re.compile(
    r"(?:“|‘‘|\"|``)(.+?)[,.]?(?:”|’’|\"|'')(?=$|[,.;]| [Ii]n\b| [A-Z(\[\d]| arXiv| http| doi)"
    r"|‘(.+?)[,.]?’(?=$|[,.]| [Ii]n\b)"
)
# These end a title wherever they stand: a link, a kind such as [J], or a year at the very end.
_SURE_END = re.compile(
    r"[.,]? ?\[(?:[A-Z]{1,2}(?:/OL)?|Online|Internet|Computer software|Data ?set|[Pp]reprint)\]"
    r"|[.,]? \(?(?:URL:? )?(?:https?: ?/|www\.|doi:|arXiv(?::| preprint| e-print))"
    r"|(?:[,;] (?:[A-Z][a-z]{2,8}\.? |\d\d? )?| \()(?:1[5-9]|20)\d\d[a-z]?\)?(?=\.|$|, | \d)"
    r"|,? \(?\d+(?:st|nd|rd|th) ed\b|, vol(?:ume|\.) \d"
    r"|[,.] [Ii]n:|; [A-Z][^;:]{2,40}: |[。．]"
)
_STOP = re.compile(r"[.?!]+ |\.$|(?<=[a-z]{2})\.(?=[A-Z][a-zA-Z]+ )")
_ABBREVIATION = re.compile(
    r"(?i)(?:\b(?:vs?|e\.g|i\.e|i\.i\.d|w\.r\.t|st|dr|mr|spp?|no|et al)|\b[a-z]\.[a-z]|\.\.)$"
)
_OUTLET_START = re.compile(
    r"[Ii]n:? [A-Z\d]|In |in (?:the )?[Pp]roc|(?i:(?:the )?(?:proc\b|proceedings|arxiv|corr\b|url\b"
    r"|ieee|acm\b|siam\b|journal|transactions|advances in|annals|pp\b|pages \d|vol\b|volume \d"
    r"|tech(?:nical|\.) rep|ph\.?d|master’?s|preprint|\w+rxiv|available|accessed"
    r"|to appear|submitted))"
)
# A volume, a year or pages, as they follow the name of a journal.
_FIGURES = re.compile(r"(?:^|[ ,;(])\d+(?:[,:;()–]| ?\(|\.?$)|\bvol\.")
_NO_TITLE = re.compile(r"(?i)available\b|url\b|https?:|arxiv(?::| preprint)|\(to be published")
# Physics and chemistry cite by these alone, as in "Phys. Rev. B 12, 345".
_JOURNAL_AND_VOLUME = re.compile(r"(?:[A-Z][\w&-]*\.? |and |of ){1,8}[A-Z]?\d+(?:[,:]| ?\()")
_OUTLET_WORD = re.compile(
    r"(?i)conf|journal|press|univ|workshop|sympos|review|letters|series|notes"
)
_SMALL_WORD = re.compile(r"and|of|the|on|in|for|de|der|für|und")


def split_title(text: str, has_commas: bool) -> tuple[str, str]:
    """Split what follows an entry's authors into the title and the rest.

    With `has_commas`, commas divide the parts of this entry, where most styles have full stops.
    """
    if quoted := _QUOTED.match(text):
        return quoted[1] or quoted[2], text[quoted.end() :]
    if _NO_TITLE.match(text) or (has_commas and _JOURNAL_AND_VOLUME.match(text)):
        return "", text
    end = match.start() if (match := _SURE_END.search(text)) else len(text)
    end = min(end, _sentence_end(text))
    if has_commas:
        end = min(end, _clause_end(text))
    return text[:end].strip(" ,.;"), text[end:]


def _sentence_end(text: str) -> int:
    """Return the end of the first sentence, or of a later one if that still reads as title."""
    stops = [stop for stop in _STOP.finditer(text) if not _is_abbreviation(text, stop)]
    for stop, later in zip(stops, [*stops[1:], None], strict=False):
        sentence = text[stop.end() : later.start() if later else None]
        if stop[0][0] == ".":
            if not _is_subtitle(sentence, text[later.end() :] if later else ""):
                return stop.start()
        elif _is_outlet(_before_date(sentence)) or not sentence:
            return stop.start() + len(stop[0].rstrip(". "))
    return len(text)


def _is_subtitle(sentence: str, rest: str) -> bool:
    """Whether the sentence after a title's full stop is more of the title."""
    if _is_outlet(sentence):
        return False
    words = sentence.split()
    is_long = len(words) > 4 and len(words[-1]) > 5 and not _OUTLET_WORD.search(sentence)
    is_before_outlet = _OUTLET_START.match(rest) or (rest[:1].isupper() and _FIGURES.search(rest))
    return sentence[:1].islower() or bool(is_long and is_before_outlet)


def _is_abbreviation(text: str, stop: re.Match[str]) -> bool:
    is_short_form = _ABBREVIATION.search(text, max(0, stop.start() - 6), stop.start())
    return bool(stop[0] == ". " and is_short_form and not _OUTLET_START.match(text, stop.end()))


def _before_date(sentence: str) -> str:
    """A subtitle may have the entry's year after it, and nothing else."""
    subtitle = re.fullmatch(r"([a-z][^,]*), \d{4}[a-z]?", sentence)
    return subtitle[1] if subtitle else sentence


def _clause_end(text: str) -> int:
    """Return the first comma after which the outlet starts."""
    commas = list(re.finditer(r", |(?<=[?!]) ", text))
    for comma, later in zip(commas, [*commas[1:], None], strict=False):
        clause = text[comma.end() : later.start() if later else None]
        if _OUTLET_START.match(clause) or (_is_outlet(clause) and not clause[:1].islower()):
            return comma.start()
    return len(text)


def _is_outlet(text: str) -> bool:
    """Whether this names where a work appeared: by its start, its figures or its few capitals."""
    named = [word for word in text.split() if not _SMALL_WORD.fullmatch(word)]
    is_short_name = len(named) <= 3 and not any(word.islower() for word in named)
    return bool(_OUTLET_START.match(text) or _FIGURES.search(text) or is_short_name)
