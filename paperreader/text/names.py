"""Personal names: splitting a list of authors, and a name into its parts."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from paperreader.text.folding import words
from paperreader.text.spans import one_line

_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV")
_DOTTED = r"(?:[A-ZÀ-ÞĀ-Ž](?:-[A-Za-z])?\.[ -]?){1,5}"
_INITIALS = re.compile(rf"{_DOTTED}|[A-Z]{{1,2}}")
_INITIALS_LAST = re.compile(
    rf"(?P<family>(?:[^\s.,]{{2,}} )+?)"
    rf"(?P<given>(?P<dotted>{_DOTTED}[A-Z]?)|[A-Z](?:-?[A-Z]){{0,2}})\.?"
    r"(?: ?(?P<suffix>Jr\.?|Sr\.?|III?))?"
)
_ORGANISATION = re.compile(
    r"\b(?:team|group|consortium|collaboration|institute|university|laboratory|labs?|inc|ltd"
    r"|committee|foundation|research|project|community|contributors|and|organi[sz]ation"
    r"|society|association|agency|council|commission|department|ministry|corporation|of|for)\b|&",
    re.IGNORECASE,
)
_NOBODY = {"anonymous", "anonymous authors", "unknown", "others", "et al", "n a", "none", "nan"}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "del", "della", "dos", "la", "le", "el", "al"}
_LONGEST_NAME = 200


class Name(NamedTuple):
    """A person's name; a body's name or a single name has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        if self.is_unspaced:
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def is_unspaced(self) -> bool:
        """Whether it is written as Chinese is: the family name first, and no space."""
        return self.family[:1] > "\u2e80" and (not self.given or self.given[0] > "\u2e80")


# Ends a list that names only its first people.
OTHERS = Name("others")


def split_authors(text: str) -> list[str]:
    """The names in one line, however the writer separated them."""
    text = re.sub(r",? (et al\.?|others)$", r", \1", one_line(text.replace("\n", ";")))
    if re.search(r"[;；、|]", text):
        return [re.sub(r"^ ?(?:and|&) ", "", name) for name in re.split(r"[;；、|]", text)]
    groups = re.split(r",? (?:and|&) ", text)
    return [name for group in groups for name in _split_at_commas(group)]


def _split_at_commas(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, (part.strip() for part in re.split("[,，]", text))):
        if parts and (_SUFFIX.fullmatch(part) or _INITIALS.fullmatch(part)):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    is_pair = len(parts) == 2 and not _is_others(parts[1]) and "," not in parts[1]
    if is_pair and not any(char > "\u2e80" for char in text):
        family = [word for word in parts[0].split(",")[0].split() if word.lower() not in _PARTICLES]
        if len(family) == 1 and "." not in parts[0].replace("r.", ""):
            return [", ".join(parts)]
    return parts


def read_names(texts: Iterable[str]) -> list[Name | str]:
    """Each name in its parts, where the way that it is written shows them."""
    names = [name for name in map(one_line, texts) if name.strip(" ,.")]
    people = [name for name in names if not (_is_others(name) or _ORGANISATION.search(name))]
    # "Yang Z" alone could be a given name and a short family name. A whole list of such is not.
    is_the_rule = len(people) > 1 and all(map(_initials_last, people))
    return [_read(name, is_the_rule) for name in names]


def _is_others(name: str) -> bool:
    return name.lower().strip(" .,") in ("others", "et al", "et. al", "等")


def _initials_last(name: str) -> re.Match[str] | None:
    return _INITIALS_LAST.fullmatch(name.rstrip(",")) if len(name) < _LONGEST_NAME else None


def _read(name: str, initials_are_last: bool) -> Name | str:
    if _is_others(name):
        return OTHERS
    parts = [part.strip() for part in name.split(",")]
    rest = [part for part in parts if part and not _SUFFIX.fullmatch(part)]
    if _ORGANISATION.search(name) or len(rest) > 2 or not rest:
        return Name(name.rstrip(", "))
    if (match := _initials_last(name)) and (match["dotted"] or initials_are_last):
        return Name(match["family"].strip(), match["given"].strip(), match["suffix"] or "")
    suffix = " ".join(part for part in parts if _SUFFIX.fullmatch(part))
    if len(rest) == 2:
        return Name(rest[0], rest[1], suffix)
    # EndNote marks a body's name with a comma at its end.
    return Name(rest[0]) if name.endswith(",") else f"{rest[0]} {suffix}".strip()


def tidy_authors(names: Sequence[Name | str]) -> tuple[str, ...]:
    """Names in reading order, without placeholders, and once if the whole list repeats."""
    kept = [
        name for name in map(str, names) if (key := " ".join(words(name))) and key not in _NOBODY
    ]
    # Two people may share a name, so one name twice is left alone.
    if len(set(kept)) > 1:
        for copies in (4, 3, 2):
            if kept == kept[: len(kept) // copies] * copies:
                return tuple(kept[: len(kept) // copies])
    return tuple(kept)


def initials(given: str) -> list[list[str]]:
    """The first letters of each given name; a hyphenated one has several."""
    if given.isupper() and given.isalpha() and len(given) <= 3:
        return [[letter] for letter in given]
    names = re.sub(r"\.(?!-)", " ", given).split()
    letters = [re.findall(r"(?:^|[-‐])\W*([^\W\d_])", name) for name in names]
    return [one for one in letters if one]


def last_name(name: str) -> str:
    """The last word of a name, Jr. aside: enough to compare authors and to make keys."""
    parts = name.split()
    return next((part for part in reversed(parts) if not _SUFFIX.fullmatch(part)), name)


@lru_cache(maxsize=4096)
def split_name(name: str) -> Name:
    """The likeliest parts of a name that is in reading order."""
    parts = name.split()
    if len(parts) < 2 or len(name) > _LONGEST_NAME or _ORGANISATION.search(name):
        return Name(name)
    if len(parts) == 2:
        return Name(*(parts if Name(*parts).is_unspaced else reversed(parts)))
    suffix = parts.pop() if _SUFFIX.fullmatch(parts[-1]) else ""
    if len(parts) == 3 and _is_given(parts[1]):  # loading the parser would slow a bookmark
        return Name(parts[2], " ".join(parts[:2]), suffix)
    from nameparser import parse

    # The parser only says where the family name starts, so no word is dropped as a title or degree.
    family = parse(" ".join(parts)).family.split()
    if not 0 < len(family) < len(parts) or parts[-len(family) :] != family:
        family = parts[-1:]
    if len(family) > 1 and _is_given(family[0]):
        family = family[1:]
    return Name(" ".join(family), " ".join(parts[: -len(family)]), suffix)


def _is_given(word: str) -> bool:
    """In Xiao Bin Li or Lu Di Wang the middle word is a given name, not a particle."""
    return word.istitle() and word.lower() not in _PARTICLES
