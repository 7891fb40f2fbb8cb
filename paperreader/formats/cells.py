"""Reads typed values from the cells of a table or from JSON, where any type may appear."""

import ast
import re
import unicodedata
from statistics import fmean

from paperreader.spans import one_line
from paperreader.text.markup import plain_line
from paperreader.text.names import Name, read_names, split_authors

_BLANKS = {"", "-", "—", "n/a", "na", "#n/a", "nan", "null", "none"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SPREADSHEET_NUMBER = re.compile(r"(?:\d+|\d[, ]\d{3})(?:\.0+)?")
# Conference sites give their talks OpenReview links of this form, which lead nowhere.
_MADE_UP_FORUM = re.compile(r"openreview\.net/\w+\?id=\d{4}-[A-Za-z]+--")


def is_blank(value: object) -> bool:
    """Whether the value is empty, NaN, or a placeholder such as "n/a"."""
    if isinstance(value, str):
        return len(value) < 20 and value.strip().lower() in _BLANKS
    return value is None or value == [] or value != value


def source_in(value: object) -> str:
    """Return the value as text, keeping its markup and line breaks."""
    if isinstance(value, list):
        return " ".join(filter(None, map(source_in, value)))
    if value is None or isinstance(value, dict):
        return ""
    text = str(value).strip().replace("\r\n", "\n").replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def line_in(value: object) -> str:
    """Return the value as one line of text."""
    return one_line(source_in(value)) if value else ""


def numeral_in(value: object) -> str:
    """Return a volume, page or board number, undoing spreadsheet formats such as 12.0 or 1,204."""
    text = line_in(value)
    return re.sub(r"\.0+$|\D", "", text) if _SPREADSHEET_NUMBER.fullmatch(text) else text


def link_in(value: object) -> str | None:
    """Return the web address that the value starts with, if there is one."""
    link = line_in(value[0] if isinstance(value, list) else value).replace("\\_", "_")
    if re.match(r"(?i)www\.|(?:openreview\.net|arxiv\.org|doi\.org|github\.com)/", link):
        link = f"https://{link}"
    match = re.match(r"(?i)https?://[^\s;]+(?:;(?!\s|https?:)[^\s;]+)*", link)
    return match[0] if match and not _MADE_UP_FORUM.search(link) else None


def _listed(value: object) -> object:
    """Convert a spreadsheet cell such as "['a', 'b']" to a list. Leave other values as they are."""
    if isinstance(value, str) and re.fullmatch(
        r"""\[(?:\s*(?:'[^'\\]*'|"[^"\\]*")\s*,?)*\]""", value
    ):
        try:
            return ast.literal_eval(value)
        except (SyntaxError, ValueError):
            return value
    return value


def names_in(value: object) -> list[Name | str]:
    """Return the names in a string, a list, or the objects that services use for people."""
    value = _listed(value)
    if isinstance(value, str):
        return read_names(split_authors("\n".join(map(plain_line, value.splitlines()))))
    people = value.get("author", value) if isinstance(value, dict) else value  # DBLP's shape
    return read_names(map(_name, people if isinstance(people, list) else [people]))


def _name(person: object) -> Name | str:
    if not isinstance(person, dict):
        return plain_line(source_in(person))

    def part(*names: str) -> str:
        text = plain_line(" ".join(filter(None, (source_in(person.get(name)) for name in names))))
        return text if text.strip(" ,.") else ""

    if whole := next(filter(None, map(part, ("fullname", "name", "display_name", "text"))), ""):
        return whole
    given = part("given", "first", "firstName", "middle")
    family = part("dropping-particle", "non-dropping-particle", "family", "last", "lastName")
    if not (family := family or part("literal")):
        return given or _name(person.get("author"))  # OpenAlex's shape
    return Name(re.sub(r"(?<=^[a-z]['’]) ", "", family), given, part("suffix"))


def keywords_in(value: object) -> tuple[str, ...]:
    value = _listed(value)
    items = value if isinstance(value, list) else [value]
    split = (part for item in items for part in re.split(r"[,;，；、\n]", source_in(item)))
    return tuple(dict.fromkeys(filter(None, map(one_line, split))))


def rating_in(value: object) -> float | None:
    """Read a rating: a number, the mean of several, or the 6 in "6: marginally above"."""
    if isinstance(value, list):
        parts = [str(item) for item in value]
    else:
        parts = re.split(
            r";|, |,(?=\d+,)|(?<=,\d),", unicodedata.normalize("NFKC", str(value)).strip("[] '")
        )
    if "/5" in str(value):  # a reader's stars are not a reviewer's rating
        return None
    numbers = [
        float(m[0].replace(",", ".")) for part in parts if (m := _NUMBER.match(part.strip()))
    ]
    return round(fmean(numbers), 2) if numbers and max(numbers) <= 1000 else None
