"""What the styles share: punctuation, capitals, names, dates and numbers."""

import re
from collections.abc import Callable, Sequence

from paperreader.domain.reference import Work
from paperreader.text.names import OTHERS, Name, initials

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_MINOR = {
    "a", "about", "an", "and", "as", "at", "but", "by", "de", "down", "for", "from", "in", "into",
    "nor", "of", "on", "onto", "or", "over", "so", "the", "till", "to", "up", "van", "via", "von",
    "with", "yet",
}  # fmt: skip
_LINK_END = re.compile(r"(?:https?://|doi: ?)\S+$", re.IGNORECASE)


def joined(separator: str, *parts: str) -> str:
    """Join the parts that are not empty, without doubling punctuation."""
    text = ""
    for part in filter(None, parts):
        text = (followed(text, separator) if text else "") + part
    return text


def followed(text: str, sign: str) -> str:
    """Append a sign. A stop or comma goes inside a closing quote, and is never doubled."""
    if not text or sign[:1] not in (".", ",", ":") or _LINK_END.search(text[-500:]):
        return text and text + sign
    body, quote = (text[:-1], "”") if text.endswith("”") and sign[0] != ":" else (text, "")
    is_needless = body.endswith(("?", "!", sign[0]))
    return body + ("" if is_needless else sign[0]) + quote + sign[1:]


def sentences(*parts: str) -> str:
    return followed(joined(". ", *parts), ".")


def wrapped(before: str, text: str, after: str = "") -> str:
    """Put `before` and `after` around the text, unless it is empty."""
    return text and f"{before}{text}{after}"


def quoted(text: str) -> str:
    return wrapped("“", text.replace("“", "‘").replace("”", "’"), "”")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def title_case(text: str, work: Work) -> str:
    """Capitalise an English title. Words that have a capital, such as mRNA, stay as they are."""
    if not re.match("(?i)en|$", work.get("language")):
        return text

    def cased(match: re.Match[str]) -> str:
        word, before = match[0], text[: match.start()].rstrip(" “‘(")
        is_edge = not before or before[-1] in ":?!." or match.end() == len(text)
        is_kept = not word.islower() or not word[0].isascii() or (word in _MINOR and not is_edge)
        return word if is_kept else capitalised(word)

    return re.sub(r"[^\W_][\w'’]*(?:\.\w+)*", cased, text)


def dotted(name: Name) -> str:
    """Return the initials of the given names, as in "J.-P. A."."""
    return " ".join("-".join(f"{char.upper()}." for char in part) for part in initials(name.given))


def inverted(name: Name, given: str) -> str:
    """Write a name with the family name first."""
    parts = name.family, given, name.suffix
    return str(name) if name.is_unspaced else ", ".join(filter(None, parts))


def initialled(name: Name) -> str:
    return str(name if name.is_unspaced else name._replace(given=dotted(name)))


def people(
    names: Sequence[Name],
    write: Callable[[Name], str] = str,
    *,
    word: str = "and",
    first: Callable[[Name], str] | None = None,
    most: int | None = None,
    shortened_to: int = 1,
) -> str:
    """Write a list of names. If `first` writes the first name, a comma always follows it."""
    named = [name for name in names if name != OTHERS]
    shown = named[:shortened_to] if most and len(named) > most else named
    texts = [(first if first and not place else write)(name) for place, name in enumerate(shown)]
    comma = "," if len(texts) + (len(shown) < len(names)) > 2 or first else ""
    if len(shown) < len(names):
        return wrapped("", ", ".join(texts), f"{comma} et al.")
    return f"{', '.join(texts[:-1])}{comma} {word} {texts[-1]}" if texts[1:] else "".join(texts)


def pages(work: Work, is_short: bool = False) -> str:
    """With `is_short`, the last page loses digits that it shares with the first: 101–18."""

    def ranged(match: re.Match[str]) -> str:
        first, last = match[1], match[2]
        if first.isdigit() and last.isdigit():
            last = first[: max(0, len(first) - len(last))] + last
            while is_short and 2 < len(last) <= len(first) and first[-len(last)] == last[0]:
                last = last[1:]
        return f"{first}–{last}"

    return re.sub(r"(\w+)-(\w+)", ranged, work.get("page"))


def labelled_pages(work: Work, is_short: bool = False) -> str:
    text = pages(work, is_short)
    return wrapped("pp. " if re.search("[–,]", text) else "p. ", text)


def edition(work: Work) -> str:
    text = work.get("edition")
    if not text.isdecimal() or len(text) > 4:
        return text
    ending = "th" if text[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(text[-1], "th")
    return f"{text}{ending} ed."


def year(work: Work) -> str:
    return work.get("issued").partition("-")[0]


def month_and_day(date: Sequence[int]) -> str:
    return " ".join([*(MONTHS[month - 1] for month in date[1:2]), *map(str, date[2:])])


def full_date(date: Sequence[int]) -> str:
    return joined(", " if date[2:] else " ", month_and_day(date), *map(str, date[:1]))


def link(work: Work) -> str:
    return wrapped("https://doi.org/", work.get("DOI")) or work.get("URL")


def plural(names: Sequence[Name], singular: str, several: str) -> str:
    return several if names[1:] else singular


def standing(work: Work) -> str:
    """Return an unpublished paper's note. The official styles would hide that it was rejected."""
    return work.get("note") if work.type in ("manuscript", "document") else ""
